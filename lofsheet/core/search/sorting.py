"""From estimates of every distance to the nearest points, by sorting: quicker than a `Sieve` among few points.

NumPy sorts integers several times as fast as it finds their order. So the last bits of each estimate give way
to its point's number, and the floats are sorted as the integers that have the same bits.
"""

import numpy as np

from lofsheet.arrays import Bools, Floats, Ints
from lofsheet.core.search.screens import Screen
from lofsheet.core.ties import radius

MOST_POINTS = 8192
"""Their numbers leave an estimate 10 of its 23 bits."""
FOR_TIES = 12


def nearest_by_sorting(
    screen: Screen, queries: Floats, norm: Floats, count: int, limit: int
) -> tuple[Bools, Ints]:
    """Which queries it can serve, and for each of those a line of the first `limit` points, about in order.

    The screen must be in single precision. A query with many ties, or with blunt estimates, is not served.
    """
    prepared, error = screen.prepare(queries)
    estimates = np.empty((len(queries), limit), np.float32)
    screen.estimate(prepared, slice(limit), estimates.T)
    number_bits = 2 ** (limit - 1).bit_length() - 1
    keys = estimates.view(np.int32)
    keys &= ~number_bits
    keys |= np.arange(limit, dtype=np.int32)
    width = count + count // 4 + FOR_TIES
    if width < limit:
        keys.partition(width)
    keys = np.sort(keys[:, :width])
    # Rounding can take an estimate below 0. Such keys are out of order, but all pass any cutoff.
    last = np.maximum(keys[:, count - 1] | number_bits, 0).view(np.float32)
    cutoff = error.cutoff(radius(error.farthest(last), norm)).view(np.int32) | number_bits
    passes = keys <= cutoff[:, None]
    served = ~passes[:, -1] | (width >= limit)
    needed = np.count_nonzero(passes[served].any(axis=0))
    return served, (keys[served, :needed] & number_bits).astype(np.intp)
