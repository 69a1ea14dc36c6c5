"""A workbook is edited, added to, reviewed, saved by LibreOffice and built again, and nothing may be lost."""

import datetime as dt

import openpyxl
import pandas as pd
import pytest

import lofsheet
from lofsheet.verification.engines import resave_with_libreoffice
from tests.spreadsheets import Editor
from tests.workbook.payments import HEADINGS, MONEY, ODD, payments, save_payments, table_on

LAYOUTS = ["lesson", "matrix", "neighbors", "values"]
SETTINGS = {"k": 4, "metric": "manhattan", "scale": "min-max", "threshold": 2.5}
NEW_ROW = dict(zip(HEADINGS, ["P9999", dt.datetime(2026, 5, 5), 77.7, "New shop", 3.3, "meal"], strict=True))


def built(folder, layout, records=None, **options):
    source = save_payments(folder / "in.xlsx", records or payments(24))
    return lofsheet.analyze(source, **options).to_excel(folder / "first.xlsx", layout=layout, spare_rows=0)


def by_ref(result):
    frame = result.to_frame()
    return frame.astype(object).where(frame.notna(), None).to_dict("index")


def append(sheet, record):
    rows = [row for row in table_on(sheet, "Ref") if str(row["Ref"].value).startswith("P0")]
    for heading, value in record.items():
        if heading in rows[-1]:
            sheet.cell(rows[-1]["Ref"].row + 1, rows[-1][heading].column, value)


def add_column(sheet, heading, ref, value):
    row, column = next(row for row in table_on(sheet, "Ref") if row["Ref"].value == ref), sheet.max_column + 1
    sheet.cell(table_on(sheet, "Ref")[0]["Ref"].row - 1, column, heading)
    sheet.cell(row["Ref"].row, column, value)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_nothing_is_lost(tmp_path, layout, libreoffice):
    records = payments(24)
    editor = Editor(built(tmp_path, layout, records, **SETTINGS))
    book, listing = editor.book, editor.book["Results" if layout == "neighbors" else "Data"]
    table_on(book["Data"], "Ref")[2]["Amount"].value = records[2][2] = 31.5
    append(listing, NEW_ROW)
    add_column(listing, "Approver", "P0004", "Finance")
    if layout == "values":
        first = table_on(book["Findings"], "On Data")[0]
        first["Status"].value, first["Comment"].value = "Error", "=typed twice"
        first["Comment"].data_type = "s"
    book.create_sheet("My pivot")["A1"] = 1
    [saved] = resave_with_libreoffice([editor.save()], tmp_path / "saved")

    again = lofsheet.analyze(saved)
    expected = lofsheet.analyze(
        save_payments(tmp_path / "whole.xlsx", [*records, [*NEW_ROW.values()]]), **SETTINGS
    )
    assert again.scores == pytest.approx(expected.scores)
    assert again.threshold == 2.5
    assert any("My pivot" in note for note in again.notes)
    third = lofsheet.analyze(again.to_excel(tmp_path / "second.xlsx", layout=layout))
    for result in (again, third):
        rows = by_ref(result)
        for ref, *cells in [*records, [*NEW_ROW.values()]]:
            assert [pd.Timestamp(rows[ref]["Date"]), *(rows[ref][name] for name in HEADINGS[2:])] == cells
        assert rows["P0004"]["Approver"] == "Finance"
        assert not {"LOF", "Rank", "Why", "Outlier?", "Flagged?", "No."} & set(rows[ODD])
    assert set(by_ref(third)[ODD]) - set(by_ref(again)[ODD]) <= {"Source row"}
    if layout == "values":
        second = openpyxl.load_workbook(tmp_path / "second.xlsx", data_only=True)
        first = table_on(second["Findings"], "On Data")[0]
        assert [first[name].value for name in ("Ref", "Status", "Comment")] == [ODD, "Error", "=typed twice"]
        assert table_on(second["Data"], "Ref")[0]["Amount"].number_format in (MONEY, r"\£#,##0.00")


@pytest.mark.parametrize("layout", ["neighbors", "values"])
def test_a_row_typed_under_the_last_fails_verify_and_is_built(tmp_path, layout):
    editor = Editor(built(tmp_path, layout))
    append(editor.book["Data"], NEW_ROW)
    assert not lofsheet.verify(editor.save()).ok
    assert by_ref(lofsheet.analyze(editor.path))["P9999"]["Amount"] == 77.7


def test_a_review_outlasts_its_flag_and_a_change_of_layout(tmp_path):
    editor = Editor(built(tmp_path, "values"))
    table_on(editor.book["Findings"], "On Data")[0]["Status"].value = "Corrected"
    table_on(editor.book["Data"], "Ref")[7]["Amount"].value = 150
    as_matrix = lofsheet.analyze(editor.save()).to_excel(tmp_path / "matrix.xlsx", layout="matrix")
    report = lofsheet.analyze(as_matrix).to_excel(tmp_path / "report.xlsx", layout="values")
    lines = table_on(openpyxl.load_workbook(report, data_only=True)["Findings"], "On Data")
    assert [(line["Status"].value, line["Flagged?"].value) for line in lines if line["Ref"].value == ODD] == [
        ("Corrected", "no")
    ]


@pytest.mark.parametrize("layout", LAYOUTS[1:])
def test_what_was_automatic_is_so_again_and_a_gap_is_a_gap_again(tmp_path, layout):
    records = payments(120)
    records[5][4] = None
    options = {"group_by": "Kind,Date:year"}
    path = built(tmp_path, layout, records, **options)
    first, again = lofsheet.analyze(tmp_path / "in.xlsx", **options), lofsheet.analyze(path)
    assert again.to_frame()["lof"].sort_index().tolist() == pytest.approx(first.scores)
    assert again.analysis.settings == first.analysis.settings
    assert len(again.analysis.table.filled) == 1


def test_a_changed_cell_overrides_auto_and_an_option_overrides_both(tmp_path):
    path = Editor(built(tmp_path, "matrix", metric="chebyshev")).set(k_neighbors=5).save()
    assert (lofsheet.analyze(path).k, lofsheet.analyze(path).analysis.settings.metric) == (5, "chebyshev")
    overridden = lofsheet.analyze(path, k=3, metric="euclidean")
    assert (overridden.k, overridden.analysis.settings.metric) == (3, "euclidean")


def test_sorted_numbers_keep_their_own_other_columns(tmp_path):
    records = payments(24)
    editor = Editor(built(tmp_path, "neighbors", records))
    rows = list(editor.book["Data"].iter_rows(min_row=5))
    for first, second in zip(rows[0], rows[9], strict=True):
        first.value, second.value = second.value, first.value
    table_on(editor.book["Results"], "Ref")[3]["Amount"].value = 99.5
    found = by_ref(lofsheet.analyze(editor.save()))
    assert [found[ref]["Merchant"] for ref, *_ in records] == [record[3] for record in records]
    assert found["P0003"]["Amount"] == 99.5


def test_the_users_own_note_in_a_matrix_is_kept(tmp_path):
    path = Editor(built(tmp_path, "matrix")).put(1, 0, "ask for the receipt", "all_excuse").save()
    assert by_ref(lofsheet.analyze(path))["P0001"]["Note"] == "ask for the receipt"
