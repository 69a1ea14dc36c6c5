"""The values that are measured, and why any row lacks one."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

import numpy as np

from lofsheet.arrays import Bools, Floats
from lofsheet.errors import InputError
from lofsheet.settings import Missing
from lofsheet.tables.cells import NO_STORED_VALUE, kind_of
from lofsheet.tables.columns.dates import day_numbers
from lofsheet.tables.columns.debit_credit import amount_name, signed_amount
from lofsheet.tables.columns.grouping import group_labels
from lofsheet.tables.columns.parsed import ParsedColumn
from lofsheet.tables.grid import Body, cell_text, shorten
from lofsheet.tables.spelling import spelling_in
from lofsheet.tables.table import Level

MOST_LEVELS = 50
BLANK = "(blank)"
_MOST_NAMED = 3


@dataclass(frozen=True)
class Measure:
    """One thing that is measured, with a number for each data row and NaN in a gap."""

    name: str
    sources: tuple[ParsedColumn, ...]
    """The column that it comes from, or the two sides of an amount."""
    values: Floats
    holds: Literal["numbers", "dates", "a category"] = "numbers"
    levels: tuple[str, ...] = ()
    """A category's texts, in order of first appearance. Its `values` are positions among them."""


def measure_numbers(column: ParsedColumn) -> Measure:
    return Measure(column.name, (column,), column.numbers.values)


def measure_sides(first: ParsedColumn, second: ParsedColumn) -> Measure:
    if first.numbers.unit and second.numbers.unit not in ("", first.numbers.unit):
        raise InputError(
            f"{first.name} is in {first.numbers.unit} and {second.name} in {second.numbers.unit}, so they cannot "
            "be the two sides of one amount. Write both in the same unit, or leave one out with --exclude."
        )
    values = signed_amount(first.numbers.values, second.numbers.values)
    for side in (first, second):
        values[side.numbers.misfits] = np.nan
        # Beside a 0, the amount is whatever could not be read. A dash is only an empty side.
        unread = np.flatnonzero(side.filled & np.isnan(side.numbers.values) & (values == 0))
        values[unread[side.cells[unread] != "-"]] = np.nan
    return Measure(amount_name(first.name, second.name), (first, second), values)


def measure_dates(column: ParsedColumn) -> Measure:
    days = day_numbers(column.name, column.cells)
    if np.isnan(days).all():
        raise InputError(
            f'The column "{column.name}" has no calendar dates that can be read. Write them as 2024-03-31, or '
            "take it out of --columns."
        )
    return Measure(column.name, (column,), days, "dates")


def measure_category(column: ParsedColumn) -> Measure:
    """A blank is a value like any other."""
    labels = [label or BLANK for label in group_labels(column.cells).tolist()]
    position = {label: at for at, label in enumerate(dict.fromkeys(labels))}
    if len(position) > MOST_LEVELS:
        raise InputError(
            f'The column "{column.name}" has {len(position):,} different texts, and a category can have '
            f"up to {MOST_LEVELS}. Take it out of --columns, or use it with --group-by."
        )
    values = np.array([position[label] for label in labels], dtype=np.float64)
    return Measure(column.name, (column,), values, "a category", tuple(position))


def spread_levels(
    measures: list[Measure], points: Floats
) -> tuple[tuple[str, ...], Floats, dict[str, Level]]:
    """Give each value of a category a column of 0 and 1, so that no two values are nearer than two others."""
    columns, levels = {}, {}
    for measure, values in zip(measures, points.T, strict=True):
        if not measure.levels:
            columns[measure.name] = values
        for at, text in enumerate(measure.levels):
            level = Level(measure.name, text)
            columns[level.name], levels[level.name] = (values == at).astype(np.float64), level
    return tuple(columns), np.column_stack(list(columns.values())) if levels else points, levels


def gather_points(
    body: Body, columns: list[ParsedColumn], measures: list[Measure], missing: Missing
) -> tuple[Floats, dict[int, str], dict[int, str]]:
    """The `points`, `gaps` and `filled` of a `Table`. Gaps are named here, and filled later."""
    numeric = [column for each in measures if each.holds == "numbers" for column in each.sources]
    for column in numeric:
        _refuse_doubt(column)
    points = np.column_stack([measure.values for measure in measures])
    measured = [column.position for measure in measures for column in measure.sources]
    shifted = _shifted_rows(body, columns, max(measured))
    for j in measured if body.separator == "," else ():
        if j + 1 not in (len(columns), *measured):
            shifted = _split_numbers(columns[j], columns[j + 1]) | shifted
    points[list(shifted)] = np.nan
    lacking = np.isnan(points)
    if shifted and lacking.all(axis=0).any():
        raise InputError(f"The rows do not fit the header: {shifted[min(shifted)]}, or name every column.")
    lacking[list(shifted)] = False
    if not lacking.any():
        return points, shifted, {}
    # A number that cannot be read is not unknown. Filling it in would pass it off as ordinary.
    has_misfit = np.any([column.numbers.misfits for column in numeric], axis=0)
    is_scored = (_has_enough(lacking, missing) & ~has_misfit).tolist()
    causes = _describe(measures, lacking)
    gaps = {i: cause for i, cause in causes.items() if not is_scored[i]}
    return points, shifted | gaps, {i: cause for i, cause in causes.items() if is_scored[i]}


