"""The steps of LOF for any data and any settings: with spare rows, repeats, and ties that rounding has split."""

from dataclasses import replace

import numpy as np

from lofsheet.arrays import Array, Floats
from lofsheet.core import ties
from lofsheet.workbook.layouts.full import scaling
from lofsheet.workbook.layouts.full.calculation import unless_infinite
from lofsheet.workbook.model import Model
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.sheets import preparation
from lofsheet.workbook.step import Step, across, first_of
from lofsheet.workbook.steps import lof

COORDINATES = scaling.coordinates(f'IF({{spread}}="",0,{scaling.RESCALED})')


def magnitudes(m: Model) -> Floats:
    """Each coordinate's part of `Preparation.norm`, before the decorrelation."""
    c = m.inputs.constants
    assert c is not None
    shift = np.where(c.spread > 0, (np.abs(c.center) + (c.unit > 0)) / np.where(c.spread > 0, c.spread, 1), 0)
    return np.asarray(np.abs(m.before_decorrelation) + shift[m.group_of])


def decorrelated_magnitudes(m: Model) -> Floats:
    weights = np.abs(preparation.WEIGHTS.values(m)).reshape(-1, m.width, m.width)[m.group_of]
    return np.asarray(np.einsum("pij,pj->pi", weights, magnitudes(m)))


def noise_formula(m: Model) -> str:
    parts = "{mixed_size:row}" if m.is_decorrelated else "{rounding_size:row}"
    norm = scaling.if_auto(m, f"({{measured_count}}+3)*SQRT(SUMSQ({parts}))", scaling.PLAIN_NORM)
    return f"{{tie_of_size}}*{norm}"


_SHIFT = "IF(N({fitted_spread})=0,0,(ABS({center})+IF({log_unit}>0,1,0))/{fitted_spread})"
MAGNITUDE = Step("rounding_size", "Size before the shift", Shape.POINT_FEATURE, None, magnitudes).written(
    lambda m: f"ABS({'{unmixed}' if m.is_decorrelated else '{scaled}'})+{_SHIFT}", "label"
)
DECORRELATED_MAGNITUDE = Step(
    "mixed_size",
    "Size after the decorrelation",
    Shape.POINT_FEATURE,
    "SUMPRODUCT({rounding_size:row},({weights:own_row}^2)^0.5)",
    decorrelated_magnitudes,
    needs=("label",),
)
NOISE = scaling.NOISE.written(noise_formula, "label", array=True)

*_METRICS, (_, _LAST_METRIC) = lof.BETWEEN_ROWS.items()
_BY_METRIC = first_of({f'{{metric}}="{name}"': formula for name, formula in _METRICS}, _LAST_METRIC)
DISTANCE = lof.DISTANCE.written(_BY_METRIC, "label", "label_across")


def counted_rows(m: Model) -> Array:
    return lof.new_places(m) if m.inputs.rule == "distinct" else np.where(m.used, 1, np.nan)


FIRST_COPY = Step("new_place", "First copy? (0 = a repeat)", Shape.POINT, None, lof.new_places).written(
    "IF(MIN(IF({distance:row}<={noise},{number_across:row}))={number},1,0)", "label", array=True
)
_COUNTS = 'IF({rule}="distinct",{new_place},1)'
COUNTS = Step("counts", "Counts toward k?", Shape.POINT, _COUNTS, counted_rows, needs=("label",))
COUNTS_ACROSS = across(COUNTS, COUNTS.title)
K_DISTANCE = lof.K_DISTANCE.written(
    "SMALL(IF({counts_across:row}=1,{distance:row}),{group_k}+1)", "label", "ready", array=True
)
K_DISTANCE_ACROSS = replace(lof.K_DISTANCE_ACROSS, needs=("label_across",))


def edge_of_tie(name: str, title: str, sign: str) -> Step:
    def values(m: Model) -> Floats:
        return m.result.k_distance + (m.tie_tolerance if sign == "+" else -m.tie_tolerance)

    formula = f"{{k_distance}}{sign}{{tolerance}}"
    return Step(name, title, Shape.POINT, formula, values, needs=("k_distance",), slack=lof.noise)


def last_tied_neighbors(m: Model) -> Floats:
    """Under `first`, the number of the last row that a tie at the k-distance lets in."""
    last = m.if_scored(m.pairs.first + m.pairs.count)
    if m.inputs.rule == "first":
        lower = LOWER.values(m)
        for row in np.flatnonzero(m.scored).tolist():
            at = m.pairs.neighbors_of(row)
            last[row] = at.other[m.distances(at) >= lower[row]].max() + 1
    return last


TIE_OF_DISTANCE = Step(
    "tie_of_distance", "Rounding error, per unit of distance", Shape.ONE, None, lambda _: ties.OF_DISTANCE
)
TOLERANCE = Step(
    "tolerance",
    "Tied when this close",
    Shape.POINT,
    f"{{tie_of_distance}}*{{k_distance}}+MIN({{noise}},{ties.AT_MOST}*{{k_distance}})",
    lambda m: m.tie_tolerance,
    # Format 1 has no such bound.
    slack=lambda m: 1.01 * m.noise * (m.noise > ties.AT_MOST * m.result.k_distance),
    needs=("label", "k_distance"),
)
LOWER = edge_of_tie("lower", "A tie starts at", "-")
RADIUS = edge_of_tie("radius", "Neighbors lie within", "+")
LAST_TIED = Step("last_tied", "Ties count up to No.", Shape.POINT, None, last_tied_neighbors).written(
    'IF({rule}="first",SMALL(IF(({distance:row}<={radius})*({number_across:row}<>{number}),'
    "IF({distance:row}<{lower},0,{number_across:row})),{group_k}),MAX({number_across:row}))",
    "k_distance",
    array=True,
)
_LET_IN = "{distance}<={radius},OR({distance}<{lower},{number_across}<={last_tied})"
NEIGHBOR = lof.NEIGHBOR.written(f"IF(AND({{number}}<>{{number_across}},{_LET_IN}),1,0)", "distance", "radius")
REACH = replace(lof.REACH, needs=("distance", "k_distance_across"))
NEIGHBOR_COUNT = replace(lof.NEIGHBOR_COUNT, needs=("k_distance",))
MEAN_REACH = replace(lof.MEAN_REACH, needs=("neighbor_count",))
NEIGHBOR_LRD = lof.NEIGHBOR_LRD.written(
    unless_infinite("{lrd_across:row}", lof.mean_over_neighbors("lrd_across"), marks="{neighbor:row}"), "lrd"
)
