"""From a result to a workbook file."""

from dataclasses import replace
from pathlib import Path

from lofsheet.analysis.notes import crowded_k_notes, headline
from lofsheet.analysis.result import Result
from lofsheet.analysis.scoring import analyze_table
from lofsheet.analysis.threshold import AS_ASKED
from lofsheet.files import PathLike, check_workbook_path, replacing
from lofsheet.settings import DEFAULT_THRESHOLD, LayoutName
from lofsheet.tables.noise import merge_rounding_noise
from lofsheet.tables.table import ASKED
from lofsheet.wording import amount, count, k_text, label
from lofsheet.workbook.arrangement import is_prepared
from lofsheet.workbook.layout import Extras, Layout
from lofsheet.workbook.layouts import check_scores, layout_for, refuse
from lofsheet.workbook.model import AUTO_K, Inputs
from lofsheet.workbook.plan import Plan
from lofsheet.workbook.sheets.source import k_range_sheet, source_sheet
from lofsheet.workbook.writing import write_plan


def save_workbook(
    result: Result, path: PathLike, wanted: LayoutName, spare_rows: int | None, *, force: bool
) -> Path:
    """`Result.to_excel`."""
    check_workbook_path(path)
    with replacing(path, force=force, inputs=result.files) as draft:
        # A spreadsheet takes 0.1 + 0.2 for 0.3, so the stored values must too. Against a reference, the rows are
        # not compared with each other.
        points = merge_rounding_noise(result.table.points)
        if points is not result.table.points and result.reference is None:
            result = analyze_table(replace(result.table, points=points), result.settings)
        write_workbook(result, draft, wanted, spare_rows)
    return Path(path)


def write_workbook(
    result: Result, path: Path, wanted: LayoutName = "auto", spare_rows: int | None = None
) -> str:
    """Returns the name of the layout that was written."""
    layout, plan = plan_workbook(result, wanted, spare_rows)
    write_plan(plan, path)
    return layout.name


def plan_workbook(
    result: Result, wanted: LayoutName = "auto", spare_rows: int | None = None
) -> tuple[Layout, Plan]:
    layout = layout_for(result.table, wanted, spare_rows, has_reference=result.reference is not None)
    shown = result if layout.takes_k_range else at_one_k(result)
    check_scores(layout, shown, spare_rows)
    appendices = [source_sheet(shown)]
    if (ks := result.k_range) and not layout.takes_k_range:
        appendices.insert(0, k_range_sheet(result, ks, shown.settings.k))
    against = f", against {result.reference.table.source.name}" if result.reference else ""
    title = f"Outliers in {result.table.source.name}{against}"
    plan = layout.plan(shown, Extras(title, remarks(result, shown), appendices), spare_rows)
    refuse(layout, layout.plan_refusal(plan))
    kept = wanted if wanted != "auto" else result.table.saved.layout
    return layout, replace(plan, properties=asked_for(result, plan.model.inputs) | {f"{ASKED}layout": kept})


def asked_for(result: Result, shown: Inputs) -> dict[str, str]:
    """What each setting was asked to be, and what its cell shows, so that a rebuild can tell a change."""
    settings, ks = result.settings, result.k_range
    k = f"{ks[0]}:{ks[-1]}:{ks.step}" if ks else shown.k if settings.is_textbook else settings.k or AUTO_K
    names = "k", "metric", "scale", "rule", "threshold"
    asked = k, settings.metric, settings.scale, settings.rule, settings.threshold
    found = {
        f"{ASKED}{name}": f"{label(value)} as {label(cell)}"
        for name, value, cell in zip(names, asked, (*shown.setting_cells, shown.threshold), strict=True)
    }
    return found | {f"{ASKED}missing": result.table.missing}


def remarks(result: Result, shown: Result) -> dict[str, str]:
    """What the first sheet says beside its settings and above its list."""
    found, above = {}, crowded_k_notes(shown)
    if result.threshold_reason != AS_ASKED and result.threshold != DEFAULT_THRESHOLD:
        found["threshold"] = f"It was set to {amount(result.threshold)}: {result.threshold_reason}."
    if is_prepared(result):
        found["scaling"] = "Preparation shows what auto does."
    elif result.settings.scale == "auto":
        found["scaling"] = f"It was set to {result.scale} because {result.choices.scale_reason}."
    if ks := shown.k_range:
        above.append(f"Each row has its highest score for k from {k_text(ks)}.")
    elif ks := result.k_range:
        found["k"] = f"It was set to {shown.settings.k}, where the top score peaks over k = {k_text(ks)}."
        above.append(f"This is for one k. Over the whole range, on the k Range sheet: {headline(result)}")
    elif result.table.groups and result.settings.k is None:
        found["k"] = f"With {AUTO_K}, it suits each group's size: see Groups."
    unscored = [row for row in shown.unscored if not shown.unmatched[row]]
    for rows, what in (unscored, "could not be scored"), (shown.table.filled, "had a gap filled in"):
        above += [f"{count(len(rows), 'row')} of the source {what}: see Source."] if rows else []
    return found | {"": " ".join(above)}


def at_one_k(result: Result) -> Result:
    """Formulas show one k. For a range, that is the k at which the highest score peaks."""
    if not result.k_range:
        return result
    k = int(result.best_k[result.order[0]])
    groups = [group.at(k) for group in result.groups]
    return replace(result, settings=replace(result.settings, k=k), groups=groups)
