"""Read the rows of a delimited text file."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from lofsheet.arrays import Array
from lofsheet.errors import InputError
from lofsheet.tables.grid import Grid, Row
from lofsheet.tables.limits import check_size
from lofsheet.tables.separators import choose_separator
from lofsheet.tables.spelling import Mark

# Above this size the bulk parser repays the time it takes to import.
BULK_BYTES = 2_000_000
_TOP_ROWS = 300

_NOT_TABLES = {
    rb"%PDF": "a PDF",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf": "a compressed file",
    rb"PAR1\x15|ARROW1|SQLite format|\x93NUMPY|\x89PNG|\xff\xd8\xff": "a binary file",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|table|\?xml|head|meta)": "a web page or XML",
    rb'(\xef\xbb\xbf)?\s*(\[\s*)?(\{\s*"[^"]*"\s*:|\[\s*[-\d][^\]]*\]\s*,\s*\[)': "JSON",
}


def to_utf8(data: bytes, name: str) -> bytes:
    """A text file's content in UTF-8, with no byte-order mark."""
    what = next((what for start, what in _NOT_TABLES.items() if re.match(start, data[:1000])), None)
    if not what and (not data.isascii() or b"\0" in data):
        import chardet

        era = chardet.EncodingEra.MODERN_WEB
        found = chardet.detect(data, encoding_era=era, max_bytes=len(data), prefer_superset=True)["encoding"]
        data = data.decode(found or "ascii", "replace").removeprefix("\ufeff").encode()
        what = "a binary file" if not found or b"\0" in data else None
    if what:
        raise InputError(f"{name} is {what}, not a table that can be read. Save the table as CSV or .xlsx.")
    return data


def text_grid(data: bytes, name: str, decimal: Mark | None, *, whole: bool, spaces: bool) -> Grid:
    """The rows of UTF-8 text.

    Unless `whole` is set, most of a large file is left for the bulk parser. Only if `spaces` is set may
    spaces divide the cells.
    """
    height = max(data.count(b"\n"), data.count(b"\r") if b"\r" in data else 0)
    top = list(islice(_lines(data), 2 * _TOP_ROWS))
    declared = re.fullmatch(r'"?sep=(.)"?[,;\t]*\s*', top[0] if top else "", flags=re.IGNORECASE)
    separator = declared[1] if declared else choose_separator(top[:_TOP_ROWS], decimal, spaces)
    grid = _parse(top, separator)
    check_size(name, height, max(map(len, grid.rows), default=0))
    if whole or len(data) < BULK_BYTES or len(grid.rows) <= _TOP_ROWS or separator == " ":
        return _parse(list(_lines(data)), separator)
    start = len("".join(top[: grid.lines[_TOP_ROWS] - 1]).encode())
    read_rest = partial(_read_rest, data, start, separator, decimal)
    return replace(grid, rows=grid.rows[:_TOP_ROWS], lines=grid.lines[: _TOP_ROWS + 1], read_rest=read_rest)


def _read_rest(
    data: bytes, start: int, separator: str, decimal: Mark | None, top: list[Array]
) -> list[Array] | Grid:
    from lofsheet.tables.bulk import read_columns

    return read_columns(data, start, top, separator, decimal) or _parse(list(_lines(data)), separator)


def _lines(data: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="")


def _parse(lines: list[str], separator: str) -> Grid:
    rows, starts = [], []
    for line, row in _records(lines, separator):
        rows.append(list(map(str.strip, row)))
        starts.append(line)
    return Grid(rows, starts, separator=separator)


def _records(lines: list[str], separator: str) -> Iterator[tuple[int, Row]]:
    """Each record with the line on which it starts. A stray quote cannot swallow the lines below it."""
    read = partial(csv.reader, delimiter=separator or "\0", skipinitialspace=True)
    if separator == " ":
        lines = [line.strip() + "\n" for line in lines]
    done = 0
    while done < len(lines):
        skipped = done
        reader = read(map(lines.__getitem__, range(skipped, len(lines))), strict=True)
        try:
            for row in reader:
                yield done + 1, row
                done = skipped + reader.line_num
        except csv.Error:
            line = lines[done].rstrip("\r\n")
            if line.count('"') % 2 or len(line) > csv.field_size_limit():
                yield done + 1, line.split(separator or "\0")
            else:
                yield done + 1, next(read([line]))
            done += 1
