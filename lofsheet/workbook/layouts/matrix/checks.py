"""Reading the Data sheet and checking it, so that bad input gives one plain message and no scores."""

from typing import get_args

import numpy as np

from lofsheet.arrays import Floats
from lofsheet.settings import Metric, Rule, Scale, TableScale
from lofsheet.wording import listing
from lofsheet.workbook.layout import LARGEST
from lofsheet.workbook.layouts.matrix import calculation
from lofsheet.workbook.layouts.matrix.model import NO_DATA, OLD_CONSTANTS, SMALL_GROUPS
from lofsheet.workbook.model import Model
from lofsheet.workbook.ranked import AUTO_K
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.step import Step, first_of
from lofsheet.workbook.steps import inputs, labels, status

NO_CONSTANTS = "The scaling auto has constants only for the columns as first written. Choose another scaling."


def choices(m: Model) -> dict[Step, tuple[str, ...]]:
    scales = get_args(TableScale if m.inputs.constants else Scale)
    return {inputs.METRIC: get_args(Metric), inputs.SCALING: scales, inputs.RULE: get_args(Rule)}


def blank(m: Model) -> Floats:
    return np.full(m.length, np.nan)


def first_gaps(m: Model) -> Floats:
    gaps = np.isnan(m.points) & m.features
    return np.where(gaps.any(axis=1), gaps.argmax(axis=1) + 1, np.nan)


def _line_of(name: str) -> str:
    """Through INDEX, so that cutting, sorting or deleting rows on Data breaks no reference."""
    return f'IF({{number}}>ROWS({{{name}:all}}),"",INDEX({{{name}:all}},{{number}}))'


_CELL = "INDEX({points:all},{number},{column_number})"
VALUE = Step(
    "value",
    "As read",
    Shape.POINT_FEATURE,
    f'IF(OR({{number}}>ROWS({{points:all}}),{{column_number}}>COLUMNS({{points:all}})),"",'
    f'IFERROR(IF({_CELL}="","",{_CELL}),"error"))',
    lambda m: m.points,
)
_HEADER = 'IFERROR(INDEX({headers:all},1,{column_number})&"","")'
COLUMN_NAME = labels.COLUMN_NAME.written(
    f'IF(COUNT({{value:group}})=0,"",IF({_HEADER}="","Column "&{{column_number}},{_HEADER}))'
)
MEASURED_COUNT = Step(
    "measured_count",
    "Columns used",
    Shape.ONE,
    'SUMPRODUCT(--({column_name:all}<>""))',
    lambda m: m.features.sum(),
)
# A spreadsheet sorts text above every number, so one comparison finds both text and overflow.
NOT_A_NUMBER = Step(
    "not_a_number",
    "First column that is not a number",
    Shape.POINT,
    f'IFERROR(MATCH(1,({{value:row}}<>"")*(({{value:row}}>{LARGEST:.0E})+({{value:row}}<-{LARGEST:.0E})),0),"")',
    blank,
    array=True,
)
GAP = Step(
    "gap",
    "First column with a gap",
    Shape.POINT,
    'IFERROR(MATCH(1,({value:row}="")*({column_name:row}<>""),0),"")',
    first_gaps,
    array=True,
)
_NO_GAP = "COUNT({value:row})>0,COUNT({value:row})={measured_count}"
_OWN_GROUP = f",IFERROR(EXACT({_line_of('group')},{{group_name}}),FALSE)"
COMPLETE = Step(
    "complete",
    "Complete?",
    Shape.POINT,
    lambda m: f"IF(AND({_NO_GAP}{_OWN_GROUP * m.grouped}),1,0)",
    lambda m: m.used,
)


def _address(column: str) -> str:
    return f'"Cell "&ADDRESS(ROW({{id_heading}})+{{number}},COLUMN({{id_heading}})+{column},4)&" on Data '


FAULT = Step(
    "fault",
    "What is wrong",
    Shape.POINT,
    first_of(
        {
            '{not_a_number}<>""': _address("{not_a_number}")
            + 'is not a usable number. Retype it, or clear the row."',
            f'OR({{complete}}=1,COUNT({{value:row}})=0,IFERROR({_line_of("excuse")}<>"",FALSE))': '""',
            '{gap}<>""': _address("{gap}")
            + 'is empty, so its row is incomplete. Fill it in, or clear the row."',
        },
        _address("(-1)")
        + "is not this line's group. Undo the last sort, deletion or edit: to drop a row, clear its numbers.\"",
    ),
    blank,
    style="text",
)


def _not_one_of(setting: Step, options: tuple[str, ...]) -> str:
    return "AND(" + ",".join(f'{{{setting.name}}}<>"{option}"' for option in options) + ")"


