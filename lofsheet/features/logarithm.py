"""Measuring lopsided columns, such as prices, by ratio."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lofsheet.arrays import Bools, Floats
from lofsheet.wording import listing

UNIT_PERCENTILE = 2
WORTHWHILE = 0.02
"""How much more even the logarithm must make a column, on a scale from 0 to 1."""
LONG_TAILS = 5
"""The middle 90% of the values over the middle half. For normally distributed ones it is 2.4."""


@dataclass(frozen=True, eq=False)
class Logarithm:
    """ASINH(x / unit): a logarithm well above the unit, which also takes 0 and negative values."""

    unit: Floats
    """(d,) 0 for a column that stays as it is."""

    @property
    def applies(self) -> Bools:
        return self.unit > 0

    def apply(self, X: Floats) -> Floats:
        if not self.applies.any():
            return X
        logged = X.copy()
        with np.errstate(over="ignore"):
            ratios = np.nan_to_num(X[:, self.applies] / self.unit[self.applies], nan=np.nan)
        logged[:, self.applies] = np.arcsinh(ratios)
        return logged

    @staticmethod
    def sentence(names: Sequence[str]) -> str:
        return f"Compared by ratio (a logarithm), since large values are spread wider: {listing(names)}."


def fit_logarithm(X: Floats) -> Logarithm:
    """Take the logarithm of each column of one sign that is lopsided, or of both signs that has long tails."""
    return Logarithm(np.array([_unit(column) for column in X.T]))


def _unit(values: Floats) -> float:
    marks, sizes = np.percentile(values, [5, 50, 95]), np.abs(values[values != 0])
    if marks[0] == marks[2]:
        return 0.0
    if marks[0] < 0 < marks[2]:
        return float(np.median(sizes)) if _has_long_tails(values) else 0.0
    unit = float(np.percentile(sizes, UNIT_PERCENTILE, method="lower"))
    with np.errstate(over="ignore", invalid="ignore"):  # NaN then says no.
        gain = _lopsidedness(marks) - _lopsidedness(np.arcsinh(marks / unit))
    return unit if gain > WORTHWHILE else 0.0


def _has_long_tails(values: Floats) -> bool:
    """Judged by distinct values, since a repeated stand-in such as -999 is no tail, and must stay far off."""
    low, lower, upper, high = np.percentile(np.unique(values), [5, 25, 75, 95])
    return bool(low < 0 < high and high - low > LONG_TAILS * (upper - lower))


def _lopsidedness(marks: Floats) -> float:
    low, middle, high = marks
    return float(abs((high - middle) - (middle - low)) / (high - low))
