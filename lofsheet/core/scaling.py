"""Putting columns on a common scale."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from lofsheet.arrays import Bools, Floats
from lofsheet.core.metrics import euclidean_length
from lofsheet.settings import Scale

QUARTER_IN_DEVIATIONS = 1.15
"""A quarter of normally distributed values lie more than this many standard deviations from the middle."""


class Transform(Protocol):
    """Takes rows to the coordinates in which their distances are measured."""

    def apply(self, X: Floats) -> Floats:
        """The (n, d) coordinates. Identical rows get identical ones."""

    def norm(self, X: Floats) -> Floats:
        """For each row, a length that bounds the rounding in its coordinates. See `ties.tolerance`."""


@dataclass(frozen=True, eq=False)
class Scaling:
    """The constants that scale a table, one for each column."""

    method: Scale
    origin: Floats
    spread: Floats
    varies: Bools

    def apply(self, X: Floats) -> Floats:
        """(X - origin) / spread. Where columns are scaled, a constant one becomes 0, in new rows too."""
        if self.method == "none":
            return X
        return np.where(self.varies, (X - self.origin) / self.spread, 0.0)

    def norm(self, X: Floats) -> Floats:
        """Each row's length over the columns that vary, scaled but not shifted. Rounding grows with it."""
        unshifted = X if self.method == "none" else X / self.spread
        return euclidean_length(unshifted if self.varies.all() else unshifted[:, self.varies])


def fit_scaling(X: Floats, method: Scale) -> Scaling:
    """Measure the columns of the (n, d) array `X`.

    The origin is the value nearest to 0 in the column's range. A shift changes no distance, and subtracting
    a mean that one huge value has dragged away would round off the digits of the small values.
    """
    varies = _varying(X)
    if method == "none":
        return Scaling(method, np.zeros(X.shape[1]), np.ones(X.shape[1]), varies)
    low, high = X.min(axis=0), X.max(axis=0)
    origin = np.clip(0.0, low, high)
    if method == "robust":
        spread = np.array([robust_deviation(column) for column in X.T])
    else:
        spread = high - low if method == "min-max" else _deviation(X - origin)
    return Scaling(method, origin, np.where(varies, np.maximum(spread, 5e-324), 1.0), varies)


def robust_deviation(values: Floats) -> float:
    """A standard deviation that a few wild values cannot move; 0 if all the values are the same.

    Of the values that differ from the median, the farthest quarter are set aside, and the next one gives the
    spread. If fewer than the square root of n differ at all, they are the wild ones, so the spread shrinks.
    """
    gaps = np.abs(values - np.median(values))
    differing = np.count_nonzero(gaps)
    if not differing:
        return 0.0
    place = -1 - (differing + 2) // 4
    return float(
        np.partition(gaps, place)[place] / QUARTER_IN_DEVIATIONS * min(1, differing / len(values) ** 0.5)
    )


def _varying(X: Floats) -> Bools:
    varies = np.asarray((X[:64] != X[0]).any(axis=0))  # The first rows usually settle it.
    return varies if varies.all() else np.asarray((X[0] != X).any(axis=0))


def _deviation(X: Floats) -> Floats:
    return np.asarray(euclidean_length((X - X.mean(axis=0)).T) / np.sqrt(len(X)))
