import numpy as np

from lofsheet.tables.noise import merge_rounding_noise


def test_noise_becomes_the_shortest_value():
    points = np.array([[0.1 + 0.2, 0.1 + 0.2], [0.3, 1], [np.nan, np.inf], [-0.3, 2], [-0.1 - 0.2, 3]])
    merged = merge_rounding_noise(points)
    np.testing.assert_array_equal(merged[:, 0], [0.3, 0.3, np.nan, -0.3, -0.3])
    np.testing.assert_array_equal(merged[:, 1], points[:, 1])
    assert points[0, 0] == 0.1 + 0.2


def test_points_without_noise_are_returned_as_they_are():
    points = np.array([[1.0], [1 + 1e-14], [1e-300], [2e-300], [-1.7e308], [1.7e308], [0.0], [0.0]])
    assert merge_rounding_noise(points) is points


def test_merges_do_not_chain():
    points = (1 + np.arange(200) * np.spacing(1.0))[:, None]
    merged = merge_rounding_noise(points)
    assert np.abs(merged - points).max() <= 1.001e-15
    assert 20 < len(np.unique(merged)) < 100
