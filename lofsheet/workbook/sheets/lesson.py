"""The sheets of the calculation, from Scaled to LOF."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lofsheet.workbook.model import Model, remembered
from lofsheet.workbook.sheet import Highlight, Placed, Sheet
from lofsheet.workbook.sheets import parts
from lofsheet.workbook.sheets.parts import FIRST_ROW
from lofsheet.workbook.step import Step
from lofsheet.workbook.steps import checks, inputs, lesson, ranking, scaling

PAIR_WIDTH = 10
# By defined name: a conditional format may not point at another sheet in any other way.
IS_NEIGHBOR = "INDEX({neighbor:all},{number},{number_across})=1"
IS_RAISED = "IFERROR(INDEX({distance:all},{number},{number_across})/{reach},1)<1-1E-9"
IS_DIAGONAL = "{number}={number_across}"


def scaled_sheet(m: Model) -> Sheet:
    sheet = Sheet("Scaled")
    statistics = () if m.grouped else scaling.STATISTICS
    top = FIRST_ROW + len(statistics)
    left = parts.point_table(sheet, m, top)
    sheet.widths[1] = max(sheet.widths[1], 14)
    for row, step in enumerate(statistics, FIRST_ROW):
        parts.strip(sheet, row, left, step)
    parts.feature_header(sheet, m, top, left)
    block = sheet.place(scaling.SCALED, top + 1, left)
    sheet.highlights.append(Highlight(block, '{column_name}=""', "unseen"))
    end = parts.table(sheet, top, left + m.width, [scaling.NOISE])
    return parts.finish(sheet, "Scaled data", scaling.SCALED.caption, top + parts.printed_lines(m), end - 1)


def matrix_sheet(
    m: Model, name: str, title: str, step: Step, strips: Sequence[Step], highlights: dict[str, str], key: str
) -> Sheet:
    """Every point against every other. The strips hold what the formula needs to know about o."""
    sheet, top = Sheet(name), FIRST_ROW + len(strips) + 1
    left = parts.point_table(sheet, m, top)
    sheet.widths[1] = max(sheet.widths[1], 12)
    for row, each in enumerate(strips, FIRST_ROW):
        parts.strip(sheet, row, left, each)
    home = step is lesson.DISTANCE
    parts.strip(sheet, top - 1, left, inputs.NUMBER_ACROSS, echo=not home)
    sheet.place(checks.LABEL_ACROSS, top, left, echo=not home)
    width = max(PAIR_WIDTH if step is not lesson.NEIGHBOR else 5, min(parts.label_width(m) - 1, 16))
    sheet.heights[top] = parts.header_height(m.given["ids"], width)
    sheet.widen(left, width, m.length)
    block = sheet.place(step, top + 1, left)
    sheet.highlights += [Highlight(block, condition, style) for condition, style in highlights.items()]
    sheet.highlights.append(Highlight(sheet.block(inputs.NUMBER_ACROSS), '{label_across}=""', "faint"))
    lines = parts.printed_lines(m, spare=3)
    return parts.finish(sheet, title, f"{step.caption} {key}".strip(), top + lines, left + lines - 1)


def list_block(sheet: Sheet, m: Model, step: Step, left: int, title: str) -> Placed:
    """Each point against its listed neighbors."""
    longest = m.height("line")
    sheet.write_rows(FIRST_ROW, left, [[f"{title} {place}" for place in range(1, longest + 1)]], "header")
    sheet.widen(left, PAIR_WIDTH + 2, longest)
    return sheet.place(step, FIRST_ROW + 1, left)


def list_sheet(m: Model, name: str, title: str, step: Step, caption: str) -> Sheet:
    sheet = Sheet(name)
    block = list_block(sheet, m, step, parts.point_table(sheet, m, FIRST_ROW), "Neighbor")
    if step is lesson.REACH:
        place = "COLUMN()-COLUMN({label})"
        sheet.highlights.append(Highlight(block, IS_RAISED.replace("{number_across}", place), "raised"))
    return parts.finish(sheet, title, caption, FIRST_ROW + m.length, block.left + m.height("line") - 1)


def column_sheet(
    m: Model, name: str, title: str, caption: str, steps: Sequence[Step], echoes: Sequence[Step] = ()
) -> Sheet:
    sheet = Sheet(name)
    end = parts.point_table(sheet, m, FIRST_ROW, steps, echoes)
    return parts.finish(sheet, title, caption, FIRST_ROW + parts.printed_lines(m), end - 1)


def lrd_sheet(m: Model) -> Sheet:
    steps = [lesson.NEIGHBOR_COUNT, lesson.MEAN_REACH, lesson.LRD]
    return column_sheet(m, "LRD", "Step 5. Local reachability density", lesson.LRD.caption, steps)


def lof_sheet(m: Model) -> Sheet:
    steps = [lesson.LRD, lesson.NEIGHBOR_LRD, lesson.LOF, ranking.RANK, ranking.FLAG]
    sheet = Sheet("LOF")
    end = parts.point_table(sheet, m, FIRST_ROW, steps, [lesson.LRD])
    parts.highlight_outliers(sheet, ranking.FLAG, checks.LABEL, ranking.FLAG)
    if m.layout == "matrix":
        sheet.widths |= {end: 30, end + 1: 16}  # the gap keeps the strip off the printed page
        sheet.widen(end + 2, lesson.LRD.width, m.length)
        sheet.write(FIRST_ROW, end + 1, "To average:", "strip_title")
        sheet.place(checks.LABEL_ACROSS, FIRST_ROW, end + 2, echo=True)
        parts.strip(sheet, FIRST_ROW + 1, end + 2, lesson.LRD_ACROSS)
    else:
        list_block(sheet, m, lesson.LRD_LISTED, end + 1, "LRD of neighbor")
    title = "Step 6. Local Outlier Factor"
    return parts.finish(sheet, title, lesson.LOF.caption, FIRST_ROW + parts.printed_lines(m), end - 1)


def matrix_sheets(m: Model) -> list[Sheet]:
    ties = [lesson.NEW_PLACE, lesson.COUNTS, lesson.TOLERANCE, lesson.LOWER, lesson.RADIUS, lesson.LAST_TIED]
    return [
        scaled_sheet(m),
        matrix_sheet(
            m,
            "Distances",
            "Step 1. Distances",
            lesson.DISTANCE,
            [lesson.COUNTS_ACROSS],
            {IS_NEIGHBOR: "neighbor", IS_DIAGONAL: "faint"},
            "Euclidean is the straight line, Manhattan adds up the columns' gaps, and Chebyshev takes the largest "
            "gap. Squaring a gap and taking its root just drops its sign. Blue cells are p's neighbors.",
        ),
        column_sheet(
            m,
            "k-Distance",
            "Step 2. k-distance",
            f"{lesson.K_DISTANCE.caption} The grey columns matter only when rows repeat or distances tie.",
            [lesson.K_DISTANCE, *ties],
        ),
        matrix_sheet(
            m,
            "Neighbors",
            "Step 3. Neighbors",
            lesson.NEIGHBOR,
            [],
            {"{neighbor}=1": "neighbor", "{neighbor}=0": "faint"},
            "",
        ),
        matrix_sheet(
            m,
            "Reachability",
            "Step 4. Reachability",
            lesson.REACH,
            [replace(lesson.K_DISTANCE_ACROSS, needs=("label_across",))],
            {
                IS_DIAGONAL: "faint",
                f"AND({IS_NEIGHBOR},{IS_RAISED})": "raised",
                IS_NEIGHBOR: "neighbor",
                IS_RAISED: "raised_elsewhere",
            },
            "Shaded cells are p's neighbors. Orange marks where o's k-distance beat the true distance.",
        ),
        lrd_sheet(m),
        lof_sheet(m),
    ]


@remembered
def has_copies(m: Model) -> bool:
    return bool((m.pairs.weight(m.pairs.cells(np.arange(m.length))) > 1).any())


def list_sheets(m: Model) -> list[Sheet]:
    copies = "How many identical rows each listed neighbor stands for. The averages weigh it that many times."
    return [
        scaled_sheet(m),
        list_sheet(
            m, "Neighbors", "Step 1. Neighbors", lesson.NEIGHBOR_NUMBER, lesson.NEIGHBOR_NUMBER.caption
        ),
        *([list_sheet(m, "Copies", "Identical neighbors", lesson.NEIGHBOR, copies)] if has_copies(m) else []),
        list_sheet(
            m,
            "Distances",
            "Step 2. Distances",
            lesson.DISTANCE,
            "How far each point is from each of its neighbors.",
        ),
        column_sheet(
            m,
            "k-Distance",
            "Step 3. k-distance",
            lesson.K_DISTANCE.caption,
            [lesson.K_DISTANCE, lesson.KTH_PLACE],
        ),
        list_sheet(
            m,
            "Reachability",
            "Step 4. Reachability",
            lesson.REACH,
            f"{lesson.REACH.caption} Orange marks where o's k-distance beat the true distance.",
        ),
        lrd_sheet(m),
        lof_sheet(m),
    ]


def groups_sheet(m: Model, columns: Sequence[Step]) -> Sheet:
    """Each group's size, its k, and the statistics that scale it."""
    sheet, top = Sheet("Groups"), FIRST_ROW + 1
    left = parts.table(sheet, top, 0, [inputs.GROUP_NAME, inputs.GROUP_LINES, *columns])
    for step in () if m.layout == "values" else scaling.STATISTICS:
        sheet.write(FIRST_ROW, left, step.title, "heading")
        sheet.write_rows(top, left, [m.given["headers"]], "header")
        sheet.widen(left, parts.feature_width(m), m.width)
        sheet.widen(left, (len(step.title) + 4) / m.width, m.width)
        sheet.place(step, top + 1, left)
        left += m.width
    sheet.heights[top] = max(
        sheet.heights[top], parts.header_height(m.given["headers"], parts.feature_width(m))
    )
    sheet.frozen, sheet.header_row = (top + 1, 1), top
    caption = (
        "Each group is scaled and scored on its own, and its points have neighbors only in the same group."
    )
    return parts.finish(sheet, "Groups", caption, top + len(m.group_names), len(columns) + 1)
