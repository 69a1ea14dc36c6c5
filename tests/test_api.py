import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import LocalOutlierFactor

import lofsheet

FRAME = pd.DataFrame({"x": [1.0, 2, 3, 9], "y": [0, 0, 0, 0]}, index=pd.Index(list("abcd"), name="who"))


def test_a_result_exposes_every_step():
    result = lofsheet.lof([1, 2, 3, 9], k=2)
    assert result.k_distance.tolist() == [2, 1, 2, 7]
    assert result.neighbors(3).tolist() == [1, 2]
    assert result.distances(1).tolist() == [1, 1]
    assert result.reachability(1).tolist() == [2, 2]
    assert result.mean_reach.tolist() == [1.5, 2, 1.5, 6.5]
    assert result.lrd == pytest.approx([2 / 3, 1 / 2, 2 / 3, 2 / 13])
    assert result.scores == pytest.approx(result.neighbor_lrd / result.lrd)
    assert (result.k, result.ranks.tolist(), result.outliers.tolist()) == (2, [3, 2, 3, 1], [0, 0, 0, 1])


def test_a_frames_index_and_names_carry_through():
    result = lofsheet.lof(FRAME)
    frame = result.to_frame()
    assert frame.index.equals(FRAME.index)
    assert frame.loc["d", "reason"] == "x is 9, about 3.6 times what similar rows have (2 to 3)"
    assert str(result.explain("d")) == str(result.explain(3)) == str(result.explain(-1))
    assert lofsheet.lof(FRAME["x"]).to_frame().columns[0] == "x"


@pytest.mark.parametrize("name", ["claim", None])
def test_an_index_is_not_repeated_as_a_column(name):
    result = lofsheet.analyze(FRAME.rename_axis(name))
    for frame in (result.to_frame(), result.compare()):
        assert (name or "index") not in frame.columns
        assert frame.reset_index()[name or "index"].tolist() == FRAME.index.tolist()


def test_a_users_column_is_not_lost_to_ours():
    frame = lofsheet.analyze(FRAME.assign(rank=list("wxyz"))).to_frame()
    assert (frame.loc["d", "rank (data)"], frame.loc["d", "rank"]) == ("z", 1)


def test_later_changes_to_the_input_do_not_reach_the_result():
    points = np.array([[1.0], [2], [3], [9]])
    result = lofsheet.lof(points)
    points[:] = 0
    assert result.distances(3).tolist() == [7, 6]


def test_results_show_as_tables_with_text_escaped():
    result = lofsheet.lof(FRAME.rename(index={"d": "<b>"}, columns={"x": "<i>"}))
    for html in (result._repr_html_(), result.explain(3)._repr_html_()):
        assert "<table" in html
        assert "<b>" not in html
        assert "<i>" not in html


def test_new_rows_are_matched_by_column_name():
    result = lofsheet.lof(FRAME)
    assert result.score_new(pd.DataFrame({"y": [0], "x": [20]})) == result.score_new([[20, 0]])
    with pytest.raises(lofsheet.InputError, match="no column 'y'"):
        result.score_new(pd.DataFrame({"x": [20]}))


def test_a_range_gives_each_row_the_steps_of_its_best_k():
    points = np.random.default_rng(0).normal(size=(30, 2))
    result = lofsheet.lof(points, k=range(3, 8))
    singles = {k: lofsheet.lof(points, k=k) for k in range(3, 8)}
    assert result.scores_by_k == pytest.approx(
        np.column_stack([single.scores for single in singles.values()])
    )
    assert result.lrd == pytest.approx([singles[k].lrd[row] for row, k in enumerate(result.best_k)])
    assert f"k = {result.best_k[0]:.0f}, where its score peaks over k = 3 to 7" in str(result.explain(0))


def test_precomputed_distances_are_explained_but_make_no_workbook(tmp_path):
    x = np.array([1.0, 2, 3, 9])
    result = lofsheet.lof(np.abs(x[:, None] - x), k=2, metric="precomputed")
    assert result.to_frame()["lof"].tolist() == pytest.approx(lofsheet.lof(x).scores)
    assert "k-distance = 7" in str(result.explain(3))
    with pytest.raises(lofsheet.InputError, match="points themselves"):
        result.to_excel(tmp_path / "a.xlsx")


