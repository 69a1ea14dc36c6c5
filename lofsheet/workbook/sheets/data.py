"""The user's own rows: the numbers that are scored, and their other columns beside the scores."""

from collections.abc import Sequence

from lofsheet.tables.table import Column
from lofsheet.workbook.addresses import MOST_ROWS, area
from lofsheet.workbook.model import Model
from lofsheet.workbook.sheet import Highlight, Sheet, Validation
from lofsheet.workbook.sheets import parts
from lofsheet.workbook.sheets.parts import FIRST_ROW
from lofsheet.workbook.steps import checks, inputs, lesson, ranking, records

CAPTIONS = {
    "matrix": "Type or paste numbers into the yellow cells: a row for each point and a column for each measurement. "
    "Empty rows and columns are ignored. A gap stops the calculation, unless the row's Note says why it is left out.",
    "neighbors": "The numbers that were scored. Editing or sorting them makes the neighbor lists stale, "
    "so sort and filter on Results instead.",
    "values": "Every row with its score. Sort and filter freely. The scores are stored values and do not follow edits; "
    "the flags follow the threshold on Summary.",
}
GROUPED = " Each group has its own lines: filter them, but do not sort or delete them."
SPILL_ROWS = 2000
NUMBERS_ONLY = {
    "validate": "decimal",
    "criteria": "between",
    "minimum": -checks.LARGEST,
    "maximum": checks.LARGEST,
    "error_message": "Type a number, or leave the whole row empty.",
}


def data_sheet(m: Model, beside: Sequence[Column]) -> Sheet:
    sheet, live = Sheet("Data"), m.layout == "matrix"
    left = parts.table(sheet, FIRST_ROW, 0, [inputs.GROUP] if m.grouped else [])
    sheet.place(inputs.ID_HEADING, FIRST_ROW, left)
    sheet.place(inputs.IDS, FIRST_ROW + 1, left, style=None if live else "label")
    sheet.widen(left, max(parts.label_width(m), parts.fitting_width([m.given["id_heading"]], 10, 28)))
    sheet.place(inputs.HEADERS, FIRST_ROW, left + 1, style=None if live else "header")
    points = sheet.place(inputs.POINTS, FIRST_ROW + 1, left + 1, style=None if live else "number")
    sheet.widen(left + 1, parts.feature_width(m) + 2, m.width)
    sheet.heights[FIRST_ROW] = parts.header_height(m.given["headers"], parts.feature_width(m))
    end = left + 1 + m.width
    if m.layout != "values":
        sheet.widen(end, parts.fitting_width(m.given["excuse"], 8))
        end = parts.table(sheet, FIRST_ROW, end, [inputs.EXCUSE])
    if live:
        sheet.validations.append(Validation(points, NUMBERS_ONLY))
        sheet.highlights.append(Highlight(points, 'AND(ISTEXT({points}),{points}<>"")', "outlier"))
    if m.layout != "neighbors":
        end = add_scores(sheet, m, end, beside)
    sheet.frozen, sheet.header_row = (FIRST_ROW + 1, left + 1), FIRST_ROW
    return parts.finish(
        sheet,
        "Data",
        CAPTIONS[m.layout] + GROUPED * (live and m.grouped),
        FIRST_ROW + parts.printed_lines(m),
        end - 1,
    )


def data_area(m: Model, data: Sheet) -> str:
    points = data.block(inputs.POINTS)
    height = min(m.length + SPILL_ROWS, MOST_ROWS - points.top)
    return area(data.name, points.top, points.left, height, m.width + 1)


def results_sheet(m: Model, ids: Sequence[Column], beside: Sequence[Column]) -> Sheet:
    sheet = Sheet("Results")
    frozen = add_columns(sheet, parts.table(sheet, FIRST_ROW, 0, [records.RECORD_NUMBER]), ids, "label")
    end = add_scores(sheet, m, frozen, beside)
    sheet.frozen, sheet.header_row = (FIRST_ROW + 1, frozen), FIRST_ROW
    caption = (
        "Every row of the source with its score. Sort and filter freely: no formula depends on this sheet."
    )
    return parts.finish(sheet, "Results", caption, FIRST_ROW + m.length, end - 1)


def add_scores(sheet: Sheet, m: Model, left: int, beside: Sequence[Column]) -> int:
    steps = (lesson.LOF, ranking.RANK, ranking.FLAG) if m.layout == "values" else records.RECORDS
    end = add_columns(sheet, parts.table(sheet, FIRST_ROW, left, steps), beside, "cell")
    sheet.widen(left + 1, 10)
    sheet.widen(left + 2, 12)
    parts.highlight_outliers(sheet, steps[2], steps[0], steps[2])
    sheet.filters = FIRST_ROW, 0, FIRST_ROW + m.length, end - 1
    return end


def add_columns(sheet: Sheet, left: int, columns: Sequence[Column], style: str) -> int:
    for column in columns:
        filled = (value for value in column.values[:5000].tolist() if value is not None)
        width = max(parts.fitting_width(filled, 10, 60), parts.fitting_width(column.name.split(), 10) + 2)
        is_text = any(isinstance(value, str) for value in column.values[:5000].tolist())
        parts.heading(sheet, FIRST_ROW, left, column.name, width, "label" if is_text else style)
        sheet.write_column(FIRST_ROW + 1, left, column.values, "label" if is_text else style)
        left += 1
    return left
