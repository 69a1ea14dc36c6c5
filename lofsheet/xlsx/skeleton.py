"""Everything in a workbook except its cells. This is the only module that imports XlsxWriter."""

import datetime as dt
import io
from functools import cache
from typing import Any

import xlsxwriter

from lofsheet.wording import label
from lofsheet.xlsx.addresses import MOST_COLUMNS, MOST_ROWS, letter
from lofsheet.xlsx.book import Book, Page, Scatter
from lofsheet.xlsx.cells import LONE_SURROGATE, QUOTED, UNWRITABLE

# A fixed date makes the same input give the same bytes.
CREATED = dt.datetime(2000, 1, 1)
WIDEST_PORTRAIT_PAGE, WIDEST_PAGE = 95, 260
"""In characters. A sheet wider than a page prints on several, since it would shrink past reading."""


def build_skeleton(book: Book) -> tuple[io.BytesIO, dict[str, int]]:
    """A package without the book's cells, and the index that a cell gives for each of its styles."""
    package = io.BytesIO()
    writer = xlsxwriter.Workbook(
        package, {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    )
    writer.set_properties({"title": book.title, "created": CREATED})
    writer.set_size(2400, 1500)
    for name, value in book.properties.items():
        writer.set_custom_property(name, value)
    targets = [writer.add_worksheet(sheet.page.name) for sheet in book.sheets]
    formats = register_styles(writer, book, targets[0])
    if any(source.spills for sheet in book.sheets for source in sheet.sources):
        # One stand-in makes XlsxWriter write the part that marks arrays as dynamic.
        targets[0].write_dynamic_array_formula(1, MOST_COLUMNS - 1, 1, MOST_COLUMNS - 1, "=1")
    for sheet, target in zip(book.sheets, targets, strict=True):
        set_view(target, sheet.page)
        set_printing(target, sheet.page, has_charts=bool(sheet.charts))
        for area, condition, look in sheet.highlights:
            rule = {"type": "formula", "criteria": f"={condition}", "format": writer.add_format(look)}
            target.conditional_format(*area.corners, rule)
        for area, options in sheet.validations:
            target.data_validation(*area.corners, dict(options))
        for chart in sheet.charts:
            target.insert_chart(chart.row, chart.column, build_chart(writer, chart), dict(chart.placement))
    for (scope, name), meaning in book.names.items():
        text = meaning if isinstance(meaning, str) else meaning.address
        writer.define_name(name if scope is None else f"'{scope}'!{name}", f"={text}")
    writer.close()
    return package, {name: each.xf_index for name, each in formats.items()}


def register_styles(writer: Any, book: Book, target: Any) -> dict[str, Any]:
    """Only a style that some cell uses is saved, so each gets a stand-in cell, as do the shared strings."""
    quoted = {name + QUOTED: {**look, "quote_prefix": True} for name, look in book.styles.items()}
    # Of two formats that look alike, XlsxWriter gives only the first an index.
    add_format = cache(lambda look: writer.add_format(dict(look)))
    formats = {name: add_format(frozenset(look.items())) for name, look in {**book.styles, **quoted}.items()}
    for column, each in enumerate(formats.values()):
        target.write_string(0, MOST_COLUMNS - 1 - column, "stand-in", each)
    return formats


def set_view(target: Any, page: Page) -> None:
    target.hide_gridlines(1 if page.grid else 2)
    for column, width in page.widths.items():
        target.set_column(column, column, width or None, None, {"hidden": not width})
    for row, height in page.heights.items():
        target.set_row(row, height)
    for (row, column), last in page.merged.items():
        target.merge_range(row, column, row, last, "")
    if any(page.frozen):
        target.freeze_panes(*page.frozen)
    if page.filters:
        target.autofilter(*page.filters)
    if page.hidden:
        target.hide()
    target.ignore_errors({"number_stored_as_text": f"A1:{letter(MOST_COLUMNS - 1)}{MOST_ROWS}"})


def set_printing(target: Any, page: Page, *, has_charts: bool) -> None:
    target.set_margins(0.5, 0.5, 0.6, 0.7)
    target.set_footer("&L&A&RPage &P of &N")
    if page.print_to is None:
        if has_charts or sum(page.widths.values()) > WIDEST_PAGE / 2:
            target.set_landscape()
        target.fit_to_pages(1, 0)
        target.print_row_col_headers()
        return
    target.print_area(0, 0, *page.print_to)
    width = sum(page.widths.get(column, 9) for column in range(page.print_to[1] + 1))
    if width > WIDEST_PORTRAIT_PAGE:
        target.set_landscape()
    target.fit_to_pages(*((1, 1) if page.one_page else (int(width // WIDEST_PAGE) + 1, 0)))
    rows, columns = page.frozen
    if page.header_row is not None:
        target.repeat_rows(page.header_row, max(page.header_row, rows - 1))
    if columns and width > WIDEST_PAGE:
        target.repeat_columns(0, columns - 1)


def build_chart(writer: Any, chart: Scatter) -> Any:
    drawn = writer.add_chart({"type": "scatter"})
    for series in chart.series:
        drawn.add_series(dict(series))
    for part, options in chart.parts.items():
        getattr(drawn, f"set_{part}")(dict(options))
    drawn.show_hidden_data()
    # XlsxWriter takes a chart's copy of its values from the skeleton's own cells.
    for area, values in chart.previews.items():
        target = writer.get_worksheet_by_name(area.sheet)
        for row, value in enumerate(values.tolist(), area.top):
            if isinstance(value, str):
                text = LONE_SURROGATE.sub(" ", UNWRITABLE.sub(" ", value))
                target.write_string(row, area.left, text[:255] or " ")
            elif label(value):
                target.write_number(row, area.left, value)
    return drawn
