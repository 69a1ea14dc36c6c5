"""What the class as a whole got wrong."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

import numpy as np

from lofsheet.classroom.assessment import Assessment
from lofsheet.classroom.assignment import Assignment
from lofsheet.classroom.marking import GradebookLine
from lofsheet.classroom.prose import finish, height_of
from lofsheet.classroom.rubric import rubric_of
from lofsheet.classroom.tables import Field, add_table
from lofsheet.wording import listing
from lofsheet.workbook.sheet import Sheet

MOST_NAMED, MOST_SAID, TEXT_WIDTH = 8, 3, 52


def mistakes_in(assessment: Assessment) -> Iterator[str]:
    for step in assessment.steps:
        title = step.task.step.title
        yield from (f"{title}: {mistake.name}" for mistake in step.mistakes)
        if step.is_untraced:
            yield f"{title}: numbers that cannot be traced to the data"
        elif (step.faulty & ~step.blank & ~step.mistaken[:, None]).any():
            yield f"{title}: other slips"
    for number, each in enumerate(assessment.questions, 1):
        if each.reply.text and not each.is_right:
            yield f"Question {number}: wrong"


def class_mistakes(lines: Sequence[GradebookLine]) -> dict[str, list[str]]:
    """Each mistake and the students who made it, the commonest first."""
    made: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for line in lines:
        if line.assessment and line.exercise:
            for mistake in mistakes_in(line.assessment):
                made[mistake][line.exercise.student.title] = None
    return {mistake: [*made[mistake]] for mistake in sorted(made, key=lambda each: -len(made[each]))}


def mistakes_in_words(lines: Sequence[GradebookLine]) -> list[str]:
    commonest = [f"{mistake} ({len(students)})" for mistake, students in class_mistakes(lines).items()]
    return [f"The commonest mistakes, and how many made them. {'; '.join(commonest[:MOST_SAID])}."] * bool(
        commonest
    )


def summary_sheet(lines: Sequence[GradebookLine], assignment: Assignment) -> Sheet:
    sheet, parts = Sheet("Summary", grid=False), rubric_of(assignment).parts
    marks, made = [line.assessment.marks for line in lines if line.assessment], class_mistakes(lines)
    means = [round(fmean(each[part.name] for each in marks), 1) if marks else np.nan for part in parts]
    add_table(
        sheet,
        3,
        [
            Field("Part", np.array([part.title for part in parts], dtype=object), "label", TEXT_WIDTH),
            Field("Mean marks", np.array(means), "number", 16),
            Field("Out of", np.array([part.marks for part in parts]), "label", TEXT_WIDTH),
        ],
    )
    top, names = len(parts) + 5, [listing(students, MOST_NAMED) for students in made.values()]
    if made:
        fields = [
            Field("Mistake", np.array([*made], dtype=object), "prose", TEXT_WIDTH),
            Field("Students", np.array([*map(len, made.values())]), "number", 16),
            Field("Who", np.array(names, dtype=object), "prose", TEXT_WIDTH),
        ]
        add_table(sheet, top, fields)
    for row, texts in enumerate(zip(made, names, strict=True), top + 1):
        sheet.heights[row] = max(height_of(text, TEXT_WIDTH - 2) for text in texts)
    sheet.filters = sheet.header_row = None
    return finish(
        sheet, "The class's mistakes", f"Over the {len(marks)} files that were marked.", top + len(made)
    )
