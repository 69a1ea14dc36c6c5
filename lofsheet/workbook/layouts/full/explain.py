"""The Explain sheet: one chosen point's whole calculation again, spelled out with a line for each neighbor."""

from collections.abc import Callable
from dataclasses import replace
from itertools import chain

import numpy as np

from lofsheet.arrays import Array, Floats
from lofsheet.core.steps import outlier_factor
from lofsheet.wording import label
from lofsheet.workbook.layouts.full import data
from lofsheet.workbook.layouts.full.calculation import density, density_ratio, unless_infinite
from lofsheet.workbook.layouts.full.model import PICK, FullModel, FullStep, entry
from lofsheet.workbook.model import padded, pick, remembered
from lofsheet.workbook.shapes import Positions, Shape
from lofsheet.workbook.sheet import FIRST_ROW, Sheet
from lofsheet.workbook.sheets import compose
from lofsheet.workbook.step import Step, Template, selected
from lofsheet.workbook.steps import lof

CAPTION = (
    "Pick a point from the list, or type its id, to read its whole calculation with one neighbor a line."
)
VALUE_COLUMN, PRINTED_LINES = 2, 30
DIGITS = 9
BY_K_DISTANCE, BY_DISTANCE = "o's k-distance", "the distance"
NOT_FOUND = "That is not a scored point, so this is the highest one: "
OfPairs = Callable[[FullModel, Positions], Array]


def entries(m: FullModel) -> Array:
    return np.array(list(map(entry, m.ranked_points.tolist(), pick(m.labels, m.ranked_points))), dtype=object)


@remembered
def picked(m: FullModel) -> float:
    wanted = label(m.pick).casefold()
    listed = m.ranked_points[[text.casefold() == wanted for text in entries(m)]]
    named = (row + 1 for row in range(m.length) if label(m.labels[row]).casefold() == wanted)
    number = next(chain(listed, named), None) if wanted else None
    return float(number) if number and m.scored[int(number) - 1] else np.nan


def chosen(m: FullModel) -> float:
    return float(m.ranked_points[0] if np.isnan(number := picked(m)) else number)


def showing(m: FullModel) -> str:
    if np.isnan(number := chosen(m)):
        return ""
    unknown = np.isnan(picked(m)) and label(m.pick)
    return (NOT_FOUND if unknown else "The calculation for ") + label(m.labels[int(number) - 1])


@remembered
def neighbors(m: FullModel) -> Positions:
    """The chosen point's pairs with its neighbors, nearest first."""
    at = m.pairs.neighbors_of(np.flatnonzero(np.arange(1, m.length + 1) == chosen(m)))
    return at.where(np.argsort(nearness(m, at), kind="stable")) if m.pairs.complete else at


def nearness(m: FullModel, at: Positions) -> Floats:
    radius = m.result.k_distance[at.row]
    return np.round(m.distances(at) / np.where(radius > 0, radius, np.inf), DIGITS)


def line(name: str, title: str, formula: Template[FullModel], values: OfPairs, style: str) -> FullStep:
    """A column of the lines, from the chosen point's pairs with its neighbors."""

    def on_every_line(m: FullModel) -> Array:
        return padded(values(m, neighbors(m)), m.row_count("line"))

    step = Step(f"line_{name}", title, Shape("line"), None, on_every_line, style=style, width=17)
    return step.written(formula, "line_slot")


def deciders(m: FullModel, at: Positions) -> Array:
    return np.where(m.distances(at) < m.reaches(at) * (1 - 10.0**-DIGITS), BY_K_DISTANCE, BY_DISTANCE)


def ratios(m: FullModel, at: Positions) -> Floats:
    return outlier_factor(m.result.lrd[at.other], m.result.lrd[at.row])


def over_lines(m: FullModel, name: str) -> str:
    if m.pairs.has_copies:
        return f"SUMPRODUCT({{line_copies:all}},{{line_{name}:all}})/{{chosen_neighbor_count}}"
    return f"AVERAGE({{line_{name}:all}})"


def of_chosen(step: Step, caption: str, formula: Template[FullModel] = None) -> FullStep:
    total = replace(selected("chosen", step, Shape.ONE, chosen), caption=caption)
    return total.written(formula or f"INDEX({{{step.name}:all}},{{chosen}})", "chosen")


ENTRY = Step("entry", "Drop-down entry", Shape.RANK, None, entries, style="text")
_BY_ENTRY = 'INDEX({ranked_point:all},MATCH(1,IF({entry:all}={pick}&"",1,0),0))'
_BY_ID = 'MATCH(1,IF({label:all}&""={pick}&"",1,0),0)'
_PICKED = f'IFERROR({_BY_ENTRY},IFERROR(IF(INDEX({{lof:all}},{_BY_ID})="","",{_BY_ID}),""))'
PICKED = Step("picked", "No. of the point picked", Shape.ONE, _PICKED, picked, needs=("pick",), array=True)
_CHOSEN = 'IF(OR({pick}="",{picked}=""),INDEX({ranked_point:all},1),{picked})'
CHOSEN = Step("chosen", "No. of the point shown", Shape.ONE, _CHOSEN, chosen)
SHOWING = Step(
    "showing",
    "Showing",
    Shape.ONE,
    f'IF(AND({{picked}}="",{{pick}}<>""),"{NOT_FOUND}","The calculation for ")&INDEX({{label:all}},{{chosen}})',
    showing,
    needs=("chosen",),
    style="heading",
)

