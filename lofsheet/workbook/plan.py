"""A whole workbook as a description: its sheets, and where each step can be found."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from lofsheet.arrays import Array, Ints
from lofsheet.workbook.addresses import area
from lofsheet.workbook.model import Model
from lofsheet.workbook.pairs import runs
from lofsheet.workbook.sheet import Placed, Sheet
from lofsheet.workbook.step import At, Shape, Step

FORMAT_VERSION = 1
FORMAT_PROPERTY = "lofsheet format"
PUBLIC_NAMES = {"points": "points", "lof": "lof_scores"}


def defined_name(step: Step, *, echo: bool = False) -> str:
    """Every block has a name, so it can still be found after rows or columns are inserted."""
    if echo:
        return f"shown_{step.name}"
    return step.name if step.shape is Shape.ONE else PUBLIC_NAMES.get(step.name, f"all_{step.name}")


@dataclass
class Plan:
    model: Model
    sheets: Sequence[Sheet]
    fixed: Mapping[str, str]
    """The settings that are settled when the workbook is written, for `Choice`."""
    aliases: Mapping[str, str] = field(default_factory=dict)
    """Steps that this layout does without, and the reference to use in place of each."""
    areas: Mapping[str, str] = field(default_factory=dict)
    """Defined names for ranges that are not one step's block."""
    properties: Mapping[str, str] = field(default_factory=dict)
    number_formats: Mapping[str, str] = field(default_factory=dict)
    """Replacements for some of the theme's."""

    @cached_property
    def placed(self) -> list[Placed]:
        return [placed for sheet in self.sheets for placed in sheet.placed]

    @cached_property
    def homes(self) -> dict[str, Placed]:
        return {placed.step.name: placed for placed in self.placed if not placed.echo}

    def nearest(self, name: str, user: Placed) -> Placed:
        """Where a formula should read a step: on its own sheet if it is shown there, so the reader sees it."""
        if user.echo and name == user.step.name:
            return self.homes[name]
        shown = (each for each in self.placed if each.sheet == user.sheet and each.step.name == name)
        return next(shown, None) or self.homes[name]

    def size(self, placed: Placed) -> tuple[int, int]:
        shape, model = placed.step.shape, self.model
        height = min(model.height(shape.rows), placed.height or model.height(shape.rows))
        if shape.columns == "other":
            return height, int((model.pairs.first + model.pairs.count).max())
        return height, model.width if shape.columns == "feature" else 1

    def address(self, placed: Placed) -> str:
        return area(placed.sheet, placed.top, placed.left, *self.size(placed))

    def names(self) -> Iterator[tuple[str | None, str, str]]:
        """Each defined name's sheet (None for the whole workbook), name and range."""
        for placed in self.placed:
            yield (
                placed.sheet if placed.echo else None,
                defined_name(placed.step, echo=placed.echo),
                self.address(placed),
            )
        for name, address in self.areas.items():
            yield None, name, address

    def cells(self, placed: Placed, rows: Ints) -> At:
        """The cells of some rows of a block, row by row."""
        if placed.step.shape is Shape.PAIR:
            return self.model.pairs.cells(rows)
        row, column = runs(rows, np.zeros_like(rows), np.full_like(rows, self.size(placed)[1]))
        return At(row, column, column)

    def is_sparse(self, step: Step) -> bool:
        """Where the rows are fixed, one without a score has no cells, so no formula needs to test for it."""
        return self.fixed["layout"] != "matrix" and step.shape.rows in ("point", "group")

    def values(self, step: Step) -> Callable[[At], Array]:
        return lookup(step, step.values(self.model) if step.values else self.model.given[step.name])


def lookup(step: Step, values: Any) -> Callable[[At], Array]:
    """Turn a step's values into a function from cells to their values."""
    if callable(values):
        return values  # type: ignore[no-any-return]
    array = np.asarray(values, dtype=object if isinstance(values, str | None) else None)
    grid = array.reshape(1, -1) if step.shape.rows == "one" else array.reshape(len(array), -1)
    return lambda at: grid[at.row, at.column]
