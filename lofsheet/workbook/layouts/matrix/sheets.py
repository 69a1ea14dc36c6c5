"""The sheets that only this layout has in this form: the editable ones, and every point against every other."""

from lofsheet import captions
from lofsheet.workbook.layout import LARGEST, Extras
from lofsheet.workbook.layouts.full import calculation, data, scaling
from lofsheet.workbook.layouts.full.model import CHART_COLUMNS
from lofsheet.workbook.layouts.full.summary import summary_sheet
from lofsheet.workbook.layouts.matrix import checks, sorting
from lofsheet.workbook.layouts.matrix.model import MatrixModel
from lofsheet.workbook.model import AUTO_K, Model
from lofsheet.workbook.sheet import FIRST_ROW, Sheet
from lofsheet.workbook.sheets import compose
from lofsheet.workbook.step import Step
from lofsheet.workbook.steps import inputs, labels, lof

SUMMARY = "Everything is live: change a yellow cell here or on Data, and every sheet follows."
DATA = (
    "Type or paste numbers into the yellow cells: a row for each point and a column for each measurement. "
    "Empty rows and columns are ignored. A gap stops the calculation, unless the row's Note says why it is left out."
)
GROUPED = " Each group has its own lines: filter them, but do not sort or delete them."
KEYS = {
    "Distances": "p is down the side and o along the top. By the metric on Summary, euclidean is the straight line, "
    "manhattan adds up the columns' gaps, and chebyshev takes the largest gap.",
    "Neighbors": "A 1 marks each. Under the rules distinct and ties, all such points count, so there can be more "
    "than k. Under the rule first there are exactly k, and a tie goes to the earlier row.",
    "Reachability": "Orange marks the cells that equal o's k-distance. Only those with a 1 on Neighbors are averaged.",
}
_DIAGONAL = {"{number}={number_across}": "faint"}
HIGHLIGHTS = {
    "Distances": _DIAGONAL,
    "Neighbors": {"{neighbor}=1": "neighbor", "{neighbor}=0": "faint"},
    "Reachability": {**_DIAGONAL, "AND(ISNUMBER({reach}),{reach}={k_distance_across})": "raised"},
}
NUMBERS_ONLY = {
    "validate": "decimal",
    "criteria": "between",
    "minimum": -LARGEST,
    "maximum": LARGEST,
    "error_message": "Type a number, or leave the whole row empty.",
}
PAIR_WIDTH = 10


def settings_sheet(m: MatrixModel, extras: Extras) -> Sheet:
    charted = () if m.features.sum() in (1, 2) else CHART_COLUMNS
    naming = [*map(sorting.ranked_name, sorting.naming_steps(m))]
    sheet = summary_sheet(m, extras, SUMMARY, editable=[*inputs.SCORING_SETTINGS, *charted], naming=naming)
    sheet.validate(inputs.K, k_rule(m))
    for setting, options in checks.choices(m).items():
        sheet.validate(setting, {"validate": "list", "source": list(options)})
    for step in charted:
        sheet.validate(step, {}, labels.COLUMN_NAME)
    return sheet


def k_rule(m: Model) -> dict[str, object]:
    if not m.grouped:
        return compose.whole_k_rule(m)
    return {
        "validate": "custom",
        "formula": f'IF(ISNUMBER({{k}}),AND({{k}}>=1,{{k}}=INT({{k}})),{{k}}="{AUTO_K}")',
        "error_message": f"Type a whole number from 1, or {AUTO_K} to suit each group's size.",
    }


def data_sheet(m: MatrixModel) -> Sheet:
    sheet = data.start_data_sheet(m, editable=True)
    sheet.validate(inputs.POINTS, NUMBERS_ONLY)
    sheet.highlight(sheet.block(inputs.POINTS), 'AND(ISTEXT({points}),{points}<>"")', "outlier")
    data.add_scores(sheet, m, sorting.RECORDS)
    first = compose.free_column(sheet) - len(m.carried)
    for step in sorting.naming_steps(m):
        place = next((at for at, column in enumerate(m.carried) if column.name == step.title), 0)
        sheet.name_cells(step, FIRST_ROW + 1, first + place)
    return data.finish_table(sheet, DATA + GROUPED * m.grouped, data.printed_lines(m))


def matrix_sheet(m: Model, name: str, about: captions.Caption, step: Step, *strips: Step) -> Sheet:
    """Every point against every other. The strips hold what the formula needs to know about o."""
    sheet, top = Sheet(name), FIRST_ROW + len(strips) + 1
    left = data.point_table(sheet, m, top)
    sheet.widen(1, 12)
    for row, each in enumerate(strips, FIRST_ROW):
        compose.strip(sheet, row, left, each)
    linked = step is not lof.DISTANCE
    compose.strip(sheet, top - 1, left, inputs.NUMBER_ACROSS, linked=linked)
    sheet.place(labels.LABEL_ACROSS, top, left, linked=linked)
    width = max(PAIR_WIDTH if step is not lof.NEIGHBOR else 5, min(compose.label_width(m) - 1, 16))
    sheet.heights[top] = compose.header_height(m.inputs.ids, width)
    sheet.widen(left, width, m.length)
    block = sheet.place(step, top + 1, left)
    for condition, style in HIGHLIGHTS[name].items():
        sheet.highlight(block, condition, style)
    sheet.highlight(sheet.block(inputs.NUMBER_ACROSS), '{label_across}=""', "faint")
    lines = data.printed_lines(m, spare=3)
    return compose.finish(sheet, about.title, f"{about.meaning} {KEYS[name]}", top + lines, left + lines - 1)


def step_sheets(m: Model) -> list[Sheet]:
    return [
        scaling.scaled_sheet(m),
        matrix_sheet(m, "Distances", captions.DISTANCE, lof.DISTANCE),
        calculation.k_distance_sheet(m),
        matrix_sheet(m, "Neighbors", captions.NEIGHBORS, lof.NEIGHBOR),
        matrix_sheet(m, "Reachability", captions.REACHABILITY, lof.REACH, lof.K_DISTANCE_ACROSS),
        calculation.lrd_sheet(m),
        calculation.lof_sheet(m),
    ]
