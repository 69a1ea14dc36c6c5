"""Exact neighbor search. The strategies give the same neighbors, and differ only in speed."""

from lofsheet.arrays import Floats
from lofsheet.core.metrics import Distance
from lofsheet.core.search.base import Strategy
from lofsheet.core.search.exhaustive import Exhaustive


def choose_strategy(points: Floats, metric: Distance | None) -> Strategy:
    """The strategy that suits these points. Without a metric, they are a matrix of distances."""
    if metric is None or len(points) <= 400:
        return Exhaustive(points, metric)
    from lofsheet.core.search.tree import Tree

    return Tree(points, metric)
