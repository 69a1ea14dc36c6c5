import hashlib
import io
import sys

import pytest

from lofsheet.errors import InputError
from lofsheet.tables.read import read_table, read_text_rows
from tests.tables.reading import read, reasons, values


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(encoding, end):
    table = read(end.join(["Payee;Größe", "Café Süd;£1,5", "Müller;£2,5"]).encode(encoding))
    assert (table.measured, values(table), table.rows.tolist()) == (("Größe",), [1.5, 2.5], [2, 3])
    assert table.ids.values.tolist() == ["Café Süd", "Müller"]


@pytest.mark.parametrize(("encoding", "name"), [("utf-8", "田中さん"), ("cp1252", "José Muñoz")])
def test_an_accent_far_down_a_file(encoding, name):
    table = read(("who,v\n" + "plain,1.5\n" * 30_000 + f"{name},2\n").encode(encoding))
    assert table.others[0].values[-1] == name


@pytest.mark.parametrize(
    "text",
    [
        "v\tw / 1.5\t2 / 3\t4.5",
        "v|w / 1.5|2 / 3|4.5",
        "v;w / 1,5;2 / 3;4,5",
        "1,5;2,0 / 3,0;4,5",
        "v, w / 1.5, 2 / 3, 4.5",
        "  v    w /   1.5  2 /   3    4.5",
        "1.5 2 / 3 4.5",
        "v w / 1,5 2,0 / 3,0 4,5",
        "sep=; / v;w / 1,5;2 / 3;4,5",
        "v,w, / 1.5,2, / 3,4.5,",
        "v,w / 1.5,2, / 3,4.5,",
        "tags,v,w / a;b,1.5,2 / c;d,3,4.5",
        "tags,v,w / a|b|c|d,1.5,2 / c|d|e|f,3,4.5",
        "Name, first;v;w / Lee, Ann;1,5;2 / Ng, Bo;3;4,5",
        "who;v;w / Lee,Ann;1.5;2 / Ng,Bo;3;4.5",
        "One, two, three / Four, five / v;w / 1.5;2 / 3;4.5",
    ],
)
def test_separators(text):
    assert read(text).points.tolist() == [[1.5, 2], [3, 4.5]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("v / 1,5 / 2,25", [1.5, 2.25]),
        ("Net amount / 1 200 / 13 500", [1200, 13500]),
        ("Net weight / 12 kg / 3 kg", [12, 3]),
        ("v / $1,200.50 / $3.00 / $2,000.00", [1200.5, 3, 2000]),
        ("v / 1 / 2 / 3 / 9 / Source: books, ledgers", [1, 2, 3, 9]),
        ("1,5 / 2,05 / 3,5", [1.5, 2.05, 3.5]),
        ("1,5 / 2 / 3,5", [1.5, 2, 3.5]),
        ("Price, net / 1,5 / 2 / 3,5 / 4,5", [1.5, 2, 3.5, 4.5]),
    ],
)
def test_one_column_is_not_split(text, expected):
    table = read(text)
    assert (len(table.measured), values(table)) == (1, expected)


def test_pairs_without_a_header_are_two_columns_unless_the_user_says_otherwise():
    assert read("1,5 / 7,25").points.tolist() == [[1, 5], [7, 25]]
    assert "such as 1,5 were read as two columns" in read("1,5 / 7,25").remarks[0]
    assert "--decimal" not in str(read("1,5 / 7,25", decimal="point").remarks + read("x,y / 1,5").remarks)
    assert values(read("1,5 / 7,25", decimal="comma")) == [1.5, 7.25]


def test_a_quoted_line_break_keeps_line_numbers_true():
    table = read('who,v / "two / lines",1 / q, / r,3')
    assert table.rows.tolist() == [2, 4, 5]
    assert table.gaps == {1: "v is blank (B4)"}
    assert reasons(table) == {1: "header"}


@pytest.mark.parametrize("name", ['"open', '12" pipe', '"Big" Al'])
def test_a_stray_quote_swallows_no_rows(name):
    assert values(read(f'who,v / {name},1 / q,2 / "r",3 / s,4')) == [1, 2, 3, 4]


def test_standard_input(monkeypatch):
    content = b"v\n1\n5\n"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    table = read_table("-")
    assert values(table) == [1, 5]
    assert (table.source.name, table.source.sha256) == ("standard input", hashlib.sha256(content).hexdigest())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf", "is empty"),
        (b" \n,,\n", "is empty"),
        (b"who,v\n", "no rows of data"),
        (b"who,town\np,Ely\n", "no numeric column"),
        pytest.param(b"1," * 200_000, "columns; the limit", id="one long line"),
        pytest.param(b"a,b\n" + b"1,2\n" * 1000 + b"," * 16_000, "stray cells", id="one wide line"),
        (b"Address\n12 High Street\n7 Low Road\n", "no numeric column"),
        (b"%PDF-1.7\n1 0 obj\n", "is a PDF"),
        (b"<html><table><tr><td>1</td></tr></table>", "web page"),
        (b'[{"v": 1},\n{"v": 2}]', "JSON"),
        (b"\x1f\x8b\x08\x00", "compressed"),
        (bytes(range(256)) * 4, "binary|not a text file"),
    ],
)
def test_files_that_hold_no_table(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_paths_that_are_not_files(tmp_path):
    with pytest.raises(InputError, match="no file named"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="is a folder"):
        read_table(tmp_path)


def test_a_text_file_has_no_sheets():
    with pytest.raises(InputError, match="Leave out --sheet"):
        read("v / 1 / 2", sheet="Data")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann Lee\n\nBo Ng\n", [["Ann Lee"], ["Bo Ng"]]),
        ("Student 1\nStudent 2\n", [["Student 1"], ["Student 2"]]),
        ("sep=;\nid;name\n007;Zoë Müller\n", [["id", "name"], ["007", "Zoë Müller"]]),
        ('name,email\n"Lee, Ann",ann1@example.org\n', [["name", "email"], ["Lee, Ann", "ann1@example.org"]]),
    ],
)
def test_text_rows(tmp_path, text, expected):
    (tmp_path / "roster.csv").write_bytes(text.encode())
    assert read_text_rows(tmp_path / "roster.csv") == expected
