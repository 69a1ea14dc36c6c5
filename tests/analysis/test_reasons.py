import numpy as np
import pandas as pd
import pytest

import lofsheet


def reason(frame, row, **options):
    return lofsheet.analyze(pd.DataFrame(frame), **options).to_frame()["reason"].iloc[row]


def test_a_reason_is_in_the_original_units():
    table = {"rent": [1000, 1100, 1210, 1330, 1460, 1600, 1270], "visits": [1, 2, 1, 2, 1, 2, 40]}
    assert reason(table, -1) == "visits is 40; its 2 neighbors have 1 to 2"


def test_a_row_that_is_odd_only_in_combination_names_both_columns():
    table = {"x": [*range(1, 10), 2], "y": [*range(1, 10), 8]}
    assert reason(table, -1, k=2) == "x is 2; its 3 neighbors have 4 to 6. y is 8; they have 4 to 6"


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
def test_only_the_column_that_carries_the_distance_is_named(metric):
    points = np.random.default_rng(0).normal(size=(60, 6)).round(1)
    points[7, 4] = 40
    text = lofsheet.lof(pd.DataFrame(points, columns=list("abcdef")), metric=metric).to_frame()["reason"][7]
    assert text.startswith("e is 40; its ")
    assert text.count(";") == 1


def test_repeats_are_counted_and_kept_out_of_the_range():
    table = {"x": [10, 11, 12, 13, 14, 15, 16, 500, 500]}
    assert (
        reason(table, -1, k=3) == "x is 500; its 3 neighbors have 14 to 16. The same values appear in 2 rows"
    )


def test_a_row_between_its_neighbors_is_told_why():
    assert reason({"x": [1, 2, 3, 7, 8, 12]}, 3) == (
        "x is 7; its 2 neighbors have 3 to 8, on average 2.5 away. Their surroundings are 1.8 times as dense as its own"
    )


def test_a_filled_gap_is_said():
    assert "median" in reason({"x": [1, 2, None, 3, 9], "y": [1, 2, 2, 1, 8]}, 2, missing="median")