def _has_enough(lacking: Bools, missing: Missing) -> Bools:
    """Which rows to score in spite of gaps. Two values can be compared, however many others are blank."""
    width = lacking.shape[1]
    needed = {"skip": width, "auto": min(width / 2, 2), "median": 0}[missing]
    return np.asarray(width - lacking.sum(axis=1) >= needed)


def _describe(measures: list[Measure], lacking: Bools) -> dict[int, str]:
    """The first few gaps of each row that has any, and how many more there are."""
    causes = defaultdict(list)
    counts = lacking.cumsum(axis=1, dtype=np.int16)
    for i, at in np.argwhere(lacking & (counts <= _MOST_NAMED)).tolist():
        causes[i].append(_cause(measures[at], i))
    for i in np.flatnonzero(counts[:, -1] > _MOST_NAMED).tolist():
        causes[i].append(f"and {counts[i, -1] - _MOST_NAMED} more")
    return {i: "; ".join(named) for i, named in causes.items()}


def _cause(measure: Measure, row: int) -> str:
    unread = [each for each in measure.sources if each.filled[row] and np.isnan(each.numbers.values[row])]
    column = max(unread or measure.sources, key=lambda each: bool(each.numbers.misfits[row]))
    name, cell, numbers, place = column.name, column.cells[row], column.numbers, column.address(row)
    if kind_of(cell) == "blank":
        return f"{name} is blank ({place})"
    if cell == NO_STORED_VALUE:
        return f"{name} is a formula with no stored value ({place})"
    text = cell_text(cell)
    spelling = spelling_in(text)
    if measure.holds == "dates":
        fault = "not a date"
    elif spelling and numbers.mark not in spelling.marks:
        fault = f"but the column has a decimal {numbers.mark}"
    elif spelling and spelling.unit != numbers.unit:
        fault = f"but the column is in {numbers.unit}" if numbers.unit else "but the column has no unit"
    else:
        fault = "not a number"
    return f'{name} is "{shorten(text)}", {fault} ({place})'


def _refuse_doubt(column: ParsedColumn) -> None:
    if column.numbers.doubtful.any():
        row = int(column.numbers.doubtful.argmax())
        text = column.cells[row]
        decimal, grouping = ("point", "comma") if "." in text else ("comma", "point")
        raise InputError(
            f'{column.name} is "{text}" ({column.address(row)}), and nothing in the table '
            f"says whether the {decimal} marks decimals or thousands. Use --decimal {decimal} if it marks "
            f"decimals, or --decimal {grouping} if it marks thousands."
        )


def _split_numbers(column: ParsedColumn, following: ParsedColumn) -> dict[int, str]:
    """The rows where a comma without quotes has left the end of a number in the next column, which has no other."""
    values, has_cents = column.numbers.values, column.numbers.has_cents
    if 5 * following.numbers.found.sum() > len(values) + 5:
        return {}
    whole = np.flatnonzero((values == np.rint(values)) & (np.abs(values) < 1000))
    tails = following.cells[whole].tolist()
    numbered = {tail for tail in set(tails) if str(tail)[:1].isdigit()}
    tail_pattern = r"\d{3}\.\d\d?" if has_cents else r"\d{3}(\.\d+)?"
    if not numbered or not all(re.fullmatch(tail_pattern, str(tail)) for tail in numbered):
        return {}
    rows = [i for i, tail in zip(whole.tolist(), tails, strict=True) if tail in numbered]
    if not (has_cents or (following.kind == "text" and 10 * len(rows) <= len(values))):
        return {}
    return {
        i: f'{column.name} seems to be "{head},{following.cells[i]}" without its quotes ({column.address(i)})'
        for i in rows
        if "." not in (head := cell_text(column.cells[i]))
    }


def _shifted_rows(body: Body, columns: list[ParsedColumn], last_measured: int) -> dict[int, str]:
    """The rows with more cells than the header, where an unquoted separator may have moved a number."""
    width = body.header_width
    if width is None or width >= len(columns) or (last_measured >= width and body.separator != ","):
        return {}
    too_long = np.any([column.filled for column in columns[width:]], axis=0)
    following = columns[min(last_measured + 1, width)]
    return {
        i: f"line {following.lines[i]} has more cells than the header; put quotes around a value that holds "
        f'"{body.separator}"'
        for i in np.flatnonzero(too_long).tolist()
        if kind_of(following.cells[i]) == "number"
    }
