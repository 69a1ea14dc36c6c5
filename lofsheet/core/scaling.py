"""Putting columns on a common scale."""

from dataclasses import dataclass

import numpy as np

from lofsheet.arrays import Bools, Floats
from lofsheet.core.metrics import euclidean_length
from lofsheet.settings import Scale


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

    def size(self, X: Floats) -> Floats:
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
    spread = high - low if method == "min-max" else _deviation(X - origin)
    return Scaling(method, origin, np.where(varies, np.maximum(spread, 5e-324), 1.0), varies)


def _varying(X: Floats) -> Bools:
    varies = np.asarray((X[:64] != X[0]).any(axis=0))  # The first rows usually settle it.
    return varies if varies.all() else np.asarray((X[0] != X).any(axis=0))


def _deviation(X: Floats) -> Floats:
    return np.asarray(euclidean_length((X - X.mean(axis=0)).T) / np.sqrt(len(X)))
