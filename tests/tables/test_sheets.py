import datetime
import io
import subprocess

import numpy as np
import openpyxl
import pytest
import xlsxwriter
import xlwt
from odf import opendocument, table, text

from lofsheet.errors import InputError
from lofsheet.tables.read import read_table, read_text_rows
from tests.tables.reading import left_out, read, reasons, values

ROWS = [
    ["Claims"],
    [],
    [None, "Claim no", "Payee", "Amount"],
    [None, 417, "North Rail", 1200.5],
    [None, 418, "Café", "1,310.25"],
    [None, 902, "Inn", None],
    [None, 420, "Refund", -450],
    [None, "Total", None, 2060.75],
]


def saved(save):
    stream = io.BytesIO()
    save(stream)
    return stream.getvalue()


def xlsx(rows, edit=None, **sheets_before):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, content in (sheets_before | {"Data": rows}).items():
        sheet = book.create_sheet(name)
        for row in content:
            sheet.append(row)
    if edit:
        edit(book)
    return saved(book.save)


def xls(rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for i, row in enumerate(rows):
        for j, cell in enumerate(row):
            sheet.write(i, j, cell)
    return saved(book.save)


def ods(rows, repeats=None):
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Data")
    for i, cells in enumerate(rows):
        down, across = (repeats or {}).get(i, (1, 1))
        row = table.TableRow(numberrowsrepeated=down)
        for value in cells or [None]:
            kind = (
                {"valuetype": "string"} if isinstance(value, str) else {"valuetype": "float", "value": value}
            )
            cell = table.TableCell(numbercolumnsrepeated=across, **({} if value is None else kind))
            if value is not None:
                cell.addElement(text.P(text=str(value)))
            row.addElement(cell)
        sheet.addElement(row)
    book.spreadsheet.addElement(sheet)
    return saved(book.write)


@pytest.mark.parametrize(
    ("write", "name"),
    [(xlsx, "a.xlsx"), (xlsx, "a.xlsm"), (xls, "a.xls"), (ods, "a.ods"), (xlsx, "wrong.csv")],
)
def test_each_format(write, name):
    found = read(write(ROWS), name)
    assert (found.rows.tolist(), values(found)) == ([4, 5, 6, 7], [1200.5, 1310.25, None, -450])
    assert list(map(str, found.ids.values)) == ["417", "418", "902", "420"]
    assert found.gaps == {2: "Amount is blank (D6)"}
    assert reasons(found) == {1: "title", 2: "blank", 3: "header", 8: "total"}
    assert found.source.sheet == "Data"


def test_text_that_is_called_a_workbook():
    assert values(read("who\tv / p\t1 / q\t5", "export.xls")) == [1, 5]


def test_dates_times_booleans_and_errors():
    day, time = datetime.datetime(2024, 1, 31, 9), datetime.time(9, 30)
    rows = [
        ["a", "b", "c", "d", "v"],
        *([day, time, datetime.timedelta(2), True, v] for v in (1, "#DIV/0!", day, 4, 5)),
    ]
    found = read(xlsx(rows), missing="skip")
    assert left_out(found) == {
        "a": "dates or times",
        "b": "dates or times",
        "d": "text",
    }
    assert values(found) == [2 * 24 * 3600] * 5
    assert found.gaps == {
        1: 'v is "#DIV/0!", not a number (E3)',
        2: 'v is "2024-01-31 09:00:00", not a number (E4)',
    }


def test_the_first_sheet_with_a_table_is_read():
    content = xlsx(ROWS, Empty=[], Cover=[["Report"], ["Year", 2024], ["Version", 3]])
    found = read(content)
    assert found.source.sheet == "Data"
    assert "--sheet" in found.remarks[0]
    assert values(read(xlsx(ROWS, January=[["v"], [1], [2], [9]]))) == [1, 2, 9]
    assert read(xlsx(ROWS, January=[["v"], [1], [2], [9]]), sheet=" DATA").source.sheet == "Data"
    with pytest.raises(InputError, match=r'no sheet named "dta"\. Did you mean "Data"'):
        read(content, sheet="dta")


def test_a_hidden_sheet_is_read_only_by_name():
    def hide(book):
        book["Lookup"].sheet_state = "hidden"

    content = xlsx(ROWS, hide, Lookup=[["v"], *([i * i] for i in range(9))])
    assert read(content).source.sheet == "Data"
    assert len(read(content, sheet="Lookup").rows) == 9


def test_merged_cells():
    def merge(book):
        for area in ("A2:A4", "A5:A6", "B5:B6"):
            book["Data"].merge_cells(area)

    found = read(
        xlsx([["kind", "v"], ["a", 1], [None, 2], [None, 3], ["b", 4], [None, None], ["c", 6]], merge),
        group_by="kind",
    )
    assert found.groups.values.tolist() == list("aaabbc")
    assert values(found) == [1, 2, 3, 4, None, 6]


def test_one_formula_with_no_stored_value_is_a_gap():
    found = read(xlsx([["v"], [1], [2], [7], ["=A2*3"]]))
    assert found.gaps == {3: "v is a formula with no stored value (A5)"}


def with_formulas(stored):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["v", "double"])
        for i, value in enumerate([1, 5, 2], start=1):
            sheet.write(i, 0, value)
            sheet.write_formula(i, 1, f"=2*A{i + 1}", None, 2 * value if stored else 0)
    return stream.getvalue()


