"""What the automatic preparation fitted to each group, as the numbers that a workbook shows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lofsheet.analysis.groups import Recipe
from lofsheet.arrays import Bools, Floats
from lofsheet.core.scaling import Scaling
from lofsheet.features.decorrelation import Decorrelation
from lofsheet.features.logarithm import Logarithm
from lofsheet.features.preparation import LIMIT, Preparation


@dataclass(frozen=True, eq=False)
class Constants:
    """For g groups and d columns. A spare column holds NaN."""

    unit: Floats
    """(g, d) Of the logarithm, or 0 for a column without one."""
    center: Floats
    spread: Floats
    """(g, d) 0 for a column that does not vary."""
    floor: Floats
    """(g,)"""
    weights: Floats | None
    """(g * d, d) Each group's decorrelation, with a row for each column of the result. None if no group has one."""
    limit: float = LIMIT

    @classmethod
    def of(cls, recipes: Sequence[Recipe | None], measured: int, width: int) -> "Constants":
        """A group without a recipe leaves its numbers as they are."""
        spare = np.where(np.arange(width) < measured, 0.0, np.nan)
        unit, center, spread = (np.tile(spare + each, (len(recipes), 1)) for each in (0, 0, 1))
        is_decorrelated = any(recipe.preparation.decorrelation for recipe in recipes if recipe)
        weights, floor = (
            np.tile(np.eye(width * is_decorrelated), (len(recipes), 1, 1)),
            np.zeros(len(recipes)),
        )
        for index, recipe in enumerate(recipes):
            if recipe:
                prepared, scaling, floor[index] = recipe.preparation, recipe.preparation.scaling, recipe.floor
                unit[index, :measured] = prepared.logarithm.unit if prepared.logarithm else 0
                center[index, :measured] = scaling.origin
                spread[index, :measured] = scaling.spread * scaling.varies
                if prepared.decorrelation:
                    weights[index, :measured, :measured] = prepared.decorrelation.matrix.T
        return cls(unit, center, spread, floor, weights.reshape(-1, width) if is_decorrelated else None)

    @property
    def columns(self) -> Bools:
        """Those that the constants are for."""
        return np.asarray(~np.isnan(self.spread).any(axis=0))

    def preparation(self, group: int) -> Preparation:
        columns, width = self.columns, len(self.columns)
        spread, decorrelation = self.spread[group, columns], None
        if self.weights is not None:
            own = self.weights[group * width : (group + 1) * width][np.ix_(columns, columns)]
            decorrelation = Decorrelation(own.T)
        scaling = Scaling("robust", self.center[group, columns], np.where(spread > 0, spread, 1), spread > 0)
        return Preparation(scaling, Logarithm(self.unit[group, columns]), self.limit, decorrelation)
