"""One chosen point's whole calculation again, spelled out with a line for each neighbor."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import chain

import numpy as np

from lofsheet.arrays import Array, Floats
from lofsheet.core.steps import outlier_factor, reachability
from lofsheet.wording import label
from lofsheet.workbook.model import padded, pick, remembered
from lofsheet.workbook.ranked import RankedModel
from lofsheet.workbook.shapes import Positions, Shape
from lofsheet.workbook.step import Step
from lofsheet.workbook.steps import infinite, lof

RankedStep = Step[RankedModel]
Template = str | Callable[[RankedModel], str] | None
DIGITS = 9
BY_K_DISTANCE, BY_DISTANCE = "o's k-distance", "the distance"
NOT_FOUND = "That is not a scored point, so this is the highest one: "


def entry(number: float, name: object) -> str:
    """A drop-down entry. The number makes it unique, and stops a spreadsheet from reading it as a formula."""
    return "" if math.isnan(number) else f"No. {number:.0f}: {label(name)}"


def entries(m: RankedModel) -> Array:
    return np.array(list(map(entry, m.ranked_points.tolist(), pick(m.labels, m.ranked_points))), dtype=object)


@remembered
def picked(m: RankedModel) -> float:
    wanted = label(m.worked.pick).casefold()
    listed = (
        number for number, text in zip(m.ranked_points, entries(m), strict=True) if text.casefold() == wanted
    )
    named = (row + 1 for row in range(m.length) if label(m.labels[row]).casefold() == wanted)
    number = next(chain(listed, named), None) if wanted else None
    return float(number) if number and m.scored[int(number) - 1] else np.nan


def chosen(m: RankedModel) -> float:
    return float(m.ranked_points[0] if np.isnan(number := picked(m)) else number)


def showing(m: RankedModel) -> str:
    if np.isnan(number := chosen(m)):
        return ""
    unknown = np.isnan(picked(m)) and label(m.worked.pick)
    return (NOT_FOUND if unknown else "The calculation for ") + label(m.labels[int(number) - 1])


def neighbors(m: RankedModel) -> Positions:
    """The chosen point's pairs with its neighbors, nearest first."""
    rows = np.flatnonzero(np.arange(1, m.length + 1) == chosen(m))
    at = m.pairs.neighbors_of(rows)
    order = np.argsort(nearness(m, at), kind="stable") if m.pairs.complete else np.arange(len(at.row))
    return Positions(at.row[order], at.column[order], at.other[order])


def nearness(m: RankedModel, at: Positions) -> Floats:
    radius = m.k_distance[at.row]
    return np.round(lof.distances(m)(at) / np.where(radius > 0, radius, np.inf), DIGITS)


def line(
    name: str, title: str, formula: Template, values: Callable[[RankedModel, Positions], Array], style: str
) -> RankedStep:
    def on_every_line(m: RankedModel) -> Array:
        return padded(values(m, neighbors(m)), m.row_count("line"))

    return Step(
        f"line_{name}",
        title,
        Shape("line"),
        formula,
        on_every_line,
        needs=("line_slot",),
        style=style,
        width=17,
    )


def reaches(m: RankedModel, at: Positions) -> Floats:
    return reachability(lof.distances(m)(at), m.least_reach[at.other])


def deciders(m: RankedModel, at: Positions) -> Array:
    return np.where(lof.distances(m)(at) < reaches(m, at) * (1 - 10.0**-DIGITS), BY_K_DISTANCE, BY_DISTANCE)


def over_lines(m: RankedModel, name: str) -> str:
    if m.pairs.has_copies:
        return f"SUMPRODUCT({{line_copies:all}},{{line_{name}:all}})/{{chosen_neighbor_count}}"
    return f"AVERAGE({{line_{name}:all}})"


def of_chosen(step: Step, caption: str, formula: Template = None) -> RankedStep:
    return RankedStep(
        f"chosen_{step.name}",
        step.title,
        Shape.ONE,
        formula or f"INDEX({{{step.name}:all}},{{chosen}})",
        lambda m: pick(step.values(m), chosen(m)),
        caption=caption,
        needs=("chosen",),
        style=step.style,
    )


