"""Writing a class's set: a workbook for each student and the key, and later the workbooks of late students."""

import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from lofsheet.classroom.all_or_none import Writer, write_all
from lofsheet.classroom.assignment import Assignment, Exercise
from lofsheet.classroom.datasets import make_points
from lofsheet.classroom.exercise_workbook import write_exercise
from lofsheet.classroom.key import read_key, write_key
from lofsheet.classroom.roster import MOST_STUDENTS, Student, file_names, newcomers
from lofsheet.errors import InputError
from lofsheet.files import check_target, check_workbook_path
from lofsheet.wording import listing

KEY_FILE, STUDENTS_FOLDER = "key.xlsx", "students"


def make_exercises(
    assignment: Assignment, students: list[Student], earlier: Sequence[Exercise] = ()
) -> list[Exercise]:
    names = file_names([*(each.student for each in earlier), *students])[len(earlier) :]
    exercises = {each.points.tobytes(): each for each in earlier}
    for student, file_name in zip(students, names, strict=True):
        points = make_points(assignment, student.identity)
        if twin := exercises.get(points.tobytes()):
            raise InputError(
                f"By chance, {twin.student.title} and {student.title} would get the same data. "
                "Use another --seed, or more points or columns."
            )
        exercises[points.tobytes()] = Exercise(assignment, student, file_name, points)
    return list(exercises.values())[len(earlier) :]


def workbooks(exercises: Sequence[Exercise], folder: Path) -> dict[Path, Writer]:
    return {folder / STUDENTS_FOLDER / each.file_name: partial(write_exercise, each) for each in exercises}


def write_set(
    assignment: Assignment, students: list[Student], folder: Path, *, force: bool, inputs: Sequence[Path] = ()
) -> None:
    assignment.check()
    old = files_to_replace(assignment, folder, file_names(students), force=force, inputs=inputs)
    exercises = make_exercises(assignment, students)
    write_all(workbooks(exercises, folder) | {folder / KEY_FILE: partial(write_key, exercises)}, folder, old)


def add_students(key: Path, students: list[Student]) -> tuple[list[Exercise], Path]:
    """Give a workbook to each student whom a key lacks. Returns their exercises, and where the old key is kept."""
    earlier, folder = read_key(key), check_workbook_path(key).parent
    new = newcomers(students, [each.student for each in earlier])
    if len(earlier) + len(new) > MOST_STUDENTS:
        raise InputError(f"A set holds at most {MOST_STUDENTS:,} students. Make another set for the rest.")
    added = make_exercises(earlier[0].assignment, new, earlier)
    # The key is written afresh, and the lecturer may have made notes in it.
    kept = key.with_stem(f"{key.stem}-of-{len(earlier)}")
    files = workbooks(added, folder) | {kept: partial(shutil.copy, key)}
    if added:
        if taken := [str(path) for path in files if path.exists()]:
            raise InputError(f"Adding students would replace {listing(taken, 3)}. Move that away first.")
        write_all(files | {key: partial(write_key, [*earlier, *added])}, folder, [key])
    return added, kept


def files_to_replace(
    assignment: Assignment, folder: Path, names: Sequence[str], *, force: bool, inputs: Sequence[Path]
) -> list[Path]:
    """The earlier set in a folder. A workbook that is no part of it is never deleted, nor left to mislead."""
    key, students = folder / KEY_FILE, folder / STUDENTS_FOLDER
    for each in (folder, students):
        if each.exists() and not each.is_dir():
            raise InputError(f"{each} is a file, and a folder is needed there. Choose another folder.")
    present = sorted(path for path in students.glob("*.xlsx") if not path.name.startswith(("~$", ".")))
    old = [key] * key.exists() + present
    if old and not force:
        raise InputError(
            f"{folder} already holds exercises. Add students to them with --key {key}, choose another "
            "folder, or replace them all with --force."
        )
    for path in old:
        check_target(path, force=True, inputs=inputs)
    try:
        issued = read_key(key)
    except InputError:
        issued = []
    first = issued[0].assignment if issued else assignment
    if first.seed == assignment.seed and first.edition != assignment.edition:
        raise InputError(
            f"{key} was made by an earlier lofsheet, and its seed now gives everybody other data. Add students "
            f"with --key {key}, or use another seed for a new set."
        )
    ours = {*names, *(each.file_name for each in issued)}
    if strangers := [path.name for path in present if path.name not in ours]:
        raise InputError(
            f"{students} holds workbooks that its key does not list: {listing(strangers, 3)}. "
            "Move them away, or choose another folder."
        )
    return old