@pytest.mark.parametrize(("factor", "scale"), [(5, "none"), (5.1, "robust"), (0, "none")])
def test_auto_scales_only_unlike_columns_and_says_why(factor, scale):
    x = np.array([1.5, 2, 4, 9, 3])
    result = lofsheet.analyze(pd.DataFrame({"a": x, "b": factor * x[::-1]}))
    assert f"scaling {scale} (" in result.notes[-1]


def test_a_small_group_is_reported():
    result = lofsheet.analyze(pd.DataFrame({"kind": list("aaaab"), "x": [1, 2, 3, 9, 5]}), group_by="kind")
    assert result.scores == pytest.approx([0.875, 4 / 3, 0.875, 91 / 24, np.nan], nan_ok=True)
    assert "Not scored: the group 'b' is too small for k (1 row)." in result.notes


def test_to_excel_replaces_nothing_by_accident(tmp_path):
    FRAME.to_excel(source := tmp_path / "source.xlsx")
    result = lofsheet.analyze(source)
    result.to_excel(tmp_path / "a.xlsx")
    with pytest.raises(lofsheet.InputError, match="force=True"):
        result.to_excel(tmp_path / "a.xlsx")
    with pytest.raises(lofsheet.InputError, match="is the input"):
        result.to_excel(source, force=True)


def test_a_k_that_takes_in_every_row_is_pointed_out():
    fees = [5] * 20 + [10] * 19 + [500]
    assert any("cannot single one out" in note for note in lofsheet.analyze(fees, k=2, rule="distinct").notes)
    assert lofsheet.analyze(fees).outliers[-1]


def test_lof_and_the_estimator_stay_textbook_on_a_large_table():
    points = np.random.default_rng(0).lognormal(size=(900, 2))
    expected = -LocalOutlierFactor(20).fit(points).negative_outlier_factor_
    result = lofsheet.lof(points)
    assert (result.k, result.threshold) == (20, 1.5)
    assert result.scores == pytest.approx(expected)
    assert -lofsheet.LocalOutlierFactor().fit(points).negative_outlier_factor_ == pytest.approx(expected)


def test_lof_and_the_estimator_single_out_one_of_three_values():
    fees = np.array([9.99] * 500 + [19.99] * 300 + [9999])[:, None]
    assert np.flatnonzero(lofsheet.lof(fees).outliers).tolist() == [800]
    assert np.flatnonzero(lofsheet.LocalOutlierFactor().fit_predict(fees) < 0).tolist() == [800]


def test_repeated_column_names_are_all_kept():
    frame = lofsheet.lof(FRAME.set_axis(["x", "x"], axis=1)).to_frame()
    assert frame.columns[:2].tolist() == ["x", "x (2)"]
    assert lofsheet.lof(FRAME.set_axis(["t", "T"], axis=1)).to_frame().columns[:2].tolist() == ["t", "T"]


@pytest.mark.parametrize(
    "options",
    [
        {"missing": "mean"},
        {"scale": "log"},
        {"columns": 7},
        {"threshold": "high"},
        {"rule": "all"},
        {"metric": "precomputed"},
    ],
)
def test_a_bad_option_is_refused(options):
    with pytest.raises(lofsheet.InputError):
        lofsheet.analyze(FRAME, **options)


def test_a_frames_id_column_is_in_its_frame_of_results():
    frame = pd.DataFrame({"claim id": ["C1", "C2", "C3", "C4"], "amount": [1, 2, 3, 9]}, index=[5, 6, 7, 8])
    assert lofsheet.analyze(frame).to_frame().loc[8, "claim id"] == "C4"


def test_against_a_reference_all_three_methods_judge_by_the_reference():
    reference = pd.DataFrame({"x": np.random.default_rng(0).normal(20, 3, 40)})
    compared = lofsheet.analyze(pd.DataFrame({"x": [500, 501, 502, 20]}), reference=reference).compare()
    assert compared.iloc[3][["k_distance_rank", "lof_rank", "isolation_rank"]].tolist() == [4, 4, 4]


def test_a_warning_points_at_the_callers_line():
    with pytest.warns(lofsheet.InfiniteScoreWarning) as caught:
        lofsheet.lof([0, 0, 0, 1], k=2, rule="ties")
    assert caught[0].filename == __file__
