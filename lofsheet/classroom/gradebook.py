"""The gradebook: from submissions and a key to an .xlsx or .csv file, and whatever is handed on with it."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from lofsheet.analysis.export import write_csv
from lofsheet.arrays import Array
from lofsheet.classroom.assignment import GRADEBOOK, Assignment
from lofsheet.classroom.handback import write_feedback
from lofsheet.classroom.handout import STUDENTS_FOLDER
from lofsheet.classroom.key import read_key
from lofsheet.classroom.marking import GradebookLine, mark_class
from lofsheet.classroom.platforms import import_columns
from lofsheet.classroom.roster import Student
from lofsheet.classroom.rubric import rubric_of
from lofsheet.classroom.submissions import find_files, kind_of, read_submissions
from lofsheet.classroom.summary import summary_sheet
from lofsheet.classroom.tables import Field, add_table, write_sheets
from lofsheet.errors import InputError
from lofsheet.files import check_target, replacing
from lofsheet.workbook.sheet import Sheet
from lofsheet.workbook.sheets.compose import fitting_width, text_height

FEEDBACK_WIDTH = 90


def mark(
    paths: Sequence[Path],
    key: Path,
    output: Path,
    *,
    force: bool,
    feedback: Path | None = None,
    uploads: Mapping[str, Path] | None = None,
) -> list[GradebookLine]:
    """`uploads` names a file for "moodle", "canvas" or both."""
    uploads = uploads or {}
    check_names(output, uploads)
    exercises = read_key(key)
    assignment, targets = exercises[0].assignment, [output, *uploads.values()]
    # The key and earlier gradebooks often lie among the submissions.
    files = [each for each in find_files(paths) if not each.samefile(key)]
    for target in targets:
        kind = kind_of(target)
        check_target(target, force=force, inputs=[] if kind == GRADEBOOK else [key, *files])
        if kind not in (None, GRADEBOOK):
            raise InputError(f"{target} is a class's {kind}, which is never replaced. Choose another name.")
    submitted = read_submissions(files, paths, assignment)
    if not submitted:
        raise InputError(f"There are no files to mark in {paths[0]}. Name the submissions, or their folder.")
    lines = mark_class(submitted, exercises, key.parent / STUDENTS_FOLDER)
    with ExitStack() as stack:
        draft, *others = (stack.enter_context(replacing(target, force=force)) for target in targets)
        write_gradebook(lines, assignment, draft)
        for platform, other in zip(uploads, others, strict=True):
            write_columns(import_columns(lines, platform), other)
        if feedback:
            write_feedback(lines, feedback, force=force)
    return lines


def check_names(output: Path, uploads: Mapping[str, Path]) -> None:
    if output.suffix.lower() not in (".xlsx", ".csv"):
        raise InputError(f"A gradebook's name must end in .xlsx or .csv, and {output} does not.")
    for platform, path in uploads.items():
        if path.suffix.lower() != ".csv":
            raise InputError(f"The name after --{platform} must end in .csv, and {path} does not.")
    if len({path.resolve() for path in (output, *uploads.values())}) <= len(uploads):
        raise InputError("The gradebook and the files for Moodle and Canvas each need a name of their own.")


def columns_of(lines: Sequence[GradebookLine], assignment: Assignment) -> list[Field]:
    def text(title: str, texts: list[str]) -> Field:
        width = fitting_width([f"{title}  ", *texts], 10, FEEDBACK_WIDTH if title == "feedback" else 36)
        return Field(title, np.array(texts, dtype=object), "prose", width)

    def numbers(title: str, values: list[float]) -> Field:
        return Field(title, np.array(values), "number", len(title) + 5)

    students = [line.exercise.student if line.exercise else Student("") for line in lines]
    return [
        text("student", [each.title for each in students]),
        numbers("mark", [line.total for line in lines]),
        text("status", [line.status for line in lines]),
        *(text(name, [getattr(each, name) for each in students]) for name in ("id", "name", "email")),
        *(
            numbers(
                part.name,
                [np.nan if line.marks is None else round(line.marks[part.name], 2) for line in lines],
            )
            for part in rubric_of(assignment).parts
        ),
        text("first_wrong_cell", [line.first_wrong_cell for line in lines]),
        text("feedback", [" ".join(line.feedback) for line in lines]),
        text("file", [line.file for line in lines]),
    ]


def write_columns(columns: Mapping[str, Array], path: Path) -> None:
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        write_csv(columns, file)


def write_gradebook(lines: Sequence[GradebookLine], assignment: Assignment, path: Path) -> None:
    columns = columns_of(lines, assignment)
    if path.suffix.lower() == ".csv":
        write_columns({column.title: column.values for column in columns}, path)
        return
    sheet = Sheet("Marks", frozen=(1, 1))
    for row in range(len(columns[0].values)):
        # Words break early, so a line holds fewer characters than its column is wide.
        texts = [(len(each.values[row]) + 1, each.width - 2) for each in columns if each.style == "prose"]
        sheet.heights[row + 1] = max(text_height(*text) for text in texts)
    add_table(sheet, 0, columns)
    write_sheets(path, GRADEBOOK, [sheet, summary_sheet(lines, assignment)], {})
