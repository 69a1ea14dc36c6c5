"""Reading a saved workbook's inputs back, to learn from NumPy what it should show."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, get_args

import numpy as np

from lofsheet.arrays import Array, Floats, Ints, is_blank
from lofsheet.settings import Metric, Rule, Scale, TableScale
from lofsheet.tables.noise import merge_rounding_noise
from lofsheet.wording import label
from lofsheet.workbook.constants import Constants
from lofsheet.workbook.model import Grouping, Inputs
from lofsheet.workbook.plan import defined_name
from lofsheet.workbook.ranked import AUTO_K, SummaryInputs, WorkedInputs
from lofsheet.workbook.step import AnyStep
from lofsheet.workbook.steps import inputs, prepared
from lofsheet.xlsx.addresses import Area
from lofsheet.xlsx.names import Names
from lofsheet.xlsx.values import CellReader, as_numbers, is_number


class BadInput(Exception):
    """The workbook's inputs cannot be scored."""


class DeletedCells(Exception):
    """Cells that the formulas need are gone. The argument is their defined name."""


@dataclass(frozen=True)
class InputCells:
    """A saved workbook's cells, by step."""

    names: Names
    values: CellReader
    typed: CellReader | None = None
    """The numbers as they were before an engine that saves only 15 digits rounded them."""

    def has(self, step: AnyStep) -> bool:
        return self.names.find(defined_name(step)) is not None

    def with_labels_around_points(self) -> "InputCells":
        """For a layout whose ids and headers have no names of their own."""
        points = self.area(inputs.POINTS)
        if not points.top or not points.left:
            raise DeletedCells(defined_name(inputs.ID_HEADING))
        ids, headers = (
            replace(points, left=points.left - 1, width=1),
            replace(points, top=points.top - 1, height=1),
        )
        return self.renamed({defined_name(inputs.IDS): ids, defined_name(inputs.HEADERS): headers})

    def renamed(self, areas: Mapping[str, Area]) -> "InputCells":
        own = self.names.areas | {(None, name): area for name, area in areas.items()}
        return replace(self, names=replace(self.names, areas=own))

    def area(self, step: AnyStep) -> Area:
        if (area := self.names.find(defined_name(step))) is None:
            raise DeletedCells(defined_name(step))
        return area

    def one(self, step: AnyStep) -> Any:
        return self.read(self.area(step))[0, 0]

    def read(self, area: Area, size: tuple[int, int] | None = None) -> Array:
        """Some cells with None for a blank, cut or padded to the size that the formulas read."""
        height, width = size or (area.height, area.width)
        cells = np.full((height, width), None)
        found = self.values.read(replace(area, height=min(height, area.height), width=min(width, area.width)))
        cells[: len(found), : found.shape[1]] = found
        cells[is_blank(cells)] = None
        return cells

    def column(self, step: AnyStep, length: int | None = None) -> Array:
        area = self.area(step)
        return self.read(area, (length or area.height, 1))[:, 0]

    def texts(self, step: AnyStep, length: int | None = None) -> Array:
        return np.array([label(cell) or None for cell in self.column(step, length)], dtype=object)

    def numbers(self, step: AnyStep, size: tuple[int, int] | None = None) -> Floats:
        area = self.area(step)
        numbers = as_numbers(self.read(area, size))
        if self.typed is None:
            return numbers
        exact = as_numbers(replace(self, values=self.typed).read(area, size))
        return np.where(np.isclose(exact, numbers, 1e-14, 0), exact, numbers)

    def points(self, step: AnyStep, size: tuple[int, int] | None = None) -> Floats:
        return merge_rounding_noise(self.numbers(step, size))

    def size(self, step: AnyStep) -> tuple[int, int]:
        return self.area(step).height, self.area(step).width

    def numbers_around_points(self) -> int:
        """How many numbers lie in `points` or in the cells that a paste would spill into."""
        area = self.names.find(inputs.DATA_AREA)
        return sum(map(is_number, self.values.read(area).flat)) if area else 0


