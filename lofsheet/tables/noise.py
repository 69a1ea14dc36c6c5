"""Make values that differ only by rounding noise, such as 0.1 + 0.2 and 0.3, the same value."""

from collections import defaultdict

import numpy as np

from lofsheet.arrays import Floats

_NOISE = 1e-15


def merge_rounding_noise(points: Floats) -> Floats:
    """Give each column's near-identical values one value, the shortest to write.

    `points` is (n, d) and may hold NaN. It is never changed, and is itself returned if it has no noise.
    """
    merged = points
    for j, column in enumerate(points.T):
        replacements = _replacements(_crowded_values(column))
        if not replacements:
            continue
        if merged is points:
            merged = points.copy()
        old, new = np.array(sorted(replacements.items())).T
        at = np.searchsorted(old, column).clip(max=len(old) - 1)
        noisy = old[at] == column
        merged[noisy, j] = new[at[noisy]]
    return merged


def _crowded_values(column: Floats) -> list[float]:
    """The values that have a different value within the noise."""
    ordered = np.sort(column)
    ordered = ordered[np.searchsorted(ordered, -np.inf, "right") : np.searchsorted(ordered, np.inf)]
    with np.errstate(over="ignore"):
        steps = np.diff(ordered)
    noise = np.abs(ordered[1:])
    noise *= _NOISE
    close = np.flatnonzero((steps <= noise) & (steps > 0))
    return list({*ordered[close].tolist(), *ordered[close + 1].tolist()})


def _replacements(values: list[float]) -> dict[float, float]:
    alike: dict[str, list[float]] = defaultdict(list)
    for value in values:
        alike[f"{value:.15g}"].append(value)
    replacements = {}
    for group in alike.values():
        # A value is compared only with values that stay, so merges cannot chain.
        kept: list[float] = []
        for value in sorted(group, key=lambda value: (len(repr(value)), value)):
            twin = next((other for other in kept if abs(value - other) <= _NOISE * abs(other)), None)
            if twin is None:
                kept.append(value)
            else:
                replacements[value] = twin
    return replacements
