"""The user's own rows: the numbers that are scored, noticing an edit to them, and the scores beside them."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from lofsheet.arrays import Array
from lofsheet.workbook.layouts.full.model import NOTE, FullModel, FullStep
from lofsheet.workbook.model import Model
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.sheet import FIRST_ROW, Sheet
from lofsheet.workbook.sheets import compose
from lofsheet.workbook.step import AnyStep, M, Step, selected
from lofsheet.workbook.steps import inputs, labels, lof, ranking
from lofsheet.xlsx.addresses import MOST_ROWS, Area

SPILL_ROWS, PRINTED_SPARE_ROWS = 2000, 10


def edit_formula(m: FullModel) -> str:
    """1 if any input differs from its copy as written."""
    changes = [
        "SUMPRODUCT(--({value:all}<>{original:all}))",
        f"ABS(COUNT({inputs.DATA_AREA})-COUNT({{original:all}}))",
    ]
    changes += ["SUMPRODUCT(--({group:all}<>{original_group:all}))"] if m.grouped else []
    changes += ["SUMPRODUCT(--({ids:all}<>{original_ids:all}))"] if m.watches_ids else []
    return f"IFERROR(IF({'+'.join(changes)}+{{displaced}}>0,1,0),1)"


DATA_EDITED = FullStep(
    "data_edited", "Data edited since it was written?", Shape.ONE, edit_formula, lambda m: m.data_edited
)
DISPLACED = Step(
    "displaced",
    "Something inserted in front of the numbers?",
    Shape.ONE,
    "IFERROR(IF(OR(MIN(ROW({points:all}))>MIN(ROW({id_heading}))+1,"
    "MIN(COLUMN({points:all}))>MIN(COLUMN({id_heading}))+1),1,0),1)",
    lambda _: 0,  # otherwise there are no scores to compare
    array=True,
)
COLUMN_NUMBER = Step("column_number", "Column", Shape.FEATURE, None, lambda m: np.arange(1, m.width + 1))


def record_scores(lookup: str, numbers: Callable[[M], Array]) -> tuple[Step[M], ...]:
    """The LOF, rank and flag of the points with these `numbers`. They are looked up, so their rows can be sorted.

    `lookup` has a %s for the block to look in.
    """
    return tuple(
        selected("record", step, Shape.POINT, numbers).written(lookup % f"{{{step.name}:all}}")
        for step in (lof.LOF, ranking.RANK, ranking.FLAG)
    )


def start_data_sheet(m: FullModel, *, editable: bool = False) -> Sheet:
    """The groups, ids and numbers, and notes on the gaps. More columns can follow before `finish_table`."""
    sheet = Sheet("Data", elastic=True)
    left = compose.table(sheet, FIRST_ROW, 0, [replace(inputs.GROUP, title=m.grouping.heading)] * m.grouped)
    sheet.place(inputs.ID_HEADING, FIRST_ROW, left)
    sheet.place(inputs.IDS, FIRST_ROW + 1, left, style="" if editable else "label")
    sheet.widen(left, compose.id_width(m))
    sheet.place(inputs.HEADERS, FIRST_ROW, left + 1, style="" if editable else "header")
    sheet.place(inputs.POINTS, FIRST_ROW + 1, left + 1, style="" if editable else "number")
    compose.fit_features(sheet, m, FIRST_ROW, left + 1, margin=2)
    sheet.frozen = FIRST_ROW + 1, left + 1
    note = replace(NOTE, width=compose.fitting_width(m.notes, 8))
    compose.table(sheet, FIRST_ROW, compose.free_column(sheet), [note])
    compose.add_columns(sheet, FIRST_ROW, m.fills, "index")
    return sheet


def add_scores(sheet: Sheet, m: FullModel, steps: Sequence[AnyStep]) -> None:
    """`steps` are a score, a rank and a flag. The carried columns follow them."""
    (score, _, flag), left = steps, compose.free_column(sheet)
    compose.table(sheet, FIRST_ROW, left, steps)
    compose.add_columns(sheet, FIRST_ROW, m.carried)
    sheet.widen(left + 1, 10)
    sheet.widen(left + 2, 12)
    compose.highlight_outliers(sheet, flag, score, flag)
    compose.add_filter(sheet, FIRST_ROW, m.length)


def finish_table(sheet: Sheet, caption: str, lines: int) -> Sheet:
    sheet.header_row = FIRST_ROW
    return compose.finish(sheet, sheet.name, caption, FIRST_ROW + lines)


def data_area(m: Model, data: Sheet) -> dict[str, Area]:
    points = data.block(inputs.POINTS)
    height = min(m.length + SPILL_ROWS, MOST_ROWS - points.top)
    return {inputs.DATA_AREA: Area(data.name, points.top, points.left, height, m.width + 1)}


def printed_lines(m: Model, spare: int = PRINTED_SPARE_ROWS) -> int:
    """The filled lines and a few spare ones. Printing them all would end in empty pages."""
    filled = np.flatnonzero(m.has_numbers)
    return min(m.length, int(filled[-1]) + 1 + spare) if len(filled) else m.length


def point_table(
    sheet: Sheet, m: Model, row: int, steps: Sequence[AnyStep] = (), links: Sequence[AnyStep] = ()
) -> int:
    """A table with a line for each point, whose number and label stay in view. Returns the next free column."""
    names = inputs.NUMBER, labels.LABEL
    end = compose.table(sheet, row, 0, [*names, *steps], [*names, *links])
    sheet.widths[1] = compose.label_width(m)
    sheet.frozen, sheet.header_row = (row + 1, len(names)), row
    sheet.highlight(sheet.block(inputs.NUMBER), '{label}=""', "faint")
    return end


def feature_header(sheet: Sheet, m: Model, row: int, left: int) -> None:
    sheet.place(labels.COLUMN_NAME, row, left, linked=True)
    compose.fit_features(sheet, m, row, left)
