"""The sheets of a lofsheet workbook that hold the user's records, and pairing the rows of two."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from lofsheet.tables.grid import Row
from lofsheet.wording import label
from lofsheet.xlsx.addresses import Area
from lofsheet.xlsx.names import Names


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

    def column(self, position: int) -> Row:
        return [row[position] for row in self.rows]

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
class SavedWorkbook:
    """The cells of a workbook, found by their defined names."""

    data: bytes
    name: str
    names: Names
    _loaded: dict[str, list[Row]] = field(default_factory=dict)

    def rows(self, sheet: str) -> list[Row]:
        if sheet not in self._loaded:
            from lofsheet.tables.formats.sheets import read_sheet  # Slow to import, and text files need none.

            self._loaded[sheet] = read_sheet(self.data, self.name, "xlsx", sheet).rows
        return self._loaded[sheet]

    def cells(self, area: Area) -> list[Row]:
        rows = self.rows(area.sheet)[area.top : area.top + area.height]
        return [(row + [""] * (area.left + area.width))[area.left : area.left + area.width] for row in rows]

    def value(self, name: str) -> object:
        cells = self.cells(area) if (area := self.names.find(name)) else []
        return cells[0][0] if cells else ""

    def areas_named(self, pattern: str) -> list[Area]:
        areas = self.names.areas.items()
        return [area for (scope, name), area in areas if not scope and re.fullmatch(pattern, name)]

    def hidden_copies(self) -> dict[int, int]:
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


def pair_rows(ours: Mapping[int, Row], theirs: Mapping[int, Row], keys: list[list[int]]) -> dict[int, int]:
    """Each row of one table with a row of another, by position. Both are given as columns, under the same numbers.

    Rows that agree in the first key's columns are paired, then those of the rest that agree in the next's, and so on.
    """
    pairs: dict[int, int] = {}
    for key in keys:
        our_cells, their_cells = (
            zip(*(map(label, each[j]) for j in key), strict=True) for each in (ours, theirs)
        )
        waiting, taken = defaultdict(list), set(pairs.values())
        for row, cells in reversed(list(enumerate(their_cells))):
            if row not in taken:
                waiting[cells].append(row)
        for row, cells in enumerate(our_cells):
            if row not in pairs and waiting.get(cells):
                pairs[row] = waiting[cells].pop()
    return pairs
