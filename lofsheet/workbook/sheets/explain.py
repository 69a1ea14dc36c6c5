"""The Explain sheet: pick a point and read its calculation."""

from lofsheet.workbook.ranked import RankedModel
from lofsheet.workbook.sheet import Highlight, Sheet, Validation
from lofsheet.workbook.sheets import compose
from lofsheet.workbook.sheets.compose import FIRST_ROW
from lofsheet.workbook.steps import explain, inputs

CAPTION = (
    "Pick a point from the list, or type its id, to read its whole calculation with one neighbor a line."
)
VALUE_COLUMN = 2
PRINTED_LINES = 30


def explain_sheet(m: RankedModel) -> Sheet:
    sheet = Sheet("Explain", grid=False)
    first_total = FIRST_ROW + 3
    top = first_total + len(explain.TOTALS) + 1
    lines = [explain.LINE_POINT, explain.LINE_LABEL, *explain.LINES]
    end = compose.table(sheet, top, 0, [*lines, explain.LINE_COPIES] if m.pairs.has_copies else lines)
    sheet.widen(1, compose.label_width(m))
    reach, decider = sheet.block(explain.LINE_REACH), sheet.block(explain.LINE_DECIDER)
    sheet.highlights.append(
        Highlight(reach, f'{{line_decider}}="{explain.BY_K_DISTANCE}"', "raised", decider)
    )

    sheet.write(FIRST_ROW, 0, inputs.PICK.title)
    pick = sheet.place(inputs.PICK, FIRST_ROW, VALUE_COLUMN)
    sheet.merged[FIRST_ROW, VALUE_COLUMN] = VALUE_COLUMN + 1
    sheet.validations.append(Validation(pick, {"show_error": False}, explain.ENTRY))
    sheet.place(explain.SHOWING, first_total - 1, 0)
    sheet.merged[first_total - 1, 0], sheet.heights[first_total - 1] = end - 1, 18
    for row, step in enumerate(explain.TOTALS, first_total):
        sheet.write(row, 0, step.title)
        sheet.place(step, row, VALUE_COLUMN)
        sheet.write(row, VALUE_COLUMN + 1, step.caption, "note")

    sheet.widen(end, 19)
    for row, step in enumerate(explain.VALUE_STRIPS, top - len(explain.VALUE_STRIPS)):
        compose.strip(sheet, row, end + 1, step)
    compose.feature_header(sheet, m, top, end + 1)
    sheet.place(explain.LINE_VALUE, top + 1, end + 1)
    sheet.header_row = top
    last_row = top + min(m.row_count("line"), max(PRINTED_LINES, len(explain.neighbors(m).row)))
    return compose.finish(sheet, "One point, spelled out", CAPTION, last_row, end + int(m.features.sum()))
