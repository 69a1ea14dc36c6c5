"""Which cells of a file hold a formula. A value typed over one may be right today, but follows no edit."""

import re
import zipfile
from pathlib import Path

import numpy as np

from lofsheet.arrays import Bools, Ints
from lofsheet.xlsx.addresses import MOST_COLUMNS, column_position
from lofsheet.xlsx.extents import whole_rows
from lofsheet.xlsx.parts import sheet_part

_FORMULA_CELL = re.compile(rb'<(?:\w+:)?c\b[^<>]*?\br="([A-Z]+)(\d+)"[^<>]*>\s*<(?:\w+:)?f\b')


class FormulaCells:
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
                position = {
                    letters: column_position(letters.decode()) for letters in {cell[0] for cell in cells}
                }
                found.append(
                    np.array(
                        [(int(row) - 1) * MOST_COLUMNS + position[letters] for letters, row in cells], int
                    )
                )
        return np.sort(np.concatenate(found))
