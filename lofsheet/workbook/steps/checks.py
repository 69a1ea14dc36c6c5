"""Reading the Data sheet and checking it, so that bad input gives one plain message and no scores."""

from typing import get_args

import numpy as np

from lofsheet.arrays import Array, Floats
from lofsheet.settings import Metric, Rule, Scale
from lofsheet.wording import label, listing
from lofsheet.workbook.model import AUTO_K, Model
from lofsheet.workbook.step import Choice, Shape, Step, live_only
from lofsheet.workbook.steps import inputs, lesson

OK = "OK"
NO_DATA = "There is nothing to score yet. Type or paste your numbers into the yellow cells of the Data sheet."
SMALL_GROUPS = "OK, but some groups are too small for k and are not scored. The Groups sheet shows which."
STALE_LISTS = (
    "STALE: after an edit, the neighbor lists may be wrong. Undo it, or run lofsheet build on this file."
)
STALE_SCORES = (
    "STALE: these scores are stored, and do not follow edits. Undo it, or run lofsheet build on this file."
)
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


def per_group(m: Model, values: Array) -> Floats:
    return np.bincount(m.group_of, np.nan_to_num(values), len(m.group_lines)).astype(float)


def group_sizes(m: Model) -> Floats:
    sizes = per_group(m, m.used)
    return np.where(sizes > 0, sizes, np.nan)


def group_ks(m: Model) -> Floats:
    scored = {group.name: m.steps(group).k for group in m.groups}
    # A group is too small for the default k only when that is at its least.
    return np.where(group_sizes(m) > 0, [scored.get(name, m.k or 2) for name in m.group_names], np.nan)


def fingerprint(points: Floats) -> dict[str, float]:
    values = np.count_nonzero(~np.isnan(points)), np.nansum(points), 1e-11 * np.nansum(np.abs(points))
    return {step.name: float(value) for step, value in zip(inputs.FINGERPRINT, values, strict=True)}


def data_edited(m: Model) -> bool:
    if m.layout == "values":
        count, total, _ = fingerprint(m.points).values()
        return bool(
            count != m.given["original_count"] or abs(total - m.given["original_sum"]) > m.given["sum_noise"]
        )
    regrouped = m.grouped and not np.array_equal(m.given["group"], m.given["original_group"])
    spilled = m.given.get(inputs.DATA_AREA, 0) > np.count_nonzero(~np.isnan(m.points))
    return bool(
        regrouped
        or spilled
        or m.given.get("displaced")
        or not np.array_equal(m.points, m.given["original"], equal_nan=True)
    )


def settings_edited(m: Model) -> bool:
    return any(m.given[each.name] != m.given[f"original_{each.name}"] for each in inputs.SCORING_SETTINGS)


def is_stale(m: Model) -> bool:
    return m.layout != "matrix" and (data_edited(m) or settings_edited(m))


def status(m: Model) -> str:
    if is_stale(m):
        return STALE_SCORES if m.layout == "values" else STALE_LISTS
    if not m.features.any():
        return NO_DATA
    return SMALL_GROUPS if (m.used & ~m.scored).any() else OK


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
_BAD_THRESHOLD = {"NOT(ISNUMBER({threshold}))": '"The threshold must be a number, such as 1.5."'}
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
            **_BAD_THRESHOLD,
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

GROUP_SIZE = Step(
    "group_size",
    "Rows used",
    Shape.GROUP,
    live_only('IF(SUM({used:group})=0,"",SUM({used:group}))'),
    group_sizes,
)
LARGEST_K = Step(
    "largest_k",
    "Largest possible k",
    Shape.GROUP,
    "SUM({counts:group})-1",
    lambda m: per_group(m, lesson.counted_rows(m)) - 1 + 0 * group_sizes(m),
    needs=("group_size",),
)
GROUP_K = Step(
    "group_k",
    "k",
    Shape.GROUP,
    live_only(f'IF({{k}}&""="{AUTO_K}",MIN(20,MAX(2,INT(SUM({{new_place:group}})/3))),{{k}})'),
    group_ks,
    needs=("group_size",),
)
READY = Step(
    "ready",
    "Can be scored?",
    Shape.GROUP,
    'IF(ISNUMBER({group_k}),IF(AND({group_k}>=1,{group_k}<={largest_k},{group_k}=INT({group_k})),"yes",""),"")',
    lambda m: np.where(per_group(m, m.scored) > 0, "yes", ""),
    needs=("group_size",),
)

_BAD_K = (
    'IF(MAX({largest_k:all})<1,"LOF needs at least two different rows. Add more on the Data sheet.",'
    '"k must be a whole number from 1 to "&MAX({largest_k:all})&" for this data.")'
)
STATUS = Step(
    "status",
    "Status",
    Shape.ONE,
    Choice(
        "layout",
        {
            "matrix": first_of(
                {
                    '{problem}<>""': "{problem}",
                    'COUNTIF({ready:all},"yes")=0': _BAD_K,
                    'COUNTIF({ready:all},"yes")<COUNT({group_size:all})': f'"{SMALL_GROUPS}"',
                },
                f'"{OK}"',
            ),
            **{
                layout: first_of(
                    {"{data_edited}+{settings_edited}>0": f'"{stale}"', **_BAD_THRESHOLD}, f'"{OK}"'
                )
                for layout, stale in (("neighbors", STALE_LISTS), ("values", STALE_SCORES))
            },
        },
    ),
    status,
    style="status",
)
BANNER = Step(
    "banner",
    "Status",
    Shape.ONE,
    f'IF({{status}}="{OK}","",{{status}})',
    lambda m: "" if status(m) == OK else status(m),
    style="banner",
)

_CHANGED = (
    f"SUMPRODUCT(--({{value:all}}<>{{original:all}}))+ABS(COUNT({inputs.DATA_AREA})-COUNT({{original:all}}))"
)
_REGROUPED = "SUMPRODUCT(--({group:all}<>{original_group:all}))"
_EDITED = Choice(
    "groups",
    {
        groups: f"IFERROR(IF({changes}+{{displaced}}>0,1,0),1)"
        for groups, changes in (("one", _CHANGED), ("many", f"{_CHANGED}+{_REGROUPED}"))
    },
)
_SUM_MOVED = "OR(COUNT({points:all})<>{original_count},ABS(SUM({points:all})-{original_sum})>{sum_noise})"
DATA_EDITED = Step(
    "data_edited",
    "Data edited since it was written?",
    Shape.ONE,
    Choice("layout", {"matrix": _EDITED, "neighbors": _EDITED, "values": f"IFERROR(IF({_SUM_MOVED},1,0),1)"}),
    data_edited,
)
_SAME_SETTINGS = ",".join(f"{{{each.name}}}={{original_{each.name}}}" for each in inputs.SCORING_SETTINGS)
SETTINGS_EDITED = Step(
    "settings_edited",
    "Settings edited since it was written?",
    Shape.ONE,
    f"IFERROR(IF(AND({_SAME_SETTINGS}),0,1),1)",
    settings_edited,
)
