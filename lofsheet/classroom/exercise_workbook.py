"""A student's workbook: their data, a sheet for each step with one row worked, the questions and the rubric."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np

from lofsheet.classroom import instructions, practice
from lofsheet.classroom.arithmetic import ALLOWANCE
from lofsheet.classroom.assignment import Assignment, Exercise
from lofsheet.classroom.class_file import STAMP_PROPERTY, FileKind
from lofsheet.classroom.instructions import PAGES, StepPage
from lofsheet.classroom.rubric import TITLES, Rubric
from lofsheet.classroom.sheet_parts import add_table, finish, height_of, say
from lofsheet.classroom.worked_examples import worked_examples
from lofsheet.wording import listing
from lofsheet.workbook import theme
from lofsheet.workbook.formulas import resolve
from lofsheet.workbook.plan import Plan
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.sheet import Chart, Highlight, LabelledPoint, Placed, Sheet, Validation
from lofsheet.workbook.sheets import compose
from lofsheet.workbook.step import Step, given
from lofsheet.workbook.steps import inputs, lof
from lofsheet.workbook.steps.labels import LABEL, LABEL_ACROSS
from lofsheet.workbook.writing import write_plan
from lofsheet.xlsx.addresses import letter

TASK_ROW, WORKED_ROW, HINT_ROW, STRIP_ROW, HEADER_ROW = 2, 3, 4, 6, 7
"""A point is on the same row of every sheet, which is what lets a formula be filled down."""
LABEL_WIDTH, CELL_WIDTH, COLUMN_WIDTH, VERDICT_WIDTH, QUESTION_WIDTH = 15, 9, 12, 4, 64
WRITING_HEIGHT = 21
"""Of a row that may be filled in by hand."""
CHART_COLUMNS, CHART_ROWS, GRID = 9, 25, 5
DATA_SHEET, STUDENT_CELL = "Data", "student"
ALLOWANCE_CELL: Step = given("allowance", "Allowance", Shape.ONE, lambda _: ALLOWANCE, "number")
NUMBER_LINE: Step = given("number_line", "Height", Shape.POINT, lambda m: np.zeros(m.length), "index")


def write_exercise(exercise: Exercise, path: Path) -> None:
    assignment, sheets = exercise.assignment, [step_sheet(page, exercise) for page in PAGES]
    questions = [questions_sheet(assignment)] if assignment.rubric.questions else []
    plan = Plan(
        exercise.model,
        [data_sheet(exercise), *sheets, *questions, rubric_sheet(assignment.rubric)],
        aliases={"scaled": "points"},
        properties=FileKind.EXERCISE.properties | {STAMP_PROPERTY: exercise.stamp},
    )
    for page, sheet in zip(PAGES, sheets, strict=True):
        if assignment.has_formulas:
            say(sheet, WORKED_ROW, worked_formulas(plan, page), "working")
        else:
            lines = [line for step in page.steps for line in worked_examples(exercise, step.name)]
            say(sheet, WORKED_ROW, "\n".join(["Point A is worked for you.", *lines]), "working")
    write_plan(plan, path)


def labelled_sheet(name: str, corner: str) -> Sheet:
    sheet = Sheet(name, grid=False)
    compose.heading(sheet, HEADER_ROW, 0, corner, LABEL_WIDTH, "label")
    sheet.place(LABEL, HEADER_ROW + 1, 0, linked=name != DATA_SHEET)
    return sheet


def data_sheet(exercise: Exercise) -> Sheet:
    assignment, sheet = exercise.assignment, labelled_sheet(DATA_SHEET, "Point")
    student: Step = given(STUDENT_CELL, "Student", Shape.ONE, lambda _: exercise.student.title)
    for row, step in enumerate((student, inputs.K, inputs.METRIC), WORKED_ROW):
        sheet.write(row, 0, step.title, "note")
        sheet.place(step, row, 1, style="text")
    sheet.write_rows(HEADER_ROW, 1, [assignment.headers], "header")
    sheet.place(inputs.POINTS, HEADER_ROW + 1, 1, style="number")
    sheet.widen(1, CELL_WIDTH, assignment.columns + CHART_COLUMNS)
    add_chart(sheet, exercise)
    title = f"Local Outlier Factor: {'practice' if assignment.practice else 'exercise'}"
    ending = instructions.SELF_CHECK if assignment.practice else instructions.HANDING_IN
    say(sheet, TASK_ROW, f"{instructions.RULES} {ending}")
    return finish(sheet, title, instructions.INTRODUCTION, HEADER_ROW + CHART_ROWS)


def add_chart(sheet: Sheet, exercise: Exercise) -> None:
    """A square map with one scale on both axes, so that distances look as long as they are."""
    assignment = exercise.assignment
    left, names = assignment.columns + 2, assignment.headers
    sheet.widths[left - 1] = VERDICT_WIDTH
    largest = exercise.points[:, :2].max()
    unit = GRID * math.ceil(largest / (12 * GRID))
    scale = {"min": 0, "max": unit * (largest // unit + 1), "major_unit": unit}
    if assignment.columns == 1:
        sheet.place(NUMBER_LINE, HEADER_ROW + 1, left + 1)  # behind the chart
    up = (NUMBER_LINE, 0) if assignment.columns == 1 else (inputs.POINTS, 1)
    dots = tuple(LabelledPoint(LABEL, row, (inputs.POINTS, 0), up) for row in range(assignment.points))
    title = "Your points" + ", by X and Y only" * (assignment.columns > 2)
    y_title, y_scale = (names[1], scale) if names[1:] else (None, {"min": -1, "max": 1})
    height = theme.CHART_WIDTH if names[1:] else theme.CHART_WIDTH // 2
    sheet.charts.append(Chart(HEADER_ROW, left, title, dots, names[0], y_title, height, 0, scale, y_scale))


def step_sheet(page: StepPage, exercise: Exercise) -> Sheet:
    assignment = exercise.assignment
    sheet = labelled_sheet(page.sheet, "p ↓    o →" if page.steps[0].shape is Shape.PAIR else "Point")
    last_row = HEADER_ROW + assignment.points
    sheet.heights |= dict.fromkeys(range(HEADER_ROW + 1, last_row + 1), WRITING_HEIGHT)
    for step in page.steps:
        answers = add_answers(sheet, step, exercise)
        if assignment.practice:
            add_verdicts(sheet, step, exercise, answers)
    if page.strip is lof.K_DISTANCE_ACROSS:
        compose.strip(sheet, STRIP_ROW, 1, laid_across(page.strip, exercise))
    elif page.strip:
        sheet.widen(1, COLUMN_WIDTH, assignment.points)
        sheet.write(last_row + 2, 0, "Laid across", "header_left")
        sheet.write_rows(last_row + 2, 1, [assignment.labels], "header")
        compose.strip(sheet, last_row + 3, 1, laid_across(page.strip, exercise))
    if lof.NEIGHBOR in page.steps:
        compose.strip(sheet, STRIP_ROW, 1, ALLOWANCE_CELL)
    words = {"k": assignment.k, "metric": lof.METRIC_WORDS[assignment.metric], "allowance": ALLOWANCE}
    marks = sum(assignment.rubric.marks[step.name] for step in page.steps)
    say(sheet, TASK_ROW, f"Your task ({marks} marks): {page.instruction.format(**words)}")
    if assignment.practice:
        say(sheet, HINT_ROW, f"Hint: {page.hint.format(**words)}")
    return finish(sheet, page.caption.title, page.caption.meaning, last_row + 3)


def add_answers(sheet: Sheet, step: Step, exercise: Exercise) -> Placed:
    """The worked row, and the student's cells under it."""
    count, left = exercise.assignment.points, compose.free_column(sheet)
    if step.shape is Shape.PAIR:
        sheet.place(LABEL_ACROSS.written(None), HEADER_ROW, left, linked=step is not lof.DISTANCE)
        sheet.widen(left, CELL_WIDTH, count)
    else:
        compose.heading(sheet, HEADER_ROW, left, step.title, COLUMN_WIDTH, "number")
    worked = (
        practice.worked_row(step, exercise.model) if exercise.assignment.has_formulas else step.written(None)
    )
    kind = "" if step is lof.NEIGHBOR else "_answer"
    sheet.placed.append(Placed(worked, sheet.name, HEADER_ROW + 1, left, f"worked{kind}", written_rows=1))
    blanks = np.full((count - 1, compose.free_column(sheet) - left), None)
    sheet.write_rows(HEADER_ROW + 2, left, blanks, f"input{kind}")
    return sheet.placed[-1]


