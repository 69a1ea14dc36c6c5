import re

import numpy as np
import pandas as pd
import pytest

import lofsheet
from lofsheet.analysis.reasons import how_far, telling_columns
from tests.analysis.tables import people


def reason(frame, row, **options):
    return lofsheet.analyze(pd.DataFrame(frame), **options).to_frame()["reason"].iloc[row]


def test_a_reason_is_in_the_original_units():
    table = {"rent": [1000, 1100, 1210, 1330, 1460, 1600, 1270], "visits": [1, 2, 1, 2, 1, 2, 40]}
    assert reason(table, -1) == "visits is 40, about 27 times what similar rows have (1 to 2)"


@pytest.mark.parametrize(
    ("value", "typical", "words"),
    [
        (21_500, 210_000, "about a tenth of"),
        (48, 100, "about half of"),
        (1, 830, "about 1/800 of"),
        (9_999, 9.99, "about 1,000 times"),
        (-300, -100, "about 3 times"),
        (130, 100, "about 30 above"),
        (-999, 70, "about 1,100 below"),
        (5, 0, "about 5 above"),
    ],
)
def test_how_far_off_a_value_is(value, typical, words):
    assert how_far(value, typical) == words


def test_a_row_that_is_odd_only_in_combination_names_both_columns():
    table = {"x": [*range(1, 10), 2], "y": [*range(1, 10), 8]}
    assert reason(table, -1, k=2) == (
        "x is 2, about a quarter of what similar rows have (7 to 8). It is odd only in combination with y (8)"
    )


def test_the_partner_is_the_column_that_the_value_does_not_fit():
    table = people()
    table.loc[2, ["Height", "Weight", "Income"]] = 182, 60, 36_000
    assert re.fullmatch(
        r"(Height|Weight) is .* only in combination with (Height|Weight) .*", reason(table, 2)
    )


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
def test_only_the_odd_cell_is_named(metric):
    points = np.random.default_rng(0).normal(size=(60, 6)).round(1)
    points[7, 4] = 40
    result = lofsheet.lof(pd.DataFrame(points, columns=list("abcdef")), metric=metric)
    assert re.fullmatch(
        r"e is 40, about [^()]+ what similar rows have \([^()]+\)", result.to_frame()["reason"][7]
    )
    assert 4 in telling_columns(result)


def test_two_swapped_cells_are_both_named():
    table = people()
    table.loc[3, ["Height", "Weight"]] = 70, 170
    table.loc[4, ["Weight", "Income"]] = 36_000, 70
    assert re.findall(r"(\w+) is \d", reason(table, 4)) == ["Weight", "Income"]


def test_a_mistaken_cell_leads_and_lies_outside_the_quoted_range():
    table = people(1000)
    mistakes = {row: (table.columns[row % 3], (10, 0.1, -1, 1000)[row % 4]) for row in range(12)}
    for row, (column, factor) in mistakes.items():
        table.loc[row, column] *= factor
    frame = lofsheet.analyze(table).to_frame()
    assert frame.outlier[:12].sum() >= 11
    for row, text in frame.reason[:12][frame.outlier].items():
        found = re.match(r"(\w+) is (\S+), about .*? have \((\S+) to (\S+)\)", text)
        value, low, high = (float(number.replace(",", "")) for number in found.groups()[1:])
        assert not low <= value <= high
        assert found[1] == mistakes[row][0]


def test_alike_mistakes_are_not_each_others_similar_rows():
    table = people()
    table.loc[:20, "Weight"] = -999
    assert re.fullmatch(r"Weight is -999, about 1,100 below .* \([\d.]+ to [\d.]+\)", reason(table, 0))


def test_repeats_are_counted_and_kept_out_of_the_range():
    assert reason({"x": [10, 11, 12, 13, 14, 15, 16, 500, 500]}, -1, k=3) == (
        "x is 500, about 33 times what similar rows have (14 to 16). The same values appear in 2 rows"
    )


def test_a_row_between_its_neighbors_is_told_why():
    assert reason({"x": [1, 2, 3, 7, 8, 12]}, 3) == "x is 7, in a sparse stretch among similar rows (3 to 8)"


def test_a_threshold_that_flags_every_row_still_gives_reasons():
    assert all(lofsheet.analyze(people(60), threshold=0.1).to_frame()["reason"])
