"""Filling gaps from the other rows of the same group."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from lofsheet.arrays import Bools, Floats, Ints
from lofsheet.features.preparation import fit_preparation
from lofsheet.features.sampling import even_sample
from lofsheet.tables.table import Table
from lofsheet.wording import amount, day_text, listing

SIMILAR_ROWS = 5
MOST_DONORS = 1000
ROWS_AT_A_TIME = 1000
MOST_QUOTED = 3
_FAR = 100


def fill_gaps(
    table: Table, groups: Iterable[tuple[Ints, Floats]], everyone: Floats, whose: str = ""
) -> Table:
    """Fill the gaps in each group's rows from the (m, d) donors that come with them, which may have gaps too.

    Where no donor has a column, the median of `everyone` stands in, which tells no row from another.
    """
    if not table.filled or table.filled_cells is not None:
        return table
    points, fallback = table.points.copy(), _medians(everyone, np.zeros(len(table.measured)))
    for rows, donors in groups:
        rows = rows[np.isnan(points[rows]).any(axis=1)]
        if not len(rows):
            continue
        lacking, medians = np.isnan(points[rows]), _medians(donors, fallback)
        points[rows] = np.where(lacking, medians, points[rows])
        if table.missing == "auto":
            points[rows] = _from_similar_rows(points[rows], lacking, donors, medians)
    cells = np.isnan(table.points) & ~np.isnan(points)
    source = "from similar rows" if table.missing == "auto" else "as the median"
    filled = {
        row: f"{cause}, filled with {_quote(table, points[row], cells[row])} {source}{whose}"
        for row, cause in table.filled.items()
        if cells[row].any()
    }
    return replace(table, points=points, filled=filled, filled_cells=cells)


def _medians(donors: Floats, fallback: Floats) -> Floats:
    known = [column[~np.isnan(column)] for column in donors.T]
    # Halves, since two middle values are added.
    return np.array(
        [2 * np.median(x / 2) if len(x) else other for x, other in zip(known, fallback, strict=True)]
    )


def _from_similar_rows(rows: Floats, lacking: Bools, donors: Floats, medians: Floats) -> Floats:
    """Each gap takes the median of the donors that are nearest in the columns that its row does have."""
    known, rows = ~np.isnan(donors), rows.copy()
    donors = np.where(known, donors, medians)
    scale = fit_preparation(donors).scale
    scaled = scale(donors).clip(-_FAR, _FAR)
    ours = np.where(lacking, 0.0, scale(rows).clip(-_FAR, _FAR))
    for column in np.flatnonzero(lacking.any(axis=0) & known.any(axis=0)):
        able = np.flatnonzero(known[:, column])
        able = able[even_sample(scaled[able], MOST_DONORS)]
        theirs, count = scaled[able], min(SIMILAR_ROWS, max(len(able) // 3, 1))
        needy = np.flatnonzero(lacking[:, column] & ~lacking.all(axis=1))
        for start in range(0, len(needy), ROWS_AT_A_TIME):
            batch = needy[start : start + ROWS_AT_A_TIME]
            # Squared distances, less the row's own length. Rounding and then the sample's order settle ties.
            far = (~lacking[batch] @ np.square(theirs).T - 2 * ours[batch] @ theirs.T).round(6)
            far += np.arange(len(able)) * 1e-10
            nearest = able[np.argpartition(far, count - 1, axis=1)[:, :count]]
            rows[batch, column] = np.median(donors[nearest, column], axis=1)
    return rows


def _quote(table: Table, values: Floats, cells: Bools) -> str:
    texts = [
        day_text(values[at]) if table.measured[at] in table.dates else amount(values[at], 9)
        for at in np.flatnonzero(cells).tolist()
    ]
    return listing(texts, MOST_QUOTED)
