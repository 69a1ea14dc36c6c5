"""The three definitions that make the Local Outlier Factor.

A point's k-distance is the distance to its k-th nearest neighbor, and its neighbors are the points within it.
"""

import numpy as np

from lofsheet.arrays import Floats


def reachability(distance: Floats, neighbor_k_distance: Floats) -> Floats:
    """The distance to a neighbor, but never less than that neighbor's own k-distance."""
    return np.maximum(distance, neighbor_k_distance)


def density(mean_reach: Floats) -> Floats:
    """The local reachability density, LRD: 1 over the mean reachability of a point's neighbors.

    It is infinite in a pile of more than k identical rows, under the rules `ties` and `first`.
    """
    with np.errstate(divide="ignore"):
        return np.divide(1.0, mean_reach)


def outlier_factor(neighbor_lrd: Floats, lrd: Floats) -> Floats:
    """LOF: the mean LRD of a point's neighbors over its own.

    A point of infinite density is as dense as its neighbors, and scores 1. One beside it scores infinity.
    """
    ones = np.ones(np.broadcast(neighbor_lrd, lrd).shape)
    return np.divide(neighbor_lrd, lrd, out=ones, where=~np.isinf(lrd))
