import numpy as np
import pytest

from lofsheet.classroom import datasets
from lofsheet.classroom.assignment import Exercise
from lofsheet.classroom.datasets import make_points
from lofsheet.classroom.roster import Student
from lofsheet.classroom.rubric import STEPS
from lofsheet.errors import InputError
from lofsheet.workbook.plan import lookup
from lofsheet.workbook.shapes import Shape
from tests.classroom.students import answers, assignment

SETTINGS = [
    {},
    {"points": 5, "columns": 1},
    {"points": 6, "k": 3, "metric": "manhattan"},
    {"points": 9, "k": 6, "columns": 3},
    {"metric": "chebyshev"},
    {"points": 20, "k": 4, "columns": 5},
    {"ties": True},
    {"columns": 1},
    {"points": 10, "k": 3},
    {"ties": True, "points": 5, "metric": "manhattan"},
]


@pytest.fixture(params=SETTINGS, ids=str, scope="module")
def tables(request):
    settings = assignment(**request.param)
    return settings, [make_points(settings, f"student {number}") for number in range(6)]


def worked(settings, points, *mistakes):
    steps = answers(points.tolist(), settings.k, settings.metric, mistakes)
    return {name: np.array(rows) for name, rows in steps.items()}


def test_points_are_distinct_small_whole_numbers(tables):
    settings, found = tables
    for points in found:
        assert points.shape == (settings.points, settings.columns)
        assert set(points.flat) <= set(range(1, 100))
        assert len(np.unique(points, axis=0)) == settings.points


def test_one_clear_outlier_is_apart_from_the_worked_row(tables):
    settings, found = tables
    for points in found:
        work = worked(settings, points)
        *_, runner_up, outlier = np.argsort(work["lof"][:, 0])
        assert work["lof"][outlier] >= 2
        assert work["lof"][runner_up] < 1.5
        assert outlier != 0
        assert not work["neighbor"][0, outlier]
        assert not work["neighbor"][outlier, 0]


def test_with_room_for_two_clusters_the_k_distance_misses_the_outlier(tables):
    settings, found = tables
    for points in found:
        work = worked(settings, points)
        radii, outlier = work["k_distance"][:, 0], work["lof"].argmax()
        assert (radii.argmax() != outlier) == (settings.points >= 2 * settings.k + 4)
        if radii.argmax() != outlier:
            tight, loose = (radii[work["neighbor"][each] == 1] for each in (outlier, radii.argmax()))
            assert loose.mean() > 1.5 * tight.mean()


def test_the_worked_point_shows_the_floor_at_work(tables):
    settings, found = tables
    for points in found:
        work = worked(settings, points)
        assert ((work["reach"] > work["distance"]) * work["neighbor"])[0].any()


def test_ties_come_only_when_asked_for(tables):
    settings, found = tables
    for points in found:
        assert (worked(settings, points)["neighbor"].sum(axis=1) > settings.k).any() == settings.ties


@pytest.mark.parametrize(
    ("mistake", "step"),
    {
        "self": "k_distance",
        "own": "reach",
        "invert": "lrd",
        "ratio": "lof",
        "min": "reach",
        "sum": "mean_reach",
    }.items(),
)
def test_each_classic_mistake_shows_in_half_of_the_rows(tables, mistake, step):
    settings, found = tables
    for points in found:
        gap = np.abs(worked(settings, points, mistake)[step] - worked(settings, points)[step])
        assert (gap[1:].max(axis=1) >= 0.04).mean() >= 0.5


def test_the_marking_rules_and_the_lessons_steps_agree_with_plain_arithmetic(tables):
    settings, (points, *_) = tables
    exercise = Exercise(settings, Student(""), "", points)
    for step in STEPS:
        expected, in_the_lesson = worked(settings, points)[step.name], step.values(exercise.model)
        if step.shape is Shape.PAIR:
            in_the_lesson = lookup(step, in_the_lesson)(exercise.model.pairs.cells(np.arange(len(points))))
        np.testing.assert_allclose(exercise.solution[step.name], expected)
        np.testing.assert_allclose(np.reshape(in_the_lesson, expected.shape), expected)


def test_a_seed_keeps_its_meaning():
    assert make_points(assignment(), "student-001").T.tolist() == [
        [15, 9, 10, 9, 2, 7, 13, 4],
        [14, 37, 37, 34, 43, 2, 19, 11],
    ]
    assert not np.array_equal(make_points(assignment(seed="2"), "Ada"), make_points(assignment(), "Ada"))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"points": 4}, "from 5 to 20"),
        ({"points": 10**9}, "from 5 to 20"),
        ({"columns": 0}, "from 1 to 5"),
        ({"k": 1}, "from 2 to 5"),
        ({"k": 6}, "from 2 to 5"),
        ({"seed": " "}, "empty"),
    ],
)
def test_impossible_settings_are_refused(changes, message):
    with pytest.raises(InputError, match=message):
        assignment(**changes).check()


def test_a_hopeless_search_ends(monkeypatch):
    monkeypatch.setattr(datasets, "LOWEST_OUTLIER", 10**6)
    with pytest.raises(InputError, match="No table"):
        make_points(assignment(), "Ada")
