"""Search that scans, for each group of nearby queries, only a ball of points around the group.

Take any center c. If a query q has `count` points within u, then by the triangle inequality all its neighbors
lie within d(c, q) + u of c. That holds however the queries were grouped, so grouping affects only speed.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lofsheet.arrays import Array, Floats, Ints
from lofsheet.core.chunks import one_blas_thread
from lofsheet.core.metrics import Distance
from lofsheet.core.search.base import BLOCK_ENTRIES, Candidates, sample_of, search_among, split_evenly
from lofsheet.core.search.scan import Scan
from lofsheet.core.search.screens import ErrorBound, robust_center
from lofsheet.core.search.shortlist import TILE_ENTRIES, Sieve
from lofsheet.core.ties import radius

SMALLEST_GROUP = 16
HOME = 256
"""About how many of the points nearest to a center are scanned to find each query's u."""
BALL_COST = 64
"""Gathering a ball takes about as long as scanning it for this many queries."""


class _QueryGroup(NamedTuple):
    """Nearby queries, their center, and estimates of the distance from there to every point."""

    lines: Ints
    center: Floats
    estimates: Array
    error: ErrorBound


class Balls:
    """Groups queries by the nearest of some pivots. Those whose ball is too large scan every point."""

    def __init__(self, everything: Scan, metric: Distance) -> None:
        self.everything, self.points, self.metric = everything, everything.points, metric
        self.origin = robust_center(self.points)
        self.pivots = sample_of(self.points, int(len(self.points) ** 0.5 / 4) + 1) - self.origin

    def split(self, queries: Floats, count: int) -> list[Ints]:
        with one_blas_thread:
            order = np.argsort(self._nearest_pivot(queries), kind="stable")
        # Even if it has to scan everything, a chunk should not take more than a few seconds.
        return split_evenly(
            order, min(16 * self.everything.chunk_length, max(len(self.points) // 8 + 1, 1024))
        )

    def search(self, queries: Floats, norm: Floats, count: int) -> Iterator[Candidates]:
        is_left = np.ones(len(queries), dtype=bool)
        for group in self._groups(queries):
            cutoff = self._cutoffs(group, queries[group.lines], norm[group.lines], count)
            served = _worth_a_ball(cutoff, group.estimates)
            if len(served):
                lines = group.lines[served]
                ball, limits = _ball(cutoff[served], group.estimates)
                is_left[lines] = False
                scan = Scan(self.points.take(ball, axis=0), self.metric)
                for block in scan.search(queries[lines], norm[lines], count, limits):
                    yield Candidates(lines[block.queries], ball.take(block.site), block.distance)
        yield from search_among(self.everything, np.flatnonzero(is_left), queries, norm, count)

    def _nearest_pivot(self, queries: Floats) -> Array:
        half_square = np.einsum("ij,ij->i", self.pivots, self.pivots) / 2
        nearest = np.empty(len(queries), dtype=np.int16)
        for lines in split_evenly(np.arange(len(queries)), BLOCK_ENTRIES // max(self.pivots.shape)):
            closeness = (queries.take(lines, axis=0) - self.origin) @ self.pivots.T
            closeness -= half_square
            nearest[lines] = closeness.argmax(axis=1)
        return nearest

    def _groups(self, queries: Floats) -> Iterator[_QueryGroup]:
        nearest = self._nearest_pivot(queries)
        worthwhile = np.flatnonzero(np.bincount(nearest) >= SMALLEST_GROUP)
        for pivots in split_evenly(worthwhile, TILE_ENTRIES // len(self.points)):
            groups = [np.flatnonzero(nearest == pivot) for pivot in pivots]
            centers = np.array([robust_center(queries[group]) for group in groups])
            screen = next(self.everything.screens(centers))
            prepared, error = screen.prepare(centers)
            estimates = np.empty((len(self.points), len(centers)), error.precision)
            screen.estimate(prepared, slice(None), estimates)
            for i, group in enumerate(groups):
                yield _QueryGroup(group, centers[i], estimates[:, i].copy(), error.of(i))

    def _cutoffs(self, group: _QueryGroup, queries: Floats, norm: Floats, count: int) -> Array:
        """For each query, the greatest estimate from the center that one of its neighbors can have."""
        enough = min(max(5 * count, min(len(queries), HOME)), len(self.points))
        home = np.flatnonzero(group.estimates <= np.partition(group.estimates, enough - 1)[enough - 1])
        screen = next(Scan(self.points.take(home, axis=0), self.metric).screens(queries))
        u = radius(Sieve(screen, queries, norm, count, len(home)).bound(), norm)
        reach = self.metric.between(queries, group.center) + u
        return group.error.cutoff(reach * (1 + 1e-9))  # The margin covers rounding in `reach`.


def _worth_a_ball(cutoff: Array, estimates: Array) -> Ints:
    """The queries to serve from a ball, for the least work by a rough count, in order of rising cutoff."""
    order = np.argsort(cutoff)
    sample = np.sort(estimates[:: len(estimates) // 1024 + 1])
    share = np.searchsorted(sample, cutoff[order], side="right") / len(sample)
    saving = np.cumsum(0.9 - share) - BALL_COST * share
    return order[: np.argmax(np.append(0, saving))]


def _ball(cutoff: Array, estimates: Array) -> tuple[Ints, Ints]:
    """The points that any of the queries needs, from the center outward, and how many each one needs."""
    ball = np.flatnonzero(estimates <= cutoff.max())
    ball = ball[np.argsort(estimates[ball])]
    return ball, np.searchsorted(estimates[ball], cutoff, side="right")
