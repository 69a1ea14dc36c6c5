"""The user's own rows: the numbers that are scored, and their other columns beside the scores."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lofsheet.tables.table import Column
from lofsheet.wording import label
from lofsheet.workbook import theme
from lofsheet.workbook.model import Model
from lofsheet.workbook.ranked import RankedModel
from lofsheet.workbook.sheet import Sheet
from lofsheet.workbook.sheets import compose
from lofsheet.workbook.sheets.compose import FIRST_ROW
from lofsheet.workbook.step import AnyStep
from lofsheet.workbook.steps import inputs
from lofsheet.xlsx.addresses import MOST_ROWS, Area

SPILL_ROWS, SAMPLE = 2000, 300


def start_data_sheet(m: Model, *, editable: bool = False) -> Sheet:
    """The groups, ids and numbers. More columns can follow before `finish_table`."""
    sheet = Sheet("Data", elastic=True)
    left = compose.table(sheet, FIRST_ROW, 0, [replace(inputs.GROUP, title=m.grouping.heading)] * m.grouped)
    sheet.place(inputs.ID_HEADING, FIRST_ROW, left)
    sheet.place(inputs.IDS, FIRST_ROW + 1, left, style=None if editable else "label")
    sheet.widen(left, id_width(m))
    sheet.place(inputs.HEADERS, FIRST_ROW, left + 1, style=None if editable else "header")
    sheet.place(inputs.POINTS, FIRST_ROW + 1, left + 1, style=None if editable else "number")
    sheet.widen(left + 1, compose.feature_width(m) + 2, m.width)
    sheet.heights[FIRST_ROW] = compose.header_height(m.inputs.headers, compose.feature_width(m))
    sheet.frozen = FIRST_ROW + 1, left + 1
    return sheet


def id_width(m: Model) -> float:
    return max(compose.label_width(m), compose.fitting_width([m.inputs.id_heading], 10, 28))


def add_notes(sheet: Sheet, m: RankedModel, fills: Sequence[Column]) -> None:
    """Why a row has a gap, and the numbers that were filled in, which tells them from the user's own."""
    note = replace(inputs.NOTE, width=compose.fitting_width(m.worked.notes, 8))
    compose.table(sheet, FIRST_ROW, compose.free_column(sheet), [note])
    add_columns(sheet, FIRST_ROW, fills, "index")


def add_scores(sheet: Sheet, m: Model, steps: Sequence[AnyStep], beside: Sequence[Column]) -> None:
    """`steps` are a score, a rank and a flag."""
    left = compose.free_column(sheet)
    compose.table(sheet, FIRST_ROW, left, steps)
    add_columns(sheet, FIRST_ROW, beside)
    sheet.widen(left + 1, 10)
    sheet.widen(left + 2, 12)
    compose.highlight_outliers(sheet, steps[2], steps[0], steps[2])
    sheet.filters = FIRST_ROW, 0, FIRST_ROW + m.length, compose.free_column(sheet) - 1


def column_look(column: Column, style: str = "cell") -> tuple[str, float]:
    """The style and width that suit one of the user's columns."""
    values = column.values
    ends = [np.fmin.reduce(values), np.fmax.reduce(values)] if values.dtype.kind in "fiu" else []
    sample = [value for value in (*values[:: len(values) // SAMPLE + 1].tolist(), *ends) if label(value)]
    is_text = 2 * sum(isinstance(value, str) for value in sample) > len(sample)
    shown = (
        sample if is_text else [f"{value:,.2f} " if isinstance(value, float) else value for value in sample]
    )
    width = max(compose.fitting_width(shown, 10, 60), compose.fitting_width(column.name.split(), 10) + 2)
    return theme.formatted("label" if is_text else style, column.number_format), width


def add_columns(sheet: Sheet, row: int, columns: Sequence[Column], style: str = "cell") -> None:
    for left, column in enumerate(columns, compose.free_column(sheet)):
        own_style, width = column_look(column, style)
        compose.heading(sheet, row, left, column.name, width, own_style)
        sheet.write_column(row + 1, left, column.values, own_style)


def finish_table(sheet: Sheet, caption: str, lines: int) -> Sheet:
    sheet.header_row = FIRST_ROW
    return compose.finish(sheet, sheet.name, caption, FIRST_ROW + lines, compose.free_column(sheet) - 1)


def data_area(m: Model, data: Sheet) -> dict[str, Area]:
    points = data.block(inputs.POINTS)
    height = min(m.length + SPILL_ROWS, MOST_ROWS - points.top)
    return {inputs.DATA_AREA: Area(data.name, points.top, points.left, height, m.width + 1)}
