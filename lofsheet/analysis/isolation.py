"""Isolation Forest: exact for one column, and a seeded sample of trees for more.

A random cut soon separates an odd point from the rest. The score is 2^(-path / typical path), so it lies
between 0 and 1 and, like LOF, is higher for odder points.
"""

import numpy as np

from lofsheet.arrays import Array, Floats, Ints
from lofsheet.core.chunks import run_chunks
from lofsheet.core.sites import first_copies
from lofsheet.features.sampling import even_sample

SEED = 0
TREES, ROWS_PER_TREE = 100, 256
CELLS_AT_A_TIME = 100_000
MOST_EXACT_VALUES = 50_000
"""The exact sum is quadratic in the distinct values, so a longer column gets the sampled forest."""


def typical_path(rows: Array | int) -> Floats:
    """c(n): the mean number of cuts that isolate one of n points, as scikit-learn approximates it."""
    n = np.asarray(rows, dtype=float)
    harmonic = np.log(np.maximum(n - 1, 1)) + np.euler_gamma
    return np.asarray(np.where(n > 2, 2 * harmonic - 2 * (n - 1) / n, n - 1))


def expected_path(values: Floats) -> Floats:
    """The exact expected number of cuts that isolate each value, in fully grown trees.

    A gap between two adjacent values is cut on the way to x exactly when it is the first to be cut among the
    gaps from x to its far end. That has chance gap / reach. Copies cannot be cut apart, so they add c(copies).

    >>> expected_path(np.array([1.0, 2.0, 3.0, 9.0])).round(4).tolist()
    [2.25, 2.8571, 2.5, 1.2679]
    """
    distinct, position, copies = np.unique(values, return_inverse=True, return_counts=True)
    gaps = np.diff(distinct)
    path = typical_path(copies)
    step = max(1, CELLS_AT_A_TIME // len(distinct))
    for start in range(0, len(distinct), step):
        x = distinct[start : start + step, None]
        reach = np.maximum(distinct[1:] - x, x - distinct[:-1])
        path[start : start + step] += (gaps / reach).sum(axis=1)
    return path[position]


def is_exact(points: Floats) -> bool:
    return points.shape[1] == 1 and len(np.unique(points)) <= MOST_EXACT_VALUES


def isolation_scores(points: Floats) -> Floats:
    if is_exact(points):
        return np.exp2(-expected_path(points[:, 0]) / typical_path(len(points)))
    return Forest(points).scores(points)


class Forest:
    """Trees that each cut a sample of the rows, at a random place in a random column, until its depth runs out.

    All the trees grow together, a level at a time. scikit-learn's grow one by one, which takes a tenth of a
    second however small the group. At each level, node i has the children 2i and 2i + 1. A node that cannot be
    cut passes all its rows to the first.
    """

    def __init__(self, points: Floats, trees: int = TREES) -> None:
        rng = np.random.default_rng(SEED)
        self.trees, self.sample_size = trees, min(len(points), ROWS_PER_TREE)
        rows = even_sample(points, len(points))  # So that sorting a table changes no score.
        if len(rows) > ROWS_PER_TREE:
            rows = np.concatenate([rng.choice(rows, ROWS_PER_TREE, replace=False) for _ in range(trees)])
        rows, node = np.resize(rows, trees * self.sample_size), np.arange(trees).repeat(self.sample_size)
        location = first_copies(points)[rows].astype(float)
        self.levels: list[tuple[Ints, Floats]] = []
        """Each node's column, and the value above which a row goes to its second child."""
        path = np.zeros(trees)
        for _ in range((self.sample_size - 1).bit_length()):
            column, cut = np.zeros(len(path), np.intp), np.full(len(path), np.inf)
            is_waiting = np.less(*_range_by_node(location, node, len(path)))
            while is_waiting.any():  # A node draws again if its rows agree in the column that it drew.
                column[is_waiting] = rng.integers(points.shape[1], size=np.count_nonzero(is_waiting))
                inside = np.flatnonzero(is_waiting[node])
                values = _cells(points, rows[inside], column[node[inside]])
                low, high = _range_by_node(values, node[inside], len(path))
                varies = low < high
                cut[varies] = rng.uniform(low[varies], high[varies])
                is_waiting &= ~varies
            self.levels.append((column, cut))
            node = 2 * node + (_cells(points, rows, column[node]) > cut[node])
            path = (path + np.isfinite(cut)).repeat(2)
        self.path = path + typical_path(np.bincount(node, minlength=len(path)).clip(1))
        """The cuts that lead to each leaf, plus those that its rows would typically still need."""

    def scores(self, points: Floats) -> Floats:
        """(n,) for any (n, d) rows."""
        chunks = np.array_split(points, 1 + len(points) * self.trees // CELLS_AT_A_TIME)
        paths = np.concatenate(list(run_chunks(self._mean_path, chunks, local=True)))
        return np.asarray(np.exp2(-paths / typical_path(self.sample_size)))

    def _mean_path(self, points: Floats) -> Floats:
        rows, node = np.arange(len(points))[:, None], np.arange(self.trees)
        for column, cut in self.levels:
            node = 2 * node + (_cells(points, rows, column.take(node)) > cut.take(node))
        return np.asarray(self.path.take(node).mean(axis=1))


def _cells(points: Floats, rows: Ints, columns: Ints) -> Floats:
    """`points[rows, columns]`, but faster."""
    return np.asarray(points.take(rows * points.shape[1] + columns))


def _range_by_node(values: Floats, node: Ints, nodes: int) -> tuple[Floats, Floats]:
    low, high = np.full(nodes, np.inf), np.full(nodes, -np.inf)
    np.minimum.at(low, node, values)
    np.maximum.at(high, node, values)
    return low, high
