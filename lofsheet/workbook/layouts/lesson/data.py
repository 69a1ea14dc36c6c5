"""The first page: the data, k, the scores, a chart, and one status that says when an edit has gone too far."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from lofsheet.arrays import Array
from lofsheet.core.ranking import FLAG_DIGITS
from lofsheet.tables.table import Column
from lofsheet.wording import label, listing
from lofsheet.workbook.layouts.lesson.page import LABEL_WIDTH, STRIP_ROW, LessonPage
from lofsheet.workbook.model import OK, Model
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.sheet import Chart, LabelledPoint, Series
from lofsheet.workbook.sheets import compose
from lofsheet.workbook.step import Step, first_of
from lofsheet.workbook.steps import inputs, labels, lof, ranking, status
from lofsheet.xlsx.addresses import Area

CAPTION = (
    "LOF asks whether a point lies in a sparser place than its neighbors do: about 1 is typical, and higher is "
    "odder. Change a yellow cell, and every sheet follows."
)
FIXED = (inputs.METRIC, inputs.SCALING, inputs.RULE)
MEANINGS = {
    "euclidean": "Distance is the straight line.",
    "none": "The numbers are used as they are.",
    "ties": "All points that tie are neighbors.",
    "distinct": "Identical points count as one place.",
    "first": "A tie goes to the earlier point.",
}
OTHER_SETTINGS = "The formulas are written for one metric, scaling and rule"
INSTEAD = "use blank.xlsx (lofsheet example blank), which takes any data"
PROSE_WIDTH, CHART_HEIGHT, CHART_GAP = 70, 300, 10
WATCHED_ROWS = 2
"""Under the points, where a longer paste would land."""
SQUASHED = 0.2


def status_formula(m: Model) -> str:
    rows, columns = m.points.shape
    largest_k = "SUM({new_place:all})-1" if m.inputs.rule == "distinct" else rows - 1
    written_for = m.inputs.metric + m.inputs.scale + m.inputs.rule
    resized = f"ROWS({{points:all}})<>{rows},COLUMNS({{points:all}})<>{columns}"
    miscounted = f"COUNT({{points:all}})<>{rows * columns},COUNT({inputs.DATA_AREA})>{rows * (columns + 1)}"
    bad_k = f"IF(ISNUMBER({{k}}),OR({{k}}<1,{{k}}>{largest_k},{{k}}<>INT({{k}})),TRUE)"
    faults = {
        f"OR({resized},{miscounted})": f"Keep to {rows * columns} numbers, one in each yellow cell of the table",
        bad_k: "k must be a whole number, from 1 to one less than the number of different points",
        "MIN({k_distance_across:all})=0": "More than k points are identical, so their density is 1/0",
        "NOT(ISNUMBER({threshold}))": "The threshold must be a number",
        f'{{metric}}&{{scaling}}&{{rule}}<>"{written_for}"': OTHER_SETTINGS,
        f"OR(COUNTA({{ids:all}})<>{rows},SUMPRODUCT(--({{label:all}}={{label_across:all}}))<>{rows},"
        "ISNA({chosen}))": "Each point needs a name of its own, and Explain needs one of those",
        "SUMPRODUCT(--({lof:group}<>{lof:all}))>0": "The scores here no longer line up with the LOF sheet",
    }
    messages = {condition: f'"{fault}. Undo the edit, or {INSTEAD}."' for condition, fault in faults.items()}
    unforeseen = f'"That edit goes beyond these plain formulas. Undo it, or {INSTEAD}."'
    checked = first_of(messages, f'"{OK}"')
    return f"IFERROR({checked},{unforeseen})"


def tags(m: Model) -> Array:
    marks = np.where(m.result.outliers, " (outlier)", "")
    return np.array([label(name) + mark for name, mark in zip(m.labels, marks, strict=True)], dtype=object)


STATUS = status.STATUS.written(status_formula)
FLAG = ranking.FLAG.written(f'IF(ROUND({{lof}},{FLAG_DIGITS})>{{threshold}},"yes","no")')
THRESHOLD_LINE = Step(
    "threshold_line", "Threshold", Shape.POINT, "{threshold}", inputs.THRESHOLD.values, style="index"
)
TAG = Step("tag", "On the chart", Shape.POINT, '{ids}&IF({flag}="yes"," (outlier)","")', tags, style="index")


def data_page(page: LessonPage, remarks: Mapping[str, str], beside: Sequence[Column]) -> None:
    m, sheet, top = page.m, page.sheet, page.top
    page.prose_width = PROSE_WIDTH
    page.put(inputs.ID_HEADING, top, 0)
    page.put(inputs.IDS, top + 1, 0, style="label_soft")
    sheet.widen(0, max(LABEL_WIDTH, compose.id_width(m)))
    page.put(inputs.HEADERS, top, 1, style="header")
    page.put(inputs.POINTS, top + 1, 1)
    compose.fit_features(sheet, m, top, 1)

    left = 1 + m.width
    scores = page.column(lof.LOF, left, linked=True)
    flags = page.column(FLAG, left + 1, "A point is an outlier if its LOF is above the threshold.")
    sheet.highlight(scores, '{flag}="yes"', "outlier", flags)
    if m.width == 1:
        page.column(THRESHOLD_LINE, left + 2)
    else:
        page.column(lof.LRD, left + 2, linked=True)
        page.column(TAG, left + 3, "The point's label on the chart.")
    compose.add_columns(sheet, top, beside)
    page.bottom += WATCHED_ROWS - 1  # whatever comes next leaves one more

    row = STRIP_ROW - 1
    sheet.highlight(page.line(STATUS, row, style="heading"), status.IS_OK, "fine")
    sheet.merged[row, 1] = compose.caption_end(sheet, PROSE_WIDTH)
    sheet.heights[row] = 3 * compose.LINE_HEIGHT
    add_setting(page, inputs.K, STRIP_ROW, "How many neighbors to compare with.", remarks)
    add_setting(page, inputs.THRESHOLD, STRIP_ROW + 1, "A higher LOF marks an outlier.", remarks)
    sheet.validate(inputs.K, compose.whole_k_rule(m))
    sheet.validate(inputs.THRESHOLD, compose.THRESHOLD_RULE)


def add_setting(page: LessonPage, step: Step, row: int, caption: str, remarks: Mapping[str, str]) -> None:
    page.line(step, row)
    if note := compose.sentences(caption, remarks.get(step.name)):
        compose.say(page.sheet, row, note, "side_note", PROSE_WIDTH, 2)


def add_fixed_settings(page: LessonPage, layout: Step, remarks: Mapping[str, str]) -> None:
    for row, step in enumerate((*FIXED, layout), page.section("What these formulas are written for")):
        add_setting(page, replace(step, style="text"), row, MEANINGS.get(step.values(page.m), ""), remarks)


def watched_area(page: LessonPage) -> dict[str, Area]:
    """The points, the scores beside them and the rows beneath."""
    points = page.sheet.block(inputs.POINTS)
    area = Area(points.sheet, points.top, points.left, page.m.length + WATCHED_ROWS, page.m.width + 1)
    return {inputs.DATA_AREA: area}


def add_charts(page: LessonPage, columns: Sequence[int]) -> None:
    """One column is drawn against the scores, and more as a map of the two `columns`."""
    m, names = page.m, labels.column_names(page.m)
    left = max(compose.free_column(page.sheet), compose.caption_end(page.sheet, PROSE_WIDTH) + 1)
    page.sheet.widths[left] = 2
    on_a_line = m.width == 1
    x, y = (inputs.POINTS, columns[0]), (lof.LOF, 0) if on_a_line else (inputs.POINTS, columns[1])
    titles = names[columns[0]], "LOF" if on_a_line else names[columns[1]]

    def add(title: str, rows: Array, *more: Series) -> None:
        dots = tuple(LabelledPoint(inputs.IDS if on_a_line else TAG, row, x, y) for row in rows.tolist())
        below = CHART_GAP + len(page.sheet.charts) * (CHART_HEIGHT + CHART_GAP)
        page.sheet.charts.append(Chart(0, left + 1, title, (*dots, *more), *titles, CHART_HEIGHT, below))

    line = [Series("Threshold", inputs.POINTS, THRESHOLD_LINE, "threshold")] * on_a_line
    add("Each point's LOF, and the threshold" if on_a_line else "The points", np.arange(m.length), *line)
    drawn, rest = m.points[:, columns], np.flatnonzero(~m.result.outliers)
    if len(rest) > 1 and (np.ptp(drawn[rest], axis=0) < SQUASHED * np.ptp(drawn, axis=0)).any():
        add(f"Close-up, without {listing([label(name) for name in m.labels[m.result.outliers]], 3)}", rest)
