"""The Data sheet: the user's table as they had it, the scores beside it, and a hidden copy to notice edits by."""

from dataclasses import replace

from lofsheet.core.ranking import FLAG_DIGITS
from lofsheet.tables.table import AS_WRITTEN, WHY
from lofsheet.workbook.layouts.values.model import ReportModel, ReportStep, UserColumn
from lofsheet.workbook.model import Model, padded
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.sheet import FIRST_ROW, Sheet
from lofsheet.workbook.sheets import compose
from lofsheet.workbook.step import given
from lofsheet.workbook.steps import inputs, lof, ranking, status
from lofsheet.xlsx.addresses import MOST_ROWS, Area

CAPTION = (
    "Your table with each row's score, to sort and filter freely. The scores are stored, and the flags follow the "
    "threshold on Findings. After an edit, run lofsheet build on this file."
)
STALE = "STALE: Data was edited, and these results do not follow edits. Undo it, or run lofsheet build on this file."
WATCHED_ROWS, ALL_CHANGES = 2000, "changes"


def as_sorted(step: ReportStep) -> ReportStep:
    """A step of the records, in the order that Data has them now."""
    return replace(step, values=lambda m: step.values(m)[m.on_sheet])


def user_step(user: UserColumn) -> ReportStep:
    column, (style, width) = user.column, compose.column_look(user.column)
    return as_sorted(given(user.name, column.name, Shape.POINT, lambda _: column.values, style, width=width))


LOF = replace(as_sorted(lof.LOF), formula=None, style="short_score", width=10)
RANK = replace(as_sorted(ranking.RANK), width=10)
FLAG = replace(as_sorted(ranking.FLAG), title="Flagged?", width=12).written(
    f'IF(ISNUMBER({{lof}}),IF(ROUND({{lof}}-{{threshold}},{FLAG_DIGITS})>0,"yes","no"),"yes")'
)
BEST_K = as_sorted(ReportStep("record_k", "At k", Shape.POINT, None, lambda m: m.result.best_k, width=10))
REASON: ReportStep = given("why", WHY, Shape.POINT, lambda m: padded(m.reasons, m.length), "label", width=70)
ODD_COLUMN: ReportStep = given("odd_column", "Odd column", Shape.POINT, lambda m: m.odd_columns)
RECORD_NUMBER: ReportStep = given("record_number", "No.", Shape.POINT, lambda m: m.on_sheet + 1)
SCORED = as_sorted(given("original", "As scored", Shape.POINT_FEATURE, lambda m: m.points, "cell"))
K_RANGE: tuple[ReportStep, ...] = (
    given("last_k", "Last k", Shape.ONE, lambda m: m.inputs.k_range and m.inputs.k_range[-1]),
    given("step_of_k", "Step of k", Shape.ONE, lambda m: m.inputs.k_range and m.inputs.k_range.step),
)


def changes(user: UserColumn) -> ReportStep:
    """How a column differs from its copy. A blank equals 0, so filled cells are counted too, and added rows."""
    now, then = f"{{{user.name}:all}}", f"{{copy_of_{user.name}:all}}"
    added = f"ABS(COUNTA({user.surroundings})-1-COUNTA({now}))"
    formula = f"SUMPRODUCT(--({now}<>{then}))+ABS(COUNTA({now})-COUNTA({then}))+{added}"
    return ReportStep(
        f"changes_in_{user.name}", f"Changes in {user.column.name}", Shape.ONE, formula, lambda _: 0
    )


def status_formula(m: Model) -> str:
    edited = f"SUM({ALL_CHANGES})+{{settings_edited}}>0,ROWS({{record_number:all}})<>{m.length}"
    return status.stale_if(f"IFERROR(OR({edited}),TRUE)", STALE)


STATUS = status.STATUS.written(status_formula)


def data_sheet(m: ReportModel) -> tuple[Sheet, dict[str, Area]]:
    """With the named ranges that are no step's."""
    sheet, watched = Sheet("Data"), [user for user in m.columns if user.role != "column"]
    compose.table(sheet, FIRST_ROW, 0, [*map(user_step, m.columns)])
    own = dict(zip(m.columns, sheet.placed, strict=True))
    results = [LOF, *[BEST_K] * bool(m.inputs.k_range), RANK, FLAG, REASON]
    visible = compose.table(sheet, FIRST_ROW, len(own), results)
    compose.highlight_outliers(sheet, FLAG, LOF, FLAG)
    for user in (each for each in m.columns if each.number in m.odd_columns):
        sheet.highlight(own[user], f'AND({{flag}}="yes",{{odd_column}}={user.number})', "odd_cell")

    # The copies stand on each row, so that sorting takes them along.
    group = [replace(inputs.GROUP, title=m.grouping.heading)] * m.grouped
    left = compose.table(sheet, FIRST_ROW, visible, [RECORD_NUMBER, ODD_COLUMN, *group])
    sheet.place(inputs.HEADERS, FIRST_ROW, left, style="header")
    sheet.place(SCORED, FIRST_ROW + 1, left)
    end = left + m.width
    for user in watched:
        copy = replace(own[user].step, name=f"copy_of_{user.name}", title=AS_WRITTEN + user.column.name)
        if user.feature is None:
            end = compose.table(sheet, FIRST_ROW, end, [copy])
        else:
            sheet.name_cells(copy, FIRST_ROW + 1, left + user.feature)
    sheet.widths |= dict.fromkeys(range(visible, end), 0)
    steps = [each.step for each in own.values()]
    sheet.heights[FIRST_ROW] = max(compose.header_height([step.title], step.width - 2) for step in steps)
    sheet.frozen = FIRST_ROW + 1, 0
    compose.add_filter(sheet, FIRST_ROW, m.length)
    compose.finish(sheet, "Data", CAPTION, FIRST_ROW + m.length, visible - 1)

    places = [own[user].left for user in m.columns if user.feature is not None]
    is_one_block = len(places) == m.width and places[-1] - places[0] == m.width - 1
    height = min(m.length + WATCHED_ROWS, MOST_ROWS - FIRST_ROW)
    return sheet, {
        "points": Area(sheet.name, FIRST_ROW + 1, places[0] if is_one_block else left, m.length, m.width),
        "all_ids": Area(sheet.name, FIRST_ROW + 1, m.id_column, m.length),
        **{user.surroundings: Area(sheet.name, FIRST_ROW, own[user].left, height) for user in watched},
    }
