"""Search with a k-d tree: the fastest way in a few dimensions."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial import cKDTree

from lofsheet.arrays import Floats, Ints
from lofsheet.core.metrics import Distance
from lofsheet.core.search.base import BLOCK_ENTRIES, Candidates, split_evenly
from lofsheet.core.ties import radius


class Tree:
    """A line is complete once it ends in a point that is not tied. If it does not, it is doubled.

    SciPy's tree measures from differences in double precision, so its distances are used as they come.
    """

    def __init__(self, points: Floats, metric: Distance) -> None:
        self.points, self.power = points, metric.power
        self.tree = _build(points)

    def split(self, queries: Floats, count: int) -> list[Ints]:
        # In a tree's order, each query visits the same parts of memory as the one before.
        tree = self.tree if queries is self.points else _build(queries)
        return split_evenly(tree.indices, BLOCK_ENTRIES // count)

    def search(self, queries: Floats, norm: Floats, count: int) -> Iterator[Candidates]:
        waiting, width = np.arange(len(queries)), self._first_width(queries, norm, count)
        while len(waiting):
            tied = []
            for lines in split_evenly(waiting, 2 * BLOCK_ENTRIES // width):
                distance, index = self._nearest(queries.take(lines, axis=0), width)
                done = distance[:, -1] > radius(distance[:, count - 1], norm[lines])
                if width >= len(self.points) or done.all():
                    yield Candidates(lines, index, distance)
                    continue
                tied.append(lines[~done])
                if done.any():
                    yield Candidates(lines[done], index[done], distance[done])
            waiting, width = np.concatenate([waiting[:0], *tied]), 2 * width

    def _first_width(self, queries: Floats, norm: Floats, count: int) -> int:
        """One more than `count`, unless a few trial queries show that ties are the rule, as on a grid."""
        if len(queries) <= 1024:
            return count + 1
        step = len(queries) // 16
        distance, _ = self._nearest(queries[::step], 3 * count)
        needed = (distance <= radius(distance[:, count - 1], norm[::step])[:, None]).sum(axis=1)
        return int(np.sort(needed)[-4]) + 1

    def _nearest(self, queries: Floats, width: int) -> tuple[Floats, Ints]:
        distance, index = self.tree.query(queries, min(width, len(self.points)), p=self.power)
        return distance.reshape(len(queries), -1), index.reshape(len(queries), -1)


def _build(points: Floats) -> cKDTree:
    return cKDTree(points, leafsize=32, balanced_tree=False)
