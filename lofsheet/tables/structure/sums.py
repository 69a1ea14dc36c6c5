"""The arithmetic that gives a total away: which rows add up to which."""

from itertools import accumulate
from math import isclose

import numpy as np

from lofsheet.arrays import Floats, Ints

EXACT, ROUNDED = 1e-9, 5e-3
BEYOND_CHANCE = 4
"""Sums do not agree to so many digits by accident."""
LONGEST_REPORT = 200_000
"""Longer tables are lists of records, and are not searched for balances or unlabelled subtotals."""
_MOST_LEVELS = 5


def agreement(values: Floats, sums: Floats) -> int:
    """To how many digits a row agrees with sums, in its two best columns.

    Rates and means do not add up, so it is enough if a quarter of the row's numbers do.
    """
    given = np.isfinite(values) & (values != 0)
    errors = np.abs(sums[given] / values[given] - 1)
    digits = {
        value: min(len(f"{abs(value):.12g}".replace(".", "").strip("0")), int(-np.log10(error + 1e-15)))
        for value, error in zip(values[given], errors, strict=True)
        if error <= ROUNDED
    }
    return sum(sorted(digits.values())[-2:]) if 4 * np.sum(errors <= ROUNDED) >= len(errors) else 0


def subtotals(columns: list[Floats], rows: Ints, total: int) -> Ints:
    """Those of `rows` that make the rows add up to their total twice or more over."""
    for column in columns[:_MOST_LEVELS]:
        values = np.nan_to_num(column[rows])
        levels = values.sum() / column[total] if column[total] else 0
        if not 1.9 < levels < _MOST_LEVELS + 0.5 or (values / column[total]).max() >= 1:
            continue
        runs = _runs(columns, rows, total, np.cumsum(values / column[total]))
        longest = max(map(len, runs), default=0)
        # Assets and liabilities also come to one total, but neither is a short summary of the other.
        if short := [run for run in runs if 3 * len(run) <= longest]:
            return np.concatenate(short)
        for order in (slice(None), slice(None, None, -1)) if isclose(levels, round(levels)) else ():
            if heads := _outline(values[order], round(levels)):
                return rows[order][heads]
    return rows[:0]


def _runs(columns: list[Floats], rows: Ints, total: int, shares: Floats) -> list[Ints]:
    """The rows cut into runs that each add up to the total, as regions and then states do; or nothing."""
    ends = [int(np.abs(shares - level).argmin()) + 1 for level in range(1, round(shares[-1]) + 1)]
    runs, values = np.split(rows, ends)[:-1], np.array([column[total] for column in columns])
    sums = (np.array([np.nansum(column[run]) for column in columns]) for run in runs)
    add_up = min(map(len, runs)) > 1 and all(agreement(values, each) >= BEYOND_CHANCE for each in sums)
    return runs if add_up else []


def _outline(values: Floats, levels: int) -> list[int]:
    """The positions of a pivot table's subtotals, each of which stands above its own rows."""
    found: list[int] = []
    for below in range(levels - 1, 0, -1):
        rest = sorted(set(range(len(values))).difference(found))
        heads = _heads(values[rest].tolist(), below)
        if not heads:
            return []
        found += [rest[head] for head in heads]
    # Equal rows in pairs would pass for groups of one.
    return found if levels * len(found) < (levels - 1) * len(values) else []


def _heads(values: list[float], below: int) -> list[int]:
    """Where each group starts, with `below` levels under it; nothing unless every row is in a group."""
    heads, head = [], 0
    while head < len(values):
        rows = range(head + 1, len(values))
        sums = zip(rows, accumulate(map(values.__getitem__, rows)), strict=True)
        last = next((row for row, total in sums if isclose(total, below * values[head])), None)
        if last is None or not values[head]:
            return []
        heads.append(head)
        head = next((row for row in range(last + 1, len(values)) if values[row]), len(values))
    return heads
