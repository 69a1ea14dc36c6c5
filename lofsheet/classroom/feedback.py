"""A marked submission in words."""

from collections.abc import Sequence

import numpy as np

from lofsheet.arrays import Bools
from lofsheet.classroom.answers import AnswerCells, Submission
from lofsheet.classroom.scoring import MarkedStep
from lofsheet.tables.grid import shorten
from lofsheet.wording import amount, label, listing

NOTHING_DONE = "Nothing is filled in."
UNSUPPORTED = ("#NAME?", "#N/IMPL")
"""What the built-in engine gives for a function that it lacks."""


def first_wrong_cell(marked: Sequence[MarkedStep], submission: Submission) -> str:
    for each in marked:
        if each.faulty.any():
            return submission.answers[each.task.name].address(*np.argwhere(each.faulty)[0])
    return ""


def feedback(marked: Sequence[MarkedStep], submission: Submission, labels: Sequence[str]) -> list[str]:
    if not any(each.faulty.any() for each in marked):
        return ["Every step is right."]
    deleted = [each.task.step.title for each in marked if submission.answers[each.task.name].area is None]
    skipped = [each.task.step.title for each in marked if each.blank[1:].all()]
    if len(skipped) == len(marked) and not deleted:
        return [NOTHING_DONE]
    sentences = [
        f"{each.task.step.title}: {'; '.join(faults(each, submission.answers[each.task.name], labels))}."
        for each in marked
        if each.faulty.any() and each.task.step.title not in skipped
    ]
    if skipped := [title for title in skipped if title not in deleted]:
        sentences.append(f"Not filled in: {listing(skipped)}.")
    if deleted:
        sentences.append(f"Deleted from the workbook: {listing(deleted)}.")
    slips = [bool((each.faulty & ~each.blank).any()) for each in marked]
    if any(each.followed_through and any(slips[:index]) for index, each in enumerate(marked)):
        sentences.append("Steps done rightly from these values lost nothing more.")
    if submission.recalculated and any(
        np.isin(b.cells.astype(str), UNSUPPORTED).any() for b in submission.answers.values()
    ):
        sentences.append(
            "The file has no stored values and uses an unknown function: open it, save it and mark it again."
        )
    return sentences


def faults(marked: MarkedStep, block: AnswerCells, labels: Sequence[str]) -> list[str]:
    def points(rows: Bools) -> str:
        return listing([labels[row] for row in np.flatnonzero(rows).tolist()])

    if marked.is_filler:
        return ["the same numbers are repeated down the rows, which earns nothing"]
    wrong = marked.faulty & ~marked.blank & ~marked.mistaken[:, None]
    unfinished = marked.faulty.any(axis=1) & ~wrong.any(axis=1) & ~marked.mistaken
    found = []
    if marked.task.mistake and marked.mistaken.any():
        mistake = marked.task.mistake
        found.append(f"{mistake.name}, for {points(marked.mistaken)} ({mistake.remedy})")
    if wrong.any():
        row, column = np.argwhere(wrong)[0]
        found.append(
            f"wrong for {points(np.asarray(wrong.any(axis=1)))} ({example(marked, block, row, column)})"
        )
    if unfinished.any():
        found.append(f"not finished for {points(unfinished)}")
    return found


def example(marked: MarkedStep, block: AnswerCells, row: int, column: int) -> str:
    number, expected = block.numbers[row, column], marked.expected[row, column]
    text = shorten(label(block.cells[row, column]))
    found = amount(number, 4) if np.isfinite(number) else f'"{text}"' if text else "blank"
    return f"{block.address(row, column)} is {found}" + (
        f", not {amount(expected, 4)}" if np.isfinite(expected) else ""
    )
