"""Search among values so large or so small that their squares would not fit in a float."""

from collections.abc import Callable, Iterator

import numpy as np

from lofsheet.arrays import Floats, Ints
from lofsheet.core.search.base import BLOCK_ENTRIES, FAR, Candidates, Strategy

LARGEST_EXPONENT = 400
"""With the largest value near 2^400, distances from 1e-260 of it to 1e30 times it can be squared."""


def is_extreme(points: Floats) -> bool:
    """Whether any value other than 0 lies outside 1e-100 to 1e100 in size."""
    values = points.ravel()
    for start in range(0, len(values), BLOCK_ENTRIES):  # In runs, to spare a copy of the whole table.
        size = np.abs(values[start : start + BLOCK_ENTRIES])
        if size.max() > 1e100 or size[size < 1e-100].any():
            return True
    return False


class Rescaled:
    """Runs another strategy on the points times a power of two, which changes none of their digits."""

    def __init__(self, points: Floats, strategy_for: Callable[[Floats], Strategy]) -> None:
        self.shift = LARGEST_EXPONENT - int(np.frexp(np.abs(points).max())[1])
        self.inner = strategy_for(np.ldexp(points, self.shift))

    def split(self, queries: Floats, count: int) -> list[Ints]:
        return self.inner.split(np.ldexp(queries, self.shift), count)

    def search(self, queries: Floats, norm: Floats, count: int) -> Iterator[Candidates]:
        for block in self.inner.search(np.ldexp(queries, self.shift), np.ldexp(norm, self.shift), count):
            np.ldexp(block.distance, -self.shift, out=block.distance, where=block.distance < FAR)
            yield block
