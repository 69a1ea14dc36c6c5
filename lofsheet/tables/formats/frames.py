"""Take the columns of a data frame, a series or an array."""

from typing import Any

import numpy as np
import pandas as pd

from lofsheet.arrays import Array
from lofsheet.errors import InputError
from lofsheet.tables.grid import Body, cell_text, objects
from lofsheet.tables.limits import check_size
from lofsheet.tables.names import unique_names


def frame_body(source: Any) -> Body:
    """The columns of anything like a frame. An index of the user's own becomes the last of them."""
    frame = _as_pandas(source)
    check_size("The data", *frame.shape)
    is_unnamed = isinstance(frame.columns, pd.RangeIndex) and not hasattr(source, "columns")
    names = [f"x{j + 1}" if is_unnamed else _label(label) for j, label in enumerate(frame.columns)]
    columns = [_cells(cells) for _, cells in frame.items()]
    has_index = has_own_index(frame.index)
    if has_index:
        index_name = _label(tuple(name for name in frame.index.names if name is not None)) or "index"
        names.append(index_name)
        columns.append(_index_cells(frame.index))
    names = unique_names([name or f"Column {j + 1}" for j, name in enumerate(names)])
    lines = np.arange(1, len(frame) + 1)
    index = len(names) - 1 if has_index else None
    categorical = frozenset(j for j, dtype in enumerate(frame.dtypes) if dtype == "category")
    header = [] if is_unnamed else [list(names)]
    return Body(names, columns, lines, header=header, index=index, categorical=categorical)


def has_own_index(index: "pd.Index[Any]") -> bool:
    """Whether the index is anything but the default, which counts the rows from 0."""
    return index.name is not None or not index.equals(pd.RangeIndex(len(index)))


def _as_pandas(source: Any) -> pd.DataFrame:
    if isinstance(source, pd.DataFrame):
        return source
    if isinstance(source, pd.Series):
        return source.to_frame("x1" if source.name is None else source.name)
    if hasattr(source, "to_pydict"):  # An Arrow table.
        return pd.DataFrame(source.to_pydict())
    try:
        if hasattr(source, "columns"):  # Polars and its like, whose own conversion needs pyarrow.
            return pd.DataFrame({name: np.asarray(source[name]) for name in source.columns})
        if isinstance(source, np.ma.MaskedArray | dict | list):
            return pd.DataFrame(source)
        return pd.DataFrame(np.asarray(source))
    except (ValueError, TypeError):
        raise InputError(
            f"This {type(source).__name__} is not a table. Give a path, a data frame, or an array with one "
            "or two dimensions."
        ) from None


def _label(label: object) -> str:
    parts = label if isinstance(label, tuple) else (label,)
    return " ".join(" ".join(map(cell_text, parts)).split())


def _index_cells(index: "pd.Index[Any]") -> Array:
    if isinstance(index, pd.MultiIndex):
        return objects([_label(label) for label in index])
    return _cells(index.to_series())


def _cells(series: "pd.Series[Any]") -> Array:
    if series.dtype.kind in "iu" and not series.hasnans:
        return np.asarray(series.to_numpy())
    if series.dtype.kind == "f":
        return series.to_numpy(dtype=np.float64, na_value=np.nan)
    cells = series.astype(object).to_numpy(na_value="", copy=True)
    if isinstance(series.dtype, pd.PeriodDtype):
        cells = cells.astype(str).astype(object)
    return objects(
        [cell.replace("\0", "").strip() if isinstance(cell, str) else _scalar(cell) for cell in cells]
    )


def _scalar(cell: object) -> object:
    if isinstance(cell, np.bool_):
        return bool(cell)
    return cell if pd.api.types.is_scalar(cell) else str(cell)
