"""The constants of the automatic preparation, each under the sentence that says what it does."""

import numpy as np

from lofsheet.workbook.model import Model
from lofsheet.workbook.sheet import Sheet
from lofsheet.workbook.sheets import compose
from lofsheet.workbook.steps import prepared

CAPTION = (
    "What the scaling auto does to a row before it is measured, in this order. Python fitted these constants to the "
    "data as first written."
)


def preparation_sheets(m: Model, beneath: Sheet | None = None) -> list[Sheet]:
    """One sheet; none for a workbook without constants, or if they go `beneath` what another sheet has."""
    if m.inputs.constants is None:
        return []
    sheet, row = Sheet("Preparation", grid=False), compose.FIRST_ROW
    if beneath and beneath.print_to:
        sheet, row = beneath, beneath.print_to[0] + 3
        sheet.write(row - 3, 0, "Preparation", "title")
        sheet.heights[row - 3] = 24
        compose.say(sheet, row - 2, CAPTION, "caption")
    headers = m.inputs.headers[m.inputs.constants.columns]
    groups = m.grouping.names if m.grouped else np.array(["All rows"], dtype=object)
    sheet.widen(0, compose.fitting_width([*groups, *headers], 16, 50))
    sheet.widen(1, compose.feature_width(m) + 2, m.width)
    steps = [
        prepared.UNIT,
        prepared.CENTER,
        prepared.SPREAD,
        prepared.LIMIT,
        prepared.WEIGHTS,
        prepared.FLOOR,
    ]
    for step in steps:
        if step is prepared.WEIGHTS and not m.is_decorrelated:
            continue
        sheet.write(row, 0, step.title, "heading")
        compose.say(sheet, row + 1, step.caption, "caption")
        row += 2
        if step.shape.columns == "feature":
            sheet.write_rows(row, 0, [["", *headers]], "header")
            sheet.heights[row] = compose.header_height(headers, compose.feature_width(m))
            row += 1
        weighed = [
            ": ".join(filter(None, [group, name])) if name else ""
            for group in m.grouping.names
            for name in m.inputs.headers
        ]
        names = {"one": ["All rows"], "group": groups.tolist(), "weight": weighed}[step.shape.rows]
        sheet.write_column(row, 0, np.array(names, dtype=object), "label")
        sheet.place(step, row, 1)
        row += len(names) + 1
    if sheet is beneath:
        sheet.print_to = row, max(*sheet.widths)
        return []
    return [compose.finish(sheet, "Preparation", CAPTION, row, len(headers), banner=False)]
