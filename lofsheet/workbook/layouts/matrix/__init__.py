"""The `matrix` layout: everything is live, and guarded against whatever may be pasted in."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count, takewhile

import numpy as np

from lofsheet.analysis.comparison import isolation_by_row
from lofsheet.analysis.records import naming_columns
from lofsheet.analysis.result import Result
from lofsheet.arrays import is_blank
from lofsheet.tables.table import Column
from lofsheet.workbook.arrangement import Arrangement, carried_columns, group_rows
from lofsheet.workbook.layout import LARGEST, Extras, Layout
from lofsheet.workbook.layouts.matrix import calculation, checks, compare, listing
from lofsheet.workbook.layouts.matrix.compare_sheet import compare_sheet
from lofsheet.workbook.layouts.matrix.model import MatrixModel
from lofsheet.workbook.layouts.matrix.sheets import data_sheet, settings_sheet, step_sheets
from lofsheet.workbook.model import Inputs
from lofsheet.workbook.plan import Plan
from lofsheet.workbook.ranked import SummaryInputs, WorkedInputs, setting_cells
from lofsheet.workbook.reading import BadInput, InputCells, read_summary, read_worked
from lofsheet.workbook.sheets.calculation import groups_sheets
from lofsheet.workbook.sheets.data import data_area
from lofsheet.workbook.sheets.explain import explain_sheet
from lofsheet.workbook.sheets.preparation import preparation_sheets
from lofsheet.workbook.sheets.workings import with_workings
from lofsheet.workbook.step import catalog
from lofsheet.workbook.steps import inputs, scaling, status
from lofsheet.workbook.steps.shared import SHARED
from lofsheet.xlsx.values import as_numbers

SPARE_COLUMNS = 2
CATALOG = catalog(*SHARED, calculation, checks, listing, compare)


class MatrixLayout(Layout):
    name, most_rows = "matrix", 1_000
    follows_edits = hides_bad_scores = True

    def most_spare_rows(self, rows: int, groups: int = 1) -> int:
        return (self.most_rows - rows) // groups

    def plan(self, result: Result, extras: Extras, spare_rows: int | None) -> Plan:
        if spare_rows is None:
            count, groups = len(result), len(group_rows(result))
            usual = max(10, count // 10) if groups == 1 else max(1, 20 // groups)
            spare_rows = min(usual, self.most_spare_rows(count, groups))
        rows = Arrangement(result, spare_rows, SPARE_COLUMNS)
        forest = np.full(len(result), np.nan)
        if len(result.table.measured) > 1:
            forest = isolation_by_row(result)
        summary = replace(rows.summary(), naming=(*map(rows.column_on_lines, naming_columns(result.table)),))
        model = MatrixModel(rows.inputs, rows.groups, summary, rows.worked(), rows.on_lines(forest))
        beside = [*map(rows.column_on_lines, carried_columns(result))]
        return self.lay_out(model, extras, beside, rows.fills())

    def blank(self, rows: int, columns: int, extras: Extras) -> Plan:
        """A workbook to paste into."""
        nothing, points = np.full(rows, None), np.full((rows, columns), np.nan)
        empty = Inputs(
            points, np.full(columns, None), nothing, "ID", 3, "euclidean", "z-score", "distinct", 1.5
        )
        summary = SummaryInputs(setting_cells(empty), nothing, (None, None))
        worked = WorkedInputs(points, nothing, None, nothing, None)
        return self.lay_out(MatrixModel(empty, None, summary, worked, points[:, 0]), extras, [], [])

    def replan(self, cells: InputCells) -> Plan:
        current, worked = read_worked(cells)
        typed = cells.read(cells.area(inputs.POINTS), (len(current.points), len(current.headers)))
        if worked.displaced:
            raise BadInput("a row or column was inserted in front of the numbers")
        if (~is_blank(typed) & ~(np.abs(current.points) <= LARGEST)).any():
            raise BadInput("a cell on Data is not a usable number")
        if worked.spilled:
            raise BadInput("some numbers lie outside the cells that the formulas read")
        held = ~np.isnan(current.points).all(axis=0)
        if current.scale == "auto" and current.constants and (held != current.constants.columns).any():
            raise BadInput("the constants on Preparation are for other columns")
        named = takewhile(bool, (cells.names.find(f"all_naming_{number}") for number in count(1)))
        naming = [Column("", cells.read(area, (len(typed), 1))[:, 0]) for area in named if area]
        summary = replace(read_summary(cells), naming=tuple(naming))
        forest = as_numbers(cells.column(compare.STORED_ISOLATION, len(typed)))
        model = MatrixModel(current, None, summary, worked, forest)
        if (~np.isnan(current.points).all(axis=1) & ~model.used & is_blank(worked.notes)).any():
            raise BadInput("a row is incomplete, or under another group's name")
        if model.features.any() and not model.groups:
            raise BadInput("k is too large for these rows")
        return self.lay_out(model, Extras(), [], [])

    def lay_out(
        self, m: MatrixModel, extras: Extras, beside: Sequence[Column], fills: Sequence[Column]
    ) -> Plan:
        table = data_sheet(m, beside, fills)
        group_columns = [status.GROUP_SIZE, status.GROUP_K, checks.LARGEST_K, checks.READY]
        sheets = [
            settings_sheet(m, extras),
            table,
            *step_sheets(m),
            explain_sheet(m),
            compare_sheet(m),
            *groups_sheets(m, group_columns, scaling.STATISTICS),
            *preparation_sheets(m),
            *extras.appendices,
        ]
        plan = Plan(m, sheets, CATALOG, {} if m.grouped else {"group_k": "k"}, data_area(m, table))
        return with_workings(plan, [inputs.layout_cell(self.name)])
