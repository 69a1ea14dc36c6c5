"""Comparing each recalculated step with NumPy, in the order in which the steps depend on each other."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from graphlib import TopologicalSorter

import numpy as np

from lofsheet.arrays import Array, Bools, Floats, Ints, is_blank
from lofsheet.wording import INFINITE, label
from lofsheet.workbook.formulas import formula_of
from lofsheet.workbook.plan import Plan, defined_name, lookup
from lofsheet.workbook.shapes import Positions
from lofsheet.workbook.sheet import Placed
from lofsheet.workbook.versions import NEW_IN_FORMAT_2, format_1_layout
from lofsheet.xlsx.addresses import Area
from lofsheet.xlsx.formula_cells import FormulaCells
from lofsheet.xlsx.names import Names
from lofsheet.xlsx.values import CellReader, as_numbers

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


def in_dependency_order(plan: Plan) -> Iterator[Placed]:
    """A wrong cell spoils whatever reads it, so the first mismatch in this order is the cause."""
    reads = {placed: formula.reads if (formula := formula_of(plan, placed)) else () for placed in plan.placed}
    # A running count reads its own column.
    return iter(
        TopologicalSorter(
            {placed: [each for each in used if each != placed] for placed, used in reads.items()}
        ).static_order()
    )


def compare_steps(plan: Plan, names: Names, values: CellReader, formulas: FormulaCells | None) -> Tally:
    tally = Tally()
    for placed in in_dependency_order(plan):
        step = placed.step
        if (step.is_input and not placed.linked) or placed.worked == 0:
            continue
        if area := plan.locate(placed, names):
            compare_block(plan, placed, area, values, formulas, tally)
        elif not placed.linked and not (step.name in NEW_IN_FORMAT_2 and format_1_layout(names)):
            tally.mismatch = Mismatch(
                step.title, f"its block on {placed.sheet}", "was deleted", f"named {defined_name(step)}"
            )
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
) -> None:
    step, width, rows = placed.step, plan.size(placed)[1], checked_rows(plan, placed, area)
    expected_at = plan.values(step)
    slack_at = lookup(step, step.slack(plan.model)) if step.slack else lambda at: np.zeros(len(at.row))
    is_live = formula_of(plan, placed) is not None
    batch = max(1, CELLS_AT_A_TIME // width)
    for start in range(0, len(rows), batch):
        at, first = plan.cells(placed, rows[start : start + batch]), int(rows[start])
        cells = values.read(
            Area(area.sheet, area.top + first, area.left, int(at.row.max(initial=first)) - first + 1, width)
        )
        found, expected = cells[at.row - first, at.column], expected_at(at)
        if step.blank:
            found = np.where(found == step.blank, np.array(None), found)
        right, error = agreement(
            found, expected, np.nan_to_num(slack_at(at)), TOLERANCE + plan.model.added_error
        )
        tally.cells += len(right)
        tally.largest_error = max(tally.largest_error, error)
        if not right.all():
            wrong = int(right.argmin())
            tally.mismatch = mismatch(
                placed, area, at, wrong, f"is {shown(found[wrong])}", shown(expected[wrong])
            )
            return
        if formulas and is_live:
            held = formulas.hold(area.sheet, area.top + at.row, area.left + at.column)
            held |= step.spills & (at.row + at.column > 0)
            if not (held := held | (is_blank(expected) & plan.is_sparse(step))).all():
                tally.mismatch = mismatch(
                    placed, area, at, int(held.argmin()), "has lost its formula", "live"
                )
                return


def agreement(found: Array, expected: Array, slack: Floats, tolerance: float) -> tuple[Bools, float]:
    """Which cells are right, and the largest relative error among those that are more than noise."""
    if expected.dtype.kind in "OU":
        return np.array(
            [a == b or as_text(a) == as_text(b) for a, b in zip(found, expected.tolist(), strict=True)],
            dtype=bool,
        ), 0.0
    numbers, wanted = as_numbers(found), expected.astype(float)
    with np.errstate(invalid="ignore", divide="ignore"):
        difference = np.abs(numbers - wanted)
        close = difference <= tolerance * np.abs(wanted) + slack
        error = (difference / np.abs(wanted))[close & (np.abs(wanted) * tolerance > slack)]
    right = np.select([np.isnan(wanted), np.isinf(wanted)], [is_blank(found), found == INFINITE], close)
    return right, float(np.nanmax(error, initial=0))


def as_text(value: object) -> str:
    """Text, less what engines and readers disagree on: TRUE, a number's last digits, an escaped underscore."""
    return LAST_DIGITS.sub(
        r"\1", label(value).replace("x005F_", "").replace("True", "TRUE").replace("False", "FALSE")
    )


def shown(value: object) -> str:
    return repr(str(value)) if isinstance(value, str) and value else label(value) or "blank"


def mismatch(placed: Placed, area: Area, at: Positions, index: int, found: str, expected: str) -> Mismatch:
    where = area.cell(int(at.row[index]), int(at.column[index]))
    return Mismatch(placed.step.title, where, found, expected)
