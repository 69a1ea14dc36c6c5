"""The first sheet: one sentence on what was found, and the flagged rows with a place to review each."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from lofsheet.arrays import Array
from lofsheet.wording import count
from lofsheet.workbook.layouts.values import data
from lofsheet.workbook.layouts.values.data import Notes, ReportStep
from lofsheet.workbook.layouts.values.model import ReportModel, UserColumn
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.sheet import Highlight, Sheet, Validation
from lofsheet.workbook.sheets import compose
from lofsheet.workbook.sheets.summary import THRESHOLD_RULE
from lofsheet.workbook.step import given
from lofsheet.workbook.steps import inputs, status

FINDING, LEVEL, COUNTED_GROUP = Shape("finding"), Shape("level"), Shape("counted_group")
REVIEWS = {"Status": 14, "Comment": 24}
STATUSES = ["To check", "Explained", "Error", "Corrected"]
ABOUT = (
    "LOF says how much lonelier a row is than the rows most like it: about 1 is typical. Odd is not the same as wrong. "
    "Orange marks the cell that makes a row odd, and Evidence has the calculation."
)
TABLES_ROW, WIDEST_COLUMN, WHY_WIDTH = 3, 28, 70
ALL_COLUMNS_WIDTH = 115
"""What a printed page has left for the user's own."""
TWO_PAGES = 7.2
"""Their height in points, for each character of the width that is shrunk to fit a landscape page."""
ROUNDING = 1e-9


def flagged(m: ReportModel) -> Array:
    return np.asarray(data.flags(m) == "yes")


def headline_parts(m: ReportModel) -> tuple[str, str, str]:
    """The words after a count of one, after any other count, and after the number that the list leaves out."""
    like = f"the {'rows' if m.reference is None else 'reference rows'} most like them{' in their group' * m.grouped}"
    of = f" of {count(int((m.scored | m.unmatched).sum()), 'row')}"
    return (
        f"{of} stands out from {like.replace('them', 'it').replace('their', 'its')}.",
        f"{of} stand out from {like}.",
        " more are on Data.",
    )


def headline(m: ReportModel) -> str:
    total, (one, many, more) = int(flagged(m).sum()), headline_parts(m)
    unlisted = total - int(flagged(m)[m.findings].sum())
    return f"{total}{one if total == 1 else many}" + f" Beyond those listed, {unlisted}{more}" * (
        unlisted > 0
    )


def headline_formula(m: ReportModel) -> str:
    one, many, more = headline_parts(m)
    unlisted = '{flagged}-SUMPRODUCT(--({finding_flag:all}="yes"))'
    beyond = f'IF({unlisted}>0," Beyond those listed, "&({unlisted})&"{more}","")'
    return f'{{flagged}}&IF({{flagged}}=1,"{one}","{many}")&{beyond}'


FLAGGED = ReportStep(
    "flagged",
    "Rows flagged",
    Shape.ONE,
    'SUMPRODUCT(--({flag:all}="yes"))',
    lambda m: flagged(m).sum(),
    style="count",
)
HEADLINE = ReportStep("headline", "Result", Shape.ONE, headline_formula, headline, style="heading")
LEVELS: ReportStep = given("level", "Or at", LEVEL, lambda m: m.levels, "number")
LEVEL_COUNT = ReportStep(
    "level_count",
    "Rows flagged",
    LEVEL,
    lambda m: (
        f"SUMPRODUCT(--({{lof:all}}>{{level}}+{ROUNDING:.0E}))"
        + f"+{m.unmatched.sum()}" * bool(m.unmatched.any())
    ),
    lambda m: (m.scores > m.levels[:, None] + ROUNDING).sum(axis=1) + m.unmatched.sum(),
    style="count",
)


def in_groups(m: ReportModel) -> Array:
    return np.asarray(m.grouping.labels == m.counted_groups[:, None])


