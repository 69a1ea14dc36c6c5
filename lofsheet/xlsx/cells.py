"""Cells as SpreadsheetML, a batch at a time.

Writing them one call at a time costs XlsxWriter many times what the whole of LOF does. Here each part of a
cell's XML is a column of strings, and one join makes a row.
"""

import datetime as dt
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from itertools import groupby, pairwise
from operator import itemgetter
from typing import Any

import numpy as np

from lofsheet.arrays import Array, Floats, Ints
from lofsheet.wording import DAY_ZERO, INFINITE, label
from lofsheet.xlsx.addresses import Area, column_letters, row_numbers

NAMESPACE = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
NOT_AVAILABLE = "#N/A"
LONGEST_TEXT = 32_767
LARGEST_EXACT_INTEGER = 10**15
FIRST_TRUE_DATE = dt.datetime(1900, 3, 1)
# What XML cannot hold is spelled _xHHHH_, so text that already looks like that needs its underscore spelled too.
UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
LONE_SURROGATE = re.compile("[\ud800-\udfff]")
FORMATTED = " as "
"""In a style's name, before a number format of the user's own."""
QUOTED = "'"
"""The suffix of a style's twin that keeps text from becoming a formula when the cell is edited."""


@dataclass(frozen=True)
class Cells:
    """Some cells of one block, row by row."""

    row: Ints
    column: Ints
    values: Array
    style: str
    formula: Sequence[str | Array] | None = None
    array: bool = False
    blank: str = ""
    """What the formula gives where it has no value."""
    spill: tuple[Area, str] | None = None
    """The area that one formula fills from its first cell, and that formula."""


def xml_text(text: str) -> str:
    if text.isalnum() and len(text) < LONGEST_TEXT // 2:
        return text
    if len(text) > LONGEST_TEXT // 2:  # the limit counts UTF-16 units
        text = text.encode("utf-16-le", "replace")[: 2 * LONGEST_TEXT].decode("utf-16-le", "ignore")
    text = UNWRITABLE.sub(lambda match: f"_x{ord(match[0]):04X}_", LONE_SURROGATE.sub("\ufffd", text))
    return escape(text, quote=False)


