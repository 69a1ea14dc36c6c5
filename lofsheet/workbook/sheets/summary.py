"""The first sheet: the settings, the ranked list and the charts."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from lofsheet.wording import label
from lofsheet.workbook.model import AUTO_K, Model
from lofsheet.workbook.sheet import Chart, Highlight, Series, Sheet, Validation
from lofsheet.workbook.sheets import parts
from lofsheet.workbook.step import Step
from lofsheet.workbook.steps import checks, health, inputs, plotted, ranking

CAPTIONS = {
    "matrix": "Everything is live: change a yellow cell here or on Data, and every sheet follows.",
    "neighbors": "Every step is a formula, over neighbor lists that Python chose. The yellow threshold is live. "
    "Any other edit makes the lists stale, and the status says so.",
    "values": "The scores are stored values. Only the yellow threshold and the flags are live.",
}
ABOUT = "LOF asks whether a row lies in a sparser place than its neighbors do: about 1 is typical, and higher is odder."
STATUS_ROW, VALUE_COLUMN = 2, 2
SHORTEST_LIST, LONGEST_LIST = 20, 100
CHART_GAP, CHART_COLUMNS, ROW_PIXELS = 10, 8, 20


def summary_sheet(m: Model, title: str, remarks: Mapping[str, str]) -> Sheet:
    """`remarks` adds to a setting's caption, by its name; the one named "" goes above the list."""
    sheet = Sheet("Summary", grid=False, wraps=True)
    live = m.layout == "matrix"
    settings = [*inputs.SCORING_SETTINGS, inputs.THRESHOLD]
    if live and m.features.sum() not in (1, 2):
        settings += [inputs.CHART_ACROSS, inputs.CHART_UP]
    top = STATUS_ROW + len(settings) + 4
    lines = m.height("rank") if live else int(np.clip(m.flags.sum() + 5, SHORTEST_LIST, LONGEST_LIST))
    end = add_list(sheet, m, top, lines)

    sheet.write(STATUS_ROW, 0, health.STATUS.title, "heading")
    status = sheet.place(health.STATUS, STATUS_ROW, VALUE_COLUMN)
    sheet.merged[STATUS_ROW, VALUE_COLUMN], sheet.heights[STATUS_ROW] = end - 1, 2 * parts.LINE_HEIGHT
    sheet.highlights.append(Highlight(status, f'{{status}}="{health.OK}"', "fine"))
    for row, step in enumerate(settings, STATUS_ROW + 1):
        add_setting(sheet, m, row, step)
        caption = " ".join(filter(None, [step.caption, remarks.get(step.name)]))
        sheet.write(row, VALUE_COLUMN + 1, caption, "side_note")
        parts.stretch(sheet, row, VALUE_COLUMN + 1, len(caption), end - 1)

    sheet.place(ranking.HEADLINE, top - 2, 0)
    sheet.merged[top - 2, 0] = end - 1
    everything = (
        ""
        if live
        else f"The top of the ranking. {'Data' if m.layout == 'values' else 'Results'} has every row."
    )
    if note := " ".join(filter(None, [everything, remarks.get("")])):
        sheet.write(top - 1, 0, note, "caption")
        parts.stretch(sheet, top - 1, 0, len(note), end - 1)

    sheet.widths[end], sheet.header_row = 2, top
    sheet.charts = charts(m, end + 1)
    chart_rows = (sheet.charts[-1].below + sheet.charts[-1].height) // ROW_PIXELS
    last_row = max(top + min(lines, parts.printed_lines(m)), chart_rows + 1)
    return parts.finish(
        sheet, title, f"{ABOUT} {CAPTIONS[m.layout]}", last_row, end + CHART_COLUMNS, banner=False
    )


