import numpy as np
import openpyxl
import pandas as pd
import pytest
from openxml_audit import OpenXmlValidator

import lofsheet
from lofsheet.analysis.notes import headline
from lofsheet.cli.listings import top_scores
from lofsheet.workbook.layouts.values import ReportLayout
from tests.spreadsheets import Editor, Shown
from tests.workbook.lint import workbook_faults
from tests.workbook.payments import DATE, HEADINGS, MONEY, ODD, payments, save_payments, table_on


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    records = payments(300)
    records[21][1:] = records[20][1:]
    records[31][2], records[40][4] = records[33][2], "n/a"
    return lofsheet.analyze(
        save_payments(tmp_path_factory.mktemp("report") / "in.xlsx", records), group_by="Kind"
    )


@pytest.fixture
def report(result, tmp_path):
    return result.to_excel(tmp_path / "report.xlsx")


def stored(path):
    return openpyxl.load_workbook(path, data_only=True)


def test_it_opens_on_the_findings_and_has_few_sheets(report, result):
    book = stored(report)
    visible = [sheet.title for sheet in book if sheet.sheet_state == "visible"]
    assert visible == ["Findings", "Data", "Evidence", "Duplicates", "Charts", "Source"]
    assert book["Findings"]["A2"].value.startswith(f"{result.outliers.sum()} of 300 rows stand")
    first = table_on(book["Findings"], "On Data")[0]
    assert [first[name].value for name in ("On Data", "Ref", "Amount", "Kind", "Status", "Comment")] == [
        *("Row 12", ODD, 4800.5, "hotel", None, None)
    ]
    assert first["Merchant"].value.startswith("Café")
    assert first["Date"].is_date
    assert first["Why"].value.startswith("Amount is 4,800.5")
    assert first["Odd column"].value == 1 + HEADINGS.index("Amount")
    assert book["Data"]["A12"].value == ODD


def test_it_is_sound(report, result, engine):
    outcome = lofsheet.verify(report, engine)
    assert (outcome.ok, outcome.outdated) == (True, 0), outcome.message
    assert outcome.values["lof"] == pytest.approx(result.scores)
    assert list(workbook_faults(report)) == []
    assert [error.description for error in OpenXmlValidator().validate(report).errors] == []


def test_the_evidence_is_the_lessons_formulas_over_named_neighbors(report, result):
    sheet, shown = openpyxl.load_workbook(report)["Evidence"], Shown(report, "ironcalc")
    assert shown.filled("all_proof_lof") == pytest.approx(
        np.sort(result.scores)[::-1][: len(shown.filled("all_proof_lof"))]
    )
    lines = [line for line in table_on(sheet, "Neighbor o") if line["Finding p"].value.startswith(ODD)]
    assert sorted(line["Neighbor o"].value[:5] for line in lines) == [
        f"P{row:04d}" for row in result.neighbors(7)
    ]
    row = lines[0]["Distance"].row
    assert lines[0]["Reachability"].value == f"=MAX(D{row},E{row})"
    assert lines[0]["Distance"].value == f"=SQRT(SUMXMY2(K{row}:L{row},K$5:L$5))"


def test_the_threshold_is_live_beside_what_others_would_flag(report, result):
    shown = Shown(Editor(report).set(threshold=1.05).save(), "ironcalc")
    assert shown["flagged"] == (result.scores > 1.05).sum() > len(shown.filled("all_finding_lof"))
    assert "more are on Data" in shown["headline"]
    assert shown.filled("all_level_count") == [
        (result.scores > level).sum() for level in shown.filled("all_level")
    ]
    by_group = dict(zip(shown.filled("all_counted_group"), shown.filled("all_group_flagged"), strict=True))
    assert by_group["hotel"] == (result.to_frame().query("Kind == 'hotel'")["lof"] > 1.05).sum()
    assert lofsheet.verify(report).ok


def test_each_group_has_its_own_chart(report):
    assert len(openpyxl.load_workbook(report)["Charts"]._charts) == 2


def test_the_users_table_keeps_its_order_formats_and_gaps(report):
    rows = table_on(stored(report)["Data"], "Ref")
    assert [cell.value for cell in stored(report)["Data"][4][:6]] == HEADINGS
    assert (rows[0]["Amount"].number_format, rows[0]["Date"].number_format) == (MONEY, DATE)
    assert rows[40]["Items"].value == "n/a"
    assert "filled with" in rows[40]["Why"].value


