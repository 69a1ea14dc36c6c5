"""Each column of a body with what its cells hold, which is all that the later steps need to know of it."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lofsheet.arrays import Array, Bools, Ints
from lofsheet.tables import vocabulary
from lofsheet.tables.cells import Kind, kind_of, usual_kind
from lofsheet.tables.columns.dates import are_durations, seconds
from lofsheet.tables.columns.numbers import ColumnScan, Numbers
from lofsheet.tables.columns.patterns import TOP_ROWS
from lofsheet.tables.grid import Body, cell_text, is_filled
from lofsheet.tables.spelling import Mark
from lofsheet.xlsx.addresses import letter
from lofsheet.xlsx.number_formats import unit_of

SECONDS = "seconds"
_SAMPLE, _MOST_CHOICES = 200, 24
_WORTH_PARSING = 0.15


@dataclass(frozen=True, eq=False)
class ParsedColumn:
    """One column's cells, and the numbers that they spell. Every array has an entry for each row."""

    position: int
    name: str
    heading: str
    """The name if the user gave it, and otherwise ""."""
    cells: Array
    filled: Bools
    lines: Ints
    letter: str
    """Empty in a frame, whose cells have no addresses."""
    sheet_format: str
    kind: Kind
    """What most of a sample of its cells hold."""
    numbers: Numbers
    """All NaN if it is plainly not a column of numbers."""

    def take(self, rows: Bools) -> "ParsedColumn":
        """Only the chosen rows. If they are one run, nothing is copied."""
        run = slice(rows.argmax(), rows.argmax() + np.count_nonzero(rows))
        at = run if rows[run].all() else rows
        cells, filled, lines = self.cells[at], self.filled[at], self.lines[at]
        return replace(self, cells=cells, filled=filled, lines=lines, numbers=self.numbers.take(at))

    def address(self, row: int) -> str:
        """Where a user will find a cell, such as "B4"."""
        return f"{self.letter or 'row '}{self.lines[row]}"

    @cached_property
    def codes(self) -> Ints:
        """The first cells, numbered so that equal ones have the same number."""
        known: dict[object, int] = {}
        return np.array([known.setdefault(cell, len(known)) for cell in self.cells[:TOP_ROWS].tolist()])


def sample(cells: Array, among: Bools, size: int = _SAMPLE) -> list[object]:
    """Some of the chosen cells, from all over a column and in their order."""
    rows = np.flatnonzero(among)
    # An even step could keep in time with a pattern in the rows. Multiples of the golden ratio cannot.
    spread = (np.arange(size) * 0.6180339887 % 1 * len(rows)).astype(np.intp)
    return list(cells[rows if len(rows) <= size else rows[np.sort(spread)]].tolist())


def parse_columns(body: Body, decimal: Mark | None, forced: list[int]) -> list[ParsedColumn]:
    """The columns over all the rows of a body. The `forced` ones are read as numbers whatever they look like."""
    filled = [is_filled(cells) for cells in body.columns]
    samples = [
        sample(cells, among, _SAMPLE if cells.dtype == object else 1)
        for cells, among in zip(body.columns, filled, strict=True)
    ]
    kinds = list(map(usual_kind, samples))
    formats = [body.formats.get((body.left or 0) + j, "") for j in range(len(kinds))]
    scans = {
        j: ColumnScan(body.columns[j], unit_of(formats[j]))
        for j, cells in enumerate(samples)
        if j in forced
        or kinds[j] == "number"
        or list(map(kind_of, cells)).count("number") > _WORTH_PARSING * len(cells)
    }
    lists = [j for j in scans if j not in forced and _are_choices(samples[j], body.separator)]
    if decimal != "comma" and not any(scan.votes["comma"] for j, scan in scans.items() if j not in lists):
        for j in lists:
            kinds[j] = "text"
            del scans[j]
    elsewhere, columns = _mark_elsewhere(body, scans, kinds), []
    no_numbers = Numbers.of(np.broadcast_to(np.nan, len(body.lines)))
    for j, (name, cells, kind) in enumerate(zip(body.names, body.columns, kinds, strict=True)):
        heading = name if any(row[j] != "" for row in body.header) else ""
        is_named_so = j in forced or vocabulary.names_measurement(heading)
        if kind == "date" and are_durations(samples[j], is_named_so=is_named_so):
            kind, numbers = "number", Numbers.of(seconds(cells), SECONDS)
        else:
            numbers = scans.pop(j).numbers(decimal, elsewhere, body.separator) if j in scans else no_numbers
        letters = "" if body.left is None else letter(body.left + j)
        columns.append(
            ParsedColumn(j, name, heading, cells, filled[j], body.lines, letters, formats[j], kind, numbers)
        )
    return columns


def _mark_elsewhere(body: Body, scans: dict[int, ColumnScan], kinds: list[Kind]) -> Mark | None:
    """The decimal mark on which the numeric columns agree, if any column is in need of it."""
    if not any(scan.undecided for scan in scans.values()):
        return None
    witnesses = [*scans.items(), *enumerate(map(ColumnScan, body.first_cells))]
    marks = {scan.own_mark for j, scan in witnesses if kinds[j] == "number" and scan.votes}
    return marks.pop() if len(marks) == 1 else None


def _are_choices(cells: list[object], separator: str | None) -> bool:
    """Whether cells such as "1,3" list a survey's answers: small numbers, each in rising order."""
    texts = [text for text in map(cell_text, cells) if text[:1].isdigit()]
    if not all(re.fullmatch(r"[1-9]\d?(,[1-9]\d?)*", text) for text in texts):
        return False
    lists = [list(map(int, text.split(","))) for text in texts if "," in text]
    if not lists or any(each != sorted(set(each)) or each[-1] > _MOST_CHOICES for each in lists):
        return False
    are_halves = {each[-1] for each in lists} == {5}
    return max(map(len, lists)) > 2 or (
        separator in (",", "\t", None) and len(lists) < len(texts) and not are_halves
    )
