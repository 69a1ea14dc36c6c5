"""The least reachability: rows that lie closer together than this are no denser for it.

Without one, an ordinary round amount looks isolated beside a heap of nearly equal ones.
"""

import numpy as np

from lofsheet.arrays import Floats, Ints
from lofsheet.core.metrics import Distance
from lofsheet.core.sites import first_copies
from lofsheet.features.sampling import even_sample

HIGHEST = 0.4
"""In robust deviations, for rows along a line. More dimensions set rows apart anyway, so it falls with their square."""
WIDE_K_DISTANCES, WIDE_PERCENTILE = 3, 90
PROBES, MOST_COMPARED, MOST_SEARCHED = 31, 300, 50_000
FAR = 4


def fit_floor(prepared: Floats, k: int, metric: Distance) -> float:
    """`HIGHEST`, or less where the table is all tight clusters, or more where its values come in steps."""
    copies = np.bincount(first_copies(prepared), minlength=len(prepared))
    locations = prepared[copies > 0]
    if len(locations) < 2:
        return HIGHEST
    highest = HIGHEST / _dimensions(locations) ** 2
    wide = _wide_k_distance(prepared[even_sample(prepared, PROBES)], locations, k, metric)
    floor = max(min(highest, WIDE_K_DISTANCES * wide), _step(locations, copies[copies > 0], k, metric))
    return float(f"{floor:.3g}")


def sentence(lowest: float, highest: float) -> str:
    least = f"{lowest:g}" if lowest == highest else f"{lowest:g} to {highest:g}"
    return f"No reachability is under {least} spreads, so that a row beside a dense heap is not odd."


def _dimensions(locations: Floats) -> int:
    """In how many directions the rows spread. An amount and the tax on it make two columns, but one line."""
    sample = locations[even_sample(locations, MOST_COMPARED)].clip(-FAR, FAR)
    sample -= sample.mean(axis=0)
    products = sample @ sample.T
    return max(1, round(np.trace(products) ** 2 / (np.square(products).sum() or 1)))


def _wide_k_distance(probes: Floats, locations: Floats, k: int, metric: Distance) -> float:
    """A k-distance that few of the probes exceed."""
    if len(locations) > MOST_SEARCHED:  # The k-th of all is about as far as an earlier one of a sample.
        k = -(-k * MOST_SEARCHED // len(locations))
        locations = locations[even_sample(locations, MOST_SEARCHED)]
    k = max(min(k, len(locations) - 1), 1)
    batches = np.array_split(probes, min(1 + len(probes) * locations.size // 2**20, len(probes)))
    found = [np.partition(metric.between(batch[:, None], locations), k, axis=1)[:, k] for batch in batches]
    return float(np.percentile(np.concatenate(found), WIDE_PERCENTILE))


def _step(locations: Floats, copies: Ints, k: int, metric: Distance) -> float:
    """How near the two largest heaps of over k rows come to any other row. One heap alone shows no step."""
    heaps = np.flatnonzero(copies > k)
    if len(heaps) < 2:
        return 0.0
    heaps = heaps[even_sample(locations[heaps], len(heaps))]
    largest = heaps[np.argsort(-copies[heaps], kind="stable")[:2]]
    distances = metric.between(locations[largest, None], locations)
    return float(distances[distances > 0].min())
