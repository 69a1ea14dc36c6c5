"""The lesson's steps as an exercise shows them, and the labels that stand around them."""

from dataclasses import replace

import numpy as np

from lofsheet.classroom import tasks
from lofsheet.classroom.assignment import Exercise
from lofsheet.classroom.questions import Question
from lofsheet.classroom.tasks import WAITING, Task
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.step import Step, given
from lofsheet.workbook.steps import labels, lof

STUDENT_CELL = "student"
LABEL = labels.LABEL
LABEL_ACROSS = labels.LABEL_ACROSS.written(None)
ALIASES = {"scaled": "points"}
ALLOWANCE: Step = given("allowance", "Allowance", Shape.ONE, lambda _: tasks.ALLOWANCE, "number")
NUMBER_LINE: Step = given("number_line", "Height", Shape.POINT, lambda m: np.zeros(m.length), "index")


def student(exercise: Exercise) -> Step:
    return given(STUDENT_CELL, "Student", Shape.ONE, lambda _: exercise.student.title)


def reply(question: Question) -> Step:
    return given(question.name, "Your answer", Shape.ONE, lambda _: None, "input")


def formula(task: Task, exercise: Exercise) -> str:
    """The lesson's formula, made to work on numbers that were typed rounded."""
    template = str(task.step.template(exercise.model))
    return (
        template.replace("{k_distance}", "{k_distance}+{allowance}")
        if task.step is lof.NEIGHBOR
        else template
    )


def worked(task: Task, exercise: Exercise) -> Step:
    """The worked row: plain numbers, or formulas that wait for the student's cells and show nothing half-made."""
    if not exercise.assignment.has_formulas:
        return task.step.written(None)
    if task.awaits is None:
        return task.step.written(formula(task, exercise))
    count = exercise.assignment.points
    return replace(
        task.step,
        formula=f'IF(COUNT({{{task.awaits.name}:all}})<{count},"{WAITING}",{formula(task, exercise)})',
        values=lambda _: np.full((count, count), WAITING),
    )


def strip(step: Step, exercise: Exercise) -> Step:
    """A step of the student's laid along a row. Until they fill it in, it has at most the worked point's value."""
    cell, values = step.template(exercise.model), np.full(exercise.assignment.points, np.nan)
    if step is lof.K_DISTANCE_ACROSS or not exercise.assignment.has_formulas:
        values[0] = step.values(exercise.model)[0]
    return replace(step, formula=f'IF(ISNUMBER({cell}),{cell},"")', values=lambda _: values, style="answer")
