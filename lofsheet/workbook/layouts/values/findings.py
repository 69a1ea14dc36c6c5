"""The first sheet: one sentence on what was found, and the flagged rows with a place to review each."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from lofsheet.arrays import Array
from lofsheet.tables.table import REVIEWED, Table
from lofsheet.wording import count
from lofsheet.workbook.layout import Extras
from lofsheet.workbook.layouts.values import data
from lofsheet.workbook.layouts.values.model import ReportModel, ReportStep, UserColumn
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.sheet import Sheet
from lofsheet.workbook.sheets import compose
from lofsheet.workbook.step import Template, given, selected
from lofsheet.workbook.steps import inputs, status

FINDING, LEVEL, COUNTED_GROUP = Shape("finding"), Shape("level"), Shape("counted_group")
REVIEWS = {"Status": 14, "Comment": 24}
STATUSES = ["To check", "Explained", "Error", "Corrected"]
ABOUT = (
    "LOF says how much lonelier a row is than the rows most like it: about 1 is typical. Odd is not the same as wrong. "
    "Orange marks the cell that makes a row odd, and Evidence has the calculation."
)
TABLES_ROW, WIDEST_COLUMN = 3, 28
ALL_COLUMNS_WIDTH = 115
"""What a printed page has left for the user's own."""
TWO_PAGES = 7.2
"""Their height in points, for each character of the width that is shrunk to fit a landscape page."""
ROUNDING = 1e-9


def headline_parts(m: ReportModel) -> tuple[str, str, str]:
    """The words after a count of one, after any other count, and after the number that the list leaves out."""
    like = f"the {'rows' if m.reference is None else 'reference rows'} most like them{' in their group' * m.grouped}"
    of = f" of {count(int(m.judged.sum()), 'row')}"
    one = like.replace("them", "it").replace("their", "its")
    return f"{of} stands out from {one}.", f"{of} stand out from {like}.", " more are on Data."


def headline(m: ReportModel) -> str:
    total, (one, many, more) = int(m.result.outliers.sum()), headline_parts(m)
    unlisted = total - int(m.result.outliers[m.findings].sum())
    beyond = f" Beyond those listed, {unlisted}{more}" if unlisted else ""
    return f"{total}{one if total == 1 else many}{beyond}"


def headline_formula(m: ReportModel) -> str:
    one, many, more = headline_parts(m)
    unlisted = '{flagged}-SUMPRODUCT(--({finding_flag:all}="yes"))'
    beyond = f'IF({unlisted}>0," Beyond those listed, "&({unlisted})&"{more}","")'
    return f'{{flagged}}&IF({{flagged}}=1,"{one}","{many}")&{beyond}'


def tally(
    name: str, title: str, shape: Shape, formula: Template[ReportModel], rows: Callable[[ReportModel], Array]
) -> ReportStep:
    """A count of the records that `rows` marks."""
    return ReportStep(name, title, shape, formula, lambda m: rows(m).sum(axis=-1), style="count")


def level_formula(m: ReportModel) -> str:
    unmatched = m.result.unmatched.sum()
    return f"SUMPRODUCT(--({{lof:all}}>{{level}}+{ROUNDING:.0E}))" + (f"+{unmatched}" if unmatched else "")


def above_levels(m: ReportModel) -> Array:
    return np.asarray((m.result.scores > m.levels[:, None] + ROUNDING) | m.result.unmatched)


def in_groups(m: ReportModel) -> Array:
    return np.asarray(m.grouping.labels == m.counted_groups[:, None])


def uncounted(m: ReportModel) -> Array:
    """The records in groups that have no line of their own."""
    return np.asarray(~in_groups(m).any(axis=0))


