"""The arithmetic of an account: its running balance, and its opening and closing balances."""

from collections.abc import Iterator, Mapping
from itertools import combinations, pairwise, product

import numpy as np

from lofsheet.arrays import Floats, Ints
from lofsheet.tables.columns.debit_credit import share_in_both, signed_amount
from lofsheet.tables.structure.sums import BEYOND_CHANCE, EXACT, LONGEST_REPORT, agreement

_MOST_COLUMNS, _TOP_ROWS = 12, 200
_MOST_ABOVE, _MOST_BELOW = 4, 5


def _amounts(columns: Mapping[int, Floats], rows: Ints) -> dict[tuple[int, ...], Floats]:
    """What could be the amounts of an account: each column, and each two neighbors that are seldom both filled."""
    found: dict[tuple[int, ...], Floats] = {(j,): column[rows] for j, column in columns.items()}
    for a, b in pairwise(columns):
        if share_in_both(found[a,], found[b,]) < 0.3:
            found[a, b] = signed_amount(found[a,], found[b,])
    return found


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
