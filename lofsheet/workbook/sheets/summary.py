"""The first sheet: the settings, the ranked list and the charts."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lofsheet.wording import label
from lofsheet.workbook.layout import Extras
from lofsheet.workbook.ranked import RankedModel
from lofsheet.workbook.sheet import Chart, Highlight, Series, Sheet, Validation
from lofsheet.workbook.sheets import compose
from lofsheet.workbook.step import AnyStep
from lofsheet.workbook.steps import inputs, plotted, ranking, status

ABOUT = "LOF asks whether a row lies in a sparser place than its neighbors do: about 1 is typical, and higher is odder."
STATUS_ROW, VALUE_COLUMN = 2, 2
SHORTEST_LIST, LONGEST_LIST = 20, 100
CHART_GAP, CHART_COLUMNS, ROW_PIXELS = 10, 8, 20


THRESHOLD_RULE: dict[str, Any] = {
    "validate": "decimal",
    "criteria": ">",
    "value": 0,
    "error_message": "Type a number above 0, such as 1.5.",
}


def summary_sheet(
    m: RankedModel,
    extras: Extras,
    caption: str,
    *,
    editable: Sequence[AnyStep] = (),
    naming: Sequence[AnyStep] = (),
    all_rows_on: str | None = None,
) -> Sheet:
    """The threshold and the `editable` settings are yellow. If another sheet has all rows, this has the top."""
    sheet, remarks = Sheet("Summary", grid=False, wraps=True, elastic=True), extras.remarks
    settings = dict.fromkeys([*inputs.SCORING_SETTINGS, inputs.THRESHOLD, *editable])
    top = STATUS_ROW + len(settings) + 4
    lines = int(np.clip(m.flags.sum() + 5, SHORTEST_LIST, LONGEST_LIST)) if all_rows_on else m.length
    end = add_list(sheet, m, top, lines, naming, whole=not all_rows_on)

    sheet.write(STATUS_ROW, 0, status.STATUS.title, "heading")
    cell = sheet.place(status.STATUS, STATUS_ROW, VALUE_COLUMN)
    sheet.merged[STATUS_ROW, VALUE_COLUMN], sheet.heights[STATUS_ROW] = end - 1, 2 * compose.LINE_HEIGHT
    sheet.highlights.append(Highlight(cell, f'{{status}}="{status.OK}"', "fine"))
    for row, step in enumerate(settings, STATUS_ROW + 1):
        sheet.write(row, 0, step.title)
        sheet.place(
            step, row, VALUE_COLUMN, style=None if step in (inputs.THRESHOLD, *editable) else "number"
        )
        note = " ".join(filter(None, [step.caption, remarks.get(step.name)]))
        sheet.write(row, VALUE_COLUMN + 1, note, "side_note")
        compose.stretch(sheet, row, VALUE_COLUMN + 1, len(note), end - 1)
    sheet.validations.append(Validation(sheet.block(inputs.THRESHOLD), THRESHOLD_RULE))

    sheet.place(ranking.HEADLINE, top - 2, 0)
    sheet.merged[top - 2, 0] = end - 1
    everything = all_rows_on and f"The top of the ranking. {all_rows_on} has every row."
    if note := " ".join(filter(None, [everything, remarks.get("")])):
        sheet.write(top - 1, 0, note, "caption")
        compose.stretch(sheet, top - 1, 0, len(note), end - 1)

    sheet.widths[end], sheet.header_row = 2, top
    sheet.charts = charts(m, end + 1)
    chart_rows = (sheet.charts[-1].below + sheet.charts[-1].height) // ROW_PIXELS
    last_row = max(top + min(lines, compose.printed_lines(m)), chart_rows + 1)
    return compose.finish(
        sheet, extras.title, f"{ABOUT} {caption}", last_row, end + CHART_COLUMNS, banner=False
    )


def add_list(
    sheet: Sheet, m: RankedModel, top: int, lines: int, naming: Sequence[AnyStep], *, whole: bool
) -> int:
    """The whole ranking has room for the charted columns and the LRD too."""
    named = replace(ranking.RANKED_LABEL, title=label(m.inputs.id_heading))
    steps: list[AnyStep] = [ranking.RANKED_RANK, named, ranking.RANKED_LOF, ranking.RANKED_FLAG]
    steps += [ranking.RANKED_GROUP] if m.grouped else []
    steps += naming
    # A large table's charts need more of the ranking than is listed, so it is kept out of sight.
    column = compose.table(sheet, top, 0, steps, () if whole else steps, lines)
    sheet.widths[1] = max(compose.label_width(m), compose.fitting_width([named.title], 10, 28))
    if whole:
        for step, heading in (
            (ranking.RANKED_ACROSS, ranking.ACROSS_TITLE),
            (ranking.RANKED_UP, ranking.UP_TITLE),
        ):
            sheet.place(heading, top, column)
            sheet.place(step, top + 1, column)
            sheet.widen(column, compose.feature_width(m))
            column += 1
        column = compose.table(sheet, top, column, [ranking.RANKED_LRD])
        sheet.heights[top] = compose.header_height(m.inputs.headers, compose.feature_width(m))
    end = compose.table(sheet, top, column, [ranking.RANKED_REASON], height=lines)
    sheet.widen(column, 44 if whole else 80)
    # A spreadsheet does not fit a row to wrapped text that comes from a formula.
    for row, reason in enumerate(ranking.RANKED_REASON.values(m)[:lines], top + 1):
        if reason:
            sheet.heights[row] = compose.text_height(len(reason), sheet.widths[column])
    compose.highlight_outliers(sheet, ranking.RANKED_FLAG, ranking.RANKED_RANK, ranking.RANKED_FLAG)
    return end


def charts(m: RankedModel, column: int) -> list[Chart]:
    on_a_line = m.features.sum() == 1
    ordinary = Series("Ordinary", *plotted.ORDINARY[:2], "ordinary")
    outliers = Series("Outlier", *plotted.OUTLIERS[:2], "outlier")
    scores = (
        Series("Ordinary", plotted.PLOTTED_PLACE, plotted.ORDINARY[2], "ordinary"),
        Series("Outlier", plotted.PLOTTED_PLACE, plotted.OUTLIERS[2], "outlier"),
        Series("Threshold", plotted.PLOTTED_PLACE, plotted.THRESHOLD_LINE, "threshold"),
    )
    sampled = " (the top, and a sample of the rest)" if m.row_count("rank") < m.scored.sum() else ""
    axes = ranking.ACROSS_TITLE, None if on_a_line else ranking.UP_TITLE
    height = 170 if on_a_line else 290
    second, third = height + CHART_GAP, height + 260 + 2 * CHART_GAP
    return [
        Chart(0, column, f"The data{sampled}", (ordinary, outliers), *axes, height, CHART_GAP),
        Chart(
            0,
            column,
            "Scores against the threshold",
            scores,
            "Place in the ranking",
            "LOF (log scale)",
            260,
            CHART_GAP + second,
            compose.rank_axis(m),
            {"log_base": 2, "crossing": "min"},
        ),
        # One far outlier squashes everything else into a corner of the first chart.
        Chart(
            0, column, "Close-up, without the outliers", (ordinary,), *axes, height - 30, CHART_GAP + third
        ),
    ]
