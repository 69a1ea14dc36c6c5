"""The Local Outlier Factor, step by step. p is the point of a row, and o the other point of a pair."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from lofsheet.arrays import Array, Floats
from lofsheet.core import ties
from lofsheet.core.metrics import METRICS
from lofsheet.core.sites import first_copies
from lofsheet.core.steps import reachability
from lofsheet.workbook.model import Model
from lofsheet.workbook.step import At, Choice, Shape, Step
from lofsheet.workbook.steps.scaling import noise


def across(step: Step, title: str, style: str | None = None) -> Step:
    """A column of values laid along a row, where each pair's formula can reach the other point's."""
    return Step(
        f"{step.name}_across", title, Shape.ACROSS, f"{{{step.name}:other}}", step.values,
        style=style or step.style, slack=step.slack,
    )  # fmt: skip


def over_neighbors(name: str) -> dict[str, str]:
    """The mean of a row of pairs over the point's neighbors, for each way a layout records who they are."""
    return {
        **dict.fromkeys(["marked", "plain"], f"AVERAGEIF({{neighbor:row}},1,{{{name}:row}})"),
        "listed": f"AVERAGE({{{name}:row}})",
        "counted": f"SUMPRODUCT({{neighbor:row}},{{{name}:row}})/{{neighbor_count}}",
    }


def density(mean_reach: str, noise: str) -> str:
    return f'IF({mean_reach}<={noise},"infinite",1/{mean_reach})'


def density_ratio(theirs: str, own: str) -> str:
    return f'IF({own}="infinite",1,IF({theirs}="infinite","infinite",{theirs}/{own}))'


def distances(m: Model) -> Callable[[At], Floats]:
    return lambda at: METRICS[m.metric].between(m.scaled[at.row], m.scaled[at.other])


def pair_noise(m: Model) -> Callable[[At], Floats]:
    each = noise(m)
    return lambda at: each[at.row] + each[at.other]


def tolerances(m: Model) -> Floats:
    return ties.tolerance(m.k_distance, m.size)


def new_places(m: Model) -> Floats:
    return m.by_member(lambda points: first_copies(points) == np.arange(len(points)))


def counted_rows(m: Model) -> Array:
    return new_places(m) if m.rule == "distinct" else m.has_data(np.ones(m.length))


def last_tied_neighbors(m: Model) -> Floats:
    """Under `first`, the number of the last row that a tie at the k-distance lets in."""
    last = m.has_score(m.pairs.first + m.pairs.count)
    if m.rule == "first":
        lower = m.k_distance - tolerances(m)
        for row in np.flatnonzero(m.scored).tolist():
            at = m.pairs.neighbors_of(row)
            last[row] = at.other[distances(m)(at) >= lower[row]].max() + 1
    return last


def kth_places(m: Model) -> Floats:
    """The place of the listed distance that is closest to the k-distance. Under `first` it may be only tied."""
    at = m.pairs.neighbors_of(np.arange(m.length))
    excess = distances(m)(at) - m.k_distance[at.row]
    closest = np.full(m.length, np.inf)
    np.minimum.at(closest, at.row, np.abs(excess))
    within = excess <= (closest + ties.OF_DISTANCE * m.k_distance)[at.row]
    return m.has_score(np.bincount(at.row, within, m.length))


DISTANCE = Step(
    "distance",
    "Distance",
    Shape.PAIR,
    Choice(
        "metric",
        {
            "euclidean": "SQRT(SUMXMY2({scaled:row},{scaled:other_row}))",
            # Gnumeric gets ABS and MAX wrong here, and array formulas make LibreOffice three times slower.
            "manhattan": "SUMPRODUCT((({scaled:row}-{scaled:other_row})^2)^0.5)",
            "chebyshev": "SQRT(SUMPRODUCT(LARGE(({scaled:row}-{scaled:other_row})^2,1)))",
        },
    ),
    distances,
    caption="How far each point p (down the side) is from each other point o (along the top). "
    "Every later step is built from these numbers.",
    needs=("label", "label_across"),
    style="distance",
    slack=pair_noise,
)

NEW_PLACE = Step(
    "new_place",
    "First copy? (0 = a repeat)",
    Shape.POINT,
    "IF(MIN(IF({distance:row}<={noise},{number_across:row}))={number},1,0)",
    new_places,
    needs=("label",),
    array=True,
    style="index",
    width=13,
)
COUNTS = Step(
    "counts",
    "Counts toward k?",
    Shape.POINT,
    'IF({rule}="distinct",{new_place},1)',
    counted_rows,
    needs=("label",),
    style="index",
    width=10,
)
COUNTS_ACROSS = across(COUNTS, "Counts toward k?")
KTH_PLACE = Step(
    "kth_place", "Place of the k-th in the list", Shape.POINT, None, kth_places, style="index", width=16
)
K_DISTANCE = Step(
    "k_distance",
    "k-distance",
    Shape.POINT,
    Choice(
        "neighbors",
        {
            # The point's distance to itself is the smallest, so the k-th neighbor is one further on.
            "marked": "SMALL(IF({counts_across:row}=1,{distance:row}),{group_k}+1)",
            "plain": "SMALL({distance:row},{group_k}+1)",
            "listed": "SMALL({distance:row},{kth_place})",
            "counted": "SMALL({distance:row},{kth_place})",
        },
    ),
    lambda m: m.k_distance,
    caption="The distance from each point to its k-th nearest neighbor: the radius of its neighborhood. "
    "It is small in a crowd and large in empty space.",
    needs=("label", "ready"),
    array=frozenset({"marked"}),
    style="distance_result",
    slack=noise,
)
K_DISTANCE_ACROSS = across(K_DISTANCE, "k-distance of o", "distance")
TOLERANCE = Step(
    "tolerance",
    "Tied when this close",
    Shape.POINT,
    "{tie_of_distance}*{k_distance}+{noise}",
    tolerances,
    needs=("label", "k_distance"),
    style="tiny",
)
LOWER = Step(
    "lower",
    "A tie starts at",
    Shape.POINT,
    "{k_distance}-{tolerance}",
    lambda m: m.k_distance - tolerances(m),
    needs=("k_distance",),
    style="aside",
    slack=noise,
)
RADIUS = Step(
    "radius",
    "Neighbors lie within",
    Shape.POINT,
    "{k_distance}+{tolerance}",
    lambda m: m.k_distance + tolerances(m),
    needs=("k_distance",),
    style="aside",
    slack=noise,
)
LAST_TIED = Step(
    "last_tied",
    "Ties count up to No.",
    Shape.POINT,
    'IF({rule}="first",SMALL(IF(({distance:row}<={radius})*({number_across:row}<>{number}),'
    "IF({distance:row}<{lower},0,{number_across:row})),{group_k}),MAX({number_across:row}))",
    last_tied_neighbors,
    needs=("k_distance",),
    array=True,
    style="index",
)

