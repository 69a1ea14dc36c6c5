"""From an analysis to a workbook: filling the given cells, and writing the file."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from lofsheet.analysis.analysis import Analysis
from lofsheet.analysis.groups import split
from lofsheet.analysis.isolation import isolation_scores
from lofsheet.analysis.reasons import reasons, telling_columns
from lofsheet.analysis.scoring import analyze_table
from lofsheet.arrays import Array, Floats, Ints
from lofsheet.settings import LayoutName, Settings
from lofsheet.tables.table import Column
from lofsheet.wording import count, k_text, label
from lofsheet.workbook import limits
from lofsheet.workbook.layouts import Trimmings, lay_out
from lofsheet.workbook.model import AUTO_K, TOP_PLACES, Layout, Model, pick
from lofsheet.workbook.plan import Plan
from lofsheet.workbook.sheets.source import k_range_sheet, source_sheet
from lofsheet.workbook.steps import explain, inputs
from lofsheet.workbook.xlsx.cells import LARGEST_EXACT_INTEGER
from lofsheet.workbook.xlsx.package import write_plan

SPARE_COLUMNS = 2


def write_workbook(
    analysis: Analysis, path: Path, layout: LayoutName = "auto", spare_rows: int | None = None
) -> Layout:
    plan = plan_workbook(analysis, layout, spare_rows)
    write_plan(plan, path)
    return plan.model.layout


def plan_workbook(analysis: Analysis, wanted: LayoutName = "auto", spare_rows: int | None = None) -> Plan:
    shown = at_one_k(analysis)
    model, lines = model_of(shown, limits.choose_layout(shown, wanted), spare_rows)
    appendices = [source_sheet(analysis)]
    remarks = {"scaling": f"Chosen because {analysis.scale_reason}." * (analysis.settings.scale == "auto")}
    if ks := analysis.k_range:
        k = shown.groups[0].fit.ks[0]
        appendices.insert(0, k_range_sheet(analysis, ks, k))
        remarks["k"] = (
            f"Of k = {k_text(ks)}, the top score peaks at {k}. The k Range sheet has each row's highest."
        )
    elif model.k is None:
        remarks["k"] = f"With {AUTO_K}, it suits each group's size: see Groups."
    if analysis.unscored:
        remarks[""] = f"{count(len(analysis.unscored), 'row')} of the source could not be scored: see Source."
    title = f"Outliers in {analysis.table.source.name}"
    return lay_out(model, Trimmings(title, remarks, *own_columns(shown, model.layout, lines), appendices))


def at_one_k(analysis: Analysis) -> Analysis:
    """Formulas show one k. For a range, that is the k at which the highest score peaks."""
    if not analysis.k_range:
        return analysis
    k = int(analysis.best_k[analysis.order[0]])
    return analyze_table(analysis.table, replace(analysis.settings, k=k, scale=analysis.scale))


def arrange(analysis: Analysis, layout: Layout, spare_rows: int | None) -> dict[str | None, Floats]:
    """Each group's lines: the 1-based position of the table's row there, or NaN for a spare line."""
    labels = analysis.table.groups.values if analysis.table.groups else None
    groups = split(labels, np.ones(len(analysis), dtype=bool))
    if labels is not None and None in groups:
        ungrouped, last = groups.pop(None), next(reversed(groups))
        groups[last] = np.concatenate([groups[last], ungrouped])
    spare = np.full(limits.spare_rows(len(analysis), len(groups), layout, spare_rows), np.nan)
    return {name: np.concatenate([rows + 1, spare]) for name, rows in groups.items()}


def model_of(
    analysis: Analysis, layout: Layout, spare_rows: int | None = None, isolation: Floats | None = None
) -> tuple[Model, Floats]:
    """The workbook's model, and which row of the table is on each of its lines."""
    table, bands = analysis.table, arrange(analysis, layout, spare_rows)
    lines = np.arange(1.0, len(analysis) + 1) if layout == "values" else np.concatenate([*bands.values()])
    line_of = line_of_each_row(lines)
    spare_columns = SPARE_COLUMNS if layout == "matrix" else 0
    only_k = analysis.groups[0].fit.ks[0]
    settings = replace(analysis.settings, k=None if table.groups and analysis.settings.k is None else only_k)
    given = settings_given(replace(settings, scale=analysis.scale)) | {
        "points": np.pad(pick(table.points, lines), ((0, 0), (0, spare_columns)), constant_values=np.nan),
        "headers": np.array([*table.measured, *[None] * spare_columns], dtype=object),
        "id_heading": table.ids.name,
        "ids": pick(as_labels(table.ids.values), lines),
        "excuse": pick(by_row(table.gaps, len(analysis)), lines),
        "record_number": line_of + 1.0,
    }
    if table.groups:
        sizes = [len(band) for band in bands.values()]
        names = np.array([*bands], dtype=object)
        labels = np.where(np.isnan(lines), np.repeat(names, sizes), pick(table.groups.values, lines))
        given |= {
            "group": labels,
            "original_group": labels,
            "group_name": names,
            "group_lines": np.array(sizes),
        }
    if layout == "matrix":
        del given["record_number"]
        if isolation is None and len(table.measured) > 1:
            isolation = analysis.gather(lambda group: isolation_scores(group.fit.points))
        given["stored_isolation"] = (
            np.full(len(lines), np.nan) if isolation is None else pick(isolation, lines)
        )
    charted = (
        [table.measured[column] for column in telling_columns(analysis)] if len(table.measured) > 2 else []
    )
    given["chart_across"], given["chart_up"] = charted or (None, None)
    given["original"] = given["points"]
    model = Model(
        layout, given, [replace(group, members=line_of[group.members]) for group in analysis.groups]
    )
    ranked_rows = pick(lines, model.ranked_points)
    told = ranked_rows[: None if layout == "matrix" else TOP_PLACES]
    given["stored_reason"] = pick(reasons(analysis, told[~np.isnan(told)].astype(np.intp) - 1), ranked_rows)
    given["pick"] = explain.entry(model.ranked_points[0], model.labels[model.order[0]])
    return model, lines


def settings_given(settings: Settings) -> dict[str, Any]:
    values = (settings.k or AUTO_K, settings.metric, settings.scale, settings.rule)
    given = {step.name: value for step, value in zip(inputs.SCORING_SETTINGS, values, strict=True)}
    return (
        given
        | {f"original_{name}": value for name, value in given.items()}
        | {"threshold": settings.threshold}
    )


def line_of_each_row(lines: Floats) -> Ints:
    return np.argsort(lines)[: np.count_nonzero(~np.isnan(lines))]


def as_labels(ids: Array) -> Array:
    """Whole numbers stay numbers. Any other id is text, so that formulas join it to a sentence unchanged."""
    return np.array(
        [
            each if type(each) is int and abs(each) < LARGEST_EXACT_INTEGER else label(each)
            for each in ids.tolist()
        ],
        dtype=object,
    )


def by_row(texts: Mapping[int, str], rows: int) -> Array:
    found = np.full(rows, None)
    found[list(texts)] = list(texts.values())
    return found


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
