"""The sheets of the calculation that look the same whichever pairs of points have cells."""

from collections.abc import Sequence

from lofsheet import captions
from lofsheet.workbook.model import Model
from lofsheet.workbook.sheet import Highlight, Sheet
from lofsheet.workbook.sheets import compose
from lofsheet.workbook.sheets.compose import FIRST_ROW
from lofsheet.workbook.step import AnyStep
from lofsheet.workbook.steps import inputs, labels, lof, ranking, scaling

K_DISTANCE_CAPTION = f"{captions.K_DISTANCE.meaning} Under the rule distinct, identical rows count as one."
BY_CONSTANTS = " The scaling auto uses the constants on Preparation instead."
FLOORED = " Under the scaling auto, the later steps use the floor on Preparation where that is larger."


def scaled_sheet(m: Model) -> Sheet:
    sheet = Sheet("Scaled")
    statistics = () if m.grouped else scaling.STATISTICS
    top = FIRST_ROW + max(len(statistics), m.is_decorrelated)
    left = compose.point_table(sheet, m, top)
    sheet.widths[1] = max(sheet.widths[1], 14)
    for row, step in enumerate(statistics, FIRST_ROW):
        compose.strip(sheet, row, left, step)
    for step in [scaling.UNMIXED] * m.is_decorrelated + [scaling.SCALED]:
        compose.feature_header(sheet, m, top, left)
        block = sheet.place(step, top + 1, left)
        sheet.highlights.append(Highlight(block, '{column_name}=""', "unseen"))
        left += m.width + 1
    if m.is_decorrelated:
        sheet.write(top - 1, block.left, "Decorrelated", "heading")
    caption = scaling.CAPTION + BY_CONSTANTS * bool(m.inputs.constants)
    return compose.finish(sheet, "Scaled data", caption, top + compose.printed_lines(m), left - 2)


def column_sheet(m: Model, name: str, title: str, caption: str, steps: Sequence[AnyStep]) -> Sheet:
    sheet = Sheet(name)
    end = compose.point_table(sheet, m, FIRST_ROW, steps)
    return compose.finish(sheet, title, caption, FIRST_ROW + compose.printed_lines(m), end - 1)


def k_distance_sheet(m: Model, *beside: AnyStep) -> Sheet:
    has_floor = bool(m.inputs.constants)
    steps = [lof.K_DISTANCE, *[lof.LEAST_REACH] * has_floor, *beside]
    return column_sheet(
        m, "k-Distance", captions.K_DISTANCE.title, K_DISTANCE_CAPTION + FLOORED * has_floor, steps
    )


def lrd_sheet(m: Model) -> Sheet:
    steps = [lof.NEIGHBOR_COUNT, lof.MEAN_REACH, lof.LRD]
    return column_sheet(m, "LRD", captions.LRD.title, captions.LRD.meaning, steps)


def lof_sheet(m: Model) -> Sheet:
    sheet, steps = Sheet("LOF"), [lof.LRD, lof.NEIGHBOR_LRD, lof.LOF, ranking.RANK, ranking.FLAG]
    end = compose.point_table(sheet, m, FIRST_ROW, steps, [lof.LRD])
    compose.highlight_outliers(sheet, ranking.FLAG, labels.LABEL, ranking.FLAG)
    last_row = FIRST_ROW + compose.printed_lines(m)
    return compose.finish(sheet, captions.LOF.title, captions.LOF.meaning, last_row, end - 1)


def groups_sheets(m: Model, columns: Sequence[AnyStep], statistics: Sequence[AnyStep] = ()) -> list[Sheet]:
    """If there are groups, a sheet of each one's size, its k, and the statistics that scale it."""
    if not m.grouped:
        return []
    sheet, top = Sheet("Groups"), FIRST_ROW + 1
    left = compose.table(sheet, top, 0, [inputs.GROUP_NAME, inputs.GROUP_LINES, inputs.OWN_K, *columns])
    for step in statistics:
        sheet.write(FIRST_ROW, left, step.title, "heading")
        sheet.write_rows(top, left, [m.inputs.headers], "header")
        sheet.widen(left, compose.feature_width(m), m.width)
        sheet.widen(left, (len(step.title) + 4) / m.width, m.width)
        sheet.place(step, top + 1, left)
        left += m.width
    sheet.heights[top] = max(
        sheet.heights[top], compose.header_height(m.inputs.headers, compose.feature_width(m))
    )
    sheet.frozen, sheet.header_row = (top + 1, 1), top
    caption = (
        "Each group is scaled and scored on its own, and its points have neighbors only in the same group."
    )
    return [compose.finish(sheet, "Groups", caption, top + len(m.grouping.names), len(columns) + 2)]
