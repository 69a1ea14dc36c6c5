"""The lesson's steps as an exercise shows them, and the labels that stand around them."""

from dataclasses import replace

import numpy as np

from lofsheet.classroom.assignment import Exercise
from lofsheet.classroom.tasks import WAITING, Task
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.step import Step, given
from lofsheet.workbook.steps import labels

STUDENT_CELL = "student"
LABEL = labels.LABEL
LABEL_ACROSS = labels.LABEL_ACROSS.written(None)
ALIASES = {"scaled": "points"}


def student(exercise: Exercise) -> Step:
    return given(STUDENT_CELL, "Student", Shape.ONE, lambda _: exercise.student)


def worked(task: Task, exercise: Exercise) -> Step:
    """The worked row. Where it needs the student's cells it waits for them, and shows no half-made number."""
    step = task.step
    if task.awaits is None:
        return step
    count = exercise.assignment.points
    return replace(
        step,
        formula=f'IF(COUNT({{{task.awaits.name}:all}})<{count},"{WAITING}",{step.template(exercise.model)})',
        values=lambda _: np.full((count, count), WAITING),
    )


def strip(step: Step, exercise: Exercise, first: float) -> Step:
    """A step of the student's laid along a row. Until they fill it in, it has at most the worked point's value."""
    cell = step.template(exercise.model)
    values = np.array([first, *[np.nan] * (exercise.assignment.points - 1)])
    return replace(step, formula=f'IF(ISNUMBER({cell}),{cell},"")', values=lambda _: values, style="answer")
