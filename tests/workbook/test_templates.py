import re
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest

import lofsheet
from lofsheet.workbook.examples import DESCRIPTIONS, write_example
from tests.spreadsheets import Editor, Shown

TEMPLATES = Path(__file__).parents[2] / "templates"
REGENERATE = "run: python -m lofsheet.workbook.examples templates"
TUTORIAL = {
    "four-points": [0.875, 1.3333, 0.875, 3.7917],
    "six-points": [0.875, 1.3333, 0.875, 1.7778, 1.0625, 1.0625],
    "ten-points": [1, 0.902369, 1.085786, 1.172589, 1, 1.060660, 1.207107, 0.971405, 1.309858, 69.213663],
    "far-point": [0.9821, 1.0370, 73.3697, 0.9821],
}


def contents(path):
    """The sheets and names, with numbers rounded past the digits that processors disagree on."""
    with zipfile.ZipFile(path) as package:
        parts = [
            name
            for name in package.namelist()
            if re.search("worksheets/s|workbook.xml$|Strings|charts/", name)
        ]
        texts = {name: package.read(name).decode() for name in parts}
    return {
        name: re.sub(r"\d+\.\d{11,}", lambda match: f"{float(match[0]):.10g}", text)
        for name, text in texts.items()
    }


@pytest.mark.parametrize("name", DESCRIPTIONS)
def test_the_templates_have_not_drifted(tmp_path, name):
    write_example(name, tmp_path / "now.xlsx")
    now, committed = contents(tmp_path / "now.xlsx"), contents(TEMPLATES / f"{name}.xlsx")
    assert [part for part in now | committed if now.get(part) != committed.get(part)] == [], REGENERATE


def test_writing_twice_gives_the_same_bytes(tmp_path):
    for name in ("a.xlsx", "b.xlsx"):
        write_example("ten-points", tmp_path / name)
    assert (tmp_path / "a.xlsx").read_bytes() == (tmp_path / "b.xlsx").read_bytes()


@pytest.mark.parametrize("name", TUTORIAL)
@pytest.mark.parametrize("layout", ["lesson", "matrix"])
def test_the_examples_show_the_lessons_numbers(tmp_path, name, layout, engine):
    write_example(name, tmp_path / "a.xlsx", layout)
    outcome = lofsheet.verify(tmp_path / "a.xlsx", engine)
    assert (outcome.ok, outcome.outdated) == (True, 0)
    assert f"the {layout} workbook" in outcome.message
    assert outcome.values["lof"] == pytest.approx(TUTORIAL[name], abs=5e-5)


@pytest.mark.parametrize(
    ("name", "picks", "paths"),
    [
        ("four-points", [9, 9, 9], [9 / 4, 20 / 7, 5 / 2, 71 / 56]),
        ("six-points", [12, 7, 12], [1235 / 462, 101 / 30, 283 / 90, 19 / 6, 653 / 210, 1817 / 990]),
    ],
)
def test_compare_shows_who_each_method_picks(name, picks, paths, engine, tmp_path):
    lesson = TEMPLATES / f"{name}.xlsx"
    assert lofsheet.verify(lesson, engine).values["path"] == pytest.approx(paths, rel=1e-12)
    rows = openpyxl.load_workbook(lesson, data_only=True)["Compare"].iter_rows(values_only=True)
    assert next(list(row[2:5]) for row in rows if row[1] == "Picks") == picks
    write_example(name, tmp_path / "a.xlsx", "matrix")
    shown = Shown(tmp_path / "a.xlsx", engine)
    assert [shown[f"{method}_top_value"] for method in ("k_distance", "lof", "isolation")] == picks
    assert shown.filled("all_path") == pytest.approx(paths, rel=1e-12)
    assert ("disagree" in shown["verdict"]) == (len(set(picks)) > 1)


def test_the_exact_forest_is_live_for_unsorted_and_repeated_values(tmp_path):
    values = np.array([8, 1, 3, 3, -12, 3, 8, 2.5])
    write_example("four-points", path := tmp_path / "a.xlsx", "matrix")
    outcome = lofsheet.verify(Editor(path).paste(values[:, None]).save())
    assert outcome.values["isolation"] == pytest.approx(lofsheet.compare(values, k=2)["isolation"])


def test_a_stored_forest_is_marked_stale_by_an_edit_to_the_data(tmp_path):
    write_example("ten-points", path := tmp_path / "a.xlsx", "matrix")
    assert len(Shown(Editor(path).set(k_neighbors=3).save(), "ironcalc").filled("all_isolation")) == 10
    shown = Shown(Editor(path).put(0, 0, 0).save(), "ironcalc")
    assert shown["isolation_note"].startswith("STALE")
    assert shown.filled("all_isolation") == []
