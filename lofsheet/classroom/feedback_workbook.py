"""The workbook that a student gets back: their marks, their answers beside the right ones, and the lesson."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from lofsheet.analysis.scoring import analyze_table
from lofsheet.classroom import comments
from lofsheet.classroom.assessment import Assessment
from lofsheet.classroom.assignment import THRESHOLD, Exercise
from lofsheet.classroom.class_file import FileKind
from lofsheet.classroom.instructions import PAGES
from lofsheet.classroom.rubric import FINAL_SCORES, QUESTIONS_PART, TITLES
from lofsheet.classroom.sheet_parts import WIDEST_COLUMN, add_table, finish, say
from lofsheet.classroom.step_marks import MarkedStep
from lofsheet.classroom.submissions import AnswerCells
from lofsheet.classroom.worked_examples import number, working
from lofsheet.settings import Settings
from lofsheet.tables.grid import shorten
from lofsheet.tables.table import Column, Source, Table
from lofsheet.wording import amount, label
from lofsheet.workbook.layout import Extras
from lofsheet.workbook.layouts import LAYOUTS
from lofsheet.workbook.plan import Plan
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.sheet import Sheet
from lofsheet.workbook.writing import write_plan

SCORE_ROW, CELL_WIDTH = 2, 7
ABOUT = (
    "The next sheet has your answers beside the right ones. The sheets after it are the solution: your data, worked "
    "in live formulas. Change k on its Data sheet, and every step follows."
)
KEY_TO_ANSWERS = (
    "A boxed red cell is wrong or missing. A yellow one in italics follows from an earlier mistake."
)
OTHER_DATA = "The file handed in is not work on the data that you were given. Ask your lecturer about it."


def write_feedback(exercise: Exercise, total: float, assessment: Assessment | None, path: Path) -> None:
    """It leaves out what the gradebook tells the lecturer about files and other students."""
    sheets = [marks_sheet(assessment), answers_sheet(assessment)] if assessment else [other_data_sheet()]
    say(sheets[0], SCORE_ROW, f"{exercise.student.title}: {amount(total)} out of 100", "conclusion")
    lesson = plan_lesson(exercise)
    write_plan(
        replace(lesson, sheets=[*sheets, *lesson.sheets], properties=FileKind.FEEDBACK.properties), path
    )


def plan_lesson(exercise: Exercise) -> Plan:
    assignment = exercise.assignment
    ids = Column("Point", np.array(assignment.labels, dtype=object))
    rows = np.arange(1, assignment.points + 1)
    table = Table(Source(exercise.file_name), rows, ids, tuple(assignment.headers), exercise.points)
    settings = Settings(
        k=assignment.k, metric=assignment.metric, scale="none", rule="ties", threshold=THRESHOLD
    )
    return LAYOUTS["lesson"].plan(analyze_table(table, settings), Extras("The solution"), None)


def other_data_sheet() -> Sheet:
    sheet = Sheet("Feedback", grid=False, widths={0: WIDEST_COLUMN})
    say(sheet, SCORE_ROW + 1, OTHER_DATA)
    return finish(
        sheet, "Feedback", "The sheets after this one are the solution for your data.", SCORE_ROW + 1
    )


def marks_sheet(assessment: Assessment) -> Sheet:
    sheet, marks = Sheet("Feedback", grid=False, widths={3: WIDEST_COLUMN}), assessment.marks
    said = {
        step.name: comments.on_step(assessment, step)
        or "right for your own earlier numbers" * bool(step.followed.any())
        for step in assessment.steps
    }
    said |= {
        FINAL_SCORES: comments.on_final_scores(assessment),
        QUESTIONS_PART: comments.on_questions(assessment),
    }
    columns: dict[str, list[object]] = {
        "Part": [TITLES[part] for part in marks],
        "Marks": [round(earned, 1) for earned in marks.values()],
        "Out of": [*assessment.rubric.marks.values()],
        "Comment": [as_sentence(said[part] or "right") for part in marks],
    }
    row = add_table(sheet, SCORE_ROW + 2, columns)
    if sentence := comments.on_follow_through(assessment):
        row += 1
        say(sheet, row, sentence, "caption")
    row = add_section(sheet, row, "The first wrong cell", first_fault_explained(assessment))
    row = add_section(sheet, row, "The questions", questions_explained(assessment))
    return finish(sheet, "Feedback", ABOUT, row)


def as_sentence(comment: str) -> str:
    return f"{comment[0].upper()}{comment[1:]}."


def add_section(sheet: Sheet, after: int, heading: str, paragraphs: list[str]) -> int:
    """Returns its last row."""
    if not paragraphs:
        return after
    sheet.write(after + 2, 0, heading, "heading")
    sheet.heights[after + 2] = 18
    for row, paragraph in enumerate(paragraphs, after + 3):
        say(sheet, row, paragraph)
    return row


def first_fault_explained(assessment: Assessment) -> list[str]:
    if not (fault := comments.first_fault(assessment)):
        return []
    step, row, column = fault
    is_there = assessment.answers[step.name].address(row, column)
    what = f"In your workbook, {comments.on_cell(assessment, *fault)}." if is_there else "It was deleted."
    causes = [
        f"It looks as if you {each.name}: {each.remedy}." for each, rows in step.mistakes.items() if rows[row]
    ]
    return [" ".join([what, *causes]), working(assessment.exercise, step.name, row, column)]


def questions_explained(assessment: Assessment) -> list[str]:
    exercise, paragraphs = assessment.exercise, []
    for place, (question, is_right) in enumerate(assessment.is_right.items(), 1):
        right, cell = exercise.answer_to(question, assessment.outlier), assessment.answers[question.name]
        given = number(cell.numbers.item()) if np.isfinite(cell.numbers) else shorten(cell.text())
        said = f"You said {given}" if given else "You gave no answer"
        verdict = (
            ", which is right"
            if is_right
            else f". It is {right if isinstance(right, str) else number(right)}"
        )
        paragraphs.append(f"{place}. {question.wording(exercise.assignment.k)}\n{said}{verdict}.")
    return paragraphs and [*paragraphs, moral(exercise)]


def moral(exercise: Exercise) -> str:
    """What the questions are meant to show, in this student's numbers."""
    work, labels = exercise.solution, exercise.assignment.labels
    outlier, widest = exercise.outlier, int(work["k_distance"].argmax())
    name, score = labels[outlier], exercise.solution_at_next_k["lof"][outlier, 0]
    local = (
        f"{labels[widest]} has the largest k-distance, but its neighbors are about as sparse as it is, so its LOF is "
        f"only {number(work['lof'][widest, 0], 2)}. {name} is nearer to its neighbors, but they are far denser, so "
        f"its LOF is {number(work['lof'][outlier, 0], 2)}. That is what local means. "
    )
    outcome = " and still stands out"
    if score <= THRESHOLD:
        outcome = ", and is no outlier: its neighbors' k-distances have grown"
    later = f"With k = {exercise.assignment.k + 1}, {name} scores {number(score, 2)}{outcome}."
    return later if outlier == widest else local + later