HEADLINE = ReportStep("headline", "Result", Shape.ONE, headline_formula, headline, style="heading")
_IS_FLAGGED = '--({flag:all}="yes")'
FLAGGED = tally(
    "flagged", "Rows flagged", Shape.ONE, f"SUMPRODUCT({_IS_FLAGGED})", lambda m: m.result.outliers
)
LEVELS: ReportStep = given("level", "Or at", LEVEL, lambda m: m.levels, "number")
LEVEL_COUNT = tally("level_count", FLAGGED.title, LEVEL, level_formula, above_levels)
GROUP_NAME: ReportStep = given("counted_group", "Group", COUNTED_GROUP, lambda m: m.counted_groups, "number")
_IN_GROUP = f"SUMPRODUCT(--({{group:all}}={{counted_group}}),{_IS_FLAGGED})"
GROUP_COUNTS = (
    GROUP_NAME,
    tally("group_flagged", "Flagged", COUNTED_GROUP, _IN_GROUP, lambda m: in_groups(m) & m.result.outliers),
    tally("group_rows", "Of rows", COUNTED_GROUP, None, in_groups),
)
_ELSEWHERE = "{flagged}-SUM({group_flagged:all})"
ELSEWHERE = tally(
    "flagged_elsewhere", "All other groups", Shape.ONE, _ELSEWHERE, lambda m: uncounted(m) & m.result.outliers
)


def lines(m: ReportModel) -> Array:
    return np.argsort(m.on_sheet)[m.findings] + 1


def links(m: ReportModel) -> Array:
    return np.array([f"Row {row}" for row in ROW.values(m)], dtype=object)


NUMBER: ReportStep = given("finding_number", "No.", FINDING, lambda m: m.findings + 1)
LINE = ReportStep("finding_line", "Line", FINDING, "MATCH({finding_number},{record_number:all},0)", lines)
_ROW = "{finding_line}+ROW({record_number:own_top})-1"
_LINK = 'HYPERLINK("#Data!A"&{finding_row},"Row "&{finding_row})'
ROW = ReportStep("finding_row", "Row on Data", FINDING, _ROW, lambda m: lines(m) + m.first_row)
LINK = ReportStep("finding_link", "On Data", FINDING, _LINK, links, style="link")
WHY = replace(selected("finding", data.REASON, FINDING, NUMBER.values), is_input=True, style="prose")
ODD_COLUMN = replace(selected("finding", data.ODD_COLUMN, FINDING, NUMBER.values), is_input=True)


def looked_up(step: ReportStep) -> ReportStep:
    """A column of Data, for the findings."""
    cell = f"INDEX({{{step.name}:all}},{{finding_line}})"
    found = selected("finding", step, FINDING, lines).written(f'IF({cell}="","",{cell})')
    return replace(found, style=step.style.replace("label", "prose"), width=min(step.width, WIDEST_COLUMN))


def reviews_of(table: Table, heading: str) -> Array:
    """What an earlier report had for each record, under one of `REVIEWS`."""
    earlier = (each.values.astype(object) for each in table.columns if each.name == heading + REVIEWED)
    return next(earlier, np.full(len(table.rows), None))


def review_step(heading: str, width: float) -> ReportStep:
    def values(m: ReportModel) -> Array:
        return reviews_of(m.result.table, heading)[m.findings]

    return given(f"finding_{heading.lower()}", heading, FINDING, values, "input_prose", width=width)


