"""A student's workbook: their data, then a sheet for each step with one row worked and the rest blank."""

import numpy as np

from lofsheet.classroom import pages, practice, steps
from lofsheet.classroom.assignment import STAMP_PROPERTY, Exercise, properties
from lofsheet.classroom.pages import PAGES, StepPage
from lofsheet.classroom.tasks import TASKS, WAITING, Task
from lofsheet.wording import listing
from lofsheet.workbook.formulas import resolve
from lofsheet.workbook.plan import Plan
from lofsheet.workbook.sheet import Highlight, Placed, Sheet
from lofsheet.workbook.sheets import parts
from lofsheet.workbook.steps import inputs, lof
from lofsheet.xlsx.addresses import letter

TASK_ROW, WORKED_ROW, HINT_ROW, STRIP_ROW, HEADER_ROW = 2, 3, 4, 6, 7
"""A point is on the same row of every sheet, which is what lets a worked formula be filled down."""
LABEL_WIDTH, CELL_WIDTH, COLUMN_WIDTH, VERDICT_WIDTH = 15, 9, 12, 4
PROSE_WIDTH = 88
DATA_SHEET = "Data"


def plan_exercise(exercise: Exercise) -> Plan:
    sheets = [page_sheet(page, exercise) for page in PAGES]
    plan = Plan(
        exercise.model,
        [data_sheet(exercise), *sheets],
        aliases=steps.ALIASES,
        properties=properties("exercise") | {STAMP_PROPERTY: exercise.stamp},
    )
    for page, sheet in zip(PAGES, sheets, strict=True):
        say(sheet, WORKED_ROW, worked_sentence(plan, page, exercise), "caption")
    return plan


def say(sheet: Sheet, row: int, text: str, style: str = "instruction") -> None:
    parts.say(sheet, row, text, style, PROSE_WIDTH)


def head(sheet: Sheet, title: str, caption: str, exercise: Exercise) -> None:
    """The title and its sentence. Call it once the columns have their widths."""
    parts.entitle(sheet, title, caption, PROSE_WIDTH)
    sheet.print_to = HEADER_ROW + exercise.assignment.points + 3, max(*sheet.widths, sheet.merged[1, 0])


def labelled_sheet(name: str, corner: str) -> Sheet:
    sheet = Sheet(name, grid=False)
    parts.heading(sheet, HEADER_ROW, 0, corner, LABEL_WIDTH, "label")
    sheet.place(steps.LABEL, HEADER_ROW + 1, 0, echo=name != DATA_SHEET)
    return sheet


def data_sheet(exercise: Exercise) -> Sheet:
    assignment, sheet = exercise.assignment, labelled_sheet(DATA_SHEET, "Point")
    for row, step in enumerate((steps.student(exercise), inputs.K, inputs.METRIC), WORKED_ROW):
        sheet.write(row, 0, step.title, "note")
        sheet.place(step, row, 1, style="text")
    sheet.write_rows(HEADER_ROW, 1, [assignment.headers], "header")
    sheet.place(inputs.POINTS, HEADER_ROW + 1, 1, style="number")
    sheet.widen(1, CELL_WIDTH, assignment.columns)
    head(
        sheet,
        f"Local Outlier Factor: {'practice' if assignment.practice else 'exercise'}",
        pages.INTRODUCTION,
        exercise,
    )
    say(sheet, TASK_ROW, f"{pages.RULES} {pages.SELF_CHECK if assignment.practice else pages.HANDING_IN}")
    return sheet


def page_sheet(page: StepPage, exercise: Exercise) -> Sheet:
    assignment = exercise.assignment
    sheet, column = labelled_sheet(page.sheet, "p ↓    o →" if page.tasks[0].is_matrix else "Point"), 1
    for task in page.tasks:
        answers = add_answers(sheet, task, exercise, column)
        column += assignment.points if task.is_matrix else 1
        if assignment.practice:
            column = add_verdicts(sheet, task, exercise, answers, column)
    if page.strip is lof.K_DISTANCE_ACROSS:
        parts.strip(sheet, STRIP_ROW, 1, steps.strip(page.strip, exercise, exercise.model.k_distance[0]))
    elif page.strip:
        below = HEADER_ROW + assignment.points + 2
        sheet.widen(1, COLUMN_WIDTH, assignment.points)
        sheet.write(below, 0, "Laid across", "header_left")
        sheet.write_rows(below, 1, [assignment.labels], "header")
        parts.strip(sheet, below + 1, 1, steps.strip(page.strip, exercise, np.nan))
    head(sheet, page.caption.title, page.caption.meaning, exercise)
    words = {"k": assignment.k, "metric": lof.METRIC_WORDS[assignment.metric]}
    say(sheet, TASK_ROW, f"Your task: {page.instruction.format(**words)}")
    if assignment.practice:
        say(sheet, HINT_ROW, f"Hint: {page.hint.format(**words)}")
    return sheet


def add_answers(sheet: Sheet, task: Task, exercise: Exercise, left: int) -> Placed:
    count = exercise.assignment.points
    if task.is_matrix:
        sheet.place(steps.LABEL_ACROSS, HEADER_ROW, left, echo=task is not TASKS[0])
        sheet.widen(left, CELL_WIDTH, count)
    else:
        parts.heading(sheet, HEADER_ROW, left, task.step.title, COLUMN_WIDTH, "number")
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


def worked_sentence(plan: Plan, page: StepPage, exercise: Exercise) -> str:
    """The worked row's formulas in print, for a reader on paper and for while its cells are waiting."""
    formulas = []
    for task in page.tasks:
        placed, column = plan.homes[task.name], int(task.is_matrix)
        text = resolve(plan, placed, str(task.step.template(exercise.model))).text(0, column)
        formulas.append(f"cell {letter(placed.left + column)}{placed.top + 1} is ={text}")
    sentence = f"Point A is worked, and its whole row can be filled down: {listing(formulas)}."
    if task.step is lof.DISTANCE:
        sentence += f" {lof.BETWEEN_ROWS_NOTES[exercise.assignment.metric]}"
    if task.awaits:
        sentence += f" The row says “{WAITING}” until you have found every {task.awaits.title}."
    return sentence
