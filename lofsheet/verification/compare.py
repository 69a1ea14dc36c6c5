"""Comparing each recalculated step with NumPy, in the order in which the steps depend on each other."""

from collections.abc import Iterator
from dataclasses import dataclass
from graphlib import TopologicalSorter

import numpy as np

from lofsheet.arrays import Array, Bools, Floats, is_blank
from lofsheet.verification.current import as_numbers
from lofsheet.verification.engines import Area, Values
from lofsheet.verification.names import Names
from lofsheet.wording import INFINITE, label
from lofsheet.workbook.addresses import cell
from lofsheet.workbook.formulas import formula_of
from lofsheet.workbook.plan import Plan, defined_name, lookup
from lofsheet.workbook.sheet import Placed
from lofsheet.workbook.step import At
from lofsheet.workbook.steps import checks, lesson
from lofsheet.workbook.xlsx.cells import NOT_AVAILABLE

TOLERANCE = 1e-9
CELLS_AT_A_TIME = 100_000


@dataclass(frozen=True)
class Mismatch:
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
    steps: int = 0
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


def is_checkable(plan: Plan, placed: Placed) -> bool:
    """Inputs are not results. Stored lists are no longer NumPy's once rows are sorted or edited."""
    step, model = placed.step, plan.model
    if checks.is_stale(model):
        return step in (lesson.K_DISTANCE, lesson.MEAN_REACH, lesson.LRD, lesson.LOF, checks.STATUS)
    if model.layout == "values" and (step.shape.rows == "rank" or step.name.endswith("_title")):
        return False
    return step.values is not None


def compare_steps(plan: Plan, names: Names, values: Values) -> Tally:
    tally = Tally()
    for placed in in_dependency_order(plan):
        if not is_checkable(plan, placed):
            continue
        name = defined_name(placed.step, echo=placed.echo)
        area = names.find(name, placed.sheet if placed.echo else None)
        if area is not None:
            compare_block(plan, placed, area, values, tally)
        elif not placed.echo:
            tally.mismatch = Mismatch(
                placed.step.title, f"its block on {placed.sheet}", "was deleted", f"named {name}"
            )
        if tally.mismatch:
            break
        tally.steps += not placed.echo
    return tally


def compare_block(plan: Plan, placed: Placed, area: Area, values: Values, tally: Tally) -> None:
    step, (height, width) = placed.step, plan.size(placed)
    if placed.sheet == "Data" and area.height > height:
        return  # a row that the user inserted has no cells to show its score in
    # Rows deleted from Data take the scores shown beside them along, and a summary lists as many as it did.
    if placed.sheet in ("Data", "Summary"):
        height = min(height, area.height)
    expected_at = plan.values(step)
    slack_at = lookup(step, step.slack(plan.model)) if step.slack else lambda at: np.zeros(len(at.row))
    batch = max(1, CELLS_AT_A_TIME // width)
    for start in range(0, height, batch):
        rows = np.arange(start, min(start + batch, height))
        at = plan.cells(placed, rows)
        found = values.read(Area(area.sheet, area.top + start, area.left, len(rows), width))[
            at.row - start, at.column
        ]
        expected = expected_at(at)
        if step.for_chart:
            found = np.where(found == NOT_AVAILABLE, np.array(None), found)
        right, error = agreement(found, expected, np.nan_to_num(slack_at(at)), tolerance(plan))
        tally.cells += len(right)
        tally.largest_error = max(tally.largest_error, error)
        if not right.all():
            tally.mismatch = describe(placed, area, at, found, expected, int(right.argmin()))
            return


def tolerance(plan: Plan) -> float:
    """Under `first`, a list may hold a tied neighbor in place of the k-th, which differs from it by rounding."""
    model = plan.model
    if model.layout != "neighbors" or model.rule != "first":
        return TOLERANCE
    sized = model.k_distance > 0
    return TOLERANCE + float(np.max(lesson.tolerances(model)[sized] / model.k_distance[sized], initial=0))


def agreement(found: Array, expected: Array, slack: Floats, tolerance: float) -> tuple[Bools, float]:
    """Which cells are right, and the largest relative error among those that are more than noise."""
    if expected.dtype.kind in "OU":
        return np.array(
            [as_text(a) == as_text(b) for a, b in zip(found, expected.tolist(), strict=True)], dtype=bool
        ), 0.0
    numbers, wanted = as_numbers(found), expected.astype(float)
    with np.errstate(invalid="ignore", divide="ignore"):
        difference = np.abs(numbers - wanted)
        close = difference <= tolerance * np.abs(wanted) + slack
        error = (difference / np.abs(wanted))[close & (np.abs(wanted) * tolerance > slack)]
    right = np.select([np.isnan(wanted), np.isinf(wanted)], [is_blank(found), found == INFINITE], close)
    return right, float(np.nanmax(error, initial=0))


def as_text(value: object) -> str:
    """openpyxl undoes the escape of an underscore in typed text, but not in a formula's result."""
    return label(value).replace("x005F_", "")


def describe(placed: Placed, area: Area, at: At, found: Array, expected: Array, index: int) -> Mismatch:
    def shown(value: object) -> str:
        return repr(str(value)) if isinstance(value, str) and value else label(value) or "blank"

    where = cell(area.sheet, area.top + int(at.row[index]), area.left + int(at.column[index]))
    return Mismatch(placed.step.title, where, f"is {shown(found[index])}", shown(expected[index]))
