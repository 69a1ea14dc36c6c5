import re
import shutil
import statistics
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from openpyxl.formula.translate import Translator
from openpyxl.utils.cell import absolute_coordinate, rows_from_range
from openpyxl.workbook.defined_name import DefinedName
from openxml_audit import OpenXmlValidator

import lofsheet
from lofsheet.verification.engines import IronCalc
from lofsheet.workbook.examples import EXAMPLES
from lofsheet.xlsx.values import is_number
from tests.spreadsheets import Editor, Shown
from tests.workbook.lint import workbook_faults
from tests.workbook.test_layouts import EXACT_CASES
from tests.workbook.test_templates import TEMPLATES

STEP_SHEETS = ["Distances", "k-Distance", "Neighbors", "Reachability", "LRD", "LOF"]
RANGE = re.compile(r"[A-Z]+\d+(:[A-Z]+\d+)?")


def whole_numbers(rows, columns):
    return np.random.default_rng(columns).integers(0, 12, (rows, columns))


VARIANTS = {
    "repeats, scaled": (whole_numbers(30, 1), {"scale": "z-score"}),
    "first": (whole_numbers(30, 3), {"rule": "first", "scale": "min-max"}),
    "manhattan": (whole_numbers(30, 2), {"metric": "manhattan"}),
    "chebyshev": (whole_numbers(8, 3), {"metric": "chebyshev"}),
    "wide": (whole_numbers(30, 40), {"metric": "chebyshev", "scale": "z-score"}),
    "robust": (whole_numbers(30, 2) ** 3, {"scale": "robust"}),
    "two points": ([1, 2], {"k": 1}),
}


