"""Comparing each recalculated step with NumPy, in the order in which the steps depend on each other."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from graphlib import TopologicalSorter

import numpy as np

from lofsheet.arrays import Array, Bools, Floats, Ints, is_blank
from lofsheet.wording import INFINITE, label
from lofsheet.workbook.formulas import formula_of
from lofsheet.workbook.plan import Plan, defined_name, lookup
from lofsheet.workbook.sheet import Placed
from lofsheet.workbook.versions import NEW_IN_FORMAT_2, REWORDED, format_1_layout
from lofsheet.xlsx.addresses import Area
from lofsheet.xlsx.names import Names
from lofsheet.xlsx.values import CellReader, FormulaCells, as_numbers

TOLERANCE = 1e-9
CELLS_AT_A_TIME = 100_000
LAST_DIGITS = re.compile(r"(\.\d{10})\d+")


@dataclass(frozen=True)
class Mismatch:
    """The first wrong cell of a workbook, in words.

    `step` is the step's title and `cell` is where it went wrong. `found` is a phrase such as "is 3" or
    "has lost its formula", and `expected` is what the cell should be.

    >>> print(Mismatch("LOF", "LOF!C5", "is 3", "0.875"))
    The first wrong step is LOF: LOF!C5 is 3, and should be 0.875.
    """

    step: str
    cell: str
    found: str
    expected: str

    def __str__(self) -> str:
        return (
            f"The first wrong step is {self.step}: {self.cell} {self.found}, and should be {self.expected}."
        )


@dataclass
class Tally:
    cells: int = 0
    largest_error: float = 0.0
    mismatch: Mismatch | None = None


def in_dependency_order(plan: Plan) -> Iterable[Placed]:
    """A wrong cell spoils whatever reads it, so the first mismatch in this order is the cause."""
    reads = {placed: formula.reads if (formula := formula_of(plan, placed)) else () for placed in plan.placed}
    # A running count reads its own column.
    others = {placed: [each for each in used if each != placed] for placed, used in reads.items()}
    return TopologicalSorter(others).static_order()


def compare_steps(plan: Plan, names: Names, values: CellReader, formulas: FormulaCells | None) -> Tally:
    tally = Tally()
    for placed in in_dependency_order(plan):
        step = placed.step
        if (step.is_input and not placed.linked) or placed.written_rows == 0:
            continue
        if area := plan.locate(placed, names):
            tally.mismatch = compare_block(plan, placed, area, values, formulas, tally)
        elif not placed.linked and not (step.name in NEW_IN_FORMAT_2 and format_1_layout(names)):
            where = f"its block on {placed.sheet}"
            tally.mismatch = Mismatch(step.title, where, "was deleted", f"named {defined_name(step)}")
        if tally.mismatch:
            break
    return tally


def checked_rows(plan: Plan, placed: Placed, area: Area) -> Ints:
    height = plan.size(placed)[0]
    if next(sheet for sheet in plan.sheets if sheet.name == placed.sheet).elastic:
        if placed.step.shape.rows == "point" and area.height > height:
            return np.arange(0)  # a row that the user inserted has no cells to show its score in
        # Deleted rows take the scores shown beside them along, and a summary lists as many as it did.
        height = min(height, area.height)
    return np.arange(height)


def compare_block(
    plan: Plan, placed: Placed, area: Area, values: CellReader, formulas: FormulaCells | None, tally: Tally
) -> Mismatch | None:
    step, width, rows = placed.step, plan.size(placed)[1], checked_rows(plan, placed, area)
    expected_at, slack_at = plan.values(step), lookup(step, step.slack(plan.model) if step.slack else 0.0)
    is_live, tolerance = plan.template(placed) is not None, TOLERANCE + plan.model.added_error

    def mismatch(index: np.intp, found: str, expected: str) -> Mismatch:
        return Mismatch(step.title, area.cell(int(at.row[index]), int(at.column[index])), found, expected)

    batch = max(1, CELLS_AT_A_TIME // width)
    for start in range(0, len(rows), batch):
        at, first = plan.cells(placed, rows[start : start + batch]), int(rows[start])
        height = int(at.row.max(initial=first)) - first + 1
        cells = values.read(Area(area.sheet, area.top + first, area.left, height, width))
        found, expected = cells[at.row - first, at.column], expected_at(at)
        if step.blank:
            found = np.where(found == step.blank, np.array(None), found)
        right, error = agreement(found, expected, np.nan_to_num(slack_at(at)), tolerance)
        tally.cells += len(right)
        tally.largest_error = max(tally.largest_error, error)
        if not right.all():
            wrong = right.argmin()
            return mismatch(wrong, f"is {shown(found[wrong])}", shown(expected[wrong]))
        if formulas and is_live:
            held = formulas.hold(area.sheet, area.top + at.row, area.left + at.column)
            held |= (step.spills & (at.row + at.column > 0)) | (is_blank(expected) & plan.is_sparse(step))
            if not held.all():
                return mismatch(held.argmin(), "has lost its formula", "live")
    return None


def agreement(found: Array, expected: Array, slack: Floats, tolerance: float) -> tuple[Bools, float]:
    """Which cells are right, and the largest relative error among those that are more than noise."""
    if expected.dtype.kind in "OU":
        pairs = zip(found, expected.tolist(), strict=True)
        return np.array([a == b or as_text(a) == as_text(b) for a, b in pairs], dtype=bool), 0.0
    numbers, wanted = as_numbers(found), expected.astype(float)
    with np.errstate(invalid="ignore", divide="ignore"):
        difference = np.abs(numbers - wanted)
        close = difference <= tolerance * np.abs(wanted) + slack
        error = (difference / np.abs(wanted))[close & (np.abs(wanted) * tolerance > slack)]
    right = np.select([np.isnan(wanted), np.isinf(wanted)], [is_blank(found), found == INFINITE], close)
    return right, float(np.nanmax(error, initial=0))


def as_text(value: object) -> str:
    """Text, less what engines and readers disagree on: TRUE, a number's last digits, an escaped underscore.

    An earlier wording counts as today's.
    """
    text = label(value).replace("x005F_", "").replace("True", "TRUE").replace("False", "FALSE")
    for old, new in REWORDED.items():
        text = text.replace(old, new)
    return LAST_DIGITS.sub(r"\1", text)


def shown(value: object) -> str:
    return repr(str(value)) if isinstance(value, str) and value else label(value) or "blank"
