"""The gradebook: from submissions and a key to an .xlsx or .csv file."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from lofsheet.analysis.report import write_csv
from lofsheet.classroom.document import Document
from lofsheet.classroom.handout import STUDENTS_FOLDER
from lofsheet.classroom.key import LARGEST_KEY_BYTES, read_key
from lofsheet.classroom.marking import GradebookLine, mark_class
from lofsheet.classroom.submissions import GRADEBOOK, find_files, is_csv_gradebook, read_submissions
from lofsheet.classroom.tables import Field, add_table, write_sheets
from lofsheet.classroom.tasks import TASKS
from lofsheet.errors import InputError
from lofsheet.files import check_target, replacing
from lofsheet.workbook.sheet import Sheet
from lofsheet.workbook.sheets.parts import fitting_width, text_height

FEEDBACK_WIDTH = 90


def mark(paths: Sequence[Path], key: Path, output: Path, *, force: bool) -> list[GradebookLine]:
    if output.suffix.lower() not in (".xlsx", ".csv"):
        raise InputError(f"A gradebook's name must end in .xlsx or .csv, and {output} does not.")
    exercises = read_key(key)
    # The key and earlier gradebooks often lie among the submissions.
    files = [each for each in find_files(paths) if not each.samefile(key)]
    kind = kind_of(output)
    inputs = [] if kind == GRADEBOOK else [key, *files]
    check_target(output, force=force, inputs=inputs)
    if kind not in (None, GRADEBOOK):
        raise InputError(f"{output} is a class's {kind}, which is never replaced. Choose another name.")
    submitted = read_submissions(files, paths, exercises[0].assignment)
    if not submitted:
        raise InputError(f"There are no files to mark in {paths[0]}. Name the submissions, or their folder.")
    lines = mark_class(submitted, exercises, key.parent / STUDENTS_FOLDER)
    with replacing(output, force=force, inputs=inputs) as draft:
        write_gradebook(columns_of(lines), draft)
    return lines


def kind_of(path: Path) -> str | None:
    """Whether a file is a key, an exercise or a gradebook."""
    if not path.is_file():
        return None
    try:
        return GRADEBOOK if is_csv_gradebook(path) else Document(path, LARGEST_KEY_BYTES).kind
    except (InputError, OSError):
        return None


def total(line: GradebookLine) -> float:
    return np.nan if line.marks is None else round(sum(line.marks.values()), 1)


def columns_of(lines: Sequence[GradebookLine]) -> list[Field]:
    def text(title: str, texts: list[str]) -> Field:
        width = fitting_width([f"{title}  ", *texts], 10, FEEDBACK_WIDTH if title == "feedback" else 36)
        return Field(title, np.array(texts, dtype=object), "prose", width)

    def numbers(title: str, values: list[float]) -> Field:
        return Field(title, np.array(values), "number", len(title) + 5)

    return [
        text("student", [line.exercise.student if line.exercise else "" for line in lines]),
        numbers("mark", [total(line) for line in lines]),
        text("status", [line.status for line in lines]),
        *(
            numbers(
                task.name,
                [np.nan if line.marks is None else round(line.marks[task.name], 2) for line in lines],
            )
            for task in TASKS
        ),
        text("first_wrong_cell", [line.first_wrong_cell for line in lines]),
        text("feedback", [" ".join(line.feedback) for line in lines]),
        text("file", [line.file for line in lines]),
    ]


def write_gradebook(columns: Sequence[Field], path: Path) -> None:
    if path.suffix.lower() == ".csv":
        with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
            write_csv({column.title: column.values for column in columns}, file)
        return
    sheet = Sheet("Marks", frozen=(1, 1))
    for row in range(len(columns[0].values)):
        # Words break early, so a line holds fewer characters than its column is wide.
        texts = [(len(each.values[row]) + 1, each.width - 2) for each in columns if each.style == "prose"]
        sheet.heights[row + 1] = max(text_height(*text) for text in texts)
    add_table(sheet, 0, columns)
    write_sheets(path, GRADEBOOK, [sheet], {})
