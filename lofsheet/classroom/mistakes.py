"""The classic mistakes: what each is called, how to put it right, and the numbers that it gives."""

from dataclasses import replace

import numpy as np

from lofsheet.arrays import Floats
from lofsheet.classroom.assignment import Assignment
from lofsheet.classroom.tasks import (
    ALLOWANCE,
    Calculation,
    Mistake,
    Work,
    across,
    distances,
    neighbors,
    smallest,
    sum_over_neighbors,
    within,
)
from lofsheet.core.steps import outlier_factor, reachability
from lofsheet.settings import Metric


def mistake(name: str, remedy: str, *forms: Calculation) -> Mistake:
    return Mistake(name, remedy, forms)


def measured_as(name: str, remedy: str, metric: Metric, power: int = 1) -> Mistake:
    """Distances worked out in another way. Those to the worked point may have been copied from its row."""

    def throughout(work: Work, assignment: Assignment) -> Floats:
        return distances(work, replace(assignment, metric=metric)) ** power

    def apart_from_the_worked_point(work: Work, assignment: Assignment) -> Floats:
        is_worked = np.arange(assignment.points) == 0
        return np.where(is_worked, distances(work, assignment), throughout(work, assignment))

    return mistake(name, remedy, throughout, apart_from_the_worked_point)


NO_ROOT = measured_as("forgot the square root", "take the root of the sum of squares", "euclidean", 2)
OTHER_METRIC = "used another kind of distance", "use the metric that the sheet names"
AS_MANHATTAN, AS_EUCLIDEAN = measured_as(*OTHER_METRIC, "manhattan"), measured_as(*OTHER_METRIC, "euclidean")

# A mistake that runs through two steps has one name, and so is charged once.
OWN_NEIGHBOR, SUMMED, EVERY_POINT = (
    "counted the point as its own neighbor",
    "took the sum for the mean",
    "averaged over every point",
)
ONE_PLACE_SHORT = mistake(
    OWN_NEIGHBOR,
    "skip its distance of 0 to itself",
    lambda work, assignment: smallest(work, assignment.k - 1),
)
ONE_ON_THE_DIAGONAL = mistake(
    OWN_NEIGHBOR, "the diagonal is always 0", lambda work, _: within(work, ALLOWANCE)
)
DROPPED_NEIGHBOR = mistake(
    "left out the neighbor that lies at the k-distance",
    "it counts, even when a rounded k-distance falls just short of it",
    neighbors(-ALLOWANCE),
)
OWN_K_DISTANCE = mistake(
    "used the point's own k-distance in reachability",
    "take the k-distance of the other point, o",
    lambda work, _: reachability(work["distance"], work["k_distance"]),
)
MIN_FOR_MAX = mistake(
    "took MIN for MAX",
    "take the larger of the distance and the k-distance of o",
    lambda work, _: np.minimum(work["distance"], across(work["k_distance"])),
)
NO_FLOOR = mistake(
    "skipped the floor and kept the plain distance",
    "a reachability is never less than the k-distance of o",
    lambda work, _: work["distance"],
)
NOT_INVERTED = mistake(
    "forgot to invert the mean",
    "the LRD is 1 divided by the mean reachability",
    lambda work, _: work["mean_reach"],
)
UPSIDE_DOWN = mistake(
    "turned the ratio upside down",
    "the neighbors' mean LRD goes on top",
    lambda work, _: outlier_factor(work["lrd"], work["neighbor_lrd"]),
)


def of_a_mean(values: Calculation) -> tuple[Mistake, Mistake]:
    """The two ways in which a mean over the neighbors goes wrong. `values` gives a number for each pair."""

    def with_itself(work: Work, assignment: Assignment) -> Floats:
        return np.asarray((values(work, assignment) * np.ones_like(work["distance"])).mean(-1, keepdims=True))

    def without_itself(work: Work, assignment: Assignment) -> Floats:
        others = (1 - np.eye(assignment.points)) / (assignment.points - 1)
        return np.asarray((values(work, assignment) * others).sum(-1, keepdims=True))

    return (
        mistake(
            SUMMED,
            "divide by the number of neighbors",
            lambda work, assignment: sum_over_neighbors(work, values(work, assignment)),
        ),
        mistake(EVERY_POINT, "only the neighbors count", with_itself, without_itself),
    )


OF_MEAN_REACH = of_a_mean(lambda work, _: work["reach"])
OF_NEIGHBOR_LRD = of_a_mean(lambda work, _: across(work["lrd"]))
