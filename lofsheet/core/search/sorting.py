"""From estimates of every distance to the nearest points, by sorting: quicker than a `Sieve` among few points.

NumPy sorts integers several times as fast as it finds their order. So the last bits of each estimate give way
to its point's number, and the floats are sorted as the integers that have the same bits.
"""

from bisect import bisect

import numpy as np

from lofsheet.arrays import Array, Floats, Ints
from lofsheet.core.search.screens import ErrorBound
from lofsheet.core.ties import radius

MOST_POINTS = 8192
"""Their numbers leave an estimate 10 of its 23 bits."""
FOR_TIES = 12
SHORT_LINE = 256
"""Up to this many are sorted sooner than they are partitioned."""


def width_for(count: int) -> int:
    """The most points that a line can have."""
    return count + count // 4 + FOR_TIES


def number_mask(points: int) -> int:
    """The bits of a key that hold its point's number."""
    return (1 << (points - 1).bit_length()) - 1


def lowest_keys(estimates: Array, count: int, mask: int) -> Array:
    """The lowest of each line of single-precision estimates, as keys in rising order. It overwrites them."""
    keys, width = estimates.view(np.int32), width_for(count)
    keys &= ~mask
    keys |= np.arange(keys.shape[-1], dtype=np.int32)
    if keys.shape[-1] > max(width, SHORT_LINE):
        keys.partition(width)
        keys = keys[..., :width]
    keys.sort()
    return keys[..., :width]


def shortlists(
    keys: Array, mask: int, error: ErrorBound, norm: Floats, count: int, covered: Floats | float = np.inf
) -> tuple[Ints, Ints]:
    """The queries that their `lowest_keys` can serve, and for each of those a line of points, about in order.

    A query is not served if it has many ties or blunt estimates, or if its neighbors may be farther than the
    distance that the estimates `covered`.
    """
    # Rounding can take an estimate below 0. Such keys are out of order, but all pass any cutoff.
    reach = radius(error.farthest(np.maximum(keys[:, count - 1] | mask, 0).view(np.float32)), norm)
    cutoff = error.cutoff(reach).view(np.int32) | mask
    has_every_point = keys.shape[1] < width_for(count)
    served = np.flatnonzero((reach <= covered) & (has_every_point or keys[:, -1] > cutoff))
    needed = bisect(keys.T, False, count, key=lambda column: bool((column > cutoff)[served].all()))
    return served, np.bitwise_and(keys[served, :needed], mask, dtype=np.intp)
