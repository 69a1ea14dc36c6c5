"""The checks of a practice workbook.

A cell is compared with its own step's formula, once the cells which that reads are right. So a tick means that
the value is truly right, and yet the file holds no answers.
"""

from dataclasses import replace

import numpy as np

from lofsheet.classroom import steps
from lofsheet.classroom.assignment import Exercise
from lofsheet.classroom.tasks import TASKS, WAITING, Task
from lofsheet.workbook.plan import REFERENCE
from lofsheet.workbook.step import Step

RIGHT, WRONG, TOO_EARLY = "✓", "✗", "?"
# The cell and the cells that it follows from may each be rounded to two decimals. Dividing magnifies that.
TOLERANCE = "0.0101"
TOLERANCES = {
    "lrd": "0.0051*(1+{lrd}^2)",
    "lof": "0.0051+(1+{lof})*IF({lrd}=ROUND({lrd},2),0.0051,0.00051)/{lrd}",
}


def verdict_name(name: str) -> str:
    return f"{name}_verdict"


def verdict(task: Task, exercise: Exercise) -> Step:
    """A block shaped like the task's, which says how each of its cells is doing."""
    step, count = task.step, exercise.assignment.points
    cell, expected = f"{{{task.name}}}", steps.formula(task, exercise)
    ready = readiness(expected, count)
    tolerance = TOLERANCES.get(task.name, TOLERANCE)
    formula = f'IFERROR(IF(ABS({cell}-({expected}))<={tolerance},"{RIGHT}","{WRONG}"),"{WRONG}")'
    if ready:
        formula = f'IF(AND({",".join(ready)}),{formula},"{TOO_EARLY}")'
    values = np.full((count, count), "")
    values[0] = "" if task.awaits else RIGHT
    return replace(
        step,
        name=verdict_name(task.name),
        formula=f'IF(IFERROR(OR({cell}="",{cell}="{WAITING}"),FALSE),"",{formula})',
        values=lambda _: values,
        style="verdict",
    )


def readiness(formula: str, count: int) -> list[str]:
    """The conditions under which every cell of the student's that a formula reads is right."""
    conditions = []
    for reference in REFERENCE.findall(formula):
        name, _, mode = reference.partition(":")
        source = name.removesuffix("_across")
        if not any(task.name == source for task in TASKS):
            continue
        if source != name or mode:
            cells = f"{{{verdict_name(source)}:{'all' if source != name else mode}}}"
            conditions.append(f'SUMPRODUCT(--({cells}="{RIGHT}"))={count}')
        else:
            conditions.append(f'{{{verdict_name(source)}}}="{RIGHT}"')
    return [*dict.fromkeys(conditions)]
