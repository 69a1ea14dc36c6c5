"""The Explain page: one point's calculation again, in more and shorter steps."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from lofsheet.arrays import Array, Floats
from lofsheet.core.steps import reachability
from lofsheet.workbook.layouts.lesson.model import LessonModel
from lofsheet.workbook.layouts.lesson.page import NO_VALUE, STRIP_ROW, LessonPage
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.sheet import Highlight, Validation
from lofsheet.workbook.sheets import compose
from lofsheet.workbook.step import Step, given
from lofsheet.workbook.steps import inputs, lof

LessonStep = Step[LessonModel]
CAPTION = "Pick a point p to follow it through all three steps, with a line for each point o. Its neighbors are blue."

PICK: LessonStep = given("pick", "Point p", Shape.ONE, lambda m: m.pick, "input_choice")
CHOSEN = LessonStep(
    "chosen", "Its No.", Shape.ONE, "MATCH({pick},{label:group},0)", lambda m: (m.picked or 0) + 1
)


def of_neighbors(
    name: str, title: str, formula: str, values: Callable[[LessonModel], Floats], style: str
) -> LessonStep:
    return LessonStep(
        name,
        title,
        Shape.POINT,
        f'IF({{is_neighbor}}=1,{formula},"{NO_VALUE}")',
        lambda m: np.where(m.is_neighbor[m.picked], values(m), np.nan),
        style=style,
        blank=NO_VALUE,
    )


def distances(m: LessonModel) -> Floats:
    return lof.distances(m)(m.pairs.cells(np.array([m.picked])))


DISTANCE = LessonStep(
    "line_distance", "Distance from p", Shape.POINT, "INDEX({distance:cells},{chosen},{number})", distances,
    style="distance", slack=lambda m: m.noise + m.noise[m.picked],
)  # fmt: skip
IS_NEIGHBOR = LessonStep(
    "is_neighbor", "Neighbor of p?", Shape.POINT, "INDEX({neighbor:cells},{chosen},{number})",
    lambda m: m.is_neighbor[m.picked],
)  # fmt: skip
REACH = of_neighbors(
    "line_reach", "Reachability", "MAX({line_distance},{k_distance}%s)",
    lambda m: reachability(distances(m), m.least_reach), "distance",
)  # fmt: skip
LRD = of_neighbors("line_lrd", "LRD of o", "{lrd}", lambda m: m.lrd, "density")


def total(step: Step, formula: str) -> LessonStep:
    def values(m: LessonModel) -> Array:
        return np.asarray(step.values(m)[m.picked])

    return LessonStep(f"chosen_{step.name}", step.title, Shape.ONE, formula, values, style=step.style)


TOTALS = {
    total(
        lof.K_DISTANCE, "INDEX({k_distance:group},{chosen})"
    ): "Step 1. The radius that takes in p's neighbors.",
    total(lof.MEAN_REACH, "AVERAGE({line_reach:all})"): "Step 2. The mean of the Reachability column.",
    total(lof.LRD, "1/{chosen_mean_reach}"): "Step 3. The LRD of p: 1 divided by that mean.",
    total(lof.NEIGHBOR_LRD, "AVERAGE({line_lrd:all})"): "The mean of the last column.",
    total(
        lof.LOF, "{chosen_neighbor_lrd}/{chosen_lrd}"
    ): "The LOF: how many times denser the neighbors are than p.",
}


def explain(page: LessonPage) -> None:
    sheet, left = page.sheet, page.left + 1
    for row, step in enumerate((PICK, CHOSEN), STRIP_ROW - 1):
        sheet.write(row, 0, step.title)
        page.put(step, row, 1, "Where p is in the list." * (step is CHOSEN))
    sheet.validations.append(Validation(sheet.block(PICK), {}, inputs.IDS))
    compose.heading(sheet, page.top, 0, "No.", 12, "number")
    page.put(inputs.NUMBER, page.top + 1, 0)
    page.labels_down("o", 1)
    first = page.column(DISTANCE, left, "From p's row of Distances.")
    page.column(IS_NEIGHBOR, left + 1, "From p's row of Neighbors.")
    page.column(replace(lof.K_DISTANCE, title="k-distance of o"), left + 2, linked=True)
    reach = REACH.written(str(REACH.formula) % (",{floor}" * bool(page.m.floor)))
    page.column(reach, left + 3, "For a neighbor, the larger of the distance and its own k-distance.")
    last = page.column(LRD, left + 4, "A neighbor's LRD.")
    sheet.highlights.append(Highlight(first, "{is_neighbor}=1", "neighbor", last))
    for row, (step, words) in enumerate(TOTALS.items(), page.section("The totals for p")):
        sheet.write(row, 0, step.title, "label")
        page.put(step, row, left, words)
