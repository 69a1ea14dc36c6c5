"""The pages from Scaled to LOF. Whatever only some tables need, such as scaling, appears only for those."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from lofsheet.arrays import Floats
from lofsheet.core.scaling import QUARTER_IN_DEVIATIONS, robust_deviation
from lofsheet.wording import amount
from lofsheet.workbook.layouts.lesson.model import LessonModel, LessonStep
from lofsheet.workbook.layouts.lesson.page import CELL_WIDTH, NAME, NO_VALUE, STRIP_ROW, LessonPage
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.sheets import compose
from lofsheet.workbook.step import Step, across, given
from lofsheet.workbook.steps import inputs, labels, lof

IS_DIAGONAL = "{label}={label_across}"

ALLOWANCE: LessonStep = given("tie_allowance", "Allowance", Shape.ONE, lambda m: m.allowance, "input")
FLOOR: LessonStep = given("floor", "Floor", Shape.ONE, lambda m: m.floor, "input")
ABOUT_FLOOR = (
    "More than k points are identical, so their k-distance is 0. This floor keeps their density finite."
)
ABOUT_TIES = (
    "A computer rounds, so that 0.3 - 0.1 is not quite 0.5 - 0.3. Distances that differ by less than this share "
    "count as equal."
)
ABOUT_BREAKING_TIES = (
    "Ties are broken by stretching each later point's distance by this share more. It is far too little to see, "
    "and more than a computer's rounding."
)


def statistic(name: str, title: str, formula: str, of: Callable[[Floats], object]) -> LessonStep:
    """Something about each column. In `formula`, # stands for the column."""
    formula = formula.replace("#", "{points:group}")
    step = LessonStep(name, title, Shape.FEATURE, formula, lambda m: np.array([*map(of, m.points.T)]))
    return replace(step, slack=lambda m: 1e-14 * np.abs(m.points).max(axis=0))


