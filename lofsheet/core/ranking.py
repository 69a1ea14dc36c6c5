"""Flags and ranks that rounding noise cannot change. NaN stands for a row without a score."""

import numpy as np

from lofsheet.arrays import Bools, Floats, Ints

FLAG_DIGITS = 9
RANK_DIGITS = 10


def flagged(scores: Floats, threshold: float) -> Bools:
    """Which scores are above the threshold by more than rounding."""
    with np.errstate(over="ignore", invalid="ignore"):  # infinity is not above infinity
        return np.round(np.subtract(scores, threshold), FLAG_DIGITS) > 0


def sort_key(scores: Floats) -> Floats:
    """A key that rises with the score, and is equal for scores that differ only by rounding."""
    with np.errstate(divide="ignore"):  # A k-distance can be 0.
        return np.asarray(np.round(np.log(scores), RANK_DIGITS))


def order(scores: Floats) -> Ints:
    """Positions from the highest score to the lowest, with ties in row order and NaNs left out."""
    key = sort_key(scores)
    return np.argsort(-key, kind="stable")[: np.count_nonzero(~np.isnan(key))]


def ranks(scores: Floats) -> Floats:
    """1 for the highest score. Equal scores share the best rank, and NaN stays NaN."""
    positions = order(scores)
    rising = -sort_key(scores)[positions]
    rank = np.full(len(scores), np.nan)
    rank[positions] = np.searchsorted(rising, rising) + 1
    return rank
