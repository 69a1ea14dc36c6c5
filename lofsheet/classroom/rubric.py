"""What each part of an exercise is worth, and which mistakes marking can name there."""

from dataclasses import dataclass, replace
from functools import cache

from lofsheet.classroom import mistakes
from lofsheet.classroom.assignment import Assignment
from lofsheet.classroom.questions import QUESTIONS, Question
from lofsheet.classroom.tasks import TASKS, Mistake, Task, neighbors, within

FINAL_SCORES, QUESTIONS_PART = "final_scores", "questions"


@dataclass(frozen=True)
class Part:
    """A line of the rubric, and a column of the gradebook."""

    name: str
    title: str
    marks: int


@dataclass(frozen=True)
class Rubric:
    tasks: tuple[Task, ...]
    final_scores: int
    """The marks for LOFs that are true, which following through cannot earn."""
    questions: tuple[Question, ...]
    untraced_share: float
    """What is left of follow-through after a step whose numbers could have been made up."""

    @property
    def parts(self) -> list[Part]:
        parts = [
            *(Part(task.name, task.step.title, task.marks) for task in self.tasks),
            Part(FINAL_SCORES, "Final scores", self.final_scores),
            Part(QUESTIONS_PART, "Questions", sum(each.marks for each in self.questions)),
        ]
        return [part for part in parts if part.marks]


def weighted(**steps: tuple[int, *tuple[Mistake, ...]]) -> tuple[Task, ...]:
    return tuple(replace(task, marks=steps[task.name][0], mistakes=steps[task.name][1:]) for task in TASKS)


@cache
def rubric_of(assignment: Assignment) -> Rubric:
    if assignment.edition == 1:
        return first_rubric()
    is_euclidean = assignment.metric == "euclidean"
    of_distance = [mistakes.NO_ROOT] if is_euclidean else []
    if assignment.columns > 1:
        of_distance.append(mistakes.AS_MANHATTAN if is_euclidean else mistakes.AS_EUCLIDEAN)
    tasks = weighted(
        distance=(15, *of_distance),
        k_distance=(10, mistakes.ONE_PLACE_SHORT),
        neighbor=(5, mistakes.ONE_ON_THE_DIAGONAL, mistakes.DROPPED_NEIGHBOR),
        reach=(15, mistakes.OWN_K_DISTANCE, mistakes.MIN_FOR_MAX, mistakes.NO_FLOOR),
        mean_reach=(5, *mistakes.OF_MEAN_REACH),
        lrd=(5, mistakes.NOT_INVERTED),
        neighbor_lrd=(5, *mistakes.OF_NEIGHBOR_LRD),
        lof=(10, mistakes.UPSIDE_DOWN),
    )
    # A fifth of every later step comes to less than the distances alone, honestly done.
    return Rubric(tasks, 15, QUESTIONS, untraced_share=0.2)


def first_rubric() -> Rubric:
    """Sets of format 1 keep the marks that they were issued with. Their neighbors had no allowance."""
    distance, k_distance, neighbor, *rest = weighted(
        distance=(20,),
        k_distance=(10, mistakes.ONE_PLACE_SHORT),
        neighbor=(10, replace(mistakes.ONE_ON_THE_DIAGONAL, forms=(lambda work, _: within(work, 0),))),
        reach=(20, mistakes.OWN_K_DISTANCE),
        mean_reach=(10,),
        lrd=(10, mistakes.NOT_INVERTED),
        neighbor_lrd=(10,),
        lof=(10, mistakes.UPSIDE_DOWN),
    )
    return Rubric(
        (distance, k_distance, replace(neighbor, rule=neighbors(0)), *rest), 0, (), untraced_share=1
    )
