"""Noticing that Data was edited: each column that the results depend on is compared with its hidden copy."""

from lofsheet.workbook.layouts.values.data import ReportStep
from lofsheet.workbook.layouts.values.model import ReportModel, UserColumn
from lofsheet.workbook.ranked import setting_cells
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.step import first_of, given
from lofsheet.workbook.steps import inputs, status

STALE = "STALE: Data was edited, and these results do not follow edits. Undo it, or run lofsheet build on this file."
ALL_CHANGES = "changes"


def changes(user: UserColumn) -> ReportStep:
    """A blank equals 0, so the filled cells are counted too. So are those of added rows."""
    now, then = f"{{{user.name}:all}}", f"{{copy_of_{user.name}:all}}"
    added = f"ABS(COUNTA({user.surroundings})-1-COUNTA({now}))"
    formula = f"SUMPRODUCT(--({now}<>{then}))+ABS(COUNTA({now})-COUNTA({then}))+{added}"
    return ReportStep(
        f"changes_in_{user.name}", f"Changes in {user.column.name}", Shape.ONE, formula, lambda _: 0
    )


def original_setting(index: int) -> ReportStep:
    step = inputs.ORIGINAL_SETTINGS[index]
    return given(step.name, step.title, Shape.ONE, lambda m: setting_cells(m.inputs)[index])


def status_formula(m: ReportModel) -> str:
    edited = f"SUM({ALL_CHANGES})+{{settings_edited}}>0,ROWS({{record_number:all}})<>{m.length}"
    return first_of({f"IFERROR(OR({edited}),TRUE)": f'"{STALE}"', **status.BAD_THRESHOLD}, f'"{status.OK}"')


ORIGINAL_SETTINGS = tuple(map(original_setting, range(len(inputs.SCORING_SETTINGS))))
K_RANGE: tuple[ReportStep, ...] = (
    given("last_k", "Last k", Shape.ONE, lambda m: m.k_range and m.k_range[-1]),
    given("step_of_k", "Step of k", Shape.ONE, lambda m: m.k_range and m.k_range.step),
)
SETTINGS_EDITED = ReportStep(
    "settings_edited", status.SETTINGS_EDITED.title, Shape.ONE, status.SETTINGS_CHANGED, lambda _: 0
)
STATUS = ReportStep("status", "Status", Shape.ONE, status_formula, lambda _: status.OK, style="status")
BANNER = ReportStep("banner", "Status", Shape.ONE, status.UNLESS_OK, lambda _: "", style="banner")
