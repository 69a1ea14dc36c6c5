"""Putting each group's columns on one scale: the Scaled and Groups sheets."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from lofsheet.arrays import Array, Floats
from lofsheet.core import ties
from lofsheet.core.scaling import QUARTER_IN_DEVIATIONS, robust_deviation
from lofsheet.workbook.layouts.full import data
from lofsheet.workbook.model import Model
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.sheet import FIRST_ROW, Sheet
from lofsheet.workbook.sheets import compose
from lofsheet.workbook.step import AnyStep, Step, first_of
from lofsheet.workbook.steps import inputs, lof

CAPTION = (
    "Each column is divided by its standard deviation (z-score), its range (min-max), a deviation that a few wild "
    "values cannot move (robust) or 1 (none), so that none dominates by its units alone. A scaled column is also "
    "slid toward 0, which changes no distance: subtracting its mean, as a textbook does, could cost digits."
)
BY_CONSTANTS = " The scaling auto uses the constants on Preparation instead."
GROUPS = "Each group is scaled and scored on its own, and its points have neighbors only in the same group."
IN_USE = ("column_name", "group_size")
_USED, _ROWS = "IF({used:group}=1,{value:group})", "SUM({used:group})"


def per_group(m: Model, values: Array) -> Floats:
    """The sum over each group's lines, or NaN if none of them is used."""
    sums = np.bincount(m.group_of, np.nan_to_num(values), len(m.grouping.lines))
    return np.where(np.bincount(m.group_of, m.used, len(sums)) > 0, sums, np.nan)


def group_ks(m: Model) -> Floats:
    return np.where(per_group(m, m.used) > 0, m.inputs.k or m.grouping.ks, np.nan)


GROUP_SIZE = Step("group_size", "Rows used", Shape.GROUP, None, lambda m: per_group(m, m.used))
GROUP_K = Step("group_k", "k", Shape.GROUP, None, group_ks)


def by_group(m: Model, values: Callable[[Floats], object]) -> Floats:
    """A value for each column, from each group's used rows: (groups, columns)."""
    found = np.full((len(m.members), m.width), np.nan)
    for index, rows in enumerate(m.members.values()):
        if m.used[rows].any():
            found[index, m.features] = values(m.points[rows][:, m.features])
    return found


def column_noise(m: Model) -> Floats:
    return 10 * ties.OF_NORM * by_group(m, lambda points: np.abs(points).max(axis=0))


def statistic(
    name: str, title: str, formula: str, of: Callable[[Floats], object], exact: bool = False
) -> Step:
    """Something about each group's used values in each column. Unless `exact`, it may be noise around zero."""

    def values(m: Model) -> Floats:
        return by_group(m, lambda points: [*map(of, points.T)])

    slack = None if exact else column_noise
    return Step(name, title, Shape.GROUP_FEATURE, formula, values, needs=IN_USE, array=True, slack=slack)


def fitted(name: str, title: str, formula: str) -> Step:
    """The field of each group's `Scaling` that has this name."""

    def values(m: Model) -> Floats:
        return by_group(m, lambda points: getattr(m.scaling(points), name))

    return Step(name, title, Shape.GROUP_FEATURE, formula, values, needs=IN_USE)


_MIDDLE = f"{_USED},INT(({_ROWS}+1)/2)"
_DEVIATION = f"SQRT(SUM(IF({{used:group}}=1,({{value:group}}-{{mean}})^2,0))/{_ROWS})"
_DIFFERING = "SUM(IF({used:group}=1,IF({value:group}={median},0,1),0))"
_USUAL_GAP = "SQRT(LARGE(IF({used:group}=1,({value:group}-{median})^2,0),1+INT(({differing}+2)/4)))"
_ROBUST = f"{_USUAL_GAP}/{QUARTER_IN_DEVIATIONS}*MIN(1,{{differing}}/SQRT({_ROWS}))"
_SPREADS = {
    'OR({scaling}="none",{varies}=0)': "1",
    '{scaling}="z-score"': "{deviation}",
    '{scaling}="min-max"': "{highest}-{lowest}",
}
MEDIAN = statistic("median", "Median", f"(SMALL({_MIDDLE})+LARGE({_MIDDLE}))/2", np.median)
DIFFERING = statistic(
    "differing", "Values that differ from the median", _DIFFERING, lof.differing, exact=True
)
VARIES = fitted("varies", "Varies? (1 = yes)", "IF({highest}>{lowest},1,0)")
STATISTICS = (
    statistic("lowest", "Lowest", f"MIN({_USED})", np.min, exact=True),
    statistic("highest", "Highest", f"MAX({_USED})", np.max, exact=True),
    statistic("mean", "Mean", f"SUM(IF({{used:group}}=1,{{value:group}},0))/{_ROWS}", np.mean),
    statistic("deviation", "Standard deviation", _DEVIATION, np.std),
    statistic("robust", "Robust deviation", _ROBUST, robust_deviation),
    # Subtracting a mean that one huge value has dragged off would round away the small values' digits.
    fitted("origin", "Subtract", 'IF({scaling}="none",0,MEDIAN({lowest},0,{highest}))'),
    fitted("spread", "Divide by", first_of(_SPREADS, "{robust}")),
)

