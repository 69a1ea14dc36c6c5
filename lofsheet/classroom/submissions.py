"""The files that were handed in: finding them, and reading their named ranges wherever those have moved."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from lofsheet.arrays import Array, Floats
from lofsheet.classroom.assignment import Assignment, Exercise
from lofsheet.classroom.class_file import STAMP_PROPERTY, ClassWorkbook, FileKind, is_csv_gradebook
from lofsheet.classroom.exercise_workbook import STUDENT_CELL
from lofsheet.classroom.practice import WAITING
from lofsheet.classroom.rubric import STEPS
from lofsheet.core import progress
from lofsheet.errors import InputError
from lofsheet.wording import label
from lofsheet.workbook.plan import defined_name
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.step import Step
from lofsheet.workbook.steps import inputs
from lofsheet.workbook.steps.labels import LABEL, LABEL_ACROSS
from lofsheet.xlsx.addresses import Area

MOST_FILES = 20_000
LITTER = re.compile(
    r"(~\$|\.).*|__macosx|thumbs\.db|desktop\.ini|onlinetext\.html|.*assignsubmission_onlinetext.*",
    re.IGNORECASE,
)
"""Lock files, hidden files, what operating systems leave in folders, and Moodle's comment box beside an upload."""
TYPED_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
DASHES = "-\N{EN DASH}\N{EM DASH}"
NOT_A_NUMBER = math.inf
"""Stands for text or an error, which is a wrong answer. NaN stands for no answer."""
GONE = -1
"""The position of a row or column that was deleted."""


@dataclass(frozen=True)
class AnswerCells:
    """The cells of a step or a question, in the order in which they were issued."""

    cells: Array
    area: Area | None = None
    """None if it was deleted."""
    rows: Sequence[int] = (0,)
    columns: Sequence[int] = (0,)

    @cached_property
    def numbers(self) -> Floats:
        return np.array([[*map(number_in, row)] for row in self.cells.tolist()])

    def text(self, row: int = 0, column: int = 0) -> str:
        return label(self.cells[row, column]).strip()

    def address(self, row: int = 0, column: int = 0) -> str:
        """Where a cell now is, or "" if it was deleted."""
        if self.area is None or GONE in (self.rows[row], self.columns[column]):
            return ""
        return self.area.cell(self.rows[row], self.columns[column])


@dataclass(frozen=True)
class Submission:
    name: str
    stamp: str | None
    settings: dict[str, str]
    points: Floats
    answers: dict[str, AnswerCells]
    """By the name of the step or the question."""

    def changed_inputs(self, exercise: Exercise) -> list[str]:
        """What on the Data sheet is no longer as it was issued."""
        assignment = exercise.assignment
        moved = np.flatnonzero((self.points != exercise.points).any(axis=1))
        issued = {"k": str(assignment.k), "metric": assignment.metric}
        changed = [name for name, value in issued.items() if self.settings[name].lower() != value]
        return [*(f"point {assignment.labels[row]}" for row in moved), *changed]


def find_files(paths: Sequence[Path]) -> list[Path]:
    """The files that were named, and those in the folders that were, each once."""
    found: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise InputError(f"There is no file or folder named {path}. Check the spelling.")
        for file in path.rglob("*") if path.is_dir() else [path]:
            if file.is_file() and not any(map(LITTER.fullmatch, (file.name, *file.relative_to(path).parts))):
                found.setdefault(file.resolve(), file)
            if len(found) > MOST_FILES:
                raise InputError(
                    f"{path} holds over {MOST_FILES:,} files, the limit. Name the folder of submissions."
                )
    return sorted(found.values())


def read_submissions(files: Sequence[Path], assignment: Assignment) -> dict[Path, Submission | str]:
    """What each file holds, or why it cannot be read. The lecturer's own are left out."""
    found = {}
    for number, file in enumerate(files, 1):
        if content := read_file(file, assignment):
            found[file] = content
        progress.report(number, len(files))
    return found


