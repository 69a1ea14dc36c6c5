"""The gradebook as files: its table, the class's commonest mistakes, and what Moodle and Canvas import."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

import numpy as np

from lofsheet.analysis.export import write_csv
from lofsheet.arrays import Array
from lofsheet.classroom.assessment import Assessment
from lofsheet.classroom.class_file import FileKind
from lofsheet.classroom.comments import first_wrong_cell
from lofsheet.classroom.gradebook import MARKED, GradebookLine
from lofsheet.classroom.roster import CANVAS_HEADINGS, NOT_A_STUDENT
from lofsheet.classroom.rubric import TITLES, Rubric
from lofsheet.classroom.sheet_parts import add_table, finish
from lofsheet.wording import count, listing
from lofsheet.workbook.sheet import Sheet
from lofsheet.workbook.writing import write_pages

FEEDBACK_WIDTH = 90
CANVAS_ASSIGNMENT = "LOF homework"


def write_gradebook(lines: Sequence[GradebookLine], rubric: Rubric, path: Path) -> None:
    columns: dict[str, Sequence[object]] = {
        "student": [line.student.title for line in lines],
        "mark": [line.total for line in lines],
        "status": [", ".join(line.flags) or MARKED for line in lines],
        **{detail: [getattr(line.student, detail) for line in lines] for detail in ("id", "name", "email")},
        **{
            part: [round(line.marks[part], 2) if line.marks else math.nan for line in lines]
            for part in rubric.marks
        },
        "first_wrong_cell": [first_wrong_cell(line.assessment) if line.assessment else "" for line in lines],
        "feedback": [" ".join(line.feedback) for line in lines],
        "file": [line.file for line in lines],
    }
    if path.suffix.lower() == ".csv":
        save_csv({title: np.array(values) for title, values in columns.items()}, path)
        return
    sheet = Sheet("Marks", frozen=(1, 1))
    add_table(sheet, 0, columns, widest=FEEDBACK_WIDTH, filtered=True)
    write_pages([sheet, summary_sheet(lines, rubric)], {}, FileKind.GRADEBOOK.properties, path)


def save_csv(columns: dict[str, Array], path: Path) -> None:
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        write_csv(columns, file)


def summary_sheet(lines: Sequence[GradebookLine], rubric: Rubric) -> Sheet:
    sheet, marks = Sheet("Summary", grid=False), [line.assessment.marks for line in lines if line.assessment]
    means = [round(fmean(each[part] for each in marks), 1) if marks else math.nan for part in rubric.marks]
    titles = [TITLES[part] for part in rubric.marks]
    row = add_table(sheet, 3, {"Part": titles, "Mean marks": means, "Out of": [*rubric.marks.values()]})
    if made := class_mistakes(lines):
        counts, names = [*map(len, made.values())], [*map(listing, made.values())]
        row = add_table(sheet, row + 2, {"Mistake": [*made], "Students": counts, "Who": names})
    return finish(sheet, "The class's mistakes", f"Over the {count(len(marks), 'marked file')}.", row)


def class_mistakes(lines: Sequence[GradebookLine]) -> dict[str, list[str]]:
    """Each mistake and the students who made it, the commonest first."""
    made: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for line in lines:
        for mistake in mistakes_in(line.assessment) if line.assessment else ():
            made[mistake][line.student.title] = None
    return {mistake: [*made[mistake]] for mistake in sorted(made, key=lambda each: -len(made[each]))}


def mistakes_in(assessment: Assessment) -> Iterator[str]:
    for step in assessment.steps:
        yield from (f"{step.title}: {mistake.name}" for mistake in step.mistakes)
        if step.is_untraced:
            yield f"{step.title}: numbers that cannot be traced to the data"
        elif step.slips.any():
            yield f"{step.title}: other slips"
    for number, (question, is_right) in enumerate(assessment.is_right.items(), 1):
        if assessment.answers[question.name].text() and not is_right:
            yield f"Question {number}: wrong"


def is_uploaded(line: GradebookLine, platform: str) -> bool:
    """None that needs a second look. Moodle finds a student only by an id or an email, and Canvas by name too."""
    return not line.flags and bool(line.student.id or platform == "canvas")


def write_upload(lines: Sequence[GradebookLine], platform: str, path: Path) -> None:
    sent = [(line.student, line) for line in lines if is_uploaded(line, platform)]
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
    save_csv(dict(zip(headings, table.T, strict=True)), path)
