"""Which pairs of points a layout has cells for: all of them, or each point with its neighbors."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from lofsheet.analysis.groups import Group
from lofsheet.arrays import Array, Floats, Ints
from lofsheet.workbook.shapes import Positions


def runs(rows: Ints, first: Ints, count: Ints) -> tuple[Ints, Ints]:
    """The row and column of every cell, when each row has `count` cells from column `first`."""
    starts = np.cumsum(count) - count
    return np.repeat(rows, count), np.arange(count.sum()) + np.repeat(first - starts, count)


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


class Pairs(ABC):
    first: Ints
    """The column where each point's run of cells starts."""
    count: Ints
    """How many cells it has."""
    complete: bool
    """Whether every pair has a cell, so that the formulas choose the neighbors."""
    has_copies = False
    """Whether some cell stands for several identical rows."""

    @abstractmethod
    def other(self, row: Ints, column: Ints) -> Ints:
        """The second point of each cell."""

    @abstractmethod
    def weight(self, at: Positions) -> Floats:
        """How many of the row's neighbors each cell stands for."""

    def cells(self, rows: Ints) -> Positions:
        row, column = runs(rows, self.first[rows], self.count[rows])
        return Positions(row, column, self.other(row, column))

    def neighbors_of(self, rows: Ints | int) -> Positions:
        at = self.cells(np.atleast_1d(rows))
        return at.where(self.weight(at) > 0)


class AllPairs(Pairs):
    """Every point against every point of its group, so that formulas can choose the neighbors."""

    complete = True

    def __init__(self, first: Ints, count: Ints, groups: Sequence[Group]) -> None:
        self.first, self.count = first, count
        self._is_neighbor = np.zeros((len(first), len(first)), dtype=bool)
        for group in groups:
            lines, steps = group.members, group.steps_of(0)
            for member, line in enumerate(lines.tolist()):
                self._is_neighbor[line, lines[steps.neighbors(member)]] = True

    def other(self, row: Ints, column: Ints) -> Ints:
        return column

    def weight(self, at: Positions) -> Floats:
        return self._is_neighbor[at.row, at.column].astype(float)


class ListedPairs(Pairs):
    """Each point's neighbors, nearest first. Identical rows share a cell, so a pile of them costs no more."""

    complete = False

    def __init__(self, length: int, groups: Sequence[Group], saved: Floats | None) -> None:
        """`saved` holds the lists as a workbook has them."""
        self.first = np.zeros(length, dtype=np.intp)
        self.count = np.zeros(length, dtype=np.intp)
        others, weights = [], []
        for group in groups:
            lines = group.members
            lists = group.steps_of(0).lists(np.arange(len(lines)))
            self.count[lines] = np.diff(lists.starts)
            others.append(lines[lists.rows])
            weights.append(lists.weights)
        self._start = np.cumsum(self.count) - self.count
        self._others = np.concatenate(others)
        self._weights = np.concatenate(weights).astype(float)
        self.has_copies = bool((self._weights > 1).any())
        if saved is not None and len(saved) == length and saved.shape[1] >= self.count.max():
            at = self.cells(np.arange(length))
            order = saved_order(at.row, at.other, saved[at.row, at.column])
            self._others, self._weights = self._others[order], self._weights[order]

    def other(self, row: Ints, column: Ints) -> Ints:
        return self._others[self._start[row] + column]

    def weight(self, at: Positions) -> Floats:
        return self._weights[self._start[at.row] + at.column]