@pytest.mark.parametrize(
    "content", [xlsx([["v", "double"], [1, "=2*A2"], [5, "=2*A3"]]), with_formulas(False)], ids=range(2)
)
def test_a_column_of_formulas_with_no_stored_values_is_refused(content):
    with pytest.raises(InputError, match=r'"double" holds formulas.*save it'):
        read(content)
    assert read(content, exclude=("double",)).measured == ("v",)


def test_stored_values_of_formulas_are_read():
    assert values(read(with_formulas(True)), 1) == [2, 10, 4]


def test_an_empty_workbook():
    with pytest.raises(InputError, match="is empty"):
        read(xlsx([]))


def test_text_rows_of_a_sheet(tmp_path):
    (tmp_path / "class.xlsx").write_bytes(xlsx([["id", "name"], [], [17, " Ann Lee "]]))
    assert read_text_rows(tmp_path / "class.xlsx") == [["id", "name"], ["17", "Ann Lee"]]


def formatted_amounts(path, usual, odd):
    book = openpyxl.Workbook()
    book.active.append(["Payee", "Amount"])
    for row, amount in enumerate([12.5, 1.234, 14, 1500, 13.25, 11], 2):
        book.active.append([f"Shop {'abcdef'[row - 2]}", amount])
        book.active.cell(row, 2).number_format = odd if amount == 1500 else usual
    book.save(path)
    return read_table(path)


@pytest.mark.parametrize(
    ("usual", "odd", "cause"),
    [
        ('"$"#,##0.00', "[$¥-411]#,##0", '"1500.00 ¥", but the column is in $'),
        ("$#,##0.00", "#,##0.00\\ [$EUR]", '"1500.00 EUR", but the column is in $'),
        ('0.0" kg"', '0" g"', '"1500.00 g", but the column is in kg'),
    ],
)
def test_a_cell_formatted_in_another_unit_is_named_and_not_measured(tmp_path, usual, odd, cause):
    table = formatted_amounts(tmp_path / "costs.xlsx", usual, odd)
    assert table.gaps == {3: f"Amount is {cause} (B5)"}
    assert np.delete(table.points, 3).tolist() == [12.5, 1.234, 14, 13.25, 11]


@pytest.mark.parametrize("odd", ["[$$-409]#,##0", "General", "0%", "_-* #,##0.00\\ _€_-"])
def test_another_format_with_no_other_unit_changes_nothing(tmp_path, odd):
    table = formatted_amounts(tmp_path / "costs.xlsx", '"$"#,##0.00', odd)
    assert table.points[:, 0].tolist() == [12.5, 1.234, 14, 1500, 13.25, 11]


@pytest.mark.parametrize("kind", ["xls", "ods"])
def test_another_currency_is_found_in_a_file_that_libreoffice_saved(tmp_path, libreoffice, kind):
    formatted_amounts(tmp_path / "costs.xlsx", "[$$-409]#,##0.00", "[$€-407]#,##0")
    book = openpyxl.load_workbook(tmp_path / "costs.xlsx")
    book.create_sheet("Cover", 0).append(["Costs"])
    book.save(tmp_path / "costs.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [libreoffice, profile, "--headless", "--convert-to", kind, "costs.xlsx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    table = read_table(tmp_path / f"costs.{kind}")
    assert list(table.gaps) == [3]
    assert np.delete(table.points, 3).tolist() == [12.5, 1.234, 14, 13.25, 11]
