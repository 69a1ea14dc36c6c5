"""What `fit` promises: invariance, ranges of k, new rows, precomputed distances and clear refusals."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from lofsheet.core import sites
from lofsheet.core.fit import InfiniteScoreWarning, UnsupportedK, default_k, fit
from lofsheet.errors import InputError
from tests.core.oracle import assert_same, brute_force, distances

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

FOUR = np.array([1.0, 2, 3, 9])
GRID = np.random.default_rng(0).integers(12, size=(150, 2)).astype(float)


@settings(derandomize=True, deadline=None, max_examples=120, database=None)
@given(
    arrays(
        int, st.tuples(st.integers(5, 30), st.integers(1, 3)), elements=st.integers(0, 9), fill=st.nothing()
    ),
    st.sampled_from([1e-12, 0.1, 3, 1e20]),
    st.sampled_from([0, -7, 1e6]),
    st.sampled_from(["euclidean", "manhattan", "chebyshev"]),
    st.sampled_from(["none", "z-score", "min-max"]),
)
def test_default_scores_are_finite_and_ignore_order_units_and_shift(points, unit, shift, metric, scale):
    assume(len(np.unique(points, axis=0)) > 3)
    order = np.random.default_rng(0).permutation(len(points))
    scores = fit(points, 3, metric=metric, scale=scale).scores
    assert np.isfinite(scores).all()
    moved = fit((points[order] + shift) * unit, 3, metric=metric, scale=scale).scores
    np.testing.assert_allclose(moved, scores[order], rtol=1e-8)


@pytest.mark.parametrize("unit", [1e-280, 1e-170, 1e-25, 1e25, 1e170, 1e280])
@pytest.mark.parametrize("scale", ["none", "z-score"])
@pytest.mark.parametrize("shape", [(60, 3), (600, 2), (60, 40)])
def test_extreme_units_change_nothing(unit, scale, shape):
    points = np.random.default_rng(0).integers(40, size=shape)
    plain, extreme = fit(points, 5, scale=scale), fit(points * unit, 5, scale=scale)
    np.testing.assert_allclose(extreme.scores, plain.scores, rtol=1e-12)
    np.testing.assert_allclose(extreme.score_new(points * 2 * unit), plain.score_new(points * 2), rtol=1e-12)


@pytest.mark.parametrize("scale", ["none", "z-score", "min-max"])
def test_one_huge_value_leaves_the_other_scores_alone(scale):
    scores = fit([*FOUR, 1e200], 2, scale=scale).scores
    np.testing.assert_allclose(scores[:4], fit(FOUR, 2).scores)
    assert 1e199 < scores[4] < 1e200


def test_a_range_of_k_equals_one_fit_for_each():
    result = fit(GRID, range(3, 12, 2))
    each = np.column_stack([fit(GRID, k).scores for k in range(3, 12, 2)])
    np.testing.assert_allclose(result.scores_by_k, each)
    np.testing.assert_allclose(result.scores, each.max(axis=1))
    np.testing.assert_allclose([result.at(k).scores[i] for i, k in enumerate(result.best_k)], result.scores)
    np.testing.assert_allclose(result.stability(1.1), (each > 1.1).mean(axis=1))
    with pytest.raises(InputError, match="not 4"):
        result.at(4)


def test_new_rows_use_the_reference_constants_and_ignore_each_other():
    result = fit(np.column_stack([FOUR * 100, [5, 5, 5, 5]]), 2, scale="z-score")
    # 5 has the neighbors 3 and 2, at reachabilities 2 and 3 and with densities 2/3 and 1/2.
    np.testing.assert_allclose(result.score_new([[500, 5], [500, 77], [500, 5]]), 7 / 12 * 2.5)
    assert result.score_new(np.empty((0, 2))).shape == (0,)


@pytest.mark.filterwarnings("ignore::lofsheet.core.fit.InfiniteScoreWarning")
@pytest.mark.parametrize("rule", ["distinct", "ties", "first"])
def test_precomputed_distances_give_the_same_steps(rule):
    new = GRID[:9] + np.arange(9)[:, None] / 2
    result = fit(distances(GRID, GRID, "manhattan"), 3, rule, "precomputed")
    assert_same(result.at(3), brute_force(GRID, 3, rule, "manhattan"), GRID)
    placed = result.place_new(distances(new, GRID, "manhattan"))
    assert_same(placed.at(3), brute_force(GRID, 3, rule, "manhattan", new), GRID)


def test_copies_are_found_even_when_fingerprints_collide(monkeypatch):
    monkeypatch.setattr(sites, "_fingerprints", lambda points: np.zeros(len(points), dtype=int))
    result = fit([[0.0, 1], [2, 3], [-0.0, 1], [4, 5], [2, 3], [0, 1]], 1)
    assert result.first_copy.tolist() == [0, 1, 0, 3, 1, 0]
    assert result.copies.tolist() == [3, 2, 3, 1, 2, 3]


def test_lists_have_one_entry_for_each_location():
    steps = fit([20, 20, 20, 21, 23, 26, 90], 2).at(2)
    lists = steps.lists([4, 0, 1])
    assert lists.starts.tolist() == [0, 3, 6, 9]
    assert lists.rows.tolist() == [3, 0, 5, 1, 3, 4, 0, 3, 4]
    assert lists.weights.tolist() == [1, 3, 1, 2, 1, 1, 2, 1, 1]
    assert lists.distances.tolist() == [2, 3, 3, 0, 1, 3, 0, 1, 3]
    assert steps.lists([]).starts.tolist() == [0]


def test_a_fit_keeps_its_own_copy_and_can_be_pickled():
    points = np.random.default_rng(0).normal(size=(500, 2))
    result = fit(points)
    before = result.score_new(GRID)
    points[:] = 0
    assert pickle.loads(pickle.dumps(result)).score_new(GRID).tolist() == before.tolist()


def test_infinite_scores_warn_and_name_the_default_rule():
    with pytest.warns(InfiniteScoreWarning, match="'distinct'"):
        assert fit([0, 0, 0, 1], 2, "first").scores.tolist() == [1, 1, 1, np.inf]


def test_default_k_counts_distinct_rows():
    assert [default_k(rows) for rows in (3, 8, 9, 59, 60, 10**6)] == [1, 2, 3, 19, 20, 20]
    assert fit(np.repeat(np.arange(12), 50)).ks == range(4, 5)


def test_the_default_k_is_never_refused_and_leaves_some_row_out():
    assert fit([1, 1, 1, 2]).ks == fit([1, 2], rule="first").ks == range(1, 2)
    assert fit([10] * 5 + [20] * 3 + [90]).scores[-1] == pytest.approx(7)


def test_a_floor_acts_on_reachability_alone():
    steps = fit(FOUR, 2, floor=3).at(2)
    assert steps.k_distance.tolist() == [2, 1, 2, 7]
    assert steps.neighbor_count.tolist() == [2, 2, 2, 2]
    assert steps.mean_reach.tolist() == [3, 3, 3, 6.5]
    assert fit(FOUR, 2, floor=3).score_new([[2.5], [8]]) == pytest.approx([1, 6 * (1 / 3 + 2 / 13) / 2])


@pytest.mark.parametrize(("scale", "wild"), [("z-score", 1), ("min-max", 1), ("none", 300), ("robust", 300)])
def test_huge_values_do_not_tie_every_row_with_every_other(scale, wild):
    """The work of a search is in proportion to the neighbors that it must list."""
    rng = np.random.default_rng(0)
    points = np.column_stack([rng.random(2000), rng.random(2000) if wild > 1 else np.arange(2000) % 2])
    points[:wild, 0] = 9.9e37
    assert np.median(fit(points, 20, scale=scale).at(20).list_lengths[: wild + 100]) == 20


@pytest.mark.parametrize(
    ("points", "k", "rule", "largest", "message"),
    [
        (FOUR, 4, "distinct", 3, "from 1 to 3"),
        (FOUR, 0, "distinct", 3, "from 1 to 3"),
        (FOUR, range(2, 9), "ties", 3, "k = 2 to 8"),
        ([1, 1, 1, 2], 2, "distinct", 1, "2 distinct rows. Choose k = 1"),
        ([1, 1, 1], 1, "distinct", 0, "the same"),
        ([1], None, "first", 0, "at least 2"),
        ([], None, "distinct", 0, "at least 2"),
    ],
)
def test_an_unsupported_k_is_refused_with_the_valid_range(points, k, rule, largest, message):
    with pytest.raises(UnsupportedK, match=message) as caught:
        fit(points, k, rule)
    assert caught.value.largest == largest


@pytest.mark.parametrize(
    ("points", "options", "message"),
    [
        ([[1, 2], [3, np.nan]], {}, "Row 1, column 1 .* is nan"),
        ([1e-99, 2e-99, 4e-99, 1e280], {"scale": "robust"}, "Row 3, column 0 .* too far"),
        ([1, -np.inf], {}, "Row 1, column 0 .* is -inf"),
        (np.ma.masked_equal([1, 2, 3, 9], 3), {}, "Row 2"),
        (pd.Series([1, None, 3], dtype="Int64"), {}, "Row 1"),
        ([1, 2, 1e308], {}, "larger units"),
        ([1e-300, 2e-300, 4e-300], {}, "too close"),
        ([1e-200, 2e-200, 4e-200, 1e200], {}, "too close"),
        ([[1, 2], [3]], {}, "equal length"),
        (["a", "b"], {}, "real numbers"),
        ([1j, 2j], {}, "real numbers"),
        (np.zeros((3, 3, 3)), {}, "shape"),
        (np.zeros((3, 0)), {}, "shape"),
        (5, {}, "shape"),
        (FOUR, {"k": 2.5}, "whole number"),
        (FOUR, {"k": True}, "whole number"),
        (FOUR, {"k": range(3, 1)}, "empty"),
        (FOUR, {"rule": "all"}, "distinct, ties, first"),
        (FOUR, {"metric": "cosine"}, "precomputed"),
        (FOUR, {"scale": "auto"}, "z-score"),
        (np.ones((3, 2)), {"metric": "precomputed"}, "square"),
        ([[0, -1], [-1, 0]], {"metric": "precomputed"}, "below 0"),
        ([[0, 1], [1, 1]], {"metric": "precomputed"}, "itself.*row 1, column 1"),
        ([[0, 1], [2, 0]], {"metric": "precomputed"}, "from a to b"),
        ([[0, 0, 1], [0, 0, 2], [1, 2, 0]], {"metric": "precomputed"}, "equally far"),
        ([[0, 1], [1, 0]], {"metric": "precomputed", "scale": "z-score"}, "cannot be scaled"),
    ],
)
def test_bad_input_is_refused_with_its_cause(points, options, message):
    with pytest.raises(InputError, match=message):
        fit(points, **options)


@pytest.mark.parametrize(
    ("new", "message"), [([[1, 2]], "columns"), ([np.nan], "nan"), ([1e200], "too large")]
)
def test_bad_new_rows_are_refused(new, message):
    with pytest.raises(InputError, match=message):
        fit(FOUR).score_new(new)