RESCALED = "({value}-{origin})/{spread}"
_LOGGED = "IF({log_unit}>0,ASINH({value}/{log_unit}),{value})"
PREPARED = (
    f"IF(N({{fitted_spread}})=0,0,MEDIAN(-{{limit}},({_LOGGED}-{{center}})/{{fitted_spread}},{{limit}}))"
)
DECORRELATED = "SUMPRODUCT({unmixed:row},{weights:own_row})"


def if_auto(m: Model, prepared: str, otherwise: str) -> str:
    """A formula for each state of the scaling cell, in a workbook that has the constants."""
    return f'IF({{scaling}}="auto",{prepared},{otherwise})' if m.inputs.constants else otherwise


def coordinates(rescaled: str) -> tuple[Step, Step]:
    """The values before and after a decorrelation. Without one, the second step does it all."""

    def first(m: Model) -> str:
        return if_auto(m, PREPARED, rescaled)

    def second(m: Model) -> str:
        return if_auto(m, DECORRELATED, "{unmixed}") if m.is_decorrelated else first(m)

    scaled = Step(
        "scaled", "Scaled", Shape.POINT_FEATURE, second, lambda m: m.scaled, needs=("label",), slack=lof.noise
    )
    return replace(scaled, name="unmixed", formula=first, values=lambda m: m.before_decorrelation), scaled


BEFORE_DECORRELATION, SCALED = coordinates(RESCALED)
PLAIN_NORM = "SQRT(SUM(IF({varies:row}=1,({value:row}/{spread:row})^2,0)))"
TIE_OF_SIZE = Step("tie_of_size", "Rounding error, per unit of size", Shape.ONE, None, lambda _: ties.OF_NORM)
NOISE = Step("noise", "Rounding noise", Shape.POINT, None, lof.noise).written(
    lambda m: None if m.inputs.constants else f"{{tie_of_size}}*{PLAIN_NORM}", "label", array=True
)


def scaled_sheet(m: Model) -> Sheet:
    sheet, statistics = Sheet("Scaled"), () if m.grouped else STATISTICS
    top = FIRST_ROW + max(len(statistics), m.is_decorrelated)
    left = data.point_table(sheet, m, top)
    sheet.widen(1, 14)
    for row, step in enumerate(statistics, FIRST_ROW):
        compose.strip(sheet, row, left, step)
    for step in [BEFORE_DECORRELATION] * m.is_decorrelated + [SCALED]:
        data.feature_header(sheet, m, top, left)
        block = sheet.place(step, top + 1, left)
        sheet.highlight(block, '{column_name}=""', "unseen")
        left += m.width + 1
    if m.is_decorrelated:
        sheet.write(top - 1, block.left, "Decorrelated", "heading")
    caption = CAPTION + BY_CONSTANTS * bool(m.inputs.constants)
    return compose.finish(sheet, "Scaled data", caption, top + data.printed_lines(m))


def groups_sheets(m: Model, more: Sequence[AnyStep] = ()) -> list[Sheet]:
    """If there are groups, a sheet of each one's size, its k, and the statistics that scale it."""
    if not m.grouped:
        return []
    sheet, top = Sheet("Groups"), FIRST_ROW + 1
    left = end = compose.table(sheet, top, 0, [*inputs.GROUPS, GROUP_SIZE, GROUP_K, *more])
    for step in STATISTICS:
        sheet.write(FIRST_ROW, left, step.title, "heading")
        sheet.write_rows(top, left, [m.inputs.headers], "header")
        compose.fit_features(sheet, m, top, left)
        sheet.widen(left, (len(step.title) + 4) / m.width, m.width)
        sheet.place(step, top + 1, left)
        left += m.width
    sheet.frozen, sheet.header_row = (top + 1, 1), top
    return [compose.finish(sheet, "Groups", GROUPS, top + len(m.grouping.names), end - 1)]
