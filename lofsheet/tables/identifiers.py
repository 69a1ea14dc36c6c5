"""Tell the numbers that label a row, such as codes, counters and dates, from those that measure it."""

import re
from typing import NamedTuple

import numpy as np

from lofsheet.arrays import Floats
from lofsheet.tables import vocabulary

IDENTIFIERS = "identifiers"
CODES = "codes with leading zeros"
LONG_CODES = "long codes"
SAVED_INDEX = "a saved index"
COUNTER = "a running number"
DATES = "dates or times"
CATEGORIES = "category codes"

_SAVED_INDEX_NAME = re.compile(r"Unnamed: \d+(\.\d+)?|\.\.\.1|level_\d|_c0|__index_level_\d__")


class Label(NamedTuple):
    """Why a column of numbers is no measurement."""

    reason: str
    is_certain: bool
    """If not, the column is measured after all when the table has nothing else to measure."""


class Written(NamedTuple):
    """What a column's cells show that their values do not."""

    is_padded: bool
    has_plus: bool
    has_cents: bool
    under_header: bool


def label_of(name: str, values: Floats, written: Written, *, is_first: bool) -> Label | None:
    """What kind of label a column's finite values are, or None if they are measurements.

    `name` is "" for a column that the user has not named.
    """
    if vocabulary.names_date(name) or (vocabulary.names_time(name) and _is_moment(values)):
        return Label(DATES, True)
    if vocabulary.names_time(name) and _ticks(values):
        return Label(DATES, False)
    if vocabulary.names_year(name) and _within(values, 1500, 2100):
        return Label(DATES, _is_whole(values))
    if written.has_cents or not _is_whole(values):
        is_day_and_month = written.is_padded and _within(values, 1, 32) and _within(values % 1, 0.005, 0.315)
        return Label(DATES, False) if is_day_and_month else None
    if _is_named_identifier(name, values, is_first):
        is_vague = vocabulary.words_in(name) in (["number"], ["num"], ["sample"], ["observation"])
        return Label(IDENTIFIERS, not is_vague)
    if vocabulary.names_period(name):
        return Label(DATES, True)
    if vocabulary.names_category(name) and _within(values, -1, 9) and not _all_differ(values):
        return Label(CATEGORIES, False)
    if vocabulary.names_measurement(name):
        return None
    if _is_packed_date(values):
        return Label(DATES, True)
    if written.is_padded:
        return Label(CODES, True)
    if written.has_plus and values.min() >= 1e7:
        return Label(LONG_CODES, True)
    if _SAVED_INDEX_NAME.fullmatch(name) or (written.under_header and is_first and not name):
        return Label(SAVED_INDEX, False)
    return _label_by_pattern(name, values, is_first)


def _is_named_identifier(name: str, values: Floats, is_first: bool) -> bool:
    is_answer = name.lower() == "no" and not is_first  # As in "Yes, No, Unsure".
    too_short = vocabulary.names_phone(name) and values.min() < 1000
    return vocabulary.names_identifier(name) and not (is_answer or too_short)


def _label_by_pattern(name: str, values: Floats, is_first: bool) -> Label | None:
    low, high, count = float(values.min()), float(values.max()), len(values)
    one_length = low >= 1e4 and len(f"{low:.0f}") == len(f"{high:.0f}")
    is_round = low >= 1e4 and bool((values % 100 == 0).all())
    if (low >= 1e15 and high < 1e25) or (one_length and 1e8 <= low < 1e15 and not is_round and count >= 3):
        return Label(DATES if _is_moment(values) else LONG_CODES, False)
    if vocabulary.hints_at_measurement(name):
        return None
    if count >= 4 and _within(values, 1950, 2040):
        return Label(DATES, False)
    enough_to_tell = 3 if vocabulary.names_counter(name) else 5 if is_first else 8
    if count >= enough_to_tell and _counts(values, is_first):
        return Label(COUNTER, False)
    crowded = one_length and high - low < low / 20 and not is_round
    if is_first and crowded and count >= 5 and _all_differ(values):
        return Label(IDENTIFIERS, False)
    return None


def _ticks(values: Floats) -> bool:
    """Whether values rise in even steps, like a logger's clock."""
    steps = np.diff(values)
    return len(steps) >= 4 and steps.min() > 0 and np.isclose(steps, np.median(steps), rtol=0.05).mean() > 0.9


def _counts(values: Floats, is_first: bool) -> bool:
    """Whether values number their rows, even after sorting or with a few rows taken out."""
    count, span = len(values), float(values.max() - values.min()) + 1
    if not count <= span <= 2 * count:
        return False
    steps = np.diff(values)
    if (steps == 1).all() or (steps == -1).all():
        return True
    if count < 10:
        return False
    return (is_first and bool((steps > 0).all())) or (span == count and _all_differ(values))


def _is_whole(values: Floats) -> bool:
    return all(bool((part == np.rint(part)).all()) for part in (values[:100], values))


def _all_differ(values: Floats) -> bool:
    return bool(np.diff(np.sort(values)).all())


def _within(values: Floats, low: float, high: float) -> bool:
    return bool(low <= values.min() and values.max() <= high)


def _is_moment(values: Floats) -> bool:
    """Whether values count seconds or less since 1970, or are a spreadsheet's dates of recent decades."""
    since_1970 = any(_within(values, 0.9e9 * unit, 2.2e9 * unit) for unit in (1, 1e3, 1e6, 1e9))
    return since_1970 or _within(values, 36_000, 55_000) or _is_packed_date(values)


def _is_packed_date(values: Floats) -> bool:
    """Whether every value reads as yyyymm or yyyymmdd, with or without a time, or as ddmmyyyy."""
    if _within(values, 1_01_1900, 31_12_2100) and _within(values % 10**4, 1950, 2040):
        first, second = np.divmod(values // 10**4, 100)
        return _within(second, 1, 31) and _within(np.minimum(first, second), 1, 12) and len(values) >= 4
    for after_month in (1, 1e2, 1e4, 1e6, 1e8):
        if _within(values, 1900_01 * after_month, 2100_13 * after_month):
            days = values // (after_month / 100) % 100 if after_month > 1 else np.ones(1)
            return _within(values // after_month % 100, 1, 12) and _within(days, 1, 31)
    return False
