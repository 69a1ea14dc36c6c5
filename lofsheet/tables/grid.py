"""The two shapes that cells pass through: rows as they were saved, then named columns."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from lofsheet.arrays import Array, Ints
from lofsheet.errors import InputError
from lofsheet.tables.table import RowNote
from lofsheet.xlsx.addresses import column_position

Row = list[Any]
"""Cells as text without surrounding spaces, numbers, dates or booleans. A blank is ""."""

_CORNER = r"\$?([A-Z]{1,3})?\$?([1-9]\d{0,8})?"
_LONGEST_QUOTE = 120


@dataclass(frozen=True)
class Grid:
    """Every row of a text file or a sheet, blank ones included."""

    rows: list[Row]
    lines: Sequence[int]
    """The 1-based line or sheet row on which each row starts."""
    left: int = 0
    """How many columns of the source lie before the first cell."""
    separator: str | None = None
    """What divides a text file's cells: "" if it has one column, and None for a sheet."""
    read_rest: Callable[[list[Array]], "tuple[list[Array], Ints] | Grid"] | None = None
    """Set if `rows` is only the top of a large file. Given the columns so far it returns them in full,
    with the lines of the rows that it added, or else the grid of the whole file."""
    sheet: str | None = None
    notes: Sequence[RowNote] = ()
    """On the rows of the source that it leaves out."""
    remarks: Sequence[str] = ()
    """On what was guessed or chosen in reading it."""


@dataclass(frozen=True)
class Body:
    """The rows below a header, as columns. A column holds cells as objects, or has a numeric type."""

    names: list[str]
    columns: list[Array]
    lines: Ints
    header: list[Row] = field(default_factory=list)
    """The header's rows as they were written, the one with the names first."""
    left: int | None = None
    """None for a frame, whose cells have no addresses. This and the next four are as in `Grid`."""
    separator: str | None = None
    sheet: str | None = None
    notes: list[RowNote] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    first_cells: list[Array] = field(default_factory=list)
    """The top of each column as it was written, if the rest was converted in bulk."""
    header_width: int | None = None
    """How many cells a text file's header has. A longer row may have had a cell split in two."""
    index: int | None = None
    """The column that holds a frame's own index."""
    categorical: frozenset[int] = frozenset()
    """The columns that a frame declares to be categories."""
    formats: Mapping[int, str] = field(default_factory=dict)
    """A sheet's number formats, by the column's position on it."""

    @property
    def is_file(self) -> bool:
        return self.left is not None

    def row(self, row: int) -> Row:
        """One row's cells."""
        cells = [column[row] for column in self.columns]
        return ["" if cell != cell else cell for cell in cells]


def cell_text(cell: object) -> str:
    """A cell as a person would type it."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e16:
        return str(int(cell))
    return str(cell)


def shorten(text: str) -> str:
    """Text on one line, short enough to quote."""
    text = " ".join(text[: 4 * _LONGEST_QUOTE].split())
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 3] + "..."


def row_text(row: Row) -> str:
    """A row as it is quoted in a note."""
    return shorten(" | ".join(cell_text(cell) for cell in row if cell != ""))


def row_note(lines: Sequence[int] | Ints, at: int, reason: str, row: Row) -> RowNote:
    """A note on one row, which in a text file takes up every line until the next begins."""
    last = lines[at + 1] - 1 if at + 1 < len(lines) else lines[at]
    return RowNote(int(lines[at]), int(last), reason, row_text(row))


def objects(cells: Sequence[object]) -> Array:
    """A column of cells that keep their own types."""
    return np.fromiter(cells, dtype=object, count=len(cells))


def has_content(cells: Row) -> bool:
    return any(cell != "" for cell in cells)


def is_filled(column: Array) -> Array:
    """Which cells of a column hold anything."""
    return np.asarray(column != "" if column.dtype == object else ~np.isnan(column))


def crop(grid: Grid, area: str) -> Grid:
    """The part of a grid inside an area such as "B3:F40", with notes and a remark on what is outside."""
    top, left, bottom, right = _corners(area)
    kept = [i for i, line in enumerate(grid.lines) if top <= line and (bottom is None or line <= bottom)]
    rows = [grid.rows[i][left:right] for i in kept]
    if not any(map(has_content, rows)):
        raise InputError(
            f"The range {area} is empty. Check --range, and --sheet if there are several sheets."
        )
    outside = [(1, grid.lines[kept[0]] - 1), (grid.lines[kept[-1]] + 1, grid.lines[-1])]
    notes = [RowNote(first, last, "outside the range") for first, last in outside if first <= last]
    remarks = [*grid.remarks, f"Only the range {area} was read."]
    return replace(
        grid, rows=rows, lines=[grid.lines[i] for i in kept], left=left, notes=notes, remarks=remarks
    )


def _corners(area: str) -> tuple[int, int, int | None, int | None]:
    match = re.fullmatch(f"{_CORNER}(?::{_CORNER})?", "".join(area.upper().split()))
    if match and any(match.groups()):
        first_column, first_row, last_column, last_row = match.groups()
        top, bottom = int(first_row or 1), int(last_row) if last_row else None
        left = column_position(first_column or "A")
        right = column_position(last_column) + 1 if last_column else None
        if top <= (bottom or top) and (right is None or left < right):
            return top, left, bottom, right
    raise InputError(
        f'"{area}" is not a range. Give --range from top left to bottom right, header included, '
        "such as B3:F40, 3:40 or B:F."
    )
