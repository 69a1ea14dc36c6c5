"""Reading the Data sheet and checking it, so that bad input gives one plain message and no scores."""

from collections.abc import Callable
from typing import get_args

import numpy as np

from lofsheet.arrays import Floats
from lofsheet.settings import Metric, Rule, Scale, TableScale
from lofsheet.wording import listing
from lofsheet.workbook.layout import LARGEST
from lofsheet.workbook.layouts.full import scaling
from lofsheet.workbook.layouts.matrix.calculation import counted_rows
from lofsheet.workbook.layouts.matrix.model import NO_DATA, OLD_CONSTANTS, SMALL_GROUPS
from lofsheet.workbook.model import AUTO_K, OK, Model
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.step import Step, first_of
from lofsheet.workbook.steps import inputs, labels, status

NO_CONSTANTS = "The scaling auto has constants only for the columns as first written. Choose another scaling."


def choices(m: Model) -> dict[Step, tuple[str, ...]]:
    scales = get_args(TableScale if m.inputs.constants else Scale)
    return {inputs.METRIC: get_args(Metric), inputs.SCALING: scales, inputs.RULE: get_args(Rule)}


def first_gaps(m: Model) -> Floats:
    gaps = np.isnan(m.points) & m.features
    return np.where(gaps.any(axis=1), gaps.argmax(axis=1) + 1, np.nan)


def _line_of(name: str) -> str:
    """Through INDEX, so that cutting, sorting or deleting rows on Data breaks no reference."""
    return f'IF({{number}}>ROWS({{{name}:all}}),"",INDEX({{{name}:all}},{{number}}))'


_CELL = "INDEX({points:all},{number},{column_number})"
_BEYOND = "OR({number}>ROWS({points:all}),{column_number}>COLUMNS({points:all}))"
_VALUE = f'IF({_BEYOND},"",IFERROR(IF({_CELL}="","",{_CELL}),"error"))'
VALUE = Step("value", "As read", Shape.POINT_FEATURE, _VALUE, lambda m: m.points)
_HEADER = 'IFERROR(INDEX({headers:all},1,{column_number})&"","")'
COLUMN_NAME = labels.COLUMN_NAME.written(
    f'IF(COUNT({{value:group}})=0,"",IF({_HEADER}="","Column "&{{column_number}},{_HEADER}))'
)
_COUNT = 'SUMPRODUCT(--({column_name:all}<>""))'
MEASURED_COUNT = Step("measured_count", "Columns used", Shape.ONE, _COUNT, lambda m: m.features.sum())


def first_column(name: str, title: str, condition: str, values: Callable[[Model], object]) -> Step:
    formula = f'IFERROR(MATCH(1,{condition},0),"")'
    return Step(name, f"First column {title}", Shape.POINT, formula, values, array=True)


# A spreadsheet sorts text above every number, so one comparison finds both text and overflow.
_UNUSABLE = f'({{value:row}}<>"")*(({{value:row}}>{LARGEST:.0E})+({{value:row}}<-{LARGEST:.0E}))'
NOT_A_NUMBER = first_column("not_a_number", "that is not a number", _UNUSABLE, lambda _: np.nan)
GAP = first_column("gap", "with a gap", '({value:row}="")*({column_name:row}<>"")', first_gaps)
_NO_GAP = "COUNT({value:row})>0,COUNT({value:row})={measured_count}"
_OWN_GROUP = f",IFERROR(EXACT({_line_of('group')},{{group_name}}),FALSE)"
COMPLETE = Step(
    "complete",
    "Complete?",
    Shape.POINT,
    lambda m: f"IF(AND({_NO_GAP}{_OWN_GROUP * m.grouped}),1,0)",
    lambda m: m.used,
)


def about_cell(column: str, message: str) -> str:
    """A message that names a cell on this line of Data."""
    return f'"Cell "&ADDRESS(ROW({{id_heading}})+{{number}},COLUMN({{id_heading}})+{column},4)&" on Data {message}"'


_NOT_USABLE = about_cell("{not_a_number}", "is not a usable number. Retype it, or clear the row.")
_EMPTY = about_cell("{gap}", "is empty, so its row is incomplete. Fill it in, or clear the row.")
_REGROUPED = about_cell(
    "(-1)",
    "is not this line's group. Undo the last sort, deletion or edit: to drop a row, clear its numbers.",
)
_IS_FINE = f'OR({{complete}}=1,COUNT({{value:row}})=0,IFERROR({_line_of("excuse")}<>"",FALSE))'
_FAULTS = {'{not_a_number}<>""': _NOT_USABLE, _IS_FINE: '""', '{gap}<>""': _EMPTY}
FAULT = Step("fault", "What is wrong", Shape.POINT, first_of(_FAULTS, _REGROUPED), lambda _: np.nan)


