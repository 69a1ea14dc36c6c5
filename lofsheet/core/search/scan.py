"""Search by looking at every point: estimates draw up a shortlist, and exact distances settle it."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lofsheet.arrays import Floats, Ints
from lofsheet.core.metrics import Distance
from lofsheet.core.search import sorting
from lofsheet.core.search.base import BLOCK_ENTRIES, Candidates, in_order, pack, split_evenly
from lofsheet.core.search.grid import GridScreen
from lofsheet.core.search.screens import DifferenceScreen, PrecomputedScreen, ProductScreen, Screen
from lofsheet.core.search.shortlist import Sieve

BATCH = 256
"""How many queries to estimate at a time: enough for a matrix product to run at full speed."""
POINTS_PER_NEIGHBOR = 55
"""Up to this many, sorting the estimates is quicker than sieving them."""


class Shortlists(NamedTuple):
    """A list of points for each query, laid end to end."""

    queries: Ints
    lengths: Ints
    points: Ints


class Scan:
    """Without a metric, each query is already its distances to the points."""

    def __init__(self, points: Floats, metric: Distance | None, numpy_only: bool = False) -> None:
        self.points, self.metric, self.numpy_only = points, metric, numpy_only
        self.quick: ProductScreen | GridScreen | None = None
        if metric and metric.power == 2:
            self.quick = ProductScreen(points, np.float32)
        elif metric and metric.fold:
            self.quick = GridScreen(points, metric, metric.fold)

    @property
    def chunk_length(self) -> int:
        """How many queries take roughly 15 ms, in whole batches."""
        rows, columns = self.points.shape
        nanoseconds = (
            1 if self.metric is None else columns / (50 if isinstance(self.quick, ProductScreen) else 6)
        )
        return BATCH * max(
            1, int(1.5e7 / (3000 + 20 * columns * bool(self.metric) + rows * (0.3 + nanoseconds))) // BATCH
        )

    def screens(self, queries: Floats) -> Iterator[Screen]:
        """From the quickest to the sharpest. A query moves on to the next if one is too blunt for it."""
        if self.metric is None:
            yield PrecomputedScreen()
            return
        if self.quick and self.quick.can_serve(queries):
            yield self.quick
        if self.metric.power == 2:
            yield self._double_products
        yield DifferenceScreen(self.points, self.metric, self.numpy_only)

    @cached_property
    def _double_products(self) -> ProductScreen:
        return ProductScreen(self.points, np.float64)

    def split(self, queries: Floats, count: int) -> list[Ints]:
        return split_evenly(np.arange(len(queries)), self.chunk_length)

    def search(
        self, queries: Floats, norm: Floats, count: int, limits: Ints | None = None
    ) -> Iterator[Candidates]:
        """With `limits`, each query need look only at that many of the first points."""
        if limits is None:
            limits = np.full(len(queries), len(self.points))
        few = min(sorting.MOST_POINTS, POINTS_PER_NEIGHBOR * count)
        is_left = np.ones(len(queries), dtype=bool)
        for lines in split_evenly(np.arange(len(queries)), BATCH):
            limit, batch = int(limits[lines].max()), queries[lines]
            if limit <= few and self.quick and self.quick.can_serve(batch):
                prepared, error = self.quick.prepare(batch)
                estimates = np.empty((len(batch), limit), np.float32)
                self.quick.estimate(prepared, slice(limit), estimates.T)
                mask = sorting.number_mask(limit)
                keys = sorting.lowest_keys(estimates, count, mask)
                served, index = sorting.shortlists(keys, mask, error, norm[lines], count)
                if len(served := lines[served]):
                    is_left[served] = False
                    yield in_order(served, index, self._measure(queries, served[:, None], index))
        shortlists = self._shortlists(queries, np.flatnonzero(is_left), norm, count, limits)
        for lines, lengths, index in _joined(shortlists):
            distance = self._measure(queries, np.repeat(lines, lengths), index)
            yield from pack(lines, lengths, index, distance)

    def _shortlists(
        self, queries: Floats, left: Ints, norm: Floats, count: int, limits: Ints
    ) -> Iterator[Shortlists]:
        """Sieve the queries that are `left`."""
        for lines in split_evenly(left, BATCH):
            limit, waiting = int(limits[lines].max()), lines
            for screen in self.screens(queries[lines]):
                sieve = Sieve(screen, queries[waiting], norm[waiting], count, limit)
                is_last = isinstance(screen, DifferenceScreen | PrecomputedScreen)
                lengths, points = sieve.shortlists(may_give_up=not is_last)
                served = lengths > 0
                yield Shortlists(waiting[served], lengths[served], points)
                if served.all():
                    break
                waiting = waiting[~served]

    def _measure(self, queries: Floats, line: Ints, index: Ints) -> Floats:
        """From `queries[line]` to `points[index]`. The two broadcast."""
        if self.metric is None:
            return queries[line, index]
        distance = np.empty(index.shape)
        # Small steps stay in the cache, and spare a small table the cost of touching fresh memory.
        columns = self.points.shape[1]
        step = min(max(index.size * columns // 16, 2**14), 2**16) // (columns * index[0].size) + 1
        for start in range(0, len(index), step):
            part = slice(start, start + step)
            differences = self.points.take(index[part], axis=0)
            differences -= queries.take(line[part], axis=0)
            distance[part] = self.metric.raw_length(differences)
        return distance


def _joined(batches: Iterable[Shortlists]) -> Iterator[Shortlists]:
    """Join small batches until they would fill a block."""
    waiting: list[Shortlists] = []
    entries = 0
    for batch in batches:
        waiting.append(batch)
        entries += len(batch.points)
        if entries >= BLOCK_ENTRIES // 2:
            yield _join(waiting)
            waiting, entries = [], 0
    if entries:
        yield _join(waiting)


def _join(batches: list[Shortlists]) -> Shortlists:
    return Shortlists(*map(np.concatenate, zip(*batches, strict=True)))
