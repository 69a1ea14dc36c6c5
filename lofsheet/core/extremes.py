"""Refusing the few inputs whose scores double precision cannot hold, so that nothing overflows in silence."""

import numpy as np

from lofsheet.arrays import Floats
from lofsheet.core.checks import LARGEST_VALUE
from lofsheet.core.graph import NeighborGraph
from lofsheet.errors import InputError

SMALLEST_DISTANCE = 1e-290
WIDEST_RANGE = 1e260
FARTHEST_NEW_ROW = 1e30


def largest(values: Floats) -> float:
    """The greatest absolute value."""
    return float(max(values.max(initial=0.0), -values.min(initial=0.0)))


def check_scaled(scaled: Floats) -> None:
    """Refuse a value so many robust deviations out that the scaled value is lost."""
    if largest(scaled) > LARGEST_VALUE:
        row, column = np.argwhere(np.abs(scaled) > LARGEST_VALUE)[0]
        raise InputError(
            f"Row {row}, column {column} (counting from 0) is too far from the rest of its column to be scaled. "
            "Correct or remove it."
        )


def check_resolved(graph: NeighborGraph) -> None:
    """Refuse k-distances so small that they, or the densities and scores made from them, are lost."""
    finder = graph.finder
    top = largest(finder.queries)
    too_near = graph.k_distance[0] < max(SMALLEST_DISTANCE, top / WIDEST_RANGE)
    if finder.rule != "distinct" and too_near.any():
        too_near &= (
            finder.sites.copies[finder.sites.row] <= graph.ks[0]
        )  # In a pile, 0 is the true k-distance.
    if too_near.any():
        raise InputError(
            f"Row {finder.sites.row[too_near.argmax()]} (counting from 0) is too close to its neighbors to be "
            f"measured, in a table whose values reach {top:.3g}. Change the units, or take logarithms."
        )


def check_within_reach(new: Floats, reference: Floats) -> None:
    """Refuse new rows so far out that the search, which was set up for the reference, would overflow."""
    if largest(new) <= FARTHEST_NEW_ROW * largest(reference[:64]):  # The first rows usually settle it.
        return
    top = largest(reference)
    too_far = np.abs(new) > min(FARTHEST_NEW_ROW * top if top else 1e100, 1e300)
    if too_far.any():
        row, column = np.argwhere(too_far)[0]
        raise InputError(
            f"New row {row}, column {column} (counting from 0) is too large to be scored against this table. "
            "Check that both are in the same units."
        )