def add_list(sheet: Sheet, m: Model, top: int, lines: int) -> int:
    live = m.layout == "matrix"
    named = replace(ranking.RANKED_LABEL, title=label(m.given["id_heading"]))
    steps = [ranking.RANKED_RANK, named, ranking.RANKED_LOF, ranking.RANKED_FLAG]
    steps += [ranking.RANKED_GROUP] if m.grouped else []
    # A large table's charts need more of the ranking than is listed, so it is kept out of sight.
    column = parts.table(sheet, top, 0, steps, () if live else steps, lines)
    sheet.widths[1] = max(parts.label_width(m), parts.fitting_width([named.title], 10, 28))
    if live:
        for step, heading in (
            (ranking.RANKED_ACROSS, ranking.ACROSS_TITLE),
            (ranking.RANKED_UP, ranking.UP_TITLE),
        ):
            sheet.place(heading, top, column)
            sheet.place(step, top + 1, column)
            sheet.widen(column, parts.feature_width(m))
            column += 1
        column = parts.table(sheet, top, column, [ranking.RANKED_LRD])
        sheet.heights[top] = parts.header_height(m.given["headers"], parts.feature_width(m))
    end = parts.table(sheet, top, column, [ranking.RANKED_REASON], height=lines)
    sheet.widen(column, 44 if live else 80)
    # A spreadsheet does not fit a row to wrapped text that comes from a formula.
    for row, reason in enumerate(ranking.ranked_reasons(m)[:lines], top + 1):
        if reason:
            sheet.heights[row] = parts.text_height(len(reason), sheet.widths[column])
    parts.highlight_outliers(sheet, ranking.RANKED_FLAG, ranking.RANKED_RANK, ranking.RANKED_FLAG)
    return end


def add_setting(sheet: Sheet, m: Model, row: int, step: Step) -> None:
    sheet.write(row, 0, step.title)
    if m.layout != "matrix" and step is not inputs.THRESHOLD:
        sheet.place(step, row, VALUE_COLUMN, style="number")
        return
    placed = sheet.place(step, row, VALUE_COLUMN)
    if step in checks.CHOICES:
        sheet.validations.append(
            Validation(placed, {"validate": "list", "source": list(checks.CHOICES[step])})
        )
    elif step is inputs.THRESHOLD:
        rule = {
            "validate": "decimal",
            "criteria": ">",
            "value": 0,
            "error_message": "Type a number above 0, such as 1.5.",
        }
        sheet.validations.append(Validation(placed, rule))
    elif step is inputs.K and m.grouped:
        allowed = f'IF(ISNUMBER({{k}}),AND({{k}}>=1,{{k}}=INT({{k}})),{{k}}="{AUTO_K}")'
        message = f"Type a whole number from 1, or {AUTO_K} to suit each group's size."
        sheet.validations.append(
            Validation(placed, {"validate": "custom", "formula": allowed, "error_message": message})
        )
    elif step is inputs.K:
        rule = {"validate": "integer", "criteria": "between", "minimum": 1, "maximum": m.length - 1}
        message = "Type a whole number, from 1 up to one less than the number of rows."
        sheet.validations.append(Validation(placed, {**rule, "error_message": message}))
    else:
        sheet.validations.append(Validation(placed, {}, checks.COLUMN_NAME))


def charts(m: Model, column: int) -> list[Chart]:
    on_a_line = m.features.sum() == 1
    ordinary = Series("Ordinary", *plotted.ORDINARY[:2], "ordinary")
    outliers = Series("Outlier", *plotted.OUTLIERS[:2], "outlier")
    scores = (
        Series("Ordinary", plotted.PLOTTED_PLACE, plotted.ORDINARY[2], "ordinary"),
        Series("Outlier", plotted.PLOTTED_PLACE, plotted.OUTLIERS[2], "outlier"),
        Series("Threshold", plotted.PLOTTED_PLACE, plotted.THRESHOLD_LINE, "threshold"),
    )
    sampled = " (the top, and a sample of the rest)" if m.height("rank") < m.scored.sum() else ""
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
            parts.rank_axis(m),
            {"log_base": 2, "crossing": "min"},
        ),
        # One far outlier squashes everything else into a corner of the first chart.
        Chart(
            0, column, "Close-up, without the outliers", (ordinary,), *axes, height - 30, CHART_GAP + third
        ),
    ]
