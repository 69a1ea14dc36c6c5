"""The marks as Moodle and Canvas import them: one line for each student, and none that needs a second look."""

from collections.abc import Sequence

import numpy as np

from lofsheet.arrays import Array
from lofsheet.classroom.marking import GradebookLine
from lofsheet.classroom.roster import CANVAS_HEADINGS, NOT_A_STUDENT, Student

CANVAS_ASSIGNMENT = "LOF homework"


def ready(lines: Sequence[GradebookLine], platform: str) -> dict[Student, GradebookLine]:
    """Moodle finds a student only by an id or an email. Canvas tries the name too."""
    return {
        line.exercise.student: line
        for line in lines
        if line.exercise and not line.flags and (line.exercise.student.id or platform == "canvas")
    }


def held_back(lines: Sequence[GradebookLine], platform: str) -> list[str]:
    """The students who have a mark, and no line in the platform's file."""
    marked = dict.fromkeys(
        line.exercise.student for line in lines if line.exercise and line.marks is not None
    )
    sent = ready(lines, platform)
    return [student.title for student in marked if student not in sent]


def import_columns(lines: Sequence[GradebookLine], platform: str) -> dict[str, Array]:
    sent = ready(lines, platform).items()
    rows: list[tuple[object, ...]]
    if platform == "moodle":
        headings = ["id", "name", "email", "mark", "feedback"]
        rows = [(each.id, each.name, each.email, line.total, " ".join(line.feedback)) for each, line in sent]
    else:
        # Canvas wants just these headings, and takes any other column for an assignment. An id that is not its own
        # must stay out of ID, where it could be another user's.
        headings = [*CANVAS_HEADINGS, CANVAS_ASSIGNMENT]
        rows = [(NOT_A_STUDENT, "", "", "", "", 100)]
        rows += [
            (each.name, each.canvas_id, "" if each.canvas_id else each.id, each.email, "", line.total)
            for each, line in sent
        ]
    table = np.array(rows, dtype=object).reshape(-1, len(headings))
    return dict(zip(headings, table.T, strict=True))
