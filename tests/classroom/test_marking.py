"""Whole submissions, from their files to the gradebook."""

import re
import shutil
import zipfile
from functools import partial
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from openpyxl.utils import column_index_from_string, get_column_letter

from lofsheet.classroom import issuing, marking
from lofsheet.classroom.key import read_key
from lofsheet.errors import InputError
from lofsheet.verification.engines import resave_with_libreoffice
from tests.classroom.students import (
    NAMES,
    answers_for,
    cells,
    filled_down,
    make_set,
    mark,
    reply,
    type_in,
    typed,
    values,
    with_formulas,
)


def mistaken(path, mistake):
    """Wrong steps, and right answers to the questions."""
    return reply(typed(path, mistakes=[mistake]))


CLASS = ["Ada Lovelace", "Alan Turing", "Emmy Noether", "Lovelace"]
ATTEMPTS = {
    "formulas": (with_formulas, 100, "Every step is right"),
    "dragged": (filled_down, 0, "the same numbers are repeated"),
    "numbers": (lambda path: typed(path, keep=lambda number: round(number, 3)), 100, "Every step is right"),
    "text": (
        lambda path: typed(path, lambda number: f"{number:.3f}".replace(".", ",")),
        100,
        "Every step is right",
    ),
    "untouched": (openpyxl.load_workbook, 0, "Nothing is filled in"),
    "ones": (lambda path: typed(path, lambda _: 1), 15, "the same numbers are repeated"),
    "self": (partial(mistaken, mistake="self"), 75, "counted the point as its own neighbor"),
    "min": (partial(mistaken, mistake="min"), 70, "took MIN for MAX"),
    "invert": (partial(mistaken, mistake="invert"), 80, "forgot to invert the mean"),
    "ratio": (partial(mistaken, mistake="ratio"), 75, "the ratio upside down"),
}


@pytest.fixture(scope="module")
def issued(tmp_path_factory):
    return make_set(tmp_path_factory.mktemp("set"), CLASS)


@pytest.fixture(scope="module")
def key(issued):
    return issued[0].parents[1] / "key.xlsx"


@pytest.fixture
def marked(key, tmp_path):
    """Marks whatever the test has put in its folder, and gives the lines that have a file."""
    return lambda: [line for line in mark([tmp_path], key, tmp_path / "marks.csv") if line["file"]]


def outcome(line):
    return line["student"], line["mark"] and float(line["mark"]), line["status"]


@pytest.mark.parametrize("program", ["openpyxl", "xlsx", "ods"])
def test_every_kind_of_attempt_gets_its_marks_and_feedback(request, issued, key, tmp_path, program):
    files = [tmp_path / f"{name}.xlsx" for name in ATTEMPTS]
    for file, (attempt, _, _) in zip(files, ATTEMPTS.values(), strict=True):
        attempt(issued[0]).save(file)
    if program != "openpyxl":
        request.getfixturevalue("libreoffice")
        key, *files = resave_with_libreoffice([key, *files], tmp_path / "saved", program)
    lines = {Path(line["file"]).stem: line for line in mark(files, key, tmp_path / "marks.csv")}
    for name, (_, expected, words) in ATTEMPTS.items():
        assert outcome(lines[name]) == ("Ada Lovelace", expected, "duplicate"), name
        assert words in lines[name]["feedback"]


def test_files_as_issued_get_nothing(issued, key, tmp_path):
    shutil.copytree(issued[0].parent, tmp_path / "in")
    lines = mark([tmp_path], key, tmp_path / "marks.csv")
    assert [outcome(line) for line in lines] == [(name, 0, "marked") for name in CLASS]


def test_the_lecturers_blank_copy_is_no_submission_and_earns_no_solution(key, tmp_path):
    lines = mark([key.parent], key, tmp_path / "marks.csv", feedback=tmp_path / "back")
    assert [outcome(line) for line in lines] == [(name, "", "missing") for name in CLASS]
    assert not (tmp_path / "back").exists()


def test_a_formula_that_cannot_be_recalculated_gives_no_mark_rather_than_a_wrong_one(
    issued, tmp_path, marked
):
    book = with_formulas(issued[0])
    book["k-Distance"]["B10"] = "=_xlfn.SOMETHING_NEWER(Distances!B10:I10)"
    book.save(tmp_path / issued[0].name)
    [line] = marked()
    assert outcome(line) == ("Ada Lovelace", "", "unreadable")
    assert "Open it and save it again" in line["feedback"]


