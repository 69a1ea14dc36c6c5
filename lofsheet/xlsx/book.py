"""A workbook as it is handed over for writing, with every address settled. Rows and columns count from 0."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lofsheet.arrays import Array, Ints
from lofsheet.xlsx.addresses import Area
from lofsheet.xlsx.cells import Cells
from lofsheet.xlsx.names import NameKey

Options = Mapping[str, Any]
"""In XlsxWriter's terms."""


@dataclass(frozen=True)
class PlainValues:
    """A rectangle of plain values."""

    top: int
    left: int
    values: Array
    style: str


@dataclass
class Page:
    """How a sheet looks on screen and on paper, and the plain values on it."""

    name: str
    hidden: bool = False
    grid: bool = True
    constants: list[PlainValues] = field(default_factory=list)
    widths: dict[int, float] = field(default_factory=dict)
    heights: dict[int, float] = field(default_factory=dict)
    merged: dict[tuple[int, int], int] = field(default_factory=dict)
    """The last column that each (row, column) stretches to."""
    frozen: tuple[int, int] = (0, 0)
    filters: tuple[int, int, int, int] | None = None
    header_row: int | None = None
    """The row to repeat on every printed page."""
    print_to: tuple[int, int] | None = None
    """The last row and column worth printing. Without them, all prints one page wide, with its addresses."""
    one_page: bool = False
    """Whether the print area shrinks to fit one page, however tall it is."""
    wraps: bool = False
    """Whether rows grow to fit wrapped text. Fixed heights spare a large sheet a long wait on opening."""

    def write(self, row: int, column: int, value: object, style: str = "text") -> None:
        self.write_rows(row, column, [[value]], style)

    def write_rows(self, top: int, left: int, rows: Iterable[Iterable[object]], style: str = "text") -> None:
        self.constants.append(PlainValues(top, left, np.array([[*row] for row in rows], dtype=object), style))

    def write_column(self, top: int, column: int, values: Array, style: str = "text") -> None:
        self.constants.append(PlainValues(top, column, values[:, None], style))

    def widen(self, column: int, width: float, count: int = 1) -> None:
        for each in range(column, column + count):
            self.widths[each] = max(width, self.widths.get(each, 0))


@dataclass(frozen=True)
class CellSource:
    """A rectangle of a sheet that can give the cells of any of its rows."""

    area: Area
    cells: Callable[[Ints], Cells]
    spills: bool = False


@dataclass(frozen=True)
class Scatter:
    """A scatter chart."""

    row: int
    column: int
    placement: Options
    series: Sequence[Options]
    parts: Mapping[str, Options]
    """By XlsxWriter's name for each: "x_axis", "title", "legend" and so on."""
    previews: Mapping[Area, Array]
    """The values of the cells that it plots, which a chart keeps a copy of."""


@dataclass(frozen=True)
class Worksheet:
    page: Page
    sources: Sequence[CellSource]
    highlights: Sequence[tuple[Area, str, Options]] = ()
    """Conditional formats: where, the condition, and the look."""
    validations: Sequence[tuple[Area, Options]] = ()
    charts: Sequence[Scatter] = ()


@dataclass(frozen=True)
class Book:
    title: str
    sheets: Sequence[Worksheet]
    styles: Mapping[str, Options]
    names: Mapping[NameKey, Area | str]
    """Some cells, or a formula."""
    properties: Mapping[str, str | int]
