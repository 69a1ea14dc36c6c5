"""Results as pandas data frames."""

import html

import numpy as np
import pandas as pd

from lofsheet.analysis import notes, report
from lofsheet.analysis.analysis import Analysis
from lofsheet.analysis.reasons import reasons
from lofsheet.arrays import Array


def frame_of(analysis: Analysis, results: report.Columns) -> pd.DataFrame:
    """The user's columns and then `results`, indexed by id. A user's column gives way if the names clash."""
    table = analysis.table
    ids = [each for each in table.written if each.name == table.ids.name and analysis.index is not None]
    own = {column.name: column.values for column in filter(None, [*ids, table.groups, *table.others])}
    if analysis.has_columns:
        # Dates and categories are among the others already, as they were written, and a gap stays a gap.
        points = (
            table.points if table.filled_cells is None else np.where(table.filled_cells, np.nan, table.points)
        )
        encoded = {*table.dates, *table.levels}
        own |= {
            name: values for name, values in zip(table.measured, points.T, strict=True) if name not in encoded
        }
    results = {name: values for name, values in results.items() if name not in ("row", "id", "group")}
    columns = {f"{name} (data)" if name in results else name: values for name, values in own.items()}
    frame = pd.DataFrame(columns | {name: with_missing(name, values) for name, values in results.items()})
    index = (
        pd.Index(table.ids.values.tolist(), name=table.ids.name) if analysis.index is None else analysis.index
    )
    return frame.set_axis(index).infer_objects()


def with_missing(name: str, values: Array) -> object:
    if report.COUNTS.fullmatch(name) and not values.all():
        return pd.arrays.IntegerArray(values.astype(np.int64), values == 0)
    return values


def score_frame(analysis: Analysis) -> pd.DataFrame:
    steps = {
        "k_distance": analysis.step(lambda steps: steps.k_distance),
        "mean_reach": analysis.step(lambda steps: steps.mean_reach),
        "lrd": analysis.step(lambda steps: steps.lrd),
    }
    return frame_of(analysis, steps | dict(report.score_columns(analysis)))


def top_as_html(analysis: Analysis, most: int) -> str:
    top = analysis.listed[:most]
    columns = {
        "rank": with_missing("rank", report.counts(analysis.ranks[top])),
        "id": analysis.table.ids.values[top],
        "lof": analysis.scores[top],
        "outlier": analysis.flags[top],
        "reason": reasons(analysis, top[analysis.flags[top]])[top],
    }
    caption = f"{notes.headline(analysis)} {notes.settings_note(analysis)}"
    with pd.option_context("display.max_colwidth", None):
        table = pd.DataFrame(columns).to_html(index=False, float_format="{:.4f}".format)
    return f"<p>{html.escape(caption)}</p>{table}"
