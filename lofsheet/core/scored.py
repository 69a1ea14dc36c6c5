"""Scores and every step behind them, row by row."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lofsheet.arrays import Array, Floats, Ints
from lofsheet.core import ranking
from lofsheet.core.graph import NeighborGraph
from lofsheet.core.neighborhoods import Neighbors
from lofsheet.core.search.base import Candidates
from lofsheet.core.sweep import Sweep
from lofsheet.errors import InputError


class NeighborLists(NamedTuple):
    """Lists laid end to end: list i runs from `starts[i]` to `starts[i + 1]`, nearest first.

    There is one entry for each neighboring location. It names the location's earliest row, other than the
    list's own, and its weight is how many rows at that location are neighbors.
    """

    starts: Ints
    rows: Ints
    weights: Ints
    distances: Floats


@dataclass(frozen=True, eq=False)
class Scored:
    """Rows and their scores, over one k or a range."""

    points: Floats
    scaled: Floats
    norm: Floats
    ks: range
    graph: NeighborGraph
    sweep: Sweep
    query_of_row: Ints

    @cached_property
    def scores(self) -> Floats:
        """(n,) each row's highest score over `ks`."""
        return np.asarray(self.sweep.scores.max(axis=0)[self.query_of_row])

    @cached_property
    def scores_by_k(self) -> Floats:
        """(n, len(ks)) each row's score at each k."""
        return self.sweep.scores.T[self.query_of_row]

    @cached_property
    def best_k(self) -> Ints:
        """(n,) the k at which each row scores highest: the smallest, if several are as good."""
        best = ranking.sort_key(self.sweep.scores).argmax(axis=0)
        return np.asarray(np.array(self.ks)[best[self.query_of_row]])

    def stability(self, threshold: float) -> Floats:
        """(n,) the share of `ks` at which each row is flagged."""
        return np.asarray(ranking.flagged(self.sweep.scores, threshold).mean(axis=0)[self.query_of_row])

    def at(self, k: int) -> "Steps":
        """Every step at one of `ks`."""
        if k not in self.ks:
            known = f"k = {self.ks[0]}" if len(self.ks) == 1 else f"k in {self.ks}"
            raise InputError(f"These rows were scored with {known}, not {k}. Score them again with that k.")
        return Steps(self, self.ks.index(k))


class Steps:
    """The whole calculation at one k. Arrays have an item for each row.

    The neighbors of new rows are rows of the reference table.
    """

    def __init__(self, scored: Scored, at: int) -> None:
        self.k = scored.ks[at]
        self._at, self._graph, self._query_of_row = at, scored.graph, scored.query_of_row
        self._finder, self._values = scored.graph.finder, Sweep(*(step[at] for step in scored.sweep))

    @cached_property
    def k_distance(self) -> Floats:
        """The distance to the k-th nearest neighbor."""
        return self._values.k_distance[self._query_of_row]

    @cached_property
    def least_reach(self) -> Floats:
        """What stands for the k-distance in a reachability: the k-distance, or the floor if that is larger."""
        return self._values.least_reach[self._query_of_row]

    @cached_property
    def mean_reach(self) -> Floats:
        """The mean reachability of the neighbors."""
        return self._values.mean_reach[self._query_of_row]

    @cached_property
    def lrd(self) -> Floats:
        """The local reachability density."""
        return self._values.lrd[self._query_of_row]

    @cached_property
    def neighbor_lrd(self) -> Floats:
        """The mean of the neighbors' densities."""
        return self._values.neighbor_lrd[self._query_of_row]

    @cached_property
    def scores(self) -> Floats:
        """The Local Outlier Factor."""
        return self._values.scores[self._query_of_row]

    @cached_property
    def neighbor_count(self) -> Ints:
        """How many rows are neighbors: k, or more where there are ties or copies."""
        return self._tally(Neighbors.rows)

    @cached_property
    def list_lengths(self) -> Ints:
        """How many entries each row has in `lists`."""
        return self._tally(self._locations)

    def neighbors(self, i: int) -> Ints:
        """Every row that is a neighbor of row `i`, in row order."""
        sites = self._finder.sites
        (near,) = self._graph.map(self._near, self._query_of_row[[i]])
        if sites.weight is None:
            return np.sort(sites.row[near.site[near.counted()]])
        is_neighbor = np.isin(sites.of_row, near.site[near.counted()])
        if self._finder.are_sites:
            is_neighbor[i] = False
        return np.flatnonzero(is_neighbor)

    def lists(self, rows: ArrayLike) -> NeighborLists:
        """The neighbors of `rows`, with one entry for each location. Equally near ones are in row order."""
        rows = np.asarray(rows, dtype=np.intp)
        if not len(rows):
            return NeighborLists(np.zeros(1, dtype=np.intp), rows, rows, np.zeros(0))
        queries, list_of_row = np.unique(self._query_of_row[rows], return_inverse=True)
        parts = self._graph.map(self._entries, queries, passes=8)
        lines, lengths, named, weights, distances = map(np.concatenate, zip(*parts, strict=True))
        line_of_row = np.argsort(lines)[list_of_row]
        found_at, lengths = (np.cumsum(lengths) - lengths)[line_of_row], lengths[line_of_row]
        starts = np.concatenate(([0], np.cumsum(lengths)))
        entries = np.arange(starts[-1]) + np.repeat(found_at - starts[:-1], lengths)
        named = named[entries]
        if self._finder.are_sites:
            own = np.flatnonzero(named == np.repeat(rows % len(self._query_of_row), lengths))
            if len(own):
                named[own] = self._finder.sites.second_copy[named[own]]
        return NeighborLists(starts, named, weights[entries], distances[entries])

    def _near(self, block: Candidates) -> Neighbors:
        return self._graph.neighbors(block, self._at)

    def _tally(self, count: Callable[[Neighbors], Array | int]) -> Ints:
        tally = np.empty(len(self._finder.queries), dtype=np.intp)
        for queries, counts in self._graph.map(lambda block: (block.queries, count(self._near(block)))):
            tally[queries] = counts
        return tally[self._query_of_row]

    def _earliest_rows(self, near: Neighbors) -> Ints:
        return self._finder.sites.first_copy[self._finder.sites.row[near.site]]

    def _locations(self, near: Neighbors) -> Ints:
        if self._finder.rule == "first":  # Only here can two sites share a location.
            return np.asarray(1 + np.count_nonzero(np.diff(np.sort(self._earliest_rows(near))), axis=1))
        return np.asarray(near.counted().sum(axis=1))

    def _entries(self, block: Candidates) -> tuple[Ints, Ints, Ints, Ints, Floats]:
        """The queries, their numbers of locations, and then the earliest rows, weights and distances."""
        near = self._near(block)
        row = self._earliest_rows(near)
        weight = np.ones(row.shape) if near.weight is None else near.weight
        # Distances are in order already, so this only settles ties and brings copies together.
        rank = np.cumsum(np.diff(near.distance, axis=1, prepend=-1.0) > 0, axis=1)
        order = np.argsort(rank * len(self._finder.sites.of_row) + row, axis=1, kind="stable")
        row, weight = np.take_along_axis(row, order, axis=1), np.take_along_axis(weight, order, axis=1)
        counted = weight > 0
        leads = counted & (np.diff(row, axis=1, prepend=-1) != 0)
        weights = np.add.reduceat(weight[counted], np.flatnonzero(leads[counted])).astype(np.intp)
        return block.queries, leads.sum(axis=1), row[leads], weights, near.distance[leads]
