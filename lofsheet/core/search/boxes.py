"""Euclidean search in a few columns that scans, for each group of nearby queries, only the leaves around its box.

How far around is a guess. A query is served only if its neighbors prove to lie within that, so the guess and the
grouping affect only speed. As in `leaves`, coordinates have their columns on the first axis.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from lofsheet.arrays import Array, Floats, Ints
from lofsheet.core.extremes import largest
from lofsheet.core.metrics import METRICS
from lofsheet.core.search import sorting
from lofsheet.core.search.base import (
    Candidates,
    Strategy,
    in_order,
    padded_positions,
    search_among,
    split_evenly,
)
from lofsheet.core.search.leaves import LEAF, PADDING, Leaves, spatial_order
from lofsheet.core.search.screens import point_factors, query_factors

GROUP = 2 * LEAF
MARGIN = 1.25
"""The guess, as a multiple of the k-distance at a box's center."""
POINTS_PER_NEIGHBOR = 100
"""A box with more around it is not worth scanning."""
NEIGHBORS_PER_CHUNK, ESTIMATES_PER_BATCH = 2**18, 2**19


class _Surroundings(NamedTuple):
    """The leaves around each group's box, laid end to end. A group that is not worth scanning has a length of 0."""

    centers: Floats
    starts: Ints
    lengths: Ints
    leaves: Ints
    covered: Floats
    """For each query, the distance within which these leaves hold every point."""


class Boxes:
    """The queries that it cannot serve go to another strategy."""

    def __init__(self, points: Floats, fallback_for: Callable[[Floats], Strategy]) -> None:
        self.points, self.order = points, spatial_order(points)
        ordered = points.take(self.order, axis=0)
        self.leaves, self.fallback = Leaves(ordered), fallback_for(ordered)

    def split(self, queries: Floats, count: int) -> list[Ints]:
        order = self.order if queries is self.points else spatial_order(queries)
        runs = split_evenly(np.arange(0, len(order), GROUP), NEIGHBORS_PER_CHUNK // (GROUP * count))
        return np.split(order, [run[0] for run in runs[1:]])

    def search(self, queries: Floats, norm: Floats, count: int) -> Iterator[Candidates]:
        is_left, size = np.ones(len(queries), dtype=bool), len(queries) // GROUP * GROUP
        if size and fits_boxes(queries) and (block := self._scan(queries[:size], norm[:size], count)):
            is_left[block.queries] = False
            yield block._replace(site=self.order.take(block.site))
        for block in search_among(self.fallback, np.flatnonzero(is_left), queries, norm, count):
            yield block._replace(site=self.order.take(block.site))

    def _scan(self, queries: Floats, norm: Floats, count: int) -> Candidates | None:
        groups = queries.T.copy().reshape(queries.shape[1], -1, GROUP)
        around = self._surroundings(groups, count)
        factors, error = query_factors((groups - around.centers[..., None]).transpose(1, 2, 0), np.float32)
        mask = sorting.number_mask(LEAF * int(around.lengths.max()))
        keys = self._lowest_keys(factors, around, count, mask)
        served, place = sorting.shortlists(keys, mask, error, norm, count, around.covered)
        if not len(served):
            return None
        place += LEAF * around.starts.take(served // GROUP)[:, None]
        index = (LEAF * around.leaves[:, None] + np.arange(LEAF)).take(place, mode="clip")
        differences = self.leaves.columns.reshape(len(groups), -1).take(index, axis=1, mode="clip")
        differences -= queries[served].T[..., None]
        return in_order(served, index, METRICS["euclidean"].raw_length(differences.transpose(1, 2, 0)))

    def _surroundings(self, groups: Floats, count: int) -> _Surroundings:
        low, high = groups.min(axis=2), groups.max(axis=2)
        centers = (low + high) / 2
        reach = MARGIN * self.leaves.rough_k_distance(centers, count)
        most = min(sorting.MOST_POINTS, POINTS_PER_NEIGHBOR * count) // LEAF
        lengths, leaves = self.leaves.near(low, high, reach, most)
        # From a query to any other leaf is the way out of its box, and then more than the reach.
        depth = np.minimum(groups - low[..., None], high[..., None] - groups).min(axis=0)
        covered = (depth + reach[:, None]) * (1 - 1e-9)  # The margin covers rounding.
        has_enough = (lengths - 1) * LEAF > sorting.width_for(count)  # So no padding gets onto a line.
        covered[~has_enough] = -np.inf
        return _Surroundings(
            centers, lengths.cumsum() - lengths, lengths * has_enough, leaves, covered.ravel()
        )

    def _lowest_keys(self, factors: Array, around: _Surroundings, count: int, mask: int) -> Array:
        """Groups with about as many leaves are scanned together, made up to the same number with padding."""
        centers, starts, lengths, leaves, _ = around
        keys = np.zeros((len(lengths), GROUP, sorting.width_for(count)), np.int32)
        waiting, leaves = np.argsort(-lengths)[: np.count_nonzero(lengths)], np.append(leaves, -1)
        while len(waiting):
            batch, waiting = np.split(waiting, [ESTIMATES_PER_BATCH // (GROUP * LEAF * lengths[waiting[0]])])
            chosen = leaves[padded_positions(starts[batch], lengths[batch])]
            points = self.leaves.columns.take(chosen, axis=1, mode="wrap").reshape(
                len(centers), len(batch), -1
            )
            points -= centers[:, batch, None]
            estimates = factors[batch] @ point_factors(points.transpose(1, 2, 0), np.float32).mT
            keys[batch] = sorting.lowest_keys(estimates, count, mask)
        return keys.reshape(len(lengths) * GROUP, -1)


def fits_boxes(points: Floats) -> bool:
    """Whether the points are all far nearer to each other than to the padding."""
    return largest(points) < PADDING / 1000
