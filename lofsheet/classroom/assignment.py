"""What a class is set, and each student's share of it."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase

import numpy as np

from lofsheet.arrays import Floats
from lofsheet.classroom.arithmetic import Work, solve
from lofsheet.classroom.roster import Student
from lofsheet.classroom.rubric import Question, Rubric, current_rubric, first_rubric
from lofsheet.errors import InputError
from lofsheet.settings import Metric
from lofsheet.workbook.model import Inputs, Model

FEWEST_POINTS, MOST_POINTS = 5, 20
LARGEST_K = 6
COLUMN_NAMES = "XYZUV"
THRESHOLD = 1.5

CLASSROOM_FORMAT = 2
"""The version of keys and exercises. Every later release must mark those of every earlier one."""


@dataclass(frozen=True)
class Assignment:
    seed: str
    points: int
    columns: int
    k: int
    metric: Metric
    ties: bool = False
    practice: bool = False
    edition: int = CLASSROOM_FORMAT
    """The format in which the set was first issued. A late student gets the same tasks and rubric."""

    @cached_property
    def rubric(self) -> Rubric:
        return (first_rubric if self.edition == 1 else current_rubric)(self.k, self.metric, self.columns)

    @property
    def has_two_clusters(self) -> bool:
        return self.points >= fewest_for_two_clusters(self.k)

    @property
    def has_formulas(self) -> bool:
        """Whether the worked row can be filled down."""
        return self.practice or self.edition == 1

    @property
    def labels(self) -> list[str]:
        return [*ascii_uppercase[: self.points]]

    @property
    def headers(self) -> list[str]:
        return [*COLUMN_NAMES[: self.columns]]

    def check(self) -> None:
        """Refuse settings that make no exercise to work by hand."""
        if not FEWEST_POINTS <= self.points <= MOST_POINTS:
            raise InputError(f"--points must be from {FEWEST_POINTS} to {MOST_POINTS}, not {self.points}.")
        if not 1 <= self.columns <= len(COLUMN_NAMES):
            raise InputError(f"--columns must be from 1 to {len(COLUMN_NAMES)}, not {self.columns}.")
        largest = min(LARGEST_K, self.points - 3)
        if not 2 <= self.k <= largest:
            why = (
                "Below 2, reachability is just the distance, and there is nothing to practice."
                if self.k < 2
                else f"An outlier stands out only among k + 3 points or more, and {LARGEST_K} is the limit."
            )
            raise InputError(
                f"With {self.points} points, -k must be from 2 to {largest}, not {self.k}. {why}"
            )
        if not self.seed.strip():
            raise InputError("--seed is empty. Give a number or a word, or leave it out for a random one.")


def fewest_for_two_clusters(k: int) -> int:
    """The outlier, k + 1 tight points and k + 2 loose ones. With one fewer, two would share the largest k-distance."""
    return 2 * k + 4


@dataclass(frozen=True, eq=False)
class Exercise:
    """One student's data, and its right answers."""

    assignment: Assignment
    student: Student
    file_name: str
    points: Floats

    @cached_property
    def stamp(self) -> str:
        """What tells this workbook from every other, whatever is typed into it. It hides nothing."""
        given = self.assignment
        issued = self.student.title, given.k, given.metric, self.points.astype(int).tolist()
        return hashlib.sha256("|".join(map(str, issued)).encode()).hexdigest()[:20]

    @cached_property
    def model(self) -> Model:
        given = self.assignment
        names = np.array(given.headers, dtype=object), np.array(given.labels, dtype=object)
        return Model(
            Inputs(self.points, *names, "Point", given.k, given.metric, "none", "ties", THRESHOLD),
            None,
        )

    @cached_property
    def solution(self) -> Work:
        return solve(self.points, self.assignment.k, self.assignment.metric)

    @cached_property
    def solution_at_next_k(self) -> Work:
        return solve(self.points, self.assignment.k + 1, self.assignment.metric)

    @property
    def outlier(self) -> int:
        return int(self.solution["lof"].argmax())

    def answer_to(self, question: Question, outlier: int) -> str | float:
        """The later questions are about the point that was taken for the outlier."""
        if question.picks_a_point:
            return self.assignment.labels[self.solution[question.step].argmax()]
        return float(self.solution_at_next_k[question.step][outlier, 0])
