"""Checking a matrix of distances that stands in for the points."""

import numpy as np

from lofsheet.arrays import Bools, Floats, Ints
from lofsheet.errors import InputError

# Distances that come from a matrix product, as scikit-learn's do, keep only about half their digits.
_NOISE = 1e-6


def check_not_negative(distances: Floats) -> None:
    """Refuse similarities and the like."""
    _refuse(distances < 0, "Negative values in data: a distance cannot be below 0")


def check_matrix(distances: Floats) -> None:
    """Refuse anything but a square, symmetric matrix of distances with 0 on its diagonal."""
    if distances.shape[0] != distances.shape[1]:
        raise InputError(
            f"Precomputed distances must be a square matrix, and this one has shape {distances.shape}. "
            "For a table of points, choose another metric."
        )
    check_not_negative(distances)
    _refuse(np.diagflat(distances.diagonal() != 0), "A row's distance to itself must be 0")
    _refuse(_differ(distances, distances.T), "The distance from a to b must equal that from b to a")


def first_copies(distances: Floats) -> Ints:
    """For each row, the earliest row at the same location."""
    if not len(distances):
        return np.arange(0)
    zero = distances == 0
    first: Ints = (zero | zero.T).argmax(axis=1)
    while (first[first] != first).any():
        first = first[first]
    if (first != np.arange(len(first))).any():
        _refuse(
            _differ(distances, distances[first]), "Rows at distance 0 must be equally far from every other"
        )
    return first


def _differ(a: Floats, b: Floats) -> Bools:
    gap = a - b
    return np.asarray(np.abs(gap, out=gap) > _NOISE * a.max(axis=1, keepdims=True, initial=0.0))


def _refuse(wrong: Bools, rule: str) -> None:
    if wrong.any():
        row, column = np.unravel_index(wrong.argmax(), wrong.shape)
        raise InputError(f"{rule}. Correct the matrix at row {row}, column {column} (counting from 0).")
