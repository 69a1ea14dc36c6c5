"""Split the bulk of a large text file into columns at the speed of pandas.

Nothing is decided here. A column whose first cells are bare numbers is converted on the way, and any other
comes back as text, to be read like that of a small file.
"""

import io
import re
import warnings
from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from lofsheet.arrays import Array
from lofsheet.tables.columns.numbers import LARGEST_EXACT, ColumnScan, Numbers
from lofsheet.tables.grid import objects
from lofsheet.tables.spelling import Mark

_CELLS_AT_ONCE = 400_000
# From 3.1 on, pandas reads every float exactly, and warns if it is asked to.
_IS_EXACT = tuple(map(int, pd.__version__.split(".")[:2])) >= (3, 1)
_EXACT_FLOATS: dict[str, Any] = {} if _IS_EXACT else {"float_precision": "round_trip"}


def read_columns(
    data: bytes, start: int, top: list[Array], separator: str, decimal: Mark | None
) -> list[Array] | None:
    """The columns that begin with `top` and go on at byte `start`; None if a line is too long or malformed."""
    mark, numbers = _bare_columns(data, top, separator, decimal)
    try:
        *pieces, beyond = _split(data, start, separator, mark, len(top), set(numbers))
        if spoiled := [j for j, first in numbers.items() if _loses_digits(first, pieces[j])]:
            numbers = {j: first for j, first in numbers.items() if j not in spoiled}
            *pieces, beyond = _split(data, start, separator, mark, len(top), set(numbers))
    except (pd.errors.ParserError, pd.errors.ParserWarning, pd.errors.EmptyDataError):
        return None
    if not all(pd.isna(piece).all() for piece in beyond):
        return None
    return [_join(cells, numbers.get(j), pieces.pop(0)) for j, cells in enumerate(top)]


def _loses_digits(first: Array, pieces: list[Array]) -> bool:
    """Whether a column that began with whole numbers goes on with a code too long for a float."""
    return not (first % 1 > 0).any() and any(
        piece.dtype.kind in "iuf" and (np.abs(piece) >= LARGEST_EXACT).any() for piece in pieces
    )


def _bare_columns(
    data: bytes, top: list[Array], separator: str, decimal: Mark | None
) -> tuple[Mark, dict[int, Array]]:
    """The file's decimal mark, and the first values of each column that pandas would read as we do."""
    scans = [ColumnScan(cells) for cells in top]
    commas = sum(scan.votes["comma"] - scan.votes["point"] for scan in scans) > 0
    mark: Mark = "point" if separator == "," else decimal or ("comma" if commas else "point")
    whole, fractional = {}, {}
    for j, scan in enumerate(scans):
        numbers = scan.numbers(decimal, None, separator)
        is_read = ~np.isnan(numbers.values)
        if not scan.is_bare or 2 * is_read.sum() <= (top[j] != "").sum() or _spelling_tells(numbers):
            continue
        if not any(batch.spelling.has_mark for batch in scan.batches):
            if np.nanmax(np.abs(numbers.values)) < LARGEST_EXACT:
                whole[j] = numbers.values
        elif numbers.mark == mark and set(scan.votes) <= {mark} and not numbers.doubtful.any():
            fractional[j] = numbers.values
    if whole and _may_mislead(data, separator, mark if fractional else None):
        whole = {}
    return mark, whole | fractional


def _spelling_tells(numbers: Numbers) -> bool:
    """Whether a column's role hangs on how it is written, as with 007, +4412345678 and 12.00."""
    is_whole = not (numbers.values % 1 > 0).any()
    return bool(numbers.padded.any()) or numbers.has_plus or (numbers.has_cents and is_whole)


def _may_mislead(data: bytes, separator: str, mark: Mark | None) -> bool:
    """Whether whole numbers may go on with leading zeros, or with a 1.234 that nothing settles."""
    edge = re.escape(separator).encode()
    starts = {b"\n", b"\r", edge or b"\n", b'"', b" "}
    padded = (
        re.search(start + rb'0\d+(?=["\r\n' + edge + rb"]|\Z)", data)
        for start in starts
        if start[-1:] in data
    )
    return any(padded) or (separator != "," and mark is None and re.search(rb"[.,]\d{3}\b", data) is not None)


def _split(
    data: bytes, start: int, separator: str, mark: Mark, width: int, numeric: set[int]
) -> list[list[Array]]:
    """Each column in pieces, and one column more, which shows whether any line is too long."""
    stream = io.BytesIO(data)
    stream.seek(start)
    pieces: list[list[Array]] = [[] for _ in range(width + 1)]
    types: dict[Hashable, type] = {j: object for j in range(width) if j not in numeric}
    blanks: dict[Any, list[str]] = {j: [""] for j in [*numeric, width]}
    with warnings.catch_warnings():
        warnings.simplefilter("error", pd.errors.ParserWarning)
        for chunk in pd.read_csv(
            stream,
            sep=separator or "\x1f",
            decimal="." if mark == "point" else ",",
            header=None,
            names=range(width + 1),
            index_col=False,
            dtype=types,
            keep_default_na=False,
            na_values=blanks,
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,
            chunksize=_CELLS_AT_ONCE // width + 1,
            **_EXACT_FLOATS,
        ):
            for column, (_, cells) in zip(pieces, chunk.items(), strict=True):
                column.append(cells.to_numpy())
    return pieces


def _join(top: Array, top_numbers: Array | None, pieces: list[Array]) -> Array:
    if top_numbers is not None and all(piece.dtype.kind in "if" for piece in pieces):
        all_read = not (np.isnan(top_numbers) & (top != "")).any()
        if all_read:
            return np.concatenate([top_numbers, *pieces])
    return np.concatenate([top, *map(_as_cells, pieces)])


def _as_cells(piece: Array) -> Array:
    cells = piece.astype(object, copy=False)
    try:
        return objects(list(map(str.strip, cells)))
    except TypeError:  # Numbers, or blanks that pandas has made NaN.
        return objects(
            [cell.strip() if type(cell) is str else "" if cell != cell else cell for cell in cells]
        )
