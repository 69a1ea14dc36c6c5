"""The formulas of a practice workbook: a worked row that can be filled down, and a check of each cell.

A cell is compared with its own step's formula, once the cells which that reads are right. So a tick means that
the value is truly right, and yet the file holds no answers.
"""

from dataclasses import replace

import numpy as np

from lofsheet.classroom.rubric import STEPS
from lofsheet.workbook.model import Model
from lofsheet.workbook.plan import REFERENCE
from lofsheet.workbook.step import Step
from lofsheet.workbook.steps import lof

WAITING = "waiting"
"""What a worked cell shows until the student has filled in the cells that it needs."""
AWAITS = dict.fromkeys([lof.REACH, lof.MEAN_REACH, lof.LRD], lof.K_DISTANCE)
AWAITS |= dict.fromkeys([lof.NEIGHBOR_LRD, lof.LOF], lof.LRD)
"""The step that every point must have before a step's worked row can go on."""
RIGHT, WRONG, TOO_EARLY = "✓", "✗", "?"
# The cell and the cells that it follows from may each be rounded to two decimals. Dividing magnifies that.
TOLERANCE = "0.0101"
TOLERANCES = {
    "lrd": "0.0051*(1+{lrd}^2)",
    "lof": "0.0051+(1+{lof})*IF({lrd}=ROUND({lrd},2),0.0051,0.00051)/{lrd}",
}


def formula(step: Step, m: Model) -> str:
    """The lesson's formula, made to work on numbers that were typed rounded."""
    template = str(step.template(m))
    return template.replace("{k_distance}", "{k_distance}+{allowance}") if step is lof.NEIGHBOR else template


def worked_row(step: Step, m: Model) -> Step:
    """Formulas that wait for the student's cells, and show nothing half-made."""
    if step not in AWAITS:
        return step.written(formula(step, m))
    waiting = f'IF(COUNT({{{AWAITS[step].name}:all}})<{m.length},"{WAITING}",{formula(step, m)})'
    return replace(step, formula=waiting, values=lambda _: np.full((m.length, m.length), WAITING))


def verdict(step: Step, m: Model) -> Step:
    """A block shaped like the step's, which says how each of its cells is doing."""
    cell, expected, tolerance = f"{{{step.name}}}", formula(step, m), TOLERANCES.get(step.name, TOLERANCE)
    check = f'IFERROR(IF(ABS({cell}-({expected}))<={tolerance},"{RIGHT}","{WRONG}"),"{WRONG}")'
    if ready := readiness(expected, m.length):
        check = f'IF(AND({",".join(ready)}),{check},"{TOO_EARLY}")'
    values = np.full((m.length, m.length), "")
    values[0] = "" if step in AWAITS else RIGHT
    return replace(
        step,
        name=f"{step.name}_verdict",
        formula=f'IF(IFERROR(OR({cell}="",{cell}="{WAITING}"),FALSE),"",{check})',
        values=lambda _: values,
        style="verdict",
    )


def readiness(template: str, count: int) -> list[str]:
    """The conditions under which every cell of the student's that a formula reads is right."""
    conditions = []
    for reference in REFERENCE.findall(template):
        name, _, mode = reference.partition(":")
        if name.endswith("_across"):
            name, mode = name.removesuffix("_across"), "all"
        if any(step.name == name for step in STEPS):
            all_right = f'SUMPRODUCT(--({{{name}_verdict:{mode}}}="{RIGHT}"))={count}'
            conditions.append(all_right if mode else f'{{{name}_verdict}}="{RIGHT}"')
    return [*dict.fromkeys(conditions)]
