"""The Compare sheet: three definitions of "outlier" on the same rows."""

from dataclasses import replace

from lofsheet.analysis.comparison import METHODS
from lofsheet.workbook.layouts.matrix import compare
from lofsheet.workbook.model import Model
from lofsheet.workbook.sheet import Chart, Highlight, Series, Sheet
from lofsheet.workbook.sheets import compose
from lofsheet.workbook.sheets.compose import FIRST_ROW
from lofsheet.workbook.steps import lof, ranking
from lofsheet.workbook.steps.isolation import COMPARISON

PICK_COLUMN = 2
CHART_ROWS = 18


def compare_sheet(m: Model) -> Sheet:
    sheet = Sheet("Compare", grid=False)
    top = FIRST_ROW + len(METHODS) + 4
    k_title = "k-distance / its group's mean" if m.grouped else "k-distance"
    k_distance = replace(compare.COMPARED_K_DISTANCE, title=k_title, width=15)
    scores: list[compare.MatrixStep] = [k_distance, lof.LOF, compare.ISOLATION]
    steps = [step for pair in zip(scores, compare.RANKS, strict=True) for step in pair]
    left = compose.point_table(sheet, m, top, steps, [lof.LOF, ranking.RANK])
    end = left + 1
    sheet.widen(left, 26)  # room for what each method asks
    sheet.frozen = (0, 0)
    sheet.widen(1, 10)
    sheet.widen(PICK_COLUMN, compose.label_width(m))
    sheet.widen(PICK_COLUMN + 1, compose.feature_width(m))
    for score, rank in zip(scores, compare.RANKS, strict=True):
        sheet.highlights.append(
            Highlight(sheet.block(score), f"{{{rank.name}}}=1", "outlier", sheet.block(rank))
        )

    sheet.place(compare.VERDICT, FIRST_ROW, 0)
    compose.stretch(
        sheet, FIRST_ROW, 0, len(compare.DISAGREE) + 3 * int(compose.label_width(m)), through=end - 1
    )
    sheet.write_rows(FIRST_ROW + 1, 0, [["Method", ""]], "header_left")
    sheet.write(FIRST_ROW + 1, PICK_COLUMN, "Puts first", "header")
    sheet.place(ranking.ACROSS_TITLE, FIRST_ROW + 1, PICK_COLUMN + 1, linked=True)
    sheet.merged[FIRST_ROW + 1, 0] = 1
    sheet.heights[FIRST_ROW + 1] = compose.header_height(m.inputs.headers, compose.feature_width(m))
    for row, (method, (_, name, value)) in enumerate(
        zip(METHODS, compare.TOP_PICKS, strict=True), FIRST_ROW + 2
    ):
        sheet.write(row, 0, method.name, "label")
        sheet.place(name, row, PICK_COLUMN)
        sheet.place(value, row, PICK_COLUMN + 1)
        sheet.write(row, PICK_COLUMN + 2, f"It asks: {method.asks}", "note")
    note = sheet.place(compare.ISOLATION_NOTE, top - 1, 0)
    sheet.merged[top - 1, 0] = end - 1
    sheet.highlights.append(Highlight(note, 'LEFT({isolation_note},5)="STALE"', "outlier"))

    by_k_distance, by_lof, by_isolation = compare.PLOTTED_RANKS
    series = (
        Series("k-distance", by_lof, by_k_distance, "k_distance"),
        Series("Isolation Forest", by_lof, by_isolation, "isolation"),
        Series("Same rank as LOF", by_lof, by_lof, "threshold"),
    )
    sheet.widths[end] = 2
    title, axis = "Off the line, the methods disagree", compose.rank_axis(m)
    sheet.charts.append(
        Chart(0, end + 1, title, series, "Rank by LOF", "Rank by the other method", 340, 10, axis, axis)
    )
    last_row = max(top + compose.printed_lines(m), CHART_ROWS)
    return compose.finish(sheet, "Three definitions of an outlier", COMPARISON, last_row, end + 8)
