"""One student's whole result: the steps, the final scores and the questions."""

from collections.abc import Mapping
from dataclasses import dataclass

from lofsheet.arrays import Bools
from lofsheet.classroom.assignment import Exercise
from lofsheet.classroom.questions import MarkedQuestion, Reply, mark_question
from lofsheet.classroom.rubric import FINAL_SCORES, QUESTIONS_PART, Rubric, rubric_of
from lofsheet.classroom.scoring import MarkedStep, mark_steps
from lofsheet.classroom.tasks import Work


@dataclass(frozen=True)
class Assessment:
    rubric: Rubric
    steps: list[MarkedStep]
    questions: list[MarkedQuestion]

    @property
    def true_scores(self) -> Bools:
        return self.steps[-1].true_rows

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
    return Assessment(rubric, mark_steps(exercise, answers), questions)
