import re
import shutil

import numpy as np
import openpyxl
import pytest
import xlsxwriter
from openxml_audit import OpenXmlValidator

import lofsheet
from lofsheet.verification.engines import IronCalc
from lofsheet.xlsx.addresses import Area
from tests.spreadsheets import rewrite_sheets
from tests.workbook.lint import name_faults
from tests.workbook.test_layouts import EXACT_CASES
from tests.workbook.test_templates import TEMPLATES

TEMPLATE = TEMPLATES / "function.xlsx"
FUNCTIONS = {
    name: each.value
    for name, each in openpyxl.load_workbook(TEMPLATE).defined_names.items()
    if "LAMBDA" in each.value
}


def in_another_workbook(path, points, k):
    """What =LOF(range, k) gives where nothing but the names has been carried over."""
    rows = [row if isinstance(row, list) else [row] for row in points]
    with xlsxwriter.Workbook(path) as book:
        for name, definition in FUNCTIONS.items():
            book.define_name(name, f"={definition}")
        sheet = book.add_worksheet("Mine")
        for number, row in enumerate(rows):
            sheet.write_row(number, 1, row)
        cells = Area("Mine", 0, 1, len(rows), len(rows[0])).local()
        sheet.write_dynamic_array_formula(0, 0, len(rows) - 1, 0, f"=LOF({cells},{k})")
    return IronCalc(path).read(Area("Mine", 0, 0, len(rows)))[:, 0].tolist()


@pytest.mark.parametrize("seed", range(12))
def test_it_agrees_with_numpy_through_ties_and_copies(tmp_path, seed):
    rng = np.random.default_rng(seed)
    points, k = (
        rng.integers(0, 9, (rng.integers(12, 40), 1 + seed % 3)) / 10 + 1000 * (seed % 2),
        1 + seed % 4,
    )
    found = in_another_workbook(tmp_path / "a.xlsx", points.tolist(), k)
    assert found == pytest.approx(lofsheet.lof(points, k=k).scores, rel=1e-9)


@pytest.mark.parametrize(
    "case",
    [
        case
        for case in EXACT_CASES
        if (case["rule"], case["metric"], case["scale"]) == ("distinct", "euclidean", "none")
    ],
    ids=lambda case: case["name"],
)
def test_the_exact_cases(tmp_path, case):
    assert in_another_workbook(tmp_path / "a.xlsx", case["points"], case["k"]) == pytest.approx(
        case["lof"], rel=2e-9
    )


@pytest.mark.parametrize(
    ("points", "k", "message"),
    [
        ([1, 2, None, 9], 2, "must hold a number"),
        ([1, 2, "three", 9], 2, "must hold a number"),
        ([1, 2, 2, 9], 3, "k must be"),
        ([1, 2, 3, 9], 0, "k must be"),
        ([1, 2, 3, 9], 1.5, "k must be"),
        ([1, 2, 3, 9], '"two"', "k must be"),
    ],
)
def test_bad_input_gives_a_message(tmp_path, points, k, message):
    assert message in in_another_workbook(tmp_path / "a.xlsx", points, k)[0]


def test_the_template_is_really_recalculated(tmp_path):
    path = shutil.copyfile(TEMPLATE, tmp_path / "a.xlsx")
    rewrite_sheets(path, lambda xml: re.sub(r'(<c r="B14" s="\d+">)<v>9</v>', r"\1<v>40</v>", xml))
    outcome = lofsheet.verify(path)
    points = [[1, 1], [2, 1], [2, 2], [3, 2], [2, 2], [3, 4], [4, 3], [40, 7]]
    assert outcome.values["lof"] == pytest.approx(lofsheet.lof(points, k=2).scores)


def test_the_file_and_its_names_are_legal():
    assert [error.description for error in OpenXmlValidator().validate(TEMPLATE).errors] == []
    parameters = re.findall(r"_xlpm\.(\w+)", "".join(FUNCTIONS.values()))
    assert len(FUNCTIONS) == 7
    assert [fault for name in [*FUNCTIONS, *parameters] for fault in name_faults(name)] == []


def test_libreoffice_is_declined(libreoffice):
    with pytest.raises(lofsheet.InputError, match="no LAMBDA"):
        lofsheet.verify(TEMPLATE, "libreoffice")
