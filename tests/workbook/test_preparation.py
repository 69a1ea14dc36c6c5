"""What the automatic settings do must be in the workbook, and give the numbers that `score` gives."""

import numpy as np
import openpyxl
import pandas as pd
import pytest

import lofsheet
from tests.spreadsheets import Editor, Shown
from tests.workbook.lint import workbook_faults


def houses(rows=52):
    rng = np.random.default_rng(3)
    area = rng.lognormal(4.5, 0.6, rows).round()
    frame = pd.DataFrame({"area": area, "price": (area * rng.normal(2000, 150, rows)).round(-2)})
    frame.loc[4, "price"], frame.loc[9, "area"], frame.loc[11, "price"] = 21_500, np.nan, 1e15
    return frame


@pytest.fixture(scope="module")
def result():
    return lofsheet.analyze(houses())


@pytest.fixture
def matrix(result, tmp_path):
    return Editor(result.to_excel(tmp_path / "a.xlsx", spare_rows=1))


@pytest.mark.parametrize("layout", ["matrix", "neighbors", "values"])
def test_the_formulas_give_the_scores_and_the_constants_are_in_sight(result, tmp_path, layout, engine):
    path = result.to_excel(tmp_path / "a.xlsx", layout=layout)
    assert lofsheet.verify(path, engine).values["lof"] == pytest.approx(result.scores, rel=1e-9)
    assert list(workbook_faults(path)) == []
    book, shown, (group,) = openpyxl.load_workbook(path), Shown(path), result.groups
    assert shown.filled("all_floor") == [group.floor]
    assert shown.filled("all_log_unit") == pytest.approx(group.preparation.logarithm.unit)
    assert shown.cells["all_weights"][:2, :2].tolist() == group.preparation.decorrelation.matrix.tolist()
    assert book[shown.names.find("all_weights").sheet].sheet_state == "visible"
    assert any("Decorrelated" in str(cell.value) for cell in book["Source"]["B"])


def test_groups_have_their_own_constants(tmp_path):
    frame = houses(70).assign(town=["a"] * 55 + ["b"] * 15)
    result = lofsheet.analyze(frame, group_by="town")
    assert lofsheet.verify(result.to_excel(tmp_path / "a.xlsx")).values["lof"] == pytest.approx(result.scores)


def test_an_edit_is_followed_with_the_constants_as_they_are(matrix, result):
    path = matrix.put(4, 1, float(houses()["area"][4] * 2000)).save()
    assert Shown(path, "ironcalc")["status"].startswith("OK, but the constants")
    assert lofsheet.verify(path).values["lof"][4] < 1.5 < result.scores[4]


def test_another_scaling_is_the_textbooks(matrix, result):
    outcome = lofsheet.verify(matrix.set(scaling="robust", k_neighbors=5).save())
    assert outcome.values["lof"] == pytest.approx(
        lofsheet.lof(result.table.points, k=5, scale="robust").scores
    )


def test_a_column_without_constants_stops_the_calculation(matrix):
    with pytest.raises(lofsheet.InputError, match="constants only for the columns as first written"):
        lofsheet.verify(matrix.paste(np.arange(52)[:, None], left=2).save())


def test_a_changed_constant_no_longer_gives_the_stored_scores(result, tmp_path):
    path = result.to_excel(tmp_path / "a.xlsx", layout="values")
    assert not lofsheet.verify(Editor(path).put(0, 0, 3, "all_fitted_spread").save()).ok


@pytest.mark.parametrize("layout", ["lesson", "matrix", "neighbors", "values"])
def test_one_large_fee_among_equal_ones(tmp_path, layout):
    result = lofsheet.analyze(pd.DataFrame({"fee": [9.99] * 19 + [999]}))
    found = lofsheet.verify(result.to_excel(tmp_path / "a.xlsx", layout=layout)).values["lof"]
    assert found == pytest.approx(result.scores)
    assert np.flatnonzero(found > 1.5).tolist() == [19]


@pytest.mark.parametrize("layout", ["matrix", "values"])
def test_measured_categories_and_dates(tmp_path, layout):
    frame = houses(20).assign(kind=list("ab") * 10, sold=pd.date_range("2026-01-01", periods=20, freq="5D"))
    result = lofsheet.analyze(frame, columns=["area", "kind", "sold"])
    path = result.to_excel(tmp_path / "a.xlsx", layout=layout)
    assert lofsheet.verify(path).values["lof"] == pytest.approx(result.scores)
    assert lofsheet.analyze(path).scores == pytest.approx(result.scores)
