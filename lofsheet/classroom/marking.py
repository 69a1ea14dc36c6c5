"""Marking a class's files: a line for each, and one for each student who handed in none."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from lofsheet.classroom.answers import Submission
from lofsheet.classroom.assessment import Assessment, assess
from lofsheet.classroom.assignment import Exercise
from lofsheet.classroom.feedback import NOTHING_DONE, feedback, first_wrong_cell
from lofsheet.classroom.identity import Register, changed_inputs
from lofsheet.classroom.rubric import rubric_of
from lofsheet.classroom.submissions import SubmittedFile
from lofsheet.wording import listing

MARKED, MISSING, UNREADABLE, OTHER_SET = "marked", "missing", "unreadable", "another set"
COPIED, CHANGED, DUPLICATE = "somebody else's", "changed inputs", "duplicate"


@dataclass
class GradebookLine:
    exercise: Exercise | None
    file: str
    marks: dict[str, float] | None = None
    first_wrong_cell: str = ""
    feedback: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    assessment: Assessment | None = None
    submission: Submission | None = None

    @property
    def total(self) -> float:
        return math.nan if self.marks is None else round(sum(self.marks.values()), 1)

    @property
    def status(self) -> str:
        return ", ".join(self.flags) or MARKED

    def flag(self, flag: str, sentence: str) -> "GradebookLine":
        self.flags.append(flag)
        self.feedback.insert(0, sentence)
        return self


def mark_class(
    submitted: Sequence[SubmittedFile], exercises: Sequence[Exercise], handouts: Path
) -> list[GradebookLine]:
    """The lines in the key's order, then those of files that are nobody's."""
    register = Register(exercises)
    by_student: defaultdict[Exercise | None, list[GradebookLine]] = defaultdict(list)
    for found in submitted:
        line = mark_file(found, register)
        by_student[line.exercise].append(line)
    for exercise in exercises:
        lines = by_student[exercise]
        # The lecturer's own blank copy is no second submission.
        lines = [line for line in lines if not is_handout(line, handouts)] or lines
        flag_duplicates([line for line in lines if line.marks is not None])
        by_student[exercise] = lines or [
            GradebookLine(exercise, "").flag(MISSING, "No submission was found.")
        ]
    return [line for exercise in (*exercises, None) for line in by_student[exercise]]


def is_handout(line: GradebookLine, handouts: Path) -> bool:
    return line.feedback == [NOTHING_DONE] and Path(line.file).parent.resolve() == handouts.resolve()


def flag_duplicates(lines: list[GradebookLine]) -> None:
    for line in lines if len(lines) > 1 else ():
        others = [other.file for other in lines[:5] if other is not line]
        line.flag(DUPLICATE, f"This student has {len(lines)} submissions: see also {listing(others)}.")


def mark_file(found: SubmittedFile, register: Register) -> GradebookLine:
    submission = found.content
    if isinstance(submission, str):
        return GradebookLine(register.named_in(found.names), str(found.path)).flag(UNREADABLE, submission)
    author = register.author(submission, found.names)
    line = GradebookLine(author, str(found.path))
    if author is None or (submission.stamp and not register.made_for(submission)):
        return line.flag(
            OTHER_SET, "This exercise is not in the key: it was made with another seed, roster or settings."
        )
    if source := register.source_of_work(submission, author):
        line.marks = dict.fromkeys((part.name for part in rubric_of(author.assignment).parts), 0.0)
        return line.flag(
            COPIED, f"This is work on the data of {source.student.title}, not of {author.student.title}."
        )
    return mark_own_work(line, submission, author, register)


def mark_own_work(
    line: GradebookLine, submission: Submission, author: Exercise, register: Register
) -> GradebookLine:
    numbers = {name: cells.numbers for name, cells in submission.answers.items()}
    assessment = assess(author, numbers, submission.replies)
    line.assessment, line.submission, line.marks = assessment, submission, assessment.marks
    line.first_wrong_cell = first_wrong_cell(assessment, submission)
    line.feedback = feedback(assessment, submission, author.assignment.labels)
    if changed := changed_inputs(submission, author):
        line.flag(
            CHANGED, f"The Data sheet was changed ({changed}). The work is marked against the key's data."
        )
    if (first := register.issued_to(submission)) and first is not author:
        line.flag(
            COPIED,
            f"This workbook was made for {first.student.title}. "
            f"It is marked against the data of {author.student.title}.",
        )
    return line
