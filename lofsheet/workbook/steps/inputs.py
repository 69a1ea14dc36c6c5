"""What the user types, and what Python stores beside it."""

import numpy as np

from lofsheet.core import ties
from lofsheet.workbook.step import Shape, Step, given

K = given("k", "k", Shape.ONE, "input", caption="How many neighbors each point is compared with.")
METRIC = given(
    "metric", "Metric", Shape.ONE, "input", caption="How the distance between two points is measured."
)
SCALING = given(
    "scaling", "Scaling", Shape.ONE, "input", caption="Puts columns with unlike units on one scale."
)
RULE = given("rule", "Rule", Shape.ONE, "input", caption="Who is a neighbor when rows tie or repeat.")
THRESHOLD = given(
    "threshold", "Threshold", Shape.ONE, "input", caption="A row is flagged when its LOF is above this."
)
SCORING_SETTINGS = (K, METRIC, SCALING, RULE)

POINTS = given("points", "Data", Shape.POINT_FEATURE, "input")
HEADERS = given("headers", "Columns", Shape.FEATURE, "header_input")
ID_HEADING = given("id_heading", "ID", Shape.ONE, "header_left")
IDS = given("ids", "ID", Shape.POINT, "input_text", 14)
GROUP = given("group", "Group", Shape.POINT, "label", 14)
EXCUSE = given("excuse", "Note", Shape.POINT, "note", 8)

GROUP_NAME = given("group_name", "Group", Shape.GROUP, "label", 18)
GROUP_LINES = given("group_lines", "Lines on Data", Shape.GROUP, "number")

PICK = given("pick", "Point to explain", Shape.ONE, "input_text")
CHART_ACROSS = given(
    "chart_across", "Chart across", Shape.ONE, "input_choice", caption="The column on the x axis."
)
CHART_UP = given("chart_up", "Chart up", Shape.ONE, "input_choice", caption="The column on the y axis.")

# What the inputs were when the workbook was written, to tell when stored results have gone stale.
ORIGINAL = given("original", "As written", Shape.POINT_FEATURE, "number")
ORIGINAL_GROUP = given("original_group", "Group as written", Shape.POINT)
FINGERPRINT = (
    given("original_count", "Numbers as written", Shape.ONE),
    given("original_sum", "Their sum", Shape.ONE),
    given("sum_noise", "Rounding error in that sum", Shape.ONE),
)
"""In place of a copy, for a table that is large and may be sorted."""
ORIGINAL_SETTINGS = tuple(
    given(f"original_{setting.name}", f"{setting.title} as written", Shape.ONE)
    for setting in SCORING_SETTINGS
)

NUMBER = Step(
    "number", "No.", Shape.POINT, None, lambda m: np.arange(1, m.length + 1), style="index", width=6
)
NUMBER_ACROSS = Step(
    "number_across", "No.", Shape.ACROSS, None, lambda m: np.arange(1, m.length + 1), style="index"
)
COLUMN_NUMBER = Step("column_number", "Column", Shape.FEATURE, None, lambda m: np.arange(1, m.width + 1))

TIE_OF_DISTANCE = Step(
    "tie_of_distance",
    "Rounding error, per unit of distance",
    Shape.ONE,
    None,
    lambda m: ties.OF_DISTANCE,
    style="tiny",
)
TIE_OF_SIZE = Step(
    "tie_of_size", "Rounding error, per unit of size", Shape.ONE, None, lambda m: ties.OF_SIZE, style="tiny"
)

DATA_AREA = "data_area"
"""The name of `points` together with the cells around it that an oversized paste would spill into."""
