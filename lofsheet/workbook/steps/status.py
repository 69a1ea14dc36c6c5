"""Whether the results can be trusted. Each layout writes its own formula for the status."""

from lofsheet.workbook.model import OK
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.step import Step, first_of
from lofsheet.workbook.steps import inputs

IS_OK = f'{{status}}="{OK}"'
BAD_THRESHOLD = {"NOT(ISNUMBER({threshold}))": '"The threshold must be a number, such as 1.5."'}

STATUS = Step("status", "Status", Shape.ONE, None, lambda m: m.status, style="status")
_UNLESS_OK = f'IF({IS_OK},"",{{status}})'
BANNER = Step(
    "banner", "Status", Shape.ONE, _UNLESS_OK, lambda m: "" if m.status == OK else m.status, style="banner"
)
_SAME_SETTINGS = ",".join(f"{{{each.name}}}={{original_{each.name}}}" for each in inputs.SCORING_SETTINGS)
SETTINGS_EDITED = Step(
    "settings_edited",
    "Settings edited since it was written?",
    Shape.ONE,
    f"IFERROR(IF(AND({_SAME_SETTINGS}),0,1),1)",
    lambda m: m.settings_edited,
)


def stale_if(edited: str, message: str) -> str:
    """The status of a layout that does not follow edits."""
    return first_of({edited: f'"{message}"', **BAD_THRESHOLD}, f'"{OK}"')
