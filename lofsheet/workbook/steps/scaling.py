"""Putting the columns on one scale."""

import numpy as np

from lofsheet.arrays import Floats
from lofsheet.core import ties
from lofsheet.core.scaling import QUARTER_IN_DEVIATIONS, robust_deviation
from lofsheet.workbook.model import Model
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.step import Step, first_of
from lofsheet.workbook.steps import prepared

IN_USE = ("column_name", "group_size")
_USED, _ROWS = "IF({used:group}=1,{value:group})", "SUM({used:group})"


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
MEDIAN = Step(
    "median",
    "Median",
    Shape.GROUP_FEATURE,
    f"(SMALL({_USED},INT(({_ROWS}+1)/2))+LARGE({_USED},INT(({_ROWS}+1)/2)))/2",
    lambda m: m.by_group(lambda points: np.median(points, axis=0)),
    needs=IN_USE,
    array=True,
    slack=column_noise,
)
DIFFERING = Step(
    "differing",
    "Values that differ from the median",
    Shape.GROUP_FEATURE,
    "SUM(IF({used:group}=1,IF({value:group}={median},0,1),0))",
    lambda m: m.by_group(lambda points: (points != np.median(points, axis=0)).sum(axis=0)),
    needs=IN_USE,
    array=True,
)
ROBUST = Step(
    "robust",
    "Robust deviation",
    Shape.GROUP_FEATURE,
    "SQRT(LARGE(IF({used:group}=1,({value:group}-{median})^2,0),1+INT(({differing}+2)/4)))"
    f"/{QUARTER_IN_DEVIATIONS}*MIN(1,{{differing}}/SQRT({_ROWS}))",
    lambda m: m.by_group(lambda points: np.array([*map(robust_deviation, points.T)])),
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
    first_of(
        {
            'OR({scaling}="none",{varies}=0)': "1",
            '{scaling}="z-score"': "{deviation}",
            '{scaling}="min-max"': "{highest}-{lowest}",
        },
        "{robust}",
    ),
    lambda m: m.by_group(lambda points: m.scaling(points).spread),
    needs=IN_USE,
)
STATISTICS = (LOWEST, HIGHEST, MEAN, DEVIATION, ROBUST, ORIGIN, SPREAD)

RESCALED = "({value}-{origin})/{spread}"
CAPTION = (
    "Each column is divided by its standard deviation (z-score), its range (min-max), a deviation that a few wild "
    "values cannot move (robust) or 1 (none), so that none dominates by its units alone. A scaled column is also "
    "slid toward 0, which changes no distance: subtracting its mean, as a textbook does, could cost digits."
)


def coordinate_noise(m: Model) -> Floats:
    return np.repeat(m.noise[:, None], m.width, axis=1)


def coordinates(rescaled: str) -> tuple[Step, Step]:
    """The values before and after a decorrelation. Without one, the second step does it all."""

    def unmixed(m: Model) -> str:
        return prepared.if_auto(m, prepared.SCALED, rescaled)

    def scaled(m: Model) -> str:
        return prepared.if_auto(m, prepared.MIXED, "{unmixed}") if m.is_decorrelated else unmixed(m)

    return (
        Step(
            "unmixed",
            "Scaled",
            Shape.POINT_FEATURE,
            unmixed,
            lambda m: m.unmixed,
            needs=("label",),
            slack=coordinate_noise,
        ),
        Step(
            "scaled",
            "Scaled",
            Shape.POINT_FEATURE,
            scaled,
            lambda m: m.scaled,
            needs=("label",),
            slack=coordinate_noise,
        ),
    )


UNMIXED, SCALED = coordinates(RESCALED)
PLAIN_SIZE = "SQRT(SUM(IF({varies:row}=1,({value:row}/{spread:row})^2,0)))"
NOISE = Step(
    "noise",
    "Rounding noise",
    Shape.POINT,
    lambda m: None if m.inputs.constants else f"{{tie_of_size}}*{PLAIN_SIZE}",
    lambda m: m.noise,
    needs=("label",),
    array=True,
)
