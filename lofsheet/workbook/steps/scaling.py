"""Putting the columns on one scale."""

import numpy as np

from lofsheet.arrays import Floats
from lofsheet.core import ties
from lofsheet.workbook.model import Model
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.step import Step

IN_USE = ("column_name", "group_size")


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
STATISTICS = (LOWEST, HIGHEST, MEAN, DEVIATION, ORIGIN, SPREAD)

RESCALED = "({value}-{origin})/{spread}"
SCALED = Step(
    "scaled",
    "Scaled",
    Shape.POINT_FEATURE,
    RESCALED,
    lambda m: m.scaled,
    caption="Each column is divided by its standard deviation (z-score), its range (min-max) or 1 (none). Scaling "
    "keeps a column from dominating by its units alone. A scaled column is also slid toward 0, which changes no "
    "distance: subtracting its mean, as a textbook z-score does, would give the same LOF and could cost digits.",
    needs=("label",),
    slack=lambda m: np.repeat(m.noise[:, None], m.width, axis=1),
)
NOISE = Step(
    "noise",
    "Rounding noise",
    Shape.POINT,
    "{tie_of_size}*SQRT(SUM(IF({varies:row}=1,({value:row}/{spread:row})^2,0)))",
    lambda m: m.noise,
    needs=("label",),
    array=True,
)
