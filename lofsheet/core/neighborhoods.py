"""From the points that a search found to each query's k-distance and neighbors, under any rule."""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lofsheet.arrays import Array, Bools, Floats, Ints
from lofsheet.core import ties
from lofsheet.core.search.base import Candidates, Strategy
from lofsheet.core.sites import Sites
from lofsheet.settings import Rule


class Neighbors(NamedTuple):
    """A line of sites for each query. Each counts `weight` times, which may be 0; once if that is None."""

    site: Array
    distance: Floats
    weight: Floats | None

    def pick(self, of_site: Floats) -> Floats:
        """The values of these sites, shaped like `site`."""
        return of_site.take(self.site.T, mode="clip").T  # Blocks are stored by column; "clip" skips a check.

    def counted(self) -> Bools:
        """Which entries are neighbors."""
        return np.ones(self.site.shape, dtype=bool) if self.weight is None else self.weight > 0

    def rows(self) -> Floats | int:
        """How many rows are neighbors of each query."""
        return self.site.shape[1] if self.weight is None else np.asarray(np.einsum("ij->i", self.weight))

    def mean(self, values: Floats) -> Floats:
        """The mean over each query's neighbors of `values`, which is shaped like `site`."""
        if self.weight is None:
            total = np.einsum("ij->i", values)
        else:
            total = np.einsum("ij,ij->i", self.weight, values)
            if np.isnan(total).any():  # An infinite value at a site that does not count.
                total = np.einsum("ij,ij->i", self.weight, np.where(self.counted(), values, 0.0))
        return np.asarray(total / self.rows())


@dataclass(frozen=True, eq=False)
class NeighborFinder:
    """The neighbors of some queries: either the sites themselves, in order, or new rows."""

    strategy: Strategy
    sites: Sites
    rule: Rule
    queries: Floats
    norm: Floats
    are_sites: bool

    def __sizeof__(self) -> int:
        """Told that this is large, joblib sends it to a cluster once, and not with every chunk."""
        return self.queries.nbytes + self.sites.of_row.nbytes

    def split(self, k: int) -> list[Ints]:
        """Deal the queries into chunks for `search`."""
        return self.strategy.split(self.queries, self._count(k)) if len(self.queries) else []

    def search(self, chunk: Ints, k: int) -> Iterator[Candidates]:
        """Blocks with these queries' neighbors for any k up to `k`. A site comes first on its own line."""
        queries = self.queries.take(chunk, axis=0)
        for lines, index, distance in self.strategy.search(queries, self.norm[chunk], self._count(k)):
            block = Candidates(chunk[lines], index, distance)
            if self.are_sites:
                _put_own_site_first(block)
            yield block

    def _count(self, k: int) -> int:
        return min(k + 1, len(self.sites.row))  # One more than k, since a query may find its own location.

    def k_distance(self, block: Candidates, ks: range) -> Floats:
        """(len(ks), lines) the distance to the k-th nearest other location, or other row."""
        if self.rule != "distinct" and self.sites.weight is not None:
            rows_so_far = self.sites.weight.take(block.site[:, : ks[-1] + 1]).cumsum(axis=1) - self.are_sites
            place = np.array([(rows_so_far < k).sum(axis=1) for k in ks])
        elif self.are_sites:
            return block.distance[:, ks.start : ks.stop : ks.step].T
        else:
            at_a_location = (block.distance[:, 0] == 0) & (self.rule == "distinct")
            place = np.array(ks)[:, None] - 1 + at_a_location
        return np.asarray(block.distance[np.arange(len(block.queries)), place])

    def trim(self, block: Candidates, k_distance: Floats) -> Candidates:
        """The block without the columns in which no line has a neighbor."""
        radius = ties.radius(k_distance, self.norm[block.queries])
        width = bisect(block.distance.T, False, key=lambda column: bool((column > radius).all()))
        return Candidates(block.queries, block.site[:, :width], block.distance[:, :width])

    def neighbors(self, block: Candidates, k: int, k_distance: Floats) -> Neighbors:
        """The neighbors on each line of the block, given each line's k-distance."""
        norm = self.norm.take(block.queries)
        radius = ties.radius(k_distance, norm)[:, None]
        skip = int(self.are_sites and self.sites.weight is None)  # A row without copies: leave out its site.
        if self.sites.weight is None and (block.distance[:, skip + k : skip + k + 1] > radius).all():
            return Neighbors(block.site[:, skip : skip + k], block.distance[:, skip : skip + k], None)
        block = self.trim(block, k_distance)
        near = Neighbors(block.site[:, skip:], block.distance[:, skip:], None)
        if self.rule == "first":
            chosen = ties.first_k(near.distance, near.site, k_distance, norm, k)
            return Neighbors(near.site[chosen].reshape(-1, k), near.distance[chosen].reshape(-1, k), None)
        weight = (near.distance <= radius).astype(np.float64)
        if self.sites.weight is not None:
            weight *= near.pick(self.sites.weight)
            weight[:, 0] -= self.are_sites  # A row's copies are its neighbors, but it is not its own.
        return near._replace(weight=weight)


def _put_own_site_first(block: Candidates) -> None:
    """Swap it with any other site at distance 0."""
    lines = np.flatnonzero(block.site[:, 0] != block.queries)
    if len(lines):
        own = block.queries[lines]
        block.site[lines, (block.site[lines] == own[:, None]).argmax(axis=1)] = block.site[lines, 0]
        block.site[lines, 0] = own
