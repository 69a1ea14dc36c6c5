import datetime as dt
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlsxwriter
from openpyxl.formatting.rule import FormulaRule
from openxml_audit import OpenXmlValidator
from python_calamine import CalamineWorkbook

import lofsheet
from lofsheet.verification.verify import judge
from lofsheet.workbook.versions import read_names
from lofsheet.xlsx.values import SavedValues, is_number
from tests.spreadsheets import Editor, Shown
from tests.workbook.conftest import KINDS, POINTS
from tests.workbook.lint import formula_faults, name_faults, workbook_faults

AWKWARD = [
    "=1+1",
    "+SUM(A1)",
    "@x",
    "-2+3",
    "a\x01b",
    "_x0041_",
    "<&>\"'",
    " padded ",
    "#N/A",
    "007",
    "😀\ud800",
    "a*",
]


@pytest.mark.parametrize("kind", KINDS)
def test_nothing_that_only_excel_would_reject(originals, kind):
    assert list(workbook_faults(originals[kind])) == []


@pytest.mark.parametrize("metric", ["manhattan", "chebyshev"])
def test_the_other_metrics_pass_the_lint(tmp_path, metric):
    path = lofsheet.lof(POINTS, k=1, metric=metric).to_excel(tmp_path / "a.xlsx", layout="neighbors")
    assert list(workbook_faults(path)) == []


@pytest.mark.parametrize(
    "formula",
    [
        "=SMALL(IF(A1:A9=1,B1:B9),2)",
        "=SUM(ABS(A1:A9-B1:B9))",
        "=MAX(block*2)",
        "=MAXIFS(A1:A9,B1:B9,1)",
        '=INDIRECT("A1")',
        "=COUNTIF(A1:A9,1)",
        "=AVERAGEIF(A1:A9,1,B1:B9)",
        "=missing+1",
        "=Elsewhere!A1",
        "=" + "1+" * 5000 + "1",
    ],
    ids=lambda formula: formula[:20],
)
def test_the_lint_catches_bad_formulas(formula):
    assert list(formula_faults(formula, array=False, names={"block": "Data!$A$1:$A$9"}, sheets=["Data"]))


@pytest.mark.parametrize("rule", ["Data!A1=1", "INDEX(all_neighbor,1,1)=1"])
def test_the_lint_catches_a_conditional_format_that_reads_another_sheet(book, rule):
    editor = Editor(book())
    editor.book["LOF"].conditional_formatting.add("A1", FormulaRule(formula=[rule]))
    assert list(workbook_faults(editor.save())) == [f"LOF: a conditional format reads another sheet: {rule}"]


@pytest.mark.parametrize("name", ["k", "LOF1", "k1", "R", "C", "R1C1", "two words"])
def test_the_lint_catches_bad_names(name):
    assert list(name_faults(name))


@pytest.mark.parametrize("kind", KINDS)
def test_the_file_follows_the_schema(originals, kind):
    assert [error.description for error in OpenXmlValidator().validate(originals[kind]).errors] == []


@pytest.mark.parametrize("kind", KINDS)
def test_every_formula_stores_its_true_value(originals, kind):
    stored, recalculated = Shown(originals[kind]), Shown(originals[kind], "ironcalc")
    for name, cells in recalculated.cells.items():
        for ours, theirs in zip(stored.cells[name].flat, cells.flat, strict=True):
            assert ours == (pytest.approx(theirs, rel=1e-9) if is_number(theirs) else theirs or None), name
    assert judge(read_names(originals[kind]), SavedValues(originals[kind]), "nothing").ok


def test_the_sheets_names_and_version_of_the_contract(originals):
    book = openpyxl.load_workbook(originals["matrix"])
    steps = [
        "Scaled",
        "Distances",
        "k-Distance",
        "Neighbors",
        "Reachability",
        "LRD",
        "LOF",
        "Explain",
        "Compare",
    ]
    assert book.sheetnames == ["Summary", "Data", *steps, "Source", "Workings"]
    assert {
        "k_neighbors",
        "layout",
        "metric",
        "scaling",
        "rule",
        "threshold",
        "status",
        "points",
        "lof_scores",
    } <= set(book.defined_names)
    assert book.custom_doc_props["lofsheet format"].value == 2
    assert all(book[name]["A1"].value and book[name]["A2"].value.endswith(".") for name in book.sheetnames)
    lists = [rule.formula1 for rule in book["Summary"].data_validations.dataValidation if rule.type == "list"]
    assert lists == [
        '"euclidean,manhattan,chebyshev"',
        '"none,z-score,min-max,robust"',
        '"distinct,ties,first"',
    ]
    assert not any("vba" in name.lower() for name in zipfile.ZipFile(originals["matrix"]).namelist())


def test_pandas_sees_the_scores(originals):
    frame = pd.read_excel(originals["matrix"], sheet_name="LOF", header=3, engine="openpyxl")
    assert frame["LOF"].dropna().tolist() == pytest.approx(lofsheet.lof(POINTS, k=3).scores)


@pytest.mark.parametrize("layout", ["matrix", "neighbors", "values"])
def test_users_text_stays_text(tmp_path, layout, engine):
    frame = pd.DataFrame({"=id": AWKWARD, "=2+2\x02": np.arange(len(AWKWARD)) ** 2, "@note": AWKWARD[::-1]})
    path = lofsheet.analyze(frame, id="=id").to_excel(tmp_path / "a.xlsx", layout=layout)
    formulas = [
        str(getattr(cell.value, "text", cell.value))
        for sheet in openpyxl.load_workbook(path)
        for row in sheet.iter_rows()
        for cell in row
        if cell.data_type == "f"
    ]
    assert not [formula for formula in formulas if any(text in formula for text in ("1+1", "SUM(A1)", "2+2"))]
    ids = [row[0] for row in CalamineWorkbook.from_path(path).get_sheet_by_name("Data").to_python()[4:16]]
    assert [text.strip() for text in ids] == [text.strip().replace("\ud800", "\ufffd") for text in AWKWARD]
    assert openpyxl.load_workbook(path)["Data"]["A5"].quotePrefix
    assert lofsheet.verify(path, engine).ok


def test_streamed_cells_read_back_as_xlsxwriters_do(tmp_path):
    values = [1.5, -3, 1e-7, "text", "=1", "a\x1fb", "x" * 40_000, True, None, dt.datetime(2026, 4, 3, 9, 30)]
    frame = pd.DataFrame({"x": np.arange(10) ** 2, "other": pd.Series(values, dtype=object)})
    ours = lofsheet.analyze(frame, columns="x").to_excel(tmp_path / "ours.xlsx", layout="values")
    with xlsxwriter.Workbook(
        tmp_path / "theirs.xlsx", {"strings_to_formulas": False, "default_date_format": "d/m/yy h:mm"}
    ) as book:
        book.add_worksheet().write_column(
            0, 0, [value[:32_767] if isinstance(value, str) else value for value in values]
        )
    expected = [
        row[0]
        for row in CalamineWorkbook.from_path(tmp_path / "theirs.xlsx").get_sheet_by_index(0).to_python()
    ]
    header, *rows = CalamineWorkbook.from_path(ours).get_sheet_by_name("Data").to_python()[3:]
    assert [row[header.index("other")] for row in rows] == expected
