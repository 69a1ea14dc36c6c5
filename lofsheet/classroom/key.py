"""The lecturer's key: the settings, who got which file, and every student's data and answers."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_args

import numpy as np

from lofsheet.arrays import Array, Floats
from lofsheet.classroom.assignment import CLASSROOM_FORMAT, KEY, Assignment, Exercise
from lofsheet.classroom.document import LARGEST_KEY_BYTES, Document
from lofsheet.classroom.questions import right_answer
from lofsheet.classroom.roster import Student
from lofsheet.classroom.rubric import rubric_of
from lofsheet.classroom.tables import Field, add_table, write_sheets
from lofsheet.classroom.tasks import TASKS, Task
from lofsheet.errors import InputError
from lofsheet.settings import Metric
from lofsheet.wording import label
from lofsheet.workbook.plan import lookup
from lofsheet.workbook.sheet import Sheet
from lofsheet.workbook.sheets import compose
from lofsheet.workbook.steps import lof
from lofsheet.xlsx.addresses import Area

SETTINGS_ROW, CLASS_ROW, ANSWERS_ROW = 3, 12, 3
# Marking reads only these three ranges, so they are the key's format.
SETTINGS, STUDENTS, POINTS = "key_settings", "key_students", "key_points"
DETAILS = {"name": "Name", "id": "ID", "email": "Email", "canvas_id": "Canvas ID"}
TITLE = re.compile(r"(.+) \((.+)\)")


def write_key(exercises: Sequence[Exercise], path: Path) -> None:
    first = exercises[0]
    areas = {
        SETTINGS: Area("Class", SETTINGS_ROW, 0, len(settings_of(first.assignment)), 2),
        STUDENTS: Area("Class", CLASS_ROW + 1, 0, len(exercises), 2 + len(DETAILS)),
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
        "Edition": assignment.edition,
    }


def text_column(title: str, texts: Sequence[str]) -> Field:
    return Field(title, np.array(texts, dtype=object), "label", compose.fitting_width([title, *texts], 10))


def class_sheet(exercises: Sequence[Exercise]) -> Sheet:
    sheet, assignment = Sheet("Class"), exercises[0].assignment
    sheet.write_rows(SETTINGS_ROW, 0, settings_of(assignment).items(), "label")
    columns = [
        text_column("Student", [each.student.title for each in exercises]),
        text_column("File", [each.file_name for each in exercises]),
        *(
            text_column(title, [getattr(each.student, name) for each in exercises])
            for name, title in DETAILS.items()
        ),
        text_column("Outlier", [assignment.labels[each.model.result.order[0]] for each in exercises]),
        Field("Its LOF", np.array([each.model.result.scores.max() for each in exercises]), "answer", 11),
    ]
    for number, question in enumerate(rubric_of(assignment).questions, 1):
        answers = np.array([right_answer(question, each) for each in exercises], dtype=object)
        columns.append(Field(f"Question {number}", answers, "answer", 15))
    add_table(sheet, CLASS_ROW, columns)
    caption = (
        "For the lecturer only. lofsheet mark needs this file. So does lofsheet exercises --key, which adds "
        "late students. The Answers sheet has every step of each exercise."
    )
    return compose.finish(sheet, "Key", caption, CLASS_ROW + len(exercises), len(columns) - 1, banner=False)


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
        text_column("Student", [each.student.title for each in exercises for _ in labels]),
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
    return compose.finish(
        sheet, "Answers", caption, ANSWERS_ROW + len(points), len(columns) - 1, banner=False
    )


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
            "lofsheet exercises with the same seed, settings and release into another folder."
        ) from error


def assignment_in(settings: dict[str, Any]) -> Assignment:
    if settings["Metric"] not in get_args(Metric):
        raise ValueError(settings["Metric"])
    points, columns, k = (int(settings[name]) for name in ("Points", "Columns", "k"))
    ties, practice = (settings[name] == "yes" for name in ("Ties", "Practice"))
    edition = int(settings.get("Edition", 1))
    if not 1 <= edition <= CLASSROOM_FORMAT:
        raise ValueError(edition)
    assignment = Assignment(
        label(settings["Seed"]), points, columns, k, settings["Metric"], ties, practice, edition
    )
    assignment.check()
    return assignment


def student_titled(title: str, titles: set[str]) -> Student:
    """Format 1 kept only "name (id)". After a name that also stands alone, the brackets number a namesake."""
    match = TITLE.fullmatch(title)
    if not match or match[1] in titles:
        return Student(title)
    return Student(match[1], match[2], match[2] * ("@" in match[2]))


def exercises_in(assignment: Assignment, students: Array, points: Array) -> list[Exercise]:
    coordinates = {(label(student), point): rest for student, point, *rest in points.tolist()}
    rows = [[label(cell) for cell in row] for row in students.tolist() if row[0] != ""]
    titles, exercises = {row[0] for row in rows}, []
    for title, file_name, *details in rows:
        student = Student(*details) if details else student_titled(title, titles)
        if student.title != title:
            raise ValueError(title)
        table = np.array([coordinates[title, point] for point in assignment.labels], dtype=float)
        exercises.append(
            Exercise(assignment, student, file_name, table.reshape(assignment.points, assignment.columns))
        )
    if not exercises:
        raise ValueError("no students")
    return exercises
