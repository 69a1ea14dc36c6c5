"""Noticing a text or date column that the rows had better be grouped by."""

from collections.abc import Iterator

import numpy as np

from lofsheet.arrays import Array, Floats
from lofsheet.errors import InputError
from lofsheet.tables.cells import usual_kind
from lofsheet.tables.columns.dates import PARTS, date_parts, day_numbers
from lofsheet.tables.table import Table
from lofsheet.wording import label

MUCH = 1 / 3
ROWS_PER_GROUP = 10
ENOUGH_ROWS = 2000
MOST_COLUMNS = 30


def grouping_notes(table: Table) -> list[str]:
    """A sentence on the column that explains most of a measured one, if it explains much."""
    if table.groups or not (table.others or table.ids.values.dtype == object):
        return []
    rows = np.flatnonzero(~np.isnan(table.points).any(axis=1))
    if len(rows) < 2 * ROWS_PER_GROUP:
        return []
    if len(rows) > ENOUGH_ROWS:
        rows = np.random.default_rng(0).choice(rows, ENOUGH_ROWS, replace=False)
    names = [name for name in table.measured if name not in table.levels and name not in table.dates]
    ranks = [(name, _ranks(table.points[rows, table.measured.index(name)])) for name in names[:MOST_COLUMNS]]
    found = [
        (_explained(values, codes), key, name)
        for key, labels in _candidates(table, rows)
        if (codes := _codes(labels)).max() < len(rows) // ROWS_PER_GROUP
        for name, values in ranks
    ]
    share, key, name = max(found, default=(0.0, "", ""))
    if share < MUCH:
        return []
    option = f'"{key}"' if " " in key else key
    return [
        f"{key} explains {share:.0%} of the variation in {name}. To compare like with like, try --group-by {option}."
    ]


def _candidates(table: Table, rows: Array) -> Iterator[tuple[str, Array]]:
    measured = {level.category for level in table.levels.values()}
    for column in (table.ids, *table.others[:MOST_COLUMNS]):
        cells = column.values[rows]
        kind = usual_kind(cell for cell in cells[:50].tolist() if cell is not None)
        if kind == "text" and column.name not in measured:
            yield column.name, cells
        elif kind == "date":
            try:
                days = day_numbers(column.name, cells)
            except InputError:  # Days and months that cannot be told apart are no fault until they are used.
                continue
            yield from ((f"{column.name}:{part}", date_parts(days, part)) for part in PARTS)


def _codes(labels: Array) -> Array:
    seen: dict[str, int] = {}
    return np.array([seen.setdefault(label(cell).casefold(), len(seen)) for cell in labels.tolist()])


def _ranks(values: Floats) -> Floats:
    """Ranks about their mean, which a wild value cannot sway. Equal values share theirs."""
    ordered = np.sort(values)
    return (np.searchsorted(ordered, values) + np.searchsorted(ordered, values, "right") - len(values)) / 2


def _explained(ranks: Floats, codes: Array) -> float:
    """The share of the variance that lies between the groups, less what chance alone would give."""
    total, sizes = float(np.square(ranks).sum()), np.bincount(codes)
    within = total - float((np.square(np.bincount(codes, ranks)) / sizes).sum())
    return 1 - within / total * (len(ranks) - 1) / (len(ranks) - len(sizes)) if total else 0.0