GROUP_NAME: ReportStep = given("counted_group", "Group", COUNTED_GROUP, lambda m: m.counted_groups, "number")
GROUP_COUNTS = (
    ReportStep(
        "group_flagged", "Flagged", COUNTED_GROUP, 'SUMPRODUCT(--({group:all}={counted_group}),--({flag:all}="yes"))',
        lambda m: (in_groups(m) & flagged(m)).sum(axis=1), style="count",
    ),
    ReportStep("group_rows", "Of rows", COUNTED_GROUP, None, lambda m: in_groups(m).sum(axis=1), style="count"),
)  # fmt: skip
ELSEWHERE = ReportStep(
    "flagged_elsewhere", "All other groups", Shape.ONE, "{flagged}-SUM({group_flagged:all})",
    lambda m: flagged(m).sum() - (in_groups(m) & flagged(m)).sum(), style="count",
)  # fmt: skip


def lines(m: ReportModel) -> Array:
    return np.argsort(m.on_sheet)[m.findings] + 1


NUMBER: ReportStep = given("finding_number", "No.", FINDING, lambda m: m.findings + 1)
LINE = ReportStep("finding_line", "Line", FINDING, "MATCH({finding_number},{record_number:all},0)", lines)
ROW = ReportStep(
    "finding_row", "Row on Data", FINDING, "{finding_line}+ROW({record_number:own_top})-1",
    lambda m: lines(m) + m.first_row,
)  # fmt: skip
LINK = ReportStep(
    "finding_link", "On Data", FINDING, 'HYPERLINK("#Data!A"&{finding_row},"Row "&{finding_row})',
    lambda m: np.array([f"Row {line + m.first_row}" for line in lines(m)], dtype=object), style="link", width=13,
)  # fmt: skip


def looked_up(step: ReportStep) -> ReportStep:
    """A column of Data, for the findings."""
    cell = f"INDEX({{{step.name}:all}},{{finding_line}})"
    return ReportStep(
        f"finding_{step.name}", step.title, FINDING, f'IF({cell}="","",{cell})', lambda m: step.values(m)[lines(m) - 1],
        style=step.style.replace("label", "prose"), width=min(step.width, WIDEST_COLUMN),
    )  # fmt: skip


def review_step(heading: str, values: Array) -> ReportStep:
    return given(
        f"finding_{heading.lower()}",
        heading,
        FINDING,
        lambda m: values[m.findings],
        "input_prose",
        REVIEWS[heading],
    )


def findings_sheet(
    m: ReportModel, title: str, remark: str, notes: Notes, reviews: Mapping[str, Array]
) -> Sheet:
    """`reviews` has a value for each record, by heading."""
    sheet = Sheet("Findings", grid=False, wraps=True)
    has_rest = (
        m.grouped
        and not np.isin(
            m.grouping.labels[m.scored | m.unmatched].astype(str), m.counted_groups.astype(str)
        ).all()
    )
    top = TABLES_ROW + max(len(m.levels) + 2, len(m.counted_groups) + 1 + has_rest) + 3
    shown = {user: looked_up(data.user_step(user)) for user in m.columns if user.on_findings}
    squeeze = min(1, ALL_COLUMNS_WIDTH / sum(step.width for step in shown.values()))
    shown = {user: replace(step, width=step.width * squeeze) for user, step in shown.items()}
    flag = replace(looked_up(data.FLAG), width=10)
    why = given("finding_why", "Why", FINDING, lambda _: notes.reasons[m.findings], "prose", WHY_WIDTH)
    review = [review_step(name, reviews[name]) for name in REVIEWS]
    end = compose.table(
        sheet, top, 0, [LINK, replace(looked_up(data.LOF), width=13), flag, *shown.values(), why, *review]
    )
    odd = given("finding_odd_column", "Odd column", FINDING, lambda _: notes.odd_columns[m.findings])
    hidden_end = compose.table(sheet, top, end, [NUMBER, LINE, ROW, odd])
    sheet.widths |= dict.fromkeys(range(end, hidden_end), 0)
    fit_rows(sheet, m, top, [why, *review, *shown.values()])
    add_rules(sheet, shown, review[0])
    add_counts(sheet, m, end - 3, has_rest=has_rest)

    sheet.write(0, 0, title, "title")
    sheet.place(HEADLINE, 1, 0)
    sheet.place(status.BANNER, 2, 0, linked=True)
    heights = np.cumsum([sheet.heights[top + 1 + line] for line in range(len(m.findings))])
    room = TWO_PAGES * compose.width_of(sheet, 0, end - 1) - (top + 6) * compose.LINE_HEIGHT
    printed = max(1, int(np.count_nonzero(heights <= room)))
    cut = f" Only the first {printed} print, to keep to two pages." * (printed < len(m.findings))
    about = " ".join(filter(None, [ABOUT, remark])) + cut
    sheet.write(top - 2, 0, about, "caption")
    compose.stretch(sheet, top - 2, 0, len(about), end - 1)
    sheet.heights |= {0: 24, 1: 20, top - 1: 6}
    sheet.merged |= {(1, 0): end - 1, (2, 0): end - 1}
    sheet.filters, sheet.header_row = (top, 0, top + len(m.findings), hidden_end - 1), top
    sheet.print_to = top + printed, end - 1
    return sheet


