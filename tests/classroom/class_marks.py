"""The marks of a class of imitation students. `python -m tests.classroom.class_marks` prints them as a table."""

from functools import partial

import numpy as np

from lofsheet.classroom.assessment import Assessment
from lofsheet.classroom.assignment import Exercise
from lofsheet.classroom.datasets import make_points
from lofsheet.classroom.roster import Student
from lofsheet.classroom.rubric import QUESTIONS
from lofsheet.classroom.submissions import AnswerCells
from tests.classroom.students import NAMES, answers, assignment, replies

NAMED = {
    "self": ("k_distance", "counted the point as its own neighbor"),
    "own": ("reach", "used the point's own k-distance in reachability"),
    "invert": ("lrd", "forgot to invert the mean"),
    "ratio": ("lof", "turned the ratio upside down"),
    "root": ("distance", "forgot the square root"),
    "metric": ("distance", "used another kind of distance"),
    "min": ("reach", "took MIN for MAX"),
    "floor": ("reach", "skipped the floor and kept the plain distance"),
    "sum": ("mean_reach", "took the sum for the mean"),
    "everyone": ("mean_reach", "averaged over every point"),
}


def inputs(exercise):
    return exercise.points.tolist(), exercise.assignment.k, exercise.assignment.metric


def work(exercise, **how):
    return {name: np.array(rows, dtype=float) for name, rows in answers(*inputs(exercise), **how).items()}


def assessed(exercise, steps, said=None):
    cells = steps | {each.name: np.array([[(said or {}).get(each.name, "")]], object) for each in QUESTIONS}
    return Assessment(exercise, {name: AnswerCells(rows) for name, rows in cells.items()})


def total(exercise, steps, said=None):
    return sum(assessed(exercise, steps, said).marks.values())


def careless(random, chance):
    """Slips of up to a third, at random in every step of arithmetic."""
    return dict.fromkeys(
        ("distance", "mean_reach", "lrd", "neighbor_lrd", "lof"),
        lambda _, __, number: number * random.uniform(1.1, 1.3) if random.random() < chance else number,
    )


def class_marks(exercise, random):
    """What each kind of student earns on one exercise."""
    three, truth = partial(round, ndigits=3), work(exercise)

    def honest(**how):
        return total(
            exercise, work(exercise, keep=three, **how), replies(*inputs(exercise), keep=three, **how)
        )

    def only(*steps):
        blank = {name: np.vstack([rows[:1], np.nan * rows[1:]]) for name, rows in truth.items()}
        return total(exercise, blank | {name: truth[name] for name in steps})

    def invented(*steps):
        made_up = dict.fromkeys(steps, lambda p, o, _: random.uniform(1, 30))
        made_up["distance"] = lambda p, o, _: random.uniform(1, 30) * (p != o)
        return total(exercise, work(exercise, keep=three, change=made_up))

    slipped = int(random.integers(1, 8))
    return {
        "careful": honest(),
        "one slip": honest(change={"mean_reach": lambda p, _, mean: mean * (1.2 if p == slipped else 1)}),
        **{mistake: honest(mistakes=[mistake]) for mistake in NAMED},
        "careless": honest(change=careless(random, 0.1)),
        "three mistakes": honest(mistakes=["root", "min", "ratio"]),
        "first step only": only("distance", "k_distance", "neighbor"),
        "distances only": only("distance"),
        "invented distances": invented(),
        "invented throughout": invented(*NAMES),
        "copied down": total(exercise, {name: rows[[0] * len(rows)] for name, rows in truth.items()}),
    }


if __name__ == "__main__":
    random, settings = np.random.default_rng(0), assignment()
    exercises = [
        Exercise(settings, Student(""), "", make_points(settings, str(number))) for number in range(100)
    ]
    rows = [class_marks(exercise, random) for exercise in exercises]
    print("| Student | Lowest | Median | Highest |\n|---|--:|--:|--:|")
    for kind in rows[0]:
        spread = np.percentile([marks[kind] for marks in rows], [0, 50, 100])
        print(
            f"| {NAMED[kind][1] if kind in NAMED else kind} | {' | '.join(f'{mark:.0f}' for mark in spread)} |"
        )
