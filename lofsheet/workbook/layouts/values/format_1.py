"""The `values` layout of format 1, which can still be verified: its scores, ranks and flags, beside the numbers."""

from lofsheet.analysis.result import Result
from lofsheet.workbook.layout import Extras, Layout
from lofsheet.workbook.layouts.values.model import UnorderedModel
from lofsheet.workbook.plan import Plan
from lofsheet.workbook.reading import BadInput, InputCells, read_inputs
from lofsheet.workbook.sheet import Sheet
from lofsheet.workbook.steps import inputs, lof, ranking

CHECKED = (inputs.THRESHOLD, lof.LOF.written(None), ranking.RANK, ranking.FLAG, ranking.HEADLINE)


class ValuesOfFormat1(Layout):
    name, most_rows = "values of format 1", 0

    def plan(self, result: Result, extras: Extras, spare_rows: int | None) -> Plan:
        raise NotImplementedError("Format 1 is only read.")

    def replan(self, cells: InputCells) -> Plan:
        model, sheet = UnorderedModel(read_inputs(cells, cells.size(inputs.POINTS)), None), Sheet("Data")
        if not model.groups:
            raise BadInput("k is too large for these rows")
        for step in CHECKED:  # each is found by its name, wherever it is placed here
            sheet.place(step, 0, 0)
        return Plan(model, [sheet], fixed_rows=True)
