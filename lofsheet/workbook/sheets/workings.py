"""The hidden sheet: whatever the other sheets' formulas read and no reader needs to see."""

from collections.abc import Iterable
from dataclasses import replace

from lofsheet.workbook.plan import Plan
from lofsheet.workbook.sheet import FIRST_ROW, Sheet
from lofsheet.workbook.step import AnyStep

CAPTION = "Input checks, ties, sorting and chart data. The #N/A cells keep spare rows off the charts."


def with_workings(plan: Plan, kept: Iterable[AnyStep]) -> Plan:
    """Add a sheet with every step that is still missing. `kept` are those that only `verify` may read."""
    sheet = Sheet("Workings", hidden=True)
    sheet.write(0, 0, "Workings", "title")
    sheet.write(1, 0, CAPTION)
    column, sheets = 0, [*plan.sheets, sheet]
    wanted = [step for step in kept if step.name not in plan.blocks]
    while wanted:
        for step in wanted:
            sheet.write(FIRST_ROW, column, step.title, "header")
            column += plan.size(sheet.place(step, FIRST_ROW + 1, column, style="cell"))[1]
        wanted = (plan := replace(plan, sheets=sheets)).missing()
    sheet.widen(0, 14, column)
    sheet.heights.update({0: 24, FIRST_ROW: 48})
    return plan
