"""What comes out of marking besides the marks: feedback workbooks, the summary, and files for the platforms."""

import csv
import re
import shutil
import zipfile

import numpy as np
import openpyxl
import pytest

import lofsheet
from lofsheet.classroom import marking
from lofsheet.classroom.roster import Student
from lofsheet.errors import InputError
from tests.classroom.students import answers_for, make_set, mark, typed

CLASS = [
    Student("Ada Lovelace", "007", "ada@example.org"),
    Student("Alan Turing", "102", "", "102"),
    Student("Emmy Noether", "103"),
    Student("Kurt Gödel", "104"),
    Student("Sophie Germain", "105"),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Ada is right, Alan takes MIN, Emmy does so twice, Kurt sends Ada's file and Sophie sends none."""
    folder = tmp_path_factory.mktemp("class")
    ada, alan, emmy, _, _ = make_set(folder / "set", CLASS)
    (folder / "in").mkdir()
    books = {"a": typed(ada), "Kurt Gödel": typed(ada), "b": typed(alan, mistakes=["min"])}
    books |= {name: typed(emmy, mistakes=["min"]) for name in "cd"}
    books["d"]["LOF"]["C10"], books["d"]["Questions"]["B5"] = "@SUM(A1)", "'=1+1"
    for name, book in books.items():
        book.save(folder / "in" / f"{name}.xlsx")
    uploads = {name: folder / f"{name}.csv" for name in ("moodle", "canvas")}
    key = folder / "set" / "key.xlsx"
    marking.mark(
        [folder / "in"], key, folder / "marks.xlsx", force=False, feedback=folder / "back", uploads=uploads
    )
    return folder


def text_of(sheet):
    return " ".join(str(cell) for row in sheet.values for cell in row if cell is not None)


def test_everybody_with_a_mark_gets_a_workbook_and_nobody_else(folder):
    assert sorted(path.stem for path in (folder / "back").iterdir()) == [
        "Ada-Lovelace-007-feedback",
        "Alan-Turing-102-feedback",
        "Emmy-Noether-103-feedback",
        "Emmy-Noether-103-feedback-2",
        "Kurt-Gödel-104-feedback",
    ]


def test_the_first_wrong_cell_is_explained_in_the_students_numbers(folder):
    issued = openpyxl.load_workbook(folder / "in" / "b.xlsx")
    text = text_of(openpyxl.load_workbook(folder / "back" / "Alan-Turing-102-feedback.xlsx")["Feedback"])
    true = answers_for(issued)
    assert "In your workbook, Reachability!B10 is" in text
    assert "It looks as if you took MIN for MAX" in text
    shown = re.search(
        r"From B to A: the distance is (\S+) and A's k-distance is (\S+)\. The larger is (\S+)\.", text
    )
    expected = true["distance"][1][0], true["k_distance"][0][0], true["reach"][1][0]
    assert [*map(float, shown.groups())] == pytest.approx(expected, abs=0.0005)


def test_their_answers_stand_beside_the_right_ones(folder):
    issued = openpyxl.load_workbook(folder / "in" / "b.xlsx")
    sheet = openpyxl.load_workbook(folder / "back" / "Alan-Turing-102-feedback.xlsx")["Your answers"]
    top = next(cell.row for cell in sheet["A"] if cell.value == "Step 2. Reachability") + 4
    rows = [*sheet.iter_rows(min_row=top, max_row=top + 6)]
    theirs, right = (np.array(answers_for(issued, mistakes=each)["reach"])[1:] for each in (["min"], []))
    np.testing.assert_allclose([[cell.value for cell in row[1:9]] for row in rows], theirs)
    np.testing.assert_allclose([[cell.value for cell in row[10:18]] for row in rows], right)
    wrong = ~np.isclose(theirs, right) & ~np.eye(8, dtype=bool)[1:]
    assert [[cell.font.b for cell in row[1:9]] for row in rows] == wrong.tolist()


def test_the_solution_is_a_lesson_that_recalculates_to_the_right_scores(folder, engine):
    check = lofsheet.verify(folder / "back" / "Alan-Turing-102-feedback.xlsx", engine=engine)
    assert check.ok
    expected = answers_for(openpyxl.load_workbook(folder / "in" / "b.xlsx"))["lof"]
    np.testing.assert_allclose(check.values["lof"], np.ravel(expected))


def test_feedback_names_no_classmate_and_keeps_text_as_text(folder):
    with zipfile.ZipFile(folder / "back" / "Kurt-Gödel-104-feedback.xlsx") as archive:
        assert not any(b"Lovelace" in archive.read(name) for name in archive.namelist())
    book = openpyxl.load_workbook(folder / "back" / "Emmy-Noether-103-feedback-2.xlsx")
    assert "@SUM(A1)" in text_of(book["Your answers"])
    assert "f" not in {cell.data_type for sheet in book.worksheets[:2] for row in sheet.rows for cell in row}


def test_the_summary_counts_each_student_once(folder):
    rows = [*openpyxl.load_workbook(folder / "marks.xlsx")["Summary"].values]
    assert ("Reachability: took MIN for MAX", 2, "Alan Turing (102) and Emmy Noether (103)") in rows
    assert ("Reachability", round(15 / 4, 1), 15) in rows


def test_the_gradebook_has_id_name_and_email_as_text(folder):
    header, first, *_ = openpyxl.load_workbook(folder / "marks.xlsx")["Marks"].values
    line = dict(zip(header, first, strict=True))
    assert (line["id"], line["name"], line["email"]) == ("007", "Ada Lovelace", "ada@example.org")


def test_the_platforms_get_one_line_for_each_student_whose_mark_is_settled(folder):
    moodle, canvas = (
        [*csv.reader((folder / f"{name}.csv").read_text("utf-8").splitlines())]
        for name in ("moodle", "canvas")
    )
    assert moodle[:2] == [
        ["id", "name", "email", "mark", "feedback"],
        ["007", "Ada Lovelace", "ada@example.org", "100", "Every step is right."],
    ]
    assert [row[0] for row in moodle[2:]] == ["102"]
    assert canvas == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "LOF homework"],
        ["Points Possible", "", "", "", "", "100"],
        ["Ada Lovelace", "", "007", "ada@example.org", "", "100"],
        ["Alan Turing", "102", "", "", "", moodle[2][3]],
    ]


