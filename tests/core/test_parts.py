"""The small public pieces that other layers call on plain arrays."""

import numpy as np
import pytest

from lofsheet.core import ranking
from lofsheet.core.metrics import METRICS
from lofsheet.core.scaling import fit_scaling
from lofsheet.core.steps import density, outlier_factor

TABLE = np.array([[1.0, -4, 7], [3, 0, 7], [5, 4, 7]])


@pytest.mark.parametrize(
    ("method", "origin", "spread", "scaled"),
    [
        ("none", [0, 0, 0], [1, 1, 1], [5, 8, 9]),
        ("min-max", [1, 0, 7], [4, 8, 1], [1, 1, 0]),
        ("z-score", [1, 0, 7], [(8 / 3) ** 0.5, (32 / 3) ** 0.5, 1], [6**0.5, 6**0.5, 0]),
    ],
)
def test_scaling(method, origin, spread, scaled):
    scaling, new = fit_scaling(TABLE, method), np.array([[5.0, 8, 9]])
    assert scaling.varies.tolist() == [True, True, False]
    np.testing.assert_allclose([scaling.origin, scaling.spread], [origin, spread])
    np.testing.assert_allclose(scaling.apply(new), [scaled])
    np.testing.assert_allclose(scaling.norm(new), np.hypot(5 / spread[0], 8 / spread[1]))


def test_a_column_that_varies_only_late_is_not_constant():
    assert fit_scaling(np.eye(500)[:, -1:], "min-max").varies.tolist() == [True]


@pytest.mark.parametrize("unit", [1e-200, 1, 1e200])
@pytest.mark.parametrize(("metric", "distance"), [("euclidean", 5), ("manhattan", 7), ("chebyshev", 4)])
def test_metrics(metric, distance, unit):
    points = np.array([[3.0, 0], [0, 4]]) * unit
    matrix = METRICS[metric].between(points[:, None], points)
    np.testing.assert_allclose(matrix / unit, [[0, distance], [distance, 0]])


def test_infinite_densities():
    lrd = density(np.array([0.0, 2, 2]))
    assert outlier_factor(np.array([np.inf, np.inf, 1]), lrd).tolist() == [1, np.inf, 2]


def test_flags_and_ranks_ignore_rounding_and_missing_scores():
    scores = np.array([1.5, np.nan, np.inf, 1.5000000000000002, 0.9, 1.51, np.inf])
    assert np.flatnonzero(ranking.flagged(scores, 1.5)).tolist() == [2, 5, 6]
    assert ranking.order(scores).tolist() == [2, 6, 5, 0, 3, 4]
    np.testing.assert_array_equal(ranking.ranks(scores), [4, np.nan, 1, 4, 6, 3, 1])
