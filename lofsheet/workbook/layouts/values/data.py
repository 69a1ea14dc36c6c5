"""The Data sheet: the user's table as they had it, the scores beside it, and a hidden copy to notice edits by."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from lofsheet.arrays import Array, Floats
from lofsheet.core.ranking import FLAG_DIGITS
from lofsheet.tables.table import AS_WRITTEN, WHY
from lofsheet.workbook.layouts.values.model import ReportModel, UserColumn
from lofsheet.workbook.model import Model
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.sheet import Highlight, Placed, Sheet
from lofsheet.workbook.sheets import compose, data
from lofsheet.workbook.sheets.compose import FIRST_ROW
from lofsheet.workbook.step import Step, given
from lofsheet.workbook.steps import inputs, lof, ranking
from lofsheet.xlsx.addresses import MOST_ROWS, Area

ReportStep = Step[ReportModel]
CAPTION = (
    "Your table with each row's score, to sort and filter freely. The scores are stored, and the flags follow the "
    "threshold on Findings. After an edit, run lofsheet build on this file."
)
WATCHED_ROWS = 2000


@dataclass(frozen=True, eq=False)
class Notes:
    """What the report says about each record, which no formula works out and `verify` does not judge."""

    reasons: Array
    odd_columns: Floats
    """The number of the user's column that makes it odd, or NaN."""


def by_line(values: Callable[[Model], Array]) -> Callable[[ReportModel], Array]:
    return lambda m: values(m)[m.on_sheet]


def flags(m: ReportModel) -> Array:
    return np.where(m.unmatched, "yes", ranking.flags(m))


def user_step(user: UserColumn) -> ReportStep:
    style, width = data.column_look(user.column)
    return given(
        user.name, user.column.name, Shape.POINT, lambda m: user.column.values[m.on_sheet], style, width
    )


LOF = ReportStep("lof", "LOF", Shape.POINT, None, by_line(lof.LOF.values), style="short_score", width=10)
RANK = ReportStep("lof_rank", "Rank", Shape.POINT, None, by_line(ranking.RANK.values), width=10)
FLAG = ReportStep(
    "flag",
    "Flagged?",
    Shape.POINT,
    f'IF(ISNUMBER({{lof}}),IF(ROUND({{lof}}-{{threshold}},{FLAG_DIGITS})>0,"yes","no"),"yes")',
    lambda m: flags(m)[m.on_sheet],
    width=12,
)
BEST_K = ReportStep("record_k", "At k", Shape.POINT, None, lambda m: m.best_k[m.on_sheet], width=10)
RECORD_NUMBER: ReportStep = given("record_number", "No.", Shape.POINT, lambda m: m.on_sheet + 1)
SCORED: ReportStep = given(
    "original", "As scored", Shape.POINT_FEATURE, lambda m: m.points[m.on_sheet], "cell"
)


def data_sheet(m: ReportModel, notes: Notes, id_column: int) -> tuple[Sheet, dict[str, Area]]:
    """With the named ranges that are no step's."""
    sheet = Sheet("Data")
    compose.table(sheet, FIRST_ROW, 0, map(user_step, m.columns))
    own = dict(zip(m.columns, sheet.placed, strict=True))
    why = given("why", WHY, Shape.POINT, lambda _: notes.reasons, "label", 70)
    visible = compose.table(sheet, FIRST_ROW, len(own), [LOF, *[BEST_K] * bool(m.k_range), RANK, FLAG, why])
    compose.highlight_outliers(sheet, FLAG, LOF, FLAG)
    for user in (each for each in m.columns if each.number in notes.odd_columns):
        sheet.highlights.append(
            Highlight(own[user], f'AND({{flag}}="yes",{{odd_column}}={user.number})', "odd_cell")
        )

    # The copies stand on each row, so that sorting takes them along.
    odd = given("odd_column", "Odd column", Shape.POINT, lambda _: notes.odd_columns)
    group = [replace(inputs.GROUP, title=m.grouping.heading)] * m.grouped
    left = compose.table(sheet, FIRST_ROW, visible, [RECORD_NUMBER, odd, *group])
    sheet.place(inputs.HEADERS, FIRST_ROW, left, style="header")
    scored = sheet.place(SCORED, FIRST_ROW + 1, left)
    end = left + m.width
    for user in (each for each in m.columns if each.role != "column"):
        copy = replace(user_step(user), name=f"copy_of_{user.name}", title=AS_WRITTEN + user.column.name)
        if user.feature is None:
            end = compose.table(sheet, FIRST_ROW, end, [copy])
        else:
            sheet.placed.append(
                Placed(copy, sheet.name, FIRST_ROW + 1, left + user.feature, "cell", worked=0)
            )
    sheet.widths |= dict.fromkeys(range(visible, end), 0)
    sheet.heights[FIRST_ROW] = max(
        compose.header_height([each.step.title], each.step.width - 2) for each in own.values()
    )
    sheet.filters, sheet.frozen = (FIRST_ROW, 0, FIRST_ROW + m.length, end - 1), (FIRST_ROW + 1, 0)
    sheet.header_row = FIRST_ROW
    compose.finish(sheet, "Data", CAPTION, FIRST_ROW + m.length, visible - 1)

    places = [own[user].left for user in m.columns if user.feature is not None]
    is_one_block = len(places) == m.width and places[-1] - places[0] == m.width - 1
    height = min(m.length + WATCHED_ROWS, MOST_ROWS - FIRST_ROW)
    return sheet, {
        "points": Area(
            sheet.name, FIRST_ROW + 1, places[0] if is_one_block else scored.left, m.length, m.width
        ),
        "all_ids": Area(sheet.name, FIRST_ROW + 1, id_column, m.length),
        **{
            user.surroundings: Area(sheet.name, FIRST_ROW, own[user].left, height)
            for user in m.columns
            if user.role != "column"
        },
    }
