"""The LOF steps for every query and every k."""

from typing import NamedTuple

from lofsheet.arrays import Floats
from lofsheet.core.found import Found
from lofsheet.core.steps import density, outlier_factor, reachability


class Values(NamedTuple):
    """Each array has a line for each k and a column for each query."""

    k_distance: Floats
    mean_reach: Floats
    lrd: Floats
    neighbor_lrd: Floats
    scores: Floats


def sweep(found: Found, reference: Values | None = None) -> Values:
    """Score the sites against each other, or new rows against the sites' values in `reference`."""
    site_k_distance = reference.k_distance if reference else found.k_distance
    mean_reach = found.mean(lambda at, near: reachability(near.distance, near.pick(site_k_distance[at])))
    lrd = density(mean_reach)
    site_lrd = reference.lrd if reference else lrd
    neighbor_lrd = found.mean(lambda at, near: near.pick(site_lrd[at]))
    return Values(found.k_distance, mean_reach, lrd, neighbor_lrd, outlier_factor(neighbor_lrd, lrd))
