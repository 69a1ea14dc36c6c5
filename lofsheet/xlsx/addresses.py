"""A1 notation, for single cells and for many at once. Rows and columns count from 0."""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np

from lofsheet.arrays import Array, Ints

MOST_ROWS, MOST_COLUMNS = 1_048_576, 16_384
_ABSOLUTE = re.compile(r"'?(.+?)'?!\$([A-Z]{1,3})\$(\d+)(?::\$([A-Z]{1,3})\$(\d+))?")


def letter(column: int) -> str:
    """A spreadsheet's name for a column, such as "AB"."""
    before, last = divmod(column, 26)
    return (letter(before - 1) if before else "") + chr(ord("A") + last)


def column_position(letters: str) -> int:
    return sum((ord(each) - ord("A") + 1) * 26**i for i, each in enumerate(reversed(letters))) - 1


@cache
def _letters(bits: int) -> Array:
    return np.array(list(map(letter, range(2**bits))), dtype=object)


@cache
def _numbers(bits: int) -> Array:
    return np.array(list(map(str, range(1, 2**bits + 1))), dtype=object)


def column_letters(columns: Ints) -> Array:
    return _letters(int(columns.max(initial=0)).bit_length())[columns]


def row_numbers(rows: Ints) -> Array:
    return _numbers(int(rows.max(initial=0)).bit_length())[rows]


def prefix(sheet: str) -> str:
    return f"{sheet}!" if sheet.isalpha() else f"'{sheet}'!"


@dataclass(frozen=True)
class Area:
    """A rectangle of cells."""

    sheet: str
    top: int
    left: int
    height: int = 1
    width: int = 1

    @classmethod
    def parse(cls, address: str) -> "Area | None":
        """The opposite of `address`. None for anything else, such as a formula or #REF!."""
        match = _ABSOLUTE.fullmatch(address)
        return cls.between(*match.groups()) if match else None

    @classmethod
    def between(cls, sheet: str, left: str, top: str, right: str | None, bottom: str | None) -> "Area":
        """From the letters and numbers of its corners."""
        row, column = int(top) - 1, column_position(left)
        height, width = int(bottom or top) - row, column_position(right or left) + 1 - column
        return cls(sheet.replace("''", "'"), row, column, height, width)

    @property
    def corners(self) -> tuple[int, int, int, int]:
        """The first row and column, and the last."""
        return self.top, self.left, self.top + self.height - 1, self.left + self.width - 1

    def local(self, anchor: str = "") -> str:
        """As it is written on its own sheet, such as B7:C10."""
        top, left, bottom, right = self.corners
        ends = [
            f"{anchor}{letter(column)}{anchor}{row + 1}" for row, column in ((top, left), (bottom, right))
        ]
        return ":".join(dict.fromkeys(ends))

    @property
    def address(self) -> str:
        """Such as Data!$B$7:$C$10."""
        return prefix(self.sheet) + self.local("$")

    def cell(self, row: int = 0, column: int = 0) -> str:
        """One of its cells, such as Data!B7."""
        return f"{prefix(self.sheet)}{letter(self.left + column)}{self.top + row + 1}"
