"""Read the cells of one sheet of an .xlsx, .xlsm, .xls or .ods workbook."""

import io
import struct
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache

import numpy as np
import olefile
import python_calamine as calamine

from lofsheet.errors import InputError, is_panic
from lofsheet.tables import limits
from lofsheet.tables.cells import NO_STORED_VALUE, kind_of
from lofsheet.tables.grid import Grid, Row
from lofsheet.tables.names import find_name
from lofsheet.tables.spelling import spelling_in
from lofsheet.wording import listing
from lofsheet.xlsx.extents import Extent, OdsScan, whole_rows, xlsx_extent
from lofsheet.xlsx.number_formats import mixed_units, style_formats, unit_of
from lofsheet.xlsx.parts import long_text_characters, sheet_part, uncalculated_cells

_ENOUGH_ROWS = 100
# The kinds of record in an .xls file.
_SHEET_START, _RUN_OF_NUMBERS, _ENCRYPTION = 0x809, 0xBD, 0x2F
_VALUES = {0x6, 0xD6, 0xFD, 0x203, 0x204, 0x205, 0x27E, _RUN_OF_NUMBERS}
_PAIR = struct.Struct("<HH")


def read_sheet(data: bytes, name: str, kind: limits.Format, wanted: str | None) -> Grid:
    """The sheet named `wanted`, or else the first visible one that holds a table."""
    _check_archive(data, name, kind)
    with _plain_errors(name), calamine.CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
        names = [sheet.name for sheet in sheets]
        visible = [sheet.name for sheet in sheets if sheet.visible == calamine.SheetVisibleEnum.Visible]
        if not names:
            raise InputError(f"{name} has no sheet with cells. Choose another file.")
        candidates = visible or names if wanted is None else [names[find_name(wanted, names, "sheet")]]
        chosen = _first_table(candidates, lambda sheet: _load(book, sheet, data, name, kind))
        title, rows = chosen.name, _rows(chosen, kind)
    if kind == "xlsx":
        with limits.open_archive(data, name) as archive:
            _mark_uncalculated(rows, uncalculated_cells(archive, title))
            _spell_mixed_units(rows, archive, title)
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


def _check_archive(data: bytes, name: str, kind: limits.Format) -> None:
    """Every sheet of an .xls or .ods file is built as soon as the file is opened."""
    sheets: list[Extent] = []
    if kind == "xls":
        with limits.damage_as_error(name):
            sheets = _xls_extents(data)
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


def _xls_extents(data: bytes) -> list[Extent]:
    """Each sheet's extent, from the row and column with which the record of every value begins."""
    with olefile.OleFileIO(io.BytesIO(data)) as file:
        records = file.openstream("Workbook" if file.exists("Workbook") else "Book").read()
    sheets, at = [Extent(0, 0, 0)], 0
    while at + 8 <= len(records):
        kind, size = _PAIR.unpack_from(records, at)
        if kind == _ENCRYPTION:
            break
        if kind == _SHEET_START:
            sheets.append(Extent(0, 0, 0))
        elif kind in _VALUES:
            (row, column), (rows, columns, stored) = _PAIR.unpack_from(records, at + 4), sheets[-1]
            count = size // 6 - 1 if kind == _RUN_OF_NUMBERS else 1
            sheets[-1] = Extent(max(rows, row + 1), max(columns, column + count), stored + count)
        at += 4 + size
    return sheets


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


def _spell_mixed_units(rows: list[Row], archive: zipfile.ZipFile, sheet: str) -> None:
    """Where formats show ¥ among $, write each cell's unit into it, as a text file would have it."""
    spellings = {style: spelling_in(f"9.9 {unit_of(code)}") for style, code in style_formats(archive).items()}
    # A percentage is only another way to show the same number.
    units = {style: each.unit for style, each in spellings.items() if each and each.unit not in ("", "%")}
    for row, column, unit in mixed_units(archive, sheet, units):
        if row < len(rows) and column < len(rows[row]) and type(number := rows[row][column]) in (int, float):
            digits = np.format_float_positional(float(number), min_digits=2)
            rows[row][column] = f"{digits}{'0' * (digits[-4] == '.')} {unit}"  # 1.234 could be thousands.
