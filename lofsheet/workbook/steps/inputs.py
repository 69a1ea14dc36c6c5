"""What the user types, and what Python stores beside it."""

import numpy as np

from lofsheet.core import ties
from lofsheet.workbook.model import Model, padded
from lofsheet.workbook.ranked import AUTO_K, RankedModel
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.step import Step, given
from lofsheet.workbook.versions import LAYOUT_CELL


def setting(name: str, title: str, field: str, caption: str) -> Step:
    return given(name, title, Shape.ONE, lambda m: getattr(m.inputs, field), "input", caption=caption)


K = given(
    "k", "k", Shape.ONE, lambda m: m.inputs.k or AUTO_K, "input",
    caption="How many neighbors each point is compared with.",
)  # fmt: skip
METRIC = setting("metric", "Metric", "metric", "How the distance between two points is measured.")
SCALING = setting("scaling", "Scaling", "scale", "Puts columns with unlike units on one scale.")
RULE = setting("rule", "Rule", "rule", "Who is a neighbor when rows tie or repeat.")
THRESHOLD = setting("threshold", "Threshold", "threshold", "A row is flagged when its LOF is above this.")
SCORING_SETTINGS = (K, METRIC, SCALING, RULE)

POINTS = given("points", "Data", Shape.POINT_FEATURE, lambda m: m.points, "input")
HEADERS = given("headers", "Columns", Shape.FEATURE, lambda m: m.inputs.headers, "header_input")
ID_HEADING = given("id_heading", "ID", Shape.ONE, lambda m: m.inputs.id_heading, "header_left")
IDS = given("ids", "ID", Shape.POINT, lambda m: m.inputs.ids, "input_text", 14)
GROUP = given("group", "Group", Shape.POINT, lambda m: m.grouping.labels, "label", 14)
GROUP_NAME = given("group_name", "Group", Shape.GROUP, lambda m: m.grouping.names, "label", 18)
GROUP_LINES = given("group_lines", "Lines on Data", Shape.GROUP, lambda m: m.grouping.lines, "number")
OWN_K = given("own_k", "k for auto", Shape.GROUP, lambda m: m.grouping.ks, "number")

NOTE: Step[RankedModel] = given("excuse", "Note", Shape.POINT, lambda m: m.worked.notes, "note", 8)
PICK: Step[RankedModel] = given("pick", "Point to explain", Shape.ONE, lambda m: m.worked.pick, "input_text")


def chart_choice(axis: int, name: str, caption: str) -> Step[RankedModel]:
    return given(
        f"chart_{name}", f"Chart {name}", Shape.ONE, lambda m: m.summary.chart_columns[axis], "input_choice",
        caption=caption,
    )  # fmt: skip


CHART_ACROSS = chart_choice(0, "across", "The column on the x axis.")
CHART_UP = chart_choice(1, "up", "The column on the y axis.")


# What the inputs were when the workbook was written, to tell when stored results have gone stale.
def original_setting(index: int, step: Step) -> Step[RankedModel]:
    name, title = f"original_{step.name}", f"{step.title} as written"
    return given(name, title, Shape.ONE, lambda m: m.summary.original_settings[index])


ORIGINAL_SETTINGS = tuple(original_setting(*each) for each in enumerate(SCORING_SETTINGS))
ORIGINAL: Step[RankedModel] = given(
    "original", "As written", Shape.POINT_FEATURE, lambda m: m.worked.original_points, "number"
)
ORIGINAL_GROUP: Step[RankedModel] = given(
    "original_group", "Group as written", Shape.POINT, lambda m: m.worked.original_groups
)
ORIGINAL_IDS: Step[RankedModel] = given(
    "original_ids", "ID as written", Shape.POINT, lambda m: m.worked.original_ids
)
STORED_REASON: Step[RankedModel] = given(
    "stored_reason",
    "Reason, as written",
    Shape.RANK,
    lambda m: padded(m.summary.reasons, m.row_count("rank")),
)


def layout_cell(name: str) -> Step:
    return given(LAYOUT_CELL, "Layout", Shape.ONE, lambda _: name)


def numbers(m: Model) -> object:
    return np.arange(1, m.length + 1)


NUMBER = Step("number", "No.", Shape.POINT, None, numbers, style="index", width=6)
NUMBER_ACROSS = Step("number_across", "No.", Shape.ACROSS, None, numbers, style="index")
COLUMN_NUMBER = Step("column_number", "Column", Shape.FEATURE, None, lambda m: np.arange(1, m.width + 1))
TIE_OF_DISTANCE = Step(
    "tie_of_distance", "Rounding error, per unit of distance", Shape.ONE, None, lambda _: ties.OF_DISTANCE
)
TIE_OF_SIZE = Step("tie_of_size", "Rounding error, per unit of size", Shape.ONE, None, lambda _: ties.OF_SIZE)

DATA_AREA = "data_area"
"""The name of `points` together with the cells around it that an oversized paste would spill into."""
