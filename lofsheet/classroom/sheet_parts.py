"""Paragraphs, titles and tables of plain values, for the sheets that students and lecturers read and print."""

import textwrap
from collections.abc import Mapping, Sequence

import numpy as np

from lofsheet.arrays import Array
from lofsheet.workbook.sheet import Sheet
from lofsheet.workbook.sheets import compose

PROSE_WIDTH, NARROWEST_COLUMN, WIDEST_COLUMN, TALLEST_ROW = 88, 9, 54, 409
PADDING = 3
"""What an indent or a filter's button takes from a column's width."""


def height_of(text: str, width: float) -> float:
    """Room for every line of a text, in cells that are together `width` characters wide."""
    lines = sum(len(textwrap.wrap(line, int(width))) or 1 for line in text.split("\n"))
    return min(compose.LINE_HEIGHT * lines + 4, TALLEST_ROW)


def say(sheet: Sheet, row: int, text: str, style: str = "instruction") -> None:
    """A paragraph. Call it once the columns have their widths."""
    end = compose.say(sheet, row, text, style, PROSE_WIDTH)
    sheet.heights[row] = height_of(text, compose.width_of(sheet, 0, end))


def finish(sheet: Sheet, title: str, caption: str, last_row: int) -> Sheet:
    """Add the title and its sentence, and have the sheet print on one page."""
    end = compose.entitle(sheet, title, caption, PROSE_WIDTH)
    sheet.print_to, sheet.one_page = (last_row, max(*sheet.widths, end)), True
    return sheet


def add_table(
    sheet: Sheet,
    top: int,
    columns: Mapping[str, Sequence[object] | Array],
    *,
    decimals: str = "number",
    widest: int = WIDEST_COLUMN,
    filtered: bool = False,
) -> int:
    """Columns under their titles, each as wide as it needs. Longer text wraps. Returns the last row.

    `decimals` is the style of the numbers that are floats.
    """
    for left, (title, values) in enumerate(columns.items()):
        is_text = isinstance(values[0], str)
        width = compose.fitting_width([f"{title}  ", *(values if is_text else ())], NARROWEST_COLUMN, widest)
        style = "prose" if is_text else decimals if isinstance(values[0], float) else "number"
        sheet.write(
            top, left, title, "header_left" if is_text else "header_filtered" if filtered else "header"
        )
        sheet.write_column(top + 1, left, np.array(values, dtype=object if is_text else float), style)
        sheet.widen(left, width)
        for row, text in enumerate(map(str, values) if width == widest else (), top + 1):
            sheet.heights[row] = max(height_of(text, width - PADDING), sheet.heights.get(row, 0))
    bottom, right = top + len(values), len(columns) - 1
    if filtered:
        sheet.filters, sheet.header_row, sheet.print_to = (top, 0, bottom, right), top, (bottom, right)
    return bottom
