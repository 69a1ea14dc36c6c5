"""Groups of several columns or of dates, measured categories and dates, and the hint to group."""

import numpy as np
import pandas as pd
import pytest

import lofsheet
from tests.analysis.tables import claims, people, reason, sales


def hints(result):
    return [note.partition("try ")[2] for note in result.notes if "--group-by" in note]


@pytest.mark.parametrize("as_text", [False, True])
def test_a_weekdays_takings_on_a_saturday(as_text):
    table = sales()
    table.loc[5, "Sales"] = 1000
    if as_text:
        table["Date"] = table.Date.dt.strftime("%d/%m/%Y")
    plain, grouped = lofsheet.analyze(table), lofsheet.analyze(table, group_by="Date:weekday")
    assert not plain.outliers[5]
    assert (grouped.ranks[5], grouped.table.groups.values[5]) == (1, "Saturday")
    assert (hints(plain), hints(grouped)) == (["--group-by Date:weekday."], [])


def test_several_columns_make_one_group_and_are_still_carried():
    table = sales().assign(Shop=["north", "south"] * 210)
    table.loc[1, "Shop"] = None
    result = lofsheet.analyze(table, group_by=["Shop", "Date:month", "date:YEAR"], id="Date")
    groups = result.table.groups
    assert (groups.name, groups.values[0]) == ("Shop / Date:month / Date:year", "north / January / 2023")
    assert result.to_frame()["Shop"].iloc[0] == "north"
    assert reason(result, 1) == "Not scored: Shop is blank (row 2)"


def test_only_a_column_that_explains_much_is_suggested():
    assert hints(lofsheet.analyze(claims())) == ["--group-by Kind."]
    teams = np.random.default_rng(0).choice(list("abcdefghijklmnopqrst"), 400)
    assert hints(lofsheet.analyze(people().assign(Team=teams))) == []


def test_a_measured_category_shows_a_row_of_the_wrong_kind():
    table = claims()
    table.loc[1, ["Kind", "Nights", "Amount"]] = "meal", 2, 300
    assert not lofsheet.analyze(table).outliers[1]
    result = lofsheet.analyze(table, columns="Kind,Nights,Amount")
    assert result.ranks[1] == 1
    assert reason(result, 1).startswith('Kind is "meal", where similar rows mostly have "hotel"')


def test_new_rows_keep_the_references_categories():
    result = lofsheet.analyze(claims(), columns=["Kind", "Amount"])
    new = pd.DataFrame({"Amount": [150, 150, 20, 20], "Kind": ["HOTEL", "meal", "meal", "taxi"]})
    assert (result.score_new(new) > result.threshold).tolist() == [False, True, False, True]
    with pytest.raises(lofsheet.InputError, match="holds text there, and numbers here"):
        result.score_new(new.assign(Kind=[1.5, 2, 3, 4]))


def test_a_measured_date_is_quoted_as_a_date():
    table = sales()
    table.loc[9, "Date"] = pd.Timestamp("2032-01-11")
    result = lofsheet.analyze(table, columns=["Date", "Sales"])
    assert result.table.points[0, 0] == 44928  # A spreadsheet's number for 2 January 2023.
    assert result.ranks[9] == 1
    assert reason(result, 9).startswith("Date is 2032-01-11, ")
    assert "days after what similar rows have (202" in reason(result, 9)


@pytest.mark.parametrize("rows", [30, 300])
@pytest.mark.parametrize(("usual", "odd"), [(9.99, 999), (1000, 1010), (0, 0.01)])
def test_a_new_row_that_departs_from_a_constant_column_is_found(rows, usual, odd, tmp_path):
    rng = np.random.default_rng(0)
    old, new = (
        pd.DataFrame(
            {"Amount": rng.normal(100, 5, n), "Weight": rng.normal(5000, 300, n), "Fee": float(usual)}
        )
        for n in (rows, 20)
    )
    new.loc[3, "Fee"] = odd
    result = lofsheet.analyze(new, reference=old, columns=list(old))
    assert (result.ranks[3], result.outliers[3]) == (1, True)
    assert result.to_frame()["reason"][3].startswith(f"Fee is {odd:,}")
    assert lofsheet.analyze(old, columns=list(old)).score_new(new) == pytest.approx(result.scores)
    assert lofsheet.verify(result.to_excel(tmp_path / "new.xlsx"))
