"""The steps that a student fills in: what each asks, and how it follows from the steps before.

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
VISIBLE = 0.05
"""Numbers this far apart still differ after rounding. So do the distances around a k-distance, unless they tie."""
ALLOWANCE = 0.02
"""A k-distance that was rounded down still takes in the neighbor that it came from, and no other point."""


@dataclass(frozen=True)
class Mistake:
    name: str
    remedy: str
    forms: tuple[Calculation, ...]
    """The ways in which it is made. The first is the usual one."""


@dataclass(frozen=True)
class Task:
    step: Step
    rule: Calculation
    awaits: Step | None = None
    """The step that every point must have before the worked row can go on."""
    marks: int = 0
    mistakes: tuple[Mistake, ...] = ()
    """The rubric gives it these, and its marks."""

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


def within(work: Work, allowance: float) -> Floats:
    """1 for each point within the k-distance, the point itself included."""
    return (work["distance"] <= work["k_distance"] + allowance).astype(float)


def neighbors(allowance: float) -> Calculation:
    return lambda work, assignment: within(work, allowance) * (1 - np.eye(assignment.points))


def across(column: Floats) -> Floats:
    return np.swapaxes(column, -1, -2)


def sum_over_neighbors(work: Work, values: Floats) -> Floats:
    return np.asarray(np.where(work["neighbor"] == 1, values, 0).sum(axis=-1, keepdims=True))


def over_neighbors(work: Work, values: Floats) -> Floats:
    with np.errstate(invalid="ignore"):
        return np.asarray(sum_over_neighbors(work, values) / (work["neighbor"] == 1).sum(-1, keepdims=True))


TASKS = (
    Task(lof.DISTANCE, distances),
    Task(lof.K_DISTANCE, lambda work, assignment: smallest(work, assignment.k)),
    Task(lof.NEIGHBOR, neighbors(ALLOWANCE)),
    Task(
        lof.REACH, lambda work, _: reachability(work["distance"], across(work["k_distance"])), lof.K_DISTANCE
    ),
    Task(lof.MEAN_REACH, lambda work, _: over_neighbors(work, work["reach"]), lof.K_DISTANCE),
    Task(lof.LRD, lambda work, _: density(work["mean_reach"]), lof.K_DISTANCE),
    Task(lof.NEIGHBOR_LRD, lambda work, _: over_neighbors(work, across(work["lrd"])), lof.LRD),
    Task(lof.LOF, lambda work, _: outlier_factor(work["neighbor_lrd"], work["lrd"]), lof.LRD),
)


def solve(points: Floats, assignment: Assignment) -> Work:
    """Every step done rightly, for one table or for a stack of them."""
    work = {"points": points}
    with np.errstate(divide="ignore", invalid="ignore"):
        for task in TASKS:
            work[task.name] = task.rule(work, assignment)
    return work
