"""Search by measuring every distance: for small tables, and where no shortcut pays."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lofsheet.arrays import Floats, Ints
from lofsheet.core.metrics import Distance
from lofsheet.core.search.base import BLOCK_ENTRIES, Block, pack, pieces
from lofsheet.core.ties import radius


@dataclass(frozen=True, eq=False)
class Exhaustive:
    """Without a metric, each query is already its distances to the points."""

    points: Floats
    metric: Distance | None

    def split(self, queries: Floats, count: int) -> list[Ints]:
        return pieces(np.arange(len(queries)), 2**25 // self.points.size)

    def search(self, queries: Floats, size: Floats, count: int) -> Iterator[Block]:
        for lines in pieces(np.arange(len(queries)), 8 * BLOCK_ENTRIES // self.points.size):
            distance = queries[lines]
            if self.metric:
                distance = self.metric.between(distance[:, None], self.points)
            last = np.partition(distance, count - 1, axis=1)[:, count - 1]
            near = distance <= radius(last, size[lines])[:, None]
            yield from pack(lines, near.sum(axis=1), near.nonzero()[1], distance[near])
