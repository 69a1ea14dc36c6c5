"""Read a file, standard input, a data frame or an array as a `Table`."""

import hashlib
import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import get_args

import numpy as np

from lofsheet.arrays import Ints
from lofsheet.core.checks import check_option
from lofsheet.errors import InputError
from lofsheet.settings import Missing, ReadOptions
from lofsheet.tables import limits
from lofsheet.tables.columns.grouping import group_column
from lofsheet.tables.columns.measures import gather_points, spread_levels
from lofsheet.tables.columns.parsed import ParsedColumn, parse_columns
from lofsheet.tables.columns.roles import assign_roles, column_options
from lofsheet.tables.columns.user_columns import cell_values, user_columns
from lofsheet.tables.formats.text import text_grid
from lofsheet.tables.grid import Body, Grid, cell_text, crop
from lofsheet.tables.noise import merge_rounding_noise
from lofsheet.tables.readback.workbook import read_back
from lofsheet.tables.structure.body import grid_body, longest_table
from lofsheet.tables.structure.rows import DataRows
from lofsheet.tables.table import Column, SavedSettings, Source, Table
from lofsheet.xlsx.number_formats import column_formats

_NO_OPTIONS = ReadOptions()


def read_table(source: object, options: ReadOptions = _NO_OPTIONS) -> Table:
    """Read a path, "-" for standard input, a data frame, a series, or an array of one or two dimensions.

    Every row and column is either in the table or in its notes. Input that cannot be read, or that could
    be read in two ways, raises `InputError`.

    >>> table = read_table({"Payee": ["Rail", "Inn", "Cab"], "Amount": ["$1,200.50", "$80.00", "n/a"]})
    >>> table.measured, table.points.tolist(), table.gaps
    (('Amount',), [[1200.5], [80.0], [nan]], {2: 'Amount is "n/a", not a number (row 3)'})
    """
    check_option("missing", options.missing or "auto", get_args(Missing))
    if isinstance(source, str | os.PathLike):
        return _file_table(source, options)
    from lofsheet.tables.formats.frames import frame_body

    if options.sheet is not None or options.range is not None:
        raise InputError("A sheet or a range can be chosen only in a file. Slice the data instead.")
    is_frame = hasattr(source, "columns")
    return _table(Source("data frame" if is_frame else "data"), frame_body(source), options)


def read_text_rows(path: str | os.PathLike[str]) -> list[list[str]]:
    """The rows of a small file that hold anything, as text. Spaces never divide cells."""
    grid = _grid(*_content(path), _NO_OPTIONS, as_words=True)
    rows = [[cell_text(cell) for cell in row] for row in grid.rows]
    return [row for row in rows if any(row) and not row[0].lower().startswith("sep=")]


def _content(path: str | os.PathLike[str]) -> tuple[bytes, str]:
    if os.fspath(path) != "-":
        return limits.read_bytes(path), Path(path).name
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError("Nothing is piped to standard input. Pipe a table in, or name a file.")
    return limits.read_stream(sys.stdin.buffer, "standard input"), "standard input"


def _grid(data: bytes, name: str, options: ReadOptions, *, as_words: bool = False) -> Grid:
    kind = limits.file_format(data, name)
    if kind != "other":
        from lofsheet.tables.formats.sheets import read_sheet

        return read_sheet(data, name, kind, options.sheet)
    if options.sheet is not None:
        raise InputError(f"{name} is a text file, which has no sheets. Leave out --sheet.")
    return text_grid(data, name, options, as_words=as_words)


def _body(data: bytes, name: str, options: ReadOptions) -> Body:
    grid = _grid(data, name, options)
    if options.range is not None:
        return grid_body(crop(grid, options.range), name, options.header)
    body = grid_body(grid, name, options.header)
    return body if options.columns else longest_table(body)


def _file_table(path: str | os.PathLike[str], options: ReadOptions) -> Table:
    data, name = _content(path)
    own = read_back(data, name, options)
    body, options, saved = own or (_body(data, name, options), options, SavedSettings())
    if body.sheet and limits.file_format(data, name) == "xlsx":
        with limits.open_archive(data, name) as archive:
            body = replace(body, formats=column_formats(archive, body.sheet))
    source = Source(name, hashlib.sha256(data).hexdigest(), body.sheet)
    del data  # A large file's bytes would otherwise outlive their use.
    return replace(_table(source, body, options), saved=saved)


@np.errstate(over="ignore", invalid="ignore")  # A sum that overflows simply matches no total.
def _table(source: Source, body: Body, options: ReadOptions) -> Table:
    asked, missing = column_options(body.names, options), options.missing or "auto"
    columns = parse_columns(body, options.decimal, asked.columns)
    data_rows = DataRows(body, columns)
    rows = np.flatnonzero(data_rows.is_data)
    if not len(rows) or not columns:
        raise InputError(f"{source.name} has no rows of data. Check that the export is complete.")
    columns = [column.take(data_rows.is_data) for column in columns]
    roles = assign_roles(body, columns, asked, data_rows.balance, source.name)
    points, gaps, filled = gather_points(body, columns, roles.measures, missing)
    names, points, levels = spread_levels(roles.measures, points)
    points = merge_rounding_noise(points)
    groups, ungrouped = group_column(columns, asked.groups)
    for i, cause in ungrouped.items():
        gaps[i] = "; ".join(filter(None, [gaps.get(i), filled.pop(i, None), cause]))
    ids = _ids(body, roles.id, rows)
    # The ids, and a column that is the group just as it stands, are shown as they are used.
    labels = {roles.id: ids.values} if roles.id else {}
    if groups and [key.part for key in asked.groups] == [None]:
        labels[columns[asked.groups[0].column]] = groups.values
    written, others = user_columns(columns, roles.measures, dict(zip(names, points.T, strict=True)), labels)
    return Table(
        source=source,
        rows=body.lines[rows],
        ids=ids,
        measured=names,
        points=points,
        groups=groups,
        others=others,
        gaps=dict(sorted(gaps.items())),
        filled=filled,
        column_notes=roles.notes,
        row_notes=data_rows.notes(),
        remarks=(*body.remarks, *roles.remarks, *data_rows.warnings),
        missing=missing,
        written=written,
        dates=frozenset(each.name for each in roles.measures if each.holds == "dates"),
        levels=levels,
    )


def _ids(body: Body, column: ParsedColumn | None, rows: Ints) -> Column:
    if column is None:
        return Column("row", body.lines[rows]) if body.is_file else Column("index", rows)
    return Column(column.name, column.cells.copy() if column.position == body.index else cell_values(column))
