"""The lesson's steps as an exercise shows them, and the labels that stand around them."""

from dataclasses import replace

import numpy as np

from lofsheet.classroom.assignment import Exercise
from lofsheet.classroom.tasks import WAITING, Task
from lofsheet.workbook.formulas import settle
from lofsheet.workbook.plan import Plan
from lofsheet.workbook.step import Shape, Step, given

STUDENT = given("student", "Student", Shape.ONE)
LABEL = Step("label", "Point", Shape.POINT, None, lambda m: m.labels, style="label")
LABEL_ACROSS = replace(LABEL, name="label_across", shape=Shape.ACROSS, style="header")
ALIASES = {"scaled": "points", "group_k": "k", "number": LABEL.name, "number_across": LABEL_ACROSS.name}


def plain(step: Step, exercise: Exercise) -> Step:
    """A step in its plain form: one metric, and nothing about spare rows, repeats or rounding noise."""
    fixed = {"layout": "exercise", "neighbors": "plain", "metric": exercise.assignment.metric}
    formula, _ = settle(Plan(exercise.model, (), fixed), step.formula)
    return replace(step, formula=formula, array=False, needs=())


def worked(task: Task, exercise: Exercise) -> Step:
    """The worked row. Where it needs the student's cells it waits for them, and shows no half-made number."""
    step = plain(task.step, exercise)
    if task.awaits is None:
        return step
    count = exercise.assignment.points
    return replace(
        step,
        formula=f'IF(COUNT({{{task.awaits.name}:all}})<{count},"{WAITING}",{step.formula})',
        values=lambda _: np.full((count, count), WAITING),
    )


def strip(step: Step, exercise: Exercise, first: float) -> Step:
    """A step of the student's laid along a row. Until they fill it in, it has at most the worked point's value."""
    cell = plain(step, exercise).formula
    values = np.array([first, *[np.nan] * (exercise.assignment.points - 1)])
    return replace(step, formula=f'IF(ISNUMBER({cell}),{cell},"")', values=lambda _: values, style="answer")
