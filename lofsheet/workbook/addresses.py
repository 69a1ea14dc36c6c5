"""A1 notation, for single cells and for many at once. Rows and columns count from 0."""

from functools import cache
from itertools import islice, product
from string import ascii_uppercase

import numpy as np

from lofsheet.arrays import Array, Ints

MOST_ROWS, MOST_COLUMNS = 1_048_576, 16_384


@cache
def _letters() -> Array:
    names = ("".join(letters) for size in (1, 2, 3) for letters in product(ascii_uppercase, repeat=size))
    return np.array(list(islice(names, MOST_COLUMNS)), dtype=object)


@cache
def _numbers(bits: int) -> Array:
    return np.array(list(map(str, range(1, 2**bits + 1))), dtype=object)


def column_letters(columns: Ints) -> Array:
    return _letters()[columns]


def row_numbers(rows: Ints) -> Array:
    return _numbers(max(10, int(rows.max(initial=0)).bit_length()))[rows]


def letter(column: int) -> str:
    return str(_letters()[column])


def prefix(sheet: str) -> str:
    return f"{sheet}!" if sheet.isalpha() else f"'{sheet}'!"


def cell(sheet: str, row: int, column: int) -> str:
    return f"{prefix(sheet)}{letter(column)}{row + 1}"


def area(sheet: str, top: int, left: int, height: int, width: int) -> str:
    start = f"{prefix(sheet)}${letter(left)}${top + 1}"
    return start if height == width == 1 else f"{start}:${letter(left + width - 1)}${top + height}"
