"""Whose a submission is, and whether it is what they were given."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import PurePath

import numpy as np

from lofsheet.arrays import Floats
from lofsheet.classroom.assignment import Exercise
from lofsheet.classroom.roster import words
from lofsheet.classroom.scoring import is_rounding_of
from lofsheet.classroom.submission import Submission
from lofsheet.classroom.tasks import distances
from lofsheet.wording import listing

SHORTEST_TELLING_NAME = 5
"""Inside a longer path, a shorter name or id could be a date, a week or any word."""
MOST_DISTANCES = 0.8


def spaced(text: str) -> str:
    return f" {' '.join(words(text))} "


class Register:
    """The class, by each thing that can point at one of its students."""

    def __init__(self, exercises: Sequence[Exercise]) -> None:
        self.exercises = exercises
        self._by_name = {spaced(each.student): each for each in exercises} | {e.student: e for e in exercises}
        self._by_stamp = {each.stamp: each for each in exercises}
        self._by_data = {each.points.tobytes(): each for each in exercises}
        self._by_stem = {spaced(PurePath(each.file_name).stem): each for each in exercises}

    def named_in(self, path: PurePath) -> list[Exercise]:
        """The students whom a file's name or its folders mention, as upload systems write them."""
        exact = self._by_stem.get(spaced(path.stem))
        found = [exact] if exact else self._mentioned_in(path.stem)
        return list(dict.fromkeys(self._mentioned_in(str(path.parent)) + found))

    def _mentioned_in(self, text: str) -> list[Exercise]:
        text = spaced(text)
        mentions = {name: each for name, each in self._mentions.items() if name in text}
        # "Ann Lee" is not mentioned by "Mary Ann Lee".
        return [
            each for name, each in mentions.items() if not any(name in other != name for other in mentions)
        ]

    @cached_property
    def _mentions(self) -> dict[str, Exercise]:
        """Each student's name, id and both together, wherever that is nobody else's too."""
        owners: dict[str, set[Exercise]] = {}
        for each in self.exercises:
            for text in (PurePath(each.file_name).stem, each.student, *each.student.rsplit(" (", 1)):
                if len(spaced(text).strip()) >= SHORTEST_TELLING_NAME:
                    owners.setdefault(spaced(text), set()).add(each)
        return {name: found.pop() for name, found in owners.items() if len(found) == 1}

    def issued_to(self, submission: Submission) -> Exercise | None:
        return self._by_stamp.get(submission.stamp or "")

    def with_data_of(self, submission: Submission) -> Exercise | None:
        return self._by_data.get(submission.points.tobytes())

    def author(self, submission: Submission, path: PurePath) -> Exercise | None:
        """Who handed a file in. Any sign of somebody other than the one it was made for counts first."""
        typed = self._by_name.get(submission.name) or self._by_name.get(spaced(submission.name))
        made_for = self.issued_to(submission) or self.with_data_of(submission)
        # A file of Michael Jordan's that is called Jordan says nothing about a classmate of that name.
        own_words = set(words(made_for.student)) if made_for else set()
        named = [each for each in self.named_in(path) if not own_words.issuperset(words(each.student))]
        return next((each for each in (*named, typed) if each and each is not made_for), made_for)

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
        is_copied = agreement[best] >= MOST_DISTANCES > agreement[self.exercises.index(author)]
        return self.exercises[best] if is_copied else None

    @cached_property
    def _distances(self) -> Floats:
        points = np.array([each.points for each in self.exercises])
        return distances({"points": points}, self.exercises[0].assignment)


def changed_inputs(submission: Submission, exercise: Exercise) -> str:
    """What on the Data sheet is no longer as it was issued, or ""."""
    assignment = exercise.assignment
    moved = (submission.points != exercise.points).any(axis=1)
    changed = [f"point {assignment.labels[row]}" for row in np.flatnonzero(moved)]
    issued = {"k": str(assignment.k), "metric": assignment.metric}
    changed += [name for name, value in issued.items() if submission.settings[name].lower() != value]
    return listing(changed, 4)
