"""The model of a lesson: one small, complete table, scaled as a textbook does it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lofsheet.analysis.groups import Recipe
from lofsheet.arrays import Bools, Floats
from lofsheet.core import ties
from lofsheet.core.metrics import METRICS
from lofsheet.wording import label
from lofsheet.workbook.model import Model
from lofsheet.workbook.step import Step

MOST_SHOWN_COLUMNS = 3
USUAL_ALLOWANCE = 1e-10
ALLOWANCES = [float(f"1e-{digits}") for digits in range(4, 14)]
MARGIN = 3
CENTERS: dict[str, Callable[..., Floats]] = {"z-score": np.mean, "min-max": np.min, "robust": np.median}


@dataclass(frozen=True, eq=False, kw_only=True)
class LessonModel(Model):
    allowance: float = USUAL_ALLOWANCE
    """Two distances are tied if they differ by less than this share."""
    pick: object
    """The point that Explain shows."""
    floor: float = 0.0
    """The least reachability, for a table that is a few heaps."""

    def recipe(self, group: int, points: Floats) -> Recipe:
        return replace(super().recipe(group, points), floor=self.floor)

    @property
    def shown_columns(self) -> range:
        """The columns whose values label a point on every sheet."""
        return range(self.width if self.width <= MOST_SHOWN_COLUMNS else 0)

    @property
    def is_scaled(self) -> bool:
        return self.inputs.scale != "none"

    @cached_property
    def picked(self) -> int | None:
        names = [label(name).casefold() for name in self.inputs.ids]
        return names.index(wanted) if (wanted := label(self.pick).casefold()) in names else None

    @cached_property
    def textbook(self) -> Floats:
        """The points that the formulas measure. The core subtracts less from them, which changes no distance."""
        if not self.is_scaled:
            return self.points
        center = CENTERS[self.inputs.scale](self.points, axis=0)
        return (self.points - center) / self.scaling(self.points).spread

    @property
    def centering_noise(self) -> Floats:
        """A center that one huge value has dragged off rounds away some of the other values' digits."""
        return np.asarray(ties.OF_NORM * np.linalg.norm(self.textbook, axis=1) * self.is_scaled)

    @cached_property
    def noise(self) -> Floats:
        return super().noise + self.centering_noise

    @property
    def added_error(self) -> float:
        return float(2 * (self.centering_noise / self.least_reach).max())

    @cached_property
    def distance_matrix(self) -> Floats:
        return METRICS[self.inputs.metric].between(self.textbook[:, None], self.textbook[None, :])

    @cached_property
    def is_neighbor(self) -> Bools:
        at = self.pairs.cells(np.arange(self.length))
        return self.pairs.weight(at).reshape(self.length, self.length) > 0

    def suits(self, allowance: float) -> bool:
        """Whether the plain formulas, with this allowance, choose the same neighbors as the core."""
        if self.inputs.rule == "first":
            # Each later point is a hair farther away, so that no two tie.
            distances = self.distance_matrix * (1 + allowance * np.arange(1, self.length + 1))
            radius = np.sort(distances)[:, self.inputs.k, None]
        else:
            distances = self.distance_matrix
            # The formulas' own k-distance is whichever of the tied distances falls in k-th place.
            kth = np.abs(distances - self.result.k_distance[:, None]).argmin(axis=1)
            radius = distances[np.arange(self.length), kth, None] * (1 + allowance)
        return np.array_equal((distances <= radius) & ~np.eye(self.length, dtype=bool), self.is_neighbor)

    def with_best_allowance(self) -> "LessonModel | None":
        """The usual allowance, or the nearest to it that tells these points' ties from their true differences."""
        wanted = max(USUAL_ALLOWANCE, self.added_error)
        nearest_first = sorted(ALLOWANCES, key=lambda allowance: abs(np.log(allowance / wanted)))
        safe = (each for each in nearest_first if self.suits(each / MARGIN) and self.suits(each * MARGIN))
        return replace(self, given_result=self.result, allowance=best) if (best := next(safe, None)) else None

    @property
    def finest_nudge(self) -> float:
        return float(self.allowance * self.least_reach.min()) if self.inputs.rule == "first" else np.inf

    @property
    def caveat(self) -> str:
        return "The allowance on Neighbors does not suit these numbers." * (not self.suits(self.allowance))


LessonStep = Step[LessonModel]
