"""Two columns that are the sides of one signed amount, such as Debit and Credit."""

from itertools import pairwise

import numpy as np

from lofsheet.arrays import Floats
from lofsheet.tables.columns.parsed import ParsedColumn
from lofsheet.tables.spelling import is_money

FARTHEST_APART = 3
_TOP_ROWS = 200


def amount_name(first: str, second: str) -> str:
    return f"{second} - {first}"


def share_in_both(first: Floats, second: Floats) -> float:
    """How many of the first rows have an amount on both sides."""
    return float(np.mean(np.abs(first[:_TOP_ROWS] * second[:_TOP_ROWS]) > 0))


def find_sides(columns: list[ParsedColumn]) -> dict[ParsedColumn, ParsedColumn]:
    """Each column with its neighbor, if the two share the rows between them and no row has an amount in both."""
    sides: dict[ParsedColumn, ParsedColumn] = {}
    for a, b in pairwise(columns):
        first, second = a.numbers.values, b.numbers.values
        if a in sides.values() or b.position - a.position > FARTHEST_APART or share_in_both(first, second):
            continue
        left, right = np.abs(first) > 0, np.abs(second) > 0
        is_shared = left.any() and right.any() and not (left & right).any() and (left | right).mean() >= 0.7
        is_tick_box = np.isin(first[left], 1).all() or np.isin(second[right], 1).all()
        units = {a.numbers.unit, b.numbers.unit} - {""}
        are_unlike = len(units) > 1 and not all(map(is_money, units))
        if is_shared and not (is_tick_box or are_unlike):
            sides[a] = b
    return sides


def signed_amount(first: Floats, second: Floats) -> Floats:
    """The second side less the first, whether or not a side is written with minus signs."""
    left, right = (
        np.nan_to_num(side) * (-1 if (side < 0).sum() > (side > 0).sum() else 1) for side in (first, second)
    )
    return np.where(np.isnan(first) & np.isnan(second), np.nan, right - left)
