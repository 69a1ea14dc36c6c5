"""The Evidence sheet: the first findings' neighbors by name, and each one's LOF in the lesson's formulas."""

from collections.abc import Callable

import numpy as np

from lofsheet.arrays import Array, Floats
from lofsheet.core.steps import reachability
from lofsheet.wording import count
from lofsheet.workbook.layouts.values.data import ReportStep
from lofsheet.workbook.layouts.values.model import ReportModel
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.sheet import Sheet
from lofsheet.workbook.sheets import compose
from lofsheet.workbook.sheets.compose import FIRST_ROW
from lofsheet.workbook.step import Step, given
from lofsheet.workbook.steps import lof

PROOF, NEIGHBOR = Shape("proof"), Shape("neighbor")
NAME_WIDTH, NUMBER_WIDTH = 40, 13
CAPTION = (
    "The calculation for the top %s, in formulas over the neighbors listed below. A neighbor's own k-distance and "
    "LRD are stored. For any other row, run lofsheet explain on this file."
)
PREPARED = " Distances are measured between the prepared values, which are stored too: %s."
AT_OWN_K = " Each finding and its neighbors are worked at the k that gave it its highest score."
FLOORED = " No k-distance of o is less than the floor."


def noise(m: ReportModel) -> Floats:
    return np.asarray(m.noise[m.proved[m.lists.owner]] + m.among.noise[m.lists.numbers])


def distance_formula(m: ReportModel) -> str:
    kind = "values" if m.inputs.scale == "none" else "prepared"
    formula = lof.BETWEEN_ROWS[m.inputs.metric].replace("{scaled:row}", f"{{neighbor_{kind}:row}}")
    return formula.replace("{scaled:other_row}", f"{{proof_{kind}:own_finding_row}}")


def mean_of(name: str) -> Callable[[ReportModel], str]:
    weighted = f"SUMPRODUCT({{neighbor_copies:own_lines}},{{{name}:own_lines}})/{{proof_neighbor_count}}"
    return lambda m: weighted if (m.lists.copies > 1).any() else f"AVERAGE({{{name}:own_lines}})"


def proved(step: Step, formula: str | Callable[[ReportModel], str]) -> ReportStep:
    return ReportStep(
        f"proof_{step.name}",
        step.title,
        PROOF,
        formula,
        lambda m: step.values(m)[m.proved],
        style=step.style,
        slack=(lambda m: 2 * m.noise[m.proved]) if step.slack else None,
    )


PROOF_NUMBER: ReportStep = given("proof_number", "No.", PROOF, lambda m: m.proved + 1, "index")
TOTALS = (
    proved(lof.NEIGHBOR_COUNT, "SUM({neighbor_copies:own_lines})"),
    proved(lof.K_DISTANCE, "MAX({neighbor_distance:own_lines})"),
    proved(lof.MEAN_REACH, mean_of("neighbor_reach")),
    proved(lof.LRD, "1/{proof_mean_reach}"),
    proved(lof.NEIGHBOR_LRD, mean_of("neighbor_lrd")),
    proved(lof.LOF, "{proof_neighbor_lrd}/{proof_lrd}"),
)
PROOF_K = ReportStep("proof_k", "At k", PROOF, None, lambda m: m.best_k[m.proved])
NEIGHBOR_NUMBER = ReportStep(
    "neighbor_number", "No.", NEIGHBOR, None, lambda m: m.lists.numbers + 1, style="index"
)
LINES = (
    ReportStep("neighbor_copies", "Identical rows", NEIGHBOR, None, lambda m: m.lists.copies),
    ReportStep(
        "neighbor_distance",
        "Distance",
        NEIGHBOR,
        distance_formula,
        lambda m: m.lists.distances,
        style="distance",
        slack=noise,
    ),
    ReportStep(
        "neighbor_k_distance",
        "k-distance of o",
        NEIGHBOR,
        None,
        lambda m: m.lists.least_reach,
        style="distance",
        slack=noise,
    ),
    ReportStep(
        "neighbor_reach",
        "Reachability",
        NEIGHBOR,
        "MAX({neighbor_distance},{neighbor_k_distance})",
        lambda m: reachability(m.lists.distances, m.lists.least_reach),
        style="distance",
        slack=noise,
    ),
    ReportStep("neighbor_lrd", "LRD of o", NEIGHBOR, None, lambda m: m.lists.lrd, style="density"),
)


