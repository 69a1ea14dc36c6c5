"""What the records of an .xls file say about its sheets that calamine does not pass on."""

import io
import struct
from collections.abc import Iterator
from itertools import takewhile

import olefile

from lofsheet.xlsx.extents import Extent

# The kinds of record.
_START, _END, _SHEET, _ENCRYPTION, _FORMAT, _STYLE = 0x809, 0xA, 0x85, 0x2F, 0x41E, 0xE0
_RUN_OF_NUMBERS = 0xBD
_VALUES = {0x6, 0xD6, 0xFD, 0x203, 0x204, 0x205, 0x27E, _RUN_OF_NUMBERS}
_PAIR = struct.Struct("<HH")


def _stream(data: bytes) -> bytes:
    with olefile.OleFileIO(io.BytesIO(data)) as file:
        return bytes(file.openstream("Workbook" if file.exists("Workbook") else "Book").read())


def _records(stream: bytes, at: int = 0) -> Iterator[tuple[int, bytes]]:
    while at + 8 <= len(stream):
        kind, size = _PAIR.unpack_from(stream, at)
        if kind == _ENCRYPTION:
            return
        at += 4 + size
        yield kind, stream[at - size : at]


def _part(stream: bytes, at: int) -> Iterator[tuple[int, bytes]]:
    """The records of one sheet, or from 0 those that all sheets share."""
    return takewhile(lambda record: record[0] != _END, _records(stream, at))


def _value_count(kind: int, record: bytes) -> int:
    """A record of values begins with their row and first column. Each then has 6 bytes, its style first."""
    return len(record) // 6 - 1 if kind == _RUN_OF_NUMBERS else int(kind in _VALUES)


def xls_extents(data: bytes) -> list[Extent]:
    sheets = [Extent(0, 0, 0)]
    for kind, record in _records(_stream(data)):
        if kind == _START:
            sheets.append(Extent(0, 0, 0))
        elif count := _value_count(kind, record):
            (row, column), (rows, columns, stored) = _PAIR.unpack_from(record), sheets[-1]
            sheets[-1] = Extent(max(rows, row + 1), max(columns, column + count), stored + count)
    return sheets


def xls_style_formats(data: bytes) -> dict[int, str]:
    """The number format of each cell style, with "" for one that is built in."""
    shared = list(_part(_stream(data), 0))
    codes = {
        record[:2]: record[5:].decode("utf-16-le" if record[4] & 1 else "latin-1", "replace")
        for kind, record in shared
        if kind == _FORMAT and len(record) > 5
    }
    return dict(enumerate(codes.get(record[2:4], "") for kind, record in shared if kind == _STYLE))


def xls_cell_formats(data: bytes, sheet: int, formats: dict[int, str]) -> Iterator[tuple[int, int, str]]:
    """The row, column and number format of each value on the sheet at this position, given the styles' formats."""
    stream = _stream(data)
    starts = [int.from_bytes(record[:4], "little") for kind, record in _part(stream, 0) if kind == _SHEET]
    for kind, record in _part(stream, starts[sheet]):
        for i in range(_value_count(kind, record)):
            (row, column), (style, _) = _PAIR.unpack_from(record), _PAIR.unpack_from(record, 4 + 6 * i)
            yield row, column + i, formats.get(style, "")
