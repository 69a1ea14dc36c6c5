"""Which pairs of points a layout has cells for: all of them, or each point with its neighbors."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from lofsheet.arrays import Floats, Ints
from lofsheet.core.fit import Steps
from lofsheet.workbook.shapes import Positions

ScoredGroups = Sequence[tuple[Ints, Steps]]
"""Each scored group's lines in the workbook, with its steps."""


def runs(rows: Ints, first: Ints, count: Ints) -> tuple[Ints, Ints]:
    """The row and column of every cell, when each row has `count` cells from column `first`."""
    starts = np.cumsum(count) - count
    return np.repeat(rows, count), np.arange(count.sum()) + np.repeat(first - starts, count)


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

    def __init__(self, first: Ints, count: Ints, scored: ScoredGroups) -> None:
        self.first, self.count = first, count
        self._is_neighbor = np.zeros((len(first), len(first)), dtype=bool)
        for lines, steps in scored:
            for member, line in enumerate(lines.tolist()):
                self._is_neighbor[line, lines[steps.neighbors(member)]] = True

    def other(self, row: Ints, column: Ints) -> Ints:
        return column

    def weight(self, at: Positions) -> Floats:
        return self._is_neighbor[at.row, at.column].astype(float)


class ListedPairs(Pairs):
    """Each point's neighbors, nearest first. Identical rows share a cell, so a pile of them costs no more."""

    complete = False

    def __init__(self, length: int, scored: ScoredGroups) -> None:
        self.first = np.zeros(length, dtype=np.intp)
        self.count = np.zeros(length, dtype=np.intp)
        others, weights = [], []
        for lines, steps in scored:
            lists = steps.lists(np.arange(len(lines)))
            self.count[lines] = np.diff(lists.starts)
            others.append(lines[lists.rows])
            weights.append(lists.weights)
        self._start = np.cumsum(self.count) - self.count
        self._others = np.concatenate(others)
        self._weights = np.concatenate(weights).astype(float)
        self.has_copies = bool((self._weights > 1).any())

    def follow(self, listed: Floats) -> None:
        """Take the order of a workbook's lists of numbers, if they name the same points.

        Rounding decides the order of tied neighbors, and may decide otherwise on another machine.
        """
        at = self.cells(np.arange(len(self.count)))
        if len(listed) != len(self.count) or listed.shape[1] < self.count.max():
            return
        theirs = listed[at.row, at.column] - 1
        our_order, their_order = np.lexsort((at.other, at.row)), np.lexsort((theirs, at.row))
        if np.array_equal(at.other[our_order], theirs[their_order]):
            self._others[their_order] = self._others[our_order]
            self._weights[their_order] = self._weights[our_order]

    def other(self, row: Ints, column: Ints) -> Ints:
        return self._others[self._start[row] + column]

    def weight(self, at: Positions) -> Floats:
        return self._weights[self._start[at.row] + at.column]
