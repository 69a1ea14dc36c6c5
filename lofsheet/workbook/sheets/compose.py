"""The furniture that sheets share: a title with its sentence, tables, and strips along the top."""

import math
import textwrap
from collections.abc import Collection, Iterable

import numpy as np

from lofsheet.wording import label
from lofsheet.workbook.model import Model
from lofsheet.workbook.sheet import Highlight, Placed, Sheet
from lofsheet.workbook.step import AnyStep
from lofsheet.workbook.steps import inputs, labels, status

BANNER_ROW, FIRST_ROW = 2, 3
LINE_HEIGHT, MOST_LINES = 15, 8
DEFAULT_WIDTH, CAPTION_WIDTH = 9, 100
PRINTED_SPARE_ROWS = 10
POINT_COLUMNS = (inputs.NUMBER, labels.LABEL)
LEFT_ALIGNED = ("label", "label_soft", "prose", "text", "note", "input_text", "input_prose", "link")


def finish(
    sheet: Sheet, title: str, caption: str, last_row: int, last_column: int, *, banner: bool = True
) -> Sheet:
    """Add the title, the sentence under it and the status line, now that the widths are known."""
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
    sheet.write(row, column, text, style)
    stretch(sheet, row, column, len(text), end)
    return end


def stretch(sheet: Sheet, row: int, column: int, characters: int, through: int) -> None:
    """Merge cells to the right, and make the row tall enough for its text."""
    sheet.merged[row, column] = through
    sheet.heights[row] = text_height(characters, width_of(sheet, column, through))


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


def feature_width(m: Model) -> float:
    words = [word for header in m.inputs.headers for word in label(header).split()]
    return fitting_width(words, 12, 24)


def header_height(titles: Iterable[object], width: float) -> float:
    return (
        LINE_HEIGHT
        * min(MOST_LINES, max(len(textwrap.wrap(label(title), int(width))) for title in titles) or 1)
        + 4
    )


def heading(sheet: Sheet, row: int, column: int, title: str, width: float, style: str) -> None:
    sheet.write(row, column, title, "header_left" if style.split()[0] in LEFT_ALIGNED else "header")
    sheet.widen(column, width)
    sheet.heights[row] = max(sheet.heights.get(row, 0), header_height([title], width))


def table(
    sheet: Sheet,
    row: int,
    column: int,
    steps: Iterable[AnyStep],
    links: Collection[AnyStep] = (),
    height: int | None = None,
) -> int:
    """Steps side by side under their titles. Returns the next free column."""
    for step in steps:
        heading(sheet, row, column, step.title, step.width, step.style)
        linked = step in links
        sheet.place(
            step,
            row + 1,
            column,
            height,
            linked=linked,
            style=step.style.removesuffix("_result") if linked else None,
        )
        column += 1
    return column


def point_table(
    sheet: Sheet, m: Model, row: int, steps: Iterable[AnyStep] = (), links: Collection[AnyStep] = ()
) -> int:
    """A table with a line for each point, whose number and label stay in view."""
    column = table(sheet, row, 0, [*POINT_COLUMNS, *steps], [*POINT_COLUMNS, *links])
    sheet.widths[1] = max(label_width(m), 8)
    sheet.frozen, sheet.header_row = (row + 1, len(POINT_COLUMNS)), row
    sheet.highlights.append(Highlight(sheet.block(inputs.NUMBER), '{label}=""', "faint"))
    return column


def strip(sheet: Sheet, row: int, column: int, step: AnyStep, *, linked: bool = False) -> Placed:
    """A step laid along a row, with its title to the left."""
    sheet.write(row, column - 1, step.title, "strip_title")
    return sheet.place(step, row, column, linked=linked)


def feature_header(sheet: Sheet, m: Model, row: int, column: int) -> None:
    sheet.place(labels.COLUMN_NAME, row, column, linked=True)
    sheet.widen(column, feature_width(m), m.width)
    sheet.heights[row] = max(sheet.heights.get(row, 0), header_height(m.inputs.headers, feature_width(m)))


def printed_lines(m: Model, spare: int = PRINTED_SPARE_ROWS) -> int:
    """The filled lines and a few spare ones. Printing them all would end in empty pages."""
    filled = np.flatnonzero(~np.isnan(m.points).all(axis=1))
    return min(m.length, int(filled[-1]) + 1 + spare) if len(filled) else m.length


def rank_axis(m: Model) -> dict[str, int]:
    """Left to itself, a short axis has ticks at half ranks."""
    return {"min": 0, "major_unit": 1} if m.length <= 20 else {"min": 0}


def highlight_outliers(sheet: Sheet, flag: AnyStep, first: AnyStep, last: AnyStep) -> None:
    sheet.highlights.append(
        Highlight(sheet.block(first), f'{{{flag.name}}}="yes"', "outlier", sheet.block(last))
    )


def whole_k_rule(m: Model) -> dict[str, object]:
    return {
        "validate": "integer",
        "criteria": "between",
        "minimum": 1,
        "maximum": m.length - 1,
        "error_message": "Type a whole number, from 1 up to one less than the number of rows.",
    }