NEIGHBOR = Step(
    "neighbor",
    "Neighbors",
    Shape.PAIR,
    Choice(
        "neighbors",
        {
            "marked": "IF(AND({number}<>{number_across},{distance}<={radius},"
            "OR({distance}<{lower},{number_across}<={last_tied})),1,0)",
            # Distinct whole-number points, as in an exercise, tie exactly or not at all.
            "plain": "IF(AND({number}<>{number_across},{distance}<={k_distance}),1,0)",
        },
    ),
    lambda m: lambda at: np.where(m.scored[at.row] & m.scored[at.other], m.pairs.weight(at), np.nan),
    caption="1 where o is one of p's neighbors: another point that lies within p's k-distance. "
    "Ties can give a point more than k. The averages that follow run over these cells only.",
    needs=("distance", "radius"),
)
NEIGHBOR_NUMBER = Step(
    "neighbor_number",
    "Neighbors",
    Shape.PAIR,
    None,
    lambda m: lambda at: at.other + 1,
    caption="The No. of each point's neighbors, nearest first. Python chose these lists, and the formulas on "
    "the other sheets follow them. Identical rows are listed once.",
)

REACH = Step(
    "reach",
    "Reachability",
    Shape.PAIR,
    "MAX({distance},{k_distance_across})",
    lambda m: lambda at: reachability(distances(m)(at), m.k_distance[at.other]),
    caption="The distance from p to o, but never less than o's own k-distance. This stops a chance pair of "
    "very close points from looking like a dense region. It uses the neighbor's radius, so it is not symmetric.",
    needs=("distance", "k_distance_across"),
    style="distance",
    slack=pair_noise,
)

NEIGHBOR_COUNT = Step(
    "neighbor_count",
    "Neighbors",
    Shape.POINT,
    Choice(
        "neighbors",
        {
            "marked": "SUM({neighbor:row})",
            "listed": "COUNT({distance:row})",
            "counted": "SUM({neighbor:row})",
        },
    ),
    lambda m: m.step(lambda steps: steps.neighbor_count),
    needs=("k_distance",),
)
MEAN_REACH = Step(
    "mean_reach",
    "Mean reachability",
    Shape.POINT,
    Choice("neighbors", over_neighbors("reach")),
    lambda m: m.step(lambda steps: steps.mean_reach),
    caption="The average of a point's reachabilities to its own neighbors.",
    needs=("neighbor_count",),
    style="distance",
    slack=noise,
)
_LRD = density("{mean_reach}", "{noise}")
LRD = Step(
    "lrd",
    "LRD",
    Shape.POINT,
    Choice("layout", {"matrix": _LRD, "neighbors": _LRD, "exercise": "1/{mean_reach}"}),
    lambda m: m.lrd,
    caption="The local reachability density: 1 divided by the mean reachability from a point to its neighbors. "
    "Short reaches mean a crowded place and a high density.",
    needs=("mean_reach",),
    style="density_result",
)
LRD_ACROSS = across(LRD, "LRD of o", "density")
LRD_LISTED = replace(LRD_ACROSS, shape=Shape.PAIR, values=lambda m: lambda at: m.lrd[at.other])

_INFINITE_NEIGHBORS = {
    "marked": 'COUNTIFS({neighbor:row},1,{lrd_across:row},"infinite")',
    "listed": 'COUNTIF({lrd_across:row},"infinite")',
    "counted": 'COUNTIF({lrd_across:row},"infinite")',
}
NEIGHBOR_LRD = Step(
    "neighbor_lrd",
    "Neighbors' mean LRD",
    Shape.POINT,
    Choice(
        "neighbors",
        {
            kind: f'IF({_INFINITE_NEIGHBORS[kind]}>0,"infinite",{mean})' if kind != "plain" else mean
            for kind, mean in over_neighbors("lrd_across").items()
        },
    ),
    lambda m: m.step(lambda steps: steps.neighbor_lrd),
    caption="The average of the LRDs of a point's neighbors.",
    needs=("lrd",),
    style="density",
)
_LOF = density_ratio("{neighbor_lrd}", "{lrd}")
LOF = Step(
    "lof",
    "LOF",
    Shape.POINT,
    Choice("layout", {"matrix": _LOF, "neighbors": _LOF, "exercise": "{neighbor_lrd}/{lrd}"}),
    lambda m: m.scores,
    caption="The Local Outlier Factor: the neighbors' mean LRD divided by the point's own. About 1 is typical, "
    "well above 1 is sparser than its neighbors, and below 1 is a dense pocket.",
    needs=("lrd",),
    style="score_result",
)
