"""Whole files with known answers."""

import json
import os
from pathlib import Path

import pytest

from lofsheet.settings import ReadOptions
from lofsheet.tables.read import read_table
from tests.tables.reading import CASES, left_out, reasons, values

EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))
MEASURED = {
    "no_header.csv": ("Column A",),
    "decimal_comma_column.csv": ("Länge",),
    "ledger.csv": ("Amount",),
    "gap.csv": ("x", "y"),
    "groups.csv": ("amount",),
    "unlike_units.csv": ("rent", "visits"),
    "off_the_line.csv": ("x", "y"),
}


@pytest.mark.parametrize("name", EXPECTED)
def test_rows_columns_and_gaps(name):
    table = read_table(CASES / name, ReadOptions(missing="skip"))
    assert (table.rows.tolist(), table.measured) == (EXPECTED[name]["rows"], MEASURED[name])
    assert list(table.gaps) == [i for i, score in enumerate(EXPECTED[name]["lof"]) if score is None]


def test_the_ledger():
    table = read_table(CASES / "ledger.csv")
    assert values(table) == [1200.5, 1310, 1275.25, 1190, -450, 1420.75]
    assert table.ids.values.tolist() == ["00417", "00418", "00902", "00420", "00421", "00422"]
    assert table.others[1].values.tolist()[1:3] == ["=1+1", "Café Süd"]
    assert reasons(table) == {1: "title", 2: "blank", 3: "header", 7: "blank", 11: "total", 12: "note"}
    assert table.row_notes[4].text == "Total | $5,946.50"


@pytest.fixture
def public():
    if "LOFSHEET_PUBLIC_DATA" not in os.environ:
        pytest.skip("LOFSHEET_PUBLIC_DATA is not set")
    return Path(os.environ["LOFSHEET_PUBLIC_DATA"])


def test_destatis(public):
    table = read_table(public / "tables" / "destatis_area_states.csv")
    assert (table.rows.tolist(), len(table.measured)) == (list(range(7, 23)), 22)
    assert (table.ids.values[0], table.measured[0]) == ("Baden-Württemberg", "31.12.1995")
    assert (table.points[0, 0], reasons(table)[23]) == (35752.5, "total")


def test_montreal(public):
    table = read_table(public / "tables" / "montreal_bikes_2012.csv")
    assert (table.rows.tolist(), len(table.measured)) == (list(range(2, 312)), 7)
    assert table.measured[1] == "Côte-Sainte-Catherine"
    assert list(left_out(table).values()) == ["dates or times", "empty", "empty"]


def test_cdc(public):
    path = public / "tables" / "cdc_school_vaccination.xlsx"
    table = read_table(path)
    assert (table.rows.tolist(), reasons(table)[56]) == (list(range(4, 56)), "summary")
    assert values(table)[:3] == [94, None, 95]
    assert "row 55" in table.remarks[-1]
    assert "--range 1:54" in table.remarks[-1]
    assert read_table(path, ReadOptions(range="1:54")).rows.tolist() == list(range(4, 55))


@pytest.mark.parametrize("area", [None, "B6:AI42"])
def test_toronto(public, area):
    table = read_table(public / "tables" / "toronto_ridership.xlsx", ReadOptions(range=area))
    assert (table.ids.name, values(table)[:2]) == ("FARE MEDIA", [76106, None])
    assert len(table.measured) + list(left_out(table).values()).count("mostly empty") == 33
    assert table.rows.tolist() == sorted(set(range(8, 42)) - {20, 21, 30, 31, 36})


@pytest.mark.parametrize("area", [None, "3:103"])
def test_hamburg(public, area):
    table = read_table(public / "tables" / "hamburg_districts_2014.xlsx", ReadOptions(range=area))
    assert (table.rows.tolist(), len(table.measured)) == (list(range(5, 104)), 68)
    assert (table.measured[0], table.ids.values[0]) == ("Bevölkerung", "Hamburg-Altstadt")
    assert 'is "."' in table.filled[0]


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("glass", (214, 9)),
        ("ionosphere", (351, 33)),
        ("vowels", (1456, 12)),
        ("wbc", (378, 30)),
        ("breastw", (683, 9)),
    ],
)
def test_benchmarks(public, name, shape):
    table = read_table(public / "benchmarks" / f"{name}.csv", ReadOptions(exclude=("label",)))
    assert (table.points.shape, table.gaps) == (shape, {})
