"""From an analysis to a workbook file."""

from dataclasses import replace
from pathlib import Path

from lofsheet.analysis.analysis import Analysis
from lofsheet.analysis.notes import crowded_k_notes, headline
from lofsheet.analysis.threshold import AS_ASKED
from lofsheet.settings import DEFAULT_THRESHOLD, LayoutName
from lofsheet.tables.table import ASKED
from lofsheet.wording import amount, count, k_text, label
from lofsheet.workbook.filling import is_prepared
from lofsheet.workbook.layout import Layout, Trimmings
from lofsheet.workbook.limits import check_scores, layout_for
from lofsheet.workbook.model import Inputs
from lofsheet.workbook.plan import Plan
from lofsheet.workbook.ranked import AUTO_K, setting_cells
from lofsheet.workbook.sheets.source import k_range_sheet, source_sheet
from lofsheet.workbook.writing import write_plan


def write_workbook(
    analysis: Analysis, path: Path, wanted: LayoutName = "auto", spare_rows: int | None = None
) -> str:
    """Returns the name of the layout that was written."""
    layout, plan = plan_workbook(analysis, wanted, spare_rows)
    write_plan(plan, path)
    return layout.name


def plan_workbook(
    analysis: Analysis, wanted: LayoutName = "auto", spare_rows: int | None = None
) -> tuple[Layout, Plan]:
    layout = layout_for(analysis.table, wanted, spare_rows, has_reference=analysis.reference is not None)
    shown = analysis if layout.takes_k_range else at_one_k(analysis)
    check_scores(layout, shown, spare_rows)
    appendices = [source_sheet(shown)]
    if (ks := analysis.k_range) and not layout.takes_k_range:
        appendices.insert(0, k_range_sheet(analysis, ks, shown.settings.k))
    against = f", against {analysis.reference.table.source.name}" if analysis.reference else ""
    trimmings = Trimmings(
        f"Outliers in {analysis.table.source.name}{against}", remarks(analysis, shown), appendices
    )
    plan = layout.plan(shown, trimmings, spare_rows)
    kept = wanted if wanted != "auto" else analysis.table.saved.layout
    return layout, replace(plan, properties=asked_for(analysis, plan.model.inputs) | {f"{ASKED}layout": kept})


def asked_for(analysis: Analysis, shown: Inputs) -> dict[str, str]:
    """What each setting was asked to be, and what its cell shows, so that a rebuild can tell a change."""
    settings, ks = analysis.settings, analysis.k_range
    k = f"{ks[0]}:{ks[-1]}:{ks.step}" if ks else shown.k if settings.is_textbook else settings.k or AUTO_K
    asked = {
        "k": k,
        "metric": settings.metric,
        "scale": settings.scale,
        "rule": settings.rule,
        "threshold": settings.threshold,
    }
    cells = (*setting_cells(shown), shown.threshold)
    found = {
        f"{ASKED}{name}": f"{label(value)} as {label(cell)}"
        for (name, value), cell in zip(asked.items(), cells, strict=True)
    }
    return found | {f"{ASKED}missing": analysis.table.missing}


def remarks(analysis: Analysis, shown: Analysis) -> dict[str, str]:
    """What the first sheet says beside its settings and above its list."""
    found, above = {}, crowded_k_notes(shown)
    if analysis.threshold_reason != AS_ASKED and analysis.threshold != DEFAULT_THRESHOLD:
        found["threshold"] = f"It was set to {amount(analysis.threshold)}: {analysis.threshold_reason}."
    if is_prepared(analysis):
        found["scaling"] = "Preparation shows what auto does."
    elif analysis.settings.scale == "auto":
        found["scaling"] = f"It was set to {analysis.scale} because {analysis.scale_reason}."
    if ks := shown.k_range:
        above.append(f"Each row has its highest score for k from {k_text(ks)}.")
    elif ks := analysis.k_range:
        found["k"] = f"It was set to {shown.settings.k}, where the top score peaks over k = {k_text(ks)}."
        above.append(f"This is for one k. Over the whole range, on the k Range sheet: {headline(analysis)}")
    elif analysis.table.groups and analysis.settings.k is None:
        found["k"] = f"With {AUTO_K}, it suits each group's size: see Groups."
    for rows, what in (
        (
            [row for row in shown.unscored if not shown.unmatched[row]],
            "could not be scored",
        ),
        (shown.table.filled, "had a gap filled in"),
    ):
        above += [f"{count(len(rows), 'row')} of the source {what}: see Source."] if rows else []
    return found | {"": " ".join(above)}


def at_one_k(analysis: Analysis) -> Analysis:
    """Formulas show one k. For a range, that is the k at which the highest score peaks."""
    if not analysis.k_range:
        return analysis
    k = int(analysis.best_k[analysis.order[0]]) if len(analysis.order) else analysis.k_range[0]
    groups = [group.at(k) for group in analysis.groups]
    reference = analysis.reference and replace(
        analysis.reference,
        settings=replace(analysis.settings, k=k),
        groups=[each.at(k) for each in analysis.reference.groups],
    )
    return replace(analysis, settings=replace(analysis.settings, k=k), groups=groups, reference=reference)
