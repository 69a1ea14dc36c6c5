"""The steps of LOF for any data and any settings: with spare rows, repeats, and ties that rounding has split."""

from dataclasses import replace

import numpy as np

from lofsheet.arrays import Array, Floats
from lofsheet.core import ties
from lofsheet.workbook.model import Model
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.step import Step, across, first_of
from lofsheet.workbook.steps import infinite, lof, prepared, scaling


def counted_rows(m: Model) -> Array:
    return lof.new_places(m) if m.inputs.rule == "distinct" else m.has_data(np.ones(m.length))


def last_tied_neighbors(m: Model) -> Floats:
    """Under `first`, the number of the last row that a tie at the k-distance lets in."""
    last = m.has_score(m.pairs.first + m.pairs.count)
    if m.inputs.rule == "first":
        lower = m.k_distance - m.tie_tolerance
        for row in np.flatnonzero(m.scored).tolist():
            at = m.pairs.neighbors_of(row)
            last[row] = at.other[lof.distances(m)(at) >= lower[row]].max() + 1
    return last


def mixed_sizes(m: Model) -> Floats:
    assert m.inputs.constants is not None
    assert m.inputs.constants.weights is not None
    weights = np.abs(m.inputs.constants.weights).reshape(-1, m.width, m.width)[m.group_of]
    return np.asarray(np.einsum("pij,pj->pi", weights, prepared.rounding_sizes(m)))


def noise_formula(m: Model) -> str:
    sizes = "{mixed_size:row}" if m.is_decorrelated else "{rounding_size:row}"
    return "{tie_of_size}*" + prepared.if_auto(
        m, f"({{measured_count}}+3)*SQRT(SUMSQ({sizes}))", scaling.PLAIN_SIZE
    )


COORDINATES = scaling.coordinates(f'IF({{spread}}="",0,{scaling.RESCALED})')
ROUNDING_SIZE = Step(
    "rounding_size",
    "Size before the shift",
    Shape.POINT_FEATURE,
    lambda m: (
        f"ABS({{{'unmixed' if m.is_decorrelated else 'scaled'}}})"
        "+IF(N({fitted_spread})=0,0,(ABS({center})+IF({log_unit}>0,1,0))/{fitted_spread})"
    ),
    prepared.rounding_sizes,
    needs=("label",),
)
MIXED_SIZE = Step(
    "mixed_size",
    "Size after the decorrelation",
    Shape.POINT_FEATURE,
    "SUMPRODUCT({rounding_size:row},({weights:own_row}^2)^0.5)",
    mixed_sizes,
    needs=("label",),
)
NOISE = scaling.NOISE.written(noise_formula, "label", array=True)
*_METRICS, (_, _LAST_METRIC) = lof.BETWEEN_ROWS.items()
DISTANCE = lof.DISTANCE.written(
    first_of({f'{{metric}}="{name}"': formula for name, formula in _METRICS}, _LAST_METRIC),
    "label",
    "label_across",
)
NEW_PLACE = Step(
    "new_place",
    "First copy? (0 = a repeat)",
    Shape.POINT,
    "IF(MIN(IF({distance:row}<={noise},{number_across:row}))={number},1,0)",
    lof.new_places,
    needs=("label",),
    array=True,
)
COUNTS = Step(
    "counts",
    "Counts toward k?",
    Shape.POINT,
    'IF({rule}="distinct",{new_place},1)',
    counted_rows,
    needs=("label",),
)
COUNTS_ACROSS = across(COUNTS, "Counts toward k?")
K_DISTANCE = lof.K_DISTANCE.written(
    "SMALL(IF({counts_across:row}=1,{distance:row}),{group_k}+1)", "label", "ready", array=True
)
K_DISTANCE_ACROSS = replace(lof.K_DISTANCE_ACROSS, needs=("label_across",))
TOLERANCE = Step(
    "tolerance",
    "Tied when this close",
    Shape.POINT,
    f"{{tie_of_distance}}*{{k_distance}}+MIN({{noise}},{ties.AT_MOST}*{{k_distance}})",
    lambda m: m.tie_tolerance,
    slack=lambda m: 1.01 * m.noise * (m.noise > ties.AT_MOST * m.k_distance),  # format 1 has no such bound
    needs=("label", "k_distance"),
)
LOWER = Step(
    "lower",
    "A tie starts at",
    Shape.POINT,
    "{k_distance}-{tolerance}",
    lambda m: m.k_distance - m.tie_tolerance,
    needs=("k_distance",),
    slack=lambda m: m.noise,
)
RADIUS = Step(
    "radius",
    "Neighbors lie within",
    Shape.POINT,
    "{k_distance}+{tolerance}",
    lambda m: m.k_distance + m.tie_tolerance,
    needs=("k_distance",),
    slack=lambda m: m.noise,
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
)
NEIGHBOR = lof.NEIGHBOR.written(
    "IF(AND({number}<>{number_across},{distance}<={radius},OR({distance}<{lower},{number_across}<={last_tied})),1,0)",
    "distance",
    "radius",
)
REACH = replace(lof.REACH, needs=("distance", "k_distance_across"))
NEIGHBOR_COUNT = replace(lof.NEIGHBOR_COUNT, needs=("k_distance",))
MEAN_REACH = replace(lof.MEAN_REACH, needs=("neighbor_count",))
NEIGHBOR_LRD = lof.NEIGHBOR_LRD.written(
    infinite.unless_infinite(
        "{lrd_across:row}", lof.mean_over_neighbors("lrd_across"), among="{neighbor:row}"
    ),
    "lrd",
)
