import numpy as np
import pytest
from sklearn.ensemble import IsolationForest

from lofsheet.analysis.isolation import Forest, expected_path, isolation_scores, typical_path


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


RNG = np.random.default_rng(0)
TABLES = {
    "small": RNG.normal(size=(40, 2)),
    "sampled": RNG.lognormal(size=(600, 4)),
    "copies and constant columns": np.column_stack([RNG.poisson(0.4, (300, 3)), np.ones((300, 5))]),
    "two rows": np.array([[1.0, 5], [2, 5]]),
}


@pytest.mark.parametrize("name", TABLES)
def test_a_large_forest_agrees_with_scikit_learns(name):
    points = TABLES[name]
    rows = np.vstack([points, points.max(axis=0) + 1, points.mean(axis=0)])
    theirs = -IsolationForest(n_estimators=1500, random_state=0).fit(points).score_samples(rows)
    ours = Forest(points, trees=1500).scores(rows)
    assert ours == pytest.approx(theirs, abs=0.02)
    assert ours.mean() == pytest.approx(theirs.mean(), abs=0.004)


@pytest.mark.parametrize(("unit", "offset"), [(1e-12, 0), (1e200, 0), (1, 1e9)])
def test_units_do_not_change_the_forest(unit, offset):
    points = TABLES["small"]
    assert isolation_scores(points * unit + offset) == pytest.approx(isolation_scores(points), rel=1e-3)


def test_sorting_a_table_does_not_change_the_forest():
    points = TABLES["sampled"]
    assert isolation_scores(points[::-1]).tolist() == isolation_scores(points)[::-1].tolist()


def test_identical_rows_are_all_typical():
    assert isolation_scores(np.ones((5, 2))) == pytest.approx(0.5)
