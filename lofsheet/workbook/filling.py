"""Filling a workbook's given cells from an analysis."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from lofsheet.analysis.analysis import Analysis
from lofsheet.analysis.groups import split
from lofsheet.analysis.isolation import isolation_scores
from lofsheet.analysis.reasons import reasons, telling_columns
from lofsheet.arrays import Array, Floats, Ints
from lofsheet.settings import Settings
from lofsheet.wording import label
from lofsheet.workbook import limits
from lofsheet.workbook.model import AUTO_K, TOP_PLACES, Layout, Model, pick
from lofsheet.workbook.steps import explain, health, inputs
from lofsheet.workbook.xlsx.cells import LARGEST_EXACT_INTEGER

SPARE_COLUMNS = 2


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
    settings = replace(settings, rule=analysis.rule, threshold=analysis.threshold)
    given = settings_given(replace(settings, scale=analysis.scale)) | {
        "points": np.pad(pick(table.points, lines), ((0, 0), (0, spare_columns)), constant_values=np.nan),
        "headers": np.array([*table.measured, *[None] * spare_columns], dtype=object),
        "id_heading": table.ids.name,
        "ids": pick(as_labels(table.ids.values), lines),
        "excuse": pick(by_row({**table.filled, **table.gaps}, len(analysis)), lines),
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
    given |= health.fingerprint(table.points) if layout == "values" else {"original": given["points"]}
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
