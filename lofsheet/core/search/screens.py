"""Quick estimates of many distances at once, with a bound on their error."""

from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from lofsheet.arrays import Array, Bools, Floats
from lofsheet.core.metrics import Distance

Precision = type[np.floating]

_EPSILON = float(np.finfo(np.float64).eps)


@dataclass(frozen=True, eq=False)
class ErrorBound:
    """An estimate is within `relative * t + absolute[query]` of t = (distance / unit) ** power."""

    power: int
    relative: float
    absolute: Floats
    precision: Precision = np.float64
    unit: float = 1.0

    def of(self, query: int) -> "ErrorBound":
        """The bound for one query alone."""
        return replace(self, absolute=self.absolute[[query]])

    def farthest(self, estimate: Array) -> Floats:
        """For each query, the greatest distance of a point with this estimate or a lower one."""
        return np.asarray(self.unit * ((estimate + self.absolute) / (1 - self.relative)) ** (1 / self.power))

    def cutoff(self, distance: Floats) -> Array:
        """For each query, the greatest estimate of a point within `distance`. It is never infinite."""
        limits = np.finfo(self.precision)
        distance = np.minimum(distance / self.unit, float(limits.max / 2) ** (1 / self.power))
        highest = distance**self.power * (1 + self.relative) + self.absolute
        return np.asarray((highest * (1 + 4 * float(limits.eps))).astype(self.precision))

    def is_sharp(self, estimate: Array, columns: int) -> Bools:
        """Where the error is too small to let many more points through. This affects only speed.

        With more columns, distances crowd together, in proportion to the square root of their number.
        """
        return np.asarray((self.relative * estimate + self.absolute) * columns**0.5 < 0.3 * estimate)


class Screen(Protocol):
    """Estimates distances to fixed points."""

    def prepare(self, queries: Floats) -> tuple[Array, ErrorBound]:
        """The queries in the form that `estimate` takes, and how wrong their estimates can be."""

    def estimate(self, prepared: Array, points: slice, out: Array) -> None:
        """Fill `out[point, query]`."""


def robust_center(points: Floats) -> Floats:
    """The column medians of a few of the points: a center that outliers do not drag away."""
    sample = np.sort(points[:: len(points) // 32 + 1].T)
    return sample[:, sample.shape[1] // 2].copy()


def point_factors(centered: Floats, precision: Precision) -> Array:
    """(..., d + 2) x, |x|^2 and 1, for the points x."""
    factors = np.empty_like(centered, precision, shape=(*centered.shape[:-1], centered.shape[-1] + 2))
    factors[..., :-2], factors[..., -1] = centered, 1
    factors[..., -2] = np.einsum("...j,...j->...", centered, centered)
    return factors


def query_factors(centered: Floats, precision: Precision) -> tuple[Array, ErrorBound]:
    """(..., d + 2) -2 q, 1 and |q|^2, whose dot product with `point_factors` is the squared distance.

    Measure x and q from any center, and let there be d columns and unit roundoff u. In any order of summation,
    a dot product of d + 2 terms errs by about (d + 2) u times the sum of the terms' sizes at most, and that sum
    is at most (|x| + |q|)^2. Rounding the factors adds a few u, and the squared lengths add d roundoffs of
    double precision. So the error is at most g (|x| + |q|)^2, with g as below. Since |x| <= |q| + distance,
    that is at most 5 g (|q|^2 + distance^2), however far away other points lie.
    """
    limits, columns = np.finfo(precision), centered.shape[-1]
    squared_length = np.einsum("...j,...j->...", centered, centered)
    factors = np.empty((*centered.shape[:-1], columns + 2), precision)
    factors[..., :-2], factors[..., -2], factors[..., -1] = -2 * centered, 1, squared_length
    g = 1.1 * (columns + 8) * (float(limits.eps) + _EPSILON) / 2
    underflow = 4 * (columns + 2) * float(limits.tiny)
    return factors, ErrorBound(2, 5 * g, 5 * g * squared_length.ravel() + underflow, precision)


class ProductScreen:
    """Squared Euclidean distances from one matrix product: see `query_factors`."""

    def __init__(self, points: Floats, precision: Precision) -> None:
        self.center, self.precision = robust_center(points), precision
        terms = points.shape[1] + 2
        self.factors = np.empty((len(points), terms), precision)
        step = 2**15 // terms + 1
        with np.errstate(over="ignore"):  # `can_serve` notices.
            for start in range(0, len(points), step):
                part = slice(start, start + step)
                self.factors[part] = point_factors(points[part] - self.center, precision)
        self.extent = float(self.factors[:, -2].max()) ** 0.5

    def can_serve(self, queries: Floats) -> bool:
        """Whether single precision can hold these products, and has few enough terms for its bound."""
        if len(self.center) > 150_000 or not 1e-12 < self.extent < 1e15:
            return False
        return bool(np.abs(queries - self.center).max() < 1e15)

    def prepare(self, queries: Floats) -> tuple[Array, ErrorBound]:
        factors, error = query_factors(queries - self.center, self.precision)
        return factors.T, error

    def estimate(self, prepared: Array, points: slice, out: Array) -> None:
        np.matmul(self.factors[points], prepared, out=out)


@dataclass(frozen=True, eq=False)
class DifferenceScreen:
    """Any metric, measured in full. The only error is that of adding the columns in another order."""

    points: Floats
    metric: Distance
    numpy_only: bool

    def prepare(self, queries: Floats) -> tuple[Array, ErrorBound]:
        return queries, ErrorBound(1, (queries.shape[1] + 8) * _EPSILON, np.zeros(len(queries)))

    def estimate(self, prepared: Array, points: slice, out: Array) -> None:
        if self.numpy_only:  # Stored column by column, the differences are quickest to add up.
            out[:] = self.metric.between(np.asfortranarray(self.points[points])[:, None], prepared.copy("F"))
        else:
            from scipy.spatial.distance import cdist

            cdist(self.points[points], prepared, "minkowski", p=self.metric.power, out=out)


class PrecomputedScreen:
    """Each query is already a row of distances to the points."""

    def prepare(self, queries: Floats) -> tuple[Array, ErrorBound]:
        return queries, ErrorBound(1, 0.0, np.zeros(len(queries)))

    def estimate(self, prepared: Array, points: slice, out: Array) -> None:
        out[:] = prepared[:, points].T