class CellWriter:
    """Turns cells into XML, gathering the workbook's shared strings as it goes."""

    def __init__(self, styles: Mapping[str, int]) -> None:
        self._styles = styles
        self._strings: dict[str, str] = {}

    def rows(self, batch: Sequence[Cells], heights: Mapping[int, float], default_height: float | None) -> str:
        runs = sorted(run for cells in batch if len(cells.row) for run in self._runs(cells))
        xml = []
        for row, in_row in groupby(runs, itemgetter(0)):
            height = heights.get(row, default_height)
            fixed = f' ht="{height}" customHeight="1"' if height else ""
            xml.append(f'<row r="{row + 1}"{fixed}>')
            xml += map(itemgetter(2), in_row)
            xml.append("</row>")
        return "".join(xml)

    def shared_strings(self) -> Iterator[str]:
        yield f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n<sst xmlns="{NAMESPACE}">'
        yield "".join(f'<si><t xml:space="preserve">{xml_text(text)}</t></si>' for text in self._strings)
        yield "</sst>"

    def _runs(self, cells: Cells) -> Iterator[tuple[int, int, str]]:
        """The row, first column and XML of each row's cells."""
        parts = self._parts(cells)
        flat = [part if isinstance(part, str) else "" for part in parts] * len(cells.row)
        for index, part in enumerate(parts):
            if not isinstance(part, str):
                flat[index :: len(parts)] = part.tolist()
        starts = np.flatnonzero(np.diff(cells.row, prepend=-1))
        edges = [*(starts * len(parts)).tolist(), len(flat)]
        texts = ["".join(flat[start:stop]) for start, stop in pairwise(edges)]
        return zip(cells.row[starts].tolist(), cells.column[starts].tolist(), texts, strict=True)

    def _parts(self, cells: Cells) -> list[str | Array]:
        address = [column_letters(cells.column), row_numbers(cells.row)]
        attributes, value = self._values(cells)
        if cells.spill:
            area, text = cells.spill
            first = (cells.row == area.top) & (cells.column == area.left)
            attributes[first] += f'<f t="array" ref="{area.local()}">{escape(text, quote=False)}</f>'
            attributes[first] = '" cm="1' + attributes[first]  # the skeleton's mark for a dynamic array
        if cells.formula is None:
            return ['<c r="', *address, attributes, value, "</c>"]
        opening = ['<f t="array" ref="', *address, '">'] if cells.array else ["<f>"]
        formula = [escape(part, quote=False) if isinstance(part, str) else part for part in cells.formula]
        return ['<c r="', *address, attributes, *opening, *formula, "</f>", value, "</c>"]

    def _values(self, cells: Cells) -> tuple[Array, Array]:
        """Each cell's attributes, and its value element. A value that repeats is spelled once."""
        values = cells.values
        if values.dtype.kind in "fiub" or all_plain_numbers(values.tolist()):
            distinct, position = np.unique(values.astype(float), return_inverse=True)
            attributes, elements = self._numbers(cells, distinct)
            return attributes[position], elements[position]
        texts: dict[str, tuple[str, str]] = {}
        spelled = [
            texts.get(value) or texts.setdefault(value, self._text(cells, value))
            if type(value) is str
            else self._value(cells, value)
            for value in values.tolist()
        ]
        attributes, elements = np.array(spelled, dtype=object).T
        return attributes, elements

    def _numbers(self, cells: Cells, numbers: Floats) -> tuple[Array, Array]:
        attributes = np.full(len(numbers), self._attributes(cells.style), dtype=object)
        elements = np.empty(len(numbers), dtype=object)
        finite = np.isfinite(numbers)
        whole = (numbers == np.floor(numbers)) & (np.abs(numbers) < LARGEST_EXACT_INTEGER)
        elements[whole] = [f"<v>{number}</v>" for number in numbers[whole].astype(np.int64).tolist()]
        elements[finite & ~whole] = [f"<v>{number!r}</v>" for number in numbers[finite & ~whole].tolist()]
        for index in np.flatnonzero(~finite):
            text = "" if np.isnan(numbers[index]) else "-" * bool(numbers[index] < 0) + INFINITE
            attributes[index], elements[index] = self._text(cells, text)
        return attributes, elements

    def _value(self, cells: Cells, value: object) -> tuple[str, str]:
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, bool):
            return self._attributes(cells.style, "b"), f"<v>{value:d}</v>"
        if value is not None and all_plain_numbers([value]):
            attributes, elements = self._numbers(cells, np.array([value], dtype=float))
            return attributes[0], elements[0]
        is_formatted = FORMATTED in cells.style
        if isinstance(value, dt.date) and value == value and (days := serial_date(value)) is not None:
            style = cells.style if is_formatted else "datetime" if days % 1 else "date"
            return self._attributes(style), f"<v>{days!r}</v>"
        if is_formatted and isinstance(value, dt.time):
            return self._value(cells, dt.datetime.combine(DAY_ZERO, value) - DAY_ZERO)
        if is_formatted and isinstance(value, dt.timedelta):
            return self._attributes(cells.style), f"<v>{value / dt.timedelta(days=1)!r}</v>"
        return self._text(cells, label(value))

    def _text(self, cells: Cells, text: str) -> tuple[str, str]:
        if cells.formula is not None and cells.blank == NOT_AVAILABLE and not text:
            return self._attributes(cells.style, "e"), f"<v>{NOT_AVAILABLE}</v>"
        if cells.formula is not None:
            return self._attributes(cells.style, "str"), f"<v>{xml_text(text or cells.blank)}</v>"
        if not text:
            return self._attributes(cells.style), ""
        style = cells.style + QUOTED if text[0] in "=+-@'" else cells.style
        return self._attributes(style, "s"), self._strings.setdefault(text, f"<v>{len(self._strings)}</v>")

    def _attributes(self, style: str, kind: str = "") -> str:
        return f'" s="{self._styles[style]}" t="{kind}">' if kind else f'" s="{self._styles[style]}">'


def all_plain_numbers(values: list[Any]) -> bool:
    """Whether these are blanks and numbers only. A longer whole number is a code, whose digits must be kept."""
    kinds = set(map(type, values))
    return kinds <= {float, int, type(None)} and (
        int not in kinds or all(abs(value) < LARGEST_EXACT_INTEGER for value in values if type(value) is int)
    )


def serial_date(value: dt.date) -> float | None:
    """A date as Excel counts it, or None for one that it cannot hold truly: too early, or in a time zone."""
    moment = value if isinstance(value, dt.datetime) else dt.datetime.combine(value, dt.time())
    if moment.tzinfo is not None or moment < FIRST_TRUE_DATE:
        return None
    seconds = moment.hour * 3600 + moment.minute * 60 + moment.second + moment.microsecond / 1e6
    return (moment.toordinal() - DAY_ZERO.toordinal()) + seconds / 86_400