def coordinates(kind: str, of: str, style: str) -> tuple[ReportStep, ReportStep]:
    """The findings' own, and their neighbors'."""
    return (
        ReportStep(
            f"proof_{kind}",
            "Value",
            Shape("proof", "feature"),
            None,
            lambda m: getattr(m, of)[m.proved],
            style=style,
            slack=lambda m: np.repeat(m.noise[m.proved, None], m.width, axis=1),
        ),
        ReportStep(
            f"neighbor_{kind}",
            "Value",
            Shape("neighbor", "feature"),
            None,
            lambda m: getattr(m.among, of)[m.lists.numbers],
            style=style,
            slack=lambda m: np.repeat(m.among.noise[m.lists.numbers, None], m.width, axis=1),
        ),
    )


def evidence_sheet(m: ReportModel, names: Array, neighbor_names: Array) -> Sheet:
    sheet, lists, top = Sheet("Evidence"), m.lists, FIRST_ROW + len(m.proved) + 2
    for row, titles in ((FIRST_ROW, ["Finding p", "Its neighbors"]), (top, ["Finding p", "Neighbor o"])):
        sheet.write_rows(row, 0, [titles], "header_left")
    sheet.widen(0, compose.fitting_width(names, 14, NAME_WIDTH))
    sheet.widen(1, compose.fitting_width(neighbor_names, 22, NAME_WIDTH + 10))
    sheet.write_column(FIRST_ROW + 1, 0, names, "label")
    sheet.write_column(top + 1, 0, names[lists.owner], "note")
    sheet.write_column(top + 1, 1, neighbor_names, "label")
    first_rows = (lists.starts[:-1] + top + 2).tolist()
    link = ReportStep(
        "proof_link",
        "Its neighbors",
        PROOF,
        'HYPERLINK("#Evidence!B"&ROW({neighbor_copies:own_first}),"Listed below")',
        lambda _: np.full(len(first_rows), "Listed below"),
        style="link",
    )
    sheet.place(link, FIRST_ROW + 1, 1)
    totals = [*TOTALS, *[PROOF_K] * bool(m.k_range)]
    left = compose.table(sheet, FIRST_ROW, 2, totals)
    for column in range(compose.table(sheet, top, 2, LINES), left):
        sheet.write(top, column, "", "header")
    blocks = {"": coordinates("values", "points", "number")}
    if m.inputs.scale != "none":
        blocks[", prepared"] = coordinates("prepared", "scaled", "signed")
    for suffix, steps in blocks.items():
        titles = [f"{name}{suffix}" for name in m.inputs.headers]
        sheet.widen(left, compose.feature_width(m), m.width)
        for row, step in zip((FIRST_ROW, top), steps, strict=True):
            sheet.write_rows(row, left, [titles], "header")
            sheet.heights[row] = max(
                sheet.heights[row], compose.header_height(titles, compose.feature_width(m))
            )
            sheet.place(step, row + 1, left)
        left += m.width
    compose.table(sheet, FIRST_ROW, left, [PROOF_NUMBER])
    compose.table(sheet, top, left, [NEIGHBOR_NUMBER])
    sheet.widths[left] = 0
    how = "see Source" if m.inputs.constants else f"the scaling is {m.inputs.scale}"
    caption = (
        CAPTION % count(len(m.proved), "finding")
        + AT_OWN_K * bool(m.k_range)
        + (PREPARED % how) * (len(blocks) > 1)
        + FLOORED * bool(m.inputs.constants)
    )
    # Only the first finding's neighbors print.
    return compose.finish(
        sheet, "Evidence", caption, top + int(lists.starts[1]), 1 + len(totals) + min(m.width, 4)
    )
