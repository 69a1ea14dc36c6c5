"""From an analysis to a workbook file."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from lofsheet.analysis.analysis import Analysis
from lofsheet.analysis.notes import crowded_k_notes, headline
from lofsheet.analysis.reasons import reasons
from lofsheet.analysis.scoring import analyze_table
from lofsheet.arrays import Floats
from lofsheet.settings import LayoutName
from lofsheet.tables.table import Column
from lofsheet.wording import count, k_text
from lofsheet.workbook import limits
from lofsheet.workbook.filling import model_of
from lofsheet.workbook.layouts import Trimmings, lay_out
from lofsheet.workbook.model import AUTO_K, Layout, pick
from lofsheet.workbook.plan import Plan
from lofsheet.workbook.sheets.source import k_range_sheet, source_sheet
from lofsheet.workbook.xlsx.package import write_plan


def write_workbook(
    analysis: Analysis, path: Path, layout: LayoutName = "auto", spare_rows: int | None = None
) -> Layout:
    plan = plan_workbook(analysis, layout, spare_rows)
    write_plan(plan, path)
    return plan.model.layout


def plan_workbook(analysis: Analysis, wanted: LayoutName = "auto", spare_rows: int | None = None) -> Plan:
    shown = at_one_k(analysis)
    model, lines = model_of(shown, limits.choose_layout(shown, wanted), spare_rows)
    appendices = [source_sheet(shown)]
    if ks := analysis.k_range:
        appendices.insert(0, k_range_sheet(analysis, ks, shown.groups[0].fit.ks[0]))
    title, columns = f"Outliers in {analysis.table.source.name}", own_columns(shown, model.layout, lines)
    return lay_out(model, Trimmings(title, remarks(analysis, shown), *columns, appendices))


def remarks(analysis: Analysis, shown: Analysis) -> dict[str, str]:
    """What Summary says beside its settings and above its list."""
    found, above = {}, crowded_k_notes(shown)
    if analysis.settings.scale == "auto":
        found["scaling"] = f"It was set to {analysis.scale} because {analysis.scale_reason}."
    if ks := analysis.k_range:
        found["k"] = f"It was set to {shown.settings.k}, where the top score peaks over k = {k_text(ks)}."
        above.append(f"This is for one k. Over the whole range, on the k Range sheet: {headline(analysis)}")
    elif analysis.table.groups and analysis.settings.k is None:
        found["k"] = f"With {AUTO_K}, it suits each group's size: see Groups."
    for rows, what in ((shown.unscored, "could not be scored"), (shown.table.filled, "had a gap filled in")):
        above += [f"{count(len(rows), 'row')} of the source {what}: see Source."] if rows else []
    return found | {"": " ".join(above)}


def at_one_k(analysis: Analysis) -> Analysis:
    """Formulas show one k. For a range, that is the k at which the highest score peaks."""
    if not analysis.k_range:
        return analysis
    k = int(analysis.best_k[analysis.order[0]])
    return analyze_table(analysis.table, replace(analysis.settings, k=k))


def own_columns(analysis: Analysis, layout: Layout, lines: Floats) -> tuple[list[Column], list[Column]]:
    """The user's columns that go before the scores, and those that go after."""
    table = analysis.table
    beside = list(table.others)
    if layout == "neighbors":
        beside[:0] = [
            Column(name, values) for name, values in zip(table.measured, table.points.T, strict=True)
        ]
        beside[:0] = [table.groups] if table.groups else []
    if np.nanmax(analysis.copies) > 1:
        beside.append(Column("Identical rows in the source", analysis.copies))
    if not np.array_equal(table.ids.values, table.rows):
        beside.append(Column("Source row", table.rows))
    if layout == "matrix":
        return [], [Column(column.name, pick(column.values.astype(object), lines)) for column in beside]
    return [table.ids], [Column("Why", reasons(analysis, np.flatnonzero(analysis.flags))), *beside]
