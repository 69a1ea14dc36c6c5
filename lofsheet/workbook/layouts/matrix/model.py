"""The model of a workbook in which everything follows edits."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from lofsheet.arrays import Bools, Floats, Ints
from lofsheet.tables.table import Column
from lofsheet.workbook.layouts.full.model import FullModel
from lofsheet.workbook.model import OK, no_numbers
from lofsheet.workbook.step import Step

NO_DATA = "There is nothing to score yet. Type or paste your numbers into the yellow cells of the Data sheet."
SMALL_GROUPS = "OK, but some groups are too small for k and are not scored. The Groups sheet shows which."
OLD_CONSTANTS = (
    "OK, but the constants on Preparation were fitted before this edit. lofsheet build fits them again."
)


@dataclass(frozen=True, eq=False, kw_only=True)
class MatrixModel(FullModel):
    naming: Sequence[Column] = ()
    """The user's columns that the ranked list shows beside each id, with a value for each line."""
    stored_isolation: Floats = field(default_factory=no_numbers)
    """The sampled forest's scores, for several columns."""

    @cached_property
    def used(self) -> Bools:
        """Live formulas go on measuring a group that is too small for its k."""
        return np.isin(np.arange(self.length), np.concatenate([*self.members.values()]))

    @cached_property
    def ranked_places(self) -> Ints:
        return np.arange(1, self.length + 1)

    @property
    def status(self) -> str:
        if not self.features.any():
            return NO_DATA
        if (self.used & ~self.scored).any():
            return SMALL_GROUPS
        return OLD_CONSTANTS if self.inputs.scale == "auto" and self.data_edited else OK


MatrixStep = Step[MatrixModel]
