"""What a student handed in, found by its named ranges wherever those have moved."""

import math
import re
from dataclasses import dataclass, replace

import numpy as np

from lofsheet.arrays import Array, Floats
from lofsheet.classroom import steps
from lofsheet.classroom.assignment import EXERCISE, STAMP_PROPERTY, Assignment
from lofsheet.classroom.document import Document
from lofsheet.classroom.questions import QUESTIONS, Reply
from lofsheet.classroom.tasks import TASKS, WAITING
from lofsheet.errors import InputError
from lofsheet.wording import label
from lofsheet.workbook.plan import defined_name
from lofsheet.workbook.step import Step
from lofsheet.workbook.steps import inputs
from lofsheet.xlsx.addresses import Area

TYPED_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
DASHES = "-\N{EN DASH}\N{EM DASH}"
NOT_A_NUMBER = math.inf
"""Stands for text or an error, which is a wrong answer. NaN stands for no answer."""
GONE = -1


@dataclass(frozen=True)
class AnswerCells:
    """A step's cells, in the order in which they were issued."""

    cells: Array
    numbers: Floats
    area: Area | None = None
    rows: tuple[int, ...] = ()
    columns: tuple[int, ...] = ()

    def address(self, row: int, column: int) -> str:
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
    replies: dict[str, Reply]
    recalculated: bool


def read_submission(document: Document, assignment: Assignment) -> Submission:
    if not document.names.find(steps.STUDENT_CELL) and document.kind != EXERCISE:
        raise InputError(f"{document.path.name} is not an exercise workbook from lofsheet exercises.")
    count = assignment.points
    answers = {
        task.name: read_cells(document, task.step, assignment, count if task.is_matrix else 1)
        for task in TASKS
    }
    return Submission(
        text_of(document, steps.STUDENT_CELL),
        document.names.properties.get(STAMP_PROPERTY),
        {step.name: text_of(document, defined_name(step)) for step in (inputs.K, inputs.METRIC)},
        read_cells(document, inputs.POINTS, assignment, assignment.columns).numbers,
        answers,
        {each.name: read_reply(document, each.name) for each in QUESTIONS},
        document.recalculated,
    )


def text_of(document: Document, name: str) -> str:
    cells = document.named(name)
    return "" if cells is None else label(cells[0, 0])


def read_reply(document: Document, name: str) -> Reply:
    area = document.names.find(name)
    cell = "" if area is None else document.read(area)[0, 0]
    return Reply(label(cell).strip(), number_in(cell), "" if area is None else area.cell())


def read_cells(document: Document, step: Step, assignment: Assignment, width: int) -> AnswerCells:
    area = document.names.find(defined_name(step))
    if area is None:
        return AnswerCells(
            np.full((assignment.points, width), ""), np.full((assignment.points, width), np.nan)
        )
    found = document.read(area)
    rows = positions(labels_of(document, area, steps.LABEL), assignment.labels, area.height)
    if step.shape.columns == "other":
        columns = positions(labels_of(document, area, steps.LABEL_ACROSS), assignment.labels, area.width)
    elif area.width > width:  # a column was inserted
        used = np.flatnonzero((found != "").any(axis=0)).tolist()
        columns = (*used, *[GONE] * width)[:width]
    else:
        columns = in_order(width, area.width)
    # The padding is the blank that a position of GONE picks.
    cells = np.pad(found, (0, 1), constant_values="")[np.ix_(rows, columns)]
    return AnswerCells(cells, np.vectorize(number_in, otypes=[float])(cells), area, rows, columns)


def labels_of(document: Document, area: Area, step: Step) -> list[str]:
    """The labels that now stand beside or above a block."""
    names = document.names
    labels = names.find(defined_name(step, linked=True), area.sheet) or names.find(defined_name(step))
    if labels is None or labels.sheet != area.sheet:
        return []
    if step is steps.LABEL:
        level = replace(labels, top=area.top, height=area.height)
    else:
        level = replace(labels, left=area.left, width=area.width)
    return [label(each) for each in document.read(level).flat]


def positions(found: list[str], labels: list[str], size: int) -> tuple[int, ...]:
    """Where each point is in a block whose lines may have been inserted, deleted or sorted."""
    known = sum(each in found for each in labels)
    if known < min(size, len(labels)):  # the labels were overwritten, or the block was moved away from them
        return in_order(len(labels), size)
    return tuple(found.index(each) if each in found else GONE for each in labels)


def in_order(count: int, size: int) -> tuple[int, ...]:
    return tuple(index if index < size else GONE for index in range(count))


def number_in(value: object) -> float:
    """A cell as a number. No right answer reaches a thousand, so a comma is always a decimal mark."""
    if isinstance(value, int | float):
        return float(value)
    text = str(value).strip().removeprefix("'").replace("\N{MINUS SIGN}", "-")
    if text in ("", WAITING, *DASHES):
        return math.nan
    return float(text.replace(",", ".")) if TYPED_NUMBER.fullmatch(text) else NOT_A_NUMBER
