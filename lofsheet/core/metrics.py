"""The distances between points. A new metric takes one entry in `METRICS`."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lofsheet.arrays import Floats


@dataclass(frozen=True)
class Distance:
    """A Minkowski distance. Its functions take differences, with the columns on the last axis."""

    power: float
    raw_length: Callable[[Floats], Floats]
    """It may overflow or underflow, unless the values are moderate, as the search makes them."""
    fold: np.ufunc | None = None
    """Optional, for speed: the function that makes the distance straight from the absolute differences."""

    def length(self, differences: Floats) -> Floats:
        """Right even where the powers of the differences do not fit in a float."""
        with np.errstate(over="ignore", under="ignore"):
            length = np.asarray(self.raw_length(differences))
            doubtful = (length < 1e-140) | (length > 1e140)
            if doubtful.any():
                extreme = differences[doubtful]
                shift = np.frexp(np.abs(extreme).max(axis=-1, initial=0.0))[1]
                length[doubtful] = np.ldexp(self.raw_length(np.ldexp(extreme, -shift[:, None])), shift)
        return length

    def between(self, a: Floats, b: Floats) -> Floats:
        """The distance from each row of `a` to the matching row of `b`. Leading axes broadcast."""
        return self.length(np.subtract(a, b, dtype=np.float64))


def _root_of_squares(differences: Floats) -> Floats:
    if differences.shape[-1] >= 32:  # Only then does a BLAS call for each row pay.
        return np.asarray(np.sqrt(np.vecdot(differences, differences)))
    return np.asarray(np.sqrt(np.einsum("...j,...j->...", differences, differences)))


def _total(differences: Floats) -> Floats:
    return np.asarray(np.einsum("...j->...", np.abs(differences)))


def _largest(differences: Floats) -> Floats:
    by_column = np.abs(np.moveaxis(differences, -1, 0), order="C")  # A maximum along short rows is slow.
    return np.asarray(by_column.max(axis=0))


METRICS = {
    "euclidean": Distance(2, _root_of_squares),
    "manhattan": Distance(1, _total, np.add),
    "chebyshev": Distance(np.inf, _largest, np.maximum),
}
euclidean_length = METRICS["euclidean"].length
