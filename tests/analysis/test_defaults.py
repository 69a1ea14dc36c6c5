"""With no options, the odd rows are found and the ordinary ones are left alone."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import LocalOutlierFactor

import lofsheet
from lofsheet.analysis import choices
from tests.analysis.tables import flagged, people

FEES = Path(__file__).parents[1] / "cases" / "fees"


@pytest.mark.parametrize("rows", [30, 400])
@pytest.mark.parametrize("wild", [99999999, 9.9e37])
def test_one_wild_value_does_not_hide_another(rows, wild):
    table = people(rows)
    table.loc[[3, 7], "Weight"] = wild, 700
    result = lofsheet.analyze(table)
    assert result.ranks[[3, 7]].tolist() == [1, 2]
    assert result.outliers[[3, 7]].all()


@pytest.mark.parametrize("rows", [150, 400, 2000])
@pytest.mark.parametrize("column", ["Weight", "Income"])
def test_alike_mistakes_do_not_hide_each_other(rows, column):
    table = people(rows).assign(Income=lambda table: table.Income / 1000)
    table.loc[:20, column] = -999
    result = lofsheet.analyze(table)
    assert result.outliers[:21].all()
    assert result.outliers[21:].mean() < 0.02


@pytest.mark.parametrize(
    ("usual", "wild"),
    [
        ([9.99] * 500 + [19.99] * 300, [9999]),
        ([9.99] * 500 + [19.99] * 300, [9998, 9999]),
        ([9.99] * 500, [9999]),
        ([9.99] * 500, [999, 5000]),
        ([9.99] * 2, [999]),
    ],
)
def test_a_wild_fee_among_a_few_list_prices(usual, wild):
    assert flagged(lofsheet.analyze(usual + wild)) == list(range(len(usual), len(usual + wild)))


@pytest.mark.parametrize(("name", "line"), [("flat_fee.csv", 13), ("few_fees.csv", 23)])
def test_a_wild_fee_in_a_small_file(name, line):
    result = lofsheet.analyze(FEES / name)
    assert flagged(result) == [line - 2]
    assert any("rule ties" in note for note in result.notes)


def test_a_group_of_two_distinct_values_is_scored():
    table = pd.DataFrame({"kind": ["plan"] * 20 + ["taxi"] * 4, "fee": [9.99] * 19 + [999, 11, 12, 13, 14]})
    result = lofsheet.analyze(table, group_by="kind")
    assert flagged(result) == [19]
    assert not np.isnan(result.scores).any()


@pytest.mark.parametrize("rows", [30, 400])
def test_a_wild_value_in_an_otherwise_constant_column(rows):
    table = people(rows).assign(Fee=9.99)
    table.loc[5, "Fee"] = 999
    result = lofsheet.analyze(table)
    assert (result.ranks[5], result.outliers[5]) == (1, True)


def test_round_amounts_beside_a_dense_heap_are_ordinary():
    rng = np.random.default_rng(0)
    heaps = np.repeat([48_000, 60_000, 72_000], 200) + rng.integers(-40, 40, 600)
    salary = np.concatenate([heaps, 500 * (rng.lognormal(11, 0.25, 400) // 500)])
    is_central = (np.percentile(salary, 25) <= salary) & (salary <= np.percentile(salary, 75))
    assert lofsheet.lof(salary).outliers[is_central].sum() > 20
    assert not lofsheet.analyze(salary).outliers[is_central].any()


@pytest.mark.parametrize("merchants", [12, 300])
def test_a_grouped_ledger_gets_a_short_list(merchants):
    rng = np.random.default_rng(0)
    merchant = (merchants ** rng.random(5216)).astype(int)
    amount = np.exp(rng.uniform(2, 6, merchants)[merchant] + rng.normal(0, 0.6, 5216)).round(2)
    amount = np.where(rng.random(5216) < 0.3, np.ceil(amount / 10) * 10, amount)
    amount[100] *= 1000
    ledger = pd.DataFrame({"Merchant": [f"m{number}" for number in merchant], "Amount": amount})
    result = lofsheet.analyze(ledger, group_by="Merchant")
    assert result.outliers[100]
    assert result.outliers.mean() < 0.03


def test_a_row_just_outside_a_tight_cluster_is_still_found():
    rng = np.random.default_rng(0)
    points = np.repeat([[0, 0], [300, 0], [0, 300], [300, 300]], 200, axis=0) + rng.normal(size=(800, 2))
    points[0] = 9, 9
    assert flagged(lofsheet.analyze(points + 1000)) == [0]


def test_a_row_beside_a_tight_cluster_is_found_though_another_is_loose():
    rng = np.random.default_rng(0)
    points = np.concatenate([[[2, 2]], rng.normal(0, 0.3, (100, 2)), rng.normal(8, 2, (200, 2))])
    assert lofsheet.analyze(points).outliers[0]


def test_the_logarithm_finds_a_value_that_is_far_too_small():
    table = people()
    table.loc[1] = 170, 70, table.Income.median() / 20
    assert lofsheet.analyze(table).ranks[1] <= 3
    assert lofsheet.analyze(table, scale="robust").ranks[1] > 10


def test_decorrelation_finds_a_value_that_does_not_fit_its_row():
    rng = np.random.default_rng(0)
    points = rng.normal(size=(400, 10))
    points[:, 1] = points[:, 0] + rng.normal(0, 0.1, 400)
    points[0, :2] = 1, -1
    assert lofsheet.analyze(points).ranks[0] == 1
    assert not lofsheet.analyze(points, scale="robust").outliers[0]


def test_each_automatic_step_has_its_sentence():
    table = people().assign(Balance=np.arange(-200.5, 199) * 7 % 41 - 20)
    table.loc[0, "Balance"] = 9.9e37
    notes = " ".join(lofsheet.analyze(table).notes)
    for words in (
        "scaling robust",
        "logarithm",
        "Income.",
        "1,000,000 spreads",
        "Height and Weight)",
        "threshold is",
    ):
        assert words in notes


def test_a_long_table_gets_a_narrower_k_and_says_so(monkeypatch):
    table = people(1500)
    assert lofsheet.analyze(table).k == 100
    monkeypatch.setattr(choices, "NEIGHBORS_IN_ALL", 60_000)
    result = lofsheet.analyze(table)
    assert result.k == 40
    assert any("narrowed from 100" in note for note in result.notes)


@pytest.mark.parametrize("scale", ["none", "z-score"])
def test_explicit_settings_are_textbook_lof(scale):
    table = people() + np.random.default_rng(1).normal(0, 0.01, (400, 3))
    table.loc[0, "Weight"] = np.nan
    complete = table[1:] if scale == "none" else table[1:] / table[1:].std(ddof=0)
    expected = -LocalOutlierFactor(20).fit(complete).negative_outlier_factor_
    result = lofsheet.analyze(table, k=20, scale=scale, threshold=1.5, missing="skip")
    assert result.scores == pytest.approx([np.nan, *expected], nan_ok=True)
    assert result.outliers[1:].tolist() == (expected > 1.5).tolist()


def test_a_small_table_is_textbook_lof():
    values = np.random.default_rng(0).lognormal(size=49).round(1)
    result = lofsheet.analyze(values)
    assert (result.scores.tolist(), result.threshold) == (lofsheet.lof(values).scores.tolist(), 1.5)


def test_scores_do_not_depend_on_row_order_or_units():
    table = people(600).round()
    table.loc[::9, "Weight"] = np.nan
    order = np.random.default_rng(0).permutation(600)
    scores = lofsheet.analyze(table).scores
    assert lofsheet.analyze(table.iloc[order]).scores == pytest.approx(scores[order], rel=1e-9)
    complete = table.dropna()
    assert lofsheet.analyze(complete * [0.01, 2.2, 7]).scores == pytest.approx(
        lofsheet.analyze(complete).scores
    )


def test_new_rows_go_through_the_tables_preparation():
    result = lofsheet.analyze(people())
    new = pd.DataFrame(
        {"Height": [182, 182, 182, 182], "Weight": [82, 60, np.nan, 82], "Income": [36e3, 36e3, 36e3, 2e3]}
    )
    scores = result.score_new(new)
    assert (scores > result.threshold).tolist() == [False, True, False, True]
    assert result.score_new(new.dropna().to_numpy()).tolist() == scores[[0, 1, 3]].tolist()
    assert result.score_new(new[2:]).tolist() == scores[2:].tolist()
