"""Read the rows of a delimited text file."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice, pairwise
from typing import TYPE_CHECKING

import numpy as np

from lofsheet.arrays import Array, Ints
from lofsheet.errors import InputError
from lofsheet.settings import ReadOptions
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
_PAIR_OR_DECIMAL = re.compile(r"(-?\d+,\d+)?\s*")
_NOT_TABLES = {
    rb"%PDF": "a PDF",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf": "a compressed file",
    rb"PAR1\x15|ARROW1|SQLite format|\x93NUMPY|\x89PNG|\xff\xd8\xff": "a binary file",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|table|\?xml|head|meta)": "a web page or XML",
    rb'(\xef\xbb\xbf)?\s*(\[\s*)?(\{\s*"[^"]*"\s*:|\[\s*[-\d][^\]]*\]\s*,\s*\[)': "JSON",
}
# A code page of one byte a letter cannot swallow a digit or a separator, so no number depends on the guess.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254"),
)


def text_grid(data: bytes, name: str, options: ReadOptions, *, as_words: bool) -> Grid:
    """The rows of a text file. `as_words` reads all of them, and lets no spaces divide the cells."""
    data, remarks = _to_utf8(data, name, options.encoding)
    height = max(data.count(b"\n"), data.count(b"\r") if b"\r" in data else 0)
    top = list(islice(_lines(data), 2 * _TOP_ROWS))
    declared = re.fullmatch(r'"?sep=([^"\w\n])"?[,;\t]*\s*', top[0] if top else "", flags=re.IGNORECASE)
    separator = declared[1] if declared else choose_separator(top[:_TOP_ROWS], options.decimal, not as_words)
    if separator == "," and not options.decimal and all(map(_PAIR_OR_DECIMAL.fullmatch, top)):
        remarks.append(
            f"Warning: lines such as {''.join(top).split()[0]} were read as two columns. If each is one number, use "
            "--decimal comma."
        )
    grid = _parse(top, separator)
    check_size(name, height, max(map(len, grid.rows), default=0))
    is_long = len(data) >= BULK_BYTES and len(grid.rows) > _TOP_ROWS
    if not is_long or as_words or options.range is not None or separator == " ":
        return replace(_parse(list(_lines(data)), separator), remarks=remarks)
    read_rest = partial(_read_rest, data, top[: grid.lines[_TOP_ROWS] - 1], separator, options.decimal)
    return Grid(grid.rows[:_TOP_ROWS], grid.lines[:_TOP_ROWS], 0, separator, read_rest, remarks=remarks)


def _to_utf8(data: bytes, name: str, encoding: str | None) -> tuple[bytes, list[str]]:
    """A text file's content in UTF-8 with no byte-order mark, and a remark if its code page was guessed."""
    for start, what in _NOT_TABLES.items():
        if re.match(start, data[:1000]):
            raise InputError(
                f"{name} is {what}, not a table that can be read. Save the table as CSV or .xlsx."
            )
    if data.isascii() and b"\0" not in data and not encoding:  # It is UTF-8 as it stands.
        return data, []
    import chardet

    used = encoding or chardet.detect(data, max_bytes=len(data), include_encodings=_ENCODINGS)["encoding"]
    try:
        text = data.decode(used, "replace").removeprefix("\ufeff") if used else "\0"
    except LookupError as error:
        raise InputError(f"There is no encoding {encoding!r}. Try a name such as utf-8 or cp1252.") from error
    if "\0" in text:
        raise InputError(f"{name} is damaged or is not a text file. Save the table again as CSV or .xlsx.")
    guessed = not encoding and not str(used).lower().startswith("utf")
    return text.encode(), [f"The text was read as {used}. If letters look wrong, use --encoding."] * guessed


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
