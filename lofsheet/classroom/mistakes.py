"""The classic mistakes: what each is called, how to put it right, and the numbers that it gives."""

from dataclasses import dataclass

import numpy as np

from lofsheet.arrays import Floats
from lofsheet.classroom.arithmetic import (
    ALLOWANCE,
    Calculation,
    Work,
    across,
    distances,
    others,
    smallest,
    sum_over_neighbors,
    within,
)
from lofsheet.core.steps import outlier_factor, reachability
from lofsheet.settings import Metric


@dataclass(frozen=True, eq=False)
class Mistake:
    name: str
    """One that runs through two steps has the same name in both, and so is charged once."""
    remedy: str
    forms: list[Calculation]
    """The ways in which it is made. The first is the usual one."""


OWN_NEIGHBOR = "counted the point as its own neighbor"
DROPPED_NEIGHBOR = Mistake(
    "left out the neighbor that lies at the k-distance",
    "it counts, even when a rounded k-distance falls just short of it",
    [lambda work: within(work, -ALLOWANCE) * others(work)],
)
OWN_K_DISTANCE = Mistake(
    "used the point's own k-distance in reachability",
    "take the k-distance of the other point, o",
    [lambda work: reachability(work["distance"], work["k_distance"])],
)
MIN_FOR_MAX = Mistake(
    "took MIN for MAX",
    "take the larger of the distance and the k-distance of o",
    [lambda work: np.minimum(work["distance"], across(work["k_distance"]))],
)
NO_FLOOR = Mistake(
    "skipped the floor and kept the plain distance",
    "a reachability is never less than the k-distance of o",
    [lambda work: work["distance"]],
)
NOT_INVERTED = Mistake(
    "forgot to invert the mean",
    "the LRD is 1 divided by the mean reachability",
    [lambda work: work["mean_reach"]],
)
UPSIDE_DOWN = Mistake(
    "turned the ratio upside down",
    "the neighbors' mean LRD goes on top",
    [lambda work: outlier_factor(work["lrd"], work["neighbor_lrd"])],
)


def classic_mistakes(k: int, metric: Metric, columns: int, allowance: float) -> dict[str, list[Mistake]]:
    """By the step in which they are made."""
    too_near = Mistake(OWN_NEIGHBOR, "skip its distance of 0 to itself", [lambda work: smallest(work, k - 1)])
    diagonal = Mistake(OWN_NEIGHBOR, "the diagonal is always 0", [lambda work: within(work, allowance)])
    return {
        "distance": in_distances(metric, columns),
        "k_distance": [too_near],
        "neighbor": [diagonal, DROPPED_NEIGHBOR],
        "reach": [OWN_K_DISTANCE, MIN_FOR_MAX, NO_FLOOR],
        "mean_reach": in_a_mean(lambda work: work["reach"]),
        "lrd": [NOT_INVERTED],
        "neighbor_lrd": in_a_mean(lambda work: across(work["lrd"])),
        "lof": [UPSIDE_DOWN],
    }


def in_distances(metric: Metric, columns: int) -> list[Mistake]:
    def measured_as(wrong: Metric, power: int = 1) -> list[Calculation]:
        def throughout(work: Work) -> Floats:
            return distances(work["points"], wrong) ** power

        def with_the_worked_row_copied(work: Work) -> Floats:
            is_worked = np.arange(len(work["points"])) == 0
            return np.where(is_worked, distances(work["points"], metric), throughout(work))

        return [throughout, with_the_worked_row_copied]

    found = []
    if metric == "euclidean":
        squares = measured_as("euclidean", power=2)
        found.append(Mistake("forgot the square root", "take the root of the sum of squares", squares))
    if columns > 1:
        other = measured_as("manhattan" if metric == "euclidean" else "euclidean")
        found.append(Mistake("used another kind of distance", "use the metric that the sheet names", other))
    return found


def in_a_mean(values: Calculation) -> list[Mistake]:
    """The two ways in which a mean over the neighbors goes wrong. `values` gives a number for each pair."""

    def summed(work: Work) -> Floats:
        return sum_over_neighbors(work, values(work))

    def with_itself(work: Work) -> Floats:
        return np.asarray((values(work) * np.ones_like(work["distance"])).mean(-1, keepdims=True))

    def without_itself(work: Work) -> Floats:
        return np.asarray((values(work) * others(work)).sum(-1, keepdims=True) / (len(work["points"]) - 1))

    return [
        Mistake("took the sum for the mean", "divide by the number of neighbors", [summed]),
        Mistake("averaged over every point", "only the neighbors count", [with_itself, without_itself]),
    ]
