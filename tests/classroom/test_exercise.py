import re
import shutil
import subprocess
import zipfile

import numpy as np
import openpyxl
import pytest
from openxml_audit import OpenXmlValidator

from lofsheet.classroom import marking
from lofsheet.classroom.arithmetic import ALLOWANCE
from lofsheet.verification.engines import IronCalc, resave_with_libreoffice
from lofsheet.workbook.versions import read_names
from lofsheet.xlsx.values import SavedValues
from tests.classroom.students import NAMES, answers_for, cells, filled_down, make_set, type_in, typed, values
from tests.workbook.lint import workbook_faults

VARIANTS = {
    "euclidean": {},
    "manhattan": {"metric": "manhattan", "ties": True, "k": 3, "practice": True},
    "chebyshev": {"metric": "chebyshev", "columns": 3, "points": 6, "practice": True},
    "line": {"columns": 1, "points": 5},
    "practice": {"practice": True},
    "large": {"points": 20, "columns": 5, "k": 4, "metric": "manhattan"},
}
PRACTICE = [name for name, changes in VARIANTS.items() if changes.get("practice")]
HOMEWORK = [name for name in VARIANTS if name not in PRACTICE]
CLASSIC = {"self": "k_distance", "own": "reach", "invert": "lrd", "ratio": "lof"}


@pytest.fixture(scope="module")
def issued(tmp_path_factory):
    return {
        name: make_set(tmp_path_factory.mktemp(name), 1, **changes)[0] for name, changes in VARIANTS.items()
    }


def spoiled(path):
    book = typed(path)
    for cell, value in zip(cells(book, "all_distance")[2][3:], [99, "three", "=1/0", None], strict=False):
        cell.value = value
    return book


@pytest.fixture(scope="module")
def attempts(issued, tmp_path_factory):
    folder, practice = tmp_path_factory.mktemp("attempts"), issued["practice"]
    books = {f"{name} filled": filled_down(issued[name]) for name in PRACTICE}
    books |= {f"{name} untouched": openpyxl.load_workbook(path) for name, path in issued.items()}
    radii = answers_for(books["practice filled"])["k_distance"]
    books |= {mistake: typed(practice, mistakes=[mistake]) for mistake in CLASSIC}
    books |= {
        "carried": typed(practice, keep=lambda number: round(number, 2)),
        "shown": typed(practice, show=lambda number: round(number, 2)),
        "spoiled": spoiled(practice),
        "rounded radii": type_in(
            filled_down(practice), {"k_distance": radii}, lambda number: number // 0.001 / 1000
        ),
    }
    for name, book in books.items():
        book.save(folder / f"{name}.xlsx")
    return {name: folder / f"{name}.xlsx" for name in books}


@pytest.fixture(scope="module", params=["ironcalc", "libreoffice"])
def recalculated(request, attempts, tmp_path_factory):
    """A function from an attempt's name and a range's name to what the engine worked out there."""
    if request.param == "ironcalc":
        engines = {name: IronCalc(path) for name, path in attempts.items()}
    else:
        request.getfixturevalue("libreoffice")
        saved = resave_with_libreoffice([*attempts.values()], tmp_path_factory.mktemp("saved"))
        engines = dict(zip(attempts, map(SavedValues, saved), strict=True))
    names = {name: read_names(path) for name, path in attempts.items()}

    def read(attempt, name):
        found = engines[attempt].read(names[attempt].find(name))
        return [["" if value is None else value for value in row] for row in found.tolist()]

    return read


def signs(recalculated, attempt, step):
    return {sign for row in recalculated(attempt, f"all_{step}_verdict")[1:] for sign in row}


@pytest.mark.parametrize("variant", PRACTICE)
def test_filling_the_worked_row_down_solves_a_practice_exercise(issued, recalculated, variant):
    expected = answers_for(openpyxl.load_workbook(issued[variant]))
    for step, name in NAMES.items():
        np.testing.assert_allclose(recalculated(f"{variant} filled", name), expected[step], atol=1e-12)


@pytest.mark.parametrize("variant", VARIANTS)
def test_an_untouched_file_stores_what_an_engine_shows_and_no_errors(issued, recalculated, variant):
    stored = openpyxl.load_workbook(issued[variant], data_only=True)
    for name in stored.defined_names:
        for kept, shown in zip(values(stored, name), recalculated(f"{variant} untouched", name), strict=True):
            assert shown == pytest.approx(["" if value is None else value for value in kept]), name
    assert (values(stored, "lof_scores")[0] == ["waiting"]) == (variant in PRACTICE)


