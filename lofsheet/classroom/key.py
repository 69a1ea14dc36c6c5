"""The lecturer's key: the settings, who got which file, and every student's data and answers."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_args

import numpy as np

from lofsheet.arrays import Array, Floats
from lofsheet.classroom.assignment import Assignment, Exercise
from lofsheet.classroom.document import Document
from lofsheet.classroom.tables import Field, add_table, write_sheets
from lofsheet.classroom.tasks import TASKS, Task
from lofsheet.errors import InputError
from lofsheet.settings import Metric
from lofsheet.wording import label
from lofsheet.workbook.plan import lookup
from lofsheet.workbook.sheet import Sheet
from lofsheet.workbook.sheets import parts
from lofsheet.workbook.steps import lof
from lofsheet.xlsx.addresses import Area

KEY = "key"
SETTINGS_ROW, CLASS_ROW, ANSWERS_ROW = 3, 11, 3
LARGEST_KEY_BYTES = 200 * 10**6
# Marking reads only these three ranges, so they are the key's format.
SETTINGS, STUDENTS, POINTS = "key_settings", "key_students", "key_points"


def write_key(exercises: Sequence[Exercise], path: Path) -> None:
    first = exercises[0]
    areas = {
        SETTINGS: Area("Class", SETTINGS_ROW, 0, len(settings_of(first.assignment)), 2),
        STUDENTS: Area("Class", CLASS_ROW + 1, 0, len(exercises), 2),
        POINTS: Area(
            "Answers", ANSWERS_ROW + 1, 0, len(exercises) * len(first.points), 2 + first.points.shape[1]
        ),
    }
    write_sheets(path, KEY, [class_sheet(exercises), answers_sheet(exercises)], areas)


def settings_of(assignment: Assignment) -> dict[str, object]:
    return {
        "Seed": assignment.seed,
        "Points": assignment.points,
        "Columns": assignment.columns,
        "k": assignment.k,
        "Metric": assignment.metric,
        "Ties": "yes" if assignment.ties else "no",
        "Practice": "yes" if assignment.practice else "no",
    }


def text_column(title: str, texts: Sequence[str]) -> Field:
    return Field(title, np.array(texts, dtype=object), "label", parts.fitting_width([title, *texts], 10))


def class_sheet(exercises: Sequence[Exercise]) -> Sheet:
    sheet, assignment = Sheet("Class"), exercises[0].assignment
    sheet.write_rows(SETTINGS_ROW, 0, settings_of(assignment).items(), "label")
    columns = [
        text_column("Student", [each.student for each in exercises]),
        text_column("File", [each.file_name for each in exercises]),
        text_column("Outlier", [assignment.labels[each.model.order[0]] for each in exercises]),
        Field("Its LOF", np.array([each.model.scores.max() for each in exercises]), "answer", 11),
    ]
    add_table(sheet, CLASS_ROW, columns)
    caption = (
        "For the lecturer only. lofsheet mark needs this file. The same seed and settings make the same "
        "exercises again, and the Answers sheet has every step of each."
    )
    return parts.finish(sheet, "Key", caption, CLASS_ROW + len(exercises), len(columns) - 1, banner=False)


def true_values(task: Task, exercise: Exercise) -> Floats:
    """A task's answers, from the lesson's own step: (points, points) or (points, 1)."""
    model = exercise.model
    values = task.step.values(model)
    if task.is_matrix:
        values = lookup(task.step, values)(model.pairs.cells(np.arange(model.length)))
    return np.asarray(values, dtype=float).reshape(model.length, -1)


def answers_sheet(exercises: Sequence[Exercise]) -> Sheet:
    sheet, assignment = Sheet("Answers"), exercises[0].assignment
    labels, points = np.array(assignment.labels), np.concatenate([each.points for each in exercises])
    columns = [
        text_column("Student", [each.student for each in exercises for _ in labels]),
        text_column("Point", assignment.labels * len(exercises)),
        *(
            Field(name, values, "number", 7)
            for name, values in zip(assignment.headers, points.T, strict=True)
        ),
    ]
    for task in sorted(TASKS, key=lambda task: task.is_matrix and task.step is not lof.NEIGHBOR):
        answers = np.concatenate([true_values(task, each) for each in exercises])
        if task.step is lof.NEIGHBOR:
            columns.append(text_column(task.step.title, [", ".join(labels[row == 1]) for row in answers]))
            continue
        titles = [f"{task.step.title} to {each}" for each in labels] if task.is_matrix else [task.step.title]
        columns += [
            Field(title, values, "answer", 15) for title, values in zip(titles, answers.T, strict=True)
        ]
    add_table(sheet, ANSWERS_ROW, columns)
    sheet.frozen = ANSWERS_ROW + 1, 2
    caption = (
        "A line for each point of each student. Its rows of Distances and Reachability are on the right."
    )
    return parts.finish(sheet, "Answers", caption, ANSWERS_ROW + len(points), len(columns) - 1, banner=False)


def read_key(path: Path) -> list[Exercise]:
    """The exercises that a key describes, however its tables have since been sorted."""
    document = Document(path, LARGEST_KEY_BYTES)
    settings, students, points = (document.named(name) for name in (SETTINGS, STUDENTS, POINTS))
    if settings is None or students is None or points is None:
        raise InputError(f"{path.name} is not a key. Give --key the key.xlsx that lofsheet exercises wrote.")
    try:
        return exercises_in(assignment_in({row[0]: row[1] for row in settings.tolist()}), students, points)
    except (KeyError, IndexError, ValueError, TypeError) as error:
        raise InputError(
            f"{path.name} has been edited, and no longer describes the exercises. Use an untouched copy, or run "
            "lofsheet exercises with the same seed and settings into another folder."
        ) from error


def assignment_in(settings: dict[str, Any]) -> Assignment:
    if settings["Metric"] not in get_args(Metric):
        raise ValueError(settings["Metric"])
    points, columns, k = (int(settings[name]) for name in ("Points", "Columns", "k"))
    ties, practice = (settings[name] == "yes" for name in ("Ties", "Practice"))
    assignment = Assignment(label(settings["Seed"]), points, columns, k, settings["Metric"], ties, practice)
    assignment.check()
    return assignment


def exercises_in(assignment: Assignment, students: Array, points: Array) -> list[Exercise]:
    coordinates = {(label(student), point): rest for student, point, *rest in points.tolist()}
    exercises = []
    for student, file_name in ((label(row[0]), label(row[1])) for row in students.tolist() if row[0] != ""):
        table = np.array([coordinates[student, point] for point in assignment.labels], dtype=float)
        exercises.append(
            Exercise(assignment, student, file_name, table.reshape(assignment.points, assignment.columns))
        )
    if not exercises:
        raise ValueError("no students")
    return exercises
