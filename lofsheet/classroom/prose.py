"""Paragraphs and titles on the sheets that students read and print."""

import textwrap

from lofsheet.workbook.sheet import Sheet
from lofsheet.workbook.sheets import compose

PROSE_WIDTH = 88


def height_of(text: str, width: float) -> float:
    """Room for every line of a text, in cells that are together `width` characters wide."""
    lines = sum(len(textwrap.wrap(line, int(width))) or 1 for line in text.split("\n"))
    return compose.LINE_HEIGHT * lines + 4


def say(sheet: Sheet, row: int, text: str, style: str = "instruction", column: int = 0) -> None:
    """Call it once the columns have their widths."""
    end = compose.say(sheet, row, text, style, PROSE_WIDTH, column)
    sheet.heights[row] = height_of(text, compose.width_of(sheet, column, end))


def finish(sheet: Sheet, title: str, caption: str, last_row: int) -> Sheet:
    """Add the title and its sentence, and have the sheet print on one page."""
    end = compose.entitle(sheet, title, caption, PROSE_WIDTH)
    sheet.print_to, sheet.one_page = (last_row, max(*sheet.widths, end)), True
    return sheet
