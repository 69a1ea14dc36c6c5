"""The `neighbors` layout: every row's steps in formulas, over lists of neighbors that Python chose."""

from dataclasses import replace

import numpy as np

from lofsheet import captions
from lofsheet.analysis.reasons import reasons
from lofsheet.analysis.result import Result
from lofsheet.arrays import is_blank
from lofsheet.tables.table import WHY, Column
from lofsheet.wording import label
from lofsheet.workbook.arrangement import Arrangement
from lofsheet.workbook.layout import Extras, Layout
from lofsheet.workbook.layouts.full import SHARED_STEPS, calculation, data, explain, scaling, summary
from lofsheet.workbook.layouts.full.model import CHART_COLUMNS, TOP_PLACES, carried_columns
from lofsheet.workbook.layouts.neighbors import steps
from lofsheet.workbook.layouts.neighbors.steps import NeighborsModel
from lofsheet.workbook.plan import Plan
from lofsheet.workbook.reading import BadInput, InputCells
from lofsheet.workbook.sheet import FIRST_ROW, Sheet
from lofsheet.workbook.sheets import compose
from lofsheet.workbook.sheets.preparation import preparation_sheets
from lofsheet.workbook.sheets.workings import with_workings
from lofsheet.workbook.step import Step, catalog
from lofsheet.workbook.steps import inputs, lof
from lofsheet.xlsx.values import as_numbers

MOST_PAIRS, LONGEST_LIST, LIST_WIDTH = 2_500_000, 2_000, 12
CATALOG = catalog(*SHARED_STEPS, steps)
CAPTIONS = {
    "Summary": "Every step is a formula, over neighbor lists that Python chose. The yellow threshold is live. "
    "Any other edit makes the lists stale, and the status says so.",
    "Results": "Every row of the source with its score. Sort and filter freely: no formula depends on this sheet.",
    "Data": "The numbers that were scored. Editing or sorting them makes the neighbor lists stale, "
    "so sort and filter on Results instead.",
    "Distances": "How far each point is from each of its neighbors, who are listed on Neighbors.",
    "Neighbors": "The No. of each point's neighbors, nearest first. Python chose these lists, and the formulas on "
    "the other sheets follow them. Identical rows are listed once.",
    "Copies": "How many identical rows each listed neighbor stands for. The averages weigh it that many times.",
    "Reachability": captions.REACHABILITY.meaning,
}


class NeighborsLayout(Layout):
    name, most_rows = "neighbors", 50_000

    def scores_refusal(self, result: Result) -> str | None:
        lengths = np.concatenate([group.step(lambda at_k: at_k.list_lengths) for group in result.groups])
        if lengths.sum() > MOST_PAIRS or lengths.max() > LONGEST_LIST:
            return (
                f"holds at most {MOST_PAIRS:,} neighbors, and {LONGEST_LIST:,} for one row. With this k and these "
                f"ties there are {lengths.sum():,.0f}, and up to {lengths.max():,.0f} for one row"
            )
        return None

    def plan(self, result: Result, extras: Extras, spare_rows: int | None) -> Plan:
        rows = Arrangement(result)
        carried = [Column(WHY, reasons(result, np.flatnonzero(result.outliers))), *carried_columns(result)]
        m = replace(NeighborsModel.of(rows, TOP_PLACES), records=rows.line_of_row, carried=carried)
        return self.lay_out(m, extras)

    def replan(self, cells: InputCells) -> Plan:
        m, fault = NeighborsModel.read(cells), "the No. column on Results no longer names each row once"
        records, listed = (
            cells.record_order(steps.RECORD_NUMBER, fault, m.length),
            cells.area(steps.RECORD_NUMBER),
        )
        below = replace(listed, top=listed.top + listed.height, height=data.SPILL_ROWS, width=3 + m.width)
        if not is_blank(cells.read(below)).all():
            raise BadInput("a row was added to Results")
        m = replace(m, records=records, saved_lists=as_numbers(cells.read(cells.area(steps.NEIGHBOR_NUMBER))))
        if m.edited or not m.scored.any():
            raise BadInput("Data or a setting is no longer as it was written")
        return self.lay_out(m, Extras())

    def lay_out(self, m: NeighborsModel, extras: Extras) -> Plan:
        table, scores = data.start_data_sheet(m), calculation.lof_sheet(m)
        add_lists(scores, m, steps.LRD_LISTED, compose.free_column(scores) + 1, "LRD of neighbor")
        sheets = [
            summary.summary_sheet(m, extras, CAPTIONS["Summary"], all_rows_on="Results"),
            results_sheet(m),
            data.finish_table(table, CAPTIONS["Data"], data.printed_lines(m)),
            scaling.scaled_sheet(m),
            list_sheet(m, "Distances", captions.DISTANCE.title, lof.DISTANCE),
            calculation.k_distance_sheet(m, steps.KTH_PLACE),
            list_sheet(m, "Neighbors", captions.NEIGHBORS.title, steps.NEIGHBOR_NUMBER),
            *([list_sheet(m, "Copies", "Identical neighbors", steps.COPIES)] if m.pairs.has_copies else []),
            list_sheet(m, "Reachability", captions.REACHABILITY.title, lof.REACH),
            calculation.lrd_sheet(m),
            scores,
            explain.explain_sheet(m),
            *scaling.groups_sheets(m),
            *preparation_sheets(m),
            *extras.appendices,
        ]
        aliases = {"value": "points", "k_distance_across": f"{lof.radius_name(m)}:other"}
        plan = Plan(m, sheets, CATALOG, aliases, data.data_area(m, table), fixed_rows=True)
        return with_workings(plan, [inputs.layout_cell(self.name), *CHART_COLUMNS])


def results_sheet(m: NeighborsModel) -> Sheet:
    """The one that may be sorted."""
    sheet = Sheet("Results")
    ids = replace(
        steps.RECORD_IDS, title=label(m.inputs.id_heading), style="label", width=compose.id_width(m)
    )
    group = [replace(steps.RECORD_GROUP, title=m.grouping.heading, width=13)] * m.grouped
    left = compose.table(sheet, FIRST_ROW, 0, [steps.RECORD_NUMBER, ids, *group])
    sheet.frozen = FIRST_ROW + 1, left
    sheet.write_rows(FIRST_ROW, left, [m.inputs.headers], "header")
    sheet.widen(left, compose.feature_width(m) + 2, m.width)
    sheet.place(steps.RECORD_VALUES, FIRST_ROW + 1, left)
    data.add_scores(sheet, m, steps.RECORDS)
    return data.finish_table(sheet, CAPTIONS[sheet.name], m.length)


def list_sheet(m: NeighborsModel, name: str, title: str, step: Step) -> Sheet:
    """Each point against its listed neighbors."""
    sheet = Sheet(name)
    add_lists(sheet, m, step, data.point_table(sheet, m, FIRST_ROW), "Neighbor")
    return compose.finish(sheet, title, CAPTIONS[name], FIRST_ROW + m.length)


def add_lists(sheet: Sheet, m: NeighborsModel, step: Step, left: int, title: str) -> None:
    longest = m.row_count("line")
    sheet.write_rows(FIRST_ROW, left, [[f"{title} {place}" for place in range(1, longest + 1)]], "header")
    sheet.widen(left, LIST_WIDTH, longest)
    sheet.place(step, FIRST_ROW + 1, left)
