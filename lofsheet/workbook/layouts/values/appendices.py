"""The report's sheets of stored facts: possible duplicates, charts, and the reference."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lofsheet.analysis.reasons import telling_columns
from lofsheet.analysis.result import Result
from lofsheet.arrays import Ints
from lofsheet.tables.table import Column
from lofsheet.wording import count
from lofsheet.workbook import theme
from lofsheet.workbook.layouts.values.data import ReportStep
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.sheet import Chart, Sheet, StoredSeries
from lofsheet.workbook.sheets import compose, data
from lofsheet.workbook.sheets.compose import FIRST_ROW
from lofsheet.workbook.step import given
from lofsheet.xlsx.addresses import Area

MOST_DUPLICATES, MOST_CHARTS, MOST_DOTS, CHART_HEIGHT, CHART_COLUMNS, CHART_ROWS = 10_000, 6, 400, 290, 8, 15
DUPLICATES = (
    "Records that agree in every column but their id, and so may have been entered twice. LOF does not look for these. "
    "Rows that only share an amount are not listed."
)
CHARTS = "Each row against the others%s, as first written. Crosses are flagged rows, and dots a sample of the rest."
REFERENCE_POINTS: ReportStep = given(
    "reference_points", "As scored", Shape("reference", "feature"), lambda m: m.among.points, "cell"
)
REFERENCE_GROUP: ReportStep = given(
    "reference_group", "Group", Shape("reference"), lambda m: m.among.grouping.labels
)


def duplicates_sheet(sets: Sequence[Ints], columns: Sequence[Column]) -> Sheet:
    sheet, sizes = Sheet("Duplicates"), [len(each) for each in sets]
    rows = np.concatenate(sets)[:MOST_DUPLICATES]
    compose.heading(sheet, FIRST_ROW, 0, "Set", 8, "number")
    sheet.write_column(FIRST_ROW + 1, 0, np.repeat(np.arange(1, len(sets) + 1), sizes)[: len(rows)], "index")
    data.add_columns(sheet, FIRST_ROW, [replace(column, values=column.values[rows]) for column in columns])
    sheet.frozen, sheet.header_row = (FIRST_ROW + 1, 0), FIRST_ROW
    sheet.filters = FIRST_ROW, 0, FIRST_ROW + len(rows), len(columns)
    cut = f" These are the first {len(rows):,} of {count(sum(sizes), 'row')}." * (sum(sizes) > len(rows))
    return compose.finish(sheet, "Possible duplicates", DUPLICATES + cut, FIRST_ROW + len(rows), len(columns))


def charts_sheet(result: Result) -> Sheet:
    """A chart for each of the groups with the most findings. One measured column is drawn against the scores."""
    sheet, table, columns = Sheet("Charts", grid=False), result.table, telling_columns(result)
    groups = sorted(result.groups, key=lambda group: -result.outliers[group.members].sum())[:MOST_CHARTS]
    x, y = table.points[:, columns[0]], table.points[:, columns[1]] if len(columns) > 1 else result.scores
    titles = table.measured[columns[0]], table.measured[columns[1]] if len(columns) > 1 else "LOF"
    left = 2 * CHART_COLUMNS + 1
    for place, group in enumerate(groups):
        rows, series = group.members[np.isfinite(y[group.members])], []
        for name, style, chosen in (
            ("Ordinary", "ordinary", ~result.outliers[rows]),
            ("Flagged", "outlier", result.outliers[rows]),
        ):
            if len(drawn := rows[chosen][:: chosen.sum() // MOST_DOTS + 1]):
                sheet.write_rows(FIRST_ROW, left, np.column_stack([x[drawn], y[drawn]]))
                series.append(
                    StoredSeries(
                        name, Area(sheet.name, FIRST_ROW, left, len(drawn), 2), x[drawn], y[drawn], style
                    )
                )
                left += 2
        # Beside one huge value, a plain axis would show the rest as one dot.
        axes = [{"log_base": 10, "crossing": "min"} if is_lopsided(each[rows]) else {} for each in (x, y)]
        row, column = FIRST_ROW + place // 2 * CHART_ROWS, place % 2 * CHART_COLUMNS
        sheet.charts.append(
            Chart(row, column, group.name or "All rows", tuple(series), *titles, CHART_HEIGHT, 0, *axes)
        )
    sheet.widen(0, theme.CHART_WIDTH / 7 / CHART_COLUMNS, 2 * CHART_COLUMNS + 1)
    sheet.widths |= dict.fromkeys(range(2 * CHART_COLUMNS + 1, left), 0)
    within = " of its group" * bool(
        table.groups
    ) + f", for the {len(groups)} groups with the most findings" * (len(groups) < len(result.groups))
    last_row = FIRST_ROW + (len(groups) + 1) // 2 * CHART_ROWS
    return compose.finish(sheet, "Charts", CHARTS % within, last_row, min(len(groups), 2) * CHART_COLUMNS - 1)


def is_lopsided(values: np.ndarray) -> bool:
    return bool(len(values) and values.min() > 0 and values.max() / 20 > np.median(values))


def reference_sheet(columns: Sequence[Column], *, grouped: bool) -> tuple[Sheet, dict[str, Area]]:
    """The reference's own columns for `build`, and its numbers as they were scored for `verify`."""
    sheet = Sheet("Reference", hidden=True)
    sheet.write(0, 0, "The table that Data was scored against", "title")
    compose.table(sheet, FIRST_ROW, 0, [REFERENCE_GROUP] * grouped)
    sheet.widen(0, 10)
    data.add_columns(sheet, FIRST_ROW, columns)
    sheet.place(REFERENCE_POINTS, FIRST_ROW + 1, len(columns) + 2)
    height = len(columns[0].values) + 1 if columns else 1
    return sheet, {"reference_table": Area(sheet.name, FIRST_ROW, 1, height, max(len(columns), 1))}
