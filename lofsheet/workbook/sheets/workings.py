"""The hidden sheet: checks, sorting and chart data, none of which is part of LOF."""

from collections.abc import Collection, Iterable

from lofsheet.workbook.model import Model
from lofsheet.workbook.sheet import Sheet
from lofsheet.workbook.sheets.parts import FIRST_ROW
from lofsheet.workbook.step import Step

CAPTION = "Input checks, sorting and chart data. No step of LOF is here. The #N/A cells keep spare rows off the charts."


def workings_sheet(m: Model, steps: Iterable[Step], elsewhere: Collection[str]) -> Sheet:
    """Each of `steps` that has no home `elsewhere`, side by side."""
    sheet = Sheet("Workings", hidden=True)
    sheet.write(0, 0, "Workings", "title")
    sheet.write(1, 0, CAPTION)
    column = 0
    for step in steps:
        if step.name not in elsewhere:
            sheet.write(FIRST_ROW, column, step.title, "header")
            sheet.place(step, FIRST_ROW + 1, column, style="cell")
            column += m.width if step.shape.columns == "feature" else 1
    sheet.widen(0, 14, column)
    sheet.heights.update({0: 24, FIRST_ROW: 48})
    return sheet
