"""How far a sheet's values reach, found without building the sheet.

Calamine allocates the whole rectangle around the values, and a failed allocation ends the process.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import product
from string import ascii_uppercase, digits
from typing import IO, NamedTuple
from xml.parsers import expat

from lofsheet.xlsx.addresses import column_position

_DIMENSION = re.compile(rb"""dimension ref=["'][^"':]*:([A-Z]{1,7})(\d{1,12})""")
# A cell that closes itself holds only formatting, and is skipped.
_CELL = re.compile(rb"""[<:]c\s(?:[^<>]*?\s)??r\s*=\s*["']([A-Za-z]{1,7}\d{1,12})[^<>]*+(?<!/)>""")
_UNPLACED_CELL = re.compile(rb"[<:]c(?:>|\s(?!r=)(?![^<>]*\sr=)[^<>]*+(?<!/)>)")
_ANY_CELL = re.compile(rb"[<:]c[\s/>]")
_ROW = re.compile(rb"""[<:]row\b(?:[^<>]*?\sr=["'](\d{1,12}))?""")


class Extent(NamedTuple):
    """The last row and column that hold a value, and how many values the file spells out."""

    rows: int
    columns: int
    stored: int


def claimed_extent(xml: bytes) -> tuple[int, int]:
    """The rows and columns that the top of an .xlsx sheet declares."""
    match = _DIMENSION.search(xml)
    return (int(match[2]), column_position(match[1].decode()) + 1) if match else (0, 0)


def whole_rows(stream: IO[bytes]) -> Iterator[bytes]:
    """An .xlsx sheet's XML in blocks that end between rows."""
    pending: list[bytes] = []
    while block := stream.read(2**22):
        rows, end, rest = block.rpartition(b"row>")
        if end:
            yield b"".join([*pending, rows, end])
            pending = []
        pending.append(rest)
    yield b"".join(pending)


def xlsx_extent(blocks: Iterable[bytes]) -> Extent:
    """The extent of an .xlsx sheet, from blocks of whole rows."""
    rows = columns = stored = unplaced_columns = 0
    for xml in blocks:
        if cells := _CELL.findall(xml):
            addresses = b" ".join(cells).upper()
            letters = set(addresses.translate(None, digits.encode()).decode().split())
            numbers = set(addresses.translate(None, ascii_uppercase.encode()).split())
            rows = max(rows, *map(int, numbers))
            columns = max(columns, *(column_position(name) + 1 for name in letters))
            stored += len(cells)
        if unplaced := len(_UNPLACED_CELL.findall(xml)):
            # A cell without an address follows the one before it, and so does a row.
            _, *pieces = _ROW.split(xml)
            for number, content in zip(pieces[::2], pieces[1::2], strict=True):
                rows = max(rows, int(number)) if number else rows + 1
                unplaced_columns = max(unplaced_columns, len(_ANY_CELL.findall(content)))
            stored += unplaced
    return Extent(rows, columns + unplaced_columns, stored)


class OdsScan:
    """Follows the repeat counts with which an .ods file spells runs of equal rows, cells and spaces."""

    def __init__(self, content: IO[bytes]) -> None:
        self.sheets: list[Extent] = []
        self.characters = 0
        self._currencies: list[tuple[int, range, range, str]] = []
        self._row = self._column = self._down = self._copies = 0
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._enter
        parser.CharacterDataHandler = lambda text: self._add_characters(len(text))
        try:
            parser.ParseFile(content)
        except expat.ExpatError as error:
            raise ValueError(error) from error

    def cell_formats(self, sheet: int) -> Iterator[tuple[int, int, str]]:
        """The row and column of each amount on the sheet at this position, and a format that shows its currency."""
        for position, rows, columns, currency in self._currencies:
            if position == sheet:
                yield from product(rows, columns, [f"[${currency}]"])

    def _enter(self, tag: str, attributes: dict[str, str]) -> None:
        def count(name: str) -> int:
            return abs(int(attributes.get(name, 1)))

        if tag == "table:table":
            self.sheets.append(Extent(0, 0, 0))
            self._row = 0
        elif tag == "table:table-row":
            self._down, self._column = count("table:number-rows-repeated"), 0
            self._row += self._down
        elif tag == "text:s":
            self._add_characters(count("text:c"))
        elif tag in ("table:table-cell", "table:covered-table-cell") and self.sheets:
            across = count("table:number-columns-repeated")
            self._column += across
            self._copies = 0
            if any("value" in name or "formula" in name for name in attributes):
                _, columns, stored = self.sheets[-1]
                self.sheets[-1] = Extent(self._row, max(columns, self._column), stored + 1)
                self._copies = self._down * across
                self._add_characters(sum(map(len, attributes.values())))
                if currency := attributes.get("office:currency"):
                    cells = (
                        range(self._row - self._down, self._row),
                        range(self._column - across, self._column),
                    )
                    self._currencies.append((len(self.sheets) - 1, *cells, currency))

    def _add_characters(self, count: int) -> None:
        self.characters += count * self._copies
