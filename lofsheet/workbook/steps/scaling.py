"""Putting the columns on one scale."""

import numpy as np

from lofsheet.arrays import Floats
from lofsheet.core import ties
from lofsheet.workbook.model import Model
from lofsheet.workbook.step import Choice, Shape, Step

IN_USE = ("column_name", "group_size")


def noise(m: Model) -> Floats:
    """How far rounding alone can move each point."""
    return ties.OF_SIZE * m.size


def column_noise(m: Model) -> Floats:
    return 10 * ties.OF_SIZE * m.by_group(lambda points: np.abs(points).max(axis=0))


LOWEST = Step(
    "lowest",
    "Lowest",
    Shape.GROUP_FEATURE,
    "MIN(IF({used:group}=1,{value:group}))",
    lambda m: m.by_group(lambda points: points.min(axis=0)),
    needs=IN_USE,
    array=True,
)
HIGHEST = Step(
    "highest",
    "Highest",
    Shape.GROUP_FEATURE,
    "MAX(IF({used:group}=1,{value:group}))",
    lambda m: m.by_group(lambda points: points.max(axis=0)),
    needs=IN_USE,
    array=True,
)
MEAN = Step(
    "mean",
    "Mean",
    Shape.GROUP_FEATURE,
    "SUM(IF({used:group}=1,{value:group},0))/SUM({used:group})",
    lambda m: m.by_group(lambda points: points.mean(axis=0)),
    needs=IN_USE,
    array=True,
    slack=column_noise,
)
DEVIATION = Step(
    "deviation",
    "Standard deviation",
    Shape.GROUP_FEATURE,
    "SQRT(SUM(IF({used:group}=1,({value:group}-{mean})^2,0))/SUM({used:group}))",
    lambda m: m.by_group(lambda points: points.std(axis=0)),
    needs=IN_USE,
    array=True,
    slack=column_noise,
)
VARIES = Step(
    "varies",
    "Varies? (1 = yes)",
    Shape.GROUP_FEATURE,
    "IF({highest}>{lowest},1,0)",
    lambda m: m.by_group(lambda points: m.scaling(points).varies),
    needs=IN_USE,
)
# Subtracting a mean that one huge value has dragged off would round away the small values' digits.
ORIGIN = Step(
    "origin",
    "Subtract",
    Shape.GROUP_FEATURE,
    'IF({scaling}="none",0,MEDIAN({lowest},0,{highest}))',
    lambda m: m.by_group(lambda points: m.scaling(points).origin),
    needs=IN_USE,
)
SPREAD = Step(
    "spread",
    "Divide by",
    Shape.GROUP_FEATURE,
    'IF(OR({scaling}="none",{varies}=0),1,IF({scaling}="z-score",{deviation},{highest}-{lowest}))',
    lambda m: m.by_group(lambda points: m.scaling(points).spread),
    needs=IN_USE,
)
STATISTICS = (LOWEST, HIGHEST, MEAN, DEVIATION, VARIES, ORIGIN, SPREAD)

_RESCALED = "({value}-{origin})/{spread}"
SCALED = Step(
    "scaled",
    "Scaled",
    Shape.POINT_FEATURE,
    Choice("layout", {"matrix": f'IF({{spread}}="",0,{_RESCALED})', "neighbors": _RESCALED}),
    lambda m: m.scaled,
    caption="Each column is divided by its standard deviation (z-score) or its range (min-max), so that none "
    "dominates by its units alone. A shift changes no distance, so a column is only slid toward 0: subtracting "
    "its mean, as a textbook z-score does, would give the same LOF and could cost digits.",
    needs=("label",),
    slack=lambda m: np.repeat(noise(m)[:, None], m.width, axis=1),
)
NOISE = Step(
    "noise",
    "Rounding noise",
    Shape.POINT,
    "{tie_of_size}*SQRT(SUM(IF({varies:row}=1,({value:row}/{spread:row})^2,0)))",
    noise,
    needs=("label",),
    array=True,
    style="tiny",
)
