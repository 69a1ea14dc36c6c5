"""Writing a class's set: a workbook for each student and the key, all together or not at all."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from lofsheet.classroom.assignment import Assignment, Exercise
from lofsheet.classroom.datasets import make_points
from lofsheet.classroom.exercise import plan_exercise
from lofsheet.classroom.key import read_key, write_key
from lofsheet.classroom.roster import Student, file_names
from lofsheet.core import progress
from lofsheet.errors import InputError
from lofsheet.files import check_target
from lofsheet.wording import listing
from lofsheet.workbook.writing import write_plan

KEY_FILE, STUDENTS_FOLDER = "key.xlsx", "students"


def make_exercises(assignment: Assignment, students: list[Student]) -> list[Exercise]:
    exercises: dict[bytes, Exercise] = {}
    for student, file_name in zip(students, file_names(students), strict=True):
        points = make_points(assignment, student.identity)
        if twin := exercises.get(points.tobytes()):
            raise InputError(
                f"By chance, {twin.student} and {student.title} would get the same data. "
                "Use another --seed, or more points or columns."
            )
        exercises[points.tobytes()] = Exercise(assignment, student.title, file_name, points)
    return list(exercises.values())


def write_set(
    assignment: Assignment, students: list[Student], folder: Path, *, force: bool, inputs: Sequence[Path] = ()
) -> None:
    assignment.check()
    old = files_to_replace(folder, file_names(students), force=force, inputs=inputs)
    exercises = make_exercises(assignment, students)
    made = [each for each in (folder / STUDENTS_FOLDER, folder, *folder.parents) if not each.exists()]
    try:
        (folder / STUDENTS_FOLDER).mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".lofsheet-", dir=folder) as drafts:
            retired = [(path, Path(drafts, f"old-{number}")) for number, path in enumerate(old)]
            move_all(retired + write_drafts(exercises, Path(drafts), folder))
    except OSError as error:
        raise InputError(
            f"Cannot write in {folder}: {error.strerror or error}. Close any of its files that are open in "
            "Excel, free some space, or choose another folder."
        ) from error
    finally:
        for each in made:
            if each.is_dir() and not any(each.iterdir()):
                each.rmdir()


def write_drafts(exercises: Sequence[Exercise], drafts: Path, folder: Path) -> list[tuple[Path, Path]]:
    """Each draft, with the place that it is meant for."""
    moves = []
    for number, exercise in enumerate(exercises):
        moves.append((drafts / f"new-{number}", folder / STUDENTS_FOLDER / exercise.file_name))
        with progress.reporting(lambda *_: None):
            write_plan(plan_exercise(exercise), moves[-1][0])
        progress.report(number + 1, len(exercises))
    write_key(exercises, drafts / KEY_FILE)
    return [*moves, (drafts / KEY_FILE, folder / KEY_FILE)]


def move_all(moves: Sequence[tuple[Path, Path]]) -> None:
    """Make every move, or put everything back."""
    done = []
    try:
        for source, target in moves:
            source.replace(target)
            done.append((source, target))
    except BaseException:
        for source, target in reversed(done):
            target.replace(source)
        raise


def files_to_replace(
    folder: Path, names: Sequence[str], *, force: bool, inputs: Sequence[Path]
) -> list[Path]:
    """The earlier set in a folder. A workbook that is no part of it is never deleted, nor left to mislead."""
    key, students = folder / KEY_FILE, folder / STUDENTS_FOLDER
    for each in (folder, students):
        if each.exists() and not each.is_dir():
            raise InputError(f"{each} is a file, and a folder is needed there. Choose another folder.")
    workbooks = sorted(path for path in students.glob("*.xlsx") if not path.name.startswith(("~$", ".")))
    old = [key] * key.exists() + workbooks
    if old and not force:
        raise InputError(
            f"{folder} already holds exercises. Choose another folder, or replace them with --force. To keep "
            "everybody's data, also give the --seed that is shown in the key."
        )
    for path in old:
        check_target(path, force=True, inputs=inputs)
    ours = {*names, *issued_names(key)}
    if strangers := [path.name for path in workbooks if path.name not in ours]:
        raise InputError(
            f"{students} holds workbooks that its key does not list: {listing(strangers, 3)}. "
            "Move them away, or choose another folder."
        )
    return old


def issued_names(key: Path) -> list[str]:
    try:
        return [exercise.file_name for exercise in read_key(key)]
    except InputError:
        return []
