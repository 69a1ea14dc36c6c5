"""The Explain page: one point's calculation again, in more and shorter steps."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from lofsheet.arrays import Floats
from lofsheet.workbook.layouts.lesson.model import LessonModel, LessonStep
from lofsheet.workbook.layouts.lesson.page import NO_VALUE, STRIP_ROW, LessonPage
from lofsheet.workbook.shapes import Positions, Shape
from lofsheet.workbook.sheets import compose
from lofsheet.workbook.step import Step, given, selected
from lofsheet.workbook.steps import inputs, lof

CAPTION = "Pick a point p to follow it through all three steps, with a line for each point o. Its neighbors are blue."

PICK: LessonStep = given("pick", "Point p", Shape.ONE, lambda m: m.pick, "input_choice")
_CHOSEN = "MATCH({pick},{label:group},0)"
CHOSEN = LessonStep("chosen", "Its No.", Shape.ONE, _CHOSEN, lambda m: (m.picked or 0) + 1)


def own_pairs(m: LessonModel) -> Positions:
    return m.pairs.cells(np.array([m.picked]))


def from_row(step: Step, name: str, title: str) -> LessonStep:
    """The chosen point's row of a block of pairs, as a column."""
    formula = f"INDEX({{{step.name}:cells}},{{chosen}},{{number}})"
    line = LessonStep(
        name, title, Shape.POINT, formula, lambda m: step.values(m)(own_pairs(m)), style=step.style
    )
    return replace(line, slack=lambda m: m.noise + m.noise[m.picked]) if step.slack else line


def of_neighbors(name: str, title: str, formula: str, values: Callable[[LessonModel], Floats]) -> LessonStep:
    def where_neighbor(m: LessonModel) -> Floats:
        return np.where(m.is_neighbor[m.picked], values(m), np.nan)

    formula = f'IF({{is_neighbor}}=1,{formula},"{NO_VALUE}")'
    return LessonStep(name, title, Shape.POINT, formula, where_neighbor, blank=NO_VALUE)


DISTANCE = from_row(lof.DISTANCE, "line_distance", "Distance from p")
IS_NEIGHBOR = from_row(lof.NEIGHBOR, "is_neighbor", "Neighbor of p?")
TOTALS = (
    (lof.K_DISTANCE, "INDEX({k_distance:group},{chosen})", "Step 1. The radius that takes in p's neighbors."),
    (lof.MEAN_REACH, "AVERAGE({line_reach:all})", "Step 2. The mean of the Reachability column."),
    (lof.LRD, "1/{chosen_mean_reach}", "Step 3. The LRD of p: 1 divided by that mean."),
    (lof.NEIGHBOR_LRD, "AVERAGE({line_lrd:all})", "The mean of the last column."),
    (
        lof.LOF,
        "{chosen_neighbor_lrd}/{chosen_lrd}",
        "The LOF: how many times denser the neighbors are than p.",
    ),
)


def explain(page: LessonPage) -> None:
    sheet, left = page.sheet, page.left + 1
    page.line(PICK, STRIP_ROW - 1)
    page.line(CHOSEN, STRIP_ROW, "Where p is in the list.")
    sheet.validate(PICK, {}, inputs.IDS)
    compose.heading(sheet, page.top, 0, "No.", 12, "number")
    page.put(inputs.NUMBER, page.top + 1, 0)
    page.labels_down("o", 1)
    first = page.column(DISTANCE, left, "From p's row of Distances.")
    page.column(IS_NEIGHBOR, left + 1, "From p's row of Neighbors.")
    page.column(replace(lof.K_DISTANCE, title="k-distance of o"), left + 2, linked=True)
    larger = "MAX({line_distance},{k_distance}" + (",{floor})" if page.m.floor else ")")
    reach = of_neighbors("line_reach", "Reachability", larger, lambda m: m.reaches(own_pairs(m)))
    words = "For a neighbor, the larger of the distance and its own k-distance."
    page.column(replace(reach, style="distance"), left + 3, words)
    lrd = of_neighbors("line_lrd", "LRD of o", "{lrd}", lof.LRD.values)
    last = page.column(replace(lrd, style="density"), left + 4, "A neighbor's LRD.")
    sheet.highlight(first, "{is_neighbor}=1", "neighbor", last)
    for row, (step, formula, words) in enumerate(TOTALS, page.section("The totals for p")):
        total = selected("chosen", step, Shape.ONE, CHOSEN.values).written(formula)
        page.line(total, row, words, left, "label")
