"""The `values` layout: stored scores for a table of any size. Only the threshold and the flags are live."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lofsheet.analysis.analysis import Analysis
from lofsheet.arrays import Bools, Floats
from lofsheet.core.ranking import ranks
from lofsheet.tables.table import Column
from lofsheet.workbook.filling import Arrangement, carried_columns, why_column
from lofsheet.workbook.layout import Layout, Trimmings
from lofsheet.workbook.plan import Plan
from lofsheet.workbook.ranked import TOP_PLACES, RankedModel
from lofsheet.workbook.reading import BadInput, InputCells, read_inputs, read_summary
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.sheets import data, parts
from lofsheet.workbook.sheets.calculation import groups_sheets
from lofsheet.workbook.sheets.summary import summary_sheet
from lofsheet.workbook.sheets.workings import with_workings
from lofsheet.workbook.step import Step, catalog, given
from lofsheet.workbook.steps import health, inputs, labels, lof, plotted, ranking
from lofsheet.xlsx.values import is_number

STALE = (
    "STALE: these scores are stored, and do not follow edits. Undo it, or run lofsheet build on this file."
)
SUMMARY = "The scores are stored values. Only the yellow threshold and the flags are live."
DATA = (
    "Every row with its score. Sort and filter freely. The scores are stored values and do not follow edits; "
    "the flags follow the threshold on Summary."
)


@dataclass(frozen=True)
class Fingerprint:
    """In place of a copy of the numbers, for a table that is large and may be sorted."""

    count: float
    total: float
    noise: float

    @classmethod
    def of(cls, points: Floats) -> "Fingerprint":
        count, total = np.count_nonzero(~np.isnan(points)), np.nansum(points)
        return cls(float(count), float(total), float(1e-11 * np.nansum(np.abs(points))))


@dataclass(frozen=True, eq=False)
class ValuesModel(RankedModel):
    original: Fingerprint

    @cached_property
    def in_place(self) -> Bools:
        """No formula looks for a group's rows, so they may stand anywhere."""
        return np.ones(self.length, dtype=bool)

    @cached_property
    def data_edited(self) -> bool:
        now = Fingerprint.of(self.points)
        return now.count != self.original.count or abs(now.total - self.original.total) > self.original.noise

    @property
    def is_stale(self) -> bool:
        return self.edited

    @property
    def status(self) -> str:
        return STALE if self.edited else health.OK

    def settled(self, rows: str) -> Bools:
        """Sorting Data may change the order of equal scores."""
        if rows != "rank":
            return super().settled(rows)
        rank = ranks(self.scores)[self.order].astype(np.intp)
        return np.asarray(np.bincount(rank)[rank[self.ranked_places - 1]] == 1)


FINGERPRINT: tuple[Step[ValuesModel], ...] = (
    given("original_count", "Numbers as written", Shape.ONE, lambda m: m.original.count),
    given("original_sum", "Their sum", Shape.ONE, lambda m: m.original.total),
    given("sum_noise", "Rounding error in that sum", Shape.ONE, lambda m: m.original.noise),
)
_SUM_MOVED = "OR(COUNT({points:all})<>{original_count},ABS(SUM({points:all})-{original_sum})>{sum_noise})"
OWN_STEPS: tuple[Step[ValuesModel], ...] = (
    *FINGERPRINT,
    lof.LOF.written(None),
    health.STATUS.written(health.unless_edited(STALE)),
    health.DATA_EDITED.written(f"IFERROR(IF({_SUM_MOVED},1,0),1)"),
)
CATALOG = catalog(inputs, labels, health, ranking, plotted, OWN_STEPS)


class StoredValues(Layout):
    name, most_rows = "values", 1_048_000
    has_formulas = False
    remedy = "Use lofsheet score to write a CSV file."

    def plan(self, analysis: Analysis, trimmings: Trimmings, spare_rows: int | None) -> Plan:
        rows = Arrangement(analysis, by_group=False)
        model = ValuesModel(
            rows.inputs, rows.groups, rows.summary(TOP_PLACES), Fingerprint.of(rows.inputs.points)
        )
        return self.lay_out(model, trimmings, [why_column(analysis), *carried_columns(analysis)])

    def replan(self, cells: InputCells) -> Plan:
        current, totals = read_inputs(cells, cells.size(inputs.POINTS)), [*map(cells.one, FINGERPRINT)]
        if not all(map(is_number, totals)):
            raise BadInput("the stored totals on Workings are not numbers")
        model = ValuesModel(current, None, read_summary(cells), Fingerprint(*totals))
        if not model.groups:
            raise BadInput("k is too large for these rows")
        return self.lay_out(model, Trimmings(), [])

    def lay_out(self, m: ValuesModel, trimmings: Trimmings, beside: Sequence[Column]) -> Plan:
        table = data.start_data_sheet(m)
        data.add_scores(table, m, (lof.LOF, ranking.RANK, ranking.FLAG), beside)
        sheets = [
            summary_sheet(m, trimmings, SUMMARY, all_rows_on=table.name),
            data.finish_table(table, DATA, parts.printed_lines(m)),
            *groups_sheets(m, [health.GROUP_SIZE, health.GROUP_K]),
            *trimmings.appendices,
        ]
        plan = Plan(m, sheets, CATALOG, fixed_rows=True)
        return with_workings(plan, [inputs.layout_cell(self.name), inputs.CHART_ACROSS, inputs.CHART_UP])
