"""The LOF steps for every query and every k."""

from typing import NamedTuple

import numpy as np

from lofsheet.arrays import Floats
from lofsheet.core.graph import NeighborGraph
from lofsheet.core.steps import density, outlier_factor, reachability


class Sweep(NamedTuple):
    """Each array has a line for each k and a column for each query."""

    k_distance: Floats
    least_reach: Floats
    """The k-distance or the floor, whichever is larger."""
    mean_reach: Floats
    lrd: Floats
    neighbor_lrd: Floats
    scores: Floats


def sweep(graph: NeighborGraph, floor: float, reference: Sweep | None = None) -> Sweep:
    """Score the sites against each other, or new rows against the sites' values in `reference`."""
    least_reach = np.maximum(graph.k_distance, floor) if floor else graph.k_distance
    site_least_reach = reference.least_reach if reference else least_reach
    mean_reach = graph.mean(lambda at, near: reachability(near.distance, near.pick(site_least_reach[at])))
    lrd = density(mean_reach)
    site_lrd = reference.lrd if reference else lrd
    neighbor_lrd = graph.mean(lambda at, near: near.pick(site_lrd[at]))
    scores = outlier_factor(neighbor_lrd, lrd)
    return Sweep(graph.k_distance, least_reach, mean_reach, lrd, neighbor_lrd, scores)
