from pathlib import Path

import numpy as np
import openpyxl
import pytest

from lofsheet.classroom import handout
from lofsheet.classroom.key import read_key
from lofsheet.errors import InputError
from tests.classroom.students import answers_for, make_set, values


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
    monkeypatch.setattr(handout, "make_points", lambda *_: np.ones((8, 2)))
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

    monkeypatch.setattr(handout, "write_key", no_space)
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
