"""The Evidence sheet: the first findings' neighbors by name, and each one's LOF in the lesson's formulas."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from lofsheet.arrays import Array, Floats, Ints
from lofsheet.core.metrics import METRICS
from lofsheet.core.steps import reachability
from lofsheet.wording import count, label
from lofsheet.workbook.layouts.values.model import ReportModel, ReportStep
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.sheet import FIRST_ROW, Sheet
from lofsheet.workbook.sheets import compose
from lofsheet.workbook.step import Template, given, selected
from lofsheet.workbook.steps import lof

PROOF, NEIGHBOR = Shape("proof"), Shape("neighbor")
NAME_WIDTH = 40
CAPTION = (
    "The calculation for the top %s, in formulas over the neighbors listed below. A neighbor's own k-distance and "
    "LRD are stored. For any other row, run lofsheet explain on this file."
)
PREPARED = " Distances are measured between the prepared values, which are stored too: %s."
AT_OWN_K = " Each finding and its neighbors are worked at the k that gave it its highest score."
FLOORED = " No k-distance of o is less than the floor."


def mean_of(name: str) -> Callable[[ReportModel], str]:
    weighted = f"SUMPRODUCT({{neighbor_copies:own_lines}},{{{name}:own_lines}})/{{proof_neighbor_count}}"
    return lambda m: weighted if (m.lines.copies > 1).any() else f"AVERAGE({{{name}:own_lines}})"


def proved(step: ReportStep, formula: Template[ReportModel]) -> ReportStep:
    total = selected("proof", step, PROOF, PROOF_NUMBER.values).written(formula)
    return replace(total, slack=lambda m: 2 * m.noise[m.proved]) if step.slack else total


PROOF_NUMBER: ReportStep = given("proof_number", "No.", PROOF, lambda m: m.proved + 1, "index")
_LINK = 'HYPERLINK("#Evidence!B"&ROW({neighbor_copies:own_first}),"Listed below")'
LINK = ReportStep("proof_link", "Its neighbors", PROOF, _LINK, lambda _: "Listed below", style="link")
TOTALS = (
    proved(lof.NEIGHBOR_COUNT, "SUM({neighbor_copies:own_lines})"),
    proved(lof.K_DISTANCE, "MAX({neighbor_distance:own_lines})"),
    proved(lof.MEAN_REACH, mean_of("neighbor_reach")),
    proved(lof.LRD, "1/{proof_mean_reach}"),
    proved(lof.NEIGHBOR_LRD, mean_of("neighbor_lrd")),
    proved(lof.LOF, "{proof_neighbor_lrd}/{proof_lrd}"),
)
PROOF_K = ReportStep("proof_k", "At k", PROOF, None, lambda m: m.result.best_k[m.proved])


def distance_formula(m: ReportModel) -> str:
    kind = "values" if m.inputs.scale == "none" else "prepared"
    formula = lof.BETWEEN_ROWS[m.inputs.metric].replace("{scaled:row}", f"{{neighbor_{kind}:row}}")
    return formula.replace("{scaled:other_row}", f"{{proof_{kind}:own_finding_row}}")


def distances(m: ReportModel) -> Floats:
    own, theirs = m.scaled[m.proved[m.lines.owner]], m.pool.scaled[m.lines.neighbor]
    return METRICS[m.inputs.metric].between(own, theirs)


def distance_step(
    name: str, title: str, formula: Template[ReportModel], values: Callable[[ReportModel], Floats]
) -> ReportStep:
    def noise(m: ReportModel) -> Floats:
        return np.asarray(m.noise[m.proved[m.lines.owner]] + m.pool.noise[m.lines.neighbor])

    return ReportStep(f"neighbor_{name}", title, NEIGHBOR, formula, values, style="distance", slack=noise)


NEIGHBOR_NUMBER = ReportStep(
    "neighbor_number", "No.", NEIGHBOR, None, lambda m: m.lines.neighbor + 1, style="index"
)
_REACH = "MAX({neighbor_distance},{neighbor_k_distance})"
LINES = (
    ReportStep("neighbor_copies", "Identical rows", NEIGHBOR, None, lambda m: m.lines.copies),
    distance_step("distance", "Distance", distance_formula, distances),
    distance_step("k_distance", "k-distance of o", None, lambda m: m.lines.least_reach),
    distance_step("reach", "Reachability", _REACH, lambda m: reachability(distances(m), m.lines.least_reach)),
    ReportStep("neighbor_lrd", "LRD of o", NEIGHBOR, None, lambda m: m.lines.lrd, style="density"),
)


def coordinates(rows: str, of: ReportModel, records: Ints, *, prepared: bool) -> ReportStep:
    """Some records' numbers. `rows` says whether they are the findings' or the neighbors'."""
    kind, style, points = ("prepared", "signed", of.scaled) if prepared else ("values", "number", of.points)
    step = ReportStep(f"{rows}_{kind}", "Value", Shape(rows, "feature"), None, lambda _: points[records])
    return replace(step, style=style, slack=lambda _: of.noise[records])


