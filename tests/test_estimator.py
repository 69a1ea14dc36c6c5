"""The scikit-learn estimator: its conventions, and its agreement with scikit-learn's own."""

import os
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import neighbors
from sklearn.metrics import pairwise_distances
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from lofsheet.core.fit import InfiniteScoreWarning
from lofsheet.errors import InputError
from lofsheet.estimator import LocalOutlierFactor

TABLE = np.random.default_rng(0).standard_t(3, (300, 4))
NEW = np.random.default_rng(1).standard_t(2, (50, 4))


@parametrize_with_checks([LocalOutlierFactor(), LocalOutlierFactor(novelty=True)])
def test_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"n_neighbors": 5, "contamination": 0.1},
        {"p": 1, "algorithm": "kd_tree", "leaf_size": 10, "n_jobs": 2},
        {"metric": "cityblock", "n_jobs": 1},
        {"metric": "precomputed"},
    ],
    ids=str,
)
def test_agrees_with_scikit_learn_without_ties(options):
    table, new = TABLE, NEW
    if options.get("metric") == "precomputed":
        table, new = pairwise_distances(TABLE), pairwise_distances(NEW, TABLE)
    ours, theirs = LocalOutlierFactor(**options), neighbors.LocalOutlierFactor(**options)
    assert ours.fit_predict(table).tolist() == theirs.fit_predict(table).tolist()
    for name in ("negative_outlier_factor_", "offset_", "n_neighbors_", "n_samples_fit_", "n_features_in_"):
        np.testing.assert_allclose(getattr(ours, name), getattr(theirs, name), rtol=1e-8)
    for each in (ours, theirs):
        each.set_params(novelty=True).fit(table)
    for name in ("score_samples", "decision_function", "predict"):
        np.testing.assert_allclose(getattr(ours, name)(new), getattr(theirs, name)(new), atol=1e-8)


def test_works_in_a_pipeline_on_a_frame():
    frame = pd.DataFrame({"size": [1, 2, 3, 9], "weight": [1000, 2000, 3000, 9000]})
    pipeline = make_pipeline(StandardScaler(), LocalOutlierFactor(2)).set_output(transform="pandas")
    assert pipeline.fit_predict(frame).tolist() == [1, 1, 1, -1]
    assert pipeline[-1].feature_names_in_.tolist() == ["size", "weight"]


def test_novelty_decides_which_methods_exist():
    assert not hasattr(LocalOutlierFactor(), "predict")
    assert not hasattr(LocalOutlierFactor(novelty=True), "fit_predict")


def test_a_small_table_gets_a_k_that_finds_its_outlier():
    model = LocalOutlierFactor().fit([[1], [2], [4], [8], [50]])
    assert model.n_neighbors_ == 2
    assert model.negative_outlier_factor_.argmin() == 4


def test_a_score_of_exactly_the_threshold_is_not_an_outlier():
    assert LocalOutlierFactor(1).fit_predict([[0.1], [0.3], [0.5], [0.6]]).tolist() == [1, 1, 1, 1]


def test_infinite_scores_are_outliers_under_any_contamination():
    with pytest.warns(InfiniteScoreWarning):
        labels = LocalOutlierFactor(2, rule="ties", contamination=0.1).fit_predict([[0], [0], [0], [1], [2]])
    assert labels.tolist() == [1, 1, 1, -1, -1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_neighbors": 300}, "from 1 to 299"),
        ({"contamination": 0.6}, "contamination"),
        ({"contamination": "some"}, "contamination"),
        ({"p": 3}, "precomputed"),
        ({"metric": "cosine"}, "manhattan"),
        ({"metric_params": {"w": [1, 2, 3, 4]}}, "metric_params"),
        ({"rule": "all"}, "distinct"),
    ],
)
def test_bad_settings_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        LocalOutlierFactor(**options).fit(TABLE)


@pytest.mark.skipif("LOFSHEET_PUBLIC_DATA" not in os.environ, reason="LOFSHEET_PUBLIC_DATA is not set")
@pytest.mark.parametrize("name", ["glass", "ionosphere", "vowels", "wbc"])
def test_reproduces_the_published_auc(name):
    script = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks" / "published_auc.py"))
    path = Path(os.environ["LOFSHEET_PUBLIC_DATA"], "benchmarks", f"{name}.csv")
    assert script["mean_auc"](path, "first") == pytest.approx(script["PUBLISHED"][name], abs=0.0005)
