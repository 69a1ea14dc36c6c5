"""The sheets of a lofsheet workbook that hold the user's records, and joining what they have on several."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field

from lofsheet.errors import InputError
from lofsheet.tables.grid import Row
from lofsheet.tables.table import COPIES, REVIEWED, WHY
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

    def records(self, first: Area) -> Records:
        """The table that has `first` among its columns. A row inserted above its first still belongs to it."""
        heading = self.names.find("id_heading") or self.names.find("all_headers")
        top = heading.top if heading and heading.sheet == first.sheet else first.top - 1
        rows = self.rows(first.sheet)[top:] or [[]]
        width = max(first.left + first.width, *map(len, rows))
        header, *body = (row + [""] * (width - len(row)) for row in rows)
        return Records(first.sheet, header, body)


def join_reviews(book: OwnSheets, records: Records) -> None:
    """Give each record what its line on Findings was given: a status, a comment, and any added column."""
    key, numbers = book.names.find("all_finding_number"), book.names.find("all_record_number")
    assert key is not None
    findings = book.records(key)
    ours = {area.left for area in book.all_like(r"all_finding_(?!status|comment)\w+")}
    by_number = {row[numbers.left]: row for row in records.rows} if numbers else {}
    for at, heading in enumerate(findings.header):
        reviewed = [row for row in findings.rows if row[at] != ""]
        if at in ours or not reviewed:
            continue
        column = records.add_column(f"{label(heading) or 'Remark'}{REVIEWED}")
        for row in reviewed:
            if row[key.left] in by_number and row[key.left] != "":
                by_number[row[key.left]][column] = row[at]
            elif numbers is None:
                raise InputError(
                    f"The hidden column No. of {records.sheet} was deleted, so reviews have no rows. Undo that."
                )


def join_results(book: OwnSheets, records: Records, id_column: int, measured: list[int]) -> None:
    """The `neighbors` layout has the numbers on Data, and the other columns on Results."""
    key, original = book.names.find("all_record_number"), book.names.find("all_original")
    if key is None or original is None:
        return
    results, as_written = book.records(key), book.cells(original)
    ours = {area.left for area in book.all_like(r"all_record_(number|lof|lof_rank|flag)")}
    headings = {at: label(each) for at, each in enumerate(results.header) if at not in ours}
    shared = {
        at: found for at, each in headings.items() if each and (found := records.position(each)) is not None
    }
    added = {
        at: records.add_column(each)
        for at, each in headings.items()
        if at not in shared and each not in (WHY, COPIES) and any(row[at] != "" for row in results.rows)
    }
    theirs = {found: at for at, found in shared.items()}
    listed = [row for row in results.rows if isinstance(row[key.left], int | float)]
    lines = {id(row): line for line, row in enumerate(records.rows, 1)}

    def alike(columns: list[int]) -> tuple[Callable[[Row], Hashable], Callable[[Row], Hashable]]:
        known = [at for at in columns if at in theirs]
        return lambda row: tuple(label(row[at]) for at in known), lambda row: tuple(
            label(row[theirs[at]]) for at in known
        )

    # Data may have been sorted or edited, so its position is only the last thing to go by.
    keys = [
        alike([id_column, *measured]),
        alike([id_column]),
        (lambda row: lines[id(row)], lambda row: row[key.left]),
    ]
    for row, result in paired(records.rows, listed, keys):
        before = as_written[int(result[key.left]) - 1] if 0 < result[key.left] <= len(as_written) else []
        for at, old in zip(measured, before, strict=False):
            if at in theirs and row[at] == old:  # then any change was made on Results
                row[at] = result[theirs[at]]
        for at, column in added.items():
            row[column] = result[at]
    for result in results.rows:
        if result[key.left] == "" and any(cell != "" for cell in result):
            records.rows.append([""] * len(records.header))
            for at, column in (shared | added).items():
                records.rows[-1][column] = result[at]


def paired(
    ours: list[Row],
    theirs: list[Row],
    keys: list[tuple[Callable[[Row], Hashable], Callable[[Row], Hashable]]],
) -> list[tuple[Row, Row]]:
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