def test_typed_k_distances_drop_no_neighbor_from_the_worked_formulas(issued, recalculated):
    expected = answers_for(openpyxl.load_workbook(issued["practice"]))
    assert recalculated("rounded radii", "all_neighbor") == expected["neighbor"]
    np.testing.assert_allclose(recalculated("rounded radii", "lof_scores"), expected["lof"], rtol=0.001)


@pytest.mark.parametrize("variant", HOMEWORK)
def test_homework_has_nothing_to_drag(issued, variant):
    book = openpyxl.load_workbook(issued[variant])
    for step, rows in answers_for(book).items():
        assert values(book, NAMES[step])[0] == pytest.approx(rows[0])
    texts = [str(cell.value) for sheet in book for row in sheet.iter_rows() for cell in row]
    assert not [text for text in texts if re.search(r"SQRT|SMALL|MAX\(|SUMPRODUCT|filled down", text)]


@pytest.mark.parametrize("variant", HOMEWORK)
def test_the_worked_arithmetic_adds_up(issued, variant):
    book = openpyxl.load_workbook(issued[variant])
    text = "\n".join(sheet["A4"].value for sheet in book.worksheets[1:7])
    sums = re.findall(r"(?:: |is )([√(|\d][^A-Za-z:\n]*) = ([\d.]+)\.$", text, re.MULTILINE)
    assert len(sums) == 6
    for arithmetic, result in sums:
        for side in arithmetic.split(" = "):
            python = re.sub(r"\|(.*?)\|", r"abs(\1)", re.sub(r"√(\d+)", r"√(\1)", side))
            python = python.replace("√", "sqrt").replace("²", "**2").replace("\N{MINUS SIGN}", "-")
            assert eval(python, {"sqrt": np.sqrt}) == pytest.approx(float(result), abs=0.0011)
    assert float(sums[-1][1]) == round(answers_for(book)["lof"][0][0], 3)


def test_a_student_sees_a_chart_the_questions_and_the_rubric(issued):
    book = openpyxl.load_workbook(issued["euclidean"])
    [chart] = book["Data"]._charts
    plotted = [
        [each.xVal.numRef.numCache.pt[0].v, each.yVal.numRef.numCache.pt[0].v] for each in chart.series
    ]
    assert np.array(plotted, dtype=float).tolist() == values(book, "points")
    assert "k = 3" in book["Questions"]["A7"].value
    *parts, total = (row[1] for row in book["Rubric"].iter_rows(min_row=5, max_row=15, values_only=True))
    assert sum(parts) == total == 100


def test_a_student_is_told_what_fewer_decimals_cost(issued):
    book = openpyxl.load_workbook(issued["euclidean"])
    assert "three decimals" in book["LRD"]["A3"].value
    assert any("Fewer decimals" in str(cell.value) for cell in book["Rubric"]["A"])


def test_every_sheet_prints_on_one_page(issued, libreoffice, tmp_path):
    files = [
        shutil.copy(issued[name], tmp_path / f"{name}.xlsx") for name in ("euclidean", "large", "practice")
    ]
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [libreoffice, profile, "--headless", "--convert-to", "pdf", "--outdir", tmp_path, *files]
    subprocess.run(command, check=True, capture_output=True)
    for file in files:
        pages = re.findall(rb"/Type\s*/Page\b", file.with_suffix(".pdf").read_bytes())
        assert len(pages) == len(openpyxl.load_workbook(file).sheetnames)


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_file_holds_no_answers_beyond_the_worked_row(issued, variant):
    book = openpyxl.load_workbook(issued[variant])
    assert {sheet.sheet_state for sheet in book} == {"visible"}
    assert all(value is None for name in NAMES.values() for row in values(book, name)[1:] for value in row)
    expected = answers_for(book)
    allowed = {round(number, 6) for rows in expected.values() for number in rows[0]} | {ALLOWANCE}
    with zipfile.ZipFile(issued[variant]) as archive:
        xml = "".join(archive.read(name).decode() for name in archive.namelist())
    stored = {round(float(number), 6) for number in re.findall(r"<(?:c:)?v>(\d+\.\d+)<", xml)}
    assert stored <= allowed
    assert f"{max(expected['lof'])[0]:.6f}"[:5] not in xml


