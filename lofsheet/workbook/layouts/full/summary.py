"""The first sheet: the settings, the ranked list and the charts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lofsheet.wording import label
from lofsheet.workbook.layout import Extras
from lofsheet.workbook.layouts.full import data
from lofsheet.workbook.layouts.full import ranked_list as ranked
from lofsheet.workbook.layouts.full.model import FullModel
from lofsheet.workbook.sheet import Chart, Series, Sheet
from lofsheet.workbook.sheets import compose
from lofsheet.workbook.step import AnyStep
from lofsheet.workbook.steps import inputs, ranking, status

ABOUT = "LOF asks whether a row lies in a sparser place than its neighbors do: about 1 is typical, and higher is odder."
STATUS_ROW, VALUE_COLUMN = 2, 2
SHORTEST_LIST, LONGEST_LIST = 20, 100
CHART_GAP, SCORES_HEIGHT, CHART_COLUMNS, ROW_PIXELS = 10, 260, 8, 20


def summary_sheet(
    m: FullModel,
    extras: Extras,
    caption: str,
    *,
    editable: Sequence[AnyStep] = (),
    naming: Sequence[AnyStep] = (),
    all_rows_on: str | None = None,
) -> Sheet:
    """The threshold and the `editable` settings are yellow. If another sheet has all rows, this has the top."""
    sheet, editable = Sheet("Summary", grid=False, wraps=True, elastic=True), [inputs.THRESHOLD, *editable]
    settings = dict.fromkeys([*inputs.SCORING_SETTINGS, *editable])
    top = STATUS_ROW + len(settings) + 4
    lines = (
        int(np.clip(m.result.outliers.sum() + 5, SHORTEST_LIST, LONGEST_LIST)) if all_rows_on else m.length
    )
    last = add_list(sheet, m, top, lines, naming, whole=not all_rows_on)

    sheet.write(STATUS_ROW, 0, status.STATUS.title, "heading")
    sheet.highlight(sheet.place(status.STATUS, STATUS_ROW, VALUE_COLUMN), status.IS_OK, "fine")
    sheet.merged[STATUS_ROW, VALUE_COLUMN], sheet.heights[STATUS_ROW] = last, 2 * compose.LINE_HEIGHT
    for row, step in enumerate(settings, STATUS_ROW + 1):
        sheet.write(row, 0, step.title)
        sheet.place(step, row, VALUE_COLUMN, style="" if step in editable else "number")
        note = compose.sentences(step.caption, extras.remarks.get(step.name))
        compose.paragraph(sheet, row, VALUE_COLUMN + 1, last, note, "side_note")
    sheet.validate(inputs.THRESHOLD, compose.THRESHOLD_RULE)

    sheet.place(ranking.HEADLINE, top - 2, 0)
    sheet.merged[top - 2, 0] = last
    everything = all_rows_on and f"The top of the ranking. {all_rows_on} has every row."
    if note := compose.sentences(everything, extras.remarks.get("")):
        compose.paragraph(sheet, top - 1, 0, last, note, "caption")

    sheet.widths[last + 1], sheet.header_row = 2, top
    sheet.charts = charts(m, last + 2)
    chart_rows = (sheet.charts[-1].below + sheet.charts[-1].height) // ROW_PIXELS
    printed = max(top + min(lines, data.printed_lines(m)), chart_rows + 1), last + 1 + CHART_COLUMNS
    return compose.finish(sheet, extras.title, f"{ABOUT} {caption}", *printed, banner=False)


def add_list(
    sheet: Sheet, m: FullModel, top: int, lines: int, naming: Sequence[AnyStep], *, whole: bool
) -> int:
    """The whole ranking has room for the charted columns and the LRD too. Returns its last column."""
    named = replace(ranked.LABEL, title=label(m.inputs.id_heading))
    steps = [ranked.RANK, named, ranked.LOF, ranked.FLAG, *[ranked.GROUP] * m.grouped, *naming]
    # A large table's charts need more of the ranking than is listed, so it is kept out of sight.
    column = compose.table(sheet, top, 0, steps, () if whole else steps, lines)
    sheet.widths[1] = compose.id_width(m)
    if whole:
        for title, values in ranked.CHART_AXES:
            sheet.place(title, top, column)
            sheet.place(values, top + 1, column)
            sheet.widen(column, compose.feature_width(m))
            column += 1
        column = compose.table(sheet, top, column, [ranked.LRD])
        sheet.heights[top] = compose.header_height(m.inputs.headers, compose.feature_width(m))
    compose.table(sheet, top, column, [ranked.REASON], height=lines)
    sheet.widen(column, 44 if whole else 80)
    # A spreadsheet does not fit a row to wrapped text that comes from a formula.
    for row, reason in enumerate(ranked.REASON.values(m)[:lines], top + 1):
        if reason:
            sheet.heights[row] = compose.text_height(len(reason), sheet.widths[column])
    compose.highlight_outliers(sheet, ranked.FLAG, ranked.RANK, ranked.FLAG)
    return column


def rank_axis(m: FullModel) -> dict[str, int]:
    """Left to itself, a short axis has ticks at half ranks."""
    return {"min": 0, "major_unit": 1} if m.length <= 20 else {"min": 0}


def charts(m: FullModel, column: int) -> list[Chart]:
    on_a_line = m.features.sum() == 1
    ordinary = Series("Ordinary", *ranked.ORDINARY[:2], "ordinary")
    outliers = Series("Outlier", *ranked.OUTLIERS[:2], "outlier")
    scores = (
        Series("Ordinary", ranked.PLOTTED_PLACE, ranked.ORDINARY[2], "ordinary"),
        Series("Outlier", ranked.PLOTTED_PLACE, ranked.OUTLIERS[2], "outlier"),
        Series("Threshold", ranked.PLOTTED_PLACE, ranked.THRESHOLD_LINE, "threshold"),
    )
    sampled = " (the top, and a sample of the rest)" if m.row_count("rank") < m.scored.sum() else ""
    axes = ranked.ACROSS_TITLE, None if on_a_line else ranked.UP_TITLE
    height = 170 if on_a_line else 290
    second = height + 2 * CHART_GAP
    third = second + SCORES_HEIGHT + CHART_GAP
    titles = "Place in the ranking", "LOF (log scale)"
    scales = rank_axis(m), {"log_base": 2, "crossing": "min"}
    return [
        Chart(0, column, f"The data{sampled}", (ordinary, outliers), *axes, height, CHART_GAP),
        Chart(0, column, "Scores against the threshold", scores, *titles, SCORES_HEIGHT, second, *scales),
        # One far outlier squashes everything else into a corner of the first chart.
        Chart(0, column, "Close-up, without the outliers", (ordinary,), *axes, height - 30, third),
    ]
