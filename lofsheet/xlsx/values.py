"""Reading a workbook's cells: their values, and which of them hold a formula."""

import datetime as dt
import io
import re
import warnings
import zipfile
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from lofsheet.arrays import Array, Bools, Floats, Ints
from lofsheet.xlsx.addresses import MOST_COLUMNS, Area, column_position
from lofsheet.xlsx.extents import whole_rows
from lofsheet.xlsx.parts import sheet_part

DATES = (dt.date, dt.time, dt.timedelta)
"""To an engine these are numbers."""
_FORMULA_CELL = re.compile(rb'<(?:\w+:)?c\b[^<>]*?\br="([A-Z]+)(\d+)"[^<>]*>\s*<(?:\w+:)?f\b')


class CellReader(Protocol):
    def read(self, area: Area) -> Array:
        """A 2-D array of numbers, text and None. An error is its text, such as "#N/A"."""

    def cell(self, sheet: str, row: int, column: int) -> object: ...


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def as_numbers(cells: Array) -> Floats:
    numbers = [cell if is_number(cell) else np.nan for cell in cells.flat]
    return np.array(numbers, dtype=float).reshape(cells.shape)


class SavedValues:
    """The values saved in a file. They prove something only if an engine has just put them there."""

    def __init__(self, path: Path) -> None:
        import openpyxl

        # From memory, since openpyxl would otherwise keep the file open, and on Windows locked.
        with warnings.catch_warnings(
            action="ignore", category=UserWarning
        ):  # about styles, which are not read
            self._book = openpyxl.load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True)
        self._sheets: dict[str, list[tuple[object, ...]]] = {}

    def read(self, area: Area) -> Array:
        if area.sheet not in self._sheets:
            self._sheets[area.sheet] = self._load(area.sheet)
        found = np.full((area.height, area.width), None)
        rows = self._sheets[area.sheet][area.top : area.top + area.height]
        for line, row in zip(found, rows, strict=False):
            cells = row[area.left : area.left + area.width]
            line[: len(cells)] = [as_number(cell) if isinstance(cell, DATES) else cell for cell in cells]
        return found

    def cell(self, sheet: str, row: int, column: int) -> object:
        return self.read(Area(sheet, row, column))[0, 0]

    def _load(self, name: str) -> list[tuple[object, ...]]:
        sheet: Any = self._book[name]
        sheet.reset_dimensions()
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            return list(sheet.iter_rows(values_only=True))


def as_number(date: Any) -> object:
    from openpyxl.utils.datetime import to_excel

    return to_excel(date)  # type: ignore[no-untyped-call]


class FormulaCells:
    """A value typed over a formula may be right today, but follows no edit."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._sheets: dict[str, Ints] = {}

    def hold(self, sheet: str, rows: Ints, columns: Ints) -> Bools:
        known, wanted = self._places(sheet), rows * MOST_COLUMNS + columns
        return np.asarray(known[np.searchsorted(known, wanted, side="right") - 1] == wanted)

    def all(self, sheet: str) -> tuple[Ints, Ints]:
        """The row and column of every formula."""
        return np.divmod(self._places(sheet)[1:], MOST_COLUMNS)

    def _places(self, sheet: str) -> Ints:
        if sheet not in self._sheets:
            self._sheets[sheet] = self._scan(sheet)
        return self._sheets[sheet]

    def _scan(self, sheet: str) -> Ints:
        found = [np.array([-1])]
        with zipfile.ZipFile(self._path) as archive:
            for xml in whole_rows(archive.open(sheet_part(archive, sheet))):
                cells = _FORMULA_CELL.findall(xml)
                position = {letters: column_position(letters.decode()) for letters in dict(cells)}
                places = [(int(row) - 1) * MOST_COLUMNS + position[letters] for letters, row in cells]
                found.append(np.array(places, int))
        return np.sort(np.concatenate(found))
