"""Turn the rows below a grid's header into named columns."""

from itertools import zip_longest

import numpy as np

from lofsheet.errors import InputError
from lofsheet.tables.cells import kind_of
from lofsheet.tables.grid import Body, Grid, Row, cell_text, objects, row_text
from lofsheet.tables.limits import MAX_CELLS, check_extent, check_size
from lofsheet.tables.structure.header import Header, find_header
from lofsheet.tables.structure.headings import column_names
from lofsheet.tables.table import RowNote
from lofsheet.xlsx.extents import Extent


def grid_body(grid: Grid, name: str, has_header: bool | None) -> Body:
    """The table in a grid, with notes on the rows above it."""
    if not any(cell != "" for row in grid.rows for cell in row):
        raise InputError(f"{name} is empty. Check that this is the file, and the sheet, with the data.")
    header = find_header(grid.rows, has_header)
    width = max(map(len, grid.rows[min([header.start, *header.rows]) :]), default=0)
    check_size(name, len(grid.rows), width)
    rows = grid.rows[header.start :]
    check_extent(name, Extent(len(rows), width, sum(map(len, rows))), MAX_CELLS)
    columns = [objects(cells)[1:] for cells in zip_longest([""] * width, *rows, fillvalue="")]
    lines = np.array(grid.lines[header.start :], dtype=np.intp)
    first_cells = columns if grid.read_rest else []
    if grid.read_rest:
        rest = grid.read_rest(columns)
        if isinstance(rest, Grid):
            return grid_body(rest, name, has_header)
        columns, lines = rest[0], np.concatenate([lines, rest[1]])
    indent = [""] if _leaves_out_row_names(grid, header, rows) else []
    written = {i: (indent + grid.rows[i] + [""] * width)[:width] for i in header.rows}
    main = None if header.main is None else written[header.main]
    is_ragged = grid.separator is not None and header.main is not None
    return Body(
        names=column_names(list(written.values()), main, width, grid.left),
        columns=columns,
        lines=lines,
        header=sorted(written.values(), key=lambda row: row is not main),
        left=grid.left,
        separator=grid.separator,
        notes=_notes_above(grid, header),
        remarks=_remarks(main) if has_header is None else [],
        first_cells=first_cells,
        header_width=len(indent) + max(len(grid.rows[i]) for i in header.rows) if is_ragged else None,
    )


def _remarks(header: Row | None) -> list[str]:
    if header is None:
        return ["No header was found, so the first row is data. Use --header if it holds the columns' names."]
    if 2 * list(map(kind_of, header)).count("number") >= len(header):
        return ["The first row of numbers was taken for the columns' names. Use --no-header if it is data."]
    return []


def _leaves_out_row_names(grid: Grid, header: Header, rows: list[Row]) -> bool:
    """Whether the header is a cell short because the rows begin with their names, as R writes them."""
    if grid.separator is None or header.main is None:
        return False
    rows = [row for row in rows[:100] if row]
    if not rows or any(len(row) != len(grid.rows[header.main]) + 1 for row in rows):
        return False
    first = [cell_text(row[0]) for row in rows]
    if not any(row[-1] for row in rows) or len(set(first)) < len(first):
        return False
    # In a comma-separated file, the extra cell is more likely the end of a number with a decimal comma.
    return grid.separator != "," or first == [str(i + 1) for i in range(len(rows))]


def _notes_above(grid: Grid, header: Header) -> list[RowNote]:
    notes = []
    for i, row in enumerate(grid.rows[: header.start]):
        text = row_text(row)
        last = grid.lines[i + 1] - 1 if i + 1 < len(grid.lines) else grid.lines[i]
        notes.append(
            RowNote(grid.lines[i], last, "header" if i in header.rows else "title" if text else "blank", text)
        )
    return notes
