"""The `function` workbook: LOF as named LAMBDA functions, for any range in a current Excel."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lofsheet import captions
from lofsheet.analysis.result import Result
from lofsheet.core import ties
from lofsheet.workbook.arrangement import Arrangement
from lofsheet.workbook.formulas import formula_of
from lofsheet.workbook.layout import Extras, Layout
from lofsheet.workbook.model import Inputs, Model
from lofsheet.workbook.plan import Plan
from lofsheet.workbook.reading import BadInput, InputCells, read_k
from lofsheet.workbook.sheet import Sheet
from lofsheet.workbook.sheets import compose
from lofsheet.workbook.step import Step
from lofsheet.workbook.steps import inputs, lof
from lofsheet.xlsx.addresses import Area
from lofsheet.xlsx.names import as_stored


@dataclass(frozen=True)
class Function:
    name: str
    parameters: str
    body: str
    step: Step
    call: str
    """Its arguments on these sheets."""
    about: str

    @property
    def definition(self) -> str:
        return f"LAMBDA({self.parameters},\n{textwrap.indent(textwrap.dedent(self.body).strip(), '  ')})"

    @property
    def use(self) -> Step:
        return replace(self.step, formula=f"{self.name}({self.call})", spills=True)


LOF = Function(
    "LOF",
    "numbers, k_nearest",
    """
    IF(COUNT(numbers) <> ROWS(numbers) * COLUMNS(numbers), "Every cell of the range must hold a number.",
    LET(distances, LOF_DISTANCES(numbers),
      k_distances, LOF_K_DISTANCE(distances, k_nearest),
      neighbors, LOF_NEIGHBORS(numbers, distances, k_distances),
      densities, LOF_LRD(LOF_REACHABILITY(distances, k_distances), neighbors),
      IF(ISERROR(SUM(k_distances)),
        "k must be a whole number, from 1 to one less than the number of different rows.",
        LOF_RATIO(densities, neighbors))))
    """,
    lof.LOF,
    "{points:cells},{k:cells}",
    "All the steps at once: a score for each row of the range.",
)
STEP_FUNCTIONS = (
    Function(
        "LOF_DISTANCES",
        "numbers",
        """
        SQRT(REDUCE(0, SEQUENCE(COLUMNS(numbers)), LAMBDA(total, place,
          total + (CHOOSECOLS(numbers, place) - TRANSPOSE(CHOOSECOLS(numbers, place)))^2)))
        """,
        lof.DISTANCE,
        "{points:cells}",
        f"{captions.DISTANCE.title}: the straight line between every two rows.",
    ),
    Function(
        "LOF_K_DISTANCE",
        "distances, k_nearest",
        """
        LET(is_first_copy, BYROW(distances, LAMBDA(line, XMATCH(0, line))) = SEQUENCE(ROWS(distances)),
          to_places, IF(TRANSPOSE(is_first_copy), distances, MAX(distances)),
          is_possible, IFERROR(AND(k_nearest >= 1, k_nearest = INT(k_nearest),
            k_nearest < SUM(1 * is_first_copy)), FALSE),
          IF(is_possible, BYROW(to_places, LAMBDA(line, SMALL(line, k_nearest + 1))), NA()))
        """,
        lof.K_DISTANCE,
        "{distance:cells},{k:cells}",
        f"{captions.K_DISTANCE.title}: how far the k-th nearest is. Identical rows count as one place.",
    ),
    Function(
        "LOF_NEIGHBORS",
        "numbers, distances, k_distances",
        f"""
        LET(varies, BYCOL(numbers, LAMBDA(line, MAX(line) > MIN(line))),
          sizes, BYROW(numbers * varies, LAMBDA(line, SQRT(SUMSQ(line)))),
          noise, {ties.OF_NORM:.0E} * sizes,
          most, {ties.AT_MOST} * k_distances,
          rounding, {ties.OF_DISTANCE:.0E} * k_distances + IF(noise < most, noise, most),
          (distances <= k_distances + rounding) * (1 - MUNIT(ROWS(numbers))))
        """,
        lof.NEIGHBOR,
        "{points:cells},{distance:cells},{k_distance:cells}",
        f"{captions.NEIGHBORS.title}: 1 for each other row within the k-distance, give or take rounding.",
    ),
    Function(
        "LOF_REACHABILITY",
        "distances, k_distances",
        "IF(distances > TRANSPOSE(k_distances), distances, TRANSPOSE(k_distances))",
        lof.REACH,
        "{distance:cells},{k_distance:cells}",
        f"{captions.REACHABILITY.title}: the distance, but never less than the other row's k-distance.",
    ),
    Function(
        "LOF_LRD",
        "reaches, neighbors",
        "BYROW(neighbors, LAMBDA(line, SUM(line))) / BYROW(reaches * neighbors, LAMBDA(line, SUM(line)))",
        lof.LRD,
        "{reach:cells},{neighbor:cells}",
        f"{captions.LRD.title}: 1 divided by the mean reachability to the neighbors.",
    ),
    Function(
        "LOF_RATIO",
        "densities, neighbors",
        "MMULT(neighbors, densities) / BYROW(neighbors, LAMBDA(line, SUM(line))) / densities",
        replace(lof.LOF, name="ratio"),
        "{lrd:cells},{neighbor:cells}",
        f"{captions.LOF.title}: the neighbors' mean LRD, divided by the row's own.",
    ),
)

CAPTION = (
    "Type =LOF(range, k) in one cell, and it fills a score for each row of the range: about 1 is typical, and "
    "higher is odder. It needs Excel 365 or Excel 2024, and no macros. Other programs show errors here."
)
ADVICE = {
    "In your own workbook": (
        "Open both workbooks. Right-click this sheet's tab, choose Move or Copy, pick your workbook and tick Create "
        "a copy. The functions come along with the sheet. Or add each one on the Definitions sheet under Formulas, "
        "Name Manager, New.",
    ),
    "What it computes": (
        "Straight-line distances between the numbers as they are. If your columns have unlike units, scale them "
        "first, as with STANDARDIZE. All rows that tie are neighbors, and identical rows count as one place toward k.",
        "It holds every pair of rows at once, so twice the rows take four times as long.",
        "The functions were checked against NumPy in the IronCalc engine. Excel itself was not run.",
    ),
}
K_ROW, TOP, CELL_WIDTH, PROSE_WIDTH = 3, 5, 10, 90


class FunctionLayout(Layout):
    name, most_rows = "function", 30
    needs_lambda = True

    def plan(self, result: Result, extras: Extras, spare_rows: int | None) -> Plan:
        return self.lay_out(Model(Arrangement(result).inputs))

    def replan(self, cells: InputCells) -> Plan:
        points = cells.points(inputs.POINTS)
        headers, ids = np.full(len(points.T), None), np.full(len(points), None)
        model = Model(Inputs(points, headers, ids, None, read_k(cells), "euclidean", "none", "distinct", 1.5))
        if np.isnan(points).any() or not model.scored.any():
            raise BadInput("LOF needs a number in each cell, and more than k different rows")
        return self.lay_out(model)

    def lay_out(self, m: Model) -> Plan:
        first, steps = self.first_sheet(m), steps_sheet(m)
        functions = {each.name: as_stored(each.definition) for each in (*STEP_FUNCTIONS, LOF)}
        plan = Plan(m, [first, steps, definitions_sheet([LOF, *STEP_FUNCTIONS])], functions=functions)
        for sheet in (first, steps):
            for placed in sheet.placed:
                if formula := formula_of(plan, placed):
                    row, column = (placed.top, placed.left + 1) if sheet is first else (placed.top - 2, 0)
                    where = Area(sheet.name, placed.top, placed.left).local()
                    sheet.write(row, column, f"  {where} is ={formula.text()}", "formula")
        return plan

    def first_sheet(self, m: Model) -> Sheet:
        sheet = Sheet("LOF", grid=False)
        sheet.widen(0, CELL_WIDTH, m.width + 2)
        sheet.write(K_ROW, 0, inputs.K.title)
        sheet.place(inputs.K, K_ROW, 1)
        sheet.write(K_ROW, 2, inputs.K.caption, "note")
        sheet.write_rows(TOP, 0, [["Point", *m.inputs.headers, "LOF"]], "header")
        sheet.write_column(TOP + 1, 0, m.inputs.ids, "number")
        sheet.place(inputs.POINTS, TOP + 1, 1)
        sheet.place(LOF.use, TOP + 1, m.width + 1)
        compose.entitle(sheet, "LOF as a function", CAPTION, PROSE_WIDTH)
        row = TOP + m.length + 2
        for heading, paragraphs in ADVICE.items():
            sheet.write(row, 0, heading, "heading")
            for below, text in enumerate(paragraphs, row + 1):
                compose.say(sheet, below, text, "instruction", PROSE_WIDTH)
            row += len(paragraphs) + 2
        sheet.write(row, 0, "Layout", "note")
        sheet.place(inputs.layout_cell(self.name), row, 1, style="note")
        return sheet


def steps_sheet(m: Model) -> Sheet:
    sheet, row = Sheet("Steps", grid=False), K_ROW
    sheet.widen(0, CELL_WIDTH, m.length + 1)
    for function in STEP_FUNCTIONS:
        sheet.write(row, 0, function.about, "heading")
        titles = m.inputs.ids if function.step.shape.columns == "other" else [function.step.title]
        sheet.write_rows(row + 2, 0, [["Point", *titles]], "header")
        sheet.write_column(row + 3, 0, m.inputs.ids, "header_soft")
        sheet.place(function.use, row + 3, 1)
        row += m.length + 4
    caption = "A function for each step, on the points of the first sheet. Each table is one formula."
    compose.entitle(sheet, "Step by step", caption, PROSE_WIDTH)
    return sheet


def definitions_sheet(functions: Sequence[Function]) -> Sheet:
    sheet = Sheet("Definitions", grid=False, widths={0: 22, 1: 112})
    sheet.write_rows(K_ROW, 0, [["Name", "Refers to"]], "header_left")
    for row, function in enumerate(functions, K_ROW + 1):
        sheet.write(row, 0, function.name, "label")
        sheet.write(row, 1, f"={function.definition}", "formula_lines")
        sheet.heights[row] = compose.LINE_HEIGHT * (function.definition.count("\n") + 2)
    caption = "What Name Manager holds, for reading or for typing into another workbook."
    compose.entitle(sheet, "Definitions", caption)
    return sheet
