"""The `values` layout: an analyst's report, with findings first, stored scores, and the evidence in formulas."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from lofsheet.analysis.records import duplicate_sets, record_names
from lofsheet.analysis.result import Result
from lofsheet.arrays import Array
from lofsheet.tables.names import fold
from lofsheet.tables.table import Column
from lofsheet.wording import count
from lofsheet.workbook.layout import Extras, Layout
from lofsheet.workbook.layouts.values import appendices, data, edits, evidence, filling, findings
from lofsheet.workbook.layouts.values.model import ReportModel
from lofsheet.workbook.layouts.values.reading import read_model
from lofsheet.workbook.plan import Plan
from lofsheet.workbook.reading import InputCells
from lofsheet.workbook.sheet import Sheet
from lofsheet.workbook.sheets.preparation import preparation_sheets
from lofsheet.workbook.sheets.workings import with_workings
from lofsheet.workbook.step import AnyStep, catalog
from lofsheet.workbook.steps import inputs

CATALOG = catalog(inputs.SCORING_SETTINGS, edits)


@dataclass(frozen=True, eq=False)
class Contents:
    """What a report holds beyond its model. `verify` judges none of it."""

    notes: data.Notes
    reviews: Mapping[str, Array]
    names: tuple[Array, Array]
    """Of the findings on Evidence, and of their neighbors."""
    id_column: int = 0
    sheets: Sequence[Sheet] = ()
    reference: Sequence[Column] = field(default_factory=list)


class ReportLayout(Layout):
    name, most_rows = "values", 1_048_000
    has_formulas = False
    takes_reference = takes_k_range = True
    remedy = "Use lofsheet score to write a CSV file."

    def plan(self, result: Result, extras: Extras, spare_rows: int | None) -> Plan:
        (m, notes), table, among = (
            filling.model_of(result),
            result.table,
            (result.reference or result).table,
        )
        columns, sets = filling.own_columns(table), duplicate_sets(result)
        neighbors = m.lists.numbers if len(m.proved) else m.proved
        sheets = [*([appendices.duplicates_sheet(sets, columns)] if sets else [])]
        sheets += [appendices.charts_sheet(result)] if result.groups else []
        needed = {fold(user.column.name) for user in m.columns if user.role != "column" or user.on_findings}
        contents = Contents(
            notes,
            filling.reviews_of(table),
            (record_names(table, m.proved), record_names(among, neighbors)),
            filling.id_column(table, columns),
            sheets,
            [column for column in among.columns if fold(column.name) in needed],
        )
        twice = f"{count(sum(map(len, sets)), 'row')} may be duplicates: see Duplicates." * bool(sets)
        remark = " ".join(filter(None, [twice, extras.remarks.get("")]))
        return self.lay_out(m, replace(extras, remarks={"": remark}), contents)

    def replan(self, cells: InputCells) -> Plan:
        m = read_model(cells)
        nothing = np.full(m.length, "", dtype=object)
        names = nothing[m.proved], np.full(m.row_count("neighbor") if len(m.proved) else 0, "", dtype=object)
        notes = data.Notes(nothing, np.full(m.length, np.nan))
        return self.lay_out(m, Extras(), Contents(notes, dict.fromkeys(findings.REVIEWS, nothing), names))

    def lay_out(self, m: ReportModel, extras: Extras, contents: Contents) -> Plan:
        table, areas = data.data_sheet(m, contents.notes, contents.id_column)
        remark = extras.remarks.get("", "")
        sheets = [
            findings.findings_sheet(m, extras.title, remark, contents.notes, contents.reviews),
            table,
            *([evidence.evidence_sheet(m, *contents.names)] if len(m.proved) else []),
            *contents.sheets,
            *extras.appendices,
        ]
        # The constants stand beside the account of the source, which keeps the sheets few.
        source = next((sheet for sheet in sheets if sheet.name == "Source"), None)
        sheets += preparation_sheets(m, beneath=source)
        if m.reference is not None:
            reference, area = appendices.reference_sheet(contents.reference, grouped=m.grouped)
            sheets, areas = [*sheets, reference], areas | area
        changes = [edits.changes(user) for user in m.columns if user.role != "column"]
        groups = [inputs.GROUP_NAME, inputs.GROUP_LINES, inputs.OWN_K] * m.grouped
        kept: list[AnyStep] = [
            *changes,
            inputs.layout_cell(self.name),
            *groups,
            *edits.K_RANGE * bool(m.k_range),
        ]
        plan = with_workings(Plan(m, sheets, CATALOG, fixed_rows=True), kept)
        all_changes = replace(plan.area(plan.blocks[changes[0].name]), width=len(changes))
        return replace(plan, areas={**areas, edits.ALL_CHANGES: all_changes})
