"""From estimates of every distance to the few points that could be neighbors.

Deal the points into groups and take each group's least estimate. The `count` smallest of these belong to
`count` different points, so the last of them bounds the `count`-th nearest distance from above. That gives a
cutoff which no neighbor's estimate can exceed. Minima are several times cheaper than a partial sort.
"""

from collections.abc import Iterator

import numpy as np

from lofsheet.arrays import Array, Bools, Floats, Ints
from lofsheet.core.search.screens import Screen
from lofsheet.core.ties import radius

TILE_ENTRIES = 2**20
"""About how many estimates to hold at a time."""


class Sieve:
    """Takes one batch of queries past the first `limit` points, a tile of points at a time."""

    def __init__(self, screen: Screen, queries: Floats, norm: Floats, count: int, limit: int) -> None:
        self.screen, self.norm, self.count, self.limit = screen, norm, count, limit
        self.prepared, self.error = screen.prepare(queries)
        self.columns = queries.shape[1]
        # Point p is in group p % groups, so that points that lie close together fall into different groups.
        self.groups = min(5 * count + 2, limit)
        self.least = np.full((self.groups, len(queries)), np.inf, self.error.precision)
        self.cutoff = np.full(len(queries), np.inf, self.error.precision)

    def bound(self) -> Floats:
        """For each query, a distance within which there are at least `count` points."""
        for _ in self._tiles():
            pass
        return self.error.farthest(self._last())

    def shortlists(self, may_give_up: bool) -> tuple[Ints, Ints]:
        """How many points could be each query's neighbors, and those points, end to end.

        With `may_give_up`, a query for which the screen is too blunt to be of use gets none.
        """
        found, batch = [], len(self.cutoff)
        for start, layers, minima in self._tiles():
            # The cutoff only falls, so an old one is safe. Renew it when it lets too much through.
            is_open = minima <= self.cutoff if start else None
            if is_open is None or np.count_nonzero(is_open) > 0.6 * self.count * batch:
                self._renew_cutoff(may_give_up)
                is_open = minima <= self.cutoff
            found.append(self._below_cutoff(start, layers, is_open))
        line, point, estimate = map(np.concatenate, zip(*found, strict=True))
        if len(found) > 1:
            self._renew_cutoff(may_give_up)
            kept = np.flatnonzero(estimate <= self.cutoff.take(line))
            line, point = line.take(kept), point.take(kept)
        by_line = np.argsort(line.astype(np.int16), kind="stable")
        return np.bincount(line, minlength=batch), point.take(by_line)

    def _tiles(self) -> Iterator[tuple[int, Array, Array]]:
        """Each tile's first point, its estimates as a stack of (points, queries) layers, and their minima."""
        batch = len(self.cutoff)
        depth = min(max(self.limit // (2 * self.groups), 1), 16)
        unit = depth * self.groups
        units = -(-self.limit // unit)
        tiles = max(round(self.limit * batch / TILE_ENTRIES), 1)
        length = unit * -(-units // tiles)
        buffer = np.empty((length, batch), self.error.precision)
        for start in range(0, self.limit, length):
            points = min(length, self.limit - start)
            tile = buffer[: unit * -(-points // unit)]
            self.screen.estimate(self.prepared, slice(start, start + points), tile[:points])
            tile[points:] = np.inf
            layers = tile.reshape(depth, -1, batch)
            minima = layers.min(axis=0)
            np.minimum(self.least, minima.reshape(-1, self.groups, batch).min(axis=0), out=self.least)
            yield start, layers, minima

    def _last(self) -> Array:
        least = np.array(self.least.T, order="C")
        least.partition(self.count - 1, axis=1)
        return least[:, self.count - 1]

    def _renew_cutoff(self, may_give_up: bool) -> None:
        last = self._last()
        self.cutoff = self.error.cutoff(radius(self.error.farthest(last), self.norm))
        if may_give_up:
            self.cutoff[~self.error.is_sharp(last, self.columns)] = -np.inf

    def _below_cutoff(self, start: int, layers: Array, is_open: Bools) -> tuple[Ints, Ints, Array]:
        """The line, point and estimate of each entry that passes. Only open columns of the stack can."""
        depth, points, batch = layers.shape
        opened = np.flatnonzero(is_open)
        point = opened // batch
        line = opened - point * batch
        estimates = layers.reshape(depth, -1).take(opened, axis=1, mode="wrap")
        passed = np.flatnonzero(estimates <= self.cutoff.take(line))
        layer = passed // max(len(opened), 1)
        which = passed - layer * len(opened)
        return line.take(which), start + layer * points + point.take(which), estimates.take(passed)
