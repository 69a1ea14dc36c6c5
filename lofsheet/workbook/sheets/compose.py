"""Composing a sheet: a title with its sentence, paragraphs, tables, and strips along the top."""

import math
import textwrap
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from lofsheet.tables.table import Column
from lofsheet.wording import label
from lofsheet.workbook import theme
from lofsheet.workbook.model import Model
from lofsheet.workbook.sheet import Placed, Sheet
from lofsheet.workbook.step import AnyStep
from lofsheet.workbook.steps import status

BANNER_ROW = 2
LINE_HEIGHT, MOST_LINES = 15, 8
DEFAULT_WIDTH, CAPTION_WIDTH = 9, 100
SAMPLED_CELLS = 300
LEFT_ALIGNED = ("label", "label_soft", "prose", "text", "note", "input_text", "input_prose", "link")
THRESHOLD_RULE = {
    "validate": "decimal",
    "criteria": ">",
    "value": 0,
    "error_message": "Type a number above 0, such as 1.5.",
}


def finish(
    sheet: Sheet,
    title: str,
    caption: str,
    last_row: int,
    last_column: int | None = None,
    *,
    banner: bool = True,
) -> Sheet:
    """Add the title, the sentence under it and the status line, now that the widths are known.

    It prints as far as `last_row` and `last_column`, which by default is the last that has a width.
    """
    last_column = max(sheet.widths) if last_column is None else last_column
    end = entitle(sheet, title, caption)
    if banner:
        sheet.place(status.BANNER, BANNER_ROW, 0, linked=True)
        sheet.merged[BANNER_ROW, 0] = end
    sheet.print_to = last_row, max(last_column, end)
    return sheet


def entitle(sheet: Sheet, title: str, caption: str, width: int = CAPTION_WIDTH) -> int:
    """The title and the sentence under it. Returns the column that the sentence stretches to."""
    sheet.write(0, 0, title, "title")
    sheet.heights[0] = 24
    return say(sheet, 1, caption, "caption", width)


def say(sheet: Sheet, row: int, text: str, style: str, width: int = CAPTION_WIDTH, column: int = 0) -> int:
    """A paragraph, once the columns have their widths. Returns the column that it stretches to."""
    end = max(column + 1, caption_end(sheet, width))
    paragraph(sheet, row, column, end, text, style)
    return end


def paragraph(sheet: Sheet, row: int, column: int, through: int, text: str, style: str) -> None:
    """A text in merged cells, on a row that is tall enough for it."""
    sheet.write(row, column, text, style)
    sheet.merged[row, column] = through
    sheet.heights[row] = text_height(len(text), width_of(sheet, column, through))


def sentences(*texts: str | None) -> str:
    return " ".join(filter(None, texts))


def free_column(sheet: Sheet) -> int:
    """The first column to the right of everything so far."""
    return max(sheet.widths) + 1


def width_of(sheet: Sheet, first: int, last: int) -> float:
    return sum(sheet.widths.get(column, DEFAULT_WIDTH) for column in range(first, last + 1))


def caption_end(sheet: Sheet, width: int = CAPTION_WIDTH) -> int:
    """The column at which a line of text from the left edge is about as long as is easy to read."""
    return min(range(1, 30), key=lambda last: abs(width_of(sheet, 0, last) - width))


def text_height(characters: int, width: float) -> float:
    return LINE_HEIGHT * min(MOST_LINES, math.ceil(characters / width)) + 2


def fitting_width(values: Iterable[object], least: float, most: float = 40) -> float:
    return min(most, max(least, 3 + max((len(label(value)) for value in values), default=0)))


def label_width(m: Model) -> float:
    return fitting_width(m.inputs.ids[:2000], 8, 45)


def id_width(m: Model) -> float:
    return max(label_width(m), fitting_width([m.inputs.id_heading], 10, 28))


def feature_width(m: Model) -> float:
    words = [word for header in m.inputs.headers for word in label(header).split()]
    return fitting_width(words, 12, 24)


def header_height(titles: Iterable[object], width: float) -> float:
    lines = max(len(textwrap.wrap(label(title), int(width))) for title in titles)
    return LINE_HEIGHT * min(MOST_LINES, lines or 1) + 4


def fit_features(sheet: Sheet, m: Model, row: int, left: int, count: int = 0, margin: int = 0) -> None:
    """Make room for the names of the measured columns, over all of them or over `count` columns."""
    sheet.widen(left, feature_width(m) + margin, count or m.width)
    sheet.heights[row] = max(sheet.heights.get(row, 0), header_height(m.inputs.headers, feature_width(m)))


def heading(sheet: Sheet, row: int, column: int, title: str, width: float, style: str) -> None:
    sheet.write(row, column, title, "header_left" if style.split()[0] in LEFT_ALIGNED else "header")
    sheet.widen(column, width)
    sheet.heights[row] = max(sheet.heights.get(row, 0), header_height([title], width))


def table(
    sheet: Sheet,
    row: int,
    left: int,
    steps: Sequence[AnyStep],
    links: Collection[AnyStep] = (),
    height: int = 0,
) -> int:
    """Steps side by side under their titles, of which `links` are worked out elsewhere. Returns the next column."""
    for column, step in enumerate(steps, left):
        heading(sheet, row, column, step.title, step.width, step.style)
        sheet.place(step, row + 1, column, linked=step in links, height=height)
    return left + len(steps)


def add_filter(sheet: Sheet, row: int, lines: int) -> None:
    """Make the sheet's columns one table to sort and filter, with its headings on `row`."""
    sheet.header_row, sheet.filters = row, (row, 0, row + lines, max(sheet.widths))


def strip(sheet: Sheet, row: int, column: int, step: AnyStep, *, linked: bool = False) -> Placed:
    """A step laid along a row, with its title to the left."""
    sheet.write(row, column - 1, step.title, "strip_title")
    return sheet.place(step, row, column, linked=linked)


def column_look(column: Column, style: str = "cell") -> tuple[str, float]:
    """The style and width that suit one of the user's columns."""
    values = column.values
    ends = [np.fmin.reduce(values), np.fmax.reduce(values)] if values.dtype.kind in "fiu" else []
    sample = [
        value for value in (*values[:: len(values) // SAMPLED_CELLS + 1].tolist(), *ends) if label(value)
    ]
    is_text = 2 * sum(isinstance(value, str) for value in sample) > len(sample)
    shown = [f"{value:,.2f} " if isinstance(value, float) and not is_text else value for value in sample]
    width = max(fitting_width(shown, 10, 60), fitting_width(column.name.split(), 10) + 2)
    return theme.formatted("label" if is_text else style, column.number_format), width


def add_columns(sheet: Sheet, row: int, columns: Sequence[Column], style: str = "cell") -> None:
    """The user's own columns, to the right of everything so far."""
    for left, column in enumerate(columns, free_column(sheet)):
        own_style, width = column_look(column, style)
        heading(sheet, row, left, column.name, width, own_style)
        sheet.write_column(row + 1, left, column.values, own_style)


def highlight_outliers(sheet: Sheet, flag: AnyStep, first: AnyStep, last: AnyStep) -> None:
    sheet.highlight(sheet.block(first), f'{{{flag.name}}}="yes"', "outlier", sheet.block(last))


def whole_k_rule(m: Model) -> dict[str, object]:
    return {
        "validate": "integer",
        "criteria": "between",
        "minimum": 1,
        "maximum": m.length - 1,
        "error_message": "Type a whole number, from 1 up to one less than the number of rows.",
    }
