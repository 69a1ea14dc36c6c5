"""The workbook that a student gets back: their marks, their answers beside the right ones, and the lesson."""

from dataclasses import replace

import numpy as np

from lofsheet.analysis.scoring import analyze_table
from lofsheet.classroom import feedback
from lofsheet.classroom.answers import AnswerCells, Submission
from lofsheet.classroom.assessment import Assessment
from lofsheet.classroom.assignment import FEEDBACK, THRESHOLD, Exercise, properties
from lofsheet.classroom.marking import GradebookLine
from lofsheet.classroom.pages import PAGES
from lofsheet.classroom.prose import finish, height_of, say
from lofsheet.classroom.questions import at_next_k
from lofsheet.classroom.rubric import FINAL_SCORES, QUESTIONS_PART
from lofsheet.classroom.scoring import MarkedStep
from lofsheet.classroom.tasks import solve
from lofsheet.classroom.working import Working, number
from lofsheet.settings import Settings
from lofsheet.tables.grid import shorten
from lofsheet.tables.table import Column, Source, Table
from lofsheet.wording import amount, label
from lofsheet.workbook.layout import Extras
from lofsheet.workbook.layouts import LAYOUTS
from lofsheet.workbook.plan import Plan
from lofsheet.workbook.sheet import Sheet
from lofsheet.workbook.steps import lof

PART_WIDTH, MARK_WIDTH, COMMENT_WIDTH, CELL_WIDTH = 22, 8, 54, 7
ABOUT = (
    "The next sheet has your answers beside the right ones. The sheets after it are the solution: your data, worked "
    "in live formulas. Change k on its Data sheet, and every step follows."
)
KEY_TO_ANSWERS = (
    "A boxed red cell is wrong or missing. A yellow one in italics follows from an earlier mistake."
)
OTHER_DATA = "The file handed in is not work on the data that you were given. Ask your lecturer about it."


def plan_feedback(line: GradebookLine) -> Plan:
    exercise = line.exercise
    assert exercise is not None
    sheets = [marks_sheet(line, exercise)]
    if line.assessment and line.submission:
        sheets.append(answers_sheet(line.assessment, line.submission, exercise))
    lesson = plan_lesson(exercise)
    return replace(lesson, sheets=[*sheets, *lesson.sheets], properties=properties(FEEDBACK))


def plan_lesson(exercise: Exercise) -> Plan:
    assignment = exercise.assignment
    ids = Column("Point", np.array(assignment.labels, dtype=object))
    rows = np.arange(1, assignment.points + 1)
    table = Table(Source(exercise.file_name), rows, ids, tuple(assignment.headers), exercise.points)
    settings = Settings(
        k=assignment.k, metric=assignment.metric, scale="none", rule="ties", threshold=THRESHOLD
    )
    return LAYOUTS["lesson"].plan(analyze_table(table, settings), Extras("The solution"), None)


def marks_sheet(line: GradebookLine, exercise: Exercise) -> Sheet:
    """It leaves out what the gradebook tells the lecturer about files and other students."""
    sheet, row = Sheet("Feedback", grid=False), 3
    sheet.widths = dict(enumerate([PART_WIDTH, MARK_WIDTH, MARK_WIDTH, COMMENT_WIDTH]))
    say(sheet, 2, f"{exercise.student.title}: {amount(line.total)} out of 100", "conclusion")
    if not (line.assessment and line.submission):
        say(sheet, row, OTHER_DATA)
        return finish(sheet, "Feedback", "The sheets after this one are the solution for your data.", row)
    row = add_marks(sheet, row + 1, line.assessment, line.submission, exercise)
    sections = {
        "The first wrong cell": first_fault_explained(line.assessment, line.submission, exercise),
        "The questions": questions_explained(line.assessment, exercise),
    }
    for heading, paragraphs in sections.items():
        if paragraphs:
            sheet.write(row + 2, 0, heading, "heading")
            sheet.heights[row + 2] = 18
            row += 2
        for paragraph in paragraphs:
            row += 1
            say(sheet, row, paragraph)
    return finish(sheet, "Feedback", ABOUT, row)