def add_verdicts(sheet: Sheet, step: Step, exercise: Exercise, answers: Placed) -> None:
    """A tick or a cross for each cell, to the right of the answers."""
    left, is_matrix = compose.free_column(sheet), step.shape is Shape.PAIR
    titles = exercise.assignment.labels if is_matrix else ["Check"]
    sheet.write_rows(HEADER_ROW, left, [titles], "header_verdict")
    sheet.widen(left, VERDICT_WIDTH if is_matrix else CELL_WIDTH, len(titles))
    verdicts = sheet.place(practice.verdict(step, exercise.model), HEADER_ROW + 1, left)
    right, wrong = (f'{{{verdicts.step.name}}}="{sign}"' for sign in (practice.RIGHT, practice.WRONG))
    sheet.highlights += [
        Highlight(answers, f'AND({right},{{label}}<>"A")', "right"),
        Highlight(answers, wrong, "wrong"),
        Highlight(verdicts, right, "fine"),
        Highlight(verdicts, wrong, "alert"),
    ]


def laid_across(step: Step, exercise: Exercise) -> Step:
    """A step of the student's along a row. Until they fill it in, it has at most the worked point's value."""
    cell, values = step.template(exercise.model), np.full(exercise.assignment.points, np.nan)
    if step is lof.K_DISTANCE_ACROSS or not exercise.assignment.has_formulas:
        values[0] = step.values(exercise.model)[0]
    return replace(step, formula=f'IF(ISNUMBER({cell}),{cell},"")', values=lambda _: values, style="answer")


