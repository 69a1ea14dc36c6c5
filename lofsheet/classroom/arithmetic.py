"""How each step of LOF follows from the steps before it.

Marking needs each step's result from *wrong* earlier values too, which no fit can give.
"""

from collections.abc import Callable, Mapping

import numpy as np

from lofsheet.arrays import Floats
from lofsheet.core.metrics import METRICS
from lofsheet.core.steps import density, outlier_factor, reachability
from lofsheet.settings import Metric

Work = Mapping[str, Floats]
"""The points and the steps so far, by name: (..., points, columns), with one column for a step of single values."""
Calculation = Callable[[Work], Floats]

ALLOWANCE = 0.02
"""A k-distance that was rounded down still takes in the neighbor that it came from, and no other point."""


def calculations(k: int, metric: Metric, allowance: float = ALLOWANCE) -> dict[str, Calculation]:
    return {
        "distance": lambda work: distances(work["points"], metric),
        "k_distance": lambda work: smallest(work, k),
        "neighbor": lambda work: within(work, allowance) * others(work),
        "reach": lambda work: reachability(work["distance"], across(work["k_distance"])),
        "mean_reach": lambda work: mean_over_neighbors(work, work["reach"]),
        "lrd": lambda work: density(work["mean_reach"]),
        "neighbor_lrd": lambda work: mean_over_neighbors(work, across(work["lrd"])),
        "lof": lambda work: outlier_factor(work["neighbor_lrd"], work["lrd"]),
    }


def solve(points: Floats, k: int, metric: Metric) -> Work:
    """Every step done rightly, for one table or for a stack of them."""
    work = {"points": points}
    with np.errstate(divide="ignore", invalid="ignore"):
        for step, calculate in calculations(k, metric).items():
            work[step] = calculate(work)
    return work


def distances(points: Floats, metric: Metric) -> Floats:
    return METRICS[metric].between(points[..., :, None, :], points[..., None, :, :])


def smallest(work: Work, place: int) -> Floats:
    """The distance at a 0-based place in each sorted row, where the point itself comes first."""
    return np.sort(work["distance"], axis=-1)[..., place, None]


def within(work: Work, allowance: float) -> Floats:
    """1 for each point within the k-distance, the point itself included."""
    return (work["distance"] <= work["k_distance"] + allowance).astype(float)


def others(work: Work) -> Floats:
    """1 for each pair of two different points."""
    return 1 - np.eye(work["distance"].shape[-1])


def across(column: Floats) -> Floats:
    return np.swapaxes(column, -1, -2)


def sum_over_neighbors(work: Work, values: Floats) -> Floats:
    return np.asarray(np.where(work["neighbor"] == 1, values, 0).sum(axis=-1, keepdims=True))


def mean_over_neighbors(work: Work, values: Floats) -> Floats:
    return np.asarray(sum_over_neighbors(work, values) / (work["neighbor"] == 1).sum(-1, keepdims=True))