def test_money_and_percentages_in_a_text_file_keep_their_look(tmp_path):
    (tmp_path / "a.csv").write_text("cost,share\n" + "".join(f"${row}.50,{row * row}%\n" for row in range(9)))
    path = lofsheet.analyze(tmp_path / "a.csv").to_excel(tmp_path / "a.xlsx", layout="values")
    row = table_on(stored(path)["Data"], "cost")[2]
    assert [(row[name].value, row[name].number_format) for name in ("cost", "share")] == [
        (2.5, '"$"#,##0.00'),
        (0.04, "0.0#%"),
    ]


def test_only_records_that_repeat_in_every_column_are_duplicates(report):
    assert [row["Ref"].value for row in table_on(stored(report)["Duplicates"], "Set")] == ["P0020", "P0021"]


def test_data_may_be_sorted(report):
    editor = Editor(report)
    rows = list(editor.book["Data"].iter_rows(min_row=5))
    for first, second in zip(rows[7], rows[100], strict=True):
        if first.data_type != "f":
            first.value, second.value = second.value, first.value
    shown = Shown(editor.save(), "ironcalc")
    assert (shown["status"], shown["all_finding_link"], shown["all_finding_watched_1"]) == (
        "OK",
        "Row 105",
        ODD,
    )
    assert lofsheet.verify(report).ok


@pytest.mark.parametrize(
    ("heading", "value"), [("Ref", "NEW"), ("Amount", 0), ("Items", 999), ("Items", "n/a"), ("Kind", "meal")]
)
def test_an_added_row_is_noticed_whichever_cell_it_fills(report, heading, value):
    editor = Editor(report)
    editor.book["Data"].cell(305, 1 + HEADINGS.index(heading), value)
    assert Shown(editor.save(), "ironcalc")["status"].startswith("STALE")
    assert lofsheet.verify(report).message.endswith("a row was added to Data.")


def test_a_column_of_ones_own_is_no_edit(report, engine):
    editor = Editor(report)
    column = editor.book["Data"].max_column + 1
    for row in range(4, 310):
        editor.book["Data"].cell(row, column, "seen")
    assert Shown(editor.save(), engine)["status"] == "OK"
    assert lofsheet.verify(report, engine).ok


@pytest.mark.parametrize("wild", [9.9e37, 1e200, -1e289, 1e-300])
@pytest.mark.parametrize("scale", ["auto", "none", "z-score"])
def test_extreme_values_verify(tmp_path, wild, scale):
    frame = pd.DataFrame(np.random.default_rng(0).normal(50, 5, (70, 2))).add_prefix("x")
    frame.iloc[3, 0] = frame.iloc[9, 1] = wild
    try:
        path = lofsheet.analyze(frame, scale=scale).to_excel(tmp_path / "a.xlsx", layout="values")
    except lofsheet.InputError as error:
        assert "too close to its neighbors" in str(error)  # noqa: PT017
    else:
        assert lofsheet.verify(path).ok


@pytest.fixture
def months(tmp_path):
    new = payments(20, seed=1)
    new[3][5] = "Taxi"
    new[4][5] = "MEAL"
    return save_payments(tmp_path / "may.xlsx", new), save_payments(
        tmp_path / "april.xlsx", payments(120)[8:]
    )


def test_new_rows_against_a_reference(months, tmp_path, engine):
    result = lofsheet.analyze(months[0], reference=months[1], group_by="Kind")
    path = result.to_excel(tmp_path / "a.xlsx")
    expected = lofsheet.analyze(months[1], group_by="Kind").score_new(months[0])
    assert lofsheet.verify(path, engine).values["lof"] == pytest.approx(expected, nan_ok=True)
    flagged = {
        row["Ref"].value: row["Why"].value
        for row in table_on(stored(path)["Findings"], "On Data")
        if row["Flagged?"].value == "yes"
    }
    assert "the reference has no scored group 'Taxi'" in flagged["P0003"]
    assert flagged[ODD].startswith("Amount is 4,800.5")
    assert lofsheet.analyze(path).scores == pytest.approx(expected, nan_ok=True)
    with pytest.raises(lofsheet.InputError, match="cannot score against a reference"):
        result.to_excel(tmp_path / "b.xlsx", layout="matrix")


def ledger(rows, seed=0):
    return pd.DataFrame(payments(rows, seed), columns=HEADINGS)


def as_files(folder, new, old):
    new.to_csv(folder / "new.csv", index=False)
    old.to_csv(folder / "old.csv", index=False)
    return {"source": folder / "new.csv", "reference": folder / "old.csv"}


