"""How far the values of an .xls workbook reach. Calamine builds every sheet as soon as it opens one."""

import io
import struct

import olefile

from lofsheet.xlsx.extents import Extent

_SHEET_START, _RUN_OF_NUMBERS = 0x809, 0xBD
_VALUES = {0x6, 0xD6, 0xFD, 0x203, 0x204, 0x205, 0x27E, _RUN_OF_NUMBERS}
_PAIR = struct.Struct("<HH")


def xls_extents(data: bytes) -> list[Extent]:
    """Each sheet's extent, from the row and column with which the record of every value begins."""
    with olefile.OleFileIO(io.BytesIO(data)) as file:
        records = file.openstream("Workbook" if file.exists("Workbook") else "Book").read()
    sheets, at = [Extent(0, 0, 0)], 0
    while at + 8 <= len(records):
        kind, size = _PAIR.unpack_from(records, at)
        if kind == 0x2F:  # What follows is encrypted.
            break
        if kind == _SHEET_START:
            sheets.append(Extent(0, 0, 0))
        elif kind in _VALUES:
            (row, column), (rows, columns, stored) = _PAIR.unpack_from(records, at + 4), sheets[-1]
            count = size // 6 - 1 if kind == _RUN_OF_NUMBERS else 1
            sheets[-1] = Extent(max(rows, row + 1), max(columns, column + count), stored + count)
        at += 4 + size
    return sheets
