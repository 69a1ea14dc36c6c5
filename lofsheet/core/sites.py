"""Identical rows, searched once.

A *location* is a distinct row. A *site* is what the search sees: a location, weighted by its copies.

The rule `first` tells copies apart, so there the first k + 1 copies of a location are sites of their own.
Later copies lose every tie, so they are nobody's neighbor, and the last of those sites stands for them.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lofsheet.arrays import Array, Floats, Ints
from lofsheet.settings import Rule


def first_copies(points: Floats) -> Ints:
    """For each row, the earliest row that is identical to it."""
    rows = np.arange(len(points))
    if _all_differ(points[:, 0]) or _all_differ(fingerprint := _fingerprints(points)):
        return rows
    first = _earliest_equal(fingerprint)
    if np.array_equal(points.take(first, axis=0), points):
        return first
    # Two different rows share a fingerprint: compare whole rows, which is several times slower.
    return _earliest_equal(np.unique(points, axis=0, return_inverse=True)[1].ravel())


def count_locations(first_copy: Ints) -> int:
    """How many distinct rows there are."""
    return int(np.count_nonzero(first_copy == np.arange(len(first_copy))))


def _all_differ(values: Array) -> bool:
    ordered = np.sort(values)
    return bool((ordered[1:] != ordered[:-1]).all())


def _fingerprints(points: Floats) -> Ints:
    bits = (points + 0.0).view(np.uint64)  # Adding 0.0 turns -0.0 into 0.0.
    bits ^= bits >> 44  # Round numbers differ only in their top bits, which a product would push out.
    weights = np.arange(1, points.shape[1] + 1, dtype=np.uint64)
    for _ in range(2):
        weights *= np.uint64(0x9E3779B97F4A7C15)
        weights ^= weights >> 29
    return np.asarray(np.einsum("ij,j->i", bits, weights | 1).view(np.int64))


def _earliest_equal(keys: Ints) -> Ints:
    order = np.argsort(keys)
    ordered = keys[order]
    starts = np.flatnonzero(np.concatenate(([True], ordered[1:] != ordered[:-1])))
    first = np.empty_like(order)
    first[order] = np.repeat(np.minimum.reduceat(order, starts), np.diff(starts, append=len(keys)))
    return first


@dataclass(frozen=True, eq=False)
class Sites:
    """Which rows the search sees, in row order."""

    first_copy: Ints
    """(n,) the earliest row identical to each row."""
    of_row: Ints
    """(n,) the site that stands for each row."""
    row: Ints
    """(m,) the row at each site."""
    weight: Floats | None
    """(m,) how many neighbors each site counts as; None if every site counts once."""

    @classmethod
    def of(cls, first_copy: Ints, rule: Rule, largest_k: int) -> "Sites":
        """The sites that `rule` needs for any k up to `largest_k`."""
        rows = np.arange(len(first_copy))
        if np.array_equal(first_copy, rows):
            return cls(first_copy, first_copy, first_copy, None)
        stand_in = _capped(first_copy, largest_k) if rule == "first" else first_copy
        is_site = stand_in == rows
        of_row = (np.cumsum(is_site) - 1)[stand_in]
        weight = None if rule == "first" else np.bincount(of_row).astype(np.float64)
        return cls(first_copy, of_row, np.flatnonzero(is_site), weight)

    @cached_property
    def copies(self) -> Ints:
        """(n,) how many rows are identical to each row, itself included."""
        return np.bincount(self.first_copy)[self.first_copy]

    @cached_property
    def second_copy(self) -> Ints:
        """(n,) the second earliest row identical to each row, or the row itself if it has no copy."""
        return _nth_copy(self.first_copy, 1)


def _nth_copy(first_copy: Ints, nth: int) -> Ints:
    """For each row, copy number `nth` (from 0) of its location, or the last copy if there are fewer."""
    copies = np.bincount(first_copy)
    place = np.cumsum(copies) - copies + np.minimum(nth, copies - 1)
    return np.asarray(np.argsort(first_copy, kind="stable")[place[first_copy]])


def _capped(first_copy: Ints, largest_k: int) -> Ints:
    return np.asarray(np.minimum(np.arange(len(first_copy)), _nth_copy(first_copy, largest_k)))
