"""Exercises worked in an open LibreOffice, which follows edits from the stored values and recalculates no more."""

import openpyxl
import pytest

from tests.classroom.students import NAMES, answers_for, inputs, make_set, mark, replies
from tests.spreadsheets import Shown

SETS = {
    "euclidean": {"practice": True},
    "manhattan": {"metric": "manhattan", "ties": True, "practice": True},
    "homework": {},
    "chebyshev": {"metric": "chebyshev", "ties": True, "columns": 3, "k": 3, "practice": True},
}
FILL_DOWN = [["fill down", name, 0, 0, None] for name in NAMES.values()]
MATRICES = ("all_distance", "all_neighbor", "all_reach", "all_lrd_across")
INSERT_ABOVE = [["insert", name, -2, 0, None] for name in ("points", "all_k_distance", "all_reach")]
INSERT_INSIDE = [
    *(["insert", name, row, 0, None] for row, name in enumerate(["points", *NAMES.values()][:7], 1)),
    *(["insert column", name, 0, 1, None] for name in MATRICES),
]


def typing(path, steps=NAMES, **how):
    work = answers_for(openpyxl.load_workbook(path), keep=lambda number: round(number, 3), **how)
    return [
        ["type", NAMES[step], row, column, number]
        for step in steps
        for row, numbers in list(enumerate(work[step]))[1:]
        for column, number in enumerate(numbers)
    ]


@pytest.fixture(scope="module")
def worked(edit_in_libreoffice, tmp_path_factory):
    """A function from a set's name and an attempt's to the saved file and its line in the gradebook."""
    folders = {name: tmp_path_factory.mktemp(name) for name in SETS}
    jobs = []
    for name, folder in folders.items():
        [path] = make_set(folder, 1, **SETS[name])
        attempts = {"filled": FILL_DOWN, "typed": typing(path)}
        if name == "euclidean":
            attempts |= {
                "two steps": typing(path, ["distance", "k_distance"]),
                "backwards": typing(path, reversed(NAMES)),
                "filled backwards": FILL_DOWN[::-1],
                "mistaken": typing(path, mistakes=["own"]),
                "corrected": typing(path, mistakes=["own"]) + typing(path),
                "inserted": INSERT_ABOVE + FILL_DOWN + INSERT_INSIDE,
            }
        said = replies(*inputs(openpyxl.load_workbook(path)))
        answering = [["type", cell, 0, 0, answer] for cell, answer in said.items()]
        jobs += [(path, edits + answering, folder / f"{attempt}.xlsx") for attempt, edits in attempts.items()]
    edit_in_libreoffice(jobs)

    def result(name, attempt):
        path = folders[name] / f"{attempt}.xlsx"
        [line] = mark([path], folders[name] / "key.xlsx", folders[name] / "marks.csv")
        return Shown(path), line

    return result


def verdicts(shown):
    return {step: {*shown.cells[f"all_{step}_verdict"].flat} for step in NAMES}


@pytest.mark.parametrize(
    ("name", "attempt"),
    [
        *(
            (name, attempt)
            for name in SETS
            for attempt in ("filled", "typed")
            if (name, attempt) != ("homework", "filled")
        ),
        *(("euclidean", attempt) for attempt in ("backwards", "filled backwards", "corrected")),
    ],
)
def test_right_work_gets_every_tick_and_every_mark(worked, name, attempt):
    shown, line = worked(name, attempt)
    assert (line["mark"], line["status"]) == ("100.0", "marked")
    assert not any("waiting" in shown.filled(each) for each in NAMES.values())
    assert not SETS[name].get("practice") or verdicts(shown) == {step: {"✓"} for step in NAMES}


def test_the_worked_row_goes_on_as_far_as_it_can(worked):
    shown, line = worked("euclidean", "two steps")
    assert [step for step, name in NAMES.items() if "waiting" in shown.filled(name)] == [*NAMES][-2:]
    assert line["mark"] == "40.0"  # 15 are for the questions


def test_a_mistake_is_crossed_where_it_is_made(worked):
    shown, line = worked("euclidean", "mistaken")
    assert [step for step, signs in verdicts(shown).items() if "✗" in signs] == ["reach"]
    assert (line["reach"], line["lof"]) == ("0.0", "10.0")


def test_dragging_the_worked_rows_of_homework_earns_next_to_nothing(worked):
    _, line = worked("homework", "filled")
    assert float(line["mark"]) - float(line["questions"]) < 5


def test_inserted_rows_and_columns_cost_nothing(worked):
    _, line = worked("euclidean", "inserted")
    assert (line["mark"], line["status"]) == ("100.0", "marked")
