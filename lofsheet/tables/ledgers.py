"""The arithmetic of an account: debits and credits, a running balance, and opening and closing balances."""

from collections.abc import Mapping
from itertools import combinations, pairwise, product

import numpy as np

from lofsheet.arrays import Floats, Ints
from lofsheet.tables.sums import BEYOND_CHANCE, EXACT, agreement

_MOST_COLUMNS, _TOP_ROWS = 12, 200
_MOST_ABOVE, _MOST_BELOW = 4, 5


def are_two_sides(first: Floats, second: Floats) -> bool:
    """Whether two columns share the rows between them, and no row has an amount in both."""
    if (np.abs(first[:_TOP_ROWS] * second[:_TOP_ROWS]) > 0).any():
        return False
    left, right = np.abs(first) > 0, np.abs(second) > 0
    is_shared = left.any() and right.any() and not (left & right).any() and (left | right).mean() >= 0.7
    return bool(is_shared) and len(np.unique([*first[left][:_TOP_ROWS], *second[right][:_TOP_ROWS]])) > 1


def signed_amount(first: Floats, second: Floats) -> Floats:
    """The second side less the first, whether or not a side is written with minus signs."""
    left, right = (
        np.nan_to_num(side) * (-1 if (side < 0).sum() > (side > 0).sum() else 1) for side in (first, second)
    )
    return np.where(np.isnan(first) & np.isnan(second), np.nan, right - left)


def _amounts(columns: Mapping[int, Floats], rows: Ints) -> dict[tuple[int, ...], Floats]:
    """What could be the amounts of an account: each column, and each two neighbors that are seldom both filled."""
    found: dict[tuple[int, ...], Floats] = {(j,): column[rows] for j, column in columns.items()}
    for a, b in pairwise(columns):
        if (np.abs(found[a,][:_TOP_ROWS] * found[b,][:_TOP_ROWS]) > 0).mean() < 0.3:
            found[a, b] = signed_amount(found[a,], found[b,])
    return found


def running_balance(columns: Mapping[int, Floats], rows: Ints) -> int | None:
    """The column whose steps are the amounts in other columns, oldest first or newest first."""
    if not 1 < len(columns) <= _MOST_COLUMNS or not len(rows):
        return None
    rows = rows[:_TOP_ROWS]
    for (sources, amounts), j, order in product(_amounts(columns, rows).items(), columns, (1, -1)):
        balance = columns[j][rows][::order]
        given = np.isfinite(balance)
        steps, moves = np.diff(balance[given]), np.diff(np.nancumsum(amounts[::order])[given])
        if j not in sources and len(np.unique(steps)) > 3:
            matches = max(np.isclose(steps, sign * moves)[steps != 0].mean() for sign in (1, -1))
            if matches >= 0.75:
                return j
    return None


def balance_rows(columns: Mapping[int, Floats], rows: Ints) -> tuple[list[int], list[int]]:
    """Two rows near the ends that differ by the sum of the rest, and then those with the rows beside them."""
    if len(columns) > _MOST_COLUMNS or len(rows) < 6:
        return [], []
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
                    return rows[[a, b]].tolist(), rows[ends].tolist()
    return [], []
