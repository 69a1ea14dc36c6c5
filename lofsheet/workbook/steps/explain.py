"""One chosen point's whole calculation again, spelled out with a line for each neighbor."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import chain

import numpy as np

from lofsheet.arrays import Array, Floats
from lofsheet.core.steps import outlier_factor, reachability
from lofsheet.wording import label
from lofsheet.workbook.model import Model, pick, remembered
from lofsheet.workbook.step import At, Choice, Shape, Step, live_only
from lofsheet.workbook.steps import lesson
from lofsheet.workbook.steps.ranking import places

DIGITS = 9
BY_K_DISTANCE, BY_DISTANCE = "o's k-distance", "the distance"
NOT_FOUND = "That is not a scored point, so this is the highest one: "


def entry(number: float, name: object) -> str:
    """A drop-down entry. The number makes it unique, and stops a spreadsheet from reading it as a formula."""
    return "" if math.isnan(number) else f"No. {number:.0f}: {label(name)}"


def entries(m: Model) -> Array:
    return np.array(list(map(entry, m.ranked_points.tolist(), pick(m.labels, m.ranked_points))), dtype=object)


@remembered
def picked(m: Model) -> float:
    wanted = label(m.given["pick"]).casefold()
    listed = (
        number for number, text in zip(m.ranked_points, entries(m), strict=True) if text.casefold() == wanted
    )
    named = (row + 1 for row in range(m.length) if label(m.labels[row]).casefold() == wanted)
    number = next(chain(listed, named), None) if wanted else None
    return float(number) if number and m.scored[int(number) - 1] else np.nan


def chosen(m: Model) -> float:
    return float(m.ranked_points[0] if np.isnan(number := picked(m)) else number)


def showing(m: Model) -> str:
    if np.isnan(number := chosen(m)):
        return ""
    unknown = np.isnan(picked(m)) and label(m.given["pick"])
    return (NOT_FOUND if unknown else "The calculation for ") + label(m.labels[int(number) - 1])


def neighbors(m: Model) -> At:
    """The chosen point's pairs with its neighbors, nearest first."""
    rows = np.flatnonzero(np.arange(1, m.length + 1) == chosen(m))
    at = m.pairs.neighbors_of(rows)
    order = np.argsort(nearness(m, at), kind="stable") if m.layout == "matrix" else np.arange(len(at.row))
    return At(at.row[order], at.column[order], at.other[order])


def nearness(m: Model, at: At) -> Floats:
    radius = m.k_distance[at.row]
    return np.round(lesson.distances(m)(at) / np.where(radius > 0, radius, np.inf), DIGITS)


def nearness_keys(m: Model) -> Floats:
    keys, at = np.full(m.length, np.nan), neighbors(m)
    keys[at.other] = nearness(m, at)
    return keys


def line(
    name: str, title: str, formula: str | Choice, values: Callable[[Model, At], Array], style: str
) -> Step:
    def on_every_line(m: Model) -> Array:
        found = values(m, neighbors(m))
        blank = None if found.dtype.kind in "OU" else np.nan
        return np.concatenate([found, np.full((m.height("line") - len(found), *found.shape[1:]), blank)])

    needs = ("chosen",) if name == "slot" else ("line_slot",)
    return Step(f"line_{name}", title, Shape.LINE, formula, on_every_line, needs=needs, style=style, width=17)


def reaches(m: Model, at: At) -> Floats:
    return reachability(lesson.distances(m)(at), m.k_distance[at.other])


def deciders(m: Model, at: At) -> Array:
    return np.where(
        lesson.distances(m)(at) < reaches(m, at) * (1 - 10.0**-DIGITS), BY_K_DISTANCE, BY_DISTANCE
    )


def over_lines(name: str) -> dict[str, str]:
    plain = f"AVERAGE({{line_{name}:all}})"
    counted = f"SUMPRODUCT({{line_copies:all}},{{line_{name}:all}})/{{chosen_neighbor_count}}"
    return {"marked": plain, "listed": plain, "counted": counted}


def unless_infinite(name: str) -> Choice:
    guard = f'IF(COUNTIF({{line_{name}:all}},"infinite")>0,"infinite",%s)'
    return Choice("neighbors", {kind: guard % mean for kind, mean in over_lines(name).items()})


