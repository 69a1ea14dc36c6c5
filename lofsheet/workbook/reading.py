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
from lofsheet.workbook.model import AUTO_K, Grouping, Inputs
from lofsheet.workbook.plan import defined_name
from lofsheet.workbook.sheets import preparation
from lofsheet.workbook.step import AnyStep
from lofsheet.workbook.steps import inputs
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

    def renamed(self, areas: Mapping[AnyStep, Area]) -> "InputCells":
        """With these cells for these steps."""
        named = {defined_name(step): area for step, area in areas.items()}
        return replace(self, names=self.names.with_areas(named))

    def has(self, step: AnyStep) -> bool:
        return self.names.find(defined_name(step)) is not None

    def area(self, step: AnyStep) -> Area:
        if (area := self.names.find(defined_name(step))) is None:
            raise DeletedCells(defined_name(step))
        return area

    def size(self, step: AnyStep) -> tuple[int, int]:
        return self.area(step).height, self.area(step).width

    def read(self, area: Area, size: tuple[int, int] | None = None) -> Array:
        """Some cells with None for a blank, cut or padded to the size that the formulas read."""
        height, width = size or (area.height, area.width)
        cells = np.full((height, width), None)
        found = self.values.read(replace(area, height=min(height, area.height), width=min(width, area.width)))
        cells[: len(found), : found.shape[1]] = found
        cells[is_blank(cells)] = None
        return cells

    def one(self, step: AnyStep) -> Any:
        return self.read(self.area(step))[0, 0]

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

    def record_order(self, step: AnyStep, fault: str, length: int | None = None) -> Ints:
        """The 0-based record on each line of a table that may have been sorted, from its column of numbers."""
        numbers = as_numbers(self.column(step, length))
        if not np.array_equal(np.sort(numbers), np.arange(1, len(numbers) + 1)):
            raise BadInput(fault)
        return numbers.astype(np.intp) - 1

    def numbers_around_points(self) -> int:
        """How many numbers lie in `points` or in the cells that a paste would spill into."""
        area = self.names.find(inputs.DATA_AREA)
        return sum(map(is_number, self.values.read(area).flat)) if area else 0


def read_inputs(cells: InputCells, size: tuple[int, int], *, is_banded: bool = True) -> Inputs:
    """`size` is that of the block of points which the formulas read."""
    length, width = size
    grouping = read_grouping(cells, length, is_banded=is_banded) if cells.has(inputs.GROUP) else None
    threshold = cells.one(inputs.THRESHOLD)
    is_auto = grouping is not None and label(cells.one(inputs.K)).lower() == AUTO_K
    constants = read_constants(cells) if cells.has(preparation.SPREAD) else None
    metric = read_choice(cells, inputs.METRIC, Metric)
    scale = read_choice(cells, inputs.SCALING, TableScale if constants else Scale)
    rule = read_choice(cells, inputs.RULE, Rule)
    if not is_number(threshold):
        raise BadInput("the threshold is not a number")
    points, headers = cells.points(inputs.POINTS, size), cells.read(cells.area(inputs.HEADERS), (1, width))[0]
    ids = cells.column(inputs.IDS, length)
    heading = cells.one(inputs.ID_HEADING) if cells.has(inputs.ID_HEADING) else None
    k = None if is_auto else read_k(cells)
    return Inputs(
        points, headers, ids, heading, k, metric, scale, rule, float(threshold), grouping, constants
    )


def read_grouping(cells: InputCells, length: int, *, is_banded: bool) -> Grouping:
    lines = np.nan_to_num(cells.numbers(inputs.GROUP_LINES)[:, 0]).clip(0).astype(np.intp)
    labels, names = cells.texts(inputs.GROUP, length), cells.texts(inputs.GROUP_NAME)
    # Format 1 gives no k to a group that it could not score. No group can be scored with so large a one.
    ks = np.nan_to_num(cells.numbers(inputs.OWN_K)[:, 0], nan=length).astype(np.intp)
    return Grouping(labels, names, lines, ks, is_banded=is_banded)


def read_constants(cells: InputCells) -> Constants:
    steps = preparation.UNIT, preparation.CENTER, preparation.SPREAD, preparation.FLOOR, preparation.LIMIT
    unit, center, spread, floor, limit = map(cells.numbers, steps)
    weights = cells.numbers(preparation.WEIGHTS) if cells.has(preparation.WEIGHTS) else None
    constants = Constants(unit, center, spread, floor[:, 0], weights, limit[0, 0])
    columns = constants.columns
    needed = [unit[:, columns], center[:, columns], floor, limit, 0 if weights is None else weights]
    if not columns.any() or any(np.isnan(each).any() for each in needed):
        raise BadInput("a constant on Preparation is not a number")
    return constants


def read_k(cells: InputCells) -> int:
    k = cells.one(inputs.K)
    if not (is_number(k) and k >= 1 and k == int(k)):
        raise BadInput(f"k is {k!r}")
    return int(k)


def read_choice(cells: InputCells, step: AnyStep, literal: object) -> Any:
    chosen = cells.one(step)
    if label(chosen).lower() not in get_args(literal):
        raise BadInput(f"{step.name} is {chosen!r}")
    return chosen.lower()


def settings_edited(cells: InputCells, current: Inputs) -> bool:
    return current.setting_cells != tuple(map(cells.one, inputs.ORIGINAL_SETTINGS))
