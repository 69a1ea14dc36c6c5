"""The constants of the automatic preparation, each under the sentence that says what it does."""

import numpy as np

from lofsheet.workbook.model import Model
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.sheet import FIRST_ROW, Sheet
from lofsheet.workbook.sheets import compose
from lofsheet.workbook.step import Step, given

CAPTION = (
    "What the scaling auto does to a row before it is measured, in this order. Python fitted these constants to the "
    "data as first written."
)
SENTENCES = {
    "unit": "A value x first becomes ASINH(x / unit), so that it is compared by ratio. With a unit of 0 it stays "
    "as it is.",
    "center": "Then this, the median, is subtracted.",
    "spread": "The result is divided by this. A column with a spread of 0 does not vary, and adds nothing.",
    "limit": "No scaled value counts as farther from 0 than this.",
    "weights": "Each column is then replaced by the sum of all the row's scaled values times these weights, so that "
    "a value counts by how badly it fits the rest of its row.",
    "floor": "No reachability is less than this, so that a row beside a dense heap is not odd.",
}
"""By the fields of `Constants`."""


def constant(field: str, name: str, title: str, shape: Shape) -> Step:
    caption = SENTENCES[field]
    return given(name, title, shape, lambda m: getattr(m.inputs.constants, field), "number", caption=caption)


UNIT = constant("unit", "log_unit", "Unit of the logarithm", Shape.GROUP_FEATURE)
CENTER = constant("center", "center", "Center", Shape.GROUP_FEATURE)
SPREAD = constant("spread", "fitted_spread", "Spread", Shape.GROUP_FEATURE)
LIMIT = constant("limit", "limit", "Limit", Shape.ONE)
WEIGHTS = constant("weights", "weights", "Decorrelation", Shape("weight", "feature"))
FLOOR = constant("floor", "floor", "Floor", Shape.GROUP)


def preparation_sheets(m: Model) -> list[Sheet]:
    """One sheet, or none for a workbook without constants."""
    if m.inputs.constants is None:
        return []
    sheet = Sheet("Preparation", grid=False)
    last_row, columns = add_constants(sheet, m, FIRST_ROW), int(m.features.sum())
    return [compose.finish(sheet, "Preparation", CAPTION, last_row, columns, banner=False)]


def append_preparation(sheet: Sheet, m: Model) -> None:
    """The same, under what a finished sheet has."""
    if m.inputs.constants and sheet.print_to:
        row = sheet.print_to[0]
        sheet.write(row, 0, "Preparation", "title")
        sheet.heights[row] = 24
        compose.say(sheet, row + 1, CAPTION, "caption")
        sheet.print_to = add_constants(sheet, m, row + FIRST_ROW), max(sheet.widths)


def add_constants(sheet: Sheet, m: Model, row: int) -> int:
    """Returns the next free row."""
    assert m.inputs.constants is not None
    headers = m.inputs.headers[m.inputs.constants.columns]
    groups = m.grouping.names.tolist() if m.grouped else ["All rows"]
    weighed = [
        ": ".join(filter(None, [group, name])) if name else ""
        for group in m.grouping.names
        for name in m.inputs.headers
    ]
    sheet.widen(0, compose.fitting_width([*groups, *headers], 16, 50))
    sheet.widen(1, compose.feature_width(m) + 2, m.width)
    for step in (UNIT, CENTER, SPREAD, LIMIT, *[WEIGHTS] * m.is_decorrelated, FLOOR):
        sheet.write(row, 0, step.title, "heading")
        compose.say(sheet, row + 1, step.caption, "caption")
        row += 2
        if step.shape.columns == "feature":
            sheet.write_rows(row, 0, [["", *headers]], "header")
            compose.fit_features(sheet, m, row, 1)
            row += 1
        names = {"one": ["All rows"], "group": groups, "weight": weighed}[step.shape.rows]
        sheet.write_column(row, 0, np.array(names, dtype=object), "label")
        sheet.place(step, row, 1)
        row += len(names) + 1
    return row
