"""One student's whole result: the steps, the final scores and the questions."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from lofsheet.arrays import Bools
from lofsheet.classroom.assignment import Exercise
from lofsheet.classroom.questions import MarkedQuestion, Reply, mark_question
from lofsheet.classroom.rounding import is_rounding_of, lof_leeway
from lofsheet.classroom.rubric import FINAL_SCORES, QUESTIONS_PART, Rubric, rubric_of
from lofsheet.classroom.scoring import MarkedStep, mark_steps
from lofsheet.classroom.tasks import Work, solve


@dataclass(frozen=True)
class Assessment:
    rubric: Rubric
    steps: list[MarkedStep]
    true_scores: Bools
    questions: list[MarkedQuestion]

    @property
    def marks(self) -> dict[str, float]:
        """For each part of the rubric."""
        earned = {each.task.name: each.marks for each in self.steps}
        earned[FINAL_SCORES] = self.rubric.final_scores * float(self.true_scores[1:].mean())
        earned[QUESTIONS_PART] = float(sum(each.marks for each in self.questions))
        return {part.name: earned[part.name] for part in self.rubric.parts}


def assess(exercise: Exercise, answers: Work, replies: Mapping[str, Reply]) -> Assessment:
    rubric = rubric_of(exercise.assignment)
    questions = [mark_question(each, replies, exercise) for each in rubric.questions]
    steps, truth = mark_steps(exercise, answers), solve(exercise.points, exercise.assignment)
    with np.errstate(all="ignore"):
        is_close = is_rounding_of(answers["lof"], truth["lof"], lof_leeway(truth))[:, 0]
    is_close[0] = True  # the worked point is not asked
    return Assessment(rubric, steps, steps[-1].true_rows & is_close, questions)