def usual_gap(x: Floats) -> float:
    return float(np.sort(np.abs(x - np.median(x)))[-1 - (lof.differing(x) + 2) // 4])


MEAN = statistic("mean", "Mean", "AVERAGE(#)", np.mean)
# IronCalc's STDEVP loses digits on values that are large beside their differences.
DEVIATION = statistic("deviation", "Std deviation", "SQRT(SUMPRODUCT((#-{mean})^2)/ROWS(#))", np.std)
LOWEST = statistic("lowest", "Lowest", "MIN(#)", np.min)
HIGHEST = statistic("highest", "Highest", "MAX(#)", np.max)
MEDIAN = statistic("median", "Median", "MEDIAN(#)", np.median)
DIFFERING = statistic("differing", "Others", "SUMPRODUCT(--(#<>{median}))", lof.differing)
_GAP = "SQRT(SUMPRODUCT(LARGE((#-{median})^2,1+INT(({differing}+2)/4))))"
USUAL_GAP = statistic("usual_gap", "Usual gap", _GAP, usual_gap)
_ROBUST = f"{{usual_gap}}/{QUARTER_IN_DEVIATIONS}*MIN(1,{{differing}}/SQRT(ROWS(#)))"
ROBUST = statistic("robust", "Spread", _ROBUST, robust_deviation)
SCALINGS = {
    "z-score": (
        {MEAN: "Each column's mean.", DEVIATION: "The root of the mean squared difference from that mean."},
        "({points}-{mean})/{deviation}",
        "A z-score: how many standard deviations the value is above its column's mean.",
    ),
    "min-max": (
        {LOWEST: "Each column's lowest value.", HIGHEST: "Its highest."},
        "({points}-{lowest})/({highest}-{lowest})",
        "How far the value is on the way from its column's lowest (0) to its highest (1).",
    ),
    "robust": (
        {
            MEDIAN: "Each column's middle value.",
            DIFFERING: "How many values differ from it.",
            USUAL_GAP: "The largest gap from the median, once the farthest quarter of those are set aside.",
            ROBUST: f"In a bell curve that gap is {QUARTER_IN_DEVIATIONS} standard deviations. "
            "If very few values differ at all, they are the odd ones, so the spread shrinks.",
        },
        "({points}-{median})/{robust}",
        "Like a z-score, but from a center and a spread that a few wild values cannot move.",
    ),
}


def scaled(page: LessonPage) -> None:
    m, sheet = page.m, page.sheet
    statistics, formula, words = SCALINGS[m.inputs.scale]
    compose.heading(sheet, page.top, 0, "Point", max(14, compose.label_width(m)), "label")
    page.put(NAME, page.top + 1, 0, style="label_soft")
    for column, name in enumerate(labels.column_names(m), 1):
        compose.heading(sheet, page.top, column, name, compose.feature_width(m), "number")
    block = LessonStep(
        "scaled", "Scaled", Shape.POINT_FEATURE, formula, lambda m: m.textbook, slack=lof.noise
    )
    page.put(block, page.top + 1, 1, words, style="signed")
    for row, (step, said) in enumerate(statistics.items(), page.section("Each column on Data")):
        page.line(step, row, said, style="strip_title")


def distance_formula(m: LessonModel) -> tuple[str, str]:
    """The formula, and what it does in words."""
    metric = m.inputs.metric
    gaps = [f"{{coordinate_{each}}}-{{coordinate_{each}_across}}" for each in m.shown_columns]
    sizes = [f"ABS({gap})" for gap in gaps]
    if len(gaps) == 1:
        return sizes[0], "The distance is the difference between p and o, without its sign."
    words = f"Use {lof.METRIC_WORDS[metric]}."
    by_column = {
        "euclidean": f"SQRT({'+'.join(f'({gap})^2' for gap in gaps)})",
        "manhattan": "+".join(sizes),
        "chebyshev": f"MAX({','.join(sizes)})",
    }
    if gaps and metric in by_column:
        return by_column[metric], words
    return lof.BETWEEN_ROWS[metric], f"{words} {lof.BETWEEN_ROWS_NOTES[metric]}"


def distances(page: LessonPage) -> None:
    formula, words = distance_formula(page.m)
    page.scaled_labels = page.m.is_scaled
    page.sheet.highlight(page.matrix(lof.DISTANCE.written(formula), words), IS_DIAGONAL, "faint")


_FIRST_COPY = "IF(INDEX({label:group},MATCH(0,{distance:row},0))={label},1,0)"
FIRST_COPY = Step("new_place", "First copy?", Shape.POINT, _FIRST_COPY, lof.new_places)
TO_PLACES = Step(
    "place_distance",
    "Distance to a first copy",
    Shape.PAIR,
    f'IF({{new_place_across}}=1,{{distance}},"{NO_VALUE}")',
    lambda m: lambda at: np.where(lof.new_places(m)[at.other] == 1, m.distances(at), np.nan),
    style="distance",
    blank=NO_VALUE,
    slack=lof.pair_noise,
)


def k_distance(page: LessonPage) -> None:
    page.labels_down()
    words = (
        "The k-th smallest distance in p's row of %s. The very smallest is the 0 from p to itself, "
        "so SMALL goes one place further."
    )
    if page.m.inputs.rule != "distinct":
        page.column(lof.K_DISTANCE, page.left, words % "Distances")
        return
    first = "Some points are identical, and they count as one place. 1 if the first point at distance 0 is p itself."
    page.column(FIRST_COPY, page.left + 1, first)
    kept = "The distance from p to o, if o is a first copy."
    page.second_table("Distances to each different place", TO_PLACES, kept, across(FIRST_COPY, "First copy?"))
    among_places = lof.K_DISTANCE.written("SMALL({place_distance:row},{k}+1)")
    page.column(among_places, page.left, words % "the second table")


NUDGED = LessonStep(
    "nudged",
    "Distance, with ties broken",
    Shape.PAIR,
    "{distance}*(1+{tie_allowance}*{number_across})",
    lambda m: lambda at: m.distances(at) * (1 + m.allowance * (at.other + 1)),
    style="distance",
    slack=lof.pair_noise,
)


def neighbors(page: LessonPage) -> None:
    m, sheet, breaks_ties = page.m, page.sheet, page.m.inputs.rule == "first"
    if breaks_ties:
        within = "{nudged}<=SMALL({nudged:row},{k}+1)"
        words = "1 if o is another point, and one of the k nearest to p once ties are broken. Otherwise 0."
    else:
        within = "{distance}<={k_distance}*(1+{tie_allowance})"
        words = "1 if o is another point, and no farther from p than p's k-distance. Otherwise 0."
    block = page.matrix(lof.NEIGHBOR.written(f"IF(AND({{label}}<>{{label_across}},{within}),1,0)"), words)
    page.column(lof.K_DISTANCE, page.left + m.length, linked=True)
    page.column(lof.NEIGHBOR_COUNT, page.left + m.length + 1, "How many neighbors p has.")
    sheet.highlight(block, "{neighbor}=1", "neighbor")
    if breaks_ties:
        stretched = "The distance from p to o, made a hair longer for each place that o is down the list."
        page.second_table("Distances, with ties broken", NUDGED, stretched, inputs.NUMBER_ACROSS)
        tied = f"{{nudged}}<={{k_distance}}*(1+{{tie_allowance}}*{amount(m.length + 1)})"
        sheet.highlight(block, f"AND({{neighbor}}=0,{{label}}<>{{label_across}},{tied})", "raised")
    sheet.highlight(block, "{neighbor}=0", "faint")
    add_input(page, ALLOWANCE, ABOUT_BREAKING_TIES if breaks_ties else ABOUT_TIES)


def add_input(page: LessonPage, step: LessonStep, about: str) -> None:
    page.line(step, STRIP_ROW - 1)
    page.sheet.widen(1, CELL_WIDTH)
    compose.say(page.sheet, STRIP_ROW - 1, about, "side_note", page.prose_width, 2)


def reachability(page: LessonPage) -> None:
    block = page.matrix(
        lof.REACH, "The larger of the distance from p to o and the k-distance of o, above its column."
    )
    if page.m.floor:
        add_input(page, FLOOR, ABOUT_FLOOR)
        floored = lof.K_DISTANCE_ACROSS.written("MAX({k_distance:other},{floor})")
        page.strip(floored, STRIP_ROW, "The k-distance of o, but never less than the floor.")
    else:
        page.strip(lof.K_DISTANCE_ACROSS, STRIP_ROW)
    words = "The mean over p's neighbors: each reachability times its 1 or 0, added up, over the number of neighbors."
    page.column(lof.MEAN_REACH, page.left + page.m.length, words)
    marks = page.second_table("Who the neighbors are, from step 1c", lof.NEIGHBOR, linked=True)
    page.sheet.highlight(block, "AND({neighbor}=1,{reach}={k_distance_across})", "raised")
    for table, is_faint in (block, IS_DIAGONAL), (marks, "{neighbor}=0"):
        page.sheet.highlight(table, "{neighbor}=1", "neighbor")
        page.sheet.highlight(table, is_faint, "faint")


def lrd(page: LessonPage) -> None:
    page.labels_down()
    page.column(lof.MEAN_REACH, page.left, linked=True)
    page.column(lof.LRD, page.left + 1, "1 divided by the mean reachability.")


def outlier_factor(page: LessonPage) -> None:
    page.labels_down()
    words = "The mean over p's neighbors: each LRD times its 1 or 0, added up, over the number of neighbors."
    page.column(lof.NEIGHBOR_LRD, page.left, words)
    page.column(lof.LRD, page.left + 1, linked=True)
    page.column(lof.LOF, page.left + 2, "The neighbors' mean LRD, divided by p's own.")
    row = page.section("The same LRDs in a row, to match the rows of Neighbors")
    page.second_header(row)
    page.strip(lof.LRD_ACROSS, row + 1)
