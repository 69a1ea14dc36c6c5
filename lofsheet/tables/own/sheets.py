"""The sheets of a lofsheet workbook that hold the user's records, and pairing the rows of two."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field

from lofsheet.tables.grid import Row
from lofsheet.wording import label
from lofsheet.xlsx.addresses import Area
from lofsheet.xlsx.names import Names

Keys = tuple[Callable[[Row], Hashable], Callable[[Row], Hashable]]


@dataclass
class Records:
    """A table from its header to the end of its sheet, with every row as long as the header."""

    sheet: str
    header: Row
    rows: list[Row]

    def heading(self, column: int) -> str:
        return label(self.header[column]) if column < len(self.header) else ""

    def position(self, heading: str) -> int | None:
        return next((at for at, each in enumerate(self.header) if label(each) == heading), None)

    def erase(self, columns: Iterable[int]) -> None:
        """The others stay where they are, so that a message can name a cell by its address."""
        erased = [column for column in columns if column < len(self.header)]
        for row in (self.header, *self.rows):
            for column in erased:
                row[column] = ""

    def add_column(self, heading: object) -> int:
        for row in self.rows:
            row.append("")
        self.header.append(heading)
        return len(self.header) - 1


@dataclass(frozen=True)
class OwnSheets:
    data: bytes
    name: str
    names: Names
    _loaded: dict[str, list[Row]] = field(default_factory=dict)

    def rows(self, sheet: str) -> list[Row]:
        if sheet not in self._loaded:
            from lofsheet.tables.formats.sheets import read_sheet  # Slow to import, and text files need none.

            self._loaded[sheet] = read_sheet(self.data, self.name, "xlsx", sheet).grid.rows
        return self._loaded[sheet]

    def cells(self, area: Area) -> list[Row]:
        rows = self.rows(area.sheet)[area.top : area.top + area.height]
        return [(row + [""] * (area.left + area.width))[area.left : area.left + area.width] for row in rows]

    def one(self, name: str) -> object:
        cells = self.cells(area) if (area := self.names.find(name)) else []
        return cells[0][0] if cells else ""

    def all_like(self, pattern: str) -> list[Area]:
        return [
            area
            for (scope, name), area in self.names.areas.items()
            if not scope and re.fullmatch(pattern, name)
        ]

    def copies(self) -> dict[int, int]:
        """In a report, where the hidden copy stands of each column that the results depend on."""
        pairs = (
            (self.names.find(name.replace("copy_of_", "")), copy)
            for (_, name), copy in self.names.areas.items()
            if name.startswith("all_copy_of_")
        )
        return {shown.left: copy.left for shown, copy in pairs if shown}

    def records(self, first: Area) -> Records:
        """The table that has `first` among its columns. A row inserted above its first still belongs to it."""
        heading = self.names.find("id_heading") or self.names.find("all_headers")
        top = heading.top if heading and heading.sheet == first.sheet else first.top - 1
        rows = self.rows(first.sheet)[top:] or [[]]
        width = max(first.left + first.width, *map(len, rows))
        header, *body = (row + [""] * (width - len(row)) for row in rows)
        return Records(first.sheet, header, body)


def key_of(columns: list[int]) -> Callable[[Row], Hashable]:
    return lambda row: tuple(label(row[at]) for at in columns)


def paired(ours: list[Row], theirs: list[Row], keys: list[Keys]) -> list[tuple[Row, Row]]:
    """Rows that agree in the first pair of keys, then those of the rest that agree in the next, and so on."""
    pairs = []
    for our_key, their_key in keys:
        waiting, unmatched = defaultdict(list), []
        for row in reversed(theirs):
            waiting[their_key(row)].append(row)
        for row in ours:
            if matches := waiting.get(our_key(row)):
                pairs.append((row, matches.pop()))
            else:
                unmatched.append(row)
        ours, theirs = unmatched, [row for rows in waiting.values() for row in reversed(rows)]
    return pairs