def test_a_fifth_of_the_marks_is_mentioned_only_to_somebody_who_got_it(issued, tmp_path, marked):
    for path in issued:
        filled_down(path).save(tmp_path / path.name)
    assert [(line["mark"], "20%" in line["feedback"]) for line in marked()] == [("0.0", False)] * len(issued)


def test_a_wrong_formula_is_located_and_followed_through(issued, tmp_path, marked):
    book = with_formulas(issued[0])
    book["k-Distance"]["B12"] = 50
    book.save(tmp_path / "work.xlsx")
    [line] = marked()
    assert (line["lof"], line["k_distance"], line["first_wrong_cell"]) == (
        "10.0",
        "8.57",
        "'k-Distance'!B12",
    )
    assert "wrong for D ('k-Distance'!B12 is 50, not " in line["feedback"]
    assert "kept their marks. Final scores: not right for " in line["feedback"]


@pytest.mark.parametrize("allowance", ["+allowance", ""])
def test_rounded_k_distances_get_full_marks_only_if_no_neighbor_is_lost(issued, tmp_path, marked, allowance):
    book = with_formulas(issued[0], allowance)
    type_in(book, {"k_distance": answers_for(book)["k_distance"]}, lambda number: round(number, 3))
    book.save(tmp_path / "work.xlsx")
    [line] = marked()
    assert (line["mark"] == "100.0") == (line["final_scores"] == "15.0") == bool(allowance)
    assert ("Every step is right" if allowance else "left out the neighbor that lies at") in line["feedback"]


def test_random_distances_under_right_formulas_earn_less_than_the_distances_alone(issued, tmp_path, marked):
    invented = np.random.default_rng(0).uniform(1, 30, (8, 8)).round(3) * (1 - np.eye(8))
    type_in(with_formulas(issued[0]), {"distance": invented.tolist()}).save(tmp_path / "work.xlsx")
    [line] = marked()
    assert 0 < float(line["mark"]) - float(line["questions"]) < 15
    assert "Most numbers in Distance cannot be traced" in line["feedback"]


def insert_lines(book, row, column):
    """Insert a row and a column in every sheet, and move the names as a spreadsheet program does."""

    def moved(match):
        left, top = column_index_from_string(match[1]), int(match[2])
        return f"${get_column_letter(left + (left >= column))}${top + (top >= row)}"

    for sheet in book:
        sheet.merged_cells.ranges.clear()
        sheet.insert_rows(row)
        sheet.insert_cols(column)
    for scope in (book, *book):
        for name in scope.defined_names.values():
            name.value = re.sub(r"\$([A-Z]+)\$(\d+)", moved, name.value)


def test_rows_and_columns_inserted_above_and_inside_the_tables(issued, tmp_path, marked):
    book = type_in(openpyxl.load_workbook(issued[0], data_only=True), answers_for(typed(issued[0])))
    reply(book)
    book["LOF"]["C15"] = 9
    insert_lines(book, row=11, column=3)
    insert_lines(book, row=1, column=1)
    book["Distances"]["C12"] = "my own notes"
    book.save(tmp_path / "work.xlsx")
    [line] = marked()
    assert (line["mark"], line["status"], line["first_wrong_cell"]) == ("96.4", "marked", "LOF!E17")


def test_sorted_rows_are_matched_by_their_labels(issued, tmp_path, marked):
    book = typed(issued[0])
    for upper, lower in zip(book["LOF"][10], book["LOF"][16], strict=True):
        upper.value, lower.value = lower.value, upper.value
    book.save(tmp_path / "work.xlsx")
    assert outcome(*marked()) == ("Ada Lovelace", 100, "marked")


def test_a_deleted_sheet_loses_its_own_marks(issued, tmp_path, marked):
    book = typed(issued[0])
    del book["LOF"]
    book.save(tmp_path / "work.xlsx")
    [line] = marked()
    assert line["mark"] == "70.0"
    assert "Deleted from the workbook" in line["feedback"]


@pytest.mark.parametrize(
    ("name", "value", "lost"), [("points", 40, "distance"), ("k_neighbors", 3, "k_distance")]
)
def test_changed_inputs_are_marked_against_the_key(issued, tmp_path, marked, name, value, lost):
    book = with_formulas(issued[0])
    cells(book, name)[-1][0].value = value
    book.save(tmp_path / "work.xlsx")
    [line] = marked()
    assert (line["status"], line[lost], line["lof"]) == ("changed inputs", "0.0", "10.0")