def record_names(m: ReportModel, records: Ints) -> Array:
    """Each record's id and naming columns, on one line."""
    columns = [column.values[records].tolist() for column in (m.result.table.ids, *m.naming)]
    names = [", ".join(filter(None, map(label, cells))) for cells in zip(*columns, strict=True)]
    return np.array(names, dtype=object)


def evidence_sheet(m: ReportModel) -> Sheet:
    sheet, lines, top = Sheet("Evidence"), m.lines, FIRST_ROW + len(m.proved) + 2
    names, neighbor_names = record_names(m, m.proved), record_names(m.pool, lines.neighbor)
    for row, titles in ((FIRST_ROW, ["Finding p", LINK.title]), (top, ["Finding p", "Neighbor o"])):
        sheet.write_rows(row, 0, [titles], "header_left")
    sheet.widen(0, compose.fitting_width(names, 14, NAME_WIDTH))
    sheet.widen(1, compose.fitting_width(neighbor_names, 22, NAME_WIDTH + 10))
    sheet.write_column(FIRST_ROW + 1, 0, names, "label")
    sheet.write_column(top + 1, 0, names[lines.owner], "note")
    sheet.write_column(top + 1, 1, neighbor_names, "label")
    sheet.place(LINK, FIRST_ROW + 1, 1)
    totals = [*TOTALS, *[PROOF_K] * bool(m.inputs.k_range)]
    left = compose.table(sheet, FIRST_ROW, 2, totals)
    for column in range(compose.table(sheet, top, 2, LINES), left):
        sheet.write(top, column, "", "header")
    is_scaled = m.inputs.scale != "none"
    for prepared in (False, True) if is_scaled else (False,):
        titles = [f"{name}{', prepared' * prepared}" for name in m.inputs.headers]
        height = compose.header_height(titles, compose.feature_width(m))
        sheet.widen(left, compose.feature_width(m), m.width)
        sheet.place(coordinates("proof", m, m.proved, prepared=prepared), FIRST_ROW + 1, left)
        sheet.place(coordinates("neighbor", m.pool, lines.neighbor, prepared=prepared), top + 1, left)
        for row in (FIRST_ROW, top):
            sheet.write_rows(row, left, [titles], "header")
            sheet.heights[row] = max(sheet.heights[row], height)
        left += m.width
    compose.table(sheet, FIRST_ROW, left, [PROOF_NUMBER])
    compose.table(sheet, top, left, [NEIGHBOR_NUMBER])
    sheet.widths[left] = 0
    how = "see Source" if m.inputs.constants else f"the scaling is {m.inputs.scale}"
    caption = CAPTION % count(len(m.proved), "finding") + AT_OWN_K * bool(m.inputs.k_range)
    caption += (PREPARED % how) * is_scaled + FLOORED * bool(m.inputs.constants)
    last_row = top + int(np.count_nonzero(lines.owner == 0))  # only the first finding's neighbors print
    return compose.finish(sheet, "Evidence", caption, last_row, 1 + len(totals) + min(m.width, 4))
