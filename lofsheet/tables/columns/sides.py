"""Two columns that are one signed amount, such as Debit and Credit."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from lofsheet.arrays import Floats, Ints
from lofsheet.tables.columns.numbers import Numbers

FARTHEST_APART = 3
_TOP_ROWS = 200


def joined_name(names: Sequence[str], first: int, second: int) -> str:
    return f"{names[second]} - {names[first]}"


def share_in_both(first: Floats, second: Floats) -> float:
    """How many of the first rows have an amount on both sides."""
    return float(np.mean(np.abs(first[:_TOP_ROWS] * second[:_TOP_ROWS]) > 0))


def find_sides(columns: Mapping[int, Floats], rows: Ints) -> dict[int, int]:
    """Each column with its neighbor, if the two share the rows between them and no row has an amount in both."""
    sides: dict[int, int] = {}
    for a, b in pairwise(columns):
        if (
            a in sides.values()
            or b - a > FARTHEST_APART
            or share_in_both(columns[a][rows[:_TOP_ROWS]], columns[b][rows[:_TOP_ROWS]])
        ):
            continue
        first, second = columns[a][rows], columns[b][rows]
        left, right = np.abs(first) > 0, np.abs(second) > 0
        is_shared = left.any() and right.any() and not (left & right).any() and (left | right).mean() >= 0.7
        is_tick_box = np.isin(first[left], 1).all() or np.isin(second[right], 1).all()
        if is_shared and not is_tick_box:
            sides[a] = b
    return sides


def signed_amount(first: Floats, second: Floats) -> Floats:
    """The second side less the first, whether or not a side is written with minus signs."""
    left, right = (
        np.nan_to_num(side) * (-1 if (side < 0).sum() > (side > 0).sum() else 1) for side in (first, second)
    )
    return np.where(np.isnan(first) & np.isnan(second), np.nan, right - left)


def join_sides(first: Numbers | None, second: Numbers | None) -> Numbers | None:
    """One column of numbers from two. A month's statement may have nothing on one side."""
    if not (either := first or second):
        return None
    left, right = (side.values if side else np.full_like(either.values, np.nan) for side in (first, second))
    doubtful = np.concatenate([side.doubtful for side in (first, second) if side])
    misfits = [row for side in (first, second) if side for row in side.misfits]
    values = signed_amount(left, right)
    values[misfits] = np.nan
    return replace(either, values=values, doubtful=doubtful, misfits=misfits)
