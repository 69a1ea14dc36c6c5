"""An assessment in words, for the gradebook and for the feedback workbook."""

import numpy as np

from lofsheet.arrays import Bools
from lofsheet.classroom.assessment import Assessment
from lofsheet.classroom.rubric import FINAL_SCORES
from lofsheet.classroom.step_marks import MarkedStep
from lofsheet.tables.grid import shorten
from lofsheet.wording import amount, listing

NOTHING_DONE = "Nothing is filled in."


def first_fault(assessment: Assessment) -> tuple[MarkedStep, int, int] | None:
    """The first cell that is wrong or missing: its step, row and column."""
    for step in assessment.steps:
        for row, column in np.argwhere(step.faulty).tolist():
            return step, row, column
    return None


def first_wrong_cell(assessment: Assessment) -> str:
    if fault := first_fault(assessment):
        step, row, column = fault
        return assessment.answers[step.name].address(row, column)
    wrong = (question for question, is_right in assessment.is_right.items() if not is_right)
    return next((assessment.answers[question.name].address() for question in wrong), "")


def overall(assessment: Assessment) -> list[str]:
    """The sentences for a line of the gradebook."""
    steps, answers = assessment.steps, assessment.answers
    deleted = [step.title for step in steps if answers[step.name].area is None]
    skipped = [step.title for step in steps if step.blank[1:].all() and step.title not in deleted]
    if len(skipped) == len(steps) and not any(answers[each.name].text() for each in assessment.is_right):
        return [NOTHING_DONE]
    sentences = [
        f"{step.title}: {on_step(assessment, step)}."
        for step in steps
        if step.faulty.any() and step.title not in skipped + deleted
    ]
    if skipped:
        sentences.append(f"Not filled in: {listing(skipped)}.")
    if deleted:
        sentences.append(f"Deleted from the workbook: {listing(deleted)}.")
    if sentence := on_follow_through(assessment):
        sentences.append(sentence)
    if scores := on_final_scores(assessment):
        sentences.append(f"Final scores: {scores}.")
    sentences = sentences or ["Every step is right."]
    if questions := on_questions(assessment):
        sentences.append(f"Questions: {questions}.")
    return sentences


def on_step(assessment: Assessment, step: MarkedStep) -> str:
    """What is wrong with it, or ""."""
    if step.is_filler:
        return "the same numbers are repeated down the rows, which earns nothing"
    found = [
        f"{each.name}, for {points(assessment, rows)} ({each.remedy})" for each, rows in step.mistakes.items()
    ]
    slipped = np.asarray(step.slips.any(axis=1))
    if slipped.any():
        example = on_cell(assessment, step, *np.argwhere(step.slips)[0])
        found.append(f"wrong for {points(assessment, slipped)} ({example})")
    if (unfinished := step.faulty.any(axis=1) & ~slipped & ~step.mistaken).any():
        found.append(f"not finished for {points(assessment, unfinished)}")
    return "; ".join(found)


def on_cell(assessment: Assessment, step: MarkedStep, row: int, column: int) -> str:
    cells = assessment.answers[step.name]
    number, text, expected = cells.numbers[row, column], cells.text(row, column), step.expected[row, column]
    found = amount(number, 5) if np.isfinite(number) else f'"{shorten(text)}"' if text else "blank"
    instead = f", not {amount(expected, 5)}" if np.isfinite(expected) else ""
    return f"{cells.address(row, column)} is {found}{instead}"


def on_follow_through(assessment: Assessment) -> str:
    steps, share = assessment.steps, assessment.rubric.untraced_share
    if any(step.followed.any() and step.marks and step.follow_through_share < 1 for step in steps):
        untraced = next(step.title for step in steps if step.is_untraced)
        return (
            f"Most numbers in {untraced} cannot be traced to the data, so the steps that follow from them "
            f"earn {share:.0%} of their marks."
        )
    is_wrong = [bool((step.faulty & ~step.blank).any()) for step in steps]
    followed = any(step.followed_through and any(is_wrong[:index]) for index, step in enumerate(steps))
    return "Steps done rightly from these values kept their marks." * followed


def on_final_scores(assessment: Assessment) -> str:
    if FINAL_SCORES not in assessment.rubric.marks or assessment.true_scores.all():
        return ""
    is_rounding = not any(step.faulty.any() for step in assessment.steps)
    advice = " (keep three decimals in every step)" * is_rounding
    return f"not right for {points(assessment, ~assessment.true_scores)}{advice}"


def on_questions(assessment: Assessment) -> str:
    faults: dict[str, list[str]] = {"wrong for": [], "no answer to": []}
    for number, (question, is_right) in enumerate(assessment.is_right.items(), 1):
        if not is_right:
            faults["wrong for" if assessment.answers[question.name].text() else "no answer to"].append(
                str(number)
            )
    return "; ".join(
        f"{kind} question{'s' * (len(ns) > 1)} {listing(ns)}" for kind, ns in faults.items() if ns
    )


def points(assessment: Assessment, rows: Bools) -> str:
    return listing([assessment.exercise.assignment.labels[row] for row in np.flatnonzero(rows)])
