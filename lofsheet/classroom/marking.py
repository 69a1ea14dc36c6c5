"""Marking a pile of files: a line for each, and one for each student who handed in none."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from lofsheet.classroom.assignment import Exercise
from lofsheet.classroom.document import Document
from lofsheet.classroom.feedback import feedback, first_wrong_cell
from lofsheet.classroom.identity import Register, changed_inputs
from lofsheet.classroom.scoring import mark_answers
from lofsheet.classroom.submission import Submission, read_submission
from lofsheet.classroom.tasks import TASKS
from lofsheet.core import progress
from lofsheet.errors import InputError
from lofsheet.wording import listing

MARKED, MISSING, UNREADABLE, OTHER_SET = "marked", "missing", "unreadable", "another set"
COPIED, CHANGED, DUPLICATE = "somebody else's", "changed inputs", "duplicate"
MOST_FILES = 20_000
LITTER = ("__macosx", "thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class Found:
    path: Path
    shown: PurePath
    """The part of the path below the folder that was named, which is all that can say whose it is."""


@dataclass
class Line:
    exercise: Exercise | None
    file: str
    marks: dict[str, float] | None = None
    first_wrong_cell: str = ""
    feedback: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)

    @property
    def status(self) -> str:
        return ", ".join(self.flags) or MARKED

    def flag(self, flag: str, sentence: str) -> "Line":
        self.flags.append(flag)
        self.feedback.insert(0, sentence)
        return self


def find_files(paths: Sequence[Path]) -> list[Found]:
    """The files that were named, and those in the folders that were, each once."""
    found: dict[Path, Found] = {}
    for path in paths:
        if not path.exists():
            raise InputError(f"There is no file or folder named {path}. Check the spelling.")
        for file in path.rglob("*") if path.is_dir() else [path]:
            shown = file.relative_to(path) if path.is_dir() else PurePath(file.name)
            if file.is_file() and not any(map(is_litter, shown.parts)):
                found.setdefault(file.resolve(), Found(file, shown))
            if len(found) > MOST_FILES:
                raise InputError(
                    f"{path} holds over {MOST_FILES:,} files, the limit. Name the folder of submissions."
                )
    return sorted(found.values(), key=lambda each: each.path)


def is_litter(name: str) -> bool:
    """Lock files, hidden files and what operating systems leave in folders."""
    return name.startswith(("~$", ".")) or name.lower() in LITTER


def mark_files(files: Sequence[Found], exercises: Sequence[Exercise]) -> list[Line]:
    """The lines in the key's order, then those of files that are nobody's."""
    register = Register(exercises)
    by_student: defaultdict[Exercise | None, list[Line]] = defaultdict(list)
    for number, found in enumerate(files, 1):
        line = mark_file(found, register)
        by_student[line.exercise].append(line)
        progress.report(number, len(files))
    for exercise in exercises:
        flag_duplicates([line for line in by_student[exercise] if line.marks is not None])
        if not by_student[exercise]:
            by_student[exercise].append(Line(exercise, "").flag(MISSING, "No submission was found."))
    return [line for exercise in (*exercises, None) for line in by_student[exercise]]


def flag_duplicates(lines: list[Line]) -> None:
    for line in lines if len(lines) > 1 else ():
        others = [other.file for other in lines[:5] if other is not line]
        line.flag(DUPLICATE, f"This student has {len(lines)} submissions: see also {listing(others)}.")


def mark_file(found: Found, register: Register) -> Line:
    try:
        submission = read_submission(Document(found.path), register.exercises[0].assignment)
    except Exception as error:  # Whatever one file does to a parser, the rest of the class is still marked.
        cause = str(error) if isinstance(error, InputError) else f"{found.path.name} is damaged ({error!r})."
        return Line(next(iter(register.named_in(found.shown)), None), str(found.path)).flag(UNREADABLE, cause)
    author = register.author(submission, found.shown)
    line = Line(author, str(found.path))
    is_known = register.issued_to(submission) or register.with_data_of(submission)
    if author is None or (submission.stamp and not is_known):
        return line.flag(
            OTHER_SET, "This exercise is not in the key: it was made with another seed, roster or settings."
        )
    if source := register.source_of_work(submission, author):
        line.marks = dict.fromkeys((task.name for task in TASKS), 0.0)
        return line.flag(COPIED, f"This is work on the data of {source.student}, not of {author.student}.")
    return mark_own_work(line, submission, author, register)


def mark_own_work(line: Line, submission: Submission, author: Exercise, register: Register) -> Line:
    marked = mark_answers(author, {name: block.numbers for name, block in submission.answers.items()})
    line.marks = {each.task.name: each.marks for each in marked}
    line.first_wrong_cell = first_wrong_cell(marked, submission)
    line.feedback = feedback(marked, submission, author.assignment.labels)
    if changed := changed_inputs(submission, author):
        line.flag(
            CHANGED, f"The Data sheet was changed ({changed}). The work is marked against the key's data."
        )
    if (first := register.issued_to(submission)) and first is not author:
        line.flag(
            COPIED,
            f"This workbook was made for {first.student}. It is marked against the data of {author.student}.",
        )
    return line
