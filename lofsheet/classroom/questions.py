"""The questions that a student answers about their own data, once the steps are done."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from lofsheet.classroom.assignment import Assignment, Exercise
from lofsheet.classroom.roster import words
from lofsheet.classroom.rounding import ASKED_UNIT, is_rounding_of, lof_leeway
from lofsheet.classroom.tasks import solve


@dataclass(frozen=True)
class Question:
    name: str
    """Of its cell."""
    marks: int
    text: str
    """It may name the {k} and the {next_k}."""
    step: str
    picks: bool
    """If so, the answer is the point at which the step is largest. If not, it is the step's value at the next k."""

    def wording(self, assignment: Assignment) -> str:
        return self.text.format(k=assignment.k, next_k=assignment.k + 1)


LOF_PICK = Question("lof_pick", 4, "Which point is the outlier by LOF, with k = {k}?", "lof", picks=True)
QUESTIONS = (
    LOF_PICK,
    Question(
        "k_distance_pick",
        4,
        "The k-distance is an outlier score too. Which point is the outlier by that score, with k = {k}?",
        "k_distance",
        picks=True,
    ),
    Question(
        "next_k_distance",
        2,
        "Now let k = {next_k}. What is the k-distance of the point that you named in question 1?",
        "k_distance",
        picks=False,
    ),
    Question(
        "next_mean_reach", 3, "What is its mean reachability, with k = {next_k}?", "mean_reach", picks=False
    ),
    # In the usual data this one always comes out just under 1, which is its point, so it is worth little.
    Question("next_lof", 2, "What is its LOF, with k = {next_k}?", "lof", picks=False),
)


@dataclass(frozen=True)
class Reply:
    """What is in a question's cell."""

    text: str
    number: float
    address: str


@dataclass(frozen=True)
class MarkedQuestion:
    question: Question
    reply: Reply
    answer: str | float
    is_right: bool

    @property
    def marks(self) -> int:
        return self.question.marks * self.is_right


def at_next_k(assignment: Assignment) -> Assignment:
    return replace(assignment, k=assignment.k + 1)


def row_asked_about(exercise: Exercise, named: int | None) -> int:
    """The point that the student named as the outlier, or the true one if they named none."""
    return int(solve(exercise.points, exercise.assignment)["lof"].argmax()) if named is None else named


def right_answer(question: Question, exercise: Exercise, named: int | None = None) -> str | float:
    assignment = exercise.assignment
    if question.picks:
        return assignment.labels[solve(exercise.points, assignment)[question.step].argmax()]
    return float(
        solve(exercise.points, at_next_k(assignment))[question.step][row_asked_about(exercise, named), 0]
    )


def point_named(reply: Reply, assignment: Assignment) -> int | None:
    """The point in "C", "point c" or "C (2.41)". A reply that names two names none."""
    named = {word.upper() for word in words(reply.text)} & {*assignment.labels}
    return assignment.labels.index(named.pop()) if len(named) == 1 else None


def mark_question(question: Question, replies: Mapping[str, Reply], exercise: Exercise) -> MarkedQuestion:
    assignment, reply = exercise.assignment, replies[question.name]
    named = point_named(replies[LOF_PICK.name], assignment)
    answer = right_answer(question, exercise, named)
    if isinstance(answer, str):
        is_right = point_named(reply, assignment) == assignment.labels.index(answer)
    else:
        later, row = solve(exercise.points, at_next_k(assignment)), row_asked_about(exercise, named)
        leeway = lof_leeway(later)[row, 0] if question.step == "lof" else ASKED_UNIT
        with np.errstate(all="ignore"):
            is_right = bool(is_rounding_of(np.array(reply.number), np.array(answer), leeway))
    return MarkedQuestion(question, reply, answer, is_right)
