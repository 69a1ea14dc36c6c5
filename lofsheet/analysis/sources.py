"""From a source to its result, with new rows lined up with a reference table if there is one."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from lofsheet.analysis.result import Result
from lofsheet.analysis.scoring import analyze_against, analyze_table, empty_columns
from lofsheet.arrays import Floats
from lofsheet.errors import InputError
from lofsheet.settings import ReadOptions, settings_from
from lofsheet.tables.columns.grouping import group_parts
from lofsheet.tables.columns.measures import BLANK
from lofsheet.tables.names import find_name, fold
from lofsheet.tables.read import read_table
from lofsheet.tables.readback.workbook import is_own_workbook
from lofsheet.tables.spelling import is_money
from lofsheet.tables.table import Column, Table
from lofsheet.xlsx.number_formats import unit_of


def read_tables(source: Any, options: ReadOptions, reference: Any = None) -> tuple[Table, Table | None]:
    """A table, and the one to score it against: the `reference`, or else any that a report has kept."""
    # The sheet and the range say where to find the new rows.
    elsewhere = replace(options, sheet=None, range=None)
    if reference is not None and not is_own_workbook(source):
        fixed = read_table(reference, elsewhere)
        return read_like(source, fixed, options), fixed
    table = read_table(source, options)
    if reference is None and table.saved.reference:
        sheet, cells = table.saved.reference
        reference, elsewhere = source, replace(options, sheet=sheet, range=cells, header=True, id=None)
    if reference is None:
        return table, None
    fixed = read_table(reference, with_roles_of(table, elsewhere))
    return lined_up(table, fixed), fixed


def analyze_tables(table: Table, reference: Table | None, asked: Mapping[str, Any]) -> Result:
    settings = settings_from(asked, table.saved.settings or (reference or table).saved.settings)
    return (
        analyze_against(table, analyze_table(reference, settings, for_new_rows=True))
        if reference
        else analyze_table(table, settings)
    )


def with_roles_of(table: Table, options: ReadOptions) -> ReadOptions:
    """Options that measure and group another table as this one is."""
    columns = dict.fromkeys(map(table.source_of, table.measured))
    groups = (
        group_parts(table.groups.name, [column.name for column in table.columns]) if table.groups else None
    )
    return replace(options, columns=tuple(columns), exclude=(), group_by=groups, missing=table.missing)


def read_like(source: Any, reference: Table, options: ReadOptions) -> Table:
    """Read the reference's measured columns from `source`."""
    try:
        table = read_table(source, with_roles_of(reference, options))
    except InputError as error:
        raise InputError(f"The new rows need the columns of {reference.source.name}. {error}") from error
    return lined_up(table, reference)


def lined_up(table: Table, reference: Table) -> Table:
    """In the reference's order of columns. A category keeps the reference's values, so a new one is 0 in all."""
    empty = empty_columns(table)
    try:
        points = np.column_stack([column_like(table, name, reference, empty) for name in reference.measured])
    except InputError as error:
        raise InputError(f"The new rows need the columns of {reference.source.name}. {error}") from error
    theirs = {fold(column.name): column for column in reference.columns}
    measured = {fold(reference.source_of(name)) for name in reference.measured}
    written = [
        replace(each, name=theirs[fold(each.name)].name) if fold(each.name) in measured else each
        for each in table.written
    ]
    with_values = measured - empty  # Gaps have no unit.
    for column in (each for each in written if fold(each.name) in with_values):
        check_units(column, theirs[fold(column.name)], reference.source.name)
    return replace(
        table,
        measured=reference.measured,
        points=points,
        dates=reference.dates,
        levels=reference.levels,
        written=tuple(written),
    )


def check_units(new: Column, old: Column, where: str) -> None:
    """A currency may be left off one of the two, as may a unit that the heading gives."""
    units = [unit_of(each.number_format) for each in (new, old)]
    if fold(units[0]) == fold(units[1]):
        return
    if not all(units) and (
        is_money(max(units)) or fold(max(units)) in re.findall(r"[^\W_]+|%", fold(new.name))
    ):
        return
    ours, theirs = (f"in {unit}" if unit else "without a unit" for unit in units)
    raise InputError(f'"{new.name}" is {ours} here, and {theirs} in {where}. Write both in the same unit.')


def column_like(table: Table, name: str, reference: Table, empty: set[str]) -> Floats:
    level = reference.levels.get(name)
    wanted = "text" if level else "dates" if name in reference.dates else "numbers"
    column = level.category if level else name
    if fold(column) in empty:
        return np.full(len(table.rows), float(level.value == BLANK) if level else np.nan)
    kinds = {fold(each.category): "text" for each in table.levels.values()}
    found = (kinds | dict.fromkeys(map(fold, table.dates), "dates")).get(fold(column), "numbers")
    if found != wanted:
        raise InputError(f'"{column}" holds {wanted} there, and {found} here.')
    if level and fold(name) not in map(fold, table.measured):
        return np.zeros(len(table.rows))
    return table.points[:, find_name(name, table.measured, "column")]