def worked_formulas(plan: Plan, page: StepPage) -> str:
    """The worked row's formulas in print, for a reader on paper and for while its cells are waiting."""
    formulas = []
    for step in page.steps:
        placed, column = plan.blocks[step.name], int(step.shape is Shape.PAIR)
        text = resolve(plan, placed, practice.formula(step, plan.model)).text(0, column)
        formulas.append(f"cell {letter(placed.left + column)}{placed.top + 1} is ={text}")
    sentence = f"Point A is worked, and its whole row can be filled down: {listing(formulas)}."
    if step is lof.DISTANCE:
        sentence += f" {lof.BETWEEN_ROWS_NOTES[plan.model.inputs.metric]}"
    if awaited := practice.AWAITS.get(step):
        sentence += f" The row says “{practice.WAITING}” until you have found every {awaited.title}."
    return sentence


def questions_sheet(assignment: Assignment) -> Sheet:
    sheet = Sheet("Questions", grid=False)
    compose.heading(sheet, WORKED_ROW, 0, "Question", QUESTION_WIDTH, "label")
    compose.heading(sheet, WORKED_ROW, 1, "Your answer", LABEL_WIDTH, "number")
    compose.heading(sheet, WORKED_ROW, 2, "Marks", CELL_WIDTH, "number")
    for number, question in enumerate(assignment.rubric.questions, 1):
        row, text = WORKED_ROW + number, f"{number}. {question.wording(assignment.k)}"
        sheet.write(row, 0, text, "prose")
        sheet.heights[row] = max(2 * compose.LINE_HEIGHT, height_of(text, QUESTION_WIDTH)) + 6
        reply = sheet.place(given(question.name, "Your answer", Shape.ONE, lambda _: None, "input"), row, 1)
        sheet.write(row, 2, question.marks, "index")
        if question.picks_a_point:
            sheet.validations.append(Validation(reply, {"validate": "list", "source": assignment.labels}))
    say(sheet, row + 2, instructions.ROOM_TO_WORK, "caption")
    return finish(sheet, "Questions", instructions.QUESTIONS, row + 2)


def rubric_sheet(rubric: Rubric) -> Sheet:
    sheet, marks = Sheet("Rubric", grid=False), rubric.marks
    row = add_table(sheet, WORKED_ROW, {"Part": [TITLES[part] for part in marks], "Marks": [*marks.values()]})
    sheet.write(row + 1, 0, "Total", "label_soft")
    sheet.write(row + 1, 1, sum(marks.values()), "header_soft")
    for line, text in enumerate(instructions.marking_rules(rubric), row + 3):
        say(sheet, line, text)
    return finish(sheet, "Rubric", "How your work is marked.", line)