def add_marks(
    sheet: Sheet, top: int, assessment: Assessment, submission: Submission, exercise: Exercise
) -> int:
    """The rubric, with what was earned and why. Returns its last row."""
    labels, marks = exercise.assignment.labels, assessment.marks
    comments = {
        each.task.name: "; ".join(feedback.faults(each, submission.answers[each.task.name], labels))
        or "right for your own earlier numbers" * bool(each.followed.any())
        for each in assessment.steps
    }
    comments[FINAL_SCORES] = feedback.untrue_scores(assessment, labels)
    comments[QUESTIONS_PART] = feedback.wrong_questions(assessment)
    for column, title in enumerate(["Part", "Marks", "Out of", "Comment"]):
        sheet.write(top, column, title, "header" if column in (1, 2) else "header_left")
    for row, part in enumerate(assessment.rubric.parts, top + 1):
        comment = comments[part.name] or "right"
        sheet.write(row, 0, part.title, "label")
        sheet.write_rows(row, 1, [[round(marks[part.name], 1), part.marks]], "number")
        sheet.write(row, 3, f"{comment[0].upper()}{comment[1:]}.", "prose")
        sheet.heights[row] = height_of(comment, COMMENT_WIDTH - 2)
    if sentence := feedback.follow_through(assessment):
        row += 1
        say(sheet, row, sentence, "caption")
    return row


def first_fault_explained(assessment: Assessment, submission: Submission, exercise: Exercise) -> list[str]:
    if not (fault := feedback.first_fault(assessment)):
        return []
    step, row, column = fault
    assignment, cells = exercise.assignment, submission.answers[step.task.name]
    working = Working(solve(exercise.points, assignment), assignment, row)
    is_there = cells.address(row, column)
    what = (
        f"In your workbook, {feedback.example(step, cells, row, column)}." if is_there else "It was deleted."
    )
    causes = [
        f"It looks as if you {each.name}: {each.remedy}." for each, rows in step.mistakes.items() if rows[row]
    ]
    return [" ".join([what, *causes]), working.line(step.task.name, column)]


def questions_explained(assessment: Assessment, exercise: Exercise) -> list[str]:
    if not assessment.questions:
        return []
    paragraphs = []
    for place, each in enumerate(assessment.questions, 1):
        answer = each.answer if isinstance(each.answer, str) else number(each.answer)
        reply = number(each.reply.number) if np.isfinite(each.reply.number) else shorten(each.reply.text)
        said = f"You said {reply}" if reply else "You gave no answer"
        verdict = f"{said}, which is right." if each.is_right else f"{said}. It is {answer}."
        paragraphs.append(f"{place}. {each.question.wording(exercise.assignment)}\n{verdict}")
    return [*paragraphs, moral(exercise)]


def moral(exercise: Exercise) -> str:
    """What the questions are meant to show, in this student's numbers."""
    assignment, labels = exercise.assignment, exercise.assignment.labels
    work, later = (solve(exercise.points, each) for each in (assignment, at_next_k(assignment)))
    outlier, widest = int(work["lof"].argmax()), int(work["k_distance"].argmax())
    name, score = labels[outlier], later["lof"][outlier, 0]
    local = (
        f"{labels[widest]} has the largest k-distance, but its neighbors are about as sparse as it is, so its LOF is "
        f"only {number(work['lof'][widest, 0], 2)}. {name} is nearer to its neighbors, but they are far denser, so "
        f"its LOF is {number(work['lof'][outlier, 0], 2)}. That is what local means. "
    )
    return local * (outlier != widest) + (
        f"With k = {assignment.k + 1}, {name} scores {number(score, 2)}"
        + (
            " and still stands out."
            if score > THRESHOLD
            else ", and is no outlier: its neighbors' k-distances have grown."
        )
    )


def answers_sheet(assessment: Assessment, submission: Submission, exercise: Exercise) -> Sheet:
    """A band for each sheet of the exercise, with the student's table on the left of the right one."""
    sheet, labels = Sheet("Your answers", grid=False), exercise.assignment.labels
    work, marked = (
        solve(exercise.points, exercise.assignment),
        {each.task.name: each for each in assessment.steps},
    )
    for band, page in enumerate(PAGES):
        top, left = 3 + band * (len(labels) + 4), 1
        sheet.write(top, 0, page.caption.title, "heading")
        sheet.heights[top] = 18
        sheet.write(top + 2, 0, "Point", "header_left")
        sheet.write_column(top + 3, 0, np.array(labels, dtype=object), "label_soft")
        for task in page.tasks:
            headings = (labels, labels) if task.is_matrix else (["Yours"], ["Right"])
            right = left + len(headings[0]) + task.is_matrix
            sheet.write(top + 1, left, "Yours" if task.is_matrix else task.step.title, "note")
            if task.is_matrix:
                sheet.write(top + 1, right, "Right", "note")
            sheet.write_rows(top + 2, left, [headings[0]], "header")
            sheet.write_rows(top + 2, right, [headings[1]], "header")
            plain = "number" if task.step is lof.NEIGHBOR else "answer"
            add_own_cells(sheet, top + 3, left, marked[task.name], submission.answers[task.name], plain)
            sheet.write_rows(top + 3, right, work[task.name], plain)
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
