"""The patterns that whole numbers make when they count, date or encode something."""

import numpy as np

from lofsheet.arrays import Floats, Ints

TOP_ROWS = 5000
"""Columns are compared with each other in so many rows."""
_NEARLY_ALL = 0.85


def is_whole(values: Floats) -> bool:
    return all(bool((part == np.rint(part)).all()) for part in (values[:100], values))


def within(values: Floats, low: float, high: float) -> bool:
    return bool(low <= values.min() and values.max() <= high)


def all_differ(values: Floats) -> bool:
    return bool(np.diff(np.sort(values)).all())


def is_in_order(values: Floats) -> bool:
    steps = np.diff(values)
    return bool((steps >= 0).all() or (steps <= 0).all())


def usual_length(values: Floats) -> int:
    """How many digits nearly all of the values have, or 0 if they differ."""
    lengths = np.bincount(np.log10(values[:TOP_ROWS].clip(1) + 0.1).astype(int) + 1)
    return int(lengths.argmax()) if lengths.max() >= 0.95 * lengths.sum() - 1 and values.min() >= 0 else 0


def ticks(values: Floats) -> bool:
    """Whether values rise in even steps, like a logger's clock."""
    steps = np.diff(values)
    return len(steps) >= 4 and steps.min() > 0 and np.isclose(steps, np.median(steps), rtol=0.05).mean() > 0.9


def counts(values: Floats, is_first: bool) -> bool:
    """Whether values number their rows, even after sorting or with a few rows taken out."""
    count, span = len(values), float(np.ptp(values)) + 1
    if not count <= span <= 2 * count or not all_differ(values):
        return False
    return (span == count and (count >= 10 or is_in_order(values))) or (
        count >= 10 and is_first and is_in_order(values)
    )


def are_years(values: Floats) -> bool:
    """Whether values near 2,000 follow each other as years do, or are a few years over and over."""
    if len(values) < 4 or not within(values, 1900, 2040):
        return False
    steps = np.diff(values)
    is_stepping = (np.abs(steps) <= 1).mean() >= 0.6 or is_in_order(values)
    return bool(is_stepping or np.ptp(values) < min(8, len(values) / 2))


def are_moments(values: Floats) -> bool:
    """Whether values count seconds or less since 1970, or are a spreadsheet's dates of recent decades."""
    since_1970 = any(within(values, 0.9e9 * unit, 2.2e9 * unit) for unit in (1, 1e3, 1e6, 1e9))
    return since_1970 or within(values, 36_000, 55_000) or are_packed_dates(values)


def are_packed_dates(values: Floats) -> bool:
    """Whether values read as yyyymm, yyyymmdd with or without a time, or ddmmyyyy, but for a stand-in or two."""
    if (values := values[:TOP_ROWS]).max() < 1900_01:
        return False
    first, second, year = values // 10**6, values // 10**4 % 100, values % 10**4
    readings = [(year, np.minimum(first, second), np.maximum(first, second))] * (len(values) >= 4)
    for unit in (1, 1e2, 1e4, 1e6, 1e8):
        day = values // (unit / 100) % 100 if unit > 1 else np.ones_like(values)
        readings.append((values // unit // 100, values // unit % 100, day))
    for year, month, day in readings:
        is_date = (np.abs(year - 2000) <= 100) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)
        if is_date.all() or (len(np.unique(values[is_date])) > 3 and len(np.unique(values[~is_date])) <= 2):
            return bool(is_date.mean() > 0.3)
    return False


def match_one_to_one(codes: Ints, texts: Ints, *, is_loose: bool) -> bool:
    """Whether each text has one code and each code one text. Loosely, some texts may be spelled in two ways."""
    pairs = len(np.unique(codes * (texts.max() + 1) + texts))
    most = (codes.max() + 1) * (4 / 3 if is_loose else 1)
    return bool(len(np.unique(texts)) == pairs <= min(most, len(codes) - 4))


def could_number_lines(distinct: Floats) -> bool:
    """Whether values run from 0 or 1, or in tens from 10, with hardly any left out."""
    step = 10 if distinct[0] == 10 and not (distinct % 10).any() else 1
    return bool(distinct[0] in (0, step) and distinct[-1] / step <= 1.25 * len(distinct))


def numbers_lines(lines: Ints, groups: Ints) -> bool:
    """Whether no value comes twice in a group, where chance would bring many again."""
    if len(np.unique(groups * (lines.max() + 1) + lines)) < len(lines):
        return False
    sizes, highest = np.bincount(groups), np.zeros(groups.max() + 1)
    np.maximum.at(highest, groups, lines + 1)
    expected = (sizes * (sizes - 1) / 2).sum() * ((np.bincount(lines) / len(lines)) ** 2).sum()
    return bool(expected >= (2 if (highest == sizes).mean() >= _NEARLY_ALL else 12))
