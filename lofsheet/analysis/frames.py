"""Results as pandas data frames."""

import html

import numpy as np
import pandas as pd

from lofsheet.analysis import comparison, export, notes
from lofsheet.analysis.reasons import reasons
from lofsheet.analysis.result import Result
from lofsheet.arrays import Array
from lofsheet.tables.formats.frames import has_own_index


def frame_of(result: Result, computed: export.Columns) -> pd.DataFrame:
    """The user's columns and then `computed`, indexed by id. A user's column gives way if the names clash."""
    table = result.table
    # A frame keeps its index. If that only counts the rows, the ids are a column of its own, which it keeps too.
    is_counting = result.index is not None and not has_own_index(result.index)
    ids = [each for each in table.written if each.name == table.ids.name and is_counting]
    own = {column.name: column.values for column in filter(None, [*ids, table.groups, *table.others])}
    if result.has_columns:
        # Dates and categories are among the others already, as they were written, and a gap stays a gap.
        points = (
            table.points if table.filled_cells is None else np.where(table.filled_cells, np.nan, table.points)
        )
        encoded = {*table.dates, *table.levels}
        own |= {
            name: values for name, values in zip(table.measured, points.T, strict=True) if name not in encoded
        }
    computed = {name: values for name, values in computed.items() if name not in ("row", "id", "group")}
    columns = {f"{name} (data)" if name in computed else name: values for name, values in own.items()}
    frame = pd.DataFrame(columns | {name: with_missing(name, values) for name, values in computed.items()})
    index = pd.Index(table.ids.values.tolist(), name=table.ids.name) if result.index is None else result.index
    return frame.set_axis(index).infer_objects()


def with_missing(name: str, values: Array) -> object:
    if export.COUNTS.fullmatch(name) and not values.all():
        return pd.arrays.IntegerArray(values.astype(np.int64), values == 0)
    return values


def score_frame(result: Result) -> pd.DataFrame:
    steps = {"k_distance": result.k_distance, "mean_reach": result.mean_reach, "lrd": result.lrd}
    return frame_of(result, steps | dict(export.score_columns(result)))


def comparison_frame(result: Result) -> pd.DataFrame:
    scores = comparison.method_scores(result)
    frame = frame_of(result, export.comparison_columns(result, scores))
    frame.attrs["verdict"] = comparison.verdict(result, scores)
    return frame


def top_as_html(result: Result, most: int) -> str:
    top = result.listing_order[:most]
    columns = {
        "rank": with_missing("rank", export.counts(result.ranks[top])),
        "id": result.table.ids.values[top],
        "lof": result.scores[top],
        "outlier": result.outliers[top],
        "reason": reasons(result, top[result.outliers[top]])[top],
    }
    caption = f"{notes.headline(result)} {notes.settings_note(result)}"
    with pd.option_context("display.max_colwidth", None):
        table = pd.DataFrame(columns).to_html(index=False, float_format="{:.4f}".format)
    return f"<p>{html.escape(caption)}</p>{table}"
