"""What an exercise asks for, what each part is worth, and which mistakes marking can name there."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from lofsheet.classroom import mistakes
from lofsheet.classroom.arithmetic import ALLOWANCE, Calculation, calculations
from lofsheet.settings import Metric
from lofsheet.workbook.steps import lof

STEPS = (
    lof.DISTANCE, lof.K_DISTANCE, lof.NEIGHBOR, lof.REACH, lof.MEAN_REACH, lof.LRD, lof.NEIGHBOR_LRD, lof.LOF
)  # fmt: skip
FINAL_SCORES, QUESTIONS_PART = "final_scores", "questions"
"""The parts after the steps. The first is for LOFs that are true, which following through cannot earn."""
TITLES = {step.name: step.title for step in STEPS} | {
    FINAL_SCORES: "Final scores",
    QUESTIONS_PART: "Questions",
}


@dataclass(frozen=True)
class Question:
    name: str
    """Of its cell."""
    marks: int
    step: str
    text: str
    picks_a_point: bool = False
    """If so, the answer is the point at which the step is largest. If not, it is the step's value at the next k."""

    def wording(self, k: int) -> str:
        return self.text.format(k=k, next_k=k + 1)


QUESTIONS = (
    Question("lof_pick", 4, "lof", "Which point is the outlier by LOF, with k = {k}?", picks_a_point=True),
    Question(
        "k_distance_pick",
        4,
        "k_distance",
        "The k-distance is an outlier score too. Which point is the outlier by that score, with k = {k}?",
        picks_a_point=True,
    ),
    Question(
        "next_k_distance",
        2,
        "k_distance",
        "Now let k = {next_k}. What is the k-distance of the point that you named in question 1?",
    ),
    Question("next_mean_reach", 3, "mean_reach", "What is its mean reachability, with k = {next_k}?"),
    # In the usual data this one always comes out just under 1, which is its point, so it is worth little.
    Question("next_lof", 2, "lof", "What is its LOF, with k = {next_k}?"),
)


@dataclass(frozen=True)
class Rubric:
    marks: Mapping[str, int]
    """For each part, in order. A part is a step, the final scores or the questions."""
    calculations: Mapping[str, Calculation]
    mistakes: Mapping[str, Sequence[mistakes.Mistake]]
    questions: Sequence[Question]
    untraced_share: float
    """What is left of follow-through after a step whose numbers could have been made up."""


def current_rubric(k: int, metric: Metric, columns: int) -> Rubric:
    marks = {step.name: 5 for step in STEPS} | {"distance": 15, "k_distance": 10, "reach": 15, "lof": 10}
    marks |= {FINAL_SCORES: 15, QUESTIONS_PART: sum(question.marks for question in QUESTIONS)}
    classic = mistakes.classic_mistakes(k, metric, columns, ALLOWANCE)
    # A fifth of every later step comes to less than the distances alone, honestly done.
    return Rubric(marks, calculations(k, metric), classic, QUESTIONS, untraced_share=0.2)


def first_rubric(k: int, metric: Metric, columns: int) -> Rubric:
    """Sets of format 1 keep the marks that they were issued with. Their neighbors had no allowance."""
    marks = {step.name: 10 for step in STEPS} | {"distance": 20, "reach": 20}
    known = (mistakes.OWN_K_DISTANCE, mistakes.NOT_INVERTED, mistakes.UPSIDE_DOWN)
    classic = {
        step: [each for each in made if each in known or each.name == mistakes.OWN_NEIGHBOR]
        for step, made in mistakes.classic_mistakes(k, metric, columns, allowance=0).items()
    }
    return Rubric(marks, calculations(k, metric, allowance=0), classic, questions=(), untraced_share=1)
