"""The `neighbors` layout: every row's steps in formulas, over lists of neighbors that Python chose."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lofsheet.analysis.result import Result
from lofsheet.arrays import is_blank
from lofsheet.tables.table import Column
from lofsheet.workbook.arrangement import Arrangement, carried_columns, why_column
from lofsheet.workbook.layout import Extras, Layout
from lofsheet.workbook.layouts.neighbors import steps
from lofsheet.workbook.layouts.neighbors.model import NeighborsModel
from lofsheet.workbook.layouts.neighbors.sheets import results_sheet, step_sheets
from lofsheet.workbook.plan import Plan
from lofsheet.workbook.ranked import TOP_PLACES
from lofsheet.workbook.reading import BadInput, InputCells, read_summary, read_worked
from lofsheet.workbook.sheets import compose, data
from lofsheet.workbook.sheets.calculation import groups_sheets
from lofsheet.workbook.sheets.explain import explain_sheet
from lofsheet.workbook.sheets.preparation import preparation_sheets
from lofsheet.workbook.sheets.summary import summary_sheet
from lofsheet.workbook.sheets.workings import with_workings
from lofsheet.workbook.step import catalog
from lofsheet.workbook.steps import inputs, lof, scaling, status
from lofsheet.workbook.steps.shared import SHARED
from lofsheet.xlsx.values import as_numbers

MOST_PAIRS, LONGEST_LIST = 2_500_000, 2_000
CATALOG = catalog(*SHARED, steps)
SUMMARY = (
    "Every step is a formula, over neighbor lists that Python chose. The yellow threshold is live. "
    "Any other edit makes the lists stale, and the status says so."
)
DATA = (
    "The numbers that were scored. Editing or sorting them makes the neighbor lists stale, "
    "so sort and filter on Results instead."
)


class NeighborsLayout(Layout):
    name, most_rows = "neighbors", 50_000

    def scores_refusal(self, result: Result) -> str | None:
        lengths = np.concatenate([group.step(lambda steps: steps.list_lengths) for group in result.groups])
        if lengths.sum() > MOST_PAIRS or lengths.max() > LONGEST_LIST:
            return (
                f"holds at most {MOST_PAIRS:,} neighbors, and {LONGEST_LIST:,} for one row. With this k and these "
                f"ties there are {lengths.sum():,.0f}, and up to {lengths.max():,.0f} for one row"
            )
        return None

    def plan(self, result: Result, extras: Extras, spare_rows: int | None) -> Plan:
        rows = Arrangement(result)
        model = NeighborsModel(
            rows.inputs,
            rows.groups,
            rows.summary(TOP_PLACES),
            rows.worked(with_ids=True),
            (rows.line_of_row + 1).astype(float),
        )
        beside = [why_column(result), *carried_columns(result)]
        return self.lay_out(model, extras, beside, rows.fills())

    def replan(self, cells: InputCells) -> Plan:
        current, worked = read_worked(cells)
        numbers = as_numbers(cells.column(steps.RECORD_NUMBER, len(current.points)))
        if not np.array_equal(np.sort(numbers), np.arange(1, len(numbers) + 1)):
            raise BadInput("the No. column on Results no longer names each row once")
        listed = cells.area(steps.RECORD_NUMBER)
        below = replace(
            listed, top=listed.top + listed.height, height=data.SPILL_ROWS, width=3 + len(current.headers)
        )
        if not is_blank(cells.read(below)).all():
            raise BadInput("a row was added to Results")
        lists = as_numbers(cells.read(cells.area(steps.NEIGHBOR_NUMBER)))
        model = NeighborsModel(current, None, read_summary(cells), worked, numbers, lists)
        if model.edited or not model.groups:
            raise BadInput("Data or a setting is no longer as it was written")
        return self.lay_out(model, Extras(), [], [])

    def lay_out(
        self,
        m: NeighborsModel,
        extras: Extras,
        beside: Sequence[Column],
        fills: Sequence[Column],
    ) -> Plan:
        table, results = data.start_data_sheet(m), results_sheet(m, beside)
        data.add_notes(table, m, fills)
        sheets = [
            summary_sheet(m, extras, SUMMARY, all_rows_on=results.name),
            results,
            data.finish_table(table, DATA, compose.printed_lines(m)),
            *step_sheets(m),
            explain_sheet(m),
            *groups_sheets(m, [status.GROUP_SIZE, status.GROUP_K], scaling.STATISTICS),
            *preparation_sheets(m),
            *extras.appendices,
        ]
        aliases = {"value": "points", "k_distance_across": f"{lof.radius_name(m)}:other"}
        plan = Plan(m, sheets, CATALOG, aliases, data.data_area(m, table), fixed_rows=True)
        return with_workings(plan, [inputs.layout_cell(self.name), inputs.CHART_ACROSS, inputs.CHART_UP])
