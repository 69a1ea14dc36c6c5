"""The `matrix` layout: everything is live, and guarded against whatever may be pasted in."""

from dataclasses import replace
from itertools import count, takewhile

import numpy as np

from lofsheet.analysis.comparison import isolation_by_row
from lofsheet.analysis.records import naming_columns
from lofsheet.analysis.result import Result
from lofsheet.arrays import is_blank
from lofsheet.tables.table import Column
from lofsheet.workbook.arrangement import Arrangement, group_rows
from lofsheet.workbook.layout import LARGEST, Extras, Layout
from lofsheet.workbook.layouts.full import SHARED_STEPS, data, explain, scaling
from lofsheet.workbook.layouts.full.model import carried_columns, is_displaced, is_spilled
from lofsheet.workbook.layouts.matrix import calculation, checks, compare, sheets, sorting
from lofsheet.workbook.layouts.matrix.model import MatrixModel
from lofsheet.workbook.model import Inputs
from lofsheet.workbook.plan import Plan
from lofsheet.workbook.reading import BadInput, InputCells
from lofsheet.workbook.sheets.preparation import preparation_sheets
from lofsheet.workbook.sheets.workings import with_workings
from lofsheet.workbook.step import catalog
from lofsheet.workbook.steps import inputs

SPARE_COLUMNS = 2
CATALOG = catalog(*SHARED_STEPS, calculation, checks, sorting, compare)


class MatrixLayout(Layout):
    name, most_rows = "matrix", 1_000
    follows_edits = hides_bad_scores = True

    def most_spare_rows(self, rows: int, groups: int = 1) -> int:
        return (self.most_rows - rows) // groups

    def plan(self, result: Result, extras: Extras, spare_rows: int | None) -> Plan:
        if spare_rows is None:
            groups = len(group_rows(result))
            usual = max(10, len(result) // 10) if groups == 1 else max(1, 20 // groups)
            spare_rows = min(usual, self.most_spare_rows(len(result), groups))
        rows = Arrangement(result, spare_rows, SPARE_COLUMNS)
        m = replace(
            MatrixModel.of(rows),
            carried=[*map(rows.column_on_lines, carried_columns(result))],
            naming=[*map(rows.column_on_lines, naming_columns(result.table))],
        )
        if len(result.table.measured) > 1:
            m = replace(m, stored_isolation=rows.on_lines(isolation_by_row(result)))
        return self.lay_out(m, extras)

    def blank(self, rows: int, columns: int, extras: Extras) -> Plan:
        """A workbook to paste into."""
        points, headers, ids = np.full((rows, columns), np.nan), np.full(columns, None), np.full(rows, None)
        nothing = Inputs(points, headers, ids, "ID", 3, "euclidean", "z-score", "distinct", 1.5)
        return self.lay_out(MatrixModel(nothing), extras)

    def replan(self, cells: InputCells) -> Plan:
        m = MatrixModel.read(cells)
        typed, constants = cells.read(cells.area(inputs.POINTS), (m.length, m.width)), m.inputs.constants
        if is_displaced(cells):
            raise BadInput("a row or column was inserted in front of the numbers")
        if (~is_blank(typed) & ~(np.abs(m.points) <= LARGEST)).any():
            raise BadInput("a cell on Data is not a usable number")
        if is_spilled(cells, m.inputs):
            raise BadInput("some numbers lie outside the cells that the formulas read")
        if m.inputs.scale == "auto" and constants and (m.features != constants.columns).any():
            raise BadInput("the constants on Preparation are for other columns")
        named = takewhile(bool, (cells.names.find(f"all_naming_{number}") for number in count(1)))
        naming = [Column("", cells.read(area, (m.length, 1))[:, 0]) for area in named if area]
        m = replace(m, naming=naming, stored_isolation=cells.numbers(compare.STORED_ISOLATION)[:, 0])
        if (m.has_numbers & ~m.used & is_blank(m.notes)).any():
            raise BadInput("a row is incomplete, or under another group's name")
        if m.features.any() and not m.scored.any():
            raise BadInput("k is too large for these rows")
        return self.lay_out(m, Extras())

    def lay_out(self, m: MatrixModel, extras: Extras) -> Plan:
        table = sheets.data_sheet(m)
        in_order = [
            sheets.settings_sheet(m, extras),
            table,
            *sheets.step_sheets(m),
            explain.explain_sheet(m),
            compare.compare_sheet(m),
            *scaling.groups_sheets(m, [checks.LARGEST_K, checks.READY]),
            *preparation_sheets(m),
            *extras.appendices,
        ]
        plan = Plan(m, in_order, CATALOG, {} if m.grouped else {"group_k": "k"}, data.data_area(m, table))
        return with_workings(plan, [inputs.layout_cell(self.name)])
