"""`Result.score_new`: rows in any form, scored against a result."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from lofsheet.analysis.result import Result
from lofsheet.analysis.scoring import analyze_against, analyze_table
from lofsheet.arrays import Floats
from lofsheet.errors import InputError


def score_new(result: Result, new: Any) -> Floats:
    reference = result.reference or result
    table = reference.table
    if reference is result and result.settings.scale == "auto" and result.groups[0].preparation.is_plain:
        # A small table may need more as a reference than it did for itself.
        reference = analyze_table(table, result.settings, for_new_rows=True)
    if result.read_options and (isinstance(new, str | Path) or hasattr(new, "columns")):
        from lofsheet.analysis.sources import read_like

        return analyze_against(read_like(new, table, replace(result.read_options, id=None)), reference).scores
    if table.groups:
        raise InputError(f"New rows need their {table.groups.name}, so pass a data frame or a file.")
    if table.levels or table.dates:
        raise InputError("New rows need their dates and categories by name, so pass a data frame or a file.")
    if hasattr(new, "columns") and reference.named_columns:
        new = columns_named(new, table.measured)
    return reference.groups[0].reference.score_new(new)


def columns_named(frame: Any, wanted: tuple[str, ...]) -> Floats:
    """In a way that pandas, Polars and Arrow all allow."""
    names = {str(name): name for name in getattr(frame, "column_names", frame.columns)}
    if missing := [name for name in wanted if name not in names]:
        raise InputError(
            f"The new rows have no column {missing[0]!r}. They need the same columns as the table."
        )
    return np.column_stack([np.asarray(frame[names[name]]) for name in wanted])