@pytest.mark.parametrize(
    "options", [{"group_by": "Kind"}, {"group_by": "Kind,Date:month"}, {"columns": "Amount,Kind,Date"}]
)
def test_a_report_is_rebuilt_though_its_references_headings_differ_in_case(tmp_path, options):
    files = as_files(tmp_path, ledger(20, 1).rename(columns=str.lower), ledger(120))
    result = lofsheet.analyze(**files, **options)
    assert lofsheet.analyze(result.to_excel(tmp_path / "a.xlsx")).scores == pytest.approx(result.scores)


@pytest.mark.parametrize("strangers", [[3, 4], list(range(20))])
def test_rows_in_a_group_that_the_reference_lacks_are_flagged_everywhere(tmp_path, strangers):
    new = ledger(20, 1)
    new.loc[strangers, "Kind"], new.loc[4, ["Amount", "Items"]] = "taxi", None
    files = as_files(tmp_path, new, ledger(120)[8:])
    result = lofsheet.analyze(**files, group_by="Kind", threshold=5)
    flagged, why = sorted({7, *strangers}), "New: the reference has no scored group 'taxi'"
    assert np.flatnonzero(result.outliers).tolist() == flagged
    assert set(result.to_frame()["reason"].iloc[strangers]) == {why}
    assert headline(result) == (
        f"{len(flagged)} of 20 rows flagged (LOF above 5, or in a group that the reference lacks)."
    )
    listed = top_scores(result, len(flagged), for_screen=False)
    assert (listed.count(why), listed.count(" yes "), listed.count("nan")) == (
        len(strangers),
        len(flagged),
        0,
    )
    assert why in result._repr_html_()

    path = result.to_excel(tmp_path / "a.xlsx")
    sheet = stored(path)["Findings"]
    assert sheet["A2"].value.startswith(f"{len(flagged)} of 20 rows")
    found = [row["Ref"].value for row in table_on(sheet, "On Data") if row["Why"].value == why]
    assert found == [f"P{row:04d}" for row in strangers]
    assert lofsheet.verify(path).ok


@pytest.mark.parametrize(
    ("new", "old", "heading", "refused"),
    [
        ("g", "kg", "Weight", True),
        ("g", "", "Weight (kg)", True),
        ("kg", "", "Weight (kg)", False),
        ("€", "$", "Cost", True),
        ("€", "", "Cost", False),
    ],
)
def test_columns_in_different_units_are_refused(tmp_path, new, old, heading, refused):
    for name, unit in (("new", new), ("old", old)):
        lines = [f"who,{heading}", *(f"r{row},{10 + row * row} {unit}" for row in range(8))]
        (tmp_path / f"{name}.csv").write_text("\n".join(lines), "utf-8")
    if refused:
        with pytest.raises(lofsheet.InputError, match=f"is in {new} here"):
            lofsheet.analyze(tmp_path / "new.csv", reference=tmp_path / "old.csv")
    else:
        assert len(lofsheet.analyze(tmp_path / "new.csv", reference=tmp_path / "old.csv")) == 8


def weighed(rows, seed, spelling="{} kg"):
    frame = ledger(rows, seed)
    return frame.assign(Items=frame["Items"].map(spelling.format))


@pytest.mark.parametrize("against", [True, False])
@pytest.mark.parametrize("missing", ["auto", "median"])
@pytest.mark.parametrize(("spelling", "cell", "unit"), [("{} kg", "12 g", "kg"), ("${}", "€3", "$")])
def test_a_cell_in_another_unit_leaves_its_row_unscored(tmp_path, against, missing, spelling, cell, unit):
    new = weighed(20, 1, spelling)
    new.loc[2, "Items"] = cell
    files = as_files(tmp_path, new, weighed(60, 0, spelling))
    result = lofsheet.analyze(
        files["source"], reference=files["reference"] if against else None, missing=missing
    )
    for each in (result, lofsheet.analyze(result.to_excel(tmp_path / "a.xlsx", layout="values"))):
        assert np.flatnonzero(np.isnan(each.scores)).tolist() == [2]
        reason = each.to_frame()["reason"].iloc[2]
        assert reason.startswith(f'Not scored: Items is "{cell}", but the column is in {unit} (E')