LINE_NUMBER = Step("line_number", "Line", Shape("line"), None, lambda m: np.arange(m.row_count("line")) + 1)
# A layout writes these two, since it decides which pairs have cells.
LINE_SLOT = line("slot", "Column in the blocks of pairs", None, lambda m, at: at.column + 1, "index")
LINE_POINT = replace(line("point", "No.", None, lambda m, at: at.other + 1, "index"), width=6)
_PAIR = "INDEX({%s:all},{chosen},{line_slot})"
_NEIGHBOR = "INDEX({%s:all},{line_point})"
LINE_COPIES = line("copies", "Identical rows", _PAIR % "neighbor", lambda m, at: m.pairs.weight(at), "number")
LINE_LABEL = line("label", "Neighbor o", _NEIGHBOR % "label", lambda m, at: m.labels[at.other], "label")
_REACH = "MAX({line_distance},{line_k_distance})"
LINE_REACH = line("reach", "Reachability (the larger)", _REACH, FullModel.reaches, "distance_result")
_DECIDER = f'IF(IFERROR({{line_distance}}/{{line_reach}},1)<1-1E-{DIGITS},"{BY_K_DISTANCE}","{BY_DISTANCE}")'
LINE_DECIDER = line("decider", "Set by", _DECIDER, deciders, "label")
LINES = (
    line("distance", "Distance to o", _PAIR % "distance", FullModel.distances, "distance"),
    line(
        "k_distance",
        "k-distance of o",
        lambda m: _NEIGHBOR % lof.radius_name(m),
        lambda m, at: m.least_reach[at.other],
        "distance",
    ),
    LINE_REACH,
    LINE_DECIDER,
    line("lrd", "LRD of o", _NEIGHBOR % "lrd", lambda m, at: m.result.lrd[at.other], "density"),
    line("ratio", "Ratio to own LRD", density_ratio("{line_lrd}", "{chosen_lrd}"), ratios, "score_result"),
)

TOTALS = (
    of_chosen(lof.K_DISTANCE, "The radius of its neighborhood."),
    of_chosen(lof.NEIGHBOR_COUNT, "How many neighbors it has. They are listed below."),
    of_chosen(lof.MEAN_REACH, "The average reachability of its neighbors.", lambda m: over_lines(m, "reach")),
    of_chosen(
        lof.LRD,
        "Its own density: 1 / mean reachability.",
        density("{chosen_mean_reach}", "INDEX({noise:all},{chosen})"),
    ),
    of_chosen(
        lof.LOF,
        "The average of the ratios: how many times denser its neighbors are.",
        lambda m: unless_infinite("{line_ratio:all}", over_lines(m, "ratio")),
    ),
)

_VALUE = 'IF({column_name}="","",INDEX({value:all},%s,{column_number}))'
CHOSEN_VALUE = FullStep(
    "chosen_value", "This point", Shape.FEATURE, None, lambda m: pick(m.points, chosen(m))
)
LINE_VALUE = replace(
    line("value", "Values", _VALUE % "{line_point}", lambda m, at: m.points[at.other], "number"),
    shape=Shape("line", "feature"),
)


def neighbors_extreme(name: str, function: str, extreme: np.ufunc) -> FullStep:
    def values(m: FullModel) -> Array:
        return np.asarray(extreme.reduce(m.points[neighbors(m).other], axis=0, initial=np.nan))

    step = FullStep(f"neighbors_{name}", f"Neighbors' {name}", Shape.FEATURE, None, values)
    return step.written(f"{function}({{line_value:group}})", "chosen_value")


VALUE_STRIPS = (
    CHOSEN_VALUE.written(_VALUE % "{chosen}", "chosen"),
    neighbors_extreme("lowest", "MIN", np.fmin),
    neighbors_extreme("highest", "MAX", np.fmax),
)


def explain_sheet(m: FullModel) -> Sheet:
    sheet, first_total = Sheet("Explain", grid=False), FIRST_ROW + 3
    top = sheet.header_row = first_total + len(TOTALS) + 1
    end = compose.table(sheet, top, 0, [LINE_POINT, LINE_LABEL, *LINES, *[LINE_COPIES] * m.pairs.has_copies])
    sheet.widen(1, compose.label_width(m))
    is_raised = f'{{line_decider}}="{BY_K_DISTANCE}"'
    sheet.highlight(sheet.block(LINE_REACH), is_raised, "raised", sheet.block(LINE_DECIDER))

    sheet.write(FIRST_ROW, 0, PICK.title)
    sheet.place(PICK, FIRST_ROW, VALUE_COLUMN)
    sheet.merged[FIRST_ROW, VALUE_COLUMN] = VALUE_COLUMN + 1
    sheet.validate(PICK, {"show_error": False}, ENTRY)
    sheet.place(SHOWING, first_total - 1, 0)
    sheet.merged[first_total - 1, 0], sheet.heights[first_total - 1] = end - 1, 18
    for row, step in enumerate(TOTALS, first_total):
        sheet.write(row, 0, step.title)
        sheet.place(step, row, VALUE_COLUMN)
        sheet.write(row, VALUE_COLUMN + 1, step.caption, "note")

    sheet.widen(end, 19)
    for row, step in enumerate(VALUE_STRIPS, top - len(VALUE_STRIPS)):
        compose.strip(sheet, row, end + 1, step)
    data.feature_header(sheet, m, top, end + 1)
    sheet.place(LINE_VALUE, top + 1, end + 1)
    last_row = top + min(m.row_count("line"), max(PRINTED_LINES, len(neighbors(m).row)))
    return compose.finish(sheet, "One point, spelled out", CAPTION, last_row, end + int(m.features.sum()))
