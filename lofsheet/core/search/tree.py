"""Search with a k-d tree: the fastest way in a few dimensions."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial import cKDTree

from lofsheet.arrays import Floats, Ints
from lofsheet.core.metrics import Distance
from lofsheet.core.search.base import BLOCK_ENTRIES, Block, pieces
from lofsheet.core.ties import radius


class Tree:
    """Asks for one point more than it needs. If that one is tied, it asks again for twice as many."""

    def __init__(self, points: Floats, metric: Distance) -> None:
        self.points = points
        self.power = metric.power
        self.tree = cKDTree(points, leafsize=32, balanced_tree=False)

    def split(self, queries: Floats, count: int) -> list[Ints]:
        order = self.tree.indices if queries is self.points else np.arange(len(queries))
        return pieces(order, BLOCK_ENTRIES // count)

    def search(self, queries: Floats, size: Floats, count: int) -> Iterator[Block]:
        waiting, width = np.arange(len(queries)), count + 1
        while len(waiting):
            width = min(width, len(self.points))
            tied = []
            for lines in pieces(waiting, 2 * BLOCK_ENTRIES // width):
                distance, index = self.tree.query(queries[lines], width, p=self.power)
                distance, index = distance.reshape(-1, width), index.reshape(-1, width)
                done = distance[:, -1] > radius(distance[:, count - 1], size[lines])
                done |= width == len(self.points)
                if done.any():
                    yield Block(lines[done], index[done], distance[done])
                tied.append(lines[~done])
            waiting, width = np.concatenate(tied), 2 * width
