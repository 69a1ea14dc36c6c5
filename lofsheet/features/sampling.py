"""A sample that does not depend on the order of the rows, so that sorting a table changes no score."""

import numpy as np

from lofsheet.arrays import Floats, Ints


def even_sample(X: Floats, most: int) -> Ints:
    """Up to `most` rows, at even steps along a slanted line through the (n, d) points, in that order."""
    slant = np.sqrt(np.arange(2, X.shape[1] + 2) + np.pi)
    order = np.argsort(np.einsum("ij,j->i", X, slant))
    count = min(most, len(X))
    return order[(2 * np.arange(count) + 1) * len(X) // (2 * count)]