def of_chosen(step: Step, caption: str, formula: str | Choice | None = None) -> Step:
    def values(m: Model) -> Array:
        assert step.values is not None
        return pick(step.values(m), chosen(m))

    return replace(
        step,
        name=f"chosen_{step.name}",
        shape=Shape.ONE,
        formula=formula or f"INDEX({{{step.name}:all}},{{chosen}})",
        values=values,
        caption=caption,
        needs=("chosen",),
        array=False,
        slack=None,
    )


ENTRY = Step(
    "entry",
    "Drop-down entry",
    Shape.RANK,
    live_only('"No. "&{ranked_point}&": "&{ranked_label}'),
    entries,
    needs=("ranked_point",),
    style="text",
)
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

NEARNESS = Step(
    "nearness",
    "Neighbor's distance, in k-distances",
    Shape.POINT,
    "IF(INDEX({neighbor:all},{chosen},{number})=1,"
    f'IFERROR(ROUND(INDEX({{distance:all}},{{chosen}},{{number}})/{{chosen_k_distance}},{DIGITS}),0),"")',
    nearness_keys,
    needs=("chosen",),
    slack=lambda m: np.full(m.length, 2 * 10.0**-DIGITS),
)
NEAR_PLACE = Step(
    "near_place",
    "Neighbor's line on Explain",
    Shape.POINT,
    "RANK({nearness},{nearness:all},1)+COUNTIF({nearness:above},{nearness})-1",
    lambda m: places(neighbors(m).other, m.length),
    needs=("nearness",),
)

LINE_NUMBER = Step("line_number", "Line", Shape.LINE, None, lambda m: np.arange(1, m.height("line") + 1))
LINE_SLOT = line(
    "slot",
    "Column in the blocks of pairs",
    Choice(
        "layout",
        {
            "matrix": 'IFERROR(MATCH({line_number},{near_place:all},0),"")',
            "neighbors": 'IF(INDEX({neighbor_number:all},{chosen},{line_number})="","",{line_number})',
        },
    ),
    lambda m, at: at.column + 1,
    "index",
)
_PAIR = "INDEX({%s:all},{chosen},{line_slot})"
_NEIGHBOR = "INDEX({%s:all},{line_point})"
LINE_POINT = replace(
    line(
        "point",
        "No.",
        Choice("layout", {"matrix": "{line_slot}", "neighbors": _PAIR % "neighbor_number"}),
        lambda m, at: at.other + 1,
        "index",
    ),
    width=6,
)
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
    line("distance", "Distance to o", _PAIR % "distance", lambda m, at: lesson.distances(m)(at), "distance"),
    line(
        "k_distance",
        "k-distance of o",
        _NEIGHBOR % "k_distance",
        lambda m, at: m.k_distance[at.other],
        "distance",
    ),
    LINE_REACH,
    LINE_DECIDER,
    line("lrd", "LRD of o", _NEIGHBOR % "lrd", lambda m, at: m.lrd[at.other], "density"),
    line(
        "ratio",
        "Ratio to own LRD",
        lesson.density_ratio("{line_lrd}", "{chosen_lrd}"),
        lambda m, at: outlier_factor(m.lrd[at.other], m.lrd[at.row]),
        "score_result",
    ),
)

TOTALS = (
    of_chosen(lesson.K_DISTANCE, "The distance to its k-th nearest neighbor."),
    of_chosen(lesson.NEIGHBOR_COUNT, "The points within that distance. They are listed below."),
    of_chosen(
        lesson.MEAN_REACH, "The average of the Reachability column.", Choice("neighbors", over_lines("reach"))
    ),
    of_chosen(
        lesson.LRD,
        "Its own density: 1 / mean reachability.",
        lesson.density("{chosen_mean_reach}", "INDEX({noise:all},{chosen})"),
    ),
    of_chosen(
        lesson.LOF,
        "The average of the ratios: how many times denser its neighbors are.",
        unless_infinite("ratio"),
    ),
)

_VALUE = 'IF({column_name}="","",INDEX({value:all},%s,{column_number}))'
CHOSEN_VALUE = Step(
    "chosen_value",
    "This point",
    Shape.FEATURE,
    _VALUE % "{chosen}",
    lambda m: pick(m.points, chosen(m)),
    needs=("chosen",),
)
LINE_VALUE = replace(
    line("value", "Values", _VALUE % "{line_point}", lambda m, at: m.points[at.other], "number"),
    shape=Shape.LINE_FEATURE,
)


def neighbors_extreme(name: str, function: str, reduce: np.ufunc) -> Step:
    return Step(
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
