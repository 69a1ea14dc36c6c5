"""A screen for Manhattan and Chebyshev distances, which no matrix product gives."""

import numpy as np

from lofsheet.arrays import Array, Floats
from lofsheet.core.metrics import Distance
from lofsheet.core.search.screens import ErrorBound, robust_center

STEPS = 15_000
"""From the center to the farthest point. Twice this, and the rounding, must fit in 16 bits."""


class GridScreen:
    """Distances between points rounded to a fine grid, in 16-bit integers: a quarter of the bytes to move.

    The error bound. Rounding moves each of two values by half a step at most, so each column's difference is
    out by one step at most. By the triangle inequality, the distance is out by the length of (1, 1, ..., 1).
    """

    def __init__(self, points: Floats, metric: Distance, fold: np.ufunc) -> None:
        self.center, self.metric, self.fold = robust_center(points), metric, fold
        self.step = float(metric.between(points, self.center).max()) / STEPS or 1.0
        self.rounding = 1.01 * float(metric.length(np.ones(points.shape[1])))
        self.columns = self._round(points)

    def can_serve(self, queries: Floats) -> bool:
        """Not where 16 bits would overflow, nor where far points have made the grid too coarse to help."""
        steps = self.metric.between(queries, self.center) / self.step
        return bool(self.rounding < 1000 and steps.max() < 1.05 * STEPS and steps.mean() > STEPS / 50)

    def prepare(self, queries: Floats) -> tuple[Array, ErrorBound]:
        error = ErrorBound(1, 0.0, np.full(len(queries), self.rounding), np.float32, self.step)
        return self._round(queries), error

    def estimate(self, prepared: Array, points: slice, out: Array) -> None:
        total = np.zeros(out.shape[::-1], np.int16)
        gap = np.empty_like(total)
        for of_points, of_queries in zip(self.columns[:, points], prepared, strict=True):
            np.subtract(of_points, of_queries[:, None], out=gap)
            self.fold(total, np.abs(gap, out=gap), out=total)
        out[:] = total.T

    def _round(self, points: Floats) -> Array:
        return np.asarray(np.rint((points - self.center) / self.step).T.astype(np.int16, order="C"))
