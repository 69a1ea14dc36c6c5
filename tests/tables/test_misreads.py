"""Tables that invite a wrong reading, as they are and as other programs would save them."""

import csv
import json
import re

import pytest

import lofsheet
from tests.tables.reading import CASES, read
from tests.tables.test_properties import written
from tests.tables.test_sheets import xlsx

MISREADS = CASES.parent / "misreads"
EXPECTED = json.loads((MISREADS / "expected.json").read_text(encoding="utf-8"))
FAULTS_OF_COMMAS = {"stray_quotes.csv", "unquoted_thousands.csv", "multi_select.csv"}
NUMBER = re.compile(r"(0|[1-9]\d*)(\.\d+)?")


@pytest.mark.parametrize("name", EXPECTED)
def test_with_no_options(name):
    case, result = EXPECTED[name], lofsheet.analyze(MISREADS / name)
    table = result.table
    assert table.rows.tolist() == list(range(case["rows"][0], case["rows"][1] + 1))
    assert list(table.measured) == (case["measured"] or ["Credit - Debit"])
    unscored = table.rows[list(table.gaps)].tolist()
    assert (unscored, table.filled) == (case.get("may_leave_unscored", []), {})
    if "top" in case and not unscored:
        top = table.rows.tolist().index(case["top"])
        assert (result.ranks[top], result.outliers[top]) == (1, True)


def as_german(rows):
    cells = [[re.sub(r"(?<=\d)\.(?=\d)", ",", cell) for cell in row] for row in rows]
    return written(cells, ";", "\r\n").encode("cp1252")


def as_report(rows):
    return written([["Monthly report"], [], *rows], "\t", quoting=csv.QUOTE_ALL).encode("utf-16")


def as_workbook(rows):
    return xlsx([[None, *(float(cell) if NUMBER.fullmatch(cell) else cell for cell in row)] for row in rows])


@pytest.mark.parametrize("save", [as_german, as_report, as_workbook])
@pytest.mark.parametrize("name", sorted(EXPECTED.keys() - FAULTS_OF_COMMAS))
def test_saved_in_another_way(name, save):
    lines = (MISREADS / name).read_text(encoding="utf-8").splitlines()
    rows = list(csv.reader(lines, delimiter="\t" if name.endswith(".tsv") else ","))
    table, expected = read(save(rows)), read((MISREADS / name).read_bytes())
    assert (table.measured, table.points.tolist()) == (expected.measured, expected.points.tolist())


@pytest.mark.parametrize("layout", ["matrix", "values"])
@pytest.mark.parametrize("name", ["debit_credit.csv", "durations.csv"])
def test_worked_out_columns_survive_a_workbook(tmp_path, name, layout):
    result = lofsheet.analyze(MISREADS / name)
    result.to_excel(tmp_path / "a.xlsx", layout=layout)
    table, again = result.table, lofsheet.analyze(tmp_path / "a.xlsx").table
    assert (again.measured, again.points.tolist()) == (table.measured, table.points.tolist())
