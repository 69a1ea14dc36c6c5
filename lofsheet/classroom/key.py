"""The lecturer's key: the settings, who got which file, and every student's data and answers."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_args

import numpy as np

from lofsheet.arrays import Array
from lofsheet.classroom.assignment import CLASSROOM_FORMAT, Assignment, Exercise
from lofsheet.classroom.class_file import LARGEST_KEY_BYTES, ClassWorkbook, FileKind
from lofsheet.classroom.roster import Student
from lofsheet.classroom.rubric import TITLES
from lofsheet.classroom.sheet_parts import add_table
from lofsheet.errors import InputError
from lofsheet.settings import Metric
from lofsheet.wording import label
from lofsheet.workbook.sheet import Sheet
from lofsheet.workbook.sheets import compose
from lofsheet.workbook.writing import write_pages
from lofsheet.xlsx.addresses import Area

SETTINGS_ROW, CLASS_ROW, ANSWERS_ROW = 3, 12, 3
# Marking reads only these three ranges, so they are the key's format.
SETTINGS, STUDENTS, POINTS = "key_settings", "key_students", "key_points"
DETAILS = {"name": "Name", "id": "ID", "email": "Email", "canvas_id": "Canvas ID"}
TITLE = re.compile(r"(.+) \((.+)\)")


def write_key(exercises: Sequence[Exercise], path: Path) -> None:
    assignment, size = exercises[0].assignment, len(exercises)
    areas = {
        SETTINGS: Area("Class", SETTINGS_ROW, 0, len(settings_of(assignment)), 2),
        STUDENTS: Area("Class", CLASS_ROW + 1, 0, size, 2 + len(DETAILS)),
        POINTS: Area("Answers", ANSWERS_ROW + 1, 0, size * assignment.points, 2 + assignment.columns),
    }
    write_pages([class_sheet(exercises), answers_sheet(exercises)], areas, FileKind.KEY.properties, path)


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


def class_sheet(exercises: Sequence[Exercise]) -> Sheet:
    sheet, assignment = Sheet("Class"), exercises[0].assignment
    sheet.write_rows(SETTINGS_ROW, 0, settings_of(assignment).items(), "label")
    columns: dict[str, Sequence[object]] = {
        "Student": [each.student.title for each in exercises],
        "File": [each.file_name for each in exercises],
        **{title: [getattr(each.student, name) for each in exercises] for name, title in DETAILS.items()},
        "Outlier": [assignment.labels[each.outlier] for each in exercises],
        "Its LOF": [each.solution["lof"].max() for each in exercises],
    }
    for number, question in enumerate(assignment.rubric.questions, 1):
        columns[f"Question {number}"] = [each.answer_to(question, each.outlier) for each in exercises]
    last_row = add_table(sheet, CLASS_ROW, columns, decimals="answer", filtered=True)
    caption = (
        "For the lecturer only. lofsheet mark needs this file. So does lofsheet exercises --key, which adds "
        "late students. The Answers sheet has every step of each exercise."
    )
    return compose.finish(sheet, "Key", caption, last_row, len(columns) - 1, banner=False)


def answers_sheet(exercises: Sequence[Exercise]) -> Sheet:
    sheet, assignment = Sheet("Answers"), exercises[0].assignment
    labels = np.array(assignment.labels)
    work = {name: np.vstack([each.solution[name] for each in exercises]) for name in exercises[0].solution}
    columns: dict[str, Sequence[object] | Array] = {
        "Student": [each.student.title for each in exercises for _ in labels],
        "Point": assignment.labels * len(exercises),
        **dict(zip(assignment.headers, work["points"].astype(int).T, strict=True)),
        TITLES["k_distance"]: work["k_distance"][:, 0],
        TITLES["neighbor"]: [", ".join(labels[row == 1]) for row in work["neighbor"]],
        **{TITLES[step]: work[step][:, 0] for step in ("mean_reach", "lrd", "neighbor_lrd", "lof")},
    }
    for step in ("distance", "reach"):
        columns |= {f"{TITLES[step]} to {other}": work[step][:, o] for o, other in enumerate(labels)}
    last_row = add_table(sheet, ANSWERS_ROW, columns, decimals="answer", filtered=True)
    sheet.frozen = ANSWERS_ROW + 1, 2
    caption = (
        "A line for each point of each student. Its rows of Distances and Reachability are on the right."
    )
    return compose.finish(sheet, "Answers", caption, last_row, len(columns) - 1, banner=False)


def read_key(path: Path) -> list[Exercise]:
    """The exercises that a key describes, however its tables have since been sorted."""
    workbook = ClassWorkbook(path, LARGEST_KEY_BYTES)
    settings, students, points = (workbook.named(name) for name in (SETTINGS, STUDENTS, POINTS))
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
    points, columns, k = (int(settings[name]) for name in ("Points", "Columns", "k"))
    ties, practice = (settings[name] == "yes" for name in ("Ties", "Practice"))
    edition = int(settings.get("Edition", 1))
    seed, metric = label(settings["Seed"]), settings["Metric"]
    if metric not in get_args(Metric) or not 1 <= edition <= CLASSROOM_FORMAT:
        raise ValueError(metric, edition)
    assignment = Assignment(seed, points, columns, k, metric, ties, practice, edition)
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