def _say_choices(setting: Step, options: tuple[str, ...]) -> str:
    return f'"{setting.title} must be one of {listing(options)}."'


def lacking_constants(m: Model) -> dict[str, str]:
    """The constants are for the first d columns, so the numbers of those in use must add up to 1 + ... + d."""
    if m.inputs.constants is None:
        return {}
    d = int(m.inputs.constants.columns.sum())
    moved = f'SUMPRODUCT(--({{column_name:all}}<>""),{{column_number:all}})<>{d * (d + 1) // 2}'
    return {f'AND({{scaling}}="auto",OR({{measured_count}}<>{d},{moved}))': f'"{NO_CONSTANTS}"'}


PROBLEM = Step(
    "problem",
    "What stops the calculation",
    Shape.ONE,
    lambda m: first_of(
        {
            **{
                f"IFERROR({_not_one_of(setting, options)},TRUE)": _say_choices(setting, options)
                for setting, options in choices(m).items()
            },
            **status.BAD_THRESHOLD,
            "{displaced}=1": '"On Data, the yellow numbers must start beside the ids and under the headings. '
            'Undo the insertion or deletion there, and use a spare row or column."',
            'SUM(IF({fault:all}<>"",1,0))>0': 'INDEX({fault:all},MATCH(1,IF({fault:all}<>"",1,0),0))',
            f"COUNT({inputs.DATA_AREA})>COUNT({{value:all}})": '"Some numbers on Data do not fit in the cells '
            'that the formulas read. Clear them, or make a larger workbook with lofsheet build."',
            "SUM({complete:all})=0": f'"{NO_DATA}"',
            **lacking_constants(m),
        },
        '""',
    ),
    lambda m: "" if m.features.any() else NO_DATA,
    array=True,
    style="text",
)

# LibreOffice ignores the stored value of an array formula, or of one that gives a blank. Until it has worked
# such a cell out, no edit gets past it, and the cells beyond silently keep their old values. So every formula
# also needs a path from its inputs that avoids those cells. This step names the inputs to start that path.
_INPUTS = (
    f"{inputs.DATA_AREA},{{headers:all}},{{ids:all}},{{k}},{{metric}},{{scaling}},{{rule}},{{threshold}}"
)
_NO_PROBLEM = 'IF(AND({problem}="",IFERROR(COUNTA(%s),1)>0),1,0)'
INPUTS_OK = Step(
    "inputs_ok",
    "Inputs usable?",
    Shape.ONE,
    lambda m: _NO_PROBLEM % (_INPUTS + ",{group:all}" * m.grouped),
    lambda m: m.features.any(),
)
USED = labels.USED.written("{inputs_ok}*{complete}")
_ID = f'IFERROR({_line_of("ids")},"")'
LABEL = labels.LABEL.written(f'IF({{used}}=0,"",IF({_ID}="","#"&{{number}},{_ID}))')

GROUP_SIZE = status.GROUP_SIZE.written('IF(SUM({used:group})=0,"",SUM({used:group}))')
GROUP_K = status.GROUP_K.written(f'IF({{k}}&""="{AUTO_K}",{{own_k}},{{k}})', "group_size")
LARGEST_K = Step(
    "largest_k",
    "Largest possible k",
    Shape.GROUP,
    "SUM({counts:group})-1",
    lambda m: status.per_group(m, calculation.counted_rows(m)) - 1 + 0 * status.group_sizes(m),
    needs=("group_size",),
)
READY = Step(
    "ready",
    "Can be scored?",
    Shape.GROUP,
    'IF(ISNUMBER({group_k}),IF(AND({group_k}>=1,{group_k}<={largest_k},{group_k}=INT({group_k})),"yes",""),"")',
    lambda m: np.where(status.per_group(m, m.scored) > 0, "yes", ""),
    needs=("group_size",),
)
_BAD_K = (
    'IF(MAX({largest_k:all})<1,"LOF needs at least two different rows. Add more on the Data sheet.",'
    '"k must be a whole number from 1 to "&MAX({largest_k:all})&" for this data.")'
)
_READY_GROUPS = 'SUMPRODUCT(--({ready:all}="yes"))'
STATUS = status.STATUS.written(
    lambda m: first_of(
        {
            '{problem}<>""': "{problem}",
            f"{_READY_GROUPS}=0": _BAD_K,
            f"{_READY_GROUPS}<COUNT({{group_size:all}})": f'"{SMALL_GROUPS}"',
            **({'AND({scaling}="auto",{data_edited}=1)': f'"{OLD_CONSTANTS}"'} if m.inputs.constants else {}),
        },
        f'"{status.OK}"',
    )
)
