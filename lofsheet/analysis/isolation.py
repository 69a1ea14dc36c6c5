"""Isolation Forest: exact for one column, scikit-learn's for more.

A random cut soon separates an odd point from the rest. The score is 2^(-path / typical path), so it lies
between 0 and 1 and, like LOF, is higher for odder points.
"""

import numpy as np

from lofsheet.arrays import Array, Floats

SEED = 0
TREES = 100
CELLS_AT_A_TIME = 250_000
MOST_EXACT_VALUES = 50_000
"""The exact sum is quadratic in the distinct values, so a longer column gets the sampled forest."""


def typical_path(rows: Array | int) -> Floats:
    """c(n): the mean number of cuts that isolate one of n points, as scikit-learn approximates it."""
    n = np.asarray(rows, dtype=float)
    harmonic = np.log(np.maximum(n - 1, 1)) + np.euler_gamma
    return np.asarray(np.where(n > 2, 2 * harmonic - 2 * (n - 1) / n, n - 1))


def expected_path(values: Floats) -> Floats:
    """The exact expected number of cuts that isolate each value, in fully grown trees.

    A gap between two adjacent values is cut on the way to x exactly when it is the first to be cut among the
    gaps from x to its far end. That has chance gap / reach. Copies cannot be cut apart, so they add c(copies).

    >>> expected_path(np.array([1.0, 2.0, 3.0, 9.0])).round(4).tolist()
    [2.25, 2.8571, 2.5, 1.2679]
    """
    distinct, position, copies = np.unique(values, return_inverse=True, return_counts=True)
    gaps = np.diff(distinct)
    path = typical_path(copies)
    step = max(1, CELLS_AT_A_TIME // len(distinct))
    for start in range(0, len(distinct), step):
        x = distinct[start : start + step, None]
        reach = np.maximum(distinct[1:] - x, x - distinct[:-1])
        path[start : start + step] += (gaps / reach).sum(axis=1)
    return path[position]


def is_exact(points: Floats) -> bool:
    return points.shape[1] == 1 and len(np.unique(points)) <= MOST_EXACT_VALUES


def isolation_scores(points: Floats) -> Floats:
    if is_exact(points):
        return np.exp2(-expected_path(points[:, 0]) / typical_path(len(points)))
    return forest_scores(points, points)


def forest_scores(points: Floats, among: Floats) -> Floats:
    """In a forest that was grown on `among`."""
    from sklearn.ensemble import IsolationForest

    # Its trees work in float32, which an offset or extreme units would defeat. Cuts ignore both.
    spread = np.ptp(among, axis=0)
    middle, unit = np.median(among, axis=0), np.where(spread > 0, _typical_spread(among, spread), 1)
    forest = IsolationForest(n_estimators=TREES, random_state=SEED).fit((among - middle) / unit)
    return np.asarray(-forest.score_samples(np.clip((points - middle) / unit, -1e38, 1e38)), dtype=float)


def _typical_spread(points: Floats, spread: Floats) -> Floats:
    """The range of the middle half, so that one huge value does not squash the others together."""
    low, high = np.quantile(points, [0.25, 0.75], axis=0)
    return np.where(high > low, np.maximum(high - low, spread * 1e-30), spread)