@pytest.fixture(scope="module")
def lessons(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lessons")
    built = {
        name: lofsheet.lof(points, **settings).to_excel(folder / f"{number}.xlsx", layout="lesson")
        for number, (name, (points, settings)) in enumerate(VARIANTS.items())
    }
    return built | {name: TEMPLATES / f"{name}.xlsx" for name in EXAMPLES}


each_lesson = pytest.mark.parametrize("name", [*EXAMPLES, *VARIANTS])


@pytest.fixture
def four_points(tmp_path):
    return Editor(shutil.copyfile(TEMPLATES / "four-points.xlsx", tmp_path / "a.xlsx"))


def formulas(sheet):
    return [cell.value for row in sheet.iter_rows() for cell in row if cell.data_type == "f"]


@each_lesson
def test_it_is_short_and_hides_nothing(lessons, name):
    book = openpyxl.load_workbook(lessons[name])
    lengths = [len(formula) for sheet in STEP_SHEETS for formula in formulas(book[sheet])]
    assert statistics.median(lengths) < 45
    assert max(len(formula) for sheet in book.worksheets[1:] for formula in formulas(sheet) or [""]) <= 80
    assert {sheet.sheet_state for sheet in book} == {"visible"}
    with zipfile.ZipFile(lessons[name]) as package:
        xml = "".join(package.read(part).decode() for part in package.namelist() if "worksheets/s" in part)
        assert package.read("xl/workbook.xml").count(b"<definedName ") <= 20
    assert 't="array"' not in xml
    assert "hidden" not in xml
    assert list(workbook_faults(lessons[name])) == []


@pytest.mark.parametrize("name", VARIANTS)
def test_every_kind_of_table_verifies(lessons, name, engine):
    points, settings = VARIANTS[name]
    outcome = lofsheet.verify(lessons[name], engine)
    assert (outcome.ok, outcome.outdated) == (True, 0), outcome.message
    assert outcome.values["lof"] == pytest.approx(lofsheet.lof(points, **settings).scores)


@pytest.mark.parametrize("name", ["four-points", "ten-points", "repeats, scaled"])
def test_the_file_follows_the_schema(lessons, name):
    assert [error.description for error in OpenXmlValidator().validate(lessons[name]).errors] == []


def test_four_points_in_the_teachers_formulas(four_points):
    book = four_points.book
    assert book.sheetnames == ["Data", *STEP_SHEETS, "Explain", "Compare"]
    assert [book[name]["A1"].value.split(".")[0] for name in STEP_SHEETS] == [
        f"Step {number}" for number in ("1a", "1b", "1c", "2", "3a", "3b")
    ]
    assert sum(len(formulas(sheet)) for sheet in book) <= 300
    assert book["Distances"]["D7"].value == "=ABS($B7-D$6)"
    assert book["k-Distance"]["C7"].value == "=SMALL(Distances!C7:F7,k_neighbors+1)"
    assert book["Reachability"]["D7"].value == "=MAX(Distances!D7,D$4)"
    assert book["LRD"]["D7"].value == "=1/C7"


def retype(page, sheet, book):
    """Follow a page's printed instructions. Returns the cells that they told us to fill."""
    filled = []
    for row in range(1, page.max_row + 1):
        where = str(page.cell(row, 1).value)
        if not RANGE.fullmatch(where):
            continue
        beside, below = (str(page.cell(each, 2).value) for each in (row, row + 1))
        cells = [cell for line in rows_from_range(where) for cell in line]
        if re.fullmatch(r"[a-z_]+", beside):
            book.defined_names[beside] = DefinedName(
                beside, attr_text=f"'{sheet.title}'!{absolute_coordinate(where)}"
            )
            continue
        first = (beside if beside.startswith("=") else below).split(" then ")[0]
        for place, cell in enumerate(cells):
            if "and so on" in beside:
                sheet[cell] = Translator(first, "A1").translate_formula(row_delta=place)
            else:
                sheet[cell] = Translator(first, cells[0]).translate_formula(cell)
        filled += cells
    return filled


@pytest.mark.parametrize("name", ["four-points", "ten-points", "repeats, scaled"])
def test_it_can_be_retyped_from_what_its_pages_show(lessons, name, tmp_path):
    pages, book = openpyxl.load_workbook(lessons[name], data_only=True), openpyxl.Workbook()
    worked_out = {}
    for page in pages:
        sheet = book.create_sheet(page.title)
        worked_out[page.title] = retype(page, sheet, book)
        for cell in (
            cell for row in page.iter_rows() for cell in row if cell.coordinate not in worked_out[page.title]
        ):
            if cell.value is not None and not str(cell.value).startswith("="):
                sheet[cell.coordinate] = cell.value
    book.save(tmp_path / "retyped.xlsx")

    engine, original = IronCalc(tmp_path / "retyped.xlsx"), openpyxl.load_workbook(lessons[name])
    for page in pages:
        status = 1 if page.title == "Data" else 0
        assert len(worked_out[page.title]) == len(formulas(original[page.title])) - status
        for cell in map(page.__getitem__, worked_out[page.title]):
            expected = pytest.approx(cell.value, rel=1e-9, abs=1e-12) if is_number(cell.value) else cell.value
            assert engine.cell(page.title, cell.row - 1, cell.column - 1) == expected, (page.title, cell)


@pytest.mark.parametrize("case", EXACT_CASES, ids=lambda case: case["name"])
@pytest.mark.filterwarnings("ignore::lofsheet.InfiniteScoreWarning")
def test_the_exact_cases(tmp_path, case):
    result = lofsheet.lof(case["points"], **{name: case[name] for name in ("k", "rule", "metric", "scale")})
    if 0 in case["k_distance"]:
        with pytest.raises(lofsheet.InputError, match=r"k-distance of 0.*--layout matrix"):
            result.to_excel(tmp_path / "a.xlsx", layout="lesson")
        return
    outcome = lofsheet.verify(result.to_excel(tmp_path / "a.xlsx", layout="lesson"))
    assert outcome.values["lof"] == pytest.approx(case["lof"], rel=2e-9)


@pytest.mark.parametrize(
    ("numbers", "k"), [([1, 2, 3, 20], 2), ([1, 2, 3, 9], 3), ([0.1, 0.3, 0.5, 0.6], 1), ([5, 5, 3, 9], 2)]
)
def test_the_numbers_and_k_are_live(four_points, numbers, k, engine):
    path = four_points.paste(np.array(numbers)[:, None]).set(k_neighbors=k, pick="b").save()
    outcome = lofsheet.verify(path, engine)
    assert outcome.values["lof"] == pytest.approx(lofsheet.lof(numbers, k=k, rule="ties").scores)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda editor: editor.put(1, 0, "two"), "Keep to 4 numbers"),
        (lambda editor: editor.put(1, 0, "2"), "Keep to 4 numbers"),
        (lambda editor: editor.put(1, 0, None), "Keep to 4 numbers"),
        (lambda editor: editor.put(1, 0, "=1/0"), "Keep to 4 numbers"),
        (lambda editor: editor.put(4, 0, 12), "Keep to 4 numbers"),
        (lambda editor: editor.set(k_neighbors=4), "k must be a whole number"),
        (lambda editor: editor.set(k_neighbors=1.5), "k must be a whole number"),
        (lambda editor: editor.set(k_neighbors="two"), "k must be a whole number"),
        (lambda editor: editor.paste([[3], [3]]), "More than k points are identical"),
        (lambda editor: editor.set(threshold="high"), "threshold must be a number"),
        (lambda editor: editor.set(metric="cosine"), "written for one metric"),
        (lambda editor: editor.set(scaling="z-score"), "written for one metric"),
        (lambda editor: editor.set(rule="distinct"), "written for one metric"),
        (lambda editor: editor.put(1, -1, "a"), "a name of its own"),
        (lambda editor: editor.set(pick="Z"), "Explain needs one"),
    ],
)
def test_an_edit_beyond_the_plain_formulas_is_told(four_points, edit, message):
    path = edit(four_points).save()
    assert "blank.xlsx" in Shown(path, "ironcalc")["status"]
    with pytest.raises(lofsheet.InputError, match=message):
        lofsheet.verify(path)


