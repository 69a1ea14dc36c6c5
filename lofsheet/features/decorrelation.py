"""Discounting what columns have in common, so that a value that is wrong for its row stands out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lofsheet.arrays import Floats
from lofsheet.wording import listing

CENTRAL_SHARE = 0.95
SHRINKAGE = 0.01
"""Every correlation is taken this much weaker, so that no direction is stretched more than 10 times."""
ROWS_PER_COLUMN = 4
MOST_COLUMNS = 100
_FAR = 4
_WORTH_NAMING = 0.15


@dataclass(frozen=True, eq=False)
class Decorrelation:
    """A row of scaled values times `matrix`, after which the columns are all but uncorrelated."""

    matrix: Floats
    """(d, d) The inverse square root of the correlations. It is symmetric, so each column keeps its meaning."""

    def apply(self, Z: Floats) -> Floats:
        # Not `@`, whose rounding depends on a row's place in the table: identical rows must stay identical.
        return np.asarray(np.einsum("ij,jk->ik", np.ascontiguousarray(Z), np.ascontiguousarray(self.matrix)))

    def sentence(self, names: Sequence[str]) -> str:
        links = np.abs(np.triu(self.matrix, 1))
        pair = [names[int(at)] for at in np.unravel_index(links.argmax(), links.shape)]
        closest = f" (the closest link is between {listing(pair)})" if links.max() > _WORTH_NAMING else ""
        return f"Decorrelated, so that a value counts by how badly it fits the rest of its row{closest}."


def fit_decorrelation(Z: Floats) -> Decorrelation | None:
    """From the central rows of the robustly scaled `Z`. None if there are too few rows for its columns."""
    rows, columns = Z.shape
    if not 2 <= columns <= min(MOST_COLUMNS, rows / ROWS_PER_COLUMN):
        return None
    Z, matrix = np.clip(Z, -_FAR, _FAR), np.eye(columns)
    for _ in range(2):  # The second round also leaves out the rows that are odd only in combination.
        remoteness = np.square(Z @ matrix).sum(axis=1)
        matrix = _inverse_root(_correlations(Z[remoteness <= np.quantile(remoteness, CENTRAL_SHARE)]))
    return Decorrelation(matrix)


def _correlations(Z: Floats) -> Floats:
    centered = np.where(np.ptp(Z, axis=0) > 1e-9, Z - Z.mean(axis=0), 0.0)
    lengths = np.linalg.norm(centered, axis=0)
    centered /= np.where(lengths > 0, lengths, 1.0)
    correlations: Floats = (1 - SHRINKAGE) * (centered.T @ centered)
    np.fill_diagonal(correlations, 1.0)
    return correlations


def _inverse_root(correlations: Floats) -> Floats:
    variances, directions = np.linalg.eigh(correlations)
    # Short numbers survive a spreadsheet's cells, and hide the last digits in which machines differ.
    return np.asarray(((directions / np.sqrt(variances)) @ directions.T).round(6) + 0.0)
