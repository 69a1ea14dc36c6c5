"""A whole workbook as a description: its sheets, and where each step can be found."""

import math
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from lofsheet.arrays import Array, Ints
from lofsheet.workbook.model import Model
from lofsheet.workbook.pairs import runs
from lofsheet.workbook.shapes import Positions, Shape
from lofsheet.workbook.sheet import Placed, Sheet
from lofsheet.workbook.step import AnyStep
from lofsheet.xlsx.addresses import Area
from lofsheet.xlsx.names import NameKey, Names

REFERENCE = re.compile(r"\{([a-z_0-9]+(?::[a-z_0-9]+)?)\}")
# Excel in some languages reserves single letters, k among them, for rows and columns.
PUBLIC_NAMES = {"points": "points", "lof": "lof_scores", "k": "k_neighbors"}


def defined_name(step: AnyStep, *, linked: bool = False) -> str:
    """By its name, a block can still be found after rows or columns are inserted."""
    if linked:
        return f"shown_{step.name}"
    return PUBLIC_NAMES.get(step.name, step.name if step.shape is Shape.ONE else f"all_{step.name}")


@dataclass(frozen=True, eq=False)
class Plan:
    model: Model
    sheets: Sequence[Sheet]
    catalog: Mapping[str, AnyStep] = field(default_factory=dict)
    """The layout's own version of each step that it shares with others, by name."""
    aliases: Mapping[str, str] = field(default_factory=dict)
    """Steps that this layout does without, and the reference to use in place of each."""
    areas: Mapping[str, Area] = field(default_factory=dict)
    """Defined names for ranges that are not one step's block."""
    functions: Mapping[str, str] = field(default_factory=dict)
    """Defined names for formulas."""
    properties: Mapping[str, str] = field(default_factory=dict)
    named: Collection[str] | None = None
    """The only steps to get a defined name, if not all. Every sheet needs one."""
    fixed_rows: bool = False
    """Whether the rows are settled for good. One without a score then has no cells, and needs no guards."""

    @cached_property
    def placed(self) -> list[Placed]:
        return [placed for sheet in self.sheets for placed in sheet.placed]

    @cached_property
    def blocks(self) -> dict[str, Placed]:
        """Where each step is worked out, by name. Linked blocks elsewhere only repeat it."""
        return {placed.step.name: placed for placed in self.placed if not placed.linked}

    def version(self, step: AnyStep) -> AnyStep:
        return self.catalog.get(step.name, step)

    def template(self, placed: Placed) -> str | None:
        """A block's formula with names for addresses, or None if its values are stored."""
        step = self.version(placed.step)
        template = step.template(self.model)
        needs = step.needs
        if placed.linked and (template or step.is_input):
            # An array formula alone would not pass an edit on: see `matrix.checks.INPUTS_OK`.
            template, needs = f"{{{step.name}}}", needs[:1] if step.array else ()
        if template is None or not needs or self.is_sparse(step):
            return template
        blanks = ",".join(f'{{{name}}}=""' for name in needs)
        return f'IF({blanks if len(needs) == 1 else f"OR({blanks})"},"",{template})'

    def referent(self, reference: str) -> tuple[str, str]:
        """The step and the mode that a reference such as "distance:row" stands for."""
        name, _, mode = reference.partition(":")
        name, _, alias_mode = self.aliases.get(name, name).partition(":")
        return name, mode or alias_mode

    def missing(self) -> list[AnyStep]:
        """The steps that some formula, chart or rule reads, and that have no cells yet."""
        wanted = {placed.step.name for placed in self.placed}
        texts = [self.template(placed) or "" for placed in self.placed]
        for sheet in self.sheets:
            texts += [highlight.condition for highlight in sheet.highlights]
            wanted |= {each.source.name for each in sheet.validations if each.source}
            wanted |= {step.name for chart in sheet.charts for step in chart.steps}
        wanted |= {self.referent(each)[0] for text in texts for each in REFERENCE.findall(text)}
        return [self.catalog[name] for name in sorted(wanted - self.blocks.keys())]

    def nearest(self, name: str, user: Placed) -> Placed:
        """Where a formula should read a step: on its own sheet if it is shown there, so the reader sees it."""
        if user.linked and name == user.step.name:
            return self.blocks[name]
        shown = (each for each in self.placed if each.sheet == user.sheet and each.step.name == name)
        return next(shown, None) or self.blocks[name]

    def size(self, placed: Placed) -> tuple[int, int]:
        shape = placed.step.shape
        height = self.model.row_count(shape.rows)
        return min(height, placed.height or height), self.model.column_count(shape.columns)

    def area(self, placed: Placed) -> Area:
        return Area(placed.sheet, placed.top, placed.left, *self.size(placed))

    def cell_count(self) -> int:
        """The most cells that writing it can fill."""
        cells = sum(each.values.size for sheet in self.sheets for each in sheet.constants)
        for placed in self.placed:
            if placed.written_rows != 0:
                is_pairs = placed.step.shape is Shape.PAIR
                cells += int(self.model.pairs.count.sum()) if is_pairs else math.prod(self.size(placed))
        return cells

    def is_named(self, placed: Placed) -> bool:
        return self.named is None or (placed.step.name in self.named and not placed.linked)

    def name_of(self, placed: Placed) -> NameKey:
        return placed.sheet if placed.linked else None, defined_name(placed.step, linked=placed.linked)

    def names(self) -> dict[NameKey, Area | str]:
        return {
            **{self.name_of(placed): self.area(placed) for placed in self.placed if self.is_named(placed)},
            **{(None, name): area for name, area in self.areas.items()},
            **{(None, name): formula for name, formula in self.functions.items()},
        }

    def locate(self, placed: Placed, names: Names) -> Area | None:
        """Where a block is in a saved file. One without a name has moved as far as the nearest that has one."""
        if self.is_named(placed):
            return names.areas.get(self.name_of(placed))
        beside = (each for each in self.placed if each.sheet == placed.sheet and self.is_named(each))
        anchor = min(beside, key=lambda each: (abs(each.top - placed.top), abs(each.left - placed.left)))
        if (found := self.locate(anchor, names)) is None:
            return None
        top, left = placed.top + found.top - anchor.top, placed.left + found.left - anchor.left
        return Area(found.sheet, top, left, *self.size(placed)) if min(top, left) >= 0 else None

    def cells(self, placed: Placed, rows: Ints) -> Positions:
        """The cells of some rows of a block, row by row."""
        if placed.step.shape is Shape.PAIR:
            return self.model.pairs.cells(rows)
        row, column = runs(rows, np.zeros_like(rows), np.full_like(rows, self.size(placed)[1]))
        return Positions(row, column, column)

    def is_sparse(self, step: AnyStep) -> bool:
        return self.fixed_rows and step.shape.rows in ("point", "group")

    def values(self, step: AnyStep) -> Callable[[Positions], Array]:
        return lookup(step, self.version(step).values(self.model))


def lookup(step: AnyStep, values: Any) -> Callable[[Positions], Array]:
    """Turn a step's values into a function from cells to their values."""
    if callable(values):
        return values  # type: ignore[no-any-return]
    array = np.atleast_1d(np.asarray(values, dtype=object if isinstance(values, str | None) else None))
    grid = array.reshape(1, -1) if step.shape.rows == "one" else array.reshape(len(array), -1)
    # As in broadcasting, a single row or column serves them all.
    return lambda at: grid[at.row * (len(grid) > 1), at.column * (grid.shape[1] > 1)]
