"""The three layouts: which sheets each has, and which of its choices are settled when it is written."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from lofsheet.tables.table import Column
from lofsheet.workbook import theme
from lofsheet.workbook.model import Model
from lofsheet.workbook.plan import Plan
from lofsheet.workbook.sheet import Sheet
from lofsheet.workbook.sheets.compare import compare_sheet
from lofsheet.workbook.sheets.data import data_area, data_sheet, results_sheet
from lofsheet.workbook.sheets.explain import explain_sheet
from lofsheet.workbook.sheets.lesson import groups_sheet, has_copies, list_sheets, matrix_sheets
from lofsheet.workbook.sheets.summary import summary_sheet
from lofsheet.workbook.sheets.workings import workings_sheet
from lofsheet.workbook.step import Step
from lofsheet.workbook.steps import checks, compare, explain, health, inputs, plotted, ranking

RANKING = (
    *(inputs.CHART_ACROSS, inputs.CHART_UP, ranking.ACROSS_TITLE, ranking.UP_TITLE),
    *(
        ranking.RANKED_PLACE,
        ranking.RANKED_POINT,
        ranking.RANKED_RANK,
        ranking.RANKED_LABEL,
        ranking.RANKED_LOF,
    ),
    *(ranking.RANKED_FLAG, ranking.RANKED_ACROSS, ranking.RANKED_UP, ranking.STORED_REASON),
    *(*plotted.ORDINARY, *plotted.OUTLIERS, plotted.PLOTTED_PLACE, plotted.THRESHOLD_LINE),
    *(health.BANNER, health.SETTINGS_EDITED, *inputs.ORIGINAL_SETTINGS),
)
FORMULA_SUPPORT = (
    *(inputs.NUMBER, checks.LABEL, checks.USED, inputs.COLUMN_NUMBER, checks.COLUMN_NAME, inputs.TIE_OF_SIZE),
    *(health.DATA_EDITED, checks.DISPLACED, inputs.ORIGINAL),
    *(explain.ENTRY, explain.PICKED, explain.CHOSEN, explain.LINE_NUMBER, explain.LINE_SLOT),
)
LIVE_SUPPORT = (
    *(checks.VALUE, checks.NOT_A_NUMBER, checks.GAP, checks.COMPLETE, checks.FAULT, checks.PROBLEM),
    *(checks.INPUTS_OK, ranking.ACROSS_FIT, ranking.UP_FIT),
    *(health.GROUP_SIZE, health.LARGEST_K, health.READY, inputs.TIE_OF_DISTANCE),
    *(
        ranking.LOF_KEY,
        ranking.PLACE,
        ranking.ACROSS_COLUMN,
        ranking.UP_COLUMN,
        explain.NEARNESS,
        explain.NEAR_PLACE,
    ),
    *(checks.MEASURED_COUNT, compare.TYPICAL_PATH, compare.STORED_ISOLATION, compare.AGREED),
    *(compare.K_DISTANCE_KEY, compare.ISOLATION_KEY, *compare.PLOTTED_RANKS),
    *(number for number, _, _ in compare.TOP_PICKS),
)
WORKINGS: dict[str, tuple[Step, ...]] = {
    "matrix": (*FORMULA_SUPPORT, *LIVE_SUPPORT, *RANKING),
    "neighbors": (*FORMULA_SUPPORT, *RANKING),
    "values": (*RANKING, health.DATA_EDITED, *inputs.FINGERPRINT),
}


@dataclass(frozen=True)
class Trimmings:
    """What a workbook says beyond its calculation. No formula reads any of it."""

    title: str = "Local Outlier Factor"
    remarks: Mapping[str, str] = field(default_factory=dict)
    """Sentences for Summary: beside the setting of that name, or above the list for the name ""."""
    ids: Sequence[Column] = ()
    beside: Sequence[Column] = ()
    """The user's other columns, a value for each line of the sheet that lists the scores."""
    appendices: Sequence[Sheet] = ()


def lay_out(m: Model, trimmings: Trimmings) -> Plan:
    data = data_sheet(m, trimmings.beside)
    sheets = [summary_sheet(m, trimmings.title, trimmings.remarks), data]
    fixed = {"layout": m.layout, "groups": "many" if m.grouped else "one"}
    aliases = {} if m.grouped else {"group_k": "k"}
    group_columns = [health.GROUP_SIZE, health.GROUP_K]
    if m.layout == "matrix":
        fixed["neighbors"] = "marked"
        sheets += [*matrix_sheets(m), explain_sheet(m, with_copies=False), compare_sheet(m)]
        group_columns += [health.LARGEST_K, health.READY]
    elif m.layout == "neighbors":
        fixed |= {"neighbors": "counted" if has_copies(m) else "listed", "metric": m.metric}
        aliases |= {"value": "points", "k_distance_across": "k_distance:other"}
        sheets.insert(1, results_sheet(m, trimmings.ids, trimmings.beside))
        sheets += [*list_sheets(m), explain_sheet(m, with_copies=has_copies(m))]
    if m.grouped:
        sheets.append(groups_sheet(m, group_columns))
    sheets += trimmings.appendices

    support = [*WORKINGS[m.layout], *([ranking.RANKED_GROUP] if m.grouped else [])]
    support += [inputs.ORIGINAL_GROUP] if m.grouped and m.layout != "values" else []
    sheets.append(workings_sheet(m, support, Plan(m, sheets, fixed).homes))
    areas = {} if m.layout == "values" else {inputs.DATA_AREA: data_area(m, data)}
    far_apart = m.layout != "values" and m.used.any() and np.ptp(m.scaled[m.used], axis=0).sum() >= 100_000
    formats = {theme.DISTANCE: theme.LONG_DISTANCE} if far_apart else {}
    return Plan(m, sheets, fixed, aliases, areas, number_formats=formats)
