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
from lofsheet.tables.columns.carried import cell_values, user_columns
from lofsheet.tables.columns.grouping import group_column
from lofsheet.tables.columns.measures import gather_points, spread_levels
from lofsheet.tables.columns.parsed import ParsedColumn, parse_columns
from lofsheet.tables.columns.roles import assign_roles, column_options
from lofsheet.tables.formats.encoding import to_utf8
from lofsheet.tables.formats.text import text_grid
from lofsheet.tables.grid import Body, Grid, cell_text, crop
from lofsheet.tables.noise import merge_rounding_noise
from lofsheet.tables.own import find_own_data
from lofsheet.tables.structure.beside import longest_table
from lofsheet.tables.structure.body import grid_body
from lofsheet.tables.structure.rows import DataRows
from lofsheet.tables.table import Column, Saved, Source, Table
from lofsheet.xlsx.number_formats import column_formats

_NO_OPTIONS = ReadOptions()


def read_table(source: object, options: ReadOptions = _NO_OPTIONS) -> Table:
    """Read a path, "-" for standard input, a data frame, a series, or an array of one or two dimensions.

    Every row and column is either in the table or in its notes. Input that cannot be read, or that could
    be read in two ways, raises `InputError`.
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
    data, name = _content(path)
    _, grid, _ = _grid(data, name, _NO_OPTIONS, as_words=True)
    rows = [[cell_text(cell) for cell in row] for row in grid.rows]
    return [row for row in rows if any(row) and not row[0].lower().startswith("sep=")]


def _content(path: str | os.PathLike[str]) -> tuple[bytes, str]:
    if os.fspath(path) != "-":
        return limits.read_bytes(path), Path(path).name
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError("Nothing is piped to standard input. Pipe a table in, or name a file.")
    return limits.read_stream(sys.stdin.buffer, "standard input"), "standard input"


def _grid(data: bytes, name: str, options: ReadOptions, *, as_words: bool) -> tuple[str | None, Grid, str]:
    """A file's cells, with the name of the sheet and a remark on what was guessed."""
    kind = limits.file_format(data, name)
    if kind != "other":
        from lofsheet.tables.formats.sheets import read_sheet

        return read_sheet(data, name, kind, options.sheet)
    if options.sheet is not None:
        raise InputError(f"{name} is a text file, which has no sheets. Leave out --sheet.")
    whole = as_words or options.range is not None
    text, remark = to_utf8(data, name, options.encoding)
    return None, text_grid(text, name, options.decimal, whole=whole, spaces=not as_words), remark


def _file_table(path: str | os.PathLike[str], options: ReadOptions) -> Table:
    data, name = _content(path)
    if own := find_own_data(data, name, options):
        sheet: str | None = own.sheet
        body = replace(grid_body(own.grid, name, has_header=True), remarks=own.remarks)
        options, saved = own.with_roles(body, options), own.saved
    else:
        sheet, grid, sheet_remark = _grid(data, name, options, as_words=False)
        grid, outside, range_remark = (grid, [], "") if options.range is None else crop(grid, options.range)
        body, saved = grid_body(grid, name, options.header), Saved()
        if options.range is None and not options.columns:
            body = longest_table(body)
        remarks = [remark for remark in (sheet_remark, range_remark, *body.remarks) if remark]
        body = replace(body, notes=outside + body.notes, remarks=remarks)
        del grid  # a large file's cells would otherwise outlive their use
    if sheet and limits.file_format(data, name) == "xlsx":
        with limits.open_archive(data, name) as archive:
            body = replace(body, formats=column_formats(archive, sheet))
    source = Source(name, hashlib.sha256(data).hexdigest(), sheet)
    del data, own
    return replace(_table(source, body, options), saved=saved)


@np.errstate(over="ignore", invalid="ignore")  # A sum that overflows simply matches no total.
def _table(source: Source, body: Body, options: ReadOptions) -> Table:
    asked, missing = column_options(body.names, options), options.missing or "auto"
    columns = parse_columns(body, options.decimal, asked.columns)
    data_rows = DataRows(body, columns)
    rows = np.flatnonzero(data_rows.is_data)
    if not len(rows) or not columns:
        raise InputError(f"{source.name} has no rows of data. Check that the export is complete.")
    columns = [column.take(rows) for column in columns]
    roles = assign_roles(body, columns, asked, data_rows.balance, source.name)
    points, gaps, filled = gather_points(body, columns, roles.measures, missing)
    names, points, levels = spread_levels(roles.measures, points)
    points = merge_rounding_noise(points)
    groups, ungrouped = group_column(columns, asked.groups)
    for i, cause in ungrouped.items():
        gaps[i] = "; ".join(filter(None, [gaps.get(i), filled.pop(i, None), cause]))
    ids = _ids(body, roles.id, rows)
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
