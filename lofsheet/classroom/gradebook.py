"""The gradebook's lines: one for each file, with its student, marks and status, and one for each student with none."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from lofsheet.classroom import comments
from lofsheet.classroom.assessment import Assessment
from lofsheet.classroom.assignment import Exercise
from lofsheet.classroom.authorship import ClassIndex, names_in_paths
from lofsheet.classroom.roster import Student
from lofsheet.classroom.submissions import Submission
from lofsheet.wording import listing

MARKED, MISSING, UNREADABLE, OTHER_SET = "marked", "missing", "unreadable", "another set"
COPIED, CHANGED, DUPLICATE = "somebody else's", "changed inputs", "duplicate"


@dataclass
class GradebookLine:
    exercise: Exercise | None
    file: str
    marks: dict[str, float] | None = None
    assessment: Assessment | None = None
    """None unless the file is work on the student's own data."""
    feedback: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)

    @property
    def student(self) -> Student:
        return self.exercise.student if self.exercise else Student("")

    @property
    def total(self) -> float:
        return math.nan if self.marks is None else round(sum(self.marks.values()), 1)

    def flag(self, flag: str, sentence: str) -> "GradebookLine":
        self.flags.append(flag)
        self.feedback.insert(0, sentence)
        return self


def gradebook_lines(
    files: Mapping[Path, Submission | str], named: Sequence[Path], exercises: Sequence[Exercise], issued: Path
) -> list[GradebookLine]:
    """In the key's order, and then those of files that are nobody's. `issued` is the folder of blank workbooks."""
    index = ClassIndex(exercises)
    by_student: defaultdict[Exercise | None, list[GradebookLine]] = defaultdict(list)
    for file, names in names_in_paths(files, named).items():
        line = line_for(str(file), files[file], names, index)
        is_blank_copy = line.feedback == [comments.NOTHING_DONE] and file.parent.resolve() == issued.resolve()
        if not is_blank_copy:
            by_student[line.exercise].append(line)
    for exercise in exercises:
        lines = by_student[exercise]
        flag_duplicates([line for line in lines if line.marks])
        if not lines:
            lines.append(GradebookLine(exercise, "").flag(MISSING, "No submission was found."))
    return [line for exercise in (*exercises, None) for line in by_student[exercise]]


def flag_duplicates(lines: list[GradebookLine]) -> None:
    for line in lines if len(lines) > 1 else ():
        others = [other.file for other in lines[:5] if other is not line]
        line.flag(DUPLICATE, f"This student has {len(lines)} submissions: see also {listing(others)}.")


def line_for(
    file: str, submission: Submission | str, names: Sequence[str], index: ClassIndex
) -> GradebookLine:
    if isinstance(submission, str):
        return GradebookLine(index.named_in(names), file).flag(UNREADABLE, submission)
    author = index.author(submission, names)
    if author is None or (submission.stamp and not index.made_for(submission)):
        why = "This exercise is not in the key: it was made with another seed, roster or settings."
        return GradebookLine(author, file).flag(OTHER_SET, why)
    title = author.student.title
    if source := index.source_of_work(submission, author):
        line = GradebookLine(author, file, dict.fromkeys(author.assignment.rubric.marks, 0.0))
        return line.flag(COPIED, f"This is work on the data of {source.student.title}, not of {title}.")
    assessment = Assessment(author, submission.answers)
    line = GradebookLine(author, file, assessment.marks, assessment, comments.overall(assessment))
    if changed := listing(submission.changed_inputs(author), 4):
        why = f"The Data sheet was changed ({changed}). The work is marked against the key's data."
        line.flag(CHANGED, why)
    if (owner := index.issued_to(submission)) and owner is not author:
        why = f"This workbook was made for {owner.student.title}. It is marked against the data of {title}."
        line.flag(COPIED, why)
    return line
