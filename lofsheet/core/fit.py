"""The way into the core: check the input, scale it, search, and take the LOF steps."""

import inspect
import warnings
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from lofsheet.arrays import Floats, Ints
from lofsheet.core import extremes, precomputed
from lofsheet.core.checks import UnsupportedK, as_ks, as_points, check_option, check_supported
from lofsheet.core.graph import NeighborGraph
from lofsheet.core.metrics import METRICS
from lofsheet.core.neighborhoods import NeighborFinder
from lofsheet.core.scaling import Scaling, Transform, fit_scaling
from lofsheet.core.scored import NeighborLists, Scored, Steps
from lofsheet.core.search.choice import choose_strategy
from lofsheet.core.sites import Sites, count_locations, first_copies
from lofsheet.core.sweep import Sweep, sweep
from lofsheet.errors import InputError
from lofsheet.settings import Metric, Rule, Scale

__all__ = [
    "Fit",
    "InfiniteScoreWarning",
    "NeighborLists",
    "Scored",
    "Steps",
    "UnsupportedK",
    "default_k",
    "fit",
]


class InfiniteScoreWarning(UserWarning):
    """Some rows score infinity, because a neighbor is one of more than k identical rows."""


def default_k(distinct_rows: int, candidates: int | None = None) -> int:
    """A third of the distinct rows, from 2 to 20, but few enough to leave some row out of a neighborhood.

    `candidates` counts what the rule takes neighbors from, if that is not the distinct rows.
    """
    return max(1, min(20, max(2, distinct_rows // 3), (candidates or distinct_rows) - 2))


@dataclass(frozen=True, eq=False)
class Fit(Scored):
    """A table's rows, scored against each other."""

    scaling: Transform
    floor: float
    rule: Rule
    metric: Metric | Literal["precomputed"]

    @property
    def first_copy(self) -> Ints:
        """(n,) the earliest row identical to each row."""
        return self.graph.finder.sites.first_copy

    @property
    def copies(self) -> Ints:
        """(n,) how many rows are identical to each row, itself included."""
        return self.graph.finder.sites.copies

    def distances(self, row: int, others: Ints) -> Floats:
        """From one row to some others."""
        if self.metric == "precomputed":
            return np.asarray(self.points[row, others])
        return METRICS[self.metric].between(self.scaled[row], self.scaled[others])

    def score_new(self, Y: ArrayLike) -> Floats:
        """(m,) the scores of `place_new(Y)`."""
        return self.place_new(Y).scores

    def place_new(self, Y: ArrayLike) -> Scored:
        """Score each row of the (m, d) array `Y` against this table, which stays as it is.

        New rows are scaled by the table's constants and are never each other's neighbors. With precomputed
        distances, `Y` is (m, n): each new row's distance to each row of the table.
        """
        points = as_points(Y)
        if points.shape[1] != self.points.shape[1]:
            raise InputError(
                f"The new rows have shape {points.shape}, and need {self.points.shape[1]} columns like the "
                "table. Write a single row as [[x, y, ...]]."
            )
        with np.errstate(over="ignore"):
            queries = scaled = self.scaling.apply(points)
            norm = self.scaling.norm(points)
        if self.metric == "precomputed":
            precomputed.check_not_negative(points)
            queries = points[:, self.graph.finder.sites.row]
        else:
            extremes.check_within_reach(queries, self.graph.finder.queries)
        graph = NeighborGraph(
            replace(self.graph.finder, queries=queries, norm=norm, are_sites=False), self.ks
        )
        values = sweep(graph, self.floor, self.sweep)
        _warn_of_infinity(values, self.rule)
        return Scored(points, scaled, norm, self.ks, graph, values, np.arange(len(points)))


def fit(
    X: ArrayLike,
    k: int | range | None = None,
    rule: Rule = "distinct",
    metric: Metric | Literal["precomputed"] = "euclidean",
    scale: Scale | Transform = "none",
    floor: float = 0.0,
) -> Fit:
    """Score the rows of the (n, d) array `X`, at one k or at each of a range.

    No reachability is less than `floor`, which changes neither the k-distances nor who is a neighbor.

    >>> fit([1, 2, 3, 9], k=2).scores.round(4).tolist()
    [0.875, 1.3333, 0.875, 3.7917]
    """
    check_option("rule", rule, get_args(Rule))
    check_option("metric", metric, [*METRICS, "precomputed"])
    if not hasattr(scale, "apply"):
        check_option("scale", scale, get_args(Scale))
    points = as_points(X)
    if len(points) < 2:
        check_supported(range(1), len(points), len(points), rule)
    scaling: Transform
    if metric == "precomputed":
        scaling = _no_scaling(points, scale)
        precomputed.check_matrix(points)
        scaled, first_copy = points, precomputed.first_copies(points)
    else:
        scaling = fit_scaling(points, scale) if isinstance(scale, str) else scale
        with np.errstate(over="ignore"):
            scaled = scaling.apply(points)
        if scaled is not points:
            extremes.check_scaled(scaled)
        first_copy = first_copies(scaled)
    locations = count_locations(first_copy)
    ks = as_ks(default_k(locations, None if rule == "distinct" else len(points)) if k is None else k)
    check_supported(ks, len(points), locations, rule)

    norm = scaling.norm(points)
    sites = Sites.of(first_copy, rule, ks[-1])
    queries = scaled
    if len(sites.row) < len(points):
        queries = scaled[np.ix_(sites.row, sites.row)] if metric == "precomputed" else scaled[sites.row]
    strategy = choose_strategy(queries, METRICS.get(metric), ks[-1])
    graph = NeighborGraph(NeighborFinder(strategy, sites, rule, queries, norm[sites.row], are_sites=True), ks)
    extremes.check_resolved(graph)
    values = sweep(graph, floor)
    _warn_of_infinity(values, rule)
    return Fit(points, scaled, norm, ks, graph, values, sites.of_row, scaling, floor, rule, metric)


def _no_scaling(distances: Floats, scale: Scale | Transform) -> Scaling:
    first = distances[:1]
    if scale != "none" and (isinstance(scale, str) or scale.apply(first) is not first):
        raise InputError("Precomputed distances cannot be scaled. Scale the points before measuring them.")
    columns = distances.shape[1]
    return Scaling("none", np.zeros(columns), np.ones(columns), np.zeros(columns, dtype=bool))


def _warn_of_infinity(values: Sweep, rule: Rule) -> None:
    if np.isinf(values.scores).any():
        callers = (each.frame.f_globals.get("__package__") or "" for each in inspect.stack(0))
        warnings.warn(
            f"Some rows score infinity: under the rule {rule!r}, more than k identical rows are infinitely "
            "dense. The default rule, 'distinct', keeps every score finite.",
            InfiniteScoreWarning,
            stacklevel=len([*takewhile(lambda package: package.startswith("lofsheet"), callers)]) + 1,
        )
