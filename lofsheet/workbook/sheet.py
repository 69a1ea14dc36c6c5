"""A sheet as a description: which step sits where, and how it looks. Rows and columns count from 0."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lofsheet.arrays import Array
from lofsheet.workbook.step import Step


@dataclass(frozen=True)
class Placed:
    """A step's block of cells."""

    step: Step
    sheet: str
    top: int
    left: int
    style: str
    height: int | None = None
    """Only this many rows, if not all."""
    echo: bool = False
    """Whether it only repeats a step that is worked out on another sheet."""
    worked: int | None = None
    """Write only this many rows. The rest still belong to the block, and are the reader's to fill in."""


@dataclass(frozen=True)
class Constants:
    """A rectangle of plain values."""

    top: int
    left: int
    values: Array
    style: str


@dataclass(frozen=True)
class Highlight:
    """A conditional format. The condition is written like a step's formula."""

    placed: Placed
    condition: str
    style: str
    through: Placed | None = None
    """A later block of the same table, to highlight as far as."""


@dataclass(frozen=True)
class Validation:
    placed: Placed
    options: dict[str, Any]
    source: Step | None = None
    """The step that holds a drop-down's entries."""


@dataclass(frozen=True)
class Series:
    name: str
    x: Step
    y: Step
    style: str


@dataclass(frozen=True)
class Chart:
    """A scatter chart. An axis title may be a one-cell step, and None hides the axis."""

    row: int
    column: int
    title: str
    series: tuple[Series, ...]
    x_title: str | Step
    y_title: str | Step | None
    height: int = 280
    below: int = 0
    """How many pixels under its cell the chart starts."""
    x_options: dict[str, Any] = field(default_factory=dict)
    y_options: dict[str, Any] = field(default_factory=dict)


@dataclass
class Sheet:
    name: str
    hidden: bool = False
    grid: bool = True
    placed: list[Placed] = field(default_factory=list)
    constants: list[Constants] = field(default_factory=list)
    widths: dict[int, float] = field(default_factory=dict)
    heights: dict[int, float] = field(default_factory=dict)
    merged: dict[tuple[int, int], int] = field(default_factory=dict)
    """The last column that each (row, column) stretches to."""
    highlights: list[Highlight] = field(default_factory=list)
    validations: list[Validation] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
    frozen: tuple[int, int] = (0, 0)
    filters: tuple[int, int, int, int] | None = None
    header_row: int | None = None
    """The row to repeat on every printed page."""
    print_to: tuple[int, int] | None = None
    """The last row and column worth printing."""
    wraps: bool = False
    """Whether rows grow to fit wrapped text. Fixed heights spare a large sheet a long wait on opening."""

    def write(self, row: int, column: int, value: object, style: str = "text") -> None:
        self.write_rows(row, column, [[value]], style)

    def write_rows(self, top: int, left: int, rows: Iterable[Iterable[object]], style: str = "text") -> None:
        self.constants.append(
            Constants(top, left, np.array([list(row) for row in rows], dtype=object), style)
        )

    def write_column(self, top: int, column: int, values: Array, style: str = "text") -> None:
        self.constants.append(Constants(top, column, values[:, None], style))

    def place(
        self,
        step: Step,
        top: int,
        left: int,
        height: int | None = None,
        *,
        echo: bool = False,
        style: str | None = None,
    ) -> Placed:
        self.placed.append(Placed(step, self.name, top, left, style or step.style, height, echo))
        return self.placed[-1]

    def block(self, step: Step) -> Placed:
        return next(placed for placed in self.placed if placed.step.name == step.name)

    def widen(self, column: int, width: float, count: int = 1) -> None:
        for each in range(column, column + count):
            self.widths[each] = max(width, self.widths.get(each, 0))