def findings_sheet(m: ReportModel, extras: Extras) -> Sheet:
    sheet = Sheet("Findings", grid=False, wraps=True)
    has_rest = m.grouped and bool((uncounted(m) & m.judged).any())
    top = TABLES_ROW + max(len(m.levels) + 2, len(m.counted_groups) + 1 + has_rest) + 3
    shown = {user: looked_up(data.user_step(user)) for user in m.columns if user.on_findings}
    squeeze = min(1, ALL_COLUMNS_WIDTH / sum(step.width for step in shown.values()))
    shown = {user: replace(step, width=step.width * squeeze) for user, step in shown.items()}
    score, flag = replace(looked_up(data.LOF), width=13), replace(looked_up(data.FLAG), width=10)
    reviews = [review_step(*each) for each in REVIEWS.items()]
    end = compose.table(sheet, top, 0, [LINK, score, flag, *shown.values(), WHY, *reviews])
    hidden_end = compose.table(sheet, top, end, [NUMBER, LINE, ROW, ODD_COLUMN])
    sheet.widths |= dict.fromkeys(range(end, hidden_end), 0)
    fit_rows(sheet, m, top, [WHY, *reviews, *shown.values()])
    add_rules(sheet, shown, reviews[0])
    add_counts(sheet, m, end - 3, has_rest=has_rest)

    sheet.write(0, 0, extras.title, "title")
    sheet.place(HEADLINE, 1, 0)
    sheet.place(status.BANNER, 2, 0, linked=True)
    heights = np.cumsum([sheet.heights[top + 1 + line] for line in range(len(m.findings))])
    room = TWO_PAGES * compose.width_of(sheet, 0, end - 1) - (top + 6) * compose.LINE_HEIGHT
    printed = max(1, int(np.count_nonzero(heights <= room)))
    cut = f" Only the first {printed} print, to keep to two pages." * (printed < len(m.findings))
    about = compose.sentences(ABOUT, extras.remarks.get("")) + cut
    compose.paragraph(sheet, top - 2, 0, end - 1, about, "caption")
    sheet.heights |= {0: 24, 1: 20, top - 1: 6}
    sheet.merged |= {(1, 0): end - 1, (2, 0): end - 1}
    compose.add_filter(sheet, top, len(m.findings))
    sheet.print_to = top + printed, end - 1
    return sheet


def fit_rows(sheet: Sheet, m: ReportModel, top: int, steps: list[ReportStep]) -> None:
    """A spreadsheet does not fit a row to wrapped text that comes from a formula."""
    sheet.heights |= dict.fromkeys(range(top + 1, top + 1 + len(m.findings)), compose.LINE_HEIGHT + 2)
    for step in steps:
        for row, cell in enumerate(step.values(m).tolist(), top + 1):
            if isinstance(cell, str):
                sheet.heights[row] = max(sheet.heights[row], compose.text_height(len(cell), step.width))


def add_rules(sheet: Sheet, shown: Mapping[UserColumn, ReportStep], review: ReportStep) -> None:
    for user, step in shown.items():
        if user.role == "measured":
            is_odd = f'AND({{finding_flag}}="yes",{{finding_odd_column}}={user.number})'
            sheet.highlight(sheet.block(step), is_odd, "odd_cell")
    sheet.highlight(sheet.block(LINK), '{finding_flag}="no"', "faint", sheet.block(WHY))
    sheet.validate(review, {"validate": "list", "source": STATUSES, "show_error": False})


def add_counts(sheet: Sheet, m: ReportModel, groups_left: int, *, has_rest: bool) -> None:
    """The live threshold above some others, and the groups with the most findings."""
    sheet.write_rows(TABLES_ROW, 0, [["Threshold", FLAGGED.title]], "header_soft")
    sheet.place(inputs.THRESHOLD, TABLES_ROW + 1, 0)
    sheet.validate(inputs.THRESHOLD, compose.THRESHOLD_RULE)
    sheet.place(FLAGGED, TABLES_ROW + 1, 1)
    sheet.write(TABLES_ROW + 1, 2, "Change the yellow cell to flag more rows or fewer.", "note")
    sheet.place(LEVELS, TABLES_ROW + 2, 0)
    sheet.place(LEVEL_COUNT, TABLES_ROW + 2, 1)
    if not len(m.counted_groups):
        return
    sheet.write_rows(TABLES_ROW, groups_left, [[step.title for step in GROUP_COUNTS]], "header_soft")
    for left, step in enumerate(GROUP_COUNTS, groups_left):
        sheet.place(step, TABLES_ROW + 1, left)
    if has_rest:
        compose.strip(sheet, TABLES_ROW + 1 + len(m.counted_groups), groups_left + 1, ELSEWHERE)