@pytest.mark.parametrize("blank", [None, "n/a"])
@pytest.mark.parametrize("rows", [1, 3])
@pytest.mark.parametrize("heading", ["Items", "Date"])
def test_a_column_that_is_blank_in_every_new_row_is_filled_from_the_reference(tmp_path, heading, rows, blank):
    new, options = weighed(20, 1), {"columns": "Amount,Items,Date"}
    new[heading] = new[heading].astype(object).mask(new.index < rows, blank)
    among_others = lofsheet.analyze(**as_files(tmp_path, new, weighed(60, 0)), **options)
    alone = lofsheet.analyze(**as_files(tmp_path, new[:rows], weighed(60, 0)), **options)
    assert alone.scores == pytest.approx(among_others.scores[:rows])
    assert alone.to_frame()["reason"].iloc[0].endswith("from similar rows of the reference")
    assert lofsheet.verify(alone.to_excel(tmp_path / "a.xlsx")).ok
    assert lofsheet.analyze(tmp_path / "a.xlsx").scores == pytest.approx(alone.scores)


def test_the_matrix_layout_names_the_record_too(tmp_path):
    records = payments(20)
    path = lofsheet.analyze(save_payments(tmp_path / "in.xlsx", records)).to_excel(tmp_path / "a.xlsx")
    first = table_on(stored(path)["Summary"], "Rank")[0]
    assert [first[name].value for name in ("Ref", "Date", "Merchant")] == [records[7][at] for at in (0, 1, 3)]
    assert lofsheet.verify(path).ok


def clumped(seed):
    """A clump of eight that only a large k finds, and a far row whose score peaks at a small one."""
    rng = np.random.default_rng(seed)
    points = np.vstack([rng.normal(0, 1, (300, 2)), rng.normal(9, 0.6, (8, 2)), [[-30, 60]]]).round(2) + 50
    return pd.DataFrame(points, columns=["X", "Y"]).assign(Kind=["a", "b", "b"] * 103)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"group_by": "Kind"},
        {"reference": clumped(1), "group_by": "Kind"},
        {"scale": "none", "rule": "first"},
    ],
)
def test_a_range_of_k_keeps_each_rows_highest_score(tmp_path, engine, options):
    result = lofsheet.analyze(clumped(0), k=range(5, 31, 5), **options)
    path = result.to_excel(tmp_path / "a.xlsx")
    shown, top = Shown(path, engine), result.order
    assert shown["headline"].startswith(f"{result.outliers.sum()} of 309 rows")
    assert shown.scores == pytest.approx(result.scores)
    assert shown.filled("all_record_k") == result.best_k.tolist()
    ks = shown.filled("all_proof_k")
    assert ks == result.best_k[top[: len(ks)]].tolist()
    assert len(set(ks)) > 1
    assert shown.filled("all_proof_lof") == pytest.approx(result.scores[top[: len(ks)]])
    assert lofsheet.verify(path, engine).ok
    assert list(workbook_faults(path)) == []
    again = lofsheet.analyze(path)
    assert again.scores == pytest.approx(result.scores)
    assert "At k" not in again.to_frame()


@pytest.mark.parametrize("name", ["lof_scores", "all_record_k", "all_proof_k", "all_neighbor_lrd", "last_k"])
def test_what_a_range_of_k_stores_is_verified(tmp_path, name):
    path = lofsheet.analyze(clumped(0), k=range(5, 31)).to_excel(tmp_path / "a.xlsx")
    assert not lofsheet.verify(Editor(path).put(0, 0, 17, name).save()).ok


def test_a_filled_value_that_nearly_repeats_another_keeps_the_reference(tmp_path):
    old = pd.DataFrame({"x": [0.1, 0.2, 0.1, 0.2, 0.05, 0.3], "y": [1, 2, 3, 4, 5, 6]})
    new = pd.DataFrame({"x": [0.15, np.nan, 0.1, 0.2, 9], "y": [1, 2, 3, 4, 5.5]})
    result = lofsheet.analyze(new, reference=old, k=2, columns=["x", "y"], missing="median")
    assert result.table.points[1, 0] == (0.1 + 0.2) / 2 != 0.15
    outcome = lofsheet.verify(result.to_excel(tmp_path / "a.xlsx"))
    assert outcome.values["lof"] == pytest.approx(result.scores)


def test_a_reference_that_no_sheet_can_hold_is_refused(tmp_path, monkeypatch):
    old = pd.DataFrame({"x": np.random.default_rng(0).random(30)})
    result = lofsheet.analyze(old[:5], reference=old)
    with pytest.raises(lofsheet.InputError, match="Try --layout values"):
        result.to_excel(tmp_path / "a.xlsx", layout="lesson")
    monkeypatch.setattr(ReportLayout, "most_rows", 29)
    with pytest.raises(lofsheet.InputError, match="at most 29 rows, and the reference has 30"):
        result.to_excel(tmp_path / "a.xlsx")
