import numpy as np
import pytest
from sklearn.ensemble import IsolationForest

from lofsheet.analysis.isolation import expected_path, isolation_scores, typical_path


def simulated_paths(values, rng):
    paths, open_cells = np.zeros(len(values)), [np.arange(len(values))]
    while open_cells:
        rows = open_cells.pop()
        low, high = values[rows].min(), values[rows].max()
        if low == high:
            paths[rows] += typical_path(len(rows))
        else:
            paths[rows] += 1
            below = values[rows] < rng.uniform(low, high)
            open_cells += [rows[below], rows[~below]]
    return paths


@pytest.mark.parametrize("values", [[9, 1, 3, 2], [8, 1, 3, 3, -12, 3, 8, 2.5], [5, 5, 5]])
def test_the_exact_path_matches_simulation(values):
    values, rng = np.array(values, dtype=float), np.random.default_rng(0)
    trees = np.array([simulated_paths(values, rng) for _ in range(4000)])
    assert (
        np.abs(trees.mean(axis=0) - expected_path(values)) <= 4 * trees.std(axis=0) / 4000**0.5 + 1e-9
    ).all()


def test_the_exact_score_is_close_to_scikit_learns():
    points = np.array([[1.0], [2], [2], [2], [3], [7], [8], [12]])
    theirs = -IsolationForest(n_estimators=1000, random_state=0).fit(points).score_samples(points)
    assert isolation_scores(points) == pytest.approx(theirs, rel=0.05)


@pytest.mark.parametrize(("unit", "offset"), [(1, 0), (1e-12, 0), (1e60, 0), (1, 1e9)])
def test_several_columns_give_the_seeded_forest_in_any_units(unit, offset):
    points = np.random.default_rng(0).normal(size=(40, 2))
    theirs = -IsolationForest(random_state=0).fit(points).score_samples(points)
    assert isolation_scores(points * unit + offset) == pytest.approx(theirs, rel=1e-3)
