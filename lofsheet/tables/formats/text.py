"""Read the rows of a delimited text file."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice, pairwise
from typing import TYPE_CHECKING

import numpy as np

from lofsheet.arrays import Array, Ints
from lofsheet.tables.cells import kind_of
from lofsheet.tables.formats.separators import choose_separator
from lofsheet.tables.grid import Grid, Row
from lofsheet.tables.limits import check_size
from lofsheet.tables.spelling import Mark

if TYPE_CHECKING:
    from _csv import Reader

# Above this size the bulk parser repays the time it takes to import.
BULK_BYTES = 2_000_000
_TOP_ROWS = 200


def text_grid(data: bytes, name: str, decimal: Mark | None, *, whole: bool, spaces: bool) -> Grid:
    """The rows of UTF-8 text.

    Unless `whole` is set, most of a large file is left for the bulk parser. Only if `spaces` is set may
    spaces divide the cells.
    """
    height = max(data.count(b"\n"), data.count(b"\r") if b"\r" in data else 0)
    top = list(islice(_lines(data), 2 * _TOP_ROWS))
    declared = re.fullmatch(r'"?sep=([^"\w\n])"?[,;\t]*\s*', top[0] if top else "", flags=re.IGNORECASE)
    separator = declared[1] if declared else choose_separator(top[:_TOP_ROWS], decimal, spaces)
    grid = _parse(top, separator)
    check_size(name, height, max(map(len, grid.rows), default=0))
    if whole or len(data) < BULK_BYTES or len(grid.rows) <= _TOP_ROWS or separator == " ":
        return _parse(list(_lines(data)), separator)
    read_rest = partial(_read_rest, data, top[: grid.lines[_TOP_ROWS] - 1], separator, decimal)
    return Grid(grid.rows[:_TOP_ROWS], grid.lines[:_TOP_ROWS], separator=separator, read_rest=read_rest)


def _read_rest(
    data: bytes, done: list[str], separator: str, decimal: Mark | None, top: list[Array]
) -> tuple[list[Array], Ints] | Grid:
    from lofsheet.tables.formats.bulk import read_columns

    start = len("".join(done).encode())
    if columns := read_columns(data, start, top, separator, decimal):
        count = len(columns[0]) - len(top[0])
        offsets = _offsets(data, start, separator, count)
        if len(offsets) == count:
            return columns, len(done) + 1 + offsets
    return _parse(list(_lines(data)), separator)


def _offsets(data: bytes, start: int, separator: str, count: int) -> Ints:
    """How many lines after byte `start` each record begins; nothing if a quote there is out of place."""
    lines = data.count(b"\n" if b"\n" in data else b"\r", start) + (not data.endswith((b"\n", b"\r")))
    if lines == count:
        return np.arange(count)
    records = _records(list(_lines(data[start:])), separator, mend=False)
    try:
        return np.fromiter((line - 1 for line, _ in records), dtype=np.intp)
    except csv.Error:
        return np.arange(0)


def _reader(lines: Iterable[str], separator: str, *, strict: bool = True) -> "Reader":
    return csv.reader(lines, delimiter=separator or "\0", skipinitialspace=True, strict=strict)


def _lines(data: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="")


def _parse(lines: list[str], separator: str) -> Grid:
    rows, starts = [], []
    for line, row in _records(lines, separator):
        rows.append(list(map(str.strip, row)))
        starts.append(line)
    return Grid(rows, starts, separator=separator)


def _spaced(line: str, below: str) -> str:
    """A comment stays in one piece, unless it names the columns below it, as "# x y" does."""
    if not line.startswith("#"):
        return line
    cells = 0 if below.startswith("#") else len(below.split())
    if len(line[1:].split()) == cells:
        return line[1:].strip()
    return line if len(line.split()) == cells else '"' + line.replace('"', '""') + '"'


def _are_records(lines: list[str], separator: str) -> bool:
    """Whether lines within one pair of quotes each have as many cells, with a number in the same place."""
    if not separator or len({line.count(separator) for line in lines}) > 1:
        return False
    columns = zip(*(line.split(separator) for line in lines), strict=True)
    return any(all(kind_of(cell.strip()) == "number" for cell in column) for column in columns)


def _records(lines: list[str], separator: str, *, mend: bool = True) -> Iterator[tuple[int, Row]]:
    """Each record with the line on which it starts. A stray quote cannot swallow the lines below it."""
    if separator == " ":
        lines = [_spaced(line.strip(), below) + "\n" for line, below in pairwise([*lines, ""])]
    done = 0
    while done < len(lines):
        skipped = done
        reader = _reader(map(lines.__getitem__, range(skipped, len(lines))), separator)
        try:
            for row in reader:
                end = skipped + reader.line_num
                if end > done + 1 and _are_records(lines[done:end], separator):
                    raise csv.Error
                yield done + 1, row
                done = end
        except csv.Error:
            if not mend:
                raise
            line = lines[done].rstrip("\r\n")
            if line.count('"') % 2 or len(line) > csv.field_size_limit():
                yield done + 1, line.split(separator or "\0")
            else:
                yield done + 1, next(_reader([line], separator, strict=False))
            done += 1
