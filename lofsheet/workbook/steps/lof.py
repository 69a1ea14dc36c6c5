"""The Local Outlier Factor, step by step, in the formulas that a teacher would type.

p is the point of a row, and o the other point of a pair. The lesson and the homework use these as they are.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from lofsheet.arrays import Floats
from lofsheet.core.sites import first_copies
from lofsheet.workbook.model import Model
from lofsheet.workbook.shapes import Positions, Shape
from lofsheet.workbook.step import Step, across

METRIC_WORDS = {
    "euclidean": "the Euclidean distance: square the difference in each column, add them, and take the square root",
    "manhattan": "the Manhattan distance: add up the differences in each column, ignoring their signs",
    "chebyshev": "the Chebyshev distance: the largest of the differences in each column, ignoring their signs",
}
BETWEEN_ROWS = {
    "euclidean": "SQRT(SUMXMY2({scaled:row},{scaled:other_row}))",
    # Gnumeric gets ABS and MAX wrong here, and array formulas make LibreOffice three times slower.
    "manhattan": "SUMPRODUCT((({scaled:row}-{scaled:other_row})^2)^0.5)",
    "chebyshev": "SQRT(SUMPRODUCT(LARGE(({scaled:row}-{scaled:other_row})^2,1)))",
}
"""Each metric's distance between two whole rows, of any width."""
BETWEEN_ROWS_NOTES = {
    "euclidean": "SUMXMY2 adds up the squared differences.",
    "manhattan": "Squaring a difference and taking the root (^0.5) drops its sign, as ABS does. SUMPRODUCT adds "
    "up the results.",
    "chebyshev": "LARGE picks the largest squared difference, and SQRT undoes the squaring, which dropped the "
    "sign. SUMPRODUCT only makes the formula look at every column.",
}


def noise(m: Model) -> Floats:
    """The slack of a step that is a distance from each point."""
    return m.noise


def pair_noise(m: Model) -> Callable[[Positions], Floats]:
    return lambda at: m.noise[at.row] + m.noise[at.other]


def new_places(m: Model) -> Floats:
    """1 for a point that is not a copy of an earlier one."""
    return m.by_member(
        lambda prepared, points: first_copies(prepared.apply(points)) == np.arange(len(points))
    )


def differing(x: Floats) -> int:
    """How many values differ from their median."""
    return int(np.count_nonzero(x != np.median(x)))


def radius_name(m: Model) -> str:
    """The step that a reachability cannot fall below."""
    return "least_reach" if m.inputs.constants else "k_distance"


def mean_over_neighbors(name: str) -> str:
    """Times 1 for a neighbor and 0 for the rest, added up, over the number of neighbors."""
    return f"SUMPRODUCT({{neighbor:row}},{{{name}:row}})/SUM({{neighbor:row}})"


DISTANCE = Step(
    "distance",
    "Distance",
    Shape.PAIR,
    lambda m: BETWEEN_ROWS[m.inputs.metric],
    lambda m: m.distances,
    style="distance",
    slack=pair_noise,
)
K_DISTANCE = Step(
    "k_distance",
    "k-distance",
    Shape.POINT,
    # The point's distance to itself is the smallest, so the k-th neighbor is one further on.
    "SMALL({distance:row},{k}+1)",
    lambda m: m.result.k_distance,
    style="distance_result",
    slack=noise,
)
K_DISTANCE_ACROSS = replace(
    across(K_DISTANCE, "k-distance of o", "distance"),
    formula=lambda m: f"{{{radius_name(m)}:other}}",
    values=lambda m: m.least_reach,
)
NEIGHBOR = Step(
    "neighbor",
    "Neighbors",
    Shape.PAIR,
    "IF(AND({label}<>{label_across},{distance}<={k_distance}),1,0)",
    lambda m: lambda at: np.where(m.scored[at.row] & m.scored[at.other], m.pairs.weight(at), np.nan),
)
NEIGHBOR_COUNT = Step(
    "neighbor_count", "Neighbors", Shape.POINT, "SUM({neighbor:row})", lambda m: m.result.neighbor_count
)
REACH = Step(
    "reach",
    "Reachability",
    Shape.PAIR,
    "MAX({distance},{k_distance_across})",
    lambda m: m.reaches,
    style="distance",
    slack=pair_noise,
)
MEAN_REACH = Step(
    "mean_reach",
    "Mean reachability",
    Shape.POINT,
    mean_over_neighbors("reach"),
    lambda m: m.result.mean_reach,
    style="distance",
    slack=noise,
)
LRD = Step("lrd", "LRD", Shape.POINT, "1/{mean_reach}", lambda m: m.result.lrd, style="density_result")
LRD_ACROSS = across(LRD, "LRD of o", "density")
NEIGHBOR_LRD = Step(
    "neighbor_lrd",
    "Neighbors' mean LRD",
    Shape.POINT,
    mean_over_neighbors("lrd_across"),
    lambda m: m.result.neighbor_lrd,
    style="density",
)
LOF = Step("lof", "LOF", Shape.POINT, "{neighbor_lrd}/{lrd}", lambda m: m.result.scores, style="score_result")
