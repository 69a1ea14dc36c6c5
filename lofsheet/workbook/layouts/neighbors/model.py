"""The model of a workbook whose formulas follow stored lists of neighbors."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lofsheet.arrays import Floats
from lofsheet.workbook.pairs import ListedPairs, Pairs
from lofsheet.workbook.ranked import RankedModel
from lofsheet.workbook.steps import status


@dataclass(frozen=True, eq=False)
class NeighborsModel(RankedModel):
    record_numbers: Floats
    """The point that each line of Results shows."""
    saved_lists: Floats | None = None
    """The neighbors' numbers, as a saved workbook lists them."""

    @cached_property
    def pairs(self) -> Pairs:
        pairs = ListedPairs(self.length, self.scored_groups)
        if self.saved_lists is not None:
            pairs.follow(self.saved_lists)
        return pairs

    @property
    def status(self) -> str:
        return status.OK

    @property
    def added_error(self) -> float:
        """Under `first`, a list may hold a tied neighbor in place of the k-th, which differs from it by rounding."""
        sized = (self.k_distance > 0) & (self.inputs.rule == "first")
        return float(np.max(self.tie_tolerance[sized] / self.k_distance[sized], initial=0))