ENTRY = Step("entry", "Drop-down entry", Shape.RANK, None, entries, style="text")
_BY_ENTRY = 'INDEX({ranked_point:all},MATCH(1,IF({entry:all}={pick}&"",1,0),0))'
_BY_ID = 'MATCH(1,IF({label:all}&""={pick}&"",1,0),0)'
PICKED = Step(
    "picked",
    "No. of the point picked",
    Shape.ONE,
    f'IF({{pick}}="","",IFERROR({_BY_ENTRY},IFERROR(IF(INDEX({{lof:all}},{_BY_ID})="","",{_BY_ID}),"")))',
    picked,
    array=True,
)
CHOSEN = Step(
    "chosen",
    "No. of the point shown",
    Shape.ONE,
    'IF(OR({pick}="",{picked}=""),INDEX({ranked_point:all},1),{picked})',
    chosen,
)
SHOWING = Step(
    "showing",
    "Showing",
    Shape.ONE,
    f'IF(AND({{picked}}="",{{pick}}<>""),"{NOT_FOUND}","The calculation for ")&INDEX({{label:all}},{{chosen}})',
    showing,
    needs=("chosen",),
    style="heading",
)

LINE_NUMBER = Step(
    "line_number", "Line", Shape("line"), None, lambda m: np.arange(1, m.row_count("line") + 1)
)
# A layout writes these two, since it decides which pairs have cells.
LINE_SLOT = line("slot", "Column in the blocks of pairs", None, lambda m, at: at.column + 1, "index")
LINE_POINT = replace(line("point", "No.", None, lambda m, at: at.other + 1, "index"), width=6)
_PAIR = "INDEX({%s:all},{chosen},{line_slot})"
_NEIGHBOR = "INDEX({%s:all},{line_point})"
LINE_COPIES = line("copies", "Identical rows", _PAIR % "neighbor", lambda m, at: m.pairs.weight(at), "number")
LINE_LABEL = line("label", "Neighbor o", _NEIGHBOR % "label", lambda m, at: m.labels[at.other], "label")
LINE_REACH = line(
    "reach", "Reachability (the larger)", "MAX({line_distance},{line_k_distance})", reaches, "distance_result"
)
LINE_DECIDER = line(
    "decider",
    "Set by",
    f'IF(IFERROR({{line_distance}}/{{line_reach}},1)<1-1E-{DIGITS},"{BY_K_DISTANCE}","{BY_DISTANCE}")',
    deciders,
    "label",
)
LINES = (
    line("distance", "Distance to o", _PAIR % "distance", lambda m, at: lof.distances(m)(at), "distance"),
    line(
        "k_distance",
        "k-distance of o",
        lambda m: _NEIGHBOR % lof.radius_name(m),
        lambda m, at: m.least_reach[at.other],
        "distance",
    ),
    LINE_REACH,
    LINE_DECIDER,
    line("lrd", "LRD of o", _NEIGHBOR % "lrd", lambda m, at: m.lrd[at.other], "density"),
    line(
        "ratio",
        "Ratio to own LRD",
        infinite.density_ratio("{line_lrd}", "{chosen_lrd}"),
        lambda m, at: outlier_factor(m.lrd[at.other], m.lrd[at.row]),
        "score_result",
    ),
)

TOTALS = (
    of_chosen(lof.K_DISTANCE, "The radius of its neighborhood."),
    of_chosen(lof.NEIGHBOR_COUNT, "How many neighbors it has. They are listed below."),
    of_chosen(lof.MEAN_REACH, "The average reachability of its neighbors.", lambda m: over_lines(m, "reach")),
    of_chosen(
        lof.LRD,
        "Its own density: 1 / mean reachability.",
        infinite.density("{chosen_mean_reach}", "INDEX({noise:all},{chosen})"),
    ),
    of_chosen(
        lof.LOF,
        "The average of the ratios: how many times denser its neighbors are.",
        lambda m: infinite.unless_infinite("{line_ratio:all}", over_lines(m, "ratio")),
    ),
)

_VALUE = 'IF({column_name}="","",INDEX({value:all},%s,{column_number}))'
CHOSEN_VALUE = RankedStep(
    "chosen_value",
    "This point",
    Shape.FEATURE,
    _VALUE % "{chosen}",
    lambda m: pick(m.points, chosen(m)),
    needs=("chosen",),
)
LINE_VALUE = replace(
    line("value", "Values", _VALUE % "{line_point}", lambda m, at: m.points[at.other], "number"),
    shape=Shape("line", "feature"),
)


def neighbors_extreme(name: str, function: str, reduce: np.ufunc) -> RankedStep:
    return RankedStep(
        f"neighbors_{name}",
        f"Neighbors' {name}",
        Shape.FEATURE,
        f"{function}({{line_value:group}})",
        lambda m: reduce.reduce(m.points[neighbors(m).other], axis=0, initial=np.nan),
        needs=("chosen_value",),
    )


VALUE_STRIPS = (
    CHOSEN_VALUE,
    neighbors_extreme("lowest", "MIN", np.fmin),
    neighbors_extreme("highest", "MAX", np.fmax),
)
