"""Sorting by formula: the ranked list, the charted columns, and the lines of Explain."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from lofsheet.arrays import Array, Floats
from lofsheet.core.ranking import RANK_DIGITS, ranks, sort_key
from lofsheet.tables.table import Column
from lofsheet.workbook.layouts.full import data, explain
from lofsheet.workbook.layouts.full import ranked_list as ranked
from lofsheet.workbook.layouts.matrix.model import MatrixModel, MatrixStep
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.sheets.compose import column_look
from lofsheet.workbook.step import Step, given
from lofsheet.workbook.steps import inputs, lof

EXTREME_KEY = 1e9
EDITED = "Inputs have changed: pick this point on Explain."


def key_and_rank(step: MatrixStep) -> tuple[MatrixStep, MatrixStep]:
    """Ranking by a rounded key lets scores that differ only by rounding error share a rank."""
    score, key = f"{{{step.name}}}", f"{step.name}_key"
    rounded = f"IFERROR(ROUND(LN({score}),{RANK_DIGITS}),-{EXTREME_KEY:.0E})"
    keys = MatrixStep(
        key,
        f"Sort key for {step.title}",
        Shape.POINT,
        f'IF({score}="infinite",{EXTREME_KEY:.0E},{rounded})',
        lambda m: sort_key(step.values(m)).clip(-EXTREME_KEY, EXTREME_KEY),
        needs=tuple(dict.fromkeys(["lof", step.name])),
        slack=lambda _: 2 * 10.0**-RANK_DIGITS,
    )
    rank = MatrixStep(
        f"{step.name}_rank", "Rank", Shape.POINT, None, lambda m: ranks(step.values(m)), width=7
    )
    return keys, rank.written(f"RANK({{{key}}},{{{key}:all}})", key)


def places(name: str, title: str, key: str, rank: str, order: Callable[[MatrixModel], Array]) -> MatrixStep:
    """Each line's 1-based place in `order`: its `rank`, plus the earlier lines that have the same `key`."""

    def values(m: MatrixModel) -> Floats:
        place = np.full(m.length, np.nan)
        place[order(m)] = np.arange(1, len(order(m)) + 1)
        return place

    formula = f"{rank}+SUMPRODUCT(--({{{key}:above}}={{{key}}}))-1"
    return MatrixStep(name, title, Shape.POINT, formula, values, needs=(key,))


LOF_KEY, RANK = key_and_rank(lof.LOF)
PLACE = places("place", "Place in the ranking", "lof_rank", "{lof_rank}", lambda m: m.result.order)
RANKED_POINT = ranked.POINT.written('IFERROR(MATCH({ranked_place},{place:all},0),"")')
RANKED = tuple(map(ranked.looked_up, (ranked.RANK, ranked.LABEL, ranked.GROUP, ranked.LOF, ranked.LRD)))
RANKED_REASON = replace(
    ranked.REASON,
    formula=f'IF({{ranked_flag}}="yes",IF({{data_edited}}+{{settings_edited}}>0,"{EDITED}",{{stored_reason}}),"")',
    values=lambda m: np.where(ranked.flags(m) == "yes", EDITED if m.edited else m.ranked_reasons, ""),
)


def chart_axis(axis: int, otherwise: str) -> tuple[MatrixStep, ...]:
    """Finding the column that an axis shows. `otherwise` is how well a column suits it that is not the one named."""
    name, (title, values) = ranked.AXES[axis], ranked.CHART_AXES[axis]
    fit, fits, column = f"{name}_fit", f"{{{name}_fit:all}}", f"{name}_column"
    suits = f'IF({{column_name}}="",0,IF({{column_name}}={{chart_{name}}}&"",2,{otherwise}))'
    best = f'IF(MAX({fits})=0,"",MATCH(MAX({fits}),{fits},0))'
    return (
        MatrixStep(
            fit, f"Suits the chart {name}", Shape.FEATURE, suits, lambda m: ranked.chart_fits(m, axis)
        ),
        MatrixStep(column, f"Column charted {name}", Shape.ONE, best, lambda m: ranked.chart_column(m, axis)),
        title.written(f"INDEX({{column_name:all}},1,{{{column}}})", column),
        values.written(f"INDEX({{value:all}},{{ranked_point}},{{{column}}})", "ranked_point", column),
    )


AXES = chart_axis(0, "1"), chart_axis(1, "IF({column_number}={across_column},0,1)")
RECORDS = data.record_scores('IFERROR(INDEX(%s,ROW()-ROW({id_heading})),"")', inputs.NUMBER.values)


def naming_steps(m: MatrixModel) -> list[Step]:
    """The user's columns on Data that say which record a row is."""

    def step(number: int, column: Column) -> Step:
        name, (style, width) = f"naming_{number}", column_look(column)
        return given(name, column.name, Shape.POINT, lambda _: column.values, style, width=min(width, 24))

    return [step(*each) for each in enumerate(m.naming, 1)]


def ranked_name(step: Step) -> MatrixStep:
    cell = f"INDEX({{{step.name}:all}},{{ranked_point}})"
    return ranked.ranked(step).written(f'IFERROR(IF({cell}="","",{cell}),"")', "ranked_point")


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
    slack=lambda _: 2 * 10.0**-explain.DIGITS,
)
_NEAREST = "RANK({nearness},{nearness:all},1)"
NEAR_PLACE = places(
    "near_place", "Neighbor's line on Explain", "nearness", _NEAREST, lambda m: explain.neighbors(m).other
)
LINE_SLOT = explain.LINE_SLOT.written('IFERROR(MATCH({line_number},{near_place:all},0),"")', "chosen")
LINE_POINT = explain.LINE_POINT.written("{line_slot}", "line_slot")