def renamed(book, name):
    cells(book, "student")[0][0].value = name
    return book


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("Alan-Turing.xlsx", "Ada Lovelace"),
        ("work.xlsx", "alan turing"),
        ("Alan-Turing.xlsx", "Alan Turing"),
        ("Alan Turing_4711_assignsubmission_file/Ada-Lovelace.xlsx", "Ada Lovelace"),
        ("Alan Turing_4711_assignsubmission_file_Ada-Lovelace.xlsx", "Ada Lovelace"),
        ("turingalan_LATE_4711_90210_Ada-Lovelace-1.xlsx", "Ada Lovelace"),
        ("Turing, Alan/Submission attachment(s)/work.xlsx", "Ada Lovelace"),
    ],
)
def test_somebody_elses_file_gets_nothing_and_costs_its_owner_nothing(issued, tmp_path, marked, path, name):
    typed(issued[0]).save(tmp_path / "Ada Lovelace final (2).xlsx")
    (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
    renamed(typed(issued[0]), name).save(tmp_path / path)
    ada, alan = marked()
    assert [outcome(ada), outcome(alan)] == [
        ("Ada Lovelace", 100, "marked"),
        ("Alan Turing", 0, "somebody else's"),
    ]
    assert "data of Ada Lovelace" in alan["feedback"]


NAMESAKES = [
    "Wei Wang",
    "Wei Wang (2)",
    "Ann Lee (70001)",
    "Mary Ann Lee (70002)",
    "Jordan",
    "Al Jordan",
    "???",
]


@pytest.fixture(scope="module")
def namesakes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("namesakes")
    make_set(folder, NAMESAKES)
    return {
        each.student.title: folder / "students" / each.file_name for each in read_key(folder / "key.xlsx")
    }


@pytest.mark.parametrize(
    ("student", "path", "name"),
    [
        ("Al Jordan", "Jordan.xlsx", "Jordan"),
        ("Wei Wang", "Wei-Wang (2).xlsx", "Wei Wang"),
        ("Wei Wang (2)", "Wei Wang_4711_assignsubmission_file/Wei Wang.xlsx", "Wei Wang"),
        ("Mary Ann Lee (70002)", "Ann Lee.xlsx", "Ann Lee"),
        ("Mary Ann Lee (70002)", "leemaryann_70001_90210_work.xlsx", "Mary"),
        ("Al Jordan", "Al Jordan (with help from Ann Lee).xlsx", "Al Jordan"),
        ("Al Jordan", "Al Jordan_70001_assignsubmission_file/checked by Ann Lee.xlsx", "Al Jordan"),
        ("Al Jordan", "work.xlsx", None),
        ("Al Jordan", "Participant_70001_assignsubmission_file/work.xlsx", "Al Jordan"),
        ("Al Jordan", "Participant_70001_assignsubmission_file_work.xlsx", "Al Jordan"),
        ("Al Jordan", "jordanalbert_70001_90210_work.xlsx", "Al Jordan"),
        ("Al Jordan", "jordanalbert_LATE_4711_70002_work.xlsx", "Al Jordan"),
    ],
)
def test_honest_students_are_not_accused(namesakes, tmp_path, student, path, name):
    (tmp_path / path).parent.mkdir(exist_ok=True)
    renamed(typed(namesakes[student]), name).save(tmp_path / path)
    lines = mark([tmp_path], namesakes[student].parents[1] / "key.xlsx", tmp_path / "marks.csv")
    assert [outcome(line) for line in lines if line["file"]] == [(student, 100, "marked")]


def test_an_id_that_a_student_put_in_the_files_name_still_counts(namesakes, tmp_path):
    typed(namesakes["Al Jordan"]).save(tmp_path / "Participant_4711_assignsubmission_file_70001.xlsx")
    lines = mark([tmp_path], namesakes["Al Jordan"].parents[1] / "key.xlsx", tmp_path / "marks.csv")
    assert [outcome(line) for line in lines if line["file"]] == [("Ann Lee (70001)", 0, "somebody else's")]


def test_moodles_online_text_is_no_submission(issued, tmp_path, marked):
    typed(issued[0]).save(tmp_path / "work.xlsx")
    (tmp_path / "Ada Lovelace_7_assignsubmission_onlinetext").mkdir()
    for name in (
        "",
        "Ada Lovelace_7_assignsubmission_onlinetext/",
        "Alan Turing_8_assignsubmission_onlinetext_",
    ):
        (tmp_path / f"{name}onlinetext.html").write_text("<p>See the file.</p>")
    assert outcome(*marked()) == ("Ada Lovelace", 100, "marked")


def test_a_groups_folder_accuses_nobody(issued, tmp_path, marked):
    (tmp_path / "Tutor Lovelace").mkdir()
    for path in issued[:3]:
        typed(path).save(tmp_path / "Tutor Lovelace" / path.name)
    assert [outcome(line) for line in marked()] == [(name, 100, "marked") for name in CLASS[:3]]


@pytest.mark.parametrize("pattern", ["*", "*/*.xlsx"])
def test_folders_still_say_who_sent_a_file_when_a_shell_lists_them(issued, key, tmp_path, pattern):
    for name in CLASS[:2]:
        (tmp_path / name).mkdir()
        typed(issued[0]).save(tmp_path / name / "work.xlsx")
    lines = mark([*tmp_path.glob(pattern)], key, tmp_path / "marks.csv")
    assert [line["status"] for line in lines[:2]] == ["marked", "somebody else's"]


def test_the_lecturers_own_files_among_the_submissions_are_passed_over(issued, key, tmp_path):
    typed(issued[0]).save(tmp_path / "work.xlsx")
    marking.mark([tmp_path], key, tmp_path / "first.xlsx", force=False)
    mark([tmp_path], key, tmp_path / "second.csv")
    (tmp_path / "saved by Excel.csv").write_text((tmp_path / "second.csv").read_text("utf-8"), "utf-8-sig")
    lines = mark([tmp_path, key.parent], key, tmp_path / "marks.csv")
    missing = [(name, "", "missing") for name in CLASS[1:]]
    assert [outcome(line) for line in lines] == [(CLASS[0], 100, "marked"), *missing]


def test_a_slip_that_happens_to_give_a_classmates_distances_is_no_copying(tmp_path, monkeypatch):
    tables = iter([[1, 2, 4, 8, 30], [1, 2, 4, 8, 36]])
    monkeypatch.setattr(issuing, "make_points", lambda *_: np.array(next(tables), dtype=float)[:, None])
    first, second = make_set(tmp_path, 2, points=5, columns=1)
    misread = answers_for(openpyxl.load_workbook(second))
    type_in(openpyxl.load_workbook(first), misread).save(tmp_path / "work.xlsx")
    line, _ = mark([tmp_path / "work.xlsx"], tmp_path / "key.xlsx", tmp_path / "marks.csv")
    assert (line["student"], line["lof"], line["status"]) == ("student-001", "10.0", "marked")


def test_somebody_elses_numbers_in_ones_own_file(issued, tmp_path, marked):
    copied = answers_for(openpyxl.load_workbook(issued[0]))
    type_in(openpyxl.load_workbook(issued[1]), copied).save(tmp_path / "work.xlsx")
    assert outcome(*marked()) == ("Alan Turing", 0, "somebody else's")


def test_somebody_elses_formulas_over_ones_own_data(issued, tmp_path, marked):
    book = renamed(with_formulas(issued[0]), "Alan Turing")
    for name, answer in answers_for(openpyxl.load_workbook(issued[1])).items():
        for cell, number in zip(cells(book, NAMES[name])[0], answer[0], strict=True):
            cell.value = number
    for row, own in zip(
        cells(book, "points"), values(openpyxl.load_workbook(issued[1]), "points"), strict=True
    ):
        row[0].value, row[1].value = own
    reply(book).save(tmp_path / "work.xlsx")
    [line] = marked()
    assert outcome(line) == ("Alan Turing", 100, "somebody else's")
    assert "made for Ada Lovelace" in line["feedback"]


def test_last_years_exercise_is_not_marked(tmp_path_factory, tmp_path, marked):
    [old] = make_set(tmp_path_factory.mktemp("old"), CLASS[:1], seed="last year")
    typed(old).save(tmp_path / "work.xlsx")
    assert outcome(*marked()) == ("Ada Lovelace", "", "another set")


def test_bad_files_get_a_line_each_and_the_rest_are_marked(issued, key, tmp_path):
    (tmp_path / "late" / "later").mkdir(parents=True)
    typed(issued[0]).save(tmp_path / "late" / "later" / "homework.XLSX")
    whole = issued[1].read_bytes()
    junk = {
        "Alan-Turing.xlsx": (whole[: len(whole) // 2], "damaged"),
        "empty.xlsx": (b"", "empty"),
        "essay.pdf": (b"%PDF-1.7", "not an .xlsx or .ods"),
        "locked.xlsx": (
            bytes.fromhex("d0cf11e0a1b11ae1") + "EncryptedPackage".encode("utf-16-le"),
            "password",
        ),
        "~$homework.xlsx": (b"lock", None),
        ".DS_Store": (b"litter", None),
    }
    for name, (data, _) in junk.items():
        (tmp_path / name).write_bytes(data)
    openpyxl.Workbook().save(tmp_path / "budget.xlsx")
    with zipfile.ZipFile(
        shutil.copy(issued[2], tmp_path / "huge.xlsx"), "a", zipfile.ZIP_DEFLATED
    ) as archive:
        archive.writestr("xl/media/picture.bmp", bytes(31 * 10**6))
    causes = {name: cause for name, (_, cause) in junk.items() if cause}
    causes |= {"budget.xlsx": "not an exercise", "huge.xlsx": "the limit is 30 MB"}

    lines = mark([tmp_path, tmp_path / "late"], key, tmp_path / "marks.csv")
    assert [outcome(line) for line in lines[:4]] == [
        ("Ada Lovelace", 100, "marked"),
        ("Alan Turing", "", "unreadable"),
        ("Emmy Noether", "", "missing"),
        ("Lovelace", "", "missing"),
    ]
    said = {Path(line["file"]).name: line["feedback"] for line in lines if line["status"] == "unreadable"}
    assert said.keys() == causes.keys()
    assert all(cause in said[name] for name, cause in causes.items()), said


def test_students_text_stays_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    [issued] = make_set(tmp_path / "set", ["=1+1"])
    book = typed(issued)
    book["LOF"]["C10"] = "@SUM(A1)"
    book.save("+work.xlsx")
    files, key = [Path("+work.xlsx")], tmp_path / "set" / "key.xlsx"
    [line] = mark(files, key, Path("marks.csv"))
    assert (line["student"], line["file"]) == ("'=1+1", "'+work.xlsx")
    assert 'LOF!C10 is "@SUM(A1)"' in line["feedback"]
    marking.mark(files, key, Path("marks.xlsx"), force=False)
    header, row = openpyxl.load_workbook("marks.xlsx").active.rows
    assert [cell.value for cell in header] == [*line]
    assert [(cell.value, cell.data_type) for cell in row[:2]] == [("=1+1", "s"), (96.4, "n")]


def test_a_gradebook_replaces_only_a_gradebook_and_only_by_force(tmp_path):
    first, second = make_set(tmp_path, 2)
    key, marks, damaged = tmp_path / "key.xlsx", tmp_path / "marks.xlsx", tmp_path / "damaged.xlsx"
    damaged.write_text("all that is left")
    for paths, target in (([first], key), ([first], first), ([first], second), ([tmp_path], damaged)):
        with pytest.raises(InputError, match="never replaced"):
            marking.mark(paths, key, target, force=True)
    assert len(marking.mark([tmp_path], key, marks, force=False)) == 3
    with pytest.raises(InputError, match="already exists"):
        marking.mark([tmp_path], key, marks, force=False)
    assert len(marking.mark([tmp_path], key, marks, force=True)) == 3


@pytest.mark.parametrize(("version", "k_cell"), [("format_1", "k"), ("format_2", "k_neighbors")])
def test_the_files_of_each_format_are_still_marked(tmp_path, version, k_cell):
    saved = Path(__file__).with_name(version)
    book = (filled_down if version == "format_1" else with_formulas)(saved / "student-001.xlsx")
    book.save(tmp_path / "work.xlsx")
    [line] = mark([tmp_path / "work.xlsx"], saved / "key.xlsx", tmp_path / "marks.csv")
    assert outcome(line) == ("student-001", 100, "marked")
    cells(book, k_cell)[0][0].value = 3
    book.save(tmp_path / "work.xlsx")
    [line] = mark([tmp_path / "work.xlsx"], saved / "key.xlsx", tmp_path / "again.csv")
    assert line["status"] == "changed inputs"


FORMAT_1 = Path(__file__).with_name("format_1")


@pytest.mark.parametrize(
    ("how", "expected"),
    [
        ({"mistakes": ["self"]}, 90),
        ({"mistakes": ["own"]}, 80),
        ({"mistakes": ["ratio"]}, 90),
        ({"mistakes": ["sum"]}, 90),
        ({"change": {"distance": lambda p, o, _: (p * 37 + o * 11) % 23 + 1.5 if p != o else 0}}, 80),
    ],
)
def test_format_1_keeps_its_rubric(tmp_path, how, expected):
    typed(FORMAT_1 / "student-001.xlsx", **how).save(tmp_path / "work.xlsx")
    [line] = mark([tmp_path / "work.xlsx"], FORMAT_1 / "key.xlsx", tmp_path / "marks.csv")
    assert outcome(line) == ("student-001", expected, "marked")
    assert not {"final_scores", "questions"} & {*line}
