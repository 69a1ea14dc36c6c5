"""Marks for answers, over many students' data and without the files."""

import math
from functools import partial
from itertools import combinations

import numpy as np
import pytest

from lofsheet.classroom.assignment import Exercise
from lofsheet.classroom.datasets import make_points
from lofsheet.classroom.roster import Student
from lofsheet.classroom.rounding import is_rounding_of
from lofsheet.classroom.step_marks import mark_steps
from lofsheet.classroom.submissions import number_in
from tests.classroom.class_marks import NAMED, assessed, class_marks, inputs, total, work
from tests.classroom.students import NAMES, answers, assignment, replies

SETTINGS = [
    assignment(),
    assignment(points=10, metric="manhattan", k=3, ties=True),
    assignment(points=6, columns=1),
]
EXERCISES = [
    Exercise(each, Student(""), "", make_points(each, str(number)))
    for each in SETTINGS
    for number in range(10)
]
USUAL = EXERCISES[:10]
CLASSIC = {"self": "k_distance", "own": "reach", "invert": "lrd", "ratio": "lof"}
WORTH = {"distance": 15, "k_distance": 10, "reach": 15, "lof": 10}


def losses(exercise, steps):
    """The marks lost in each step."""
    marked = mark_steps(exercise, steps)
    return {each.name: each.worth - each.marks for each in marked if each.marks < each.worth}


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
        if "2" not in {*carried.split(), *written.split()}:
            assert total(exercise, steps) == 85


def test_final_scores_need_the_three_decimals_that_are_asked_for():
    for exercise in USUAL:
        steps, truth = work(exercise, keep=partial(round, ndigits=2)), work(exercise)["lof"]
        is_far = (np.abs(steps["lof"] / truth - 1) > 0.05)[1:, 0]
        assert not (assessed(exercise, steps).true_scores[1:] & is_far).any()
    assert min(total(each, work(each, keep=partial(round, ndigits=2))) for each in USUAL) < 85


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
@pytest.mark.parametrize("mistake", NAMED)
def test_a_classic_mistake_is_named_and_charged_once(mistake, worked_row_too, decimals):
    step, name = NAMED[mistake]
    for exercise in USUAL if step == "distance" else EXERCISES:
        # The inverse of a squared distance is lost in two decimals.
        steps = work(
            exercise, mistakes=[mistake], keep=partial(round, ndigits=decimals + 2 * (mistake == "root"))
        )
        if not worked_row_too:
            truth = work(exercise)
            for each, rows in truth.items():
                steps[each][0] = rows[0]
        assert [*losses(exercise, steps)] == [step]
        assert [each.name for marked in mark_steps(exercise, steps) for each in marked.mistakes] == [name]


def test_a_forgotten_root_is_named_when_the_worked_distances_are_copied_down_the_first_column():
    for exercise in USUAL:
        steps = work(exercise, change={"distance": lambda _, o, gap: gap**2 if o else gap})
        assert [each.name for each in mark_steps(exercise, steps)[0].mistakes] == ["forgot the square root"]
        assert [*losses(exercise, steps)] == ["distance"]


@pytest.mark.parametrize("mistakes", [*combinations(CLASSIC, 2), tuple(CLASSIC)], ids="+".join)
def test_mistakes_together_are_each_named_and_charged(mistakes):
    for exercise in EXERCISES[10:20]:  # at k = 2, counting the point itself leaves "own" nothing to change
        steps, wanted = work(exercise, mistakes=mistakes), [CLASSIC[mistake] for mistake in mistakes]
        assert [*losses(exercise, steps)] == wanted
        assert [each.name for each in mark_steps(exercise, steps) if each.mistaken.any()] == wanted


@pytest.mark.parametrize("step", NAMES)
def test_answers_that_are_three_percent_out_are_wrong(step):
    for exercise in EXERCISES:
        steps = work(exercise)
        steps[step][1:] *= 1.031416
        assert losses(exercise, steps)[step] >= 0.8 * WORTH.get(step, 5)


def test_a_point_among_its_own_neighbors_is_named_even_with_the_right_k_distance():
    steps = work(EXERCISES[0])
    steps["neighbor"] += np.eye(8)
    assert [each.name for each in mark_steps(EXERCISES[0], steps) if each.mistaken.any()] == ["neighbor"]


@pytest.mark.parametrize("step", NAMES)
def test_one_slip_costs_one_row_of_one_step(step):
    steps = work(EXERCISES[0])
    steps[step][3, 0] += max(0.03, 0.04 * steps[step][3, 0])
    assert losses(EXERCISES[0], steps) == {step: pytest.approx(WORTH.get(step, 5) / 7)}


def test_a_wrong_formula_that_has_no_name_still_follows_through():
    for exercise in USUAL:
        assert losses(exercise, work(exercise, change={"distance": lambda _, __, gap: gap * 1.5})) == {
            "distance": 15
        }


def carried_on(exercise, step, wrong):
    """Work with one wrong formula, and every later step done rightly from it."""
    numbers = wrong(work(exercise))
    return work(exercise, change={step: lambda p, o, _: numbers[p, o]}, keep=partial(round, ndigits=3))


@pytest.mark.parametrize(
    ("step", "wrong"),
    [
        pytest.param("k_distance", lambda true: np.sort(true["distance"])[:, 3:4], id="one place too far"),
        pytest.param("k_distance", lambda true: np.sort(true["distance"])[:, -2:-1], id="LARGE for SMALL"),
        pytest.param("reach", lambda true: np.tile(true["k_distance"], 8), id="only the k-distance"),
        pytest.param(
            "mean_reach", lambda true: true["reach"].sum(1, keepdims=True) / 2, id="whole row over k"
        ),
    ],
)
def test_a_wrong_formula_on_the_right_numbers_is_not_taken_for_invention(step, wrong):
    for exercise in USUAL:
        assert [*losses(exercise, carried_on(exercise, step, wrong))] == [step]


