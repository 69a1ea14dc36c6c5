"""Everything in a workbook except its cells. This is the only module that imports XlsxWriter."""

import datetime as dt
import io
from dataclasses import dataclass
from typing import Any

import numpy as np
import xlsxwriter

from lofsheet.wording import label
from lofsheet.workbook import theme
from lofsheet.workbook.addresses import MOST_COLUMNS, MOST_ROWS, letter
from lofsheet.workbook.formulas import resolve
from lofsheet.workbook.plan import FORMAT_PROPERTY, FORMAT_VERSION, Plan, defined_name
from lofsheet.workbook.sheet import Chart, Placed, Sheet
from lofsheet.workbook.step import Shape, Step
from lofsheet.workbook.xlsx.cells import LONE_SURROGATE, QUOTED, UNWRITABLE

# A fixed date makes the same input give the same bytes.
CREATED = dt.datetime(2000, 1, 1)
WIDEST_PORTRAIT_PAGE, WIDEST_PAGE = 95, 260
"""In characters. A sheet wider than a page prints on several, since it would shrink past reading."""


@dataclass(frozen=True)
class Frame:
    package: io.BytesIO
    styles: dict[str, int]
    """The index that a cell gives for each of the theme's styles."""


def build_frame(plan: Plan) -> Frame:
    package = io.BytesIO()
    book = xlsxwriter.Workbook(
        package, {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    )
    book.set_properties({"title": "Local Outlier Factor", "created": CREATED})
    book.set_size(2400, 1500)
    book.set_custom_property(FORMAT_PROPERTY, FORMAT_VERSION, "number_int")
    for name, value in plan.properties.items():
        book.set_custom_property(name, value, "text")
    pages = {sheet.name: book.add_worksheet(sheet.name) for sheet in plan.sheets}
    formats = register_styles(book, plan, pages[plan.sheets[0].name])
    highlights = {name: book.add_format(look) for name, look in theme.HIGHLIGHTS.items()}
    for sheet in plan.sheets:
        page = pages[sheet.name]
        set_view(page, sheet)
        set_printing(page, sheet)
        add_rules(page, plan, sheet, highlights)
        for chart in sheet.charts:
            options = {"object_position": 3, "description": chart.title}
            page.insert_chart(
                chart.row, chart.column, build_chart(book, plan, chart), {**options, "y_offset": chart.below}
            )
    for scope, name, address in plan.names():
        book.define_name(name if scope is None else f"'{scope}'!{name}", f"={address}")
    book.close()
    return Frame(package, {name: each.xf_index for name, each in formats.items()})


def register_styles(book: Any, plan: Plan, page: Any) -> dict[str, Any]:
    """Only a style that some cell uses is saved, so each gets a stand-in cell, as do the shared strings."""
    formats = {}
    for name, look in theme.CELLS.items():
        number_format = look.get("num_format", "General")
        options = {
            "valign": "top",
            **look,
            "num_format": plan.number_formats.get(number_format, number_format),
        }
        formats[name] = book.add_format(options)
        formats[name + QUOTED] = book.add_format({**options, "quote_prefix": True})
    for column, each in enumerate(formats.values()):
        page.write_string(0, MOST_COLUMNS - 1 - column, "stand-in", each)
    return formats


def set_view(page: Any, sheet: Sheet) -> None:
    page.hide_gridlines(1 if sheet.grid else 2)
    for column, width in sheet.widths.items():
        page.set_column(column, column, width)
    for row, height in sheet.heights.items():
        page.set_row(row, height)
    for (row, column), last in sheet.merged.items():
        page.merge_range(row, column, row, last, "")
    if any(sheet.frozen):
        page.freeze_panes(*sheet.frozen)
    if sheet.filters:
        page.autofilter(*sheet.filters)
    if sheet.hidden:
        page.hide()
    page.ignore_errors({"number_stored_as_text": f"A1:{letter(MOST_COLUMNS - 1)}{MOST_ROWS}"})


def set_printing(page: Any, sheet: Sheet) -> None:
    page.set_margins(0.5, 0.5, 0.6, 0.7)
    page.set_footer("&L&A&RPage &P of &N")
    if sheet.print_to is None:
        return
    page.print_area(0, 0, *sheet.print_to)
    width = sum(sheet.widths.get(column, 9) for column in range(sheet.print_to[1] + 1))
    if width > WIDEST_PORTRAIT_PAGE:
        page.set_landscape()
    page.fit_to_pages(int(width // WIDEST_PAGE) + 1, 0)
    rows, columns = sheet.frozen
    if sheet.header_row is not None:
        page.repeat_rows(sheet.header_row, max(sheet.header_row, rows - 1))
    if columns and width > WIDEST_PAGE:
        page.repeat_columns(0, columns - 1)


def corners(plan: Plan, placed: Placed, through: Placed | None = None) -> tuple[int, int, int, int]:
    last = through or placed
    return placed.top, placed.left, placed.top + plan.size(placed)[0] - 1, last.left + plan.size(last)[1] - 1


def add_rules(page: Any, plan: Plan, sheet: Sheet, looks: dict[str, Any]) -> None:
    for each in sheet.highlights:
        condition = resolve(plan, each.placed, each.condition).text()
        rule = {"type": "formula", "criteria": f"={condition}", "format": looks[each.style]}
        page.conditional_format(*corners(plan, each.placed, each.through), rule)
    for validation in sheet.validations:
        options = dict(validation.options)
        if validation.source:
            options |= {"validate": "list", "source": f"={defined_name(validation.source)}"}
        if "formula" in options:
            options["value"] = "=" + resolve(plan, validation.placed, options.pop("formula")).text()
        page.data_validation(*corners(plan, validation.placed), options)


def build_chart(book: Any, plan: Plan, chart: Chart) -> Any:
    drawn = book.add_chart({"type": "scatter"})
    for series in chart.series:
        data = {
            "categories": chart_source(book, plan, series.x),
            "values": chart_source(book, plan, series.y),
        }
        drawn.add_series({"name": series.name, **data, **theme.SERIES[series.style]})

    def axis(title: str | Step | None) -> dict[str, Any]:
        if title is None:
            return {"visible": False, "major_gridlines": {"visible": False}}
        return {**theme.AXIS, "name": title if isinstance(title, str) else chart_source(book, plan, title)}

    drawn.set_x_axis(axis(chart.x_title) | chart.x_options)
    drawn.set_y_axis(axis(chart.y_title) | chart.y_options)
    drawn.set_title({"name": chart.title, "name_font": theme.CHART_TITLE})
    drawn.set_legend({"position": "bottom", "font": theme.AXIS["num_font"], "none": len(chart.series) == 1})
    drawn.set_size({"width": theme.CHART_WIDTH, "height": chart.height})
    drawn.set_chartarea({"border": {"color": theme.RULE}})
    drawn.show_hidden_data()
    return drawn


def chart_source(book: Any, plan: Plan, step: Step) -> str:
    """A step's address. Its values go into the frame too, where XlsxWriter finds them for the chart's preview."""
    placed = plan.homes[step.name]
    page = book.get_worksheet_by_name(placed.sheet)
    values = plan.values(step)(plan.cells(placed, np.arange(plan.size(placed)[0])))
    for row, value in enumerate(values.tolist(), placed.top):
        if isinstance(value, str):
            page.write_string(
                row, placed.left, LONE_SURROGATE.sub(" ", UNWRITABLE.sub(" ", value))[:255] or " "
            )
        elif label(value):
            page.write_number(row, placed.left, value)
        elif step.shape is Shape.ONE:
            page.write_string(row, placed.left, " ")  # or an empty title would read "Axis Title"
    return f"={plan.address(placed)}"
