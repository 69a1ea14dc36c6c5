"""Reading the Data sheet and checking it, so that bad input gives one plain message and no scores."""

from typing import get_args

import numpy as np

from lofsheet.arrays import Array, Floats
from lofsheet.settings import Metric, Rule, Scale
from lofsheet.wording import label, listing
from lofsheet.workbook.model import Model
from lofsheet.workbook.step import Choice, Shape, Step, live_only
from lofsheet.workbook.steps import inputs, lesson

NO_DATA = "There is nothing to score yet. Type or paste your numbers into the yellow cells of the Data sheet."
CHOICES = {inputs.METRIC: get_args(Metric), inputs.SCALING: get_args(Scale), inputs.RULE: get_args(Rule)}
LARGEST = 1e100
"""Squares of larger numbers come close to overflowing."""


def first_of(cases: dict[str, str], otherwise: str) -> str:
    """Nested IFs that give the result of the first condition that holds."""
    return (
        "".join(f"IF({condition},{result}," for condition, result in cases.items())
        + otherwise
        + ")" * len(cases)
    )


def blank(m: Model) -> Floats:
    return np.full(m.length, np.nan)


def column_names(m: Model) -> Array:
    names = [label(name) or f"Column {number}" for number, name in enumerate(m.given["headers"], 1)]
    return np.where(m.features, np.array(names, dtype=object), "")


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
COLUMN_NAME = Step(
    "column_name",
    "Column",
    Shape.FEATURE,
    live_only(f'IF(COUNT({{value:group}})=0,"",IF({_HEADER}="","Column "&{{column_number}},{_HEADER}))'),
    column_names,
    style="header",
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
COMPLETE = Step(
    "complete",
    "Complete?",
    Shape.POINT,
    Choice(
        "groups",
        {
            "one": f"IF(AND({_NO_GAP}),1,0)",
            "many": f"IF(AND({_NO_GAP},IFERROR(EXACT({_line_of('group')},{{group_name}}),FALSE)),1,0)",
        },
    ),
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


def _not_one_of(setting: Step) -> str:
    return "AND(" + ",".join(f'{{{setting.name}}}<>"{option}"' for option in CHOICES[setting]) + ")"


DISPLACED = Step(
    "displaced",
    "Something inserted in front of the numbers?",
    Shape.ONE,
    "IFERROR(IF(OR(MIN(ROW({points:all}))>MIN(ROW({id_heading}))+1,"
    "MIN(COLUMN({points:all}))>MIN(COLUMN({id_heading}))+1),1,0),1)",
    lambda m: bool(m.given.get("displaced")),
    array=True,
)
BAD_THRESHOLD = {"NOT(ISNUMBER({threshold}))": '"The threshold must be a number, such as 1.5."'}
PROBLEM = Step(
    "problem",
    "What stops the calculation",
    Shape.ONE,
    first_of(
        {
            **{
                f"IFERROR({_not_one_of(setting)},TRUE)": f'"{setting.title} must be one of {listing(options)}."'
                for setting, options in CHOICES.items()
            },
            **BAD_THRESHOLD,
            "{displaced}=1": '"On Data, the yellow numbers must start right beside the ids and under the headings. '
            'Undo the insertion or deletion there, and use a spare row or column."',
            'SUM(IF({fault:all}<>"",1,0))>0': 'INDEX({fault:all},MATCH(1,IF({fault:all}<>"",1,0),0))',
            f"COUNT({inputs.DATA_AREA})>COUNT({{value:all}})": '"Some numbers on Data do not fit in the cells '
            'that the formulas read. Clear them, or make a larger workbook with lofsheet build."',
            "SUM({complete:all})=0": f'"{NO_DATA}"',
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
    Choice("groups", {"one": _NO_PROBLEM % _INPUTS, "many": _NO_PROBLEM % f"{_INPUTS},{{group:all}}"}),
    lambda m: m.features.any(),
)
USED = Step("used", "Used?", Shape.POINT, live_only("{inputs_ok}*{complete}"), lambda m: m.used)
_ID = f'IFERROR({_line_of("ids")},"")'
LABEL = Step(
    "label",
    "Point",
    Shape.POINT,
    live_only(f'IF({{used}}=0,"",IF({_ID}="","#"&{{number}},{_ID}))'),
    lambda m: m.labels,
    style="label",
)
LABEL_ACROSS = lesson.across(LABEL, "Point", "header")
