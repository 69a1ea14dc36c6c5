"""Who handed a file in, and whose work it holds."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from lofsheet.arrays import Floats
from lofsheet.classroom.arithmetic import distances
from lofsheet.classroom.assignment import Exercise
from lofsheet.classroom.roster import words
from lofsheet.classroom.rounding import is_rounding_of
from lofsheet.classroom.submissions import Submission

Words = tuple[str, ...]

SHORTEST_TELLING_NAME = 5
"""Inside a longer path, a shorter name or id could be a date, a week or any word."""
MOST_DISTANCES, FEW_DISTANCES = 0.8, 0.5
"""Distances are copied when most are another student's, and too few are right for a slip to explain it."""
COPY_NUMBER = re.compile(r"\d\d?")
"""What a browser adds to a second download, and a roster to a namesake."""
PLATFORM_NUMBERS = re.compile(r"_\d+_(?=assignsubmission)|_\d+_\d+_", re.IGNORECASE)
"""Moodle's number for a participant, and Canvas's for a user and a file. Any may equal some student's id."""
FEWEST_IN_A_GROUP = 3
"""A folder with the workbooks of so many students is a group's or a tutor's, whatever it is called."""


def names_in_paths(files: Mapping[Path, Submission | str], named: Sequence[Path]) -> dict[Path, list[str]]:
    """What may say who sent each file: the names of its folders, outermost first, and its own.

    A group's folder is no one student's, and nor is one around everything that the lecturer `named`.
    """
    tables: defaultdict[Path, set[bytes]] = defaultdict(set)
    for file, content in files.items():
        if isinstance(content, Submission):
            for folder in folders(file):
                tables[folder].add(content.points.tobytes())
    shared = set.intersection(*({path.absolute(), *folders(path)} for path in named))
    shared |= {folder for folder, found in tables.items() if len(found) >= FEWEST_IN_A_GROUP}

    def names(file: Path) -> list[str]:
        own = [folder.name for folder in folders(file) if folder not in shared]
        return [PLATFORM_NUMBERS.sub("_", name) for name in (*own, file.stem)]

    return {file: names(file) for file in files}


def folders(path: Path) -> Sequence[Path]:
    return path.absolute().parents[::-1]


def spellings(exercise: Exercise) -> set[Words]:
    """The ways in which people and upload systems write a student: "Lee, Ann", "leeann", their id and so on."""
    name, *number = exercise.student.title.rsplit(" (", 1)
    parts = words(name)
    orders = [parts[start:] + parts[:start] for start in range(len(parts))]
    names = [joint.join(order) for order in orders for joint in (" ", "")]
    texts = (Path(exercise.file_name).stem, exercise.student.title, *number, *names)
    return {tuple(words(text)) for text in texts}


class ClassIndex:
    """The class, by each thing that can point at one of its students."""

    def __init__(self, exercises: Sequence[Exercise]) -> None:
        self.exercises = exercises
        self._by_stamp = {each.stamp: each for each in exercises}
        self._by_data = {each.points.tobytes(): each for each in exercises}
        owners: defaultdict[Words, list[Exercise]] = defaultdict(list)
        for each in exercises:
            for spelling in spellings(each):
                owners[spelling].append(each)
        self._by_spelling = {name: found[0] for name, found in owners.items() if len(found) == 1}
        self._most_words = max(map(len, owners))

    def mentions(self, text: str) -> Iterator[Words]:
        """The students' spellings in a text, from the left. "Ann Lee Smith" comes before "Ann Lee"."""
        whole = tuple(words(text))
        for start in range(len(whole)):
            for end in range(min(len(whole), start + self._most_words), start, -1):
                part = whole[start:end]
                if part in self._by_spelling and (
                    part == whole or len(" ".join(part)) >= SHORTEST_TELLING_NAME
                ):
                    yield part

    def named_in(self, texts: Sequence[str], apart_from: Exercise | None = None) -> Exercise | None:
        """The first student mentioned, since upload systems put the sender before the file's own name."""
        first = next((part for text in texts for part in self.mentions(text)), ())
        # A file of Michael Jordan's that is called Jordan says nothing about a classmate of that name.
        own = words(apart_from.student.title) if apart_from else []
        if all(word in own or COPY_NUMBER.fullmatch(word) for word in first):
            return None
        return None if self._by_spelling[first] is apart_from else self._by_spelling[first]

    def issued_to(self, submission: Submission) -> Exercise | None:
        return self._by_stamp.get(submission.stamp or "")

    def with_data_of(self, submission: Submission) -> Exercise | None:
        return self._by_data.get(submission.points.tobytes())

    def made_for(self, submission: Submission) -> Exercise | None:
        return self.issued_to(submission) or self.with_data_of(submission)

    def author(self, submission: Submission, path_names: Sequence[str]) -> Exercise | None:
        """Who handed a file in. Any sign of somebody other than the one it was made for counts first."""
        made_for = self.made_for(submission)
        return self.named_in(path_names, made_for) or self.named_in([submission.name], made_for) or made_for

    def source_of_work(self, submission: Submission, author: Exercise) -> Exercise | None:
        """Another student whose data this is, or whose distances these are."""
        owner = self.with_data_of(submission)
        if owner not in (None, author):
            return owner
        typed = submission.answers["distance"].numbers
        filled = np.isfinite(typed) & (typed != 0)
        filled[0] = False
        if filled.sum() < len(typed):
            return None
        with np.errstate(all="ignore"):
            agreement = is_rounding_of(typed[filled], self._distances[:, filled]).mean(axis=1)
        best = int(agreement.argmax())
        own = agreement[self.exercises.index(author)]
        is_copied = agreement[best] >= MOST_DISTANCES and own < FEW_DISTANCES
        return self.exercises[best] if is_copied else None

    @cached_property
    def _distances(self) -> Floats:
        points = np.array([each.points for each in self.exercises])
        return distances(points, self.exercises[0].assignment.metric)
