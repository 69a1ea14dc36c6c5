"""The Compare page, for one column: three methods side by side, with Isolation Forest worked out exactly."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from lofsheet.analysis import isolation
from lofsheet.analysis.comparison import METHODS
from lofsheet.arrays import Floats
from lofsheet.core.ranking import ranks
from lofsheet.workbook.layouts.lesson.page import CELL_WIDTH, COLUMN_WIDTH, LessonPage
from lofsheet.workbook.model import Model
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.sheets import compose
from lofsheet.workbook.step import Step
from lofsheet.workbook.steps import lof
from lofsheet.workbook.steps.isolation import copies, typical_path

GAP = Shape("one", "gap")


def values_of(m: Model) -> Floats:
    return m.points[:, 0]


def chances(m: Model) -> Floats:
    x, low, high = m.points, GAP_FROM.values(m), GAP_TO.values(m)
    return np.asarray((high - low) / np.where(high > low, np.maximum(high - x, x - low), 1))


def score_step(name: str, title: str, shape: Shape, formula: str, values: Callable[[Model], object]) -> Step:
    return Step(name, title, shape, formula, values, style="score")


GAP_NUMBER = Step("gap_number", "Gap", GAP, None, lambda m: np.arange(1, m.length), style="index")
GAP_FROM = Step(
    "gap_from", "From", GAP, "SMALL({points:all},{gap_number})", lambda m: np.sort(values_of(m))[:-1]
)
GAP_TO = Step("gap_to", "To", GAP, "SMALL({points:all},{gap_number}+1)", lambda m: np.sort(values_of(m))[1:])
_CHANCE = (
    "IF({gap_to}={gap_from},0,({gap_to}-{gap_from})/MAX({gap_to}-{coordinate_0},{coordinate_0}-{gap_from}))"
)
CHANCE = score_step("chance", "Chance of a cut", Shape("point", "gap"), _CHANCE, chances)
_COPIES = "SUMPRODUCT(--({points:all}={coordinate_0}))"
COPIES = Step("copies", "Copies", Shape.POINT, _COPIES, lambda m: copies(values_of(m)))
_PATH = f"SUM({{chance:row}})+{typical_path('{copies}')}"
PATH = score_step(
    "path", "Expected cuts", Shape.POINT, _PATH, lambda m: isolation.expected_path(values_of(m))
)
ROWS = Step("rows", "Points", Shape.ONE, "COUNT({points:all})", lambda m: m.length)
TYPICAL = score_step(
    "typical_path",
    "Typical cuts",
    Shape.ONE,
    typical_path("{rows}"),
    lambda m: isolation.typical_path(m.length),
)
_SCORE = "2^(-{path}/{typical_path})"
ISOLATION = score_step(
    "isolation", "Isolation Forest", Shape.POINT, _SCORE, lambda m: isolation.isolation_scores(m.points)
)


def top_pick(scores: Step) -> Step:
    """Of points that tie for first, rounding decides which is named."""

    def leaders(m: Model) -> Floats:
        return np.asarray(m.points[ranks(scores.values(m)) == 1, 0])

    column = f"{{{scores.name}:group}}"
    formula = f"INDEX({{points:all}},MATCH(MAX({column}),{column},0))"
    step = Step(f"{scores.name}_top_value", "Picks", Shape.ONE, formula, lambda m: leaders(m)[0])
    return replace(step, style="header_soft", slack=lambda m: np.ptp(leaders(m)))


def compare(page: LessonPage) -> None:
    sheet, left, gaps = page.sheet, page.left, page.m.length - 1
    page.labels_down()
    below = page.bottom + 1
    sheet.write(below, left - 1, "Picks", "strip_title")
    for column, step in enumerate((lof.K_DISTANCE, lof.LOF, ISOLATION), left):
        block = page.column(step, column, linked=step is not ISOLATION)
        words = f"The value that {METHODS[column - left].name} scores highest."
        page.put(top_pick(step), below, column, words)
        highest = f"{{{step.name}}}*(1+1E-9)>=MAX({{{step.name}:group}})"
        sheet.highlight(block, highest, "outlier")
    page.bottom += 1
    for method in METHODS:
        page.bottom += 1
        sheet.write(page.bottom, 0, f"{method.name} asks: {method.asks}", "note")

    row = page.section("Isolation Forest: the chance that each gap is cut before the point stands alone")
    sheet.widen(left, CELL_WIDTH, gaps)
    page.strip(GAP_NUMBER, row)
    page.strip(GAP_FROM, row + 1, "Put the values in order. Each gap runs from one of them...", "header_soft")
    page.strip(GAP_TO, row + 2, "...to the next.", "header_soft")
    page.put(page.brief_label, row + 3, left - 1)
    chance = (
        "A cut falls anywhere at random. A gap is cut on the way to isolating p if it is the first to be hit "
        "between p and its far end: its width over that whole stretch."
    )
    page.put(CHANCE, row + 3, left, chance)
    path = (
        "The chances add up to the expected number of cuts. Copies cannot be cut apart, and add typical cuts."
    )
    for column, step in enumerate((COPIES, PATH), left + gaps):
        compose.heading(sheet, row + 2, column, step.title, COLUMN_WIDTH + 1, "number")
    page.put(COPIES, row + 3, left + gaps, "How many points have this value.")
    page.put(PATH, row + 3, left + gaps + 1, path, style="score_result")
    page.strip(ROWS, page.bottom + 2, "How many points there are.")
    page.strip(TYPICAL, page.bottom + 1, "How many cuts isolate a typical point among that many.")
    page.words[block] = "The score: near 1 for a point that few cuts isolate, and 0.5 for a typical one."
