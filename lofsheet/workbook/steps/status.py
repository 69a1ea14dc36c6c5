"""Whether the results can be trusted: the status, and what it needs to tell that an input was edited."""

import numpy as np

from lofsheet.arrays import Array, Floats
from lofsheet.workbook.model import Model
from lofsheet.workbook.ranked import RankedModel
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.step import Step, first_of
from lofsheet.workbook.steps import inputs

OK = "OK"
UNLESS_OK = f'IF({{status}}="{OK}","",{{status}})'
BAD_THRESHOLD = {"NOT(ISNUMBER({threshold}))": '"The threshold must be a number, such as 1.5."'}


def per_group(m: Model, values: Array) -> Floats:
    return np.bincount(m.group_of, np.nan_to_num(values), len(m.grouping.lines)).astype(float)


def group_sizes(m: Model) -> Floats:
    sizes = per_group(m, m.used)
    return np.where(sizes > 0, sizes, np.nan)


def group_ks(m: Model) -> Floats:
    return np.where(group_sizes(m) > 0, m.inputs.k or m.grouping.ks, np.nan)


def unless_edited(stale: str) -> str:
    """The status of a layout that does not follow edits."""
    return first_of({"{data_edited}+{settings_edited}>0": f'"{stale}"', **BAD_THRESHOLD}, f'"{OK}"')


def changes(m: RankedModel) -> str:
    """How many inputs differ from their copies as written."""
    numbers = "SUMPRODUCT(--({value:all}<>{original:all}))"
    added = f"ABS(COUNT({inputs.DATA_AREA})-COUNT({{original:all}}))"
    regrouped = ["SUMPRODUCT(--({group:all}<>{original_group:all}))"] if m.grouped else []
    renamed = ["SUMPRODUCT(--({ids:all}<>{original_ids:all}))"] if m.worked.original_ids is not None else []
    return "+".join([numbers, added, *regrouped, *renamed, "{displaced}"])


GROUP_SIZE = Step("group_size", "Rows used", Shape.GROUP, None, group_sizes)
GROUP_K = Step("group_k", "k", Shape.GROUP, None, group_ks)
STATUS = Step[RankedModel]("status", "Status", Shape.ONE, None, lambda m: m.status, style="status")
BANNER = Step[RankedModel](
    "banner",
    "Status",
    Shape.ONE,
    UNLESS_OK,
    lambda m: "" if m.status == OK else m.status,
    style="banner",
)
DISPLACED = Step[RankedModel](
    "displaced",
    "Something inserted in front of the numbers?",
    Shape.ONE,
    "IFERROR(IF(OR(MIN(ROW({points:all}))>MIN(ROW({id_heading}))+1,"
    "MIN(COLUMN({points:all}))>MIN(COLUMN({id_heading}))+1),1,0),1)",
    lambda m: m.worked.displaced,
    array=True,
)
DATA_EDITED = Step[RankedModel](
    "data_edited",
    "Data edited since it was written?",
    Shape.ONE,
    lambda m: f"IFERROR(IF({changes(m)}>0,1,0),1)",
    lambda m: m.data_edited,
)
_SAME_SETTINGS = ",".join(f"{{{each.name}}}={{original_{each.name}}}" for each in inputs.SCORING_SETTINGS)
SETTINGS_CHANGED = f"IFERROR(IF(AND({_SAME_SETTINGS}),0,1),1)"
SETTINGS_EDITED = Step[RankedModel](
    "settings_edited",
    "Settings edited since it was written?",
    Shape.ONE,
    SETTINGS_CHANGED,
    lambda m: m.settings_edited,
)
