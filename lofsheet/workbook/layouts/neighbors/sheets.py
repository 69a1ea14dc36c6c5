"""The sheets that set each point against its listed neighbors, and the one that may be sorted."""

from collections.abc import Sequence
from dataclasses import replace

from lofsheet import captions
from lofsheet.tables.table import Column
from lofsheet.wording import label
from lofsheet.workbook.layouts.neighbors import steps
from lofsheet.workbook.model import Model
from lofsheet.workbook.sheet import Sheet
from lofsheet.workbook.sheets import calculation, compose, data
from lofsheet.workbook.sheets.compose import FIRST_ROW
from lofsheet.workbook.step import Step
from lofsheet.workbook.steps import lof

LIST_WIDTH = 12
RESULTS = "Every row of the source with its score. Sort and filter freely: no formula depends on this sheet."
DISTANCES = "How far each point is from each of its neighbors, who are listed on Neighbors."
COPIES = "How many identical rows each listed neighbor stands for. The averages weigh it that many times."


def results_sheet(m: Model, beside: Sequence[Column]) -> Sheet:
    sheet = Sheet("Results")
    ids = replace(steps.RECORD_IDS, title=label(m.inputs.id_heading), width=data.id_width(m))
    group = [replace(steps.RECORD_GROUP, title=m.grouping.heading)] * m.grouped
    compose.table(sheet, FIRST_ROW, 0, [steps.RECORD_NUMBER, ids, *group])
    sheet.frozen = FIRST_ROW + 1, compose.free_column(sheet)
    left = compose.free_column(sheet)
    sheet.write_rows(FIRST_ROW, left, [m.inputs.headers], "header")
    sheet.widen(left, compose.feature_width(m) + 2, m.width)
    sheet.place(steps.RECORD_VALUES, FIRST_ROW + 1, left)
    data.add_scores(sheet, m, steps.RECORDS, beside)
    return data.finish_table(sheet, RESULTS, m.length)


def add_lists(sheet: Sheet, m: Model, step: Step, left: int, title: str) -> None:
    longest = m.row_count("line")
    sheet.write_rows(FIRST_ROW, left, [[f"{title} {place}" for place in range(1, longest + 1)]], "header")
    sheet.widen(left, LIST_WIDTH, longest)
    sheet.place(step, FIRST_ROW + 1, left)


def list_sheet(m: Model, name: str, title: str, step: Step, caption: str | None = None) -> Sheet:
    sheet = Sheet(name)
    add_lists(sheet, m, step, compose.point_table(sheet, m, FIRST_ROW), "Neighbor")
    last_column = compose.free_column(sheet) - 1
    return compose.finish(sheet, title, caption or step.caption, FIRST_ROW + m.length, last_column)


def step_sheets(m: Model) -> list[Sheet]:
    scores = calculation.lof_sheet(m)
    add_lists(scores, m, steps.LRD_LISTED, compose.free_column(scores) + 1, "LRD of neighbor")
    return [
        calculation.scaled_sheet(m),
        list_sheet(m, "Distances", captions.DISTANCE.title, lof.DISTANCE, DISTANCES),
        calculation.k_distance_sheet(m, steps.KTH_PLACE),
        list_sheet(m, "Neighbors", captions.NEIGHBORS.title, steps.NEIGHBOR_NUMBER),
        *(
            [list_sheet(m, "Copies", "Identical neighbors", steps.COPIES, COPIES)]
            if m.pairs.has_copies
            else []
        ),
        list_sheet(m, "Reachability", captions.REACHABILITY.title, lof.REACH),
        calculation.lrd_sheet(m),
        scores,
    ]
