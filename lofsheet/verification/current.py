"""Reading a workbook's current inputs, to learn from NumPy what it should show."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np

from lofsheet.arrays import Array, Floats, is_blank
from lofsheet.core.fit import InfiniteScoreWarning
from lofsheet.tables.noise import merge_rounding_noise
from lofsheet.verification.engines import Area, Values
from lofsheet.verification.names import Names
from lofsheet.wording import label
from lofsheet.workbook.model import AUTO_K, Layout, Model
from lofsheet.workbook.plan import defined_name
from lofsheet.workbook.step import Shape, Step
from lofsheet.workbook.steps import checks, compare, inputs, lesson, ranking, records

NUMERIC = (
    inputs.POINTS,
    inputs.ORIGINAL,
    inputs.GROUP_LINES,
    records.RECORD_NUMBER,
    compare.STORED_ISOLATION,
)
GIVEN = (
    *(*NUMERIC, *inputs.SCORING_SETTINGS, *inputs.ORIGINAL_SETTINGS, inputs.THRESHOLD),
    *(inputs.HEADERS, inputs.ID_HEADING, inputs.IDS, inputs.EXCUSE, inputs.GROUP, inputs.GROUP_NAME),
    *(inputs.ORIGINAL_GROUP, inputs.PICK, inputs.CHART_ACROSS, inputs.CHART_UP, ranking.STORED_REASON),
    *inputs.FINGERPRINT,
)


class BadInput(Exception):
    """The workbook's inputs cannot be scored, so it should show a message and no scores."""


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def as_numbers(cells: Array) -> Floats:
    return np.array([cell if is_number(cell) else np.nan for cell in cells.flat], dtype=float).reshape(
        cells.shape
    )


def layout_of(names: Names) -> Layout:
    if names.find(defined_name(checks.VALUE)):
        return "matrix"
    return "neighbors" if names.find(defined_name(inputs.ORIGINAL)) else "values"


def read_block(values: Values, area: Area, step: Step, length: int, width: int) -> Any:
    """A given step's cells, cut or padded to the size that the formulas read."""
    height = length if step.shape.rows == "point" else area.height
    cells = np.full((height, width if step.shape.columns == "feature" else 1), None)
    read = values.read(replace(area, height=min(height, area.height), width=min(cells.shape[1], area.width)))
    cells[: len(read), : read.shape[1]] = read
    cells[is_blank(cells)] = None
    if step.shape is Shape.ONE:
        return cells[0, 0]
    return cells if step.shape is Shape.POINT_FEATURE else cells.ravel()


def current_model(names: Names, values: Values, typed: Values | None = None) -> Model:
    """`typed` has the numbers as they were before an engine that saves only 15 digits rounded them."""
    layout, points_area = layout_of(names), names.areas[None, "points"]
    extent = names.find(defined_name(inputs.ORIGINAL)) or points_area
    areas = {step: area for step in GIVEN if (area := names.find(defined_name(step)))}
    cells = {
        step: read_block(values, area, step, extent.height, extent.width) for step, area in areas.items()
    }
    given: dict[str, Any] = {
        step.name: as_numbers(found) if step in NUMERIC else found for step, found in cells.items()
    }
    for step in (inputs.POINTS, inputs.ORIGINAL):
        if typed and step in areas:
            exact = as_numbers(read_block(typed, areas[step], step, extent.height, extent.width))
            given[step.name] = np.where(
                np.isclose(exact, given[step.name], 1e-14, 0), exact, given[step.name]
            )
        if step in areas:
            given[step.name] = merge_rounding_noise(given[step.name])
    if area := names.find(defined_name(lesson.NEIGHBOR_NUMBER)):
        given[lesson.NEIGHBOR_NUMBER.name] = as_numbers(values.read(area))
    heading = areas.get(inputs.ID_HEADING)
    given[checks.DISPLACED.name] = (
        not heading or points_area.top > heading.top + 1 or points_area.left > heading.left + 1
    )
    given.setdefault(inputs.EXCUSE.name, np.full(extent.height, None))
    if area := names.find(inputs.DATA_AREA):
        given[inputs.DATA_AREA] = sum(map(is_number, values.read(area).flat))
    for step in inputs.SCORING_SETTINGS:
        given[step.name] = given[step.name].lower() if isinstance(given[step.name], str) else given[step.name]
    for step in (inputs.GROUP, inputs.GROUP_NAME, inputs.ORIGINAL_GROUP):
        if step in areas:
            given[step.name] = np.array([label(name) or None for name in given[step.name]], dtype=object)

    check_settings(given)
    check_bookkeeping(given, layout)
    with warnings.catch_warnings(action="ignore", category=InfiniteScoreWarning):
        if layout == "matrix":
            check_cells(given, cells[inputs.POINTS])
        model = Model(layout, given)
    if layout == "matrix":
        check_rows(model)
    if not model.groups and (layout != "matrix" or model.features.any()):
        raise BadInput("k is too large for these rows")
    return model


def check_settings(given: dict[str, Any]) -> None:
    for step, options in checks.CHOICES.items():
        if given[step.name] not in options:
            raise BadInput(f"{step.name} is {given[step.name]!r}")
    k = given["k"]
    if not (is_number(k) and k >= 1 and k == int(k)) and not (k == AUTO_K and "group" in given):
        raise BadInput(f"k is {k!r}")
    if not is_number(given["threshold"]):
        raise BadInput("the threshold is not a number")


def check_bookkeeping(given: dict[str, Any], layout: Layout) -> None:
    lines = np.arange(1, len(given["points"]) + 1)
    if "group_lines" in given and layout != "values" and given["group_lines"].sum() != len(lines):
        raise BadInput("the groups' lines on the Groups sheet no longer add up")
    if not np.array_equal(np.sort(given.get("record_number", lines)), lines):
        raise BadInput("the No. column on Results no longer names each row once")
    if not all(is_number(given.get(step.name, 0)) for step in inputs.FINGERPRINT):
        raise BadInput("the stored totals on Workings are not numbers")


def check_cells(given: dict[str, Any], cells: Array) -> None:
    points = given["points"]
    if given[checks.DISPLACED.name]:
        raise BadInput("a row or column was inserted in front of the numbers")
    if (~is_blank(cells) & ~(np.abs(points) <= checks.LARGEST)).any():
        raise BadInput("a cell on Data is not a usable number")
    if given.get(inputs.DATA_AREA, 0) > np.count_nonzero(~np.isnan(points)):
        raise BadInput("some numbers lie outside the cells that the formulas read")


def check_rows(model: Model) -> None:
    started = ~np.isnan(model.points).all(axis=1)
    if (started & ~model.used & is_blank(model.given["excuse"])).any():
        raise BadInput("a row is incomplete, or under another group's name")
