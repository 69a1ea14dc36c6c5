"""Comparing each recalculated step with NumPy, in the order in which the steps depend on each other."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from graphlib import TopologicalSorter

import numpy as np

from lofsheet.arrays import Array, Bools, Floats, Ints, is_blank
from lofsheet.core.ranking import ranks
from lofsheet.verification.current import as_numbers
from lofsheet.verification.engines import Area, Values
from lofsheet.verification.formula_cells import FormulaCells
from lofsheet.verification.names import Names
from lofsheet.wording import INFINITE, label
from lofsheet.workbook.addresses import cell
from lofsheet.workbook.formulas import formula_of
from lofsheet.workbook.plan import Plan, defined_name, lookup
from lofsheet.workbook.sheet import Placed
from lofsheet.workbook.step import At
from lofsheet.workbook.steps import health, lesson, ranking
from lofsheet.workbook.xlsx.cells import NOT_AVAILABLE

TOLERANCE = 1e-9
CELLS_AT_A_TIME = 100_000
LAST_DIGITS = re.compile(r"(\.\d{10})\d+")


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
    """Inputs are not results. After an edit, only the scores can still be right in a layout with stored parts."""
    step, model = placed.step, plan.model
    if health.is_stale(model):
        return step in (lesson.K_DISTANCE, lesson.MEAN_REACH, lesson.LRD, lesson.LOF, health.STATUS)
    return step.values is not None and not (model.layout == "values" and step is ranking.RANKED_POINT)


def compare_steps(plan: Plan, names: Names, values: Values, formulas: FormulaCells | None) -> Tally:
    tally = Tally()
    for placed in filter(partial(is_checkable, plan), in_dependency_order(plan)):
        name = defined_name(placed.step, echo=placed.echo)
        if area := names.find(name, placed.sheet if placed.echo else None):
            compare_block(plan, placed, area, values, formulas, tally)
        elif not placed.echo:
            tally.mismatch = Mismatch(
                placed.step.title, f"its block on {placed.sheet}", "was deleted", f"named {name}"
            )
        if tally.mismatch:
            break
    return tally


def checked_rows(plan: Plan, placed: Placed, area: Area) -> Ints:
    height, model = plan.size(placed)[0], plan.model
    if placed.sheet == "Data" and area.height > height:
        return np.arange(0)  # a row that the user inserted has no cells to show its score in
    # Rows deleted from Data take the scores shown beside them along, and a summary lists as many as it did.
    rows = np.arange(min(height, area.height) if placed.sheet in ("Data", "Summary") else height)
    if model.layout == "values" and placed.step.shape.rows == "rank":
        # Sorting Data may change the order of equal scores.
        rank = ranks(model.scores)[model.order].astype(np.intp)
        return np.flatnonzero(np.bincount(rank)[rank[model.ranked_places[rows] - 1]] == 1)
    return rows


def compare_block(
    plan: Plan, placed: Placed, area: Area, values: Values, formulas: FormulaCells | None, tally: Tally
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
        if step.for_chart:
            found = np.where(found == NOT_AVAILABLE, np.array(None), found)
        right, error = agreement(found, expected, np.nan_to_num(slack_at(at)), tolerance(plan))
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
            if not (held := held | (is_blank(expected) & plan.is_sparse(step))).all():
                tally.mismatch = mismatch(
                    placed, area, at, int(held.argmin()), "has lost its formula", "live"
                )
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


def mismatch(placed: Placed, area: Area, at: At, index: int, found: str, expected: str) -> Mismatch:
    where = cell(area.sheet, area.top + int(at.row[index]), area.left + int(at.column[index]))
    return Mismatch(placed.step.title, where, found, expected)
