"""Flags, ranks and the ranked list."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from lofsheet.arrays import Array, Floats
from lofsheet.core import ranking
from lofsheet.wording import label
from lofsheet.workbook.model import Model, pick, remembered
from lofsheet.workbook.step import Choice, Shape, Step, given, live_only
from lofsheet.workbook.steps import checks, health, inputs, lesson

EXTREME_KEY = 1e9
EDITED = "Inputs have changed: pick this point on Explain."


def flag_of(score: str) -> str:
    excess = f"ROUND({score}-{{threshold}},{ranking.FLAG_DIGITS})"
    return f'IF({score}="infinite","yes",IFERROR(IF({excess}>0,"yes","no"),""))'


def flags(m: Model) -> Array:
    return m.has_score(np.where(m.flags, "yes", "no"))


def key_and_rank(step: Step, scores: Callable[[Model], Floats]) -> tuple[Step, Step]:
    """Ranking by a rounded key lets scores that differ only by rounding error share a rank."""
    score, key = f"{{{step.name}}}", f"{step.name}_key"
    rounded = f"ROUND(LN({score}),{ranking.RANK_DIGITS})"
    return (
        Step(
            key,
            f"Sort key for {step.title}",
            Shape.POINT,
            f'IF({score}="infinite",{EXTREME_KEY:.0E},IFERROR({rounded},-{EXTREME_KEY:.0E}))',
            lambda m: ranking.sort_key(scores(m)).clip(-EXTREME_KEY, EXTREME_KEY),
            needs=tuple(dict.fromkeys(["lof", step.name])),
            slack=lambda m: np.full(m.length, 2 * 10.0**-ranking.RANK_DIGITS),
        ),
        Step(
            f"{step.name}_rank",
            "Rank",
            Shape.POINT,
            live_only(f"RANK({{{key}}},{{{key}:all}})"),
            lambda m: ranking.ranks(scores(m)),
            needs=(key,),
            width=7,
        ),
    )


def places(order: Array, length: int) -> Floats:
    """Each row's 1-based place in `order`."""
    place = np.full(length, np.nan)
    place[order] = np.arange(1, len(order) + 1)
    return place


FLAG = Step("flag", "Outlier?", Shape.POINT, flag_of("{lof}"), flags, needs=("lof",), width=9)
LOF_KEY, RANK = key_and_rank(lesson.LOF, lambda m: m.scores)
PLACE = Step(
    "place",
    "Place in the ranking",
    Shape.POINT,
    "{lof_rank}+COUNTIF({lof_rank:above},{lof_rank})-1",
    lambda m: places(m.order, m.length),
    needs=("lof_rank",),
)
HEADLINE = Step(
    "headline",
    "Result",
    Shape.ONE,
    'IF(COUNT({lof_rank:all})=0,"",COUNTIF({flag:all},"yes")&" of "&COUNT({lof_rank:all})&" scored rows flagged")',
    lambda m: f"{m.flags.sum()} of {m.scored.sum()} scored rows flagged" if m.scored.any() else "",
    style="heading",
)


def chart_fits(m: Model, axis: int) -> Array:
    """How well each column suits an axis: 2 if it is the one named, 1 if it will do, and 0 if not."""
    names = np.array([name.casefold() for name in checks.column_names(m)], dtype=object)
    named = names == label(m.given[("chart_across", "chart_up")[axis]]).casefold()
    taken = np.arange(1, m.width + 1) == (chart_column(m, 0) if axis else 0)
    return np.select([names == "", named, taken], [0, 2, 0], 1)


def chart_column(m: Model, axis: int) -> float:
    fits = chart_fits(m, axis)
    return float(fits.argmax() + 1) if fits.any() else np.nan


