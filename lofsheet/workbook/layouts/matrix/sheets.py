"""The sheets that only this layout has in this form: the editable ones, and every point against every other."""

from collections.abc import Mapping, Sequence

from lofsheet import captions
from lofsheet.tables.table import Column
from lofsheet.workbook.layout import LARGEST, Extras
from lofsheet.workbook.layouts.matrix import checks, listing
from lofsheet.workbook.layouts.matrix.model import MatrixModel
from lofsheet.workbook.model import Model
from lofsheet.workbook.ranked import AUTO_K
from lofsheet.workbook.sheet import Highlight, Placed, Sheet, Validation
from lofsheet.workbook.sheets import calculation, compose, data
from lofsheet.workbook.sheets.compose import FIRST_ROW
from lofsheet.workbook.sheets.summary import summary_sheet
from lofsheet.workbook.step import Step
from lofsheet.workbook.steps import inputs, labels, lof

SUMMARY = "Everything is live: change a yellow cell here or on Data, and every sheet follows."
DATA = (
    "Type or paste numbers into the yellow cells: a row for each point and a column for each measurement. "
    "Empty rows and columns are ignored. A gap stops the calculation, unless the row's Note says why it is left out."
)
GROUPED = " Each group has its own lines: filter them, but do not sort or delete them."
DISTANCES = (
    "p is down the side and o along the top. By the metric on Summary, euclidean is the straight line, manhattan "
    "adds up the columns' gaps, and chebyshev takes the largest gap."
)
NEIGHBORS = (
    "A 1 marks each. Under the rules distinct and ties, all such points count, so there can be more than k. "
    "Under the rule first there are exactly k, and a tie goes to the earlier row."
)
REACHABILITY = (
    "Orange marks the cells that equal o's k-distance. Only those with a 1 on Neighbors are averaged."
)
NUMBERS_ONLY = {
    "validate": "decimal",
    "criteria": "between",
    "minimum": -LARGEST,
    "maximum": LARGEST,
    "error_message": "Type a number, or leave the whole row empty.",
}
PAIR_WIDTH = 10
IS_DIAGONAL = "{number}={number_across}"


def settings_sheet(m: MatrixModel, extras: Extras) -> Sheet:
    charted = [] if m.features.sum() in (1, 2) else [inputs.CHART_ACROSS, inputs.CHART_UP]
    sheet = summary_sheet(
        m,
        extras,
        SUMMARY,
        editable=[*inputs.SCORING_SETTINGS, *charted],
        naming=[*map(listing.ranked_name, listing.naming_steps(m))],
    )
    sheet.validations += [
        Validation(sheet.block(inputs.K), k_rule(m)),
        *(
            Validation(sheet.block(step), {"validate": "list", "source": list(options)})
            for step, options in checks.choices(m).items()
        ),
        *(Validation(sheet.block(step), {}, labels.COLUMN_NAME) for step in charted),
    ]
    return sheet


def k_rule(m: Model) -> dict[str, object]:
    if not m.grouped:
        return compose.whole_k_rule(m)
    return {
        "validate": "custom",
        "formula": f'IF(ISNUMBER({{k}}),AND({{k}}>=1,{{k}}=INT({{k}})),{{k}}="{AUTO_K}")',
        "error_message": f"Type a whole number from 1, or {AUTO_K} to suit each group's size.",
    }


def data_sheet(m: MatrixModel, beside: Sequence[Column], fills: Sequence[Column]) -> Sheet:
    sheet = data.start_data_sheet(m, editable=True)
    data.add_notes(sheet, m, fills)
    points = sheet.block(inputs.POINTS)
    sheet.validations.append(Validation(points, NUMBERS_ONLY))
    sheet.highlights.append(Highlight(points, 'AND(ISTEXT({points}),{points}<>"")', "outlier"))
    data.add_scores(sheet, m, listing.RECORDS, beside)
    first = compose.free_column(sheet) - len(beside)
    for step in listing.naming_steps(m):
        place = next((at for at, column in enumerate(beside) if column.name == step.title), 0)
        sheet.placed.append(Placed(step, sheet.name, FIRST_ROW + 1, first + place, step.style, worked=0))
    return data.finish_table(sheet, DATA + GROUPED * m.grouped, compose.printed_lines(m))


def matrix_sheet(
    m: Model, name: str, title: str, key: str, step: Step, highlights: Mapping[str, str], *strips: Step
) -> Sheet:
    """Every point against every other. The strips hold what the formula needs to know about o."""
    sheet, top = Sheet(name), FIRST_ROW + len(strips) + 1
    left = compose.point_table(sheet, m, top)
    sheet.widths[1] = max(sheet.widths[1], 12)
    for row, each in enumerate(strips, FIRST_ROW):
        compose.strip(sheet, row, left, each)
    home = step is lof.DISTANCE
    compose.strip(sheet, top - 1, left, inputs.NUMBER_ACROSS, linked=not home)
    sheet.place(labels.LABEL_ACROSS, top, left, linked=not home)
    width = max(PAIR_WIDTH if step is not lof.NEIGHBOR else 5, min(compose.label_width(m) - 1, 16))
    sheet.heights[top] = compose.header_height(m.inputs.ids, width)
    sheet.widen(left, width, m.length)
    block = sheet.place(step, top + 1, left)
    sheet.highlights += [Highlight(block, condition, style) for condition, style in highlights.items()]
    sheet.highlights.append(Highlight(sheet.block(inputs.NUMBER_ACROSS), '{label_across}=""', "faint"))
    lines = compose.printed_lines(m, spare=3)
    return compose.finish(sheet, title, f"{step.caption} {key}", top + lines, left + lines - 1)


def step_sheets(m: Model) -> list[Sheet]:
    marks = {"{neighbor}=1": "neighbor", "{neighbor}=0": "faint"}
    floors = {IS_DIAGONAL: "faint", "AND(ISNUMBER({reach}),{reach}={k_distance_across})": "raised"}
    return [
        calculation.scaled_sheet(m),
        matrix_sheet(
            m, "Distances", captions.DISTANCE.title, DISTANCES, lof.DISTANCE, {IS_DIAGONAL: "faint"}
        ),
        calculation.k_distance_sheet(m),
        matrix_sheet(m, "Neighbors", captions.NEIGHBORS.title, NEIGHBORS, lof.NEIGHBOR, marks),
        matrix_sheet(
            m,
            "Reachability",
            captions.REACHABILITY.title,
            REACHABILITY,
            lof.REACH,
            floors,
            lof.K_DISTANCE_ACROSS,
        ),
        calculation.lrd_sheet(m),
        calculation.lof_sheet(m),
    ]
