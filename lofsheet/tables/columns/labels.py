"""Tell the numbers that label a row, such as codes, counters and dates, from those that measure it.

The values decide, and the name breaks ties. In doubt a column is measured: a code among the measurements
blurs the list, but a lost amount empties it.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from lofsheet.arrays import Floats, Ints
from lofsheet.tables import vocabulary
from lofsheet.tables.columns import patterns
from lofsheet.tables.columns.numbers import Numbers
from lofsheet.tables.columns.patterns import is_whole, within

IDENTIFIERS = "identifiers"
CODES = "codes with leading zeros"
LONG_CODES = "long codes"
SAVED_INDEX = "a saved index"
COUNTER = "a running number"
DATES = "dates or times"
CATEGORIES = "category codes"

_SAVED_INDEX_NAME = re.compile(r"Unnamed: \d+(\.\d+)?|\.\.\.1|row\.?names|level_\d|_c0|__index_level_\d__")


class Label(NamedTuple):
    """Why a column of numbers is no measurement."""

    reason: str
    is_certain: bool = False
    """If not, the column is measured after all when the table has nothing else to measure."""
    is_weak: bool = False
    """If so, the user is told how to overrule it."""
    is_measured: bool = False
    """If so, the evidence was too weak to act on."""


class Place(NamedTuple):
    """What stands around a column."""

    name: str
    """Empty if the user has not named it."""
    is_first: bool
    is_saved_index: bool
    is_coordinate: bool
    others: Iterable[tuple[str, bool, Ints]]
    """Each column that sorts the rows into groups: its name, whether it is text, and the first rows' groups."""


def label_of(numbers: Numbers, rows: Ints, place: Place) -> Label | None:
    """What kind of label the numbers in these rows are, or None if they are measurements."""
    name, column = place.name, numbers.values[rows]
    values = column[~np.isnan(column)]
    padded = numbers.padded[rows].sum()
    if vocabulary.names_date(name) or (vocabulary.names_time(name) and patterns.are_moments(values)):
        return Label(DATES, True)
    if vocabulary.names_time(name) and patterns.ticks(values):
        return Label(DATES)
    if vocabulary.names_year(name) and within(values, 1500, 2100):
        return Label(DATES, is_whole(values))
    if numbers.has_cents or not is_whole(values):
        is_day_and_month = padded and within(values, 1, 32) and within(values % 1, 0.005, 0.315)
        return Label(DATES) if is_day_and_month else None
    if vocabulary.names_identifier(name, place.is_first) and not (
        vocabulary.names_phone(name) and values.min() < 1000
    ):
        return Label(IDENTIFIERS, vocabulary.words_in(name) not in (["sample"], ["observation"]))
    if vocabulary.names_period(name):
        return Label(DATES, True)
    if place.is_saved_index or _SAVED_INDEX_NAME.fullmatch(name):
        return Label(SAVED_INDEX)
    is_quantity = vocabulary.names_measurement(name)
    is_numbering = (
        len(values) >= (15 if is_quantity else 8) and values[0] in (0, 1) and (np.diff(values) == 1).all()
    )
    if is_numbering and not place.is_coordinate:
        return Label(COUNTER, is_weak=is_quantity)
    if is_quantity:  # "Cost element" names an element, and no cost.
        could_be_code = patterns.usual_length(values) > 3 and not vocabulary.names_measurement(
            name.split()[-1]
        )
        label = _label_by_company(column[: patterns.TOP_ROWS], place) if could_be_code else None
        return label if label and not label.is_weak else None
    if patterns.are_packed_dates(values):
        return Label(DATES, True)
    if padded >= min(3, len(values) / 5) or (padded and patterns.usual_length(values) > 3):
        return Label(CODES, True)
    if numbers.has_plus and values.min() >= 1e7:
        return Label(LONG_CODES, True)
    return _label_by_pattern(values, place) or _label_by_company(column[: patterns.TOP_ROWS], place)


def _label_by_pattern(values: Floats, place: Place) -> Label | None:
    name, count, length = place.name, len(values), patterns.usual_length(values)
    is_round = bool((values[: patterns.TOP_ROWS] % 100 == 0).all())
    is_crowded = length > 4 and np.ptp(values) < values.min() / 20 and not is_round
    if within(values, 1e15, 1e25) or (9 <= length < 16 and count >= 3 and not is_round):
        if patterns.are_moments(values) and (is_crowded or length > 11 or patterns.is_in_order(values)):
            return Label(DATES)
        is_code = length > 11 or is_crowded or place.is_first or vocabulary.hints_at_identifier(name)
        return Label(LONG_CODES, is_weak=not is_code, is_measured=not is_code)
    if vocabulary.names_category(name) and within(values, -1, 9) and not patterns.all_differ(values):
        return Label(CATEGORIES)
    if vocabulary.hints_at_measurement(name):
        return None
    if patterns.are_years(values):
        return Label(DATES)
    if count >= 200 and within(values, 1900, 2030):  # So many readings would stray into the future.
        return Label(DATES, is_weak=True)
    enough_to_tell = 3 if vocabulary.names_counter(name) else 5 if place.is_first else 8
    if count >= enough_to_tell and patterns.counts(values, place.is_first):
        return Label(COUNTER)
    if place.is_first and is_crowded and count >= 5 and patterns.all_differ(values):
        return Label(IDENTIFIERS)
    is_alike = length > 3 and not is_round and np.ptp(values) < values.min() / 2
    is_serial = is_alike or (count >= 8 and patterns.is_in_order(values))
    return Label(IDENTIFIERS) if is_serial and vocabulary.hints_at_identifier(name) else None


def _label_by_company(column: Floats, place: Place) -> Label | None:
    """The labels that other columns give away. All of them come again and again."""
    given = ~np.isnan(column)
    values = column[given]
    distinct, groups = np.unique(values, return_inverse=True)
    if len(distinct) < 2 or 3 * len(distinct) > 2 * len(values):
        return None
    length, is_dense = patterns.usual_length(values), within(distinct, 0, 2 * len(distinct))
    is_hinted = vocabulary.hints_at_identifier(place.name)
    looks_coded = is_hinted or is_dense or (length > 3 and (values % 50).any())
    could_number_lines = patterns.could_number_lines(distinct)
    for name, is_text, others in place.others:
        if is_text and patterns.match_one_to_one(groups, others[given], is_loose=bool(looks_coded)):
            is_large = not looks_coded and distinct[-1] > 1e5  # Each country has its one population.
            return Label(f"codes for {name}", is_weak=not looks_coded, is_measured=bool(is_large))
        if could_number_lines and patterns.numbers_lines(groups, others[given]):
            return Label(f"a line number within {name}")
    if length > 3 and 3 * len(distinct) <= len(values) and np.ptp(distinct) > 20 * len(distinct):
        is_code = length > 5 or is_hinted
        if looks_coded and not vocabulary.hints_at_measurement(place.name):
            return Label(CATEGORIES, is_weak=True, is_measured=not is_code)
    return None
