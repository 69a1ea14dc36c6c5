"""The values in a workbook's cells."""

import datetime as dt
import io
import warnings
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from lofsheet.arrays import Array, Floats
from lofsheet.xlsx.addresses import Area

DATES = (dt.date, dt.time, dt.timedelta)
"""To an engine these are numbers."""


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
        self._book = open_read_only(path)
        self._sheets: dict[str, list[tuple[object, ...]]] = {}

    def read(self, area: Area) -> Array:
        if area.sheet not in self._sheets:
            self._sheets[area.sheet] = self._load(area.sheet)
        found = np.full((area.height, area.width), None)
        for line, row in zip(
            found, self._sheets[area.sheet][area.top : area.top + area.height], strict=False
        ):
            cells = row[area.left : area.left + area.width]
            line[: len(cells)] = [as_number(cell) if isinstance(cell, DATES) else cell for cell in cells]
        return found

    def cell(self, sheet: str, row: int, column: int) -> object:
        return self.read(Area(sheet, row, column))[0, 0]

    def _load(self, name: str) -> list[tuple[object, ...]]:
        sheet = self._book[name]
        sheet.reset_dimensions()
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            return list(sheet.iter_rows(values_only=True))


def as_number(date: Any) -> object:
    from openpyxl.utils.datetime import to_excel

    return to_excel(date)  # type: ignore[no-untyped-call]


def open_read_only(path: Path) -> Any:
    """From memory, since openpyxl would otherwise keep the file open, and on Windows locked."""
    import openpyxl

    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about styles, which are not read
        return openpyxl.load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True)
