"""A marked submission in words."""

from collections.abc import Sequence

import numpy as np

from lofsheet.arrays import Bools
from lofsheet.classroom.answers import AnswerCells, Submission
from lofsheet.classroom.assessment import Assessment
from lofsheet.classroom.scoring import MarkedStep
from lofsheet.tables.grid import shorten
from lofsheet.wording import amount, label, listing

NOTHING_DONE = "Nothing is filled in."
UNSUPPORTED = ("#NAME?", "#N/IMPL")
"""What the built-in engine gives for a function that it lacks."""


def first_fault(assessment: Assessment) -> tuple[MarkedStep, int, int] | None:
    """The first cell that is wrong or missing: its step, row and column."""
    for step in assessment.steps:
        for row, column in np.argwhere(step.faulty).tolist():
            return step, row, column
    return None


def first_wrong_cell(assessment: Assessment, submission: Submission) -> str:
    if fault := first_fault(assessment):
        step, row, column = fault
        return submission.answers[step.task.name].address(row, column)
    return next((each.reply.address for each in assessment.questions if not each.is_right), "")


def feedback(assessment: Assessment, submission: Submission, labels: Sequence[str]) -> list[str]:
    steps, answers = assessment.steps, submission.answers
    deleted = [each.task.step.title for each in steps if answers[each.task.name].area is None]
    skipped = [each.task.step.title for each in steps if each.blank[1:].all()]
    if (
        len(skipped) == len(steps)
        and not deleted
        and not any(each.reply.text for each in assessment.questions)
    ):
        return [NOTHING_DONE]
    sentences = [
        f"{each.task.step.title}: {'; '.join(faults(each, answers[each.task.name], labels))}."
        for each in steps
        if each.faulty.any() and each.task.step.title not in skipped
    ]
    if skipped := [title for title in skipped if title not in deleted]:
        sentences.append(f"Not filled in: {listing(skipped)}.")
    if deleted:
        sentences.append(f"Deleted from the workbook: {listing(deleted)}.")
    sentences += filter(None, [follow_through(assessment)])
    if scores := untrue_scores(assessment, labels):
        sentences.append(f"Final scores: {scores}.")
    sentences = sentences or ["Every step is right."]
    if questions := wrong_questions(assessment):
        sentences.append(f"Questions: {questions}.")
    if submission.recalculated and any(
        np.isin(b.cells.astype(str), UNSUPPORTED).any() for b in answers.values()
    ):
        sentences.append(
            "The file has no stored values and uses an unknown function: open it, save it and mark it again."
        )
    return sentences


def follow_through(assessment: Assessment) -> str:
    steps, share = assessment.steps, assessment.rubric.untraced_share
    if any(each.followed.any() and each.follow_through_share < 1 for each in steps):
        untraced = next(each.task.step.title for each in steps if each.is_untraced)
        return (
            f"Most numbers in {untraced} cannot be traced to the data, so the steps that follow from them "
            f"earn {share:.0%} of their marks."
        )
    slips = [bool((each.faulty & ~each.blank).any()) for each in steps]
    followed = any(each.followed_through and any(slips[:index]) for index, each in enumerate(steps))
    return "Steps done rightly from these values kept their marks." * followed


def untrue_scores(assessment: Assessment, labels: Sequence[str]) -> str:
    untrue = ~assessment.true_scores
    if not (assessment.rubric.final_scores and untrue.any()):
        return ""
    is_rounding = not any(each.faulty.any() for each in assessment.steps)
    return f"not right for {points(untrue, labels)}" + " (keep three decimals in every step)" * is_rounding


def wrong_questions(assessment: Assessment) -> str:
    wrong = {str(n): each.reply.text for n, each in enumerate(assessment.questions, 1) if not each.is_right}
    kinds = {"wrong for": [n for n in wrong if wrong[n]], "no answer to": [n for n in wrong if not wrong[n]]}
    return "; ".join(
        f"{kind} question{'s' * (len(ns) > 1)} {listing(ns)}" for kind, ns in kinds.items() if ns
    )


def points(rows: Bools, labels: Sequence[str]) -> str:
    return listing([labels[row] for row in np.flatnonzero(rows).tolist()])


def faults(step: MarkedStep, cells: AnswerCells, labels: Sequence[str]) -> list[str]:
    if step.is_filler:
        return ["the same numbers are repeated down the rows, which earns nothing"]
    wrong = step.faulty & ~step.blank & ~step.mistaken[:, None]
    unfinished = step.faulty.any(axis=1) & ~wrong.any(axis=1) & ~step.mistaken
    found = [
        f"{each.name}, for {points(rows, labels)} ({each.remedy})" for each, rows in step.mistakes.items()
    ]
    if wrong.any():
        row, column = np.argwhere(wrong)[0]
        rows = np.asarray(wrong.any(axis=1))
        found.append(f"wrong for {points(rows, labels)} ({example(step, cells, row, column)})")
    if unfinished.any():
        found.append(f"not finished for {points(unfinished, labels)}")
    return found


def example(step: MarkedStep, cells: AnswerCells, row: int, column: int) -> str:
    number, expected = cells.numbers[row, column], step.expected[row, column]
    text = shorten(label(cells.cells[row, column]))
    found = amount(number, 5) if np.isfinite(number) else f'"{text}"' if text else "blank"
    return f"{cells.address(row, column)} is {found}" + (
        f", not {amount(expected, 5)}" if np.isfinite(expected) else ""
    )