def test_our_own_output_is_not_marked_the_next_time(folder, tmp_path):
    lines = mark([folder], folder / "set" / "key.xlsx", tmp_path / "marks.csv")
    assert "unreadable" not in {line["status"] for line in lines}


def test_feedback_replaces_only_feedback_and_only_by_force(folder, tmp_path):
    def run(**options):
        work, key = folder / "in" / "a.xlsx", folder / "set" / "key.xlsx"
        marking.mark([work], key, tmp_path / "marks.csv", feedback=tmp_path / "back", **options)
        (tmp_path / "marks.csv").unlink()

    run(force=False)
    with pytest.raises(InputError, match="--force"):
        run(force=False)
    assert not (tmp_path / "marks.csv").exists()
    run(force=True)
    [path] = (tmp_path / "back").iterdir()
    path.write_text("mine")
    with pytest.raises(InputError, match="never replaced"):
        run(force=True)
    assert path.read_text() == "mine"


def test_marking_again_leaves_no_feedback_on_a_discarded_duplicate(folder, tmp_path):
    back = shutil.copytree(folder / "back", tmp_path / "back")
    before = {path.name for path in back.iterdir()}
    mark([folder / "in" / "c.xlsx"], folder / "set" / "key.xlsx", tmp_path / "marks.csv", feedback=back)
    assert {path.name for path in back.iterdir()} == before - {"Emmy-Noether-103-feedback-2.xlsx"}
