"""Sorting by formula: the ranked list, the charted columns, and the lines of Explain."""

from collections.abc import Callable

import numpy as np

from lofsheet.arrays import Floats
from lofsheet.core.ranking import RANK_DIGITS, ranks, sort_key
from lofsheet.tables.table import Column
from lofsheet.workbook.layouts.matrix.model import MatrixModel
from lofsheet.workbook.ranked import RankedModel
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.sheets.data import column_look
from lofsheet.workbook.step import AnyStep, Step, given
from lofsheet.workbook.steps import explain, lof, ranking, records

MatrixStep = Step[MatrixModel]
EXTREME_KEY = 1e9
EDITED = "Inputs have changed: pick this point on Explain."


def key_and_rank(step: AnyStep, scores: Callable[[MatrixModel], Floats]) -> tuple[MatrixStep, MatrixStep]:
    """Ranking by a rounded key lets scores that differ only by rounding error share a rank."""
    score, key = f"{{{step.name}}}", f"{step.name}_key"
    rounded = f"ROUND(LN({score}),{RANK_DIGITS})"
    return (
        MatrixStep(
            key,
            f"Sort key for {step.title}",
            Shape.POINT,
            f'IF({score}="infinite",{EXTREME_KEY:.0E},IFERROR({rounded},-{EXTREME_KEY:.0E}))',
            lambda m: sort_key(scores(m)).clip(-EXTREME_KEY, EXTREME_KEY),
            needs=tuple(dict.fromkeys(["lof", step.name])),
            slack=lambda m: np.full(m.length, 2 * 10.0**-RANK_DIGITS),
        ),
        MatrixStep(
            f"{step.name}_rank",
            "Rank",
            Shape.POINT,
            f"RANK({{{key}}},{{{key}:all}})",
            lambda m: ranks(scores(m)),
            needs=(key,),
            width=7,
        ),
    )


def earlier_equals(name: str) -> str:
    return f"SUMPRODUCT(--({{{name}:above}}={{{name}}}))-1"


LOF_KEY, RANK = key_and_rank(lof.LOF, lambda m: m.scores)
PLACE = Step(
    "place",
    "Place in the ranking",
    Shape.POINT,
    f"{{lof_rank}}+{earlier_equals('lof_rank')}",
    lambda m: ranking.places(m.order, m.length),
    needs=("lof_rank",),
)
RANKED_POINT = ranking.RANKED_POINT.written('IFERROR(MATCH({ranked_place},{place:all},0),"")')
RANKED = tuple(
    map(
        ranking.looked_up,
        (
            ranking.RANKED_RANK,
            ranking.RANKED_LABEL,
            ranking.RANKED_GROUP,
            ranking.RANKED_LOF,
            ranking.RANKED_LRD,
        ),
    )
)


RANKED_REASON = MatrixStep(
    ranking.RANKED_REASON.name,
    ranking.RANKED_REASON.title,
    Shape.RANK,
    f'IF({{ranked_flag}}="yes",IF({{data_edited}}+{{settings_edited}}>0,"{EDITED}",{{stored_reason}}),"")',
    lambda m: np.where(ranking.ranked_flags(m) == "yes", EDITED if m.edited else m.reasons, ""),
)


def chart_axis(
    name: str, axis: int, otherwise: str, title: AnyStep, coordinates: AnyStep
) -> tuple[AnyStep, ...]:
    fits, column = f"{{{name}_fit:all}}", f"{name}_column"
    return (
        MatrixStep(
            f"{name}_fit",
            f"Suits the chart {name}",
            Shape.FEATURE,
            f'IF({{column_name}}="",0,IF({{column_name}}={{chart_{name}}}&"",2,{otherwise}))',
            lambda m: ranking.chart_fits(m, axis),
        ),
        MatrixStep(
            column,
            f"Column charted {name}",
            Shape.ONE,
            f'IF(MAX({fits})=0,"",MATCH(MAX({fits}),{fits},0))',
            lambda m: ranking.chart_column(m, axis),
        ),
        title.written(f"INDEX({{column_name:all}},1,{{{column}}})", column),
        coordinates.written(f"INDEX({{value:all}},{{ranked_point}},{{{column}}})", "ranked_point", column),
    )


ACROSS = chart_axis("across", 0, "1", ranking.ACROSS_TITLE, ranking.RANKED_ACROSS)
UP = chart_axis("up", 1, "IF({column_number}={across_column},0,1)", ranking.UP_TITLE, ranking.RANKED_UP)
RECORDS = records.records(
    'IFERROR(INDEX(%s,ROW()-ROW({id_heading})),"")', lambda m: np.arange(1.0, m.length + 1)
)


def naming_steps(m: MatrixModel) -> list[Step]:
    """The user's columns on Data that say which record a row is."""

    def step(number: int, column: Column) -> Step:
        style, width = column_look(column)
        return given(
            f"naming_{number}", column.name, Shape.POINT, lambda _: column.values, style, min(width, 24)
        )

    return [step(*each) for each in enumerate(m.summary.naming, 1)]


def ranked_name(step: Step) -> Step[RankedModel]:
    cell = f"INDEX({{{step.name}:all}},{{ranked_point}})"
    return ranking.ranked(step).written(f'IFERROR(IF({cell}="","",{cell}),"")', "ranked_point")


def nearness_keys(m: MatrixModel) -> Floats:
    keys, at = np.full(m.length, np.nan), explain.neighbors(m)
    keys[at.other] = explain.nearness(m, at)
    return keys


ENTRY = explain.ENTRY.written('"No. "&{ranked_point}&": "&{ranked_label}', "ranked_point")
NEARNESS = MatrixStep(
    "nearness",
    "Neighbor's distance, in k-distances",
    Shape.POINT,
    "IF(INDEX({neighbor:all},{chosen},{number})=1,"
    f'IFERROR(ROUND(INDEX({{distance:all}},{{chosen}},{{number}})/{{chosen_k_distance}},{explain.DIGITS}),0),"")',
    nearness_keys,
    needs=("chosen",),
    slack=lambda m: np.full(m.length, 2 * 10.0**-explain.DIGITS),
)
NEAR_PLACE = MatrixStep(
    "near_place",
    "Neighbor's line on Explain",
    Shape.POINT,
    f"RANK({{nearness}},{{nearness:all}},1)+{earlier_equals('nearness')}",
    lambda m: ranking.places(explain.neighbors(m).other, m.length),
    needs=("nearness",),
)
LINE_SLOT = explain.LINE_SLOT.written('IFERROR(MATCH({line_number},{near_place:all},0),"")', "chosen")
LINE_POINT = explain.LINE_POINT.written("{line_slot}", "line_slot")
