"""A workbook is edited, added to, reviewed, saved by LibreOffice and built again, and nothing may be lost."""

import datetime as dt

import openpyxl
import pandas as pd
import pytest

import lofsheet
from lofsheet.verification.engines import resave_with_libreoffice
from tests.spreadsheets import Editor, Shown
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
    assert again.settings == first.settings
    assert len(again.table.filled) == 1


def test_a_changed_cell_overrides_auto_and_an_option_overrides_both(tmp_path):
    path = Editor(built(tmp_path, "matrix", metric="chebyshev")).set(k_neighbors=5).save()
    assert (lofsheet.analyze(path).k, lofsheet.analyze(path).settings.metric) == (5, "chebyshev")
    overridden = lofsheet.analyze(path, k=3, metric="euclidean")
    assert (overridden.k, overridden.settings.metric) == (3, "euclidean")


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
    path = Editor(built(tmp_path, "matrix")).put(1, 0, "see invoice (INV2041)", "all_excuse").save()
    assert by_ref(lofsheet.analyze(path))["P0001"]["Note"] == "see invoice (INV2041)"


def reviewed_report(folder):
    editor = Editor(built(folder, "values"))
    table_on(editor.book["Findings"], "On Data")[0]["Status"].value = "Error"
    return editor, list(editor.book["Data"].iter_rows(min_row=5))


def reviews(editor):
    rows = by_ref(lofsheet.analyze(editor.save()))
    return {ref: row["Status (review)"] for ref, row in rows.items() if row["Status (review)"]}


def test_a_review_stays_when_its_row_is_copied_for_a_new_one(tmp_path):
    editor, rows = reviewed_report(tmp_path)
    for cell in rows[7]:
        editor.book["Data"].cell(29, cell.column, "P9999" if cell.value == ODD else cell.value)
    assert reviews(editor) == {ODD: "Error"}


def test_a_review_follows_its_record_when_the_visible_columns_are_reordered(tmp_path):
    editor, rows = reviewed_report(tmp_path)
    for first, second in zip(rows[7][:7], rows[2][:7], strict=True):
        first.value, second.value = second.value, first.value
    assert reviews(editor) == {ODD: "Error"}


def test_a_review_stays_when_its_id_is_corrected(tmp_path):
    editor, rows = reviewed_report(tmp_path)
    rows[7][0].value = "P0777"
    assert reviews(editor) == {"P0777": "Error"}


def test_a_line_typed_on_findings_is_a_review_or_is_named(tmp_path):
    editor, _ = reviewed_report(tmp_path)
    sheet = editor.book["Findings"]
    first, end = table_on(sheet, "On Data")[0], sheet.max_row
    for row, ref in ((end + 1, "P0001"), (end + 2, "no such")):
        sheet.cell(row, first["Ref"].column, ref)
        sheet.cell(row, first["Status"].column, "Checked")
    assert reviews(editor) == {ODD: "Error", "P0001": "Checked"}
    assert any(note.endswith(f"in the rows {end + 2}.") for note in lofsheet.analyze(editor.path).notes)


def test_a_sheet_is_the_users_whatever_its_name(tmp_path):
    editor = Editor(built(tmp_path, "values"))
    editor.book.create_sheet("Summary")["A1"] = 1
    assert any(note.endswith("the sheets Summary.") for note in lofsheet.analyze(editor.save()).notes)


def test_text_in_a_spare_column_is_not_measured(tmp_path):
    editor = Editor(path := built(tmp_path, "matrix"))
    before = lofsheet.analyze(path).scores
    editor.put(0, 2, "Checked by", "all_headers").put(0, 2, "Ann", "points")
    again = lofsheet.analyze(editor.save())
    assert again.scores == pytest.approx(before)
    assert by_ref(again)["P0000"]["Checked by"] == "Ann"


@pytest.mark.parametrize("layout", LAYOUTS[1:])
def test_a_column_named_why_and_text_among_numbers_are_kept(tmp_path, layout):
    frame = pd.DataFrame(payments(24), columns=HEADINGS).astype({"Amount": object})
    frame.insert(1, "Why", "travel")
    frame.loc[3, "Amount"] = "pending"
    frame.to_excel(tmp_path / "in.xlsx", index=False)
    path = lofsheet.analyze(tmp_path / "in.xlsx").to_excel(tmp_path / "a.xlsx", layout=layout)
    report = lofsheet.analyze(path).to_excel(tmp_path / "b.xlsx", layout="values")
    row = next(openpyxl.load_workbook(report)["Data"].iter_rows(min_row=8, values_only=True))
    assert {"P0003", "travel", "pending"} <= set(row)


@pytest.mark.parametrize(("heading", "value"), [("Ref", "P0777"), ("Kind", "other")])
def test_an_id_or_a_group_changed_on_results_fails_verify_and_is_built(tmp_path, heading, value):
    records = payments(60)
    editor = Editor(built(tmp_path, "neighbors", records, group_by="Kind"))
    table_on(editor.book["Results"], "Ref")[3][heading].value = value
    assert not lofsheet.verify(editor.save()).ok
    ref, kind = ("P0777", records[3][5]) if heading == "Ref" else ("P0003", "other")
    row = by_ref(lofsheet.analyze(editor.path))[ref]
    assert (row["Merchant"], row["Kind"]) == (records[3][3], kind)


def test_a_numbered_row_under_results_fails_verify_and_is_built(tmp_path):
    editor = Editor(built(tmp_path, "neighbors"))
    append(editor.book["Results"], NEW_ROW | {"No.": 25})
    assert not lofsheet.verify(editor.save()).ok
    assert by_ref(lofsheet.analyze(editor.path))["P9999"]["Amount"] == 77.7


@pytest.mark.parametrize("layout", ["matrix", "values"])
def test_a_corrected_date_moves_its_row_to_another_group(tmp_path, layout):
    editor = Editor(built(tmp_path, layout, payments(120), group_by="Date:year"))
    table_on(editor.book["Data"], "Ref")[0]["Date"].value = dt.datetime(2019, 1, 1)
    assert by_ref(lofsheet.analyze(editor.save()))["P0000"]["Date:year"] == "2019"


def test_an_edited_label_outranks_the_columns_that_it_came_from(tmp_path):
    editor = Editor(built(tmp_path, "matrix", payments(120), group_by="Date:year"))
    assert (
        by_ref(lofsheet.analyze(editor.put(0, 0, "2019", "all_group").save()))["P0000"]["Date:year"] == "2019"
    )


@pytest.mark.parametrize(("layout", "old"), [("neighbors", "Amount"), ("values", "Date")])
def test_a_renamed_column_keeps_its_role(tmp_path, layout, old):
    editor = Editor(path := built(tmp_path, layout, payments(120), group_by="Date:year"))
    before = lofsheet.analyze(path).scores
    next(cell for cell in editor.book["Data"][4] if cell.value == old).value = "Renamed"
    again = lofsheet.analyze(editor.save())
    assert again.scores == pytest.approx(before)
    assert {old, "Renamed"} & set(by_ref(again)[ODD]) == {"Renamed"}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_that_was_asked_for_is_kept(tmp_path, layout):
    path = built(tmp_path, layout)
    for name in ("second.xlsx", "third.xlsx"):
        path = lofsheet.analyze(path).to_excel(tmp_path / name)
    assert Shown(path).cells["layout"].item() == layout
