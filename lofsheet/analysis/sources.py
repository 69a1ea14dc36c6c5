"""Reading new rows so that they line up with a reference table."""

from dataclasses import replace
from typing import Any

import numpy as np

from lofsheet.arrays import Floats
from lofsheet.errors import InputError
from lofsheet.settings import ReadOptions
from lofsheet.tables.names import find_name, fold
from lofsheet.tables.read import read_table
from lofsheet.tables.table import Table


def read_like(source: Any, reference: Table, options: ReadOptions) -> Table:
    """Read the reference's measured columns from `source`, in the reference's order.

    A category keeps the reference's values, so a new value is 0 in all their columns.
    """
    levels = reference.levels
    columns = dict.fromkeys(levels[name].category if name in levels else name for name in reference.measured)
    try:
        table = read_table(source, replace(options, columns=tuple(columns), exclude=()))
        points = np.column_stack([column_like(table, name, reference) for name in reference.measured])
    except InputError as error:
        raise InputError(f"The new rows need the columns of {reference.source.name}. {error}") from error
    return replace(table, measured=reference.measured, points=points, dates=reference.dates, levels=levels)


def column_like(table: Table, name: str, reference: Table) -> Floats:
    level = reference.levels.get(name)
    wanted = "text" if level else "dates" if name in reference.dates else "numbers"
    column = level.category if level else name
    kinds = {fold(each.category): "text" for each in table.levels.values()}
    found = (kinds | dict.fromkeys(map(fold, table.dates), "dates")).get(fold(column), "numbers")
    if found != wanted:
        raise InputError(f'"{column}" holds {wanted} there, and {found} here.')
    if level and fold(name) not in map(fold, table.measured):
        return np.zeros(len(table.rows))
    return table.points[:, find_name(name, table.measured, "column")]
