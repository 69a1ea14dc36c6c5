"""Workbooks as each format's release wrote them. Never write these files again."""

import shutil
from pathlib import Path

import pytest

import lofsheet
from tests.spreadsheets import Editor

SAMPLES = sorted(Path(__file__).parent.glob("format_*/*.xlsx"))
ROWS = {"matrix": 10, "neighbors": 12, "values": 12, "lesson": 10, "four": 4, "unscored": 7}
each_sample = pytest.mark.parametrize("path", SAMPLES, ids=lambda path: f"{path.parent.name}-{path.stem}")


@each_sample
def test_it_verifies(path):
    outcome = lofsheet.verify(path)
    assert (outcome.ok, outcome.outdated) == (True, 0), outcome.message


@each_sample
def test_a_wrong_score_is_still_caught(path, tmp_path):
    editor = Editor(shutil.copyfile(path, tmp_path / "a.xlsx"))
    assert lofsheet.verify(editor.put(1, 0, 77, "lof_scores").save()).mismatch.step == "LOF"


@each_sample
def test_it_can_be_built_again(path, tmp_path):
    again = lofsheet.analyze(path)
    assert len(again) == ROWS[path.stem.split("-")[0]]
    assert lofsheet.verify(again.to_excel(tmp_path / "a.xlsx")).ok


def test_k_is_still_live_under_its_name_of_format_1(tmp_path):
    editor = Editor(
        shutil.copyfile(Path(__file__).parent / "format_1" / "four-points.xlsx", tmp_path / "a.xlsx")
    )
    outcome = lofsheet.verify(editor.set(k=1).save())
    assert outcome.values["lof"] == pytest.approx([1, 1, 1, 6])
