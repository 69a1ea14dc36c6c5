"""Gather the measured values, and say why any row lacks one."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from lofsheet.arrays import Bools, Floats, Ints
from lofsheet.errors import InputError
from lofsheet.settings import Missing
from lofsheet.tables.cells import NO_STORED_VALUE, kind_of
from lofsheet.tables.columns.encoded import Values
from lofsheet.tables.columns.numbers import Numbers
from lofsheet.tables.columns.profile import Profile
from lofsheet.tables.grid import Body, cell_text, is_filled, shorten
from lofsheet.tables.spelling import plain_characters, shape_of, spelling_of

_MOST_NAMED = 3


class Measurements(NamedTuple):
    """The `points`, `gaps` and `filled` of a `Table`. Gaps are named here, and filled later."""

    points: Floats
    gaps: dict[int, str]
    filled: dict[int, str]


def measure(
    body: Body, profiles: list[Profile], measured: Mapping[int, Values], rows: Ints, missing: Missing
) -> Measurements:
    """The values in the given rows of the measured columns."""
    points = np.empty((len(rows), len(measured)))
    for at, (column, numbers) in enumerate(measured.items()):
        if isinstance(numbers, Numbers) and len(numbers.doubtful):
            _refuse_doubt(body, column, np.intersect1d(numbers.doubtful, rows))
        points[:, at] = numbers.values if len(rows) == len(body.lines) else numbers.values[rows]
    shifted = _shifted_rows(body, max(measured), rows)
    for column in measured if body.separator == "," else ():
        if column + 1 not in (len(profiles), *measured):
            shifted = _split_numbers(body, profiles, column, rows) | shifted
    points[list(shifted)] = np.nan
    lacking = np.isnan(points)
    if shifted and lacking.all(axis=0).any():
        raise InputError(f"The rows do not fit the header: {shifted[min(shifted)]}, or name every column.")
    lacking[list(shifted)] = False
    if not lacking.any():
        return Measurements(points, shifted, {})
    # A number that cannot be read is not unknown. Filling it in would pass it off as ordinary.
    misfits = [row for each in measured.values() if isinstance(each, Numbers) for row in each.misfits]
    is_scored = (_has_enough(lacking, missing) & ~np.isin(rows, misfits)).tolist()
    causes = _describe(body, measured, rows, lacking)
    gaps = {i: cause for i, cause in causes.items() if not is_scored[i]}
    return Measurements(points, shifted | gaps, {i: cause for i, cause in causes.items() if is_scored[i]})


def _has_enough(lacking: Bools, missing: Missing) -> Bools:
    """Which rows to score in spite of gaps. Two values can be compared, however many others are blank."""
    width = lacking.shape[1]
    needed = {"skip": width, "auto": min(width / 2, 2), "median": 0}[missing]
    return np.asarray(width - lacking.sum(axis=1) >= needed)


def _describe(body: Body, measured: Mapping[int, Values], rows: Ints, lacking: Bools) -> dict[int, str]:
    """The first few gaps of each row that has any, and how many more there are."""
    columns, causes = list(measured.items()), defaultdict(list)
    counts = lacking.cumsum(axis=1, dtype=np.int16)
    for i, at in np.argwhere(lacking & (counts <= _MOST_NAMED)).tolist():
        causes[i].append(_cause(body, int(rows[i]), *columns[at]))
    for i in np.flatnonzero(counts[:, -1] > _MOST_NAMED).tolist():
        causes[i].append(f"and {counts[i, -1] - _MOST_NAMED} more")
    return {i: "; ".join(named) for i, named in causes.items()}


def _refuse_doubt(body: Body, column: int, rows: Ints) -> None:
    if len(rows):
        # Where two sides make one amount, the cell may be in the second.
        column = next(j for j in range(column, len(body.columns)) if body.row(rows[0])[j] != "")
        text = body.columns[column][rows[0]]
        decimal, grouping = ("point", "comma") if "." in text else ("comma", "point")
        raise InputError(
            f'{body.names[column]} is "{text}" ({body.place(rows[0], column)}), and nothing in the table '
            f"says whether the {decimal} marks decimals or thousands. Use --decimal {decimal} if it marks "
            f"decimals, or --decimal {grouping} if it marks thousands."
        )


def _split_numbers(body: Body, profiles: list[Profile], column: int, rows: Ints) -> dict[int, str]:
    """The rows where a comma without quotes has left the end of a number in the next column, which has no other."""
    numbers, beside = profiles[column].numbers, profiles[column + 1]
    if not numbers or (beside.numbers and 5 * beside.numbers.found.sum() > len(rows) + 5):
        return {}
    values = numbers.values[rows]
    whole = np.flatnonzero((values == np.rint(values)) & (np.abs(values) < 1000))
    tails = body.columns[column + 1][rows[whole]].tolist()
    numbered = {tail for tail in set(tails) if str(tail)[:1].isdigit()}
    tail_pattern = r"\d{3}\.\d\d?" if numbers.has_cents else r"\d{3}(\.\d+)?"
    if not numbered or not all(re.fullmatch(tail_pattern, str(tail)) for tail in numbered):
        return {}
    cells = {
        i: body.row(rows[i])[column : column + 2]
        for i, tail in zip(whole.tolist(), tails, strict=True)
        if tail in numbered
    }
    return {
        i: f'{body.names[column]} seems to be "{cell_text(head)},{tail}" without its quotes '
        f"({body.place(rows[i], column)})"
        for i, (head, tail) in cells.items()
        if "." not in cell_text(head)
        and (numbers.has_cents or (beside.kind == "text" and 10 * len(cells) <= len(rows)))
    }


def _shifted_rows(body: Body, last_measured: int, rows: Ints) -> dict[int, str]:
    """The rows with more cells than the header, where an unquoted separator may have moved a number."""
    width = body.header_width
    if width is None or width >= len(body.columns) or (last_measured >= width and body.separator != ","):
        return {}
    too_long = np.any([is_filled(column[rows]) for column in body.columns[width:]], axis=0)
    following = body.columns[min(last_measured + 1, width)]
    return {
        i: f"line {body.lines[rows[i]]} has more cells than the header; put quotes around a value that holds "
        f'"{body.separator}"'
        for i in np.flatnonzero(too_long).tolist()
        if kind_of(following[rows[i]]) == "number"
    }


def _cause(body: Body, row: int, column: int, numbers: Values) -> str:
    name, cell, place = body.names[column], body.columns[column][row], body.place(row, column)
    if kind_of(cell) == "blank":
        return f"{name} is blank ({place})"
    if cell == NO_STORED_VALUE:
        return f"{name} is a formula with no stored value ({place})"
    text = cell_text(cell)
    spelling = spelling_of(shape_of(plain_characters(text)))
    if not isinstance(numbers, Numbers):
        fault = "not a date"
    elif spelling and numbers.mark not in spelling.marks:
        fault = f"but the column has a decimal {numbers.mark}"
    elif spelling and spelling.unit != numbers.unit:
        fault = f"but the column is in {numbers.unit}" if numbers.unit else "but the column has no unit"
    else:
        fault = "not a number"
    return f'{name} is "{shorten(text)}", {fault} ({place})'
