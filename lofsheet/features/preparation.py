"""The constants that take one group's rows to the coordinates in which LOF measures them."""

from dataclasses import dataclass, replace

import numpy as np

from lofsheet.arrays import Floats
from lofsheet.core.metrics import euclidean_length
from lofsheet.core.scaling import Scaling, fit_scaling
from lofsheet.features.decorrelation import Decorrelation, fit_decorrelation
from lofsheet.features.logarithm import Logarithm, fit_logarithm
from lofsheet.features.sampling import even_sample
from lofsheet.settings import SMALL_TABLE

LIMIT = 1e6
"""No scaled value is larger. Mixed with other columns, a larger one would round their digits away."""
ENOUGH_ROWS = 50_000
SPREAD_IF_CONSTANT = 0.001
"""Of a column that has one value, as a share of that value. So a new row that departs from it stands out."""


@dataclass(frozen=True, eq=False)
class Preparation:
    """Logarithm, scaling, limit and decorrelation, in that order. With only `scaling`, it is just that."""

    scaling: Scaling
    logarithm: Logarithm | None = None
    limit: float | None = None
    decorrelation: Decorrelation | None = None

    @property
    def is_plain(self) -> bool:
        return self.logarithm is None and self.limit is None and self.decorrelation is None

    def scale(self, X: Floats) -> Floats:
        """Every step but the last, after which a coordinate no longer depends on one cell alone."""
        with np.errstate(over="ignore"):
            Z = self.scaling.apply(self.logarithm.apply(X) if self.logarithm else X)
        return Z if self.limit is None else np.clip(Z, -self.limit, self.limit)

    def apply(self, X: Floats) -> Floats:
        """The (n, d) coordinates of the (n, d) rows."""
        Z = self.scale(X)
        return self.decorrelation.apply(Z) if self.decorrelation else Z

    def norm(self, X: Floats) -> Floats:
        """For each row, a length that bounds the rounding in its coordinates.

        A scaled value errs by a few roundings of what it was before the shift, and ASINH by a few of 1 even
        near 0. A sum of d products adds d more, of the sum of their sizes.
        """
        if self.is_plain:
            return self.scaling.norm(X)
        shift = np.abs(self.scaling.origin) + (self.logarithm.applies if self.logarithm else 0)
        sizes = np.abs(self.scale(X)) + np.where(self.scaling.varies, shift / self.scaling.spread, 0.0)
        if self.decorrelation:
            sizes = Decorrelation(np.abs(self.decorrelation.matrix)).apply(sizes)
        return np.asarray((X.shape[1] + 3) * euclidean_length(sizes))


def fit_preparation(X: Floats, of_table: Logarithm | None = None) -> Preparation:
    """The automatic preparation of the (n, d) rows of one group.

    A small group shows too little of its own shape. It is not decorrelated, and takes its table's logarithm.
    """
    is_large = len(X) >= SMALL_TABLE
    sample = X if len(X) <= ENOUGH_ROWS else X[even_sample(X, ENOUGH_ROWS)]
    logarithm = fit_logarithm(sample) if is_large else of_table or Logarithm(np.zeros(X.shape[1]))
    logged = logarithm.apply(X)
    robust, median = fit_scaling(logged, "robust"), np.median(logged, axis=0)
    assumed = SPREAD_IF_CONSTANT * np.where(np.abs(median) > 1e-300, np.abs(median), 1.0)
    spread = np.where(robust.varies, robust.spread, assumed)
    scaling = Scaling("robust", median, spread, varies=np.ones(len(spread), dtype=bool))
    scaled = Preparation(scaling, logarithm, LIMIT)
    return replace(scaled, decorrelation=fit_decorrelation(scaled.scale(sample))) if is_large else scaled
