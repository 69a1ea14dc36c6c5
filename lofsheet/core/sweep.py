"""The LOF steps for every query and every k, from one search."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from lofsheet.arrays import Floats, Ints
from lofsheet.core.chunks import run_chunks
from lofsheet.core.neighborhoods import Neighborhoods, Neighbors
from lofsheet.core.search.base import Block
from lofsheet.core.steps import density, outlier_factor, reachability

# Ties can make every row a neighbor of every other. A chunk whose lists outgrow both allowances is not
# kept, but searched again for each step.
KEPT_PER_NEIGHBOR = 8
KEPT_IN_ALL = 2**23


class Values(NamedTuple):
    """Each array has a line for each k and a column for each query."""

    k_distance: Floats
    mean_reach: Floats
    lrd: Floats
    neighbor_lrd: Floats
    scores: Floats


def compute(hoods: Neighborhoods, ks: range, reference: Values | None = None) -> Values:
    """Score the sites against each other, or new rows against the sites' values in `reference`."""
    found = _Found(hoods, ks)
    k_distance = reference.k_distance if reference else found.k_distance
    mean_reach = found.mean(lambda at, near: reachability(near.distance, k_distance[at].take(near.site)))
    lrd = density(mean_reach)
    site_lrd = reference.lrd if reference else lrd
    neighbor_lrd = found.mean(lambda at, near: site_lrd[at].take(near.site))
    return Values(found.k_distance, mean_reach, lrd, neighbor_lrd, outlier_factor(neighbor_lrd, lrd))


class _Found:
    """The outcome of the search: the k-distances, and the neighbors to average over."""

    def __init__(self, hoods: Neighborhoods, ks: range) -> None:
        self.hoods, self.ks = hoods, ks
        chunks = hoods.split(ks[-1])
        self.k_distance = np.empty((len(ks), len(hoods.queries)))
        self.chunks: list[tuple[Ints, list[Block] | None]] = []
        for queries, k_distance, blocks in run_chunks(partial(_search, hoods, ks), chunks):
            self.k_distance[:, queries] = k_distance
            self.chunks.append((queries, blocks))

    def mean(self, value: Callable[[int, Neighbors], Floats]) -> Floats:
        """The mean of `value(position of k, neighbors)` over each query's neighbors, for each k."""
        means = np.empty_like(self.k_distance)
        for queries, blocks in self.chunks:
            for block in blocks or self.hoods.search(queries, self.ks[-1]):
                for at, k in enumerate(self.ks):
                    near = self.hoods.neighbors(block, k, self.k_distance[at].take(block.queries))
                    means[at, block.queries] = near.mean(value(at, near))
        return means


def _search(hoods: Neighborhoods, ks: range, chunk: Ints) -> tuple[Ints, Floats, list[Block] | None]:
    room = len(chunk) * max(KEPT_PER_NEIGHBOR * (ks[-1] + 1), KEPT_IN_ALL // len(hoods.queries))
    queries, k_distance, kept = [], [], []
    for block in hoods.search(chunk, ks[-1]):
        queries.append(block.queries)
        k_distance.append(hoods.k_distance(block, ks).copy())
        room -= block.site.size
        if room >= 0:
            kept.append(block._replace(site=block.site.astype(np.int32)))
    return np.concatenate(queries), np.concatenate(k_distance, axis=1), kept if room >= 0 else None
