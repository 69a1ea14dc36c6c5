"""A student's workbook: their data, a sheet for each step with one row worked, the questions and the rubric."""

import math

import numpy as np

from lofsheet.classroom import pages, practice, steps
from lofsheet.classroom.assignment import EXERCISE, STAMP_PROPERTY, Assignment, Exercise, properties
from lofsheet.classroom.pages import PAGES, StepPage
from lofsheet.classroom.prose import finish, height_of, say
from lofsheet.classroom.rubric import rubric_of
from lofsheet.classroom.tasks import ALLOWANCE, TASKS, WAITING, Task, solve
from lofsheet.classroom.working import Working
from lofsheet.wording import listing
from lofsheet.workbook import theme
from lofsheet.workbook.formulas import resolve
from lofsheet.workbook.plan import Plan
from lofsheet.workbook.sheet import Chart, Highlight, LabelledPoint, Placed, Sheet, Validation
from lofsheet.workbook.sheets import compose
from lofsheet.workbook.steps import inputs, lof
from lofsheet.xlsx.addresses import letter

TASK_ROW, WORKED_ROW, HINT_ROW, STRIP_ROW, HEADER_ROW = 2, 3, 4, 6, 7
"""A point is on the same row of every sheet, which is what lets a formula be filled down."""
LABEL_WIDTH, CELL_WIDTH, COLUMN_WIDTH, VERDICT_WIDTH, QUESTION_WIDTH = 15, 9, 12, 4, 64
WRITING_HEIGHT = 21
"""Of a row that may be filled in by hand."""
CHART_COLUMNS, CHART_ROWS, GRID = 9, 25, 5
DATA_SHEET = "Data"


def plan_exercise(exercise: Exercise) -> Plan:
    assignment, sheets = exercise.assignment, [step_sheet(page, exercise) for page in PAGES]
    questions = [questions_sheet(assignment)] if rubric_of(assignment).questions else []
    plan = Plan(
        exercise.model,
        [data_sheet(exercise), *sheets, *questions, rubric_sheet(assignment)],
        aliases=steps.ALIASES,
        properties=properties(EXERCISE) | {STAMP_PROPERTY: exercise.stamp},
    )
    working = Working(solve(exercise.points, assignment), assignment, 0)
    for page, sheet in zip(PAGES, sheets, strict=True):
        if assignment.has_formulas:
            say(sheet, WORKED_ROW, worked_formulas(plan, page, exercise), "working")
        else:
            lines = [line for task in page.tasks for line in working.examples(task.name)]
            say(sheet, WORKED_ROW, "\n".join(["Point A is worked for you.", *lines]), "working")
    return plan


def labelled_sheet(name: str, corner: str) -> Sheet:
    sheet = Sheet(name, grid=False)
    compose.heading(sheet, HEADER_ROW, 0, corner, LABEL_WIDTH, "label")
    sheet.place(steps.LABEL, HEADER_ROW + 1, 0, linked=name != DATA_SHEET)
    return sheet


def data_sheet(exercise: Exercise) -> Sheet:
    assignment, sheet = exercise.assignment, labelled_sheet(DATA_SHEET, "Point")
    for row, step in enumerate((steps.student(exercise), inputs.K, inputs.METRIC), WORKED_ROW):
        sheet.write(row, 0, step.title, "note")
        sheet.place(step, row, 1, style="text")
    sheet.write_rows(HEADER_ROW, 1, [assignment.headers], "header")
    sheet.place(inputs.POINTS, HEADER_ROW + 1, 1, style="number")
    sheet.widen(1, CELL_WIDTH, assignment.columns + CHART_COLUMNS)
    add_chart(sheet, exercise)
    title = f"Local Outlier Factor: {'practice' if assignment.practice else 'exercise'}"
    say(sheet, TASK_ROW, f"{pages.RULES} {pages.SELF_CHECK if assignment.practice else pages.HANDING_IN}")
    return finish(sheet, title, pages.INTRODUCTION, HEADER_ROW + CHART_ROWS)