def answers_sheet(assessment: Assessment) -> Sheet:
    """A band for each sheet of the exercise, with the student's table on the left of the right one."""
    sheet, labels = Sheet("Your answers", grid=False), assessment.exercise.assignment.labels
    marked = {step.name: step for step in assessment.steps}
    for band, page in enumerate(PAGES):
        top, left = 3 + band * (len(labels) + 4), 1
        sheet.write(top, 0, page.caption.title, "heading")
        sheet.heights[top] = 18
        sheet.write(top + 2, 0, "Point", "header_left")
        sheet.write_column(top + 3, 0, np.array(labels, dtype=object), "label_soft")
        for step in page.steps:
            is_matrix = step.shape is Shape.PAIR
            headings = (labels, labels) if is_matrix else (["Yours"], ["Right"])
            right = left + len(headings[0]) + is_matrix
            sheet.write(top + 1, left, "Yours" if is_matrix else step.title, "note")
            if is_matrix:
                sheet.write(top + 1, right, "Right", "note")
            sheet.write_rows(top + 2, left, [headings[0]], "header")
            sheet.write_rows(top + 2, right, [headings[1]], "header")
            plain = "number" if step.name == "neighbor" else "answer"
            add_own_cells(sheet, top + 3, left, marked[step.name], assessment.answers[step.name], plain)
            sheet.write_rows(top + 3, right, assessment.exercise.solution[step.name], plain)
            left = right + len(headings[1]) + 1
            sheet.widen(0, CELL_WIDTH, left)
    return finish(sheet, "Your answers beside the right ones", KEY_TO_ANSWERS, top + 2 + len(labels))


def add_own_cells(
    sheet: Sheet, top: int, left: int, step: MarkedStep, cells: AnswerCells, plain: str
) -> None:
    shown = np.vectorize(lambda cell: shorten(label(cell)), otypes=[object])(cells.cells)
    is_number = np.isfinite(cells.numbers)
    shown[is_number] = cells.numbers[is_number]
    shown[step.faulty & step.blank] = "blank"
    styles = {
        "answer_wrong": step.faulty,
        "answer_followed": step.followed,
        plain: ~step.faulty & ~step.followed,
    }
    for style, chosen in styles.items():
        sheet.write_rows(top, left, np.where(chosen, shown, np.array(None)), style)
