"""Which cells make a row odd, and which ordinary rows resemble it in everything else.

A row's own neighbors cannot say: they were chosen with the odd cell, so they are the rows that come nearest to
sharing it. Instead, each cell in turn is allowed any value. The odd one is that which then brings the row
closest to ordinary rows, and those are its similar rows.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lofsheet.analysis.groups import Group
from lofsheet.analysis.result import Result
from lofsheet.arrays import Bools, Floats, Ints
from lofsheet.core import ranking

MOST_CELLS = 3
MOST_SIMILAR = 10
MOST_NEIGHBORS = 200
STILL_ODD = 2.0
"""A further cell is named if freeing it brings the row this many times nearer, and the row is far enough."""
USUAL_PERCENTILES = 2, 98
PAIRS_IN_ALL, FEWEST_CANDIDATES = 25_000_000, 100
CELLS_AT_A_TIME = 1_000_000
_FAR = 1e5


@dataclass(frozen=True)
class Contrast:
    """Some rows of a group against their similar rows."""

    members: Ints
    columns: Ints
    """(m, up to MOST_CELLS) The cells in the order in which they were freed, with -1 where none was left."""
    odd: Ints
    """(m,) How many of those are odd. The next is the one that the first fits worst."""
    similar: Floats
    """(m, similar rows, d) Their values, with NaN where there are too few."""
    usual: Floats
    """(d, 2) The range of each column over all the ordinary rows, but for its extremes."""


def contrasts(result: Result, rows: Ints) -> Iterator[tuple[Group, Contrast]]:
    wanted = np.zeros(len(result), dtype=bool)
    wanted[rows] = True
    cells = result.table.filled_cells
    for group in result.groups:
        members = np.flatnonzero(wanted[group.members])
        if not len(members):
            continue
        similar_rows = _SimilarRows(group, result)
        step = max(
            CELLS_AT_A_TIME // ((len(similar_rows.sample) + similar_rows.width) * group.fit.points.shape[1]),
            1,
        )
        for start in range(0, len(members), 64 * step):
            run = members[start : start + 64 * step]
            neighbors = similar_rows.neighbors(run)
            for at in range(0, len(run), step):
                batch = run[at : at + step]
                filled = np.zeros((len(batch), 1), bool) if cells is None else cells[group.members[batch]]
                yield group, similar_rows.contrast(batch, neighbors[at : at + step], filled)


class _SimilarRows:
    """Looks for similar rows among a row's neighbors and a sample of its group: all of it, unless it is large."""

    def __init__(self, group: Group, result: Result) -> None:
        reference, preparation = group.reference, group.preparation
        self.group, self.k = group, reference.ks[-1]
        self.categories = list(result.table.category_columns().values())
        self.width = min(2 * self.k, MOST_NEIGHBORS)
        # Flagged rows would vouch for each other, unless the threshold is so low that most rows are flagged.
        self.is_ordinary = ~ranking.flagged(
            reference.scores, max(result.threshold, float(np.median(reference.scores)))
        )
        ordinary = np.flatnonzero(self.is_ordinary)
        table_rows = len(result.reference or result)
        size = min(max(PAIRS_IN_ALL // table_rows, FEWEST_CANDIDATES), len(ordinary))
        self.sample = np.sort(np.random.default_rng(0).choice(ordinary, size, replace=False))
        self.place = np.full(len(reference.points), size)
        self.place[self.sample] = np.arange(size)
        self.usual = np.percentile(
            reference.points[ordinary[:: len(ordinary) // 10_000 + 1]], USUAL_PERCENTILES, axis=0
        ).T
        self.count = min(self.k, MOST_SIMILAR, len(ordinary))
        reach = reference.at(self.k).mean_reach[self.sample]
        self.unit = float(np.median(reach[reach > 0])) if reach.any() else 1.0
        self.matrix = preparation.decorrelation.matrix if preparation.decorrelation else None
        self.theirs = preparation.scale(reference.points)
        self.is_constant = (np.ptp(self.theirs, axis=0) == 0) & (group.fit is reference)
        self.ours = self.theirs if group.fit is reference else preparation.scale(group.fit.points)

    def neighbors(self, members: Ints) -> Ints:
        """(m, width) Each row's nearest neighbors, and then -1."""
        lists = self.group.fit.at(self.k).lists(members)
        entries = lists.starts[:-1, None] + np.arange(self.width)
        return np.where(entries < lists.starts[1:, None], lists.rows.take(entries, mode="clip"), -1)

    def contrast(self, members: Ints, neighbors: Ints, filled: Bools) -> Contrast:
        lines, width = np.arange(len(members)), self.ours.shape[1]
        rows, differences, penalty = self._candidates(members, neighbors)
        moves, apart = self._moves(members), np.square(differences).sum(axis=1) + penalty
        barred = filled | self.is_constant
        columns = np.full((len(members), min(width, MOST_CELLS)), -1)
        odd, similar = np.zeros(len(members), np.intp), np.zeros((len(members), self.count), np.intp)
        left, is_odd = np.zeros(len(members)), np.ones(len(members), bool)
        for turn in range(columns.shape[1]):
            moves /= np.maximum(np.linalg.norm(moves, axis=2, keepdims=True), 1e-9)
            along = moves @ differences
            squares = np.maximum(np.square(differences).sum(axis=1, keepdims=True) - np.square(along), 0)
            squares += penalty[:, None]
            nearest = np.partition(squares, self.count - 1, axis=2)[:, :, : self.count]
            far = np.where(barred, np.inf, np.minimum(nearest, _FAR**3).mean(axis=2).round(4))
            column, is_free = far.argmin(axis=1), ~barred.all(axis=1)
            if turn:
                is_odd &= (left > STILL_ODD**2 * far[lines, column]) & (left > STILL_ODD**2)
            is_odd &= is_free
            columns[:, turn], left = np.where(is_free, column, -1), far[lines, column]
            odd += is_odd
            # With no other cell left to compare, the similar rows are simply the nearest.
            last = (barred.sum(axis=1) == width - 1)[:, None]
            best = np.where(last, apart, squares[lines, column])[is_odd]
            similar[is_odd] = np.argpartition(best, self.count - 1, axis=1)[:, : self.count]
            if turn and not is_odd.any():
                break
            barred = barred | (np.arange(width) == column[:, None])
            move = moves[lines, column]
            differences = differences - move[:, :, None] * along[lines, column][:, None]
            moves -= (moves @ move[:, :, None]) * move[:, None]
        values = self.group.reference.points[np.take_along_axis(rows, similar, axis=1)]
        values[np.isinf(np.take_along_axis(penalty, similar, axis=1))] = np.nan
        return Contrast(members, columns, odd, values, self.usual)

    def _moves(self, members: Ints) -> Floats:
        """(m, cells, coordinates) The direction in which a change to each cell alone moves a row."""
        moves = np.eye(self.ours.shape[1]) if self.matrix is None else self.matrix
        moves = np.tile(moves, (len(members), 1, 1))
        for levels in self.categories:  # To take one value of a category is also to give up another.
            taken = moves[:, levels] / self.group.preparation.scaling.spread[levels, None]
            moves[:, levels] = taken - self.group.fit.points[members][:, None, levels] @ taken
        return moves

    def _candidates(self, members: Ints, neighbors: Ints) -> tuple[Ints, Floats, Floats]:
        """The rows, the differences from them as (m, d, rows), and a penalty that bars some and settles ties."""
        rows = np.hstack([neighbors, np.broadcast_to(self.sample, (len(members), len(self.sample)))])
        with np.errstate(over="ignore"):
            gaps = (self.ours[members, :, None] - self.theirs[rows].transpose(0, 2, 1)) / self.unit
        gaps = np.ascontiguousarray(gaps.clip(-_FAR, _FAR))
        is_repeat = np.zeros((len(members), len(self.sample) + 1), bool)
        np.put_along_axis(is_repeat, np.where(neighbors < 0, -1, self.place[neighbors]), True, axis=1)
        is_barred = np.hstack([(neighbors < 0) | ~self.is_ordinary[neighbors], is_repeat[:, :-1]])
        penalty = np.where(is_barred | ~gaps.any(axis=1), np.inf, np.arange(rows.shape[1]) * 1e-9)
        return rows, gaps if self.matrix is None else self.matrix.T @ gaps, penalty
