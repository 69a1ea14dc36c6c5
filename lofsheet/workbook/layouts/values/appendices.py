"""The report's sheets of stored facts: possible duplicates, charts, and the reference."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lofsheet.analysis.reasons import telling_columns
from lofsheet.analysis.result import Result
from lofsheet.arrays import Ints
from lofsheet.tables.names import fold
from lofsheet.wording import count
from lofsheet.workbook import theme
from lofsheet.workbook.layouts.values.model import ReportModel, ReportStep
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.sheet import FIRST_ROW, Chart, Sheet, StoredSeries
from lofsheet.workbook.sheets import compose
from lofsheet.workbook.step import given
from lofsheet.xlsx.addresses import Area

MOST_DUPLICATES, MOST_CHARTS, MOST_DOTS, CHART_HEIGHT, CHART_COLUMNS, CHART_ROWS = 10_000, 6, 400, 290, 8, 15
DUPLICATES = (
    "Records that agree in every column but their id, and so may have been entered twice. LOF does not look for these. "
    "Rows that only share an amount are not listed."
)
CHARTS = "Each row against the others%s, as first written. Crosses are flagged rows, and dots a sample of the rest."
REFERENCE_POINTS: ReportStep = given(
    "reference_points", "As scored", Shape("reference", "feature"), lambda m: m.pool.points, "cell"
)
REFERENCE_GROUP: ReportStep = given(
    "reference_group", "Group", Shape("reference"), lambda m: m.pool.grouping.labels
)


def duplicates_sheet(m: ReportModel, sets: Sequence[Ints]) -> Sheet:
    sheet, sizes = Sheet("Duplicates"), [len(each) for each in sets]
    rows = np.concatenate(sets)[:MOST_DUPLICATES]
    compose.heading(sheet, FIRST_ROW, 0, "Set", 8, "number")
    sheet.write_column(FIRST_ROW + 1, 0, np.repeat(np.arange(1, len(sets) + 1), sizes)[: len(rows)], "index")
    columns = [replace(user.column, values=user.column.values[rows]) for user in m.columns]
    compose.add_columns(sheet, FIRST_ROW, columns)
    compose.add_filter(sheet, FIRST_ROW, len(rows))
    sheet.frozen = FIRST_ROW + 1, 0
    cut = f" These are the first {len(rows):,} of {count(sum(sizes), 'row')}." * (sum(sizes) > len(rows))
    return compose.finish(sheet, "Possible duplicates", DUPLICATES + cut, FIRST_ROW + len(rows))


def charts_sheet(result: Result) -> Sheet:
    """A chart for each of the groups with the most findings. One measured column is drawn against the scores."""
    sheet, table, columns = Sheet("Charts", grid=False), result.table, telling_columns(result)
    groups = sorted(result.groups, key=lambda group: -result.outliers[group.members].sum())[:MOST_CHARTS]
    x, y = table.points[:, columns[0]], table.points[:, columns[1]] if len(columns) > 1 else result.scores
    titles = table.measured[columns[0]], table.measured[columns[1]] if len(columns) > 1 else "LOF"
    left = 2 * CHART_COLUMNS + 1
    for place, group in enumerate(groups):
        rows, series = group.members[np.isfinite(y[group.members])], []
        for name, style, is_flagged in ("Ordinary", "ordinary", False), ("Flagged", "outlier", True):
            chosen = rows[result.outliers[rows] == is_flagged]
            if len(drawn := chosen[:: len(chosen) // MOST_DOTS + 1]):
                sheet.write_rows(FIRST_ROW, left, np.column_stack([x[drawn], y[drawn]]))
                area = Area(sheet.name, FIRST_ROW, left, len(drawn))
                series.append(StoredSeries(name, area, x[drawn], y[drawn], style))
                left += 2
        # Beside one huge value, a plain axis would show the rest as one dot.
        axes = [{"log_base": 10, "crossing": "min"} if is_lopsided(each[rows]) else {} for each in (x, y)]
        row, column = FIRST_ROW + place // 2 * CHART_ROWS, place % 2 * CHART_COLUMNS
        name = group.name or "All rows"
        sheet.charts.append(Chart(row, column, name, tuple(series), *titles, CHART_HEIGHT, 0, *axes))
    sheet.widen(0, theme.CHART_WIDTH / 7 / CHART_COLUMNS, 2 * CHART_COLUMNS + 1)
    sheet.widths |= dict.fromkeys(range(2 * CHART_COLUMNS + 1, left), 0)
    within = " of its group" * bool(table.groups)
    within += f", for the {len(groups)} groups with the most findings" * (len(groups) < len(result.groups))
    last_row = FIRST_ROW + (len(groups) + 1) // 2 * CHART_ROWS
    return compose.finish(sheet, "Charts", CHARTS % within, last_row, min(len(groups), 2) * CHART_COLUMNS - 1)


def is_lopsided(values: np.ndarray) -> bool:
    return bool(len(values) and values.min() > 0 and values.max() / 20 > np.median(values))


def reference_sheets(m: ReportModel) -> tuple[list[Sheet], dict[str, Area]]:
    """If there is a reference, its own columns for `build`, and its numbers as they were scored for `verify`."""
    if m.reference is None:
        return [], {}
    needed = {fold(user.column.name) for user in m.columns if user.role != "column" or user.on_findings}
    columns = [column for column in m.reference.result.table.columns if fold(column.name) in needed]
    sheet = Sheet("Reference", hidden=True)
    sheet.write(0, 0, "The table that Data was scored against", "title")
    compose.table(sheet, FIRST_ROW, 0, [REFERENCE_GROUP] * m.grouped)
    sheet.widen(0, 10)
    compose.add_columns(sheet, FIRST_ROW, columns)
    sheet.place(REFERENCE_POINTS, FIRST_ROW + 1, len(columns) + 2)
    height = len(columns[0].values) + 1 if columns else 1
    return [sheet], {"reference_table": Area(sheet.name, FIRST_ROW, 1, height, max(len(columns), 1))}
