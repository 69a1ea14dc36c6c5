"""What the user types, and what Python stores beside it."""

import numpy as np

from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.step import Step, given
from lofsheet.workbook.versions import LAYOUT_CELL

DATA_AREA = "data_area"
"""The name of `points` together with the cells around it that an oversized paste would spill into."""


def setting(index: int, name: str, title: str, caption: str) -> Step:
    return given(name, title, Shape.ONE, lambda m: m.inputs.setting_cells[index], "input", caption=caption)


K = setting(0, "k", "k", "How many neighbors each point is compared with.")
METRIC = setting(1, "metric", "Metric", "How the distance between two points is measured.")
SCALING = setting(2, "scaling", "Scaling", "Puts columns with unlike units on one scale.")
RULE = setting(3, "rule", "Rule", "Who is a neighbor when rows tie or repeat.")
SCORING_SETTINGS = (K, METRIC, SCALING, RULE)
_FLAGS = "A row is flagged when its LOF is above this."
THRESHOLD = given("threshold", "Threshold", Shape.ONE, lambda m: m.inputs.threshold, "input", caption=_FLAGS)

POINTS = given("points", "Data", Shape.POINT_FEATURE, lambda m: m.points, "input")
HEADERS = given("headers", "Columns", Shape.FEATURE, lambda m: m.inputs.headers, "header_input")
ID_HEADING = given("id_heading", "ID", Shape.ONE, lambda m: m.inputs.id_heading, "header_left")
IDS = given("ids", "ID", Shape.POINT, lambda m: m.inputs.ids, "input_text", width=14)
GROUP = given("group", "Group", Shape.POINT, lambda m: m.grouping.labels, "label", width=14)
GROUP_NAME = given("group_name", "Group", Shape.GROUP, lambda m: m.grouping.names, "label", width=18)
GROUP_LINES = given("group_lines", "Lines on Data", Shape.GROUP, lambda m: m.grouping.lines, "number")
OWN_K = given("own_k", "k for auto", Shape.GROUP, lambda m: m.grouping.ks, "number")
GROUPS = (GROUP_NAME, GROUP_LINES, OWN_K)

NUMBER = Step("number", "No.", Shape.POINT, None, lambda m: np.arange(m.length) + 1, style="index", width=6)
NUMBER_ACROSS = Step("number_across", "No.", Shape.ACROSS, None, NUMBER.values, style="index")


def as_written(step: Step) -> Step:
    """A copy of an input, by which formulas can tell that it was edited."""
    return given(f"original_{step.name}", f"{step.title} as written", step.shape, step.values)


ORIGINAL_SETTINGS = tuple(map(as_written, SCORING_SETTINGS))


def layout_cell(name: str) -> Step:
    return given(LAYOUT_CELL, "Layout", Shape.ONE, lambda _: name)
