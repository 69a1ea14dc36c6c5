"""The arithmetic that gives a total or a balance away: which rows add up to which."""

from collections.abc import Iterator, Mapping
from itertools import accumulate, combinations, pairwise, product
from math import isclose

import numpy as np

from lofsheet.arrays import Floats, Ints
from lofsheet.tables.columns.debit_credit import share_in_both, signed_amount

EXACT, ROUNDED = 1e-9, 5e-3
BEYOND_CHANCE = 4
"""Sums do not agree to so many digits by accident."""
LONGEST_REPORT = 200_000
"""Longer tables are lists of records, and are not searched for balances or unlabelled subtotals."""
_MOST_LEVELS = 5
_MOST_COLUMNS, _TOP_ROWS = 12, 200
_MOST_ABOVE, _MOST_BELOW = 4, 5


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


def running_balance(columns: Mapping[int, Floats], rows: Ints) -> int | None:
    """The column whose steps are the amounts to its left, oldest first or newest first."""
    if not 1 < len(columns) <= _MOST_COLUMNS or not len(rows):
        return None
    rows = rows[:_TOP_ROWS]
    for (sources, amounts), j, order in product(_amounts(columns, rows).items(), columns, (1, -1)):
        balance = columns[j][rows][::order]
        given = np.isfinite(balance)
        steps, moves = np.diff(balance[given]), np.diff(np.nancumsum(amounts[::order])[given])
        if j > max(sources) and len(np.unique(steps)) > 3:
            matches = max(np.isclose(steps, sign * moves)[steps != 0].mean() for sign in (1, -1))
            if matches >= 0.75:
                return j
    return None


def balance_rows(columns: Mapping[int, Floats], rows: Ints) -> Iterator[tuple[list[int], list[int]]]:
    """Each two rows near the ends that differ by the sum of the middle, with all the rows outside that middle."""
    if len(columns) > _MOST_COLUMNS or not 6 <= len(rows) <= LONGEST_REPORT:
        return
    for amounts in _amounts(columns, rows).values():
        whole = np.nansum(amounts)
        for above, below in sorted(product(range(_MOST_ABOVE), range(_MOST_BELOW)), key=sum):
            ends = [*range(above), *range(len(rows) - below, len(rows))]
            moved = np.abs([whole - np.nansum(amounts[ends])])
            if 2 * len(ends) > len(rows) or not moved[0]:
                break
            for a, b in combinations(ends, 2):
                change = abs(amounts[a] - amounts[b])
                is_exact = amounts[a] and amounts[b] and abs(change - moved[0]) <= EXACT * change
                if is_exact and agreement(moved.round(6), moved) >= BEYOND_CHANCE:
                    yield rows[[a, b]].tolist(), rows[ends].tolist()


def _amounts(columns: Mapping[int, Floats], rows: Ints) -> dict[tuple[int, ...], Floats]:
    """What could be the amounts of an account: each column, and each two neighbors that are seldom both filled."""
    found: dict[tuple[int, ...], Floats] = {(j,): column[rows] for j, column in columns.items()}
    for a, b in pairwise(columns):
        if share_in_both(found[a,], found[b,]) < 0.3:
            found[a, b] = signed_amount(found[a,], found[b,])
    return found
