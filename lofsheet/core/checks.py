"""Turning what a caller passed into arrays and settings that can be trusted."""

from collections.abc import Collection
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from lofsheet.arrays import Floats
from lofsheet.errors import InputError
from lofsheet.settings import Rule

LARGEST_VALUE = 1e290
MOST_NEIGHBORS = 500_000_000
"""Rows times k. Every row's neighbors are held in memory at once."""


class UnsupportedK(InputError):
    """The data has too few rows for this k. `largest` is the largest k it supports, or 0 if there is none."""

    def __init__(self, message: str, largest: int = 0) -> None:
        super().__init__(message)
        self.largest = largest


def check_option(name: str, value: object, choices: Collection[str]) -> None:
    """Refuse a setting that is not one of its choices."""
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"Unknown {name} {value!r}. Choose one of: {', '.join(choices)}.")


def as_points(X: ArrayLike) -> Floats:
    """A fresh (n, d) array of finite floats. A flat list is one column."""
    points = _as_floats(X)
    if points.ndim == 1:
        points = points[:, None]
    if points.ndim != 2 or points.shape[1] == 0:
        raise InputError(
            f"The data has shape {points.shape}. Pass a table with a row for each point and a column or more."
        )
    if points.size and not -LARGEST_VALUE <= points.min() <= points.max() <= LARGEST_VALUE:
        row, column = np.argwhere(~(np.abs(points) <= LARGEST_VALUE))[0]
        value = points[row, column]
        remedy = "Use larger units." if np.isfinite(value) else "Remove the row or fill in a number."
        raise InputError(f"Row {row}, column {column} (counting from 0) is {value}. {remedy}")
    return points


def _as_floats(X: ArrayLike) -> Floats:
    if hasattr(X, "toarray"):
        raise InputError("The data is a sparse matrix. Convert it with .toarray().")
    try:
        given = np.asarray(X)
        if given.dtype.kind in "cmMV":
            raise TypeError(f"its type is {given.dtype}")
        floats = np.add(given.astype(np.float64, copy=False), 0.0, order="C")  # Also turns -0.0 into 0.0.
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"The data must be real numbers, in rows of equal length: {error}") from error
    if isinstance(X, np.ndarray) and hasattr(X, "mask"):  # What a masked array hides is missing.
        return np.where(X.mask, np.nan, floats)
    return floats


def as_ks(k: object) -> range:
    """One k or a range of them, as a rising range."""
    if isinstance(k, Integral) and not isinstance(k, bool):
        return range(int(k), int(k) + 1)
    if not isinstance(k, range):
        raise InputError(f"k must be a whole number or a range such as range(10, 51), not {k!r}.")
    if not k:
        raise InputError(f"k is {k}, which is empty. Put the lower end first, as in range(10, 51).")
    return k if k.step > 0 else k[::-1]


def check_supported(ks: range, rows: int, locations: int, rule: Rule) -> None:
    """Refuse a k for which some row would have too few others to choose from."""
    if rows < 2:
        raise UnsupportedK(f"LOF compares rows, so it needs at least 2, and the data has {rows}.")
    usable, kind = (locations, "distinct rows") if rule == "distinct" else (rows, "rows")
    if usable < 2:
        raise UnsupportedK(f"All {rows} rows are the same, so none stands out. LOF needs 2 that differ.")
    if ks[0] < 1 or ks[-1] >= usable:
        asked = f"k = {ks[0]}" if ks[0] == ks[-1] else f"k = {ks[0]} to {ks[-1]}"
        valid = "k = 1" if usable == 2 else f"k from 1 to {usable - 1}"
        raise UnsupportedK(f"{asked} is not possible with {usable} {kind}. Choose {valid}.", usable - 1)
    if locations * min(ks[-1], locations) > MOST_NEIGHBORS:
        raise InputError(
            f"k = {ks[-1]:,} for {locations:,} different rows makes more than {MOST_NEIGHBORS:,} neighbors to "
            f"hold. Choose a k up to {MOST_NEIGHBORS // locations:,}, or use fewer rows."
        )
