"""The distances between points. A new metric takes one entry in `METRICS`."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lofsheet.arrays import Floats


@dataclass(frozen=True)
class Distance:
    """A Minkowski distance. Its functions take differences, with the columns on the last axis."""

    power: float
    length: Callable[[Floats], Floats]
    fold: np.ufunc | None = None
    """Optional, for speed: the function that makes the distance straight from the absolute differences."""

    def between(self, a: Floats, b: Floats) -> Floats:
        """The distance from each row of `a` to the matching row of `b`. Leading axes broadcast."""
        return self.length(np.subtract(a, b, dtype=np.float64))


def euclidean_length(vectors: Floats) -> Floats:
    """The square root of the sum of squares, even where the squares do not fit in a float."""
    with np.errstate(over="ignore", under="ignore"):
        is_wide = vectors.shape[-1] >= 32  # Only then does a BLAS call for each row pay.
        squares = np.vecdot(vectors, vectors) if is_wide else np.einsum("...j,...j->...", vectors, vectors)
    length = np.asarray(np.sqrt(squares))
    doubtful = (length < 1e-140) | (length > 1e140)
    if doubtful.any():
        extreme = vectors[doubtful]
        if extreme.any():
            length[doubtful] = np.hypot.reduce(extreme, axis=-1, initial=0.0)
    return length


def _total(differences: Floats) -> Floats:
    return np.asarray(np.einsum("...j->...", np.abs(differences)))


def _largest(differences: Floats) -> Floats:
    by_column = np.abs(np.moveaxis(differences, -1, 0), order="C")  # A maximum along short rows is slow.
    return np.asarray(by_column.max(axis=0))


METRICS = {
    "euclidean": Distance(2, euclidean_length),
    "manhattan": Distance(1, _total, np.add),
    "chebyshev": Distance(np.inf, _largest, np.maximum),
}
