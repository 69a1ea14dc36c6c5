"""Find the subtotals of a pivot table, which stand above their rows with no word to mark them."""

from itertools import accumulate
from math import isclose

from lofsheet.arrays import Floats

_MOST_LEVELS = 5


def subtotals_in_outline(column: Floats, grand_total: float) -> list[int]:
    """The positions of the subtotals, if with them a column adds up to its total twice or more over."""
    whole = float(column.sum())
    levels = next((n for n in range(2, _MOST_LEVELS + 1) if isclose(whole, n * grand_total)), 1)
    found: list[int] = []
    for below in range(levels - 1, 0, -1):
        rest = sorted(set(range(len(column))).difference(found))
        heads = _heads(column[rest].tolist(), below)
        if not heads:
            return []
        found += [rest[head] for head in heads]
    # Equal rows in pairs would pass for groups of one.
    return found if levels * len(found) < (levels - 1) * len(column) else []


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
