"""What every layout must be able to do. Nothing outside `layouts/` asks which one it has."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from lofsheet.analysis.result import Result
from lofsheet.tables.table import Table
from lofsheet.workbook.plan import Plan
from lofsheet.workbook.reading import InputCells
from lofsheet.workbook.sheet import Sheet

MOST_COLUMNS, MOST_FORMULA_COLUMNS = 16_000, 1_000
MOST_CELLS = 15_000_000
"""Of the user's data. It keeps each sheet's XML well under the 2 GB that a plain zip holds."""
MOST_FILLED_CELLS = 40_000_000
"""In a whole workbook. `build` writes no more, and `verify` takes that many."""
LARGEST = 1e100
"""Squares of larger numbers come close to overflowing."""


@dataclass(frozen=True)
class Extras:
    """What a workbook shows beyond its calculation. No formula reads any of it."""

    title: str = "Local Outlier Factor"
    remarks: Mapping[str, str] = field(default_factory=dict)
    """Sentences for the first sheet: beside the setting of that name, or on the whole for the name ""."""
    appendices: Sequence[Sheet] = ()


class Layout(ABC):
    name: str
    most_rows: int
    follows_edits = False
    """If so, its status must also say when the inputs cannot be scored."""
    hides_bad_scores = False
    """Whether it then blanks its scores too."""
    has_formulas = True
    needs_lambda = False
    takes_reference = False
    takes_k_range = False
    remedy = "Try --layout auto."

    @abstractmethod
    def plan(self, result: Result, extras: Extras, spare_rows: int | None) -> Plan:
        """The workbook for a result, which is at one k unless the layout takes a range."""

    @abstractmethod
    def replan(self, cells: InputCells) -> Plan:
        """What a saved workbook should show, given the inputs that it has now."""

    def table_refusal(self, table: Table) -> str | None:
        """Why a table does not fit, as far as that can be told without scoring it."""
        rows, width = table.points.shape
        columns = width + len(table.others)
        if rows > self.most_rows:
            return f"holds at most {self.most_rows:,} rows, and this table has {rows:,}"
        if columns > MOST_COLUMNS or rows * (columns + 3 * width * self.has_formulas) > MOST_CELLS:
            return (
                f"holds at most {MOST_COLUMNS:,} columns and {MOST_CELLS:,} cells, not {rows:,} x {columns:,}"
            )
        if not self.has_formulas:
            return None
        if width > MOST_FORMULA_COLUMNS:
            return f"measures at most {MOST_FORMULA_COLUMNS:,} columns, and this table has {width:,}"
        sizes = np.abs(table.points[np.nan_to_num(table.points) != 0])
        if len(sizes) and not 1 / LARGEST <= sizes.min() <= sizes.max() <= LARGEST:
            return f"needs numbers between {1 / LARGEST:.0e} and {LARGEST:.0e} in size, to hold their squares"
        return None

    def scores_refusal(self, result: Result) -> str | None:
        """Why a scored table does not fit."""
        return None

    def plan_refusal(self, plan: Plan) -> str | None:
        """Why the whole workbook, with its copies and steps, is too large."""
        cells = plan.cell_count()
        too_many = f"would have {cells:,} cells for this table, and the limit is {MOST_FILLED_CELLS:,}"
        return too_many if cells > MOST_FILLED_CELLS else None

    def most_spare_rows(self, rows: int, groups: int = 1) -> int:
        """How many empty lines each group can have."""
        return 0
