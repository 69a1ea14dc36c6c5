"""Cells as SpreadsheetML, a batch at a time.

Writing them one call at a time costs XlsxWriter many times what the whole of LOF does. Here each part of a
cell's XML is a column of strings, and one join makes a row.
"""

import datetime as dt
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from itertools import groupby, pairwise
from operator import itemgetter

import numpy as np

from lofsheet.arrays import Array, Ints
from lofsheet.wording import INFINITE, label
from lofsheet.workbook.addresses import column_letters, row_numbers

NAMESPACE = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
NOT_AVAILABLE = "#N/A"
LONGEST_TEXT = 32_767
LARGEST_EXACT_INTEGER = 10**15
DAY_ZERO, FIRST_TRUE_DATE = dt.datetime(1899, 12, 30), dt.datetime(1900, 3, 1)
# What XML cannot hold is spelled _xHHHH_, so text that already looks like that needs its underscore spelled too.
UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
LONE_SURROGATE = re.compile("[\ud800-\udfff]")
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
    for_chart: bool = False


def xml_text(text: str) -> str:
    if len(text) > LONGEST_TEXT // 2:  # the limit counts UTF-16 units
        text = text.encode("utf-16-le", "replace")[: 2 * LONGEST_TEXT].decode("utf-16-le", "ignore")
    text = UNWRITABLE.sub(lambda match: f"_x{ord(match[0]):04X}_", LONE_SURROGATE.sub("\ufffd", text))
    return escape(text, quote=False)


def is_blank(values: Array) -> Array:
    if values.dtype.kind in "OU":
        return np.array(
            [value is None or value == "" or value != value for value in values.tolist()], dtype=bool
        )
    return np.isnan(values)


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
            xml.append(
                f'<row r="{row + 1}" ht="{height}" customHeight="1">' if height else f'<row r="{row + 1}">'
            )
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
        flat: list[str] = [""] * (len(parts) * len(cells.row))
        for index, part in enumerate(parts):
            flat[index :: len(parts)] = [part] * len(cells.row) if isinstance(part, str) else part.tolist()
        starts = np.flatnonzero(np.diff(cells.row, prepend=-1))
        edges = [*(starts * len(parts)).tolist(), len(flat)]
        texts = ["".join(flat[start:stop]) for start, stop in pairwise(edges)]
        return zip(cells.row[starts].tolist(), cells.column[starts].tolist(), texts, strict=True)

    def _parts(self, cells: Cells) -> list[str | Array]:
        address = [column_letters(cells.column), row_numbers(cells.row)]
        attributes, value = self._values(cells)
        if cells.formula is None:
            return ['<c r="', *address, attributes, value, "</c>"]
        opening = ['<f t="array" ref="', *address, '">'] if cells.array else ["<f>"]
        formula = [escape(part, quote=False) if isinstance(part, str) else part for part in cells.formula]
        return ['<c r="', *address, attributes, *opening, *formula, "</f>", value, "</c>"]

    def _values(self, cells: Cells) -> tuple[Array, Array]:
        """Each cell's attributes, and its value element."""
        attributes = np.empty(len(cells.row), dtype=object)
        values = np.empty(len(cells.row), dtype=object)
        if cells.values.dtype.kind in "fiub":
            # Distances repeat across the diagonal, and flags and blanks repeat everywhere.
            distinct, position = np.unique(cells.values.astype(float), return_inverse=True)
            attributes = np.full(len(distinct), self._attributes(cells.style), dtype=object)
            values = np.array([f"<v>{number!r}</v>" for number in distinct.tolist()], dtype=object)
            for index in np.flatnonzero(~np.isfinite(distinct) | (distinct == np.floor(distinct))).tolist():
                attributes[index], values[index] = self._value(cells, distinct[index].item())
            return attributes[position], values[position]
        for index, value in enumerate(cells.values.tolist()):
            attributes[index], values[index] = self._value(cells, value)
        return attributes, values

    def _attributes(self, style: str, kind: str = "") -> str:
        return f'" s="{self._styles[style]}" t="{kind}">' if kind else f'" s="{self._styles[style]}">'

    def _value(self, cells: Cells, value: object) -> tuple[str, str]:
        style = cells.style
        if isinstance(value, np.generic):
            value = value.item()
        if value is None or value == "" or value != value:
            if cells.formula is None:
                return self._attributes(style), ""
            return self._text(cells, "")
        if isinstance(value, bool):
            return self._attributes(style, "b"), f"<v>{value:d}</v>"
        if isinstance(value, float) and math.isinf(value):
            return self._text(cells, INFINITE if value > 0 else f"-{INFINITE}")
        if isinstance(value, float) or (isinstance(value, int) and abs(value) < LARGEST_EXACT_INTEGER):
            return self._attributes(style), f"<v>{repr(value).removesuffix('.0')}</v>"
        if isinstance(value, dt.date) and (days := serial_date(value)) is not None:
            return self._attributes("datetime" if days % 1 else "date"), f"<v>{days!r}</v>"
        return self._text(cells, label(value))

    def _text(self, cells: Cells, text: str) -> tuple[str, str]:
        if cells.formula is None:
            style = cells.style + QUOTED if text[0] in "=+-@'" else cells.style
            element = self._strings.setdefault(text, f"<v>{len(self._strings)}</v>")
            return self._attributes(style, "s"), element
        if cells.for_chart and not text:
            return self._attributes(cells.style, "e"), f"<v>{NOT_AVAILABLE}</v>"
        return self._attributes(cells.style, "str"), f"<v>{xml_text(text)}</v>"


def serial_date(value: dt.date) -> float | None:
    """A date as Excel counts it, or None for one that it cannot hold truly: too early, or in a time zone."""
    moment = value if isinstance(value, dt.datetime) else dt.datetime.combine(value, dt.time())
    if moment.tzinfo is not None or moment < FIRST_TRUE_DATE:
        return None
    return (moment.toordinal() - DAY_ZERO.toordinal()) + (
        moment.hour * 3600 + moment.minute * 60 + moment.second + moment.microsecond / 1e6
    ) / 86_400
