import io
import re
import zipfile

import pytest
import xlsxwriter
import xlwt

from lofsheet.errors import InputError
from lofsheet.tables import limits
from lofsheet.tables.formats import sheets
from lofsheet.tables.limits import check_workbook_file
from tests.tables.reading import read, values
from tests.tables.test_sheets import ods, saved, xls, xlsx

ROWS = [["v"], [1], [5]]
SHEET = "xl/worksheets/sheet1.xml"
ENCRYPTED = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600) + "EncryptedPackage".encode("utf-16-le")


def changed(content, part, change):
    stream = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == part else old.read(name))
    return stream.getvalue()


def with_row(xml):
    return changed(xlsx(ROWS), SHEET, lambda sheet: sheet.replace(b"</sheetData>", xml + b"</sheetData>"))


def understated():
    content = with_row(b" " * 10**6)
    size = zipfile.ZipFile(io.BytesIO(content)).getinfo(SHEET).file_size
    return content.replace(size.to_bytes(4, "little"), (900).to_bytes(4, "little"))


BAD_WORKBOOKS = {
    "empty": (lambda: b"", "is empty"),
    "cut short": (lambda: xlsx(ROWS)[:-200], "damaged or cut short"),
    "encrypted": (lambda: ENCRYPTED, "password"),
    "another archive": (lambda: b"PK\x05\x06" + bytes(18), "zip archive"),
    "far cell": (lambda: with_row(b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'), "stray cells"),
    "far cell, loosely written": (
        lambda: with_row(b"<row><c t='n' r='xfd99999' ><v>1</v></c></row>"),
        "stray",
    ),
    "far cell with no address": (
        lambda: with_row(b'<row r="1048576">' + b"<c/>" * 9000 + b"<c><v>1</v></c></row>"),
        "stray cells",
    ),
    "huge when unpacked": (lambda: with_row(b" " * 60 * 10**6), "unpacks to 60 MB"),
    "larger than it says": (understated, "damaged"),
}


@pytest.mark.parametrize("fault", BAD_WORKBOOKS)
def test_bad_workbooks_are_refused_by_both_doors(tmp_path, fault):
    make, message = BAD_WORKBOOKS[fault]
    content = make()
    (tmp_path / "a.xlsx").write_bytes(content)
    with pytest.raises(InputError, match=message):
        check_workbook_file(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match=message):
        read(content, "a.xlsx")


def test_only_a_real_xlsx_passes_as_a_workbook(tmp_path):
    path = tmp_path / "a.xlsx"
    with pytest.raises(InputError, match="no file named"):
        check_workbook_file(path)
    for content in (b"v\n1\n", xls(ROWS), ods(ROWS)):
        path.write_bytes(content)
        with pytest.raises(InputError, match=r"not an \.xlsx workbook"):
            check_workbook_file(path)
    path.write_bytes(xlsx(ROWS))
    assert check_workbook_file(path) is None


def test_a_false_claim_of_size_does_not_hide_the_data(tmp_path):
    content = changed(xlsx(ROWS), SHEET, lambda xml: xml.replace(b'ref="A1:A3"', b'ref="A1:XFD1048576"'))
    assert values(read(content)) == [1, 5]
    (tmp_path / "a.xlsx").write_bytes(content)
    with pytest.raises(InputError, match="cells; the limit"):
        check_workbook_file(tmp_path / "a.xlsx")


def test_far_cells_that_hold_only_formatting_are_harmless():
    assert values(read(with_row(b'<row r="1048576"><c r="XFD1048576" s="0"/></row>'))) == [1, 5]
    assert values(read(ods([*ROWS, []], {3: (1048570, 16384)}))) == [1, 5]


def test_a_far_cell_in_an_xls_file_is_refused_before_the_sheet_is_built(monkeypatch):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    sheet.write(0, 0, 1)
    sheet.write(65535, 255, 2)
    monkeypatch.delattr(sheets.calamine, "CalamineWorkbook")
    with pytest.raises(InputError, match="65,536 rows and 256 columns"):
        read(saved(book.save))


def test_cells_need_no_addresses():
    assert values(read(changed(xlsx(ROWS), SHEET, lambda xml: re.sub(rb' r="\w+"', b"", xml)))) == [1, 5]


@pytest.mark.parametrize("repeats", [{3: (10**6, 16000)}, {2: (10**9, 1)}, {3: (1, 10**9)}])
def test_huge_repeats_in_an_ods_file(repeats):
    with pytest.raises(InputError, match="the limit"):
        read(ods([*ROWS, [7]], repeats))


@pytest.mark.parametrize(
    "content",
    [
        xls(ROWS)[:1500],
        changed(xlsx(ROWS), SHEET, lambda xml: xml[:-60]),
        changed(xlsx(ROWS), "xl/workbook.xml", lambda xml: b"<nonsense"),
        changed(ods(ROWS), "content.xml", lambda xml: xml[:-60]),
    ],
    ids=range(4),
)
def test_damaged_parts(content):
    with pytest.raises(InputError, match="damaged"):
        read(content)


def test_long_text_in_very_many_cells():
    with pytest.raises(InputError, match="characters in its cells"):
        read(ods([*ROWS, ["x" * 30_000]], {3: (30_000, 1)}))
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        book.add_worksheet().write_column(0, 0, ["x" * 30_000] * 20_000)
    with pytest.raises(InputError, match="characters in its cells"):
        read(stream.getvalue())


def test_an_encrypted_ods_file():
    content = changed(ods(ROWS), "META-INF/manifest.xml", lambda xml: xml + b"<manifest:encryption-data/>")
    with pytest.raises(InputError, match="password"):
        read(content)


@pytest.mark.parametrize(
    ("limit", "message"),
    [
        ("MAX_ROWS", "4 rows"),
        ("MAX_COLUMNS", "4 columns"),
        ("MAX_CELLS", "16 cells"),
        ("MAX_FILE_BYTES", "over the limit"),
    ],
)
def test_text_past_a_limit(monkeypatch, limit, message):
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(InputError, match=message):
        read("a,b,c,d / 1,2,3,4 / 5,6,7,8 / 1,1,1,1")