def read_inputs(cells: InputCells, size: tuple[int, int]) -> Inputs:
    """`size` is that of the block of points which the formulas read."""
    length, width = size
    grouping = None
    if cells.has(inputs.GROUP):
        lines = np.nan_to_num(as_numbers(cells.column(inputs.GROUP_LINES))).clip(0).astype(np.intp)
        grouping = Grouping(
            cells.texts(inputs.GROUP, length), cells.texts(inputs.GROUP_NAME), lines, read_ks(cells)
        )
    threshold = cells.one(inputs.THRESHOLD)
    is_auto = grouping is not None and label(cells.one(inputs.K)).lower() == AUTO_K
    constants = read_constants(cells) if cells.has(prepared.SPREAD) else None
    metric, scale, rule = (
        read_choice(cells, step, get_args(kind))
        for step, kind in (
            (inputs.METRIC, Metric),
            (inputs.SCALING, TableScale if constants else Scale),
            (inputs.RULE, Rule),
        )
    )
    if not is_number(threshold):
        raise BadInput("the threshold is not a number")
    return Inputs(
        cells.points(inputs.POINTS, size),
        cells.read(cells.area(inputs.HEADERS), (1, width))[0],
        cells.column(inputs.IDS, length),
        cells.one(inputs.ID_HEADING) if cells.has(inputs.ID_HEADING) else None,
        None if is_auto else read_k(cells),
        metric,
        scale,
        rule,
        float(threshold),
        grouping,
        constants,
    )


def read_ks(cells: InputCells) -> Ints:
    return np.nan_to_num(as_numbers(cells.column(inputs.OWN_K)), nan=1).astype(np.intp)


def read_constants(cells: InputCells) -> Constants:
    unit, center, spread, floor, limit = (
        cells.numbers(step)
        for step in (prepared.UNIT, prepared.CENTER, prepared.SPREAD, prepared.FLOOR, prepared.LIMIT)
    )
    weights = cells.numbers(prepared.WEIGHTS) if cells.has(prepared.WEIGHTS) else None
    constants = Constants(unit, center, spread, floor[:, 0], weights, limit[0, 0])
    needed = [
        unit[:, constants.columns],
        center[:, constants.columns],
        floor,
        limit,
        0 if weights is None else weights,
    ]
    if not constants.columns.any() or any(np.isnan(each).any() for each in needed):
        raise BadInput("a constant on Preparation is not a number")
    return constants


def read_k(cells: InputCells) -> int:
    k = cells.one(inputs.K)
    if not (is_number(k) and k >= 1 and k == int(k)):
        raise BadInput(f"k is {k!r}")
    return int(k)


def read_choice(cells: InputCells, step: AnyStep, options: tuple[Any, ...]) -> Any:
    chosen = cells.one(step)
    if label(chosen).lower() not in options:
        raise BadInput(f"{step.name} is {chosen!r}")
    return chosen.lower()


def read_summary(cells: InputCells) -> SummaryInputs:
    return SummaryInputs(
        tuple(map(cells.one, inputs.ORIGINAL_SETTINGS)),
        cells.column(inputs.STORED_REASON),
        (cells.one(inputs.CHART_ACROSS), cells.one(inputs.CHART_UP)),
    )


def read_worked(cells: InputCells) -> tuple[Inputs, WorkedInputs]:
    size = cells.size(inputs.ORIGINAL)
    current, length = read_inputs(cells, size), size[0]
    if current.grouping and current.grouping.lines.sum() != length:
        raise BadInput("the groups' lines on the Groups sheet no longer add up")
    points, heading = cells.area(inputs.POINTS), cells.names.find(defined_name(inputs.ID_HEADING))
    nothing = np.full(length, None)
    return current, WorkedInputs(
        cells.points(inputs.ORIGINAL, size),
        cells.texts(inputs.ORIGINAL_GROUP, length) if current.grouping else nothing,
        cells.column(inputs.ORIGINAL_IDS, length) if cells.has(inputs.ORIGINAL_IDS) else None,
        cells.column(inputs.NOTE, length) if cells.has(inputs.NOTE) else nothing,
        cells.one(inputs.PICK),
        displaced=not heading or points.top > heading.top + 1 or points.left > heading.left + 1,
        spilled=bool(cells.numbers_around_points() > np.count_nonzero(~np.isnan(current.points))),
    )