def read_file(path: Path, assignment: Assignment) -> Submission | str | None:
    try:
        return None if is_csv_gradebook(path) else read_submission(ClassWorkbook(path), assignment)
    except Exception as error:  # Whatever one file does to a parser, the rest of the class is still marked.
        return str(error) if isinstance(error, InputError) else f"{path.name} is damaged ({error!r})."


def read_submission(book: ClassWorkbook, assignment: Assignment) -> Submission | None:
    if book.kind in (FileKind.KEY, FileKind.GRADEBOOK, FileKind.FEEDBACK):
        return None
    if not book.names.find(STUDENT_CELL) and book.kind != FileKind.EXERCISE:
        raise InputError(f"{book.path.name} is not an exercise workbook from lofsheet exercises.")
    answers = {step.name: read_block(book, step, assignment) for step in STEPS}
    answers |= {question.name: read_cell(book, question.name) for question in assignment.rubric.questions}
    return Submission(
        read_cell(book, STUDENT_CELL).text(),
        book.names.properties.get(STAMP_PROPERTY),
        {step.name: read_cell(book, defined_name(step)).text() for step in (inputs.K, inputs.METRIC)},
        read_block(book, inputs.POINTS, assignment).numbers,
        answers,
    )


def read_cell(book: ClassWorkbook, name: str) -> AnswerCells:
    area = book.names.find(name)
    return AnswerCells(np.full((1, 1), "") if area is None else book.read(area)[:1, :1], area)


def read_block(book: ClassWorkbook, step: Step, assignment: Assignment) -> AnswerCells:
    width = {Shape.PAIR: assignment.points, Shape.POINT: 1}.get(step.shape, assignment.columns)
    area = book.names.find(defined_name(step))
    if area is None:
        return AnswerCells(np.full((assignment.points, width), ""))
    found = book.read(area)
    rows = positions(labels_of(book, area, LABEL), assignment.labels, area.height)
    if step.shape is Shape.PAIR:
        columns = positions(labels_of(book, area, LABEL_ACROSS), assignment.labels, area.width)
    elif area.width > width:  # a column was inserted
        columns = made_up_to(np.flatnonzero((found != "").any(axis=0)).tolist(), width)
    else:
        columns = made_up_to(range(area.width), width)
    # The padding is the blank that a position of GONE picks.
    return AnswerCells(np.pad(found, (0, 1), constant_values="")[np.ix_(rows, columns)], area, rows, columns)


def labels_of(book: ClassWorkbook, area: Area, step: Step) -> list[str]:
    """The labels that now stand beside or above a block."""
    labels = book.names.find(defined_name(step, linked=True), area.sheet) or book.names.find(
        defined_name(step)
    )
    if labels is None or labels.sheet != area.sheet:
        return []
    if step is LABEL:
        level = replace(labels, top=area.top, height=area.height)
    else:
        level = replace(labels, left=area.left, width=area.width)
    return [label(each) for each in book.read(level).flat]


def positions(found: list[str], labels: list[str], size: int) -> list[int]:
    """Where each point is in a block whose lines may have been inserted, deleted or sorted."""
    known = sum(each in found for each in labels)
    if known < min(size, len(labels)):  # the labels were overwritten, or the block was moved away from them
        return made_up_to(range(size), len(labels))
    return [found.index(each) if each in found else GONE for each in labels]


def made_up_to(positions: Sequence[int], count: int) -> list[int]:
    return [*positions, *[GONE] * count][:count]


def number_in(value: object) -> float:
    """A cell as a number. No right answer reaches a thousand, so a comma is always a decimal mark."""
    if isinstance(value, int | float):
        return float(value)
    text = str(value).strip().removeprefix("'").replace("\N{MINUS SIGN}", "-")
    if text in ("", WAITING, *DASHES):
        return math.nan
    return float(text.replace(",", ".")) if TYPED_NUMBER.fullmatch(text) else NOT_A_NUMBER
