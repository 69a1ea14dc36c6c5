"""The steps that a student fills in: what each asks, what it is worth, and how it classically goes wrong.

The formulas and the true values are the lesson's. Marking also needs each step's result from *wrong* earlier
values, which no fit can give, so each task says how it follows from the work so far.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from lofsheet.arrays import Floats
from lofsheet.classroom.assignment import Assignment
from lofsheet.core.metrics import METRICS
from lofsheet.core.steps import density, outlier_factor, reachability
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.step import Step
from lofsheet.workbook.steps import lof

Work = Mapping[str, Floats]
"""The points and the steps so far, by name: (..., points, columns), with one column for a step of single values."""
Calculation = Callable[[Work, Assignment], Floats]

WAITING = "waiting"
"""What a worked cell shows until the student has filled in the cells that it needs."""


@dataclass(frozen=True)
class Mistake:
    name: str
    remedy: str
    rule: Calculation


@dataclass(frozen=True)
class Task:
    step: Step
    marks: int
    rule: Calculation
    mistake: Mistake | None = None
    awaits: Step | None = None
    """The step that every point must have before the worked row can go on."""

    @property
    def name(self) -> str:
        return self.step.name

    @property
    def is_matrix(self) -> bool:
        return self.step.shape is Shape.PAIR


def distances(work: Work, assignment: Assignment) -> Floats:
    points = work["points"]
    return METRICS[assignment.metric].between(points[..., :, None, :], points[..., None, :, :])


def smallest(work: Work, place: int) -> Floats:
    """The distance at a 0-based place in each sorted row, where the point itself comes first."""
    return np.sort(work["distance"], axis=-1)[..., place, None]


def within(work: Work) -> Floats:
    return (work["distance"] <= work["k_distance"]).astype(float)


def across(column: Floats) -> Floats:
    return np.swapaxes(column, -1, -2)


def over_neighbors(work: Work, values: Floats) -> Floats:
    chosen = work["neighbor"] == 1
    with np.errstate(invalid="ignore"):
        total = np.where(chosen, values, 0).sum(axis=-1, keepdims=True)
        return np.asarray(total / chosen.sum(axis=-1, keepdims=True))


OWN_NEIGHBOR = "counted the point as its own neighbor"
TASKS = (
    Task(lof.DISTANCE, 20, distances),
    Task(
        lof.K_DISTANCE,
        10,
        lambda work, assignment: smallest(work, assignment.k),
        Mistake(
            OWN_NEIGHBOR,
            "skip its distance of 0 to itself",
            lambda work, assignment: smallest(work, assignment.k - 1),
        ),
    ),
    Task(
        lof.NEIGHBOR,
        10,
        lambda work, assignment: within(work) * (1 - np.eye(assignment.points)),
        Mistake(OWN_NEIGHBOR, "the diagonal is always 0", lambda work, _: within(work)),
    ),
    Task(
        lof.REACH,
        20,
        lambda work, _: reachability(work["distance"], across(work["k_distance"])),
        Mistake(
            "used the point's own k-distance in reachability",
            "take the k-distance of the other point, o",
            lambda work, _: reachability(work["distance"], work["k_distance"]),
        ),
        awaits=lof.K_DISTANCE,
    ),
    Task(lof.MEAN_REACH, 10, lambda work, _: over_neighbors(work, work["reach"]), awaits=lof.K_DISTANCE),
    Task(
        lof.LRD,
        10,
        lambda work, _: density(work["mean_reach"]),
        Mistake(
            "forgot to invert the mean",
            "the LRD is 1 divided by the mean reachability",
            lambda work, _: work["mean_reach"],
        ),
        awaits=lof.K_DISTANCE,
    ),
    Task(lof.NEIGHBOR_LRD, 10, lambda work, _: over_neighbors(work, across(work["lrd"])), awaits=lof.LRD),
    Task(
        lof.LOF,
        10,
        lambda work, _: outlier_factor(work["neighbor_lrd"], work["lrd"]),
        Mistake(
            "turned the ratio upside down",
            "the neighbors' mean LRD goes on top",
            lambda work, _: outlier_factor(work["lrd"], work["neighbor_lrd"]),
        ),
        awaits=lof.LRD,
    ),
)


def solve(points: Floats, assignment: Assignment) -> Work:
    """Every step done rightly, for one table or for a stack of them."""
    work = {"points": points}
    with np.errstate(divide="ignore", invalid="ignore"):
        for task in TASKS:
            work[task.name] = task.rule(work, assignment)
    return work