@pytest.fixture(scope="module")
def written(issued, tmp_path_factory):
    key, marks = issued["manhattan"].parents[1] / "key.xlsx", tmp_path_factory.mktemp("marks") / "marks.xlsx"
    work = marks.with_name("work.xlsx")
    typed(issued["manhattan"], mistakes=["min"]).save(work)
    marking.mark([work, issued["line"]], key, marks, force=False, feedback=marks.parent)
    return issued | {"key": key, "gradebook": marks, "feedback": marks.with_name("student-001-feedback.xlsx")}


@pytest.mark.parametrize("kind", [*VARIANTS, "key", "gradebook", "feedback"])
def test_nothing_that_only_excel_would_reject(written, kind):
    assert list(workbook_faults(written[kind])) == []


@pytest.mark.parametrize("kind", ["line", "manhattan", "key", "gradebook", "feedback"])
def test_the_files_fit_the_schema(written, kind):
    assert [error.description for error in OpenXmlValidator().validate(written[kind]).errors] == []


def test_the_seed_stays_with_the_lecturer(tmp_path):
    with zipfile.ZipFile(make_set(tmp_path, 1, seed="swordfish")[0]) as archive:
        assert not any(b"swordfish" in archive.read(name) for name in archive.namelist())


def test_the_worked_formulas_are_plain(issued):
    book = openpyxl.load_workbook(issued["practice"])
    assert {step: values(book, name)[0][-1] for step, name in NAMES.items()} == {
        "distance": "=SQRT(SUMXMY2(Data!$B9:$C9,Data!$B$16:$C$16))",
        "k_distance": "=SMALL(Distances!B9:I9,k_neighbors+1)",
        "neighbor": "=IF(AND($A9<>I$8,Distances!I9<='k-Distance'!$B9+allowance),1,0)",
        "reach": '=IF(COUNT(all_k_distance)<8,"waiting",MAX(Distances!I9,I$7))',
        "mean_reach": '=IF(COUNT(all_k_distance)<8,"waiting",SUMPRODUCT(Neighbors!B9:I9,B9:I9)/SUM(Neighbors!B9:I9))',
        "lrd": '=IF(COUNT(all_k_distance)<8,"waiting",1/Reachability!R9)',
        "neighbor_lrd": '=IF(COUNT(all_lrd)<8,"waiting",SUMPRODUCT(Neighbors!B9:I9,B$19:I$19)/SUM(Neighbors!B9:I9))',
        "lof": '=IF(COUNT(all_lrd)<8,"waiting",B9/LRD!B9)',
    }


def test_only_practice_has_hints_and_checks(issued):
    for variant, wanted in (("practice", True), ("euclidean", False)):
        for sheet in openpyxl.load_workbook(issued[variant]).worksheets[1:7]:
            assert str(sheet["A5"].value).startswith("Hint:") == wanted
            assert bool(sheet.conditional_formatting) == wanted


@pytest.mark.parametrize("attempt", ["practice filled", "manhattan filled", "carried", "shown"])
def test_practice_ticks_right_answers(recalculated, attempt):
    assert {step: signs(recalculated, attempt, step) for step in NAMES} == {step: {"✓"} for step in NAMES}


@pytest.mark.parametrize(("mistake", "step"), CLASSIC.items())
def test_practice_crosses_a_mistake_where_it_is_made(recalculated, mistake, step):
    assert [each for each in NAMES if "✗" in signs(recalculated, mistake, each)] == [step]
    if step != "lof":
        assert signs(recalculated, mistake, "lof") == {"?"}


def test_practice_crosses_text_and_errors_and_passes_over_blanks(recalculated):
    assert recalculated("spoiled", "all_distance_verdict")[2] == ["✓", "✓", "✓", "✗", "✗", "✗", "", "✓"]
    assert [row[0] for row in recalculated("spoiled", "all_k_distance_verdict")] == [*"✓✓?✓✓✓✓✓"]


def test_a_students_name_stays_text(tmp_path):
    [path] = make_set(tmp_path, ["=1+1"])
    [[cell]] = cells(openpyxl.load_workbook(path), "student")
    assert (cell.value, cell.data_type) == ("=1+1", "s")