def add_chart(sheet: Sheet, exercise: Exercise) -> None:
    """A square map with one scale on both axes, so that distances look as long as they are."""
    assignment = exercise.assignment
    left, names = assignment.columns + 2, assignment.headers
    sheet.widths[left - 1] = VERDICT_WIDTH
    largest = exercise.points[:, :2].max()
    unit = GRID * math.ceil(largest / (12 * GRID))
    scale = {"min": 0, "max": unit * (largest // unit + 1), "major_unit": unit}
    if assignment.columns == 1:
        sheet.place(steps.NUMBER_LINE, HEADER_ROW + 1, left + 1)  # behind the chart
    up = (steps.NUMBER_LINE, 0) if assignment.columns == 1 else (inputs.POINTS, 1)
    dots = tuple(LabelledPoint(steps.LABEL, row, (inputs.POINTS, 0), up) for row in range(assignment.points))
    title = "Your points" + ", by X and Y only" * (assignment.columns > 2)
    y_title, y_scale = (names[1], scale) if names[1:] else (None, {"min": -1, "max": 1})
    height = theme.CHART_WIDTH if names[1:] else theme.CHART_WIDTH // 2
    sheet.charts.append(Chart(HEADER_ROW, left, title, dots, names[0], y_title, height, 0, scale, y_scale))


def step_sheet(page: StepPage, exercise: Exercise) -> Sheet:
    assignment = exercise.assignment
    sheet, column = labelled_sheet(page.sheet, "p ↓    o →" if page.tasks[0].is_matrix else "Point"), 1
    last_row = HEADER_ROW + assignment.points
    sheet.heights |= dict.fromkeys(range(HEADER_ROW + 1, last_row + 1), WRITING_HEIGHT)
    for task in page.tasks:
        answers = add_answers(sheet, task, exercise, column)
        column += assignment.points if task.is_matrix else 1
        if assignment.practice:
            column = add_verdicts(sheet, task, exercise, answers, column)
    if page.strip is lof.K_DISTANCE_ACROSS:
        compose.strip(sheet, STRIP_ROW, 1, steps.strip(page.strip, exercise))
    elif page.strip:
        sheet.widen(1, COLUMN_WIDTH, assignment.points)
        sheet.write(last_row + 2, 0, "Laid across", "header_left")
        sheet.write_rows(last_row + 2, 1, [assignment.labels], "header")
        compose.strip(sheet, last_row + 3, 1, steps.strip(page.strip, exercise))
    if lof.NEIGHBOR in page.steps:
        compose.strip(sheet, STRIP_ROW, 1, steps.ALLOWANCE)
    words = {"k": assignment.k, "metric": lof.METRIC_WORDS[assignment.metric], "allowance": ALLOWANCE}
    marks = sum(task.marks for task in rubric_of(assignment).tasks if task.step in page.steps)
    say(sheet, TASK_ROW, f"Your task ({marks} marks): {page.instruction.format(**words)}")
    if assignment.practice:
        say(sheet, HINT_ROW, f"Hint: {page.hint.format(**words)}")
    return finish(sheet, page.caption.title, page.caption.meaning, last_row + 3)


def add_answers(sheet: Sheet, task: Task, exercise: Exercise, left: int) -> Placed:
    count = exercise.assignment.points
    if task.is_matrix:
        sheet.place(steps.LABEL_ACROSS, HEADER_ROW, left, linked=task is not TASKS[0])
        sheet.widen(left, CELL_WIDTH, count)
    else:
        compose.heading(sheet, HEADER_ROW, left, task.step.title, COLUMN_WIDTH, "number")
    kind = "" if task.step is lof.NEIGHBOR else "_answer"
    answers = Placed(
        steps.worked(task, exercise), sheet.name, HEADER_ROW + 1, left, f"worked{kind}", worked=1
    )
    sheet.placed.append(answers)
    sheet.write_rows(
        HEADER_ROW + 2, left, np.full((count - 1, count if task.is_matrix else 1), None), f"input{kind}"
    )
    return answers


def add_verdicts(sheet: Sheet, task: Task, exercise: Exercise, answers: Placed, left: int) -> int:
    """A tick or a cross for each cell, to the right of the answers. Returns the next free column."""
    titles = exercise.assignment.labels if task.is_matrix else ["Check"]
    sheet.write_rows(HEADER_ROW, left, [titles], "header_verdict")
    sheet.widen(left, VERDICT_WIDTH if task.is_matrix else CELL_WIDTH, len(titles))
    verdicts = sheet.place(practice.verdict(task, exercise), HEADER_ROW + 1, left)
    right, wrong = (f'{{{verdicts.step.name}}}="{sign}"' for sign in (practice.RIGHT, practice.WRONG))
    sheet.highlights += [
        Highlight(answers, f'AND({right},{{label}}<>"A")', "right"),
        Highlight(answers, wrong, "wrong"),
        Highlight(verdicts, right, "fine"),
        Highlight(verdicts, wrong, "alert"),
    ]
    return left + len(titles)


def worked_formulas(plan: Plan, page: StepPage, exercise: Exercise) -> str:
    """The worked row's formulas in print, for a reader on paper and for while its cells are waiting."""
    formulas = []
    for task in page.tasks:
        placed, column = plan.blocks[task.name], int(task.is_matrix)
        text = resolve(plan, placed, steps.formula(task, exercise)).text(0, column)
        formulas.append(f"cell {letter(placed.left + column)}{placed.top + 1} is ={text}")
    sentence = f"Point A is worked, and its whole row can be filled down: {listing(formulas)}."
    if task.step is lof.DISTANCE:
        sentence += f" {lof.BETWEEN_ROWS_NOTES[exercise.assignment.metric]}"
    if task.awaits:
        sentence += f" The row says “{WAITING}” until you have found every {task.awaits.title}."
    return sentence


def questions_sheet(assignment: Assignment) -> Sheet:
    sheet, questions = Sheet("Questions", grid=False), rubric_of(assignment).questions
    compose.heading(sheet, WORKED_ROW, 0, "Question", QUESTION_WIDTH, "label")
    compose.heading(sheet, WORKED_ROW, 1, "Your answer", LABEL_WIDTH, "number")
    compose.heading(sheet, WORKED_ROW, 2, "Marks", CELL_WIDTH, "number")
    for number, question in enumerate(questions, 1):
        row, text = WORKED_ROW + number, f"{number}. {question.wording(assignment)}"
        sheet.write(row, 0, text, "prose")
        sheet.heights[row] = max(2 * compose.LINE_HEIGHT, height_of(text, QUESTION_WIDTH)) + 6
        reply = sheet.place(steps.reply(question), row, 1)
        sheet.write(row, 2, question.marks, "index")
        if question.picks:
            sheet.validations.append(Validation(reply, {"validate": "list", "source": assignment.labels}))
    say(sheet, row + 2, pages.ROOM_TO_WORK, "caption")
    return finish(sheet, "Questions", pages.QUESTIONS, row + 2)


def rubric_sheet(assignment: Assignment) -> Sheet:
    sheet, rubric = Sheet("Rubric", grid=False), rubric_of(assignment)
    compose.heading(sheet, WORKED_ROW, 0, "Part", 2 * COLUMN_WIDTH, "label")
    compose.heading(sheet, WORKED_ROW, 1, "Marks", CELL_WIDTH, "number")
    for row, part in enumerate(rubric.parts, WORKED_ROW + 1):
        sheet.write(row, 0, part.title, "label")
        sheet.write(row, 1, part.marks, "number")
    sheet.write(row + 1, 0, "Total", "label_soft")
    sheet.write(row + 1, 1, sum(part.marks for part in rubric.parts), "header_soft")
    rules = pages.marking_rules(rubric)
    for line, text in enumerate(rules, row + 3):
        say(sheet, line, text)
    return finish(sheet, "Rubric", "How your work is marked.", row + 2 + len(rules))
