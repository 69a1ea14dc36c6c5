import shutil
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from lofsheet.classroom import issuing
from lofsheet.classroom.key import read_key
from lofsheet.classroom.roster import Student, numbered_students
from lofsheet.errors import InputError
from tests.classroom.students import answers_for, filled_down, make_set, mark, typed, values


def contents(folder):
    return {path.relative_to(folder): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_the_same_seed_gives_the_same_bytes(tmp_path):
    make_set(tmp_path / "a")
    make_set(tmp_path / "b")
    assert contents(tmp_path / "a") == contents(tmp_path / "b")


def test_joining_leaving_and_reordering_change_nobody_else(tmp_path):
    ada, bob, _ = make_set(tmp_path / "a", ["Ada", "Bob", "Cy"])
    _, *again = make_set(tmp_path / "b", ["Bob", "Abe", "Ada"])
    assert [path.read_bytes() for path in again] == [ada.read_bytes(), bob.read_bytes()]
    assert values(openpyxl.load_workbook(ada), "points") != values(openpyxl.load_workbook(bob), "points")


def test_two_students_never_share_data(tmp_path, monkeypatch):
    monkeypatch.setattr(issuing, "make_points", lambda *_: np.ones((8, 2)))
    with pytest.raises(InputError, match="same data"):
        make_set(tmp_path)


def test_the_key_holds_the_seed_and_everybodys_answers(tmp_path):
    files = make_set(tmp_path, 2, seed="007")
    key = openpyxl.load_workbook(tmp_path / "key.xlsx")
    assert key.custom_doc_props["lofsheet class format"].value == "2"
    assert ["Seed", "007"] in values(key, "key_settings")
    header, *rows = key["Answers"].iter_rows(min_row=4, values_only=True)
    for file in files:
        expected = answers_for(openpyxl.load_workbook(file))
        lines = [dict(zip(header, row, strict=True)) for row in rows if row[0] == file.stem]
        np.testing.assert_allclose([[line["LOF"]] for line in lines], expected["lof"])
        np.testing.assert_allclose(
            [line["Reachability to B"] for line in lines], [row[1] for row in expected["reach"]]
        )


def test_a_sorted_key_still_reads_and_an_emptied_one_is_refused(tmp_path):
    make_set(tmp_path)
    before, key = read_key(tmp_path / "key.xlsx"), openpyxl.load_workbook(tmp_path / "key.xlsx")
    rows = list(key["Answers"].iter_rows(min_row=5))
    for row, moved in zip(rows, [[cell.value for cell in row] for row in reversed(rows)], strict=True):
        for cell, value in zip(row, moved, strict=True):
            cell.value = value
    key.save(tmp_path / "sorted.xlsx")
    assert [each.stamp for each in read_key(tmp_path / "sorted.xlsx")] == [each.stamp for each in before]
    key["Answers"]["C5"] = None
    key.save(tmp_path / "edited.xlsx")
    with pytest.raises(InputError, match="has been edited"):
        read_key(tmp_path / "edited.xlsx")


def test_a_key_from_a_later_release_is_refused(tmp_path):
    make_set(tmp_path, 1)
    key = openpyxl.load_workbook(tmp_path / "key.xlsx")
    key.custom_doc_props["lofsheet class format"].value = "3"
    key.save(tmp_path / "key.xlsx")
    with pytest.raises(InputError, match="later lofsheet"):
        read_key(tmp_path / "key.xlsx")


def test_a_set_is_replaced_only_by_force_and_then_wholly(tmp_path):
    make_set(tmp_path, ["Ada", "Bob"])
    (tmp_path / "students" / "notes.txt").write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(InputError, match="--force"):
        make_set(tmp_path, ["Cy"])
    assert contents(tmp_path) == before
    assert [path.name for path in make_set(tmp_path, ["Cy"], force=True)] == ["Cy.xlsx", "notes.txt"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["key.xlsx", "students"]


def test_force_never_deletes_a_workbook_that_the_key_does_not_list(tmp_path):
    make_set(tmp_path, 1)
    (tmp_path / "students" / "thesis.xlsx").write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(InputError, match=r"thesis\.xlsx"):
        make_set(tmp_path, 1, force=True)
    assert contents(tmp_path) == before


def test_a_full_disk_leaves_nothing_behind(tmp_path, monkeypatch):
    def no_space(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(issuing, "write_key", no_space)
    with pytest.raises(InputError, match="No space"):
        make_set(tmp_path / "term" / "week")
    assert not contents(tmp_path)


def test_a_failure_while_swapping_restores_the_old_set(tmp_path, monkeypatch):
    make_set(tmp_path)
    before, move = contents(tmp_path), Path.replace

    def locked(source, target):
        if source.name == "new-2":
            raise PermissionError(13, "Permission denied")
        return move(source, target)

    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(InputError, match="Close any"):
        make_set(tmp_path, seed="2", force=True)
    assert contents(tmp_path) == before


def test_drafts_are_written_in_a_folder_that_is_no_more_private_than_its_parent(tmp_path, monkeypatch):
    """On Windows a file keeps the permissions of the folder that it was made in."""
    modes, write_key = [], issuing.write_key

    def watched(exercises, path):
        modes.append(path.parent.stat().st_mode)
        write_key(exercises, path)

    monkeypatch.setattr(issuing, "write_key", watched)
    make_set(tmp_path, 1)
    assert modes == [(tmp_path / "students").stat().st_mode]


def test_a_late_student_changes_nobody_elses_workbook_and_loses_no_notes(tmp_path):
    ada, namesake = Student("Ada Lovelace", "1"), Student("ada lovelace")
    make_set(tmp_path / "late", [ada, "Alan Turing", "Ada Lovelace"])
    [early] = make_set(tmp_path / "early", ["Emmy Noether"])
    key, before = tmp_path / "late" / "key.xlsx", contents(tmp_path / "late")
    roster = [Student("Ada King", "1"), Student("Turing, Alan", "2"), Student("Ada Lovelace"), namesake]
    added, kept = issuing.add_students(key, [*roster, Student("Emmy Noether")])
    assert [each.student.name for each in added] == ["ada lovelace", "Emmy Noether"]
    after = contents(tmp_path / "late")
    assert kept.read_bytes() == before.pop(Path("key.xlsx"))
    assert before.items() <= after.items()
    assert after[Path("students", early.name)] == early.read_bytes()
    assert len({each.file_name.casefold() for each in read_key(key)}) == 5


def test_a_late_student_replaces_no_file(tmp_path):
    make_set(tmp_path, ["Ada"])
    (tmp_path / "students" / "Bob.xlsx").write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(InputError, match=r"Bob\.xlsx"):
        issuing.add_students(tmp_path / "key.xlsx", [Student("Bob")])
    assert contents(tmp_path) == before


@pytest.fixture
def old_key(tmp_path):
    return Path(shutil.copy(Path(__file__).with_name("format_1") / "key.xlsx", tmp_path))


def test_a_late_student_in_a_set_of_format_1_is_set_and_marked_like_the_rest(tmp_path, old_key):
    [late], _ = issuing.add_students(old_key, numbered_students(2))
    (tmp_path / "in").mkdir()
    typed(Path(__file__).with_name("format_1") / "student-001.xlsx", mistakes=["ratio"]).save(
        tmp_path / "in/a.xlsx"
    )
    filled_down(tmp_path / "students" / late.file_name).save(tmp_path / "in/b.xlsx")
    lines = mark([tmp_path / "in"], old_key, tmp_path / "marks.csv", feedback=tmp_path / "back")
    assert [(line["mark"], line["status"]) for line in lines] == [("90.0", "marked"), ("100.0", "marked")]


def test_the_old_way_to_add_a_student_cannot_change_everybodys_data(tmp_path, old_key):
    with pytest.raises(InputError, match="with --key"):
        make_set(tmp_path, 2, seed=read_key(old_key)[0].assignment.seed, force=True)
