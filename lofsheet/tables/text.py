"""Read the rows of a delimited text file."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from lofsheet.arrays import Array
from lofsheet.tables.grid import Grid, Row
from lofsheet.tables.limits import check_size
from lofsheet.tables.separators import choose_separator
from lofsheet.tables.spelling import Mark

# Above this size the bulk parser repays the time it takes to import.
BULK_BYTES = 2_000_000
_TOP_ROWS = 300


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
