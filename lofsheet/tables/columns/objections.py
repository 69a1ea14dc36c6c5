"""What speaks against measuring a column: it holds no numbers, or they label the rows as codes and dates do.

The values decide, and the name breaks ties. In doubt a column is measured: a code among the measurements
blurs the list, but a lost amount empties it.
"""

import re
from functools import reduce
from typing import Literal, NamedTuple

import numpy as np

from lofsheet.arrays import Floats
from lofsheet.tables import vocabulary
from lofsheet.tables.cells import NO_STORED_VALUE, kind_of, usual_kind
from lofsheet.tables.columns import patterns
from lofsheet.tables.columns.parsed import ParsedColumn, sample
from lofsheet.tables.columns.patterns import is_whole, within
from lofsheet.tables.grid import Body

EMPTY, SPARSE, TEXT = "empty", "mostly empty", "text"
IDENTIFIERS = "identifiers"
CODES = "codes with leading zeros"
LONG_CODES = "long codes"
SAVED_INDEX = "a saved index"
COUNTER = "a running number"
DATES = "dates or times"
CATEGORIES = "category codes"

_SAVED_INDEX_NAME = re.compile(r"Unnamed: \d+(\.\d+)?|\.\.\.1|row\.?names|level_\d|_c0|__index_level_\d__")
_MOST_COMPARED = 60

Strength = Literal["slight", "weak", "strong", "certain"]
"""A slight objection is only a warning. A weak one holds, and the user is told how to overrule it.
Any but a certain one gives way when the table has nothing else to measure."""


class Objection(NamedTuple):
    """Why a column is no measurement."""

    reason: str
    strength: Strength = "strong"


def find_objections(body: Body, columns: list[ParsedColumn]) -> dict[ParsedColumn, Objection]:
    """The objection to each column that has one, judged by the data rows."""
    first = next((column for column in columns if column.filled.any()), None)
    records = reduce(np.logical_or, (column.numbers.found for column in columns)).sum()
    is_array = not body.is_file and not body.header
    found = {}
    for column in columns:
        objection = _without_numbers(column)
        if not objection and column.position in body.categorical:
            objection = Objection(CATEGORIES)
        if not (objection or column.numbers.unit or is_array):
            objection = _as_labels(column, columns, column is first, bool(body.header))
        would_be_measured = not objection or objection.strength == "slight"
        if would_be_measured and 2 * np.isfinite(column.numbers.values).sum() < records:
            objection = Objection(SPARSE)
        if objection:
            found[column] = objection
    return found


def _without_numbers(column: ParsedColumn) -> Objection | None:
    """What a column holds, unless it is numbers."""
    filled, found = np.count_nonzero(column.filled), np.count_nonzero(column.numbers.found)
    if not filled:
        return Objection(EMPTY, "certain")
    rest = sample(column.cells, column.filled & ~column.numbers.found)
    words = sum(kind_of(cell) != "missing" for cell in rest) / max(1, len(rest)) * (filled - found)
    if 2 * rest.count(NO_STORED_VALUE) > len(rest) and 2 * found < filled:
        return Objection(NO_STORED_VALUE, "certain")
    if words > found:
        if usual_kind(rest) == "date":
            return Objection(DATES, "certain")
        return Objection("mostly text" if 5 * found > filled else TEXT, "certain")
    if not found:
        return Objection("no values", "certain")
    if 2 * np.isfinite(column.numbers.values).sum() < found:
        return Objection("mixed units or number formats", "certain")
    return None