def chart_axis(name: str, axis: int, otherwise: str) -> tuple[Step, Step, Step]:
    fits, column = f"{{{name}_fit:all}}", f"{name}_column"
    return (
        Step(
            f"{name}_fit",
            f"Suits the chart {name}",
            Shape.FEATURE,
            f'IF({{column_name}}="",0,IF({{column_name}}={{chart_{name}}}&"",2,{otherwise}))',
            lambda m: chart_fits(m, axis),
        ),
        Step(
            column,
            f"Column charted {name}",
            Shape.ONE,
            f'IF(MAX({fits})=0,"",MATCH(MAX({fits}),{fits},0))',
            lambda m: chart_column(m, axis),
        ),
        Step(
            f"{name}_title",
            f"Title {name}",
            Shape.ONE,
            live_only(f"INDEX({{column_name:all}},1,{{{column}}})"),
            lambda m: pick(checks.column_names(m), chart_column(m, axis)),
            needs=(column,),
            style="header",
        ),
    )


ACROSS_FIT, ACROSS_COLUMN, ACROSS_TITLE = chart_axis("across", 0, "1")
UP_FIT, UP_COLUMN, UP_TITLE = chart_axis("up", 1, "IF({column_number}={across_column},0,1)")

RANKED_PLACE = Step("ranked_place", "Place", Shape.RANK, None, lambda m: m.ranked_places)
RANKED_POINT = Step(
    "ranked_point",
    "No. in that place",
    Shape.RANK,
    live_only('IFERROR(MATCH({ranked_place},{place:all},0),"")'),
    lambda m: m.ranked_points,
)


def ranked(step: Step, values: Callable[[Model], Array], layouts: tuple[str, ...] = ("matrix",)) -> Step:
    """A step's values in the order of the ranking."""
    lookup = f"INDEX({{{step.name}:all}},{{ranked_point}})"
    return Step(
        f"ranked_{step.name}",
        step.title,
        Shape.RANK,
        Choice("layout", dict.fromkeys(layouts, lookup)),
        lambda m: pick(values(m), m.ranked_points),
        needs=("ranked_point",),
        style=step.style,
        width=step.width,
    )


def ranked_coordinates(m: Model, axis: int) -> Array:
    return pick(pick(m.points.T, chart_column(m, axis)), m.ranked_points)


def ranked_coordinate(name: str, axis: int) -> Step:
    return Step(
        f"ranked_{name}",
        name.title(),
        Shape.RANK,
        live_only(f"INDEX({{value:all}},{{ranked_point}},{{{name}_column}})"),
        lambda m: ranked_coordinates(m, axis),
        needs=("ranked_point", f"{name}_column"),
        width=12,
    )


@remembered
def ranked_flags(m: Model) -> Array:
    return pick(flags(m), m.ranked_points)


def ranked_reasons(m: Model) -> Array:
    edited = m.layout == "matrix" and (health.data_edited(m) or health.settings_edited(m))
    stored = np.resize(m.given["stored_reason"], m.height("rank"))  # a stale ranking may have another length
    return np.where(ranked_flags(m) == "yes", EDITED if edited else stored, "")


RANKED_RANK = ranked(RANK, lambda m: ranking.ranks(m.scores))
RANKED_LABEL = replace(ranked(checks.LABEL, lambda m: m.labels), width=16)
RANKED_GROUP = ranked(inputs.GROUP, lambda m: m.given["group"])
RANKED_LOF = replace(ranked(lesson.LOF, lambda m: m.scores, ("matrix", "neighbors")), width=11)
RANKED_LRD = replace(ranked(lesson.LRD, lambda m: m.lrd), style="density", width=11)
RANKED_ACROSS, RANKED_UP = ranked_coordinate("across", 0), ranked_coordinate("up", 1)
RANKED_FLAG = Step(
    "ranked_flag",
    FLAG.title,
    Shape.RANK,
    flag_of("{ranked_lof}"),
    ranked_flags,
    needs=("ranked_lof",),
    width=9,
)
STORED_REASON = given("stored_reason", "Reason, as written", Shape.RANK)
_REASON = 'IF({ranked_flag}="yes",{stored_reason},"")'
RANKED_REASON = Step(
    "ranked_reason",
    "Why",
    Shape.RANK,
    Choice(
        "layout",
        {
            "matrix": f'IF({{ranked_flag}}="yes",IF({{data_edited}}+{{settings_edited}}>0,"{EDITED}",'
            '{stored_reason}),"")',
            "neighbors": _REASON,
            "values": _REASON,
        },
    ),
    ranked_reasons,
    style="prose",
)
