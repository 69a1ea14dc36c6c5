"""Read the cells of one sheet of an .xlsx, .xlsm, .xls or .ods workbook."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache

import python_calamine as calamine

from lofsheet.errors import InputError, is_panic
from lofsheet.tables import limits
from lofsheet.tables.cells import NO_STORED_VALUE, kind_of
from lofsheet.tables.formats.shown_units import show_several_units, spell_mixed_units
from lofsheet.tables.formats.xls import xls_cell_formats, xls_extents, xls_style_formats
from lofsheet.tables.grid import Grid, Row
from lofsheet.tables.names import find_name
from lofsheet.wording import listing
from lofsheet.xlsx.extents import Extent, OdsScan, whole_rows, xlsx_extent
from lofsheet.xlsx.number_formats import style_formats, xlsx_cell_formats
from lofsheet.xlsx.parts import long_text_characters, sheet_part, uncalculated_cells

_ENOUGH_ROWS = 100


def read_sheet(data: bytes, name: str, kind: limits.Format, wanted: str | None) -> Grid:
    """The sheet named `wanted`, or else the first visible one that holds a table."""
    ods = _check_archive(data, name, kind)
    with _plain_errors(name), calamine.CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
        names = [sheet.name for sheet in sheets]
        visible = [sheet.name for sheet in sheets if sheet.visible == calamine.SheetVisibleEnum.Visible]
        if not names:
            raise InputError(f"{name} has no sheet with cells. Choose another file.")
        candidates = visible or names if wanted is None else [names[find_name(wanted, names, "sheet")]]
        chosen = _first_table(candidates, lambda sheet: _load(book, sheet, data, name, kind))
        title, rows = chosen.name, _rows(chosen, kind)
        position = book.sheet_names.index(title)
    with limits.damage_as_error(name):
        if ods:
            spell_mixed_units(rows, ods.cell_formats(position))
        elif kind == "xlsx":
            with limits.open_archive(data, name) as archive:
                _mark_uncalculated(rows, uncalculated_cells(archive, title))
                formats = style_formats(archive)
                if show_several_units(formats.values()):
                    spell_mixed_units(rows, xlsx_cell_formats(archive, title, formats))
        else:
            xls_formats = xls_style_formats(data)
            if show_several_units(xls_formats.values()):
                spell_mixed_units(rows, xls_cell_formats(data, position, xls_formats))
    others = [sheet for sheet in candidates if sheet != title]
    remarks = [f'The sheet "{title}" was read. Use --sheet for another: {listing(others)}.'] if others else []
    return Grid(rows, range(1, len(rows) + 1), sheet=title, remarks=remarks)


@contextmanager
def _plain_errors(name: str) -> Iterator[None]:
    try:
        yield
    except calamine.PasswordError:
        raise limits.password_error(name) from None
    except BaseException as error:
        if isinstance(error, calamine.CalamineError | OSError) or is_panic(error):
            raise limits.damage_error(name) from None
        raise


def _check_archive(data: bytes, name: str, kind: limits.Format) -> OdsScan | None:
    """Every sheet of an .xls or .ods file is built as soon as the file is opened."""
    sheets: list[Extent] = []
    scan = None
    if kind == "xls":
        with limits.damage_as_error(name):
            sheets = xls_extents(data)
    else:
        with limits.open_archive(data, name) as archive:
            limits.check_unpacking(archive)
            if kind == "ods":
                scan = OdsScan(archive.open("content.xml"))
                sheets = scan.sheets
                limits.check_characters(name, scan.characters, len(data))
    for extent in sheets:
        limits.check_extent(name, extent)
    cells = sum(extent.rows * extent.columns for extent in sheets)
    limits.check_extent(name, Extent(cells, 1, sum(extent.stored for extent in sheets)))
    return scan


def _load(
    book: calamine.CalamineWorkbook, title: str, data: bytes, name: str, kind: limits.Format
) -> calamine.CalamineSheet:
    if kind == "xlsx":
        with limits.open_archive(data, name) as archive:
            limits.check_extent(name, xlsx_extent(whole_rows(archive.open(sheet_part(archive, title)))))
            limits.check_characters(name, long_text_characters(archive, title), len(data))
    return book.get_sheet_by_name(title, load_merged_cells=kind != "ods")


def _first_table(titles: list[str], load: Callable[[str], calamine.CalamineSheet]) -> calamine.CalamineSheet:
    """The first sheet with at least half as many rows of numbers as any other. A cover has only a few."""
    load, sizes = lru_cache(maxsize=1)(load), {}
    for title in titles:
        sizes[title] = sum("number" in map(kind_of, row) for row in load(title).to_python(nrows=_ENOUGH_ROWS))
        if 2 * sizes[title] >= _ENOUGH_ROWS:
            break
    return load(next(title for title, size in sizes.items() if 2 * size >= max(sizes.values())))


def _rows(sheet: calamine.CalamineSheet, kind: limits.Format) -> list[Row]:
    rows: list[Row] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for row in rows:
        row[:] = [
            cell.replace("\0", "").strip()
            if type(cell) is str
            else cell.value
            if type(cell) is calamine.CellError
            else cell
            for cell in row
        ]
    for (top, left), (bottom, right) in (kind != "ods" and sheet.merged_cell_ranges) or []:
        # A label merged down a column belongs to each row. A merged number would be counted twice.
        is_inside = top < len(rows) and left < len(rows[top])
        if left == right and is_inside and kind_of(rows[top][left]) != "number":
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    return rows


def _mark_uncalculated(rows: list[Row], cells: list[tuple[int, int]]) -> None:
    for row, column in cells:
        rows.extend([] for _ in range(row + 1 - len(rows)))
        rows[row].extend([""] * (column + 1 - len(rows[row])))
        rows[row][column] = NO_STORED_VALUE