def problem_formula(m: Model) -> str:
    problems = {}
    for setting, options in choices(m).items():
        unlike = ",".join(f'{{{setting.name}}}<>"{option}"' for option in options)
        problems[f"IFERROR(AND({unlike}),TRUE)"] = f'"{setting.title} must be one of {listing(options)}."'
    problems |= status.BAD_THRESHOLD | {
        "{displaced}=1": '"On Data, the yellow numbers must start beside the ids and under the headings. '
        'Undo the insertion or deletion there, and use a spare row or column."',
        'SUM(IF({fault:all}<>"",1,0))>0': 'INDEX({fault:all},MATCH(1,IF({fault:all}<>"",1,0),0))',
        f"COUNT({inputs.DATA_AREA})>COUNT({{value:all}})": '"Some numbers on Data do not fit in the cells '
        'that the formulas read. Clear them, or make a larger workbook with lofsheet build."',
        "SUM({complete:all})=0": f'"{NO_DATA}"',
    }
    if m.inputs.constants:
        # The constants are for the first d columns, so the numbers of those in use must add up to 1 + ... + d.
        d = int(m.inputs.constants.columns.sum())
        moved = f'SUMPRODUCT(--({{column_name:all}}<>""),{{column_number:all}})<>{d * (d + 1) // 2}'
        problems[f'AND({{scaling}}="auto",OR({{measured_count}}<>{d},{moved}))'] = f'"{NO_CONSTANTS}"'
    return first_of(problems, '""')


def problem(m: Model) -> str:
    """With any other problem, there are no scores to compare."""
    return "" if m.features.any() else NO_DATA


PROBLEM = Step("problem", "What stops the calculation", Shape.ONE, problem_formula, problem, array=True)

# LibreOffice ignores the stored value of an array formula, or of one that gives a blank. Until it has worked
# such a cell out, no edit gets past it, and the cells beyond silently keep their old values. So every formula
# also needs a path from its inputs that avoids those cells. This step names the inputs to start that path.
_INPUTS = (
    f"{inputs.DATA_AREA},{{headers:all}},{{ids:all}},{{k}},{{metric}},{{scaling}},{{rule}},{{threshold}}"
)
INPUTS_OK = Step("inputs_ok", "Inputs usable?", Shape.ONE, None, lambda m: m.features.any()).written(
    lambda m: f'IF(AND({{problem}}="",IFERROR(COUNTA({_INPUTS}{",{group:all}" * m.grouped}),1)>0),1,0)'
)
USED = labels.USED.written("{inputs_ok}*{complete}")
_ID = f'IFERROR({_line_of("ids")},"")'
LABEL = labels.LABEL.written(f'IF({{used}}=0,"",IF({_ID}="","#"&{{number}},{_ID}))')

GROUP_SIZE = scaling.GROUP_SIZE.written('IF(SUM({used:group})=0,"",SUM({used:group}))')
GROUP_K = scaling.GROUP_K.written(f'IF({{k}}&""="{AUTO_K}",{{own_k}},{{k}})', "group_size")
LARGEST_K = Step(
    "largest_k",
    "Largest possible k",
    Shape.GROUP,
    "SUM({counts:group})-1",
    lambda m: scaling.per_group(m, counted_rows(m)) - 1,
    needs=("group_size",),
)
READY = Step(
    "ready",
    "Can be scored?",
    Shape.GROUP,
    'IF(ISNUMBER({group_k}),IF(AND({group_k}>=1,{group_k}<={largest_k},{group_k}=INT({group_k})),"yes",""),"")',
    lambda m: np.where(scaling.per_group(m, m.scored) > 0, "yes", ""),
    needs=("group_size",),
)
_BAD_K = (
    'IF(MAX({largest_k:all})<1,"LOF needs at least two different rows. Add more on the Data sheet.",'
    '"k must be a whole number from 1 to "&MAX({largest_k:all})&" for this data.")'
)


def status_formula(m: Model) -> str:
    ready = 'SUMPRODUCT(--({ready:all}="yes"))'
    cases = {
        '{problem}<>""': "{problem}",
        f"{ready}=0": _BAD_K,
        f"{ready}<COUNT({{group_size:all}})": f'"{SMALL_GROUPS}"',
    }
    if m.inputs.constants:
        cases['AND({scaling}="auto",{data_edited}=1)'] = f'"{OLD_CONSTANTS}"'
    return first_of(cases, f'"{OK}"')


STATUS = status.STATUS.written(status_formula)
