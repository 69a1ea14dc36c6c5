"""Which pairs of points a layout has cells for: all of them, or each point with its neighbors."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lofsheet.analysis.groups import Group
from lofsheet.arrays import Array, Floats, Ints
from lofsheet.workbook.shapes import Positions


@dataclass(frozen=True, eq=False)
class Pairs:
    """Each point has a run of cells on its row."""

    first: Ints
    """The column where each point's run starts."""
    count: Ints
    others: Ints
    """The second point of each cell, with the runs laid end to end."""
    weights: Array
    """How many of the row's neighbors each cell stands for."""
    complete: bool
    """Whether every pair has a cell, so that the formulas choose the neighbors."""

    @cached_property
    def has_copies(self) -> bool:
        """Whether some cell stands for several identical rows."""
        return bool((self.weights > 1).any())

    @cached_property
    def _offset(self) -> Ints:
        return np.cumsum(self.count) - self.count - self.first

    def cells(self, rows: Ints) -> Positions:
        row, column = runs(rows, self.first[rows], self.count[rows])
        return Positions(row, column, self.others[self._offset[row] + column])

    def weight(self, at: Positions) -> Floats:
        return np.asarray(self.weights[self._offset[at.row] + at.column], dtype=float)

    def neighbors_of(self, rows: Ints | int) -> Positions:
        at = self.cells(np.atleast_1d(rows))
        return at.where(self.weight(at) > 0)


def all_pairs(first: Ints, count: Ints, groups: Sequence[Group]) -> Pairs:
    """Every point against every line of its group."""
    is_neighbor = np.zeros((len(first), len(first)), dtype=bool)
    for group in groups:
        lines, steps = group.members, group.steps_of(0)
        for member, line in enumerate(lines.tolist()):
            is_neighbor[line, lines[steps.neighbors(member)]] = True
    row, column = runs(np.arange(len(first)), first, count)
    return Pairs(first, count, column, is_neighbor[row, column], complete=True)


def listed_pairs(length: int, groups: Sequence[Group], saved: Floats | None) -> Pairs:
    """Each point's neighbors, nearest first, or as a workbook has `saved` them. Identical rows share a cell."""
    count, others, weights = np.zeros(length, dtype=np.intp), [], []
    for group in groups:
        lists = group.steps_of(0).lists(np.arange(len(group.members)))
        count[group.members] = np.diff(lists.starts)
        others.append(group.members[lists.rows])
        weights.append(lists.weights)
    pairs = Pairs(
        np.zeros_like(count), count, np.concatenate(others), np.concatenate(weights), complete=False
    )
    if saved is None or len(saved) != length or saved.shape[1] < count.max():
        return pairs
    at = pairs.cells(np.arange(length))
    order = saved_order(at.row, at.other, saved[at.row, at.column])
    return replace(pairs, others=pairs.others[order], weights=pairs.weights[order])


def saved_order(owners: Ints, ours: Ints, saved: Array) -> Ints:
    """How to put our lists of neighbors in the order of a workbook's 1-based ones, if they name the same points.

    Rounding decides the order of tied neighbors, and may decide otherwise on another machine.
    """
    order = np.arange(len(ours))
    if len(saved) == len(ours):
        our_order, their_order = np.lexsort((ours, owners)), np.lexsort((saved, owners))
        if np.array_equal(ours[our_order] + 1, saved[their_order]):
            order[their_order] = our_order
    return order


def runs(rows: Ints, first: Ints, count: Ints) -> tuple[Ints, Ints]:
    """The row and column of every cell, when each row has `count` cells from column `first`."""
    starts = np.cumsum(count) - count
    return np.repeat(rows, count), np.arange(count.sum()) + np.repeat(first - starts, count)
