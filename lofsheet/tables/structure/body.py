"""Turn the rows below a grid's header into named columns."""

from collections import Counter
from dataclasses import replace
from itertools import zip_longest

import numpy as np

from lofsheet.errors import InputError
from lofsheet.tables.cells import kind_of, usual_kind
from lofsheet.tables.grid import Body, Grid, Row, cell_text, has_content, is_filled, objects, row_note
from lofsheet.tables.limits import MAX_CELLS, check_extent, check_size
from lofsheet.tables.names import fold, unique_names
from lofsheet.tables.structure.header import Header, find_header
from lofsheet.xlsx.addresses import letter
from lofsheet.xlsx.extents import Extent

_TOP_ROWS = 50


def grid_body(grid: Grid, name: str, has_header: bool | None) -> Body:
    """The table in a grid, with notes on the rows above it."""
    if not any(map(has_content, grid.rows)):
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
            return grid_body(replace(rest, remarks=grid.remarks), name, has_header)
        columns, lines = rest[0], np.concatenate([lines, rest[1]])
    indent = [""] if _leaves_out_row_names(grid, header, rows) else []
    written = {i: (indent + grid.rows[i] + [""] * width)[:width] for i in header.rows}
    main = None if header.main is None else written[header.main]
    is_ragged = grid.separator is not None and header.main is not None
    notes = list(grid.notes)
    for i, row in enumerate(grid.rows[: header.start]):
        reason = "header" if i in header.rows else "title" if has_content(row) else "blank"
        notes.append(row_note(grid.lines, i, reason, row))
    return Body(
        names=_column_names(list(written.values()), main, width, grid.left),
        columns=columns,
        lines=lines,
        header=sorted(written.values(), key=lambda row: row is not main),
        left=grid.left,
        separator=grid.separator,
        sheet=grid.sheet,
        notes=notes,
        remarks=[*grid.remarks, *(_remarks(main) if has_header is None else [])],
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


def _column_names(header: list[Row], main: Row | None, width: int, left: int) -> list[str]:
    """A unique name for each column. Other header rows fill in for a name that is blank or repeated."""
    levels = [[" ".join(cell_text(cell).split()) for cell in row] for row in header]
    at = header.index(main) if main is not None else 0
    names = levels[at] if levels else [""] * width
    names = [name or next((level[j] for level in levels if level[j]), "") for j, name in enumerate(names)]
    for level in reversed(levels[:at]):
        counts, group = Counter(map(fold, names)), ""
        for j, name in enumerate(names):
            group = level[j] or group  # A heading merged over several columns is stored in the first.
            if name and counts[fold(name)] > 1 and group != name and len(set(level) - {""}) > 1:
                names[j] = f"{group} {name}".strip()
    return unique_names([name or f"Column {letter(left + j)}" for j, name in enumerate(names)])


def longest_table(body: Body) -> Body:
    """Only the longest of tables that stand side by side. The others' columns stay in their places, empty."""
    if not body.header or body.left is None:
        return body
    names = [fold(str(name)) for name in body.header[0]]
    kinds = [usual_kind(column[:_TOP_ROWS].tolist()) for column in body.columns]
    used = [j for j, name in enumerate(names) if name or kinds[j] != "blank"]
    starts = [j for j in used[1:] if j - 1 not in used or (names[j] and names[j] == names[used[0]])]
    if not starts:
        return body
    heights = [int(np.flatnonzero(is_filled(column)).max(initial=0)) for column in body.columns]
    tables = [range(len(names))]
    for start in starts:
        left, right = range(tables[-1].start, start), range(start, len(names))
        nearest = range(start, min((j for j in starts if j > start), default=len(names)))
        signs = [
            max(heights[j] for j in left) != max(heights[j] for j in nearest),
            any(names[j] and names[j] in names[left.start : start] for j in nearest),
            kinds[start] in ("text", "date"),
        ]
        if sum(signs) > 1 and all("number" in kinds[part.start : part.stop] for part in (left, right)):
            tables[-1:] = [left, right]
    kept = max(tables, key=lambda table: max(heights[j] for j in table))
    if len(tables) == 1:
        return body
    others = " or ".join(
        f"{letter(body.left + each[0])}:{letter(body.left + each[-1])}" for each in tables if each != kept
    )
    blank = objects([""] * len(body.lines))
    columns = [column if j in kept else blank for j, column in enumerate(body.columns)]
    header = [[cell if j in kept else "" for j, cell in enumerate(row)] for row in body.header]
    warning = f"Warning: tables stand side by side, and only the longest was read. For another, use --range {others}."
    return replace(body, columns=columns, header=header, remarks=[*body.remarks, warning])
