"""A first look at every column of a body, before its data rows are told from its totals and notes."""

from dataclasses import dataclass

import numpy as np

from lofsheet.arrays import Array, Bools
from lofsheet.tables.cells import Kind, kind_of, usual_kind
from lofsheet.tables.grid import Body, is_filled
from lofsheet.tables.numbers import ColumnScan, Numbers, shared_mark
from lofsheet.tables.spelling import Mark

_SAMPLE = 200
_WORTH_PARSING = 0.15


@dataclass(frozen=True)
class Profile:
    """One column over all the rows of a body."""

    filled: Bools
    kind: Kind
    """What most of a sample of its cells hold."""
    numbers: Numbers | None
    """None if it is plainly not a column of numbers."""


def sample(cells: Array, among: Bools, size: int = _SAMPLE) -> list[object]:
    """Some of the chosen cells, from all over a column."""
    rows = np.flatnonzero(among)
    # An even step could keep in time with a pattern in the rows. Multiples of the golden ratio cannot.
    spread = (np.arange(size) * 0.6180339887 % 1 * len(rows)).astype(np.intp)
    return list(cells[rows if len(rows) <= size else rows[spread]].tolist())


def _mark_elsewhere(body: Body, scans: dict[int, ColumnScan], kinds: list[Kind]) -> Mark | None:
    """The decimal mark that the numeric columns show, if any column is in need of it."""
    if not any(scan.undecided for scan in scans.values()):
        return None
    witnesses = [*scans.items(), *enumerate(map(ColumnScan, body.first_cells))]
    return shared_mark([scan for j, scan in witnesses if kinds[j] == "number"])


def profile_columns(body: Body, decimal: Mark | None, forced: list[int]) -> list[Profile]:
    """Each column's profile. The `forced` ones are parsed as numbers whatever they look like."""
    filled = [is_filled(column) for column in body.columns]
    samples = [
        sample(column, among, _SAMPLE if column.dtype == object else 1)
        for column, among in zip(body.columns, filled, strict=True)
    ]
    kinds = list(map(usual_kind, samples))
    scans = {
        j: ColumnScan(body.columns[j])
        for j, cells in enumerate(samples)
        if j in forced
        or kinds[j] == "number"
        or list(map(kind_of, cells)).count("number") > _WORTH_PARSING * len(cells)
    }
    elsewhere = _mark_elsewhere(body, scans, kinds)
    return [
        Profile(
            filled[j], kind, scans.pop(j).numbers(decimal, elsewhere, body.separator) if j in scans else None
        )
        for j, kind in enumerate(kinds)
    ]
