"""The LOF steps for every query and every k."""

from typing import NamedTuple

import numpy as np

from lofsheet.arrays import Floats
from lofsheet.core.found import Found
from lofsheet.core.steps import density, outlier_factor, reachability


class Values(NamedTuple):
    """Each array has a line for each k and a column for each query."""

    k_distance: Floats
    least_reach: Floats
    """The k-distance or the floor, whichever is larger."""
    mean_reach: Floats
    lrd: Floats
    neighbor_lrd: Floats
    scores: Floats


def sweep(found: Found, floor: float, reference: Values | None = None) -> Values:
    """Score the sites against each other, or new rows against the sites' values in `reference`."""
    least_reach = np.maximum(found.k_distance, floor) if floor else found.k_distance
    site_least_reach = reference.least_reach if reference else least_reach
    mean_reach = found.mean(lambda at, near: reachability(near.distance, near.pick(site_least_reach[at])))
    lrd = density(mean_reach)
    site_lrd = reference.lrd if reference else lrd
    neighbor_lrd = found.mean(lambda at, near: near.pick(site_lrd[at]))
    scores = outlier_factor(neighbor_lrd, lrd)
    return Values(found.k_distance, least_reach, mean_reach, lrd, neighbor_lrd, scores)
