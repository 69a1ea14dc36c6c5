"""The Compare page, for one column: three methods side by side, with Isolation Forest worked out exactly."""

import numpy as np

from lofsheet.analysis import isolation
from lofsheet.analysis.comparison import METHODS
from lofsheet.arrays import Floats
from lofsheet.core.ranking import ranks
from lofsheet.workbook.layouts.lesson.page import CELL_WIDTH, COLUMN_WIDTH, LessonPage
from lofsheet.workbook.model import Model
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.sheet import Highlight
from lofsheet.workbook.sheets import compose
from lofsheet.workbook.step import Step
from lofsheet.workbook.steps import lof
from lofsheet.workbook.steps.isolation import copies, typical_path


def ordered(m: Model) -> Floats:
    return np.sort(m.points[:, 0])


def chances(m: Model) -> Floats:
    x, low, high = m.points, ordered(m)[:-1], ordered(m)[1:]
    return np.asarray((high - low) / np.where(high > low, np.maximum(high - x, x - low), 1))


GAP_NUMBER = Step(
    "gap_number", "Gap", Shape("one", "gap"), None, lambda m: np.arange(1, m.length), style="index"
)
GAP_FROM = Step(
    "gap_from", "From", Shape("one", "gap"), "SMALL({points:all},{gap_number})", lambda m: ordered(m)[:-1]
)
GAP_TO = Step(
    "gap_to", "To", Shape("one", "gap"), "SMALL({points:all},{gap_number}+1)", lambda m: ordered(m)[1:]
)
CHANCE = Step(
    "chance",
    "Chance of a cut",
    Shape("point", "gap"),
    "IF({gap_to}={gap_from},0,({gap_to}-{gap_from})/MAX({gap_to}-{coordinate_0},{coordinate_0}-{gap_from}))",
    chances,
    style="score",
)
COPIES = Step(
    "copies",
    "Copies",
    Shape.POINT,
    "SUMPRODUCT(--({points:all}={coordinate_0}))",
    lambda m: copies(m.points[:, 0]),
)
PATH = Step(
    "path",
    "Expected cuts",
    Shape.POINT,
    f"SUM({{chance:row}})+{typical_path('{copies}')}",
    lambda m: isolation.expected_path(m.points[:, 0]),
    style="score_result",
)
ROWS = Step("rows", "Points", Shape.ONE, "COUNT({points:all})", lambda m: m.length)
TYPICAL = Step(
    "typical_path", "Typical cuts", Shape.ONE, typical_path("{rows}"), lambda m: isolation.typical_path(m.length),
    style="score",
)  # fmt: skip
ISOLATION = Step(
    "isolation",
    "Isolation Forest",
    Shape.POINT,
    "2^(-{path}/{typical_path})",
    lambda m: isolation.isolation_scores(m.points),
    style="score",
)


def top_pick(scores: Step) -> Step:
    """Of points that tie for first, rounding decides which is named."""

    def leaders(m: Model) -> Floats:
        return np.asarray(m.points[ranks(scores.values(m)) == 1, 0])

    column = f"{{{scores.name}:group}}"
    formula = f"INDEX({{points:all}},MATCH(MAX({column}),{column},0))"
    return Step(
        f"{scores.name}_top_value", "Picks", Shape.ONE, formula, lambda m: leaders(m)[0],
        style="header_soft", slack=lambda m: np.ptp(leaders(m)),
    )  # fmt: skip


def compare(page: LessonPage) -> None:
    sheet, left, gaps = page.sheet, page.left, page.m.length - 1
    page.labels_down()
    below = page.bottom + 1
    sheet.write(below, left - 1, "Picks", "strip_title")
    for column, step in enumerate((lof.K_DISTANCE, lof.LOF, ISOLATION), left):
        block = page.column(step, column, linked=step is not ISOLATION)
        page.put(
            top_pick(step), below, column, f"The value that {METHODS[column - left].name} scores highest."
        )
        highest = f"{{{step.name}}}*(1+1E-9)>=MAX({{{step.name}:group}})"
        sheet.highlights.append(Highlight(block, highest, "outlier"))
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
    for column, (step, words) in enumerate(
        {COPIES: "How many points have this value.", PATH: path}.items(), left + gaps
    ):
        compose.heading(sheet, row + 2, column, step.title, COLUMN_WIDTH + 1, "number")
        page.put(step, row + 3, column, words)
    typical = "How many cuts isolate a typical point among that many."
    for row, (step, words) in enumerate(
        {ROWS: "How many points there are.", TYPICAL: typical}.items(), page.bottom + 2
    ):
        sheet.write(row, left - 1, step.title, "strip_title")
        page.put(step, row, left, words)
    page.words[block] = "The score: near 1 for a point that few cuts isolate, and 0.5 for a typical one."