@pytest.mark.parametrize("step", ["k_distance", "reach", "mean_reach"])
def test_invented_numbers_in_a_later_step_still_cut_the_follow_through(step):
    """Seven random numbers rise and fall with real ones by chance, once or twice in a hundred."""
    random = np.random.default_rng(0)
    how = {"change": {step: lambda *_: random.uniform(1, 30)}, "keep": partial(round, ndigits=3)}
    assert sum(losses(each, work(each, **how)).get("lof", 0) > 5 for each in USUAL * 5) >= 47


def test_marks_fall_from_careful_to_careless_to_cheating():
    random = np.random.default_rng(0)
    rows = [class_marks(exercise, random) for exercise in USUAL]
    cheats = ("invented distances", "invented throughout", "copied down")
    for marks in rows:
        classic = [marks[mistake] for mistake in NAMED]
        assert marks["careful"] == 100 > marks["one slip"] > max(classic)
        assert min(classic) > marks["three mistakes"] > marks["first step only"] > marks["distances only"]
        assert marks["one slip"] > marks["careless"] > marks["first step only"]
        assert marks["ratio"] < 85
        assert max(marks[cheat] for cheat in cheats) < marks["distances only"]
        assert marks["invented distances"] > marks["invented throughout"] >= marks["copied down"] == 0


def test_final_scores_count_only_where_they_are_true():
    for exercise in USUAL:
        steps = work(
            exercise, change={"lof": lambda *_: np.nan, "lrd": lambda p, _, lrd: lrd * (1 + (p == 3))}
        )
        steps["lof"] = steps["neighbor_lrd"] / steps["lrd"]
        untouched = np.isclose(steps["lof"], work(exercise)["lof"])[1:]
        marks = assessed(exercise, steps).marks
        assert (marks["lof"], marks["final_scores"]) == (10, pytest.approx(15 * untouched.mean()))


def question_marks(exercise, said):
    return [each.marks * right for each, right in assessed(exercise, work(exercise), said).is_right.items()]


def test_the_questions_are_marked_on_the_students_own_data():
    for exercise in EXERCISES:
        right = replies(*inputs(exercise), keep=partial(round, ndigits=3))
        pick = right["lof_pick"]

        def earned(exercise=exercise, right=right, **changes):
            return question_marks(exercise, right | changes)

        assert earned() == earned(lof_pick=f" point {pick.lower()} ") == [4, 4, 2, 3, 2]
        assert earned(lof_pick=f"{pick} or A") == earned(lof_pick="") == [0, 4, 2, 3, 2]
        assert (
            earned(next_k_distance=work(exercise)["k_distance"]["ABCDEFGHIJ".index(pick), 0] + 0.03)[2] == 0
        )
        assert earned(next_lof=right["next_lof"] * 1.06)[4] == earned(next_lof="#REF!")[4] == 0
        assert earned(k_distance_pick=pick)[1] == (0 if exercise.assignment.has_two_clusters else 4)


def test_the_later_questions_follow_the_point_that_was_named():
    later = answers(USUAL[0].points.tolist(), k=3)
    said = {"lof_pick": "A", "next_k_distance": later["k_distance"][0][0], "next_lof": later["lof"][0][0]}
    assert question_marks(USUAL[0], said) == [0, 0, 2, 0, 2]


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
        assert total(exercise, steps) < 85
        assert not any(each.is_filler for each in mark_steps(exercise, steps))


def test_work_that_follows_from_a_constant_is_right_but_earns_little():
    steps = work(EXERCISES[0], change={"k_distance": lambda *_: 20})
    _, radii, _, reach, *_ = mark_steps(EXERCISES[0], steps)
    assert (radii.marks, reach.faulty.any(), reach.marks) == (0, False, pytest.approx(3))


@pytest.mark.parametrize("cell", ["", "-", "n/a", 0])
def test_cells_that_nothing_reads_need_no_answer(cell):
    steps = work(EXERCISES[0])
    unused = steps["neighbor"] == 0
    steps["reach"][unused], steps["neighbor"][unused] = number_in(cell), np.nan
    for name in ("distance", "neighbor"):
        np.fill_diagonal(steps[name], number_in(cell))
    assert total(EXERCISES[0], steps) == 85


@pytest.mark.parametrize(("left_out", "slip"), [(np.tril, (2, 5)), (np.triu, (5, 2))])
def test_half_of_the_distances_is_enough(left_out, slip):
    steps = work(EXERCISES[0])
    steps["distance"][1:][left_out(np.ones((8, 8), dtype=bool))[1:]] = np.nan
    assert total(EXERCISES[0], steps) == 85
    steps["distance"][slip] += 1
    assert losses(EXERCISES[0], steps) == {"distance": pytest.approx(15 / 7)}
    steps["distance"][slip] = np.nan
    assert losses(EXERCISES[0], steps) == {"distance": pytest.approx(30 / 7)}


def test_a_skipped_step_loses_only_its_own_marks():
    steps = work(EXERCISES[0], mistakes=["self"])
    steps["reach"][1:] = np.nan
    assert losses(EXERCISES[0], steps) == {"k_distance": 10, "reach": 15}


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
