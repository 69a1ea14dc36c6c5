"""The `values` layout: an analyst's report, with findings first, stored scores, and the evidence in formulas."""

from dataclasses import replace

from lofsheet.analysis.records import duplicate_sets
from lofsheet.analysis.result import Result
from lofsheet.wording import count
from lofsheet.workbook.layout import Extras, Layout
from lofsheet.workbook.layouts.values import appendices, data, evidence, findings
from lofsheet.workbook.layouts.values.from_cells import read_model
from lofsheet.workbook.layouts.values.from_result import model_of
from lofsheet.workbook.layouts.values.model import ReportModel
from lofsheet.workbook.model import Model
from lofsheet.workbook.plan import Plan
from lofsheet.workbook.reading import BadInput, InputCells, read_inputs
from lofsheet.workbook.sheet import Sheet
from lofsheet.workbook.sheets.compose import sentences
from lofsheet.workbook.sheets.preparation import append_preparation
from lofsheet.workbook.sheets.workings import with_workings
from lofsheet.workbook.step import AnyStep, catalog
from lofsheet.workbook.steps import inputs, lof, ranking, status

CATALOG = catalog(inputs.SCORING_SETTINGS, inputs.ORIGINAL_SETTINGS, status, (data.STATUS,))


class ReportLayout(Layout):
    name, most_rows = "values", 1_048_000
    has_formulas = False
    takes_reference = takes_k_range = True
    remedy = "Use lofsheet score to write a CSV file."

    def scores_refusal(self, result: Result) -> str | None:
        why = self.table_refusal(result.reference.table) if result.reference else None
        return why and f"keeps the reference too. It {why.replace('this table', 'the reference')}"

    def plan(self, result: Result, extras: Extras, spare_rows: int | None) -> Plan:
        m, sets = model_of(result), duplicate_sets(result)
        sheets = [appendices.duplicates_sheet(m, sets)] if sets else []
        sheets += [appendices.charts_sheet(result)] if result.groups else []
        for sheet in extras.appendices:
            if sheet.name == "Source":  # the constants stand under it, which keeps the sheets few
                append_preparation(sheet, m)
        reference, areas = appendices.reference_sheets(m)
        twice = f"{count(sum(map(len, sets)), 'row')} may be duplicates: see Duplicates." if sets else ""
        remarks = {"": sentences(twice, extras.remarks.get(""))}
        plan = self.lay_out(m, Extras(extras.title, remarks, [*sheets, *extras.appendices, *reference]))
        return replace(plan, areas={**plan.areas, **areas})

    def replan(self, cells: InputCells) -> Plan:
        return self.lay_out(read_model(cells), Extras())

    def lay_out(self, m: ReportModel, extras: Extras) -> Plan:
        table, areas = data.data_sheet(m)
        proofs = [evidence.evidence_sheet(m)] if len(m.proved) else []
        sheets = [findings.findings_sheet(m, extras), table, *proofs, *extras.appendices]
        changes = [data.changes(user) for user in m.columns if user.role != "column"]
        settings: list[AnyStep] = [*inputs.GROUPS * m.grouped, *data.K_RANGE * bool(m.inputs.k_range)]
        plan = Plan(m, sheets, CATALOG, fixed_rows=True)
        plan = with_workings(plan, [*changes, inputs.layout_cell(self.name), *settings])
        all_changes = replace(plan.area(plan.blocks[changes[0].name]), width=len(changes))
        return replace(plan, areas={**areas, data.ALL_CHANGES: all_changes})


class Format1Report(Layout):
    """A plain list, whose scores, ranks and flags can still be verified."""

    name, most_rows = "values of format 1", 0

    def plan(self, result: Result, extras: Extras, spare_rows: int | None) -> Plan:
        raise NotImplementedError("Format 1 is only read.")

    def replan(self, cells: InputCells) -> Plan:
        m, sheet = Model(read_inputs(cells, cells.size(inputs.POINTS), is_banded=False)), Sheet("Data")
        if not m.scored.any():
            raise BadInput("k is too large for these rows")
        for step in (inputs.THRESHOLD, lof.LOF.written(None), ranking.RANK, ranking.FLAG, ranking.HEADLINE):
            sheet.place(step, 0, 0)  # each is found by its name, wherever it is placed here
        return Plan(m, [sheet], fixed_rows=True)