@pytest.mark.parametrize(
    ("sheet", "cell", "typed", "step"),
    [
        ("Reachability", "D7", "=MIN(Distances!D7,D$4)+1", "Reachability"),
        ("Reachability", "G8", "=AVERAGE(C8:F8)", "Mean reachability"),
        ("LOF", "C9", 0.5, "Neighbors' mean LRD"),
        ("Explain", "D14", 6.5, "Mean reachability"),
    ],
)
def test_a_broken_formula_is_named_though_it_has_no_defined_name(four_points, sheet, cell, typed, step):
    four_points.book[sheet][cell] = typed
    mismatch = lofsheet.verify(four_points.save()).mismatch
    assert (mismatch.step, mismatch.cell) == (step, f"{sheet}!{cell}")


def test_ten_points_says_how_it_breaks_ties_and_does_so():
    path = TEMPLATES / "ten-points.xlsx"
    assert "exactly k" in openpyxl.load_workbook(path)["Neighbors"]["A2"].value
    neighbor = lofsheet.verify(path).values["neighbor"]
    assert neighbor.sum(axis=1).tolist() == [2] * 10
    assert np.flatnonzero(neighbor[5]).tolist() == [1, 3]  # D, E and H tie for F's second place


def test_scaling_appears_only_if_used_and_then_as_in_a_textbook(lessons):
    assert "Scaled" not in openpyxl.load_workbook(lessons["manhattan"]).sheetnames
    x = VARIANTS["repeats, scaled"][0]
    assert lofsheet.verify(lessons["repeats, scaled"]).values["scaled"] == pytest.approx(
        (x - x.mean()) / x.std()
    )
    assert openpyxl.load_workbook(lessons["repeats, scaled"])["Scaled"]["B7"].value == "=(Data!B7-B$39)/B$40"


def test_a_real_table_keeps_its_columns_and_can_be_built_again(tmp_path):
    frame = pd.DataFrame(
        {
            "who": ["=Ann", "Bo*", "Cy", "cy", "Di", "Ed"],
            "x": [1, 2, None, 4, 9, 30],
            "flat": 5.5,
            "note": list("uvwxyz"),
        }
    )
    options = {"k": 2, "scale": "z-score", "missing": "skip"}
    result = lofsheet.analyze(frame, id="who", columns=["x", "flat"], **options)
    path = result.to_excel(tmp_path / "a.xlsx", layout="lesson")
    scores = result.scores[[0, 1, 3, 4, 5]]
    assert lofsheet.verify(path).values["lof"] == pytest.approx(scores)
    data = pd.read_excel(path, "Data", header=5, nrows=5, engine="openpyxl")
    assert data[["Point", "who", "flat", "note"]].iloc[0].tolist() == ["A", "=Ann", 5.5, "u"]
    assert lofsheet.analyze(path, **options).scores == pytest.approx(scores)


@pytest.mark.parametrize(
    ("result", "message"),
    [
        (lambda: lofsheet.lof(np.arange(31)), "at most 30 rows"),
        (
            lambda: lofsheet.analyze(
                pd.DataFrame({"x": np.arange(12) ** 2, "g": list("ab") * 6}), group_by="g"
            ),
            "groups",
        ),
    ],
)
def test_what_it_cannot_show_is_refused(tmp_path, result, message):
    with pytest.raises(lofsheet.InputError, match=f"{message}.*--layout matrix"):
        result().to_excel(tmp_path / "a.xlsx", layout="lesson")