def _as_labels(
    column: ParsedColumn, columns: list[ParsedColumn], is_first: bool, has_header: bool
) -> Objection | None:
    """What kind of label a column's numbers are, or None if they are measurements."""
    name, numbers = column.heading, column.numbers
    values, padded = numbers.values[~np.isnan(numbers.values)], numbers.padded.sum()
    if vocabulary.names_date(name) or (vocabulary.names_time(name) and patterns.are_moments(values)):
        return Objection(DATES, "certain")
    if vocabulary.names_time(name) and patterns.ticks(values):
        return Objection(DATES)
    if vocabulary.names_year(name) and within(values, 1500, 2100):
        return Objection(DATES, "certain" if is_whole(values) else "strong")
    if numbers.has_cents or not is_whole(values):
        is_day_and_month = padded and within(values, 1, 32) and within(values % 1, 0.005, 0.315)
        return Objection(DATES) if is_day_and_month else None
    is_phone_bill = vocabulary.names_phone(name) and values.min() < 1000
    if vocabulary.names_identifier(name, is_first) and not is_phone_bill:
        could_be_readings = vocabulary.words_in(name) in (["sample"], ["observation"])
        return Objection(IDENTIFIERS, "strong" if could_be_readings else "certain")
    if vocabulary.names_period(name):
        return Objection(DATES, "certain")
    if (is_first and has_header and not name) or _SAVED_INDEX_NAME.fullmatch(name):
        return Objection(SAVED_INDEX)
    is_quantity = vocabulary.names_measurement(name)
    is_numbering = (
        len(values) >= (15 if is_quantity else 8) and values[0] in (0, 1) and (np.diff(values) == 1).all()
    )
    is_coordinate = name.lower() == "x" and any(other.name == chr(ord(name) + 1) for other in columns)
    if is_numbering and not is_coordinate:
        return Objection(COUNTER, "weak" if is_quantity else "strong")
    if is_quantity:
        ends_otherwise = not vocabulary.names_measurement(name.split()[-1])  # "Cost element" is no cost.
        could_be_code = ends_otherwise and patterns.usual_length(values) > 3
        objection = _by_other_columns(column, columns) if could_be_code else None
        return objection if objection and objection.strength == "strong" else None
    if patterns.are_packed_dates(values):
        return Objection(DATES, "certain")
    if padded >= min(3, len(values) / 5) or (padded and patterns.usual_length(values) > 3):
        return Objection(CODES, "certain")
    if numbers.has_plus and values.min() >= 1e7:
        return Objection(LONG_CODES, "certain")
    return _by_pattern(values, name, is_first) or _by_other_columns(column, columns)


def _by_pattern(values: Floats, name: str, is_first: bool) -> Objection | None:
    count, length = len(values), patterns.usual_length(values)
    is_round = bool((values[: patterns.TOP_ROWS] % 100 == 0).all())
    is_crowded = length > 4 and np.ptp(values) < values.min() / 20 and not is_round
    if within(values, 1e15, 1e25) or (9 <= length < 16 and count >= 3 and not is_round):
        if patterns.are_moments(values) and (is_crowded or length > 11 or patterns.is_in_order(values)):
            return Objection(DATES)
        is_code = length > 11 or is_crowded or is_first or vocabulary.hints_at_identifier(name)
        return Objection(LONG_CODES, "strong" if is_code else "slight")
    if vocabulary.names_category(name) and within(values, -1, 9) and not patterns.all_differ(values):
        return Objection(CATEGORIES)
    if vocabulary.hints_at_measurement(name):
        return None
    if patterns.are_years(values):
        return Objection(DATES)
    if count >= 200 and within(values, 1900, 2030):  # So many readings would stray into the future.
        return Objection(DATES, "weak")
    enough_to_tell = 3 if vocabulary.names_counter(name) else 5 if is_first else 8
    if count >= enough_to_tell and patterns.counts(values, is_first):
        return Objection(COUNTER)
    if is_first and is_crowded and count >= 5 and patterns.all_differ(values):
        return Objection(IDENTIFIERS)
    is_alike = length > 3 and not is_round and np.ptp(values) < values.min() / 2
    is_serial = is_alike or (count >= 8 and patterns.is_in_order(values))
    return Objection(IDENTIFIERS) if is_serial and vocabulary.hints_at_identifier(name) else None


def _by_other_columns(column: ParsedColumn, columns: list[ParsedColumn]) -> Objection | None:
    """The labels that other columns give away. All of them come again and again."""
    top = column.numbers.values[: patterns.TOP_ROWS]
    given = ~np.isnan(top)
    values = top[given]
    distinct, codes = np.unique(values, return_inverse=True)
    if len(distinct) < 2 or 3 * len(distinct) > 2 * len(values):
        return None
    length, is_dense = patterns.usual_length(values), within(distinct, 0, 2 * len(distinct))
    is_hinted = vocabulary.hints_at_identifier(column.heading)
    looks_coded = is_hinted or is_dense or (length > 3 and bool((values % 50).any()))
    is_large = distinct[-1] > 1e5  # Each country has its one population.
    strength: Strength = "strong" if looks_coded else "slight" if is_large else "weak"
    could_number_lines = patterns.could_number_lines(distinct)
    compared = columns[:_MOST_COMPARED] if column.position < _MOST_COMPARED else []
    for other in (each for each in compared if each is not column):
        theirs = other.codes[given]
        if other.kind == "text" and patterns.match_one_to_one(codes, theirs, is_loose=looks_coded):
            return Objection(f"codes for {other.name}", strength)
        if could_number_lines and patterns.numbers_lines(codes, theirs):
            return Objection(f"a line number within {other.name}")
    are_few_and_far = 3 * len(distinct) <= len(values) and np.ptp(distinct) > 20 * len(distinct)
    if length > 3 and are_few_and_far and looks_coded and not vocabulary.hints_at_measurement(column.heading):
        return Objection(CATEGORIES, "weak" if length > 5 or is_hinted else "slight")
    return None
