"""The one rule for ties, which every search strategy and the workbook's formulas share."""

import numpy as np

from lofsheet.arrays import Array, Bools, Floats

OF_DISTANCE = 1e-12
OF_NORM = 1e-15
AT_MOST = 0.01


def tolerance(k_distance: Floats, norm: Floats) -> Floats:
    """How far a distance may lie from the k-distance and still be tied with it.

    Beside a huge value, the allowance for the norm can dwarf the distances between rows. Without a bound, every
    row would then be tied with every other.
    """
    return OF_DISTANCE * k_distance + np.minimum(OF_NORM * norm, AT_MOST * k_distance)


def radius(k_distance: Floats, norm: Floats) -> Floats:
    """The greatest distance that is tied with the k-distance: no neighbor is farther."""
    return k_distance + tolerance(k_distance, norm)


def first_k(distance: Floats, row: Array, k_distance: Floats, norm: Floats, k: int) -> Bools:
    """Choose exactly k on each line: all that are closer, then the tied ones with the lowest `row`."""
    closer = distance < (k_distance - tolerance(k_distance, norm))[:, None]
    within = distance <= radius(k_distance, norm)[:, None]
    turn = np.where(closer, -1, np.where(within, row, np.iinfo(row.dtype).max))
    return np.asarray(turn <= np.partition(turn, k - 1, axis=1)[:, k - 1, None])
