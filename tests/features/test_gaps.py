import numpy as np
import pandas as pd
import pytest

import lofsheet
from tests.analysis.tables import claims, people, reason


def test_a_blank_does_not_exempt_the_rest_of_its_row():
    table = people()
    table.loc[:167, "Income"] = np.nan
    table.loc[4, "Weight"] = 700
    result = lofsheet.analyze(table)
    assert not np.isnan(result.scores).any()
    assert result.ranks[4] == 1
    assert reason(result, 4).startswith("Weight is 700, ")
    assert "Income is blank (row 5), filled with " in reason(result, 4)
    assert result.table.filled_cells.tolist() == table.isna().to_numpy().tolist()
    assert np.isnan(result.to_frame()["Income"][4])


@pytest.mark.parametrize(
    ("width", "blanks", "is_scored"), [(1, 1, False), (2, 1, True), (4, 2, True), (4, 3, False), (7, 5, True)]
)
def test_a_row_needs_half_its_values_or_two(width, blanks, is_scored):
    points = np.random.default_rng(0).normal(size=(20, width))
    points[5, :blanks] = np.nan
    assert np.isnan(lofsheet.analyze(points).scores[5]) != is_scored


@pytest.mark.parametrize("options", [{}, {"group_by": "Kind"}, {"group_by": "Kind", "missing": "median"}])
def test_a_meal_is_filled_with_a_meals_price(options):
    table = claims()
    table.loc[3, "Amount"] = np.nan
    result = lofsheet.analyze(table, **options)
    assert 16 < result.table.points[3, 1] < 24
    assert not result.outliers[3]


def test_the_median_is_the_groups_own():
    table = pd.DataFrame({"kind": list("aaaabbbb"), "x": [1, None, 3, 10, 50, 60, 80, None]})
    result = lofsheet.analyze(table, group_by="kind", missing="median")
    assert result.table.points[:, 0].tolist() == [1, 3, 3, 10, 50, 60, 80, 60]
    assert reason(result, 1) == "x is blank (row 2), filled with 3 as the median"


def test_filling_makes_no_flags_where_columns_go_together():
    table = people()
    before = lofsheet.analyze(table).outliers
    table.loc[::5, "Weight"] = np.nan
    assert not (lofsheet.analyze(table).outliers & ~before)[::5].any()


def test_a_filled_cell_is_never_the_reason():
    table = people()
    table.loc[0] = 192, np.nan, 36_000
    result = lofsheet.analyze(table, missing="median")
    assert result.outliers[0]
    assert reason(result, 0).startswith("Height is 192")


def test_a_column_that_a_group_lacks_adds_nothing_there():
    table = claims().assign(Nights=lambda table: table.Nights.where(table.Kind == "hotel"))
    meals = table.Kind == "meal"
    scores = lofsheet.analyze(table, group_by="Kind").scores
    assert scores[meals] == pytest.approx(lofsheet.analyze(table.Amount[meals]).scores)
