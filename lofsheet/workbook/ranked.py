"""The model of a workbook that opens on a ranked list and works every row out. It keeps its inputs as first written."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lofsheet.arrays import Array, Floats, Ints
from lofsheet.tables.table import Column
from lofsheet.workbook.model import Inputs, Model, padded

AUTO_K = "auto"
TOP_PLACES = 200
SAMPLED_PLACES = 1000


def setting_cells(inputs: Inputs) -> tuple[object, ...]:
    """k, the metric, the scaling and the rule, as their cells show them."""
    return inputs.k or AUTO_K, inputs.metric, inputs.scale, inputs.rule


@dataclass(frozen=True, eq=False)
class SummaryInputs:
    """What the ranked list and its charts need, beyond the calculation."""

    original_settings: tuple[object, ...]
    reasons: Array
    """As first written, from the top of the ranking down."""
    chart_columns: tuple[object, object]
    naming: tuple[Column, ...] = ()
    """The user's columns that the list shows beside each id, with a value for each line."""


@dataclass(frozen=True, eq=False)
class WorkedInputs:
    """What a workbook needs if it works every row out in formulas."""

    original_points: Floats
    original_groups: Array
    original_ids: Array | None
    """None where the formulas follow a changed id."""
    notes: Array
    """Why a line has a gap, or what was filled in."""
    pick: object
    """The point that Explain shows."""
    displaced: bool = False
    """Whether a row or column was inserted in front of the numbers."""
    spilled: bool = False
    """Whether there are numbers beyond the cells that the formulas read."""


@dataclass(frozen=True, eq=False)
class RankedModel(Model, ABC):
    summary: SummaryInputs
    worked: WorkedInputs

    @cached_property
    def data_edited(self) -> bool:
        worked = self.worked
        return (
            worked.spilled
            or worked.displaced
            or (worked.original_ids is not None and not np.array_equal(self.inputs.ids, worked.original_ids))
            or not np.array_equal(self.grouping.labels, worked.original_groups)
            or not np.array_equal(self.points, worked.original_points, equal_nan=True)
        )

    @property
    @abstractmethod
    def status(self) -> str: ...

    @property
    def settings_edited(self) -> bool:
        return setting_cells(self.inputs) != self.summary.original_settings

    @property
    def edited(self) -> bool:
        return self.data_edited or self.settings_edited

    @cached_property
    def ranked_places(self) -> Ints:
        """The places in the ranking that get a line: the top, and a sample of the rest."""
        scored = len(self.order)
        sample = np.linspace(1, scored, SAMPLED_PLACES).round().astype(np.intp)
        return np.union1d(np.arange(1, min(scored, TOP_PLACES) + 1), sample)

    @cached_property
    def ranked_points(self) -> Floats:
        return np.asarray(padded(self.order + 1, self.length)[self.ranked_places - 1])

    @property
    def reasons(self) -> Array:
        """Why the row in each of `ranked_places` is odd."""
        return padded(self.summary.reasons, len(self.ranked_places))

    def row_count(self, rows: str) -> int:
        return len(self.ranked_places) if rows == "rank" else super().row_count(rows)
