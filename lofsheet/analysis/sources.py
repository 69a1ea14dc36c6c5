"""Reading new rows so that they line up with a reference table."""

from dataclasses import replace
from typing import Any

import numpy as np

from lofsheet.errors import InputError
from lofsheet.settings import ReadOptions
from lofsheet.tables.names import find_name
from lofsheet.tables.read import read_table
from lofsheet.tables.table import Table


def read_like(source: Any, reference: Table, options: ReadOptions) -> Table:
    """Read the reference's measured columns from `source`, in the reference's order."""
    try:
        table = read_table(source, replace(options, columns=reference.measured, exclude=(), missing="skip"))
    except InputError as error:
        raise InputError(f"The new rows need the columns of {reference.source.name}. {error}") from error
    order = [find_name(name, table.measured, "column") for name in reference.measured]
    table = replace(table, measured=reference.measured, points=table.points[:, order])
    return fill_from(table, reference) if options.missing == "median" else table


def fill_from(table: Table, reference: Table) -> Table:
    """Fill gaps with the reference's medians, so that no new row affects another's score."""
    points, filled = table.points.copy(), {}
    medians: dict[object, Any] = {}
    for row, gap in table.gaps.items():
        group = table.groups.values[row] if table.groups else None
        if group not in medians:
            like = (
                reference.points[reference.groups.values == group] if reference.groups else reference.points
            )
            medians[group] = np.nanmedian(like, axis=0) if len(like) else None
        if medians[group] is not None:
            points[row] = np.where(np.isnan(points[row]), medians[group], points[row])
            filled[row] = f"{gap}, so the reference's median stands in"
    gaps = {row: gap for row, gap in table.gaps.items() if row not in filled}
    return replace(table, points=points, gaps=gaps, filled=filled)
