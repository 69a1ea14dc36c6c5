"""Marks for answers, over many students' data and without the files."""

import math
from itertools import pairwise

import numpy as np
import pytest

from lofsheet.classroom.assignment import Exercise
from lofsheet.classroom.datasets import make_points
from lofsheet.classroom.scoring import is_rounding_of, mark_answers
from lofsheet.classroom.submission import number_in
from tests.classroom.students import NAMES, answers, assignment

SETTINGS = [assignment(), assignment(metric="manhattan", k=3, ties=True), assignment(points=6, columns=1)]
EXERCISES = [
    Exercise(each, "", "", make_points(each, str(number))) for each in SETTINGS for number in range(10)
]
CLASSIC = {"self": "k_distance", "own": "reach", "invert": "lrd", "ratio": "lof"}


def work(exercise, **how):
    steps = answers(exercise.points.tolist(), exercise.assignment.k, exercise.assignment.metric, **how)
    return {name: np.array(rows, dtype=float) for name, rows in steps.items()}


def losses(exercise, steps):
    marked = mark_answers(exercise, steps)
    return {each.task.name: each.task.marks - each.marks for each in marked if each.faulty.any()}


def total(exercise, steps):
    return sum(each.marks for each in mark_answers(exercise, steps))


@pytest.mark.parametrize("decimals", [2, 3, 4, 12])
def test_rounding_loses_nothing_whether_or_not_it_is_carried(decimals):
    for exercise in EXERCISES:
        shown = {name: rows.round(decimals) for name, rows in work(exercise).items()}
        assert total(exercise, shown) == 100
        assert total(exercise, work(exercise, keep=lambda number: round(number, decimals))) == 100


@pytest.mark.parametrize(
    ("answer", "exact", "accepted"),
    [
        *((answer, 5**0.5, True) for answer in (2.24, 2.23, 2.236, 2.2361)),
        *((answer, 5**0.5, False) for answer in (2, 2.2, 2.25, 2.22, 2.231, math.inf, math.nan)),
        (12.4, 12.369, True),
        (0.07, 0.0746, True),
        (0.071, 0.0746, False),
        (0.13, 0.125, True),
        (1, 1.02, False),
    ],
)
def test_what_counts_as_rounding(answer, exact, accepted):
    with np.errstate(invalid="ignore"):
        assert is_rounding_of(np.array(answer), np.array(exact)) == accepted


@pytest.mark.parametrize("decimals", [2, 12])
@pytest.mark.parametrize("worked_row_too", [True, False])
@pytest.mark.parametrize(("mistake", "step"), CLASSIC.items())
def test_a_classic_mistake_is_named_and_charged_once(mistake, step, worked_row_too, decimals):
    for exercise in EXERCISES:
        steps = work(exercise, mistakes=[mistake], keep=lambda number: round(number, decimals))
        for name, rows in () if worked_row_too else work(exercise).items():
            steps[name][0] = rows[0]
        assert [*losses(exercise, steps)] == [step]
        assert [each.task.name for each in mark_answers(exercise, steps) if each.mistaken.any()] == [step]


@pytest.mark.parametrize("step", NAMES)
def test_answers_that_are_three_percent_out_are_wrong(step):
    for exercise in EXERCISES:
        steps = work(exercise)
        steps[step][1:] *= 1.031416
        assert losses(exercise, steps)[step] >= (16 if step in ("distance", "reach") else 8)


def test_a_point_among_its_own_neighbors_is_named_even_with_the_right_k_distance():
    steps = work(EXERCISES[0])
    steps["neighbor"] += np.eye(8)
    assert [each.task.name for each in mark_answers(EXERCISES[0], steps) if each.mistaken.any()] == [
        "neighbor"
    ]


@pytest.mark.parametrize("step", NAMES)
def test_one_slip_costs_one_row_of_one_step(step):
    steps = work(EXERCISES[0])
    steps[step][3, 0] += 0.03
    assert losses(EXERCISES[0], steps) == {
        step: pytest.approx((20 if step in ("distance", "reach") else 10) / 7)
    }


def test_work_that_follows_from_wrong_distances_loses_only_the_distances():
    for exercise, other in pairwise(EXERCISES[:10]):
        assert losses(exercise, work(other)) == {"distance": 20}


@pytest.mark.parametrize("constant", [0, 1, 2, 0.5, math.inf])
def test_a_constant_typed_everywhere_earns_nothing(constant):
    for exercise in EXERCISES:
        steps = {name: np.full_like(rows, constant) for name, rows in work(exercise).items()}
        assert total(exercise, steps) == 0
        for name in ("distance", "neighbor", "reach"):
            np.fill_diagonal(steps[name], 0)
        assert total(exercise, steps) == 0


def test_cells_that_nothing_reads_may_be_blank():
    steps = work(EXERCISES[0])
    unused = steps["neighbor"] == 0
    steps["reach"][unused] = steps["neighbor"][unused] = np.nan
    np.fill_diagonal(steps["distance"], np.nan)
    assert total(EXERCISES[0], steps) == 100


def test_a_skipped_step_loses_only_its_own_marks():
    steps = work(EXERCISES[0], mistakes=["self"])
    steps["reach"][1:] = np.nan
    assert losses(EXERCISES[0], steps) == {"k_distance": 10, "reach": 20}


@pytest.mark.parametrize(
    ("cell", "number"),
    [
        (" 2,236 ", 2.236),
        ("2.24", 2.24),
        (",5", 0.5),
        ("'3", 3),
        (True, 1),
        ("#DIV/0!", math.inf),
        ("nan", math.inf),
    ],
)
def test_numbers_typed_as_text(cell, number):
    assert number_in(cell) == number
