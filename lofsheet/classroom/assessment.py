"""One student's whole result: the steps, the final scores and the questions."""

from collections.abc import Mapping

import numpy as np

from lofsheet.classroom.assignment import Exercise
from lofsheet.classroom.roster import words
from lofsheet.classroom.rounding import ASKED_UNIT, is_rounding_of, lof_leeway
from lofsheet.classroom.rubric import FINAL_SCORES, QUESTIONS_PART, STEPS, Question
from lofsheet.classroom.step_marks import mark_steps
from lofsheet.classroom.submissions import AnswerCells


class Assessment:
    def __init__(self, exercise: Exercise, answers: Mapping[str, AnswerCells]) -> None:
        self.exercise, self.answers, self.rubric = exercise, answers, exercise.assignment.rubric
        self.steps = mark_steps(exercise, {step.name: answers[step.name].numbers for step in STEPS})
        truth = exercise.solution
        with np.errstate(all="ignore"):
            is_close = is_rounding_of(answers["lof"].numbers, truth["lof"], lof_leeway(truth))[:, 0]
            self.is_right = {question: self._is_right(question) for question in self.rubric.questions}
        is_close[0] = True  # the worked point is not asked
        self.true_scores = self.steps[-1].true_rows & is_close

    @property
    def marks(self) -> dict[str, float]:
        """For each part of the rubric."""
        earned = {step.name: step.marks for step in self.steps}
        earned[FINAL_SCORES] = self.rubric.marks.get(FINAL_SCORES, 0) * float(self.true_scores[1:].mean())
        earned[QUESTIONS_PART] = float(
            sum(each.marks for each, is_right in self.is_right.items() if is_right)
        )
        return {part: earned[part] for part in self.rubric.marks}

    @property
    def outlier(self) -> int:
        """The point that the student named in the first question, or the true outlier if they named none."""
        named = self._point_named(self.rubric.questions[0])
        return self.exercise.assignment.labels.index(named) if named else self.exercise.outlier

    def _point_named(self, question: Question) -> str | None:
        """The point in "C", "point c" or "C (2.41)". An answer that names two names none."""
        said = {word.upper() for word in words(self.answers[question.name].text())}
        named = said & {*self.exercise.assignment.labels}
        return named.pop() if len(named) == 1 else None

    def _is_right(self, question: Question) -> bool:
        right = self.exercise.answer_to(question, self.outlier)
        if question.picks_a_point:
            return self._point_named(question) == right
        later = self.exercise.solution_at_next_k
        leeway = lof_leeway(later)[self.outlier, 0] if question.step == "lof" else ASKED_UNIT
        return bool(is_rounding_of(self.answers[question.name].numbers, np.array(right), leeway).all())