def fit_rows(sheet: Sheet, m: ReportModel, top: int, steps: list[ReportStep]) -> None:
    """A spreadsheet does not fit a row to wrapped text that comes from a formula."""
    texts = [(step.values(m).tolist(), step.width) for step in steps]
    for line in range(len(m.findings)):
        sizes = [
            compose.text_height(len(cells[line]), width)
            for cells, width in texts
            if isinstance(cells[line], str)
        ]
        sheet.heights[top + 1 + line] = max([compose.LINE_HEIGHT + 2, *sizes])


def add_rules(sheet: Sheet, shown: Mapping[UserColumn, ReportStep], status: ReportStep) -> None:
    first, *_, last = sheet.block(LINK), *map(sheet.block, shown.values())
    sheet.highlights += [
        Highlight(
            sheet.block(step), f'AND({{finding_flag}}="yes",{{finding_odd_column}}={user.number})', "odd_cell"
        )
        for user, step in shown.items()
        if user.role == "measured"
    ]
    sheet.highlights.append(
        Highlight(first, '{finding_flag}="no"', "faint", replace(last, left=last.left + 1))
    )
    sheet.validations.append(
        Validation(sheet.block(status), {"validate": "list", "source": STATUSES, "show_error": False})
    )


def add_counts(sheet: Sheet, m: ReportModel, groups_left: int, *, has_rest: bool) -> None:
    """The live threshold above some others, and the groups with the most findings."""
    sheet.write_rows(TABLES_ROW, 0, [["Threshold", FLAGGED.title]], "header_soft")
    sheet.validations.append(Validation(sheet.place(inputs.THRESHOLD, TABLES_ROW + 1, 0), THRESHOLD_RULE))
    sheet.place(FLAGGED, TABLES_ROW + 1, 1)
    sheet.write(TABLES_ROW + 1, 2, "Change the yellow cell to flag more rows or fewer.", "note")
    sheet.place(LEVELS, TABLES_ROW + 2, 0)
    sheet.place(LEVEL_COUNT, TABLES_ROW + 2, 1)
    if not len(m.counted_groups):
        return
    sheet.write_rows(
        TABLES_ROW, groups_left, [[step.title for step in (GROUP_NAME, *GROUP_COUNTS)]], "header_soft"
    )
    for left, step in enumerate((GROUP_NAME, *GROUP_COUNTS), groups_left):
        sheet.place(step, TABLES_ROW + 1, left)
    if has_rest:
        sheet.write(
            row := TABLES_ROW + 1 + len(m.counted_groups), groups_left, ELSEWHERE.title, "strip_title"
        )
        sheet.place(ELSEWHERE, row, groups_left + 1)
