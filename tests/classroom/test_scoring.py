"""Marks for answers, over many students' data and without the files."""

import math
from functools import partial
from itertools import combinations, pairwise

import numpy as np
import pytest

from lofsheet.classroom.answers import number_in
from lofsheet.classroom.assignment import Exercise
from lofsheet.classroom.datasets import make_points
from lofsheet.classroom.scoring import is_rounding_of, mark_answers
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


ROUNDINGS = {
    **{f"{places} decimals": partial(round, ndigits=places) for places in (2, 3, 4, 12)},
    **{f"cut to {places}": lambda x, by=10**places: math.floor(x * by + 1e-9) / by for places in (2, 3)},
    "3 figures": lambda number: float(f"{number:.3g}"),
}


@pytest.mark.parametrize("written", ["2 decimals", "3 decimals", "cut to 2", "12 decimals"])
@pytest.mark.parametrize("carried", ROUNDINGS)
def test_rounding_loses_nothing_whatever_is_carried_and_whatever_is_written(carried, written):
    for exercise in EXERCISES[::2]:
        steps = work(exercise, keep=ROUNDINGS[carried])
        steps = {name: np.vectorize(ROUNDINGS[written], [float])(rows) for name, rows in steps.items()}
        for name, rows in work(exercise).items():
            steps[name][0] = rows[0]
        assert losses(exercise, steps) == {}


def mean_ratio(steps):
    ratios = (steps["lrd"].T / steps["lrd"]).round(3) * steps["neighbor"]
    return ratios.sum(axis=1, keepdims=True) / steps["neighbor"].sum(axis=1, keepdims=True)


@pytest.mark.parametrize("decimals", [2, 3])
@pytest.mark.parametrize("route", [mean_ratio, lambda steps: steps["neighbor_lrd"] * steps["mean_reach"]])
def test_other_routes_to_the_lof_are_right_too(route, decimals):
    for exercise in EXERCISES:
        steps = work(exercise, keep=lambda number: round(number, decimals))
        assert losses(exercise, steps | {"lof": route(steps).round(decimals)}) == {}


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


@pytest.mark.parametrize("mistakes", [*combinations(CLASSIC, 2), tuple(CLASSIC)], ids="+".join)
def test_mistakes_together_are_each_named_and_charged(mistakes):
    for exercise in EXERCISES[10:20]:  # at k = 2, counting the point itself leaves "own" nothing to change
        steps, wanted = work(exercise, mistakes=mistakes), [CLASSIC[mistake] for mistake in mistakes]
        assert [*losses(exercise, steps)] == wanted
        assert [each.task.name for each in mark_answers(exercise, steps) if each.mistaken.any()] == wanted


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


def test_nor_does_the_worked_row_pasted_as_values_or_a_constant_with_an_exception():
    for exercise in EXERCISES:
        steps = work(exercise)
        assert total(exercise, {name: np.repeat(rows[:1], len(rows), 0) for name, rows in steps.items()}) == 0
        for rows in steps.values():
            rows[1:], rows[1, 0] = 1, 2
        assert total(exercise, steps) < 10


def test_rounding_to_one_decimal_is_wrong_but_is_not_taken_for_repetition():
    for exercise in EXERCISES:
        steps = {name: rows.round(1) for name, rows in work(exercise).items()}
        assert total(exercise, steps) < 100
        assert not any(each.is_filler for each in mark_answers(exercise, steps))


def test_real_work_follows_through_from_a_constant():
    steps = work(EXERCISES[0])
    steps["k_distance"][1:] = 2  # k itself
    steps["reach"] = np.maximum(steps["distance"], steps["k_distance"].T)
    lost = losses(EXERCISES[0], steps)
    assert (lost["k_distance"], "reach" in lost) == (10, False)


@pytest.mark.parametrize("cell", ["", "-", "n/a", 0])
def test_cells_that_nothing_reads_need_no_answer(cell):
    steps = work(EXERCISES[0])
    unused = steps["neighbor"] == 0
    steps["reach"][unused], steps["neighbor"][unused] = number_in(cell), np.nan
    for name in ("distance", "neighbor"):
        np.fill_diagonal(steps[name], number_in(cell))
    assert total(EXERCISES[0], steps) == 100


@pytest.mark.parametrize(("left_out", "slip"), [(np.tril, (2, 5)), (np.triu, (5, 2))])
def test_half_of_the_distances_is_enough(left_out, slip):
    steps = work(EXERCISES[0])
    steps["distance"][1:][left_out(np.ones((8, 8), dtype=bool))[1:]] = np.nan
    assert total(EXERCISES[0], steps) == 100
    steps["distance"][slip] += 1
    assert losses(EXERCISES[0], steps) == {"distance": pytest.approx(20 / 7)}
    steps["distance"][slip] = np.nan
    assert losses(EXERCISES[0], steps) == {"distance": pytest.approx(40 / 7)}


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
