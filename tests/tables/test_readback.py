"""Whole round trips are in tests/workbook/test_round_trip.py."""

import lofsheet
from tests.spreadsheets import Editor
from tests.workbook.payments import payments, save_payments, table_on


def test_identical_lines_on_findings_are_each_named_by_their_own_row(tmp_path):
    result = lofsheet.analyze(save_payments(tmp_path / "in.xlsx", payments(24)))
    editor = Editor(result.to_excel(tmp_path / "report.xlsx", layout="values"))
    sheet = editor.book["Findings"]
    column, end = table_on(sheet, "On Data")[0]["Status"].column, sheet.max_row
    for row in (end + 1, end + 2):
        sheet.cell(row, column, "Checked")
    notes = lofsheet.analyze(editor.save()).notes
    assert any(note.endswith(f"in the rows {end + 1} and {end + 2}.") for note in notes)
