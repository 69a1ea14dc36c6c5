"""Tell a record whose measurements are all missing from a heading, a divider or a footnote."""

import re
from dataclasses import dataclass

from lofsheet.tables.cells import Kind, kind_of
from lofsheet.tables.grid import Row, cell_text, row_text
from lofsheet.tables.vocabulary import summary_in

_DIVIDER = re.compile(r"[-=_*+~:| ]{3,}|```\w*")
_COMMENT = re.compile(r"(#|//|\*+) \D.*|page \d+( of \d+)?", flags=re.IGNORECASE | re.DOTALL)
_NOTE = re.compile(
    r"[#*†©]+ ?\D.*|(notes?|sources?|quelle|generated|exported|printed|created|report)\b.*|end of .*"
    r"|page \d.*|.*:|.*: .*|(\S+ ){2,}\S+\.|(\S+ ){5}.*|\(?\d+ (rows?|records?)\b.*|\x1a",
    flags=re.IGNORECASE | re.DOTALL,
)


def reads_as_note(text: str) -> bool:
    """Whether text is more like a sentence or a caption than like a row's label."""
    return _NOTE.fullmatch(text) is not None


@dataclass(frozen=True)
class UsualRecord:
    """What a table's records look like."""

    kinds: list[Kind]
    amounts: list[int]
    """The columns that hold measurements."""
    example: Row
    width: float
    """How many cells a record usually fills."""
    titles: set[str]
    has_sections: bool

    def why_not(self, row: Row, *, is_below: bool, is_apart: bool) -> str | None:
        """Why a row without measurements is not data, or None if it is.

        It `is_below` if no measurements follow, and `is_apart` if it also follows a total or a blank row.
        """
        cells = {j: cell_text(cell) for j, cell in enumerate(row) if cell != ""}
        first, text = next(iter(cells.items()))
        if all(map(_DIVIDER.fullmatch, cells.values())) and not (self.width == 1 and not is_below):
            return "divider"
        if self.titles and row_text(row) in self.titles:
            return "repeated title"
        if summary_in(text) in ("total", "subtotal") and (is_below or len(cells) < self.width):
            return "total"
        if any(self._belongs(row[j], j) for j in cells) and not (is_apart and reads_as_note(text)):
            return None
        if _COMMENT.fullmatch(text) or (is_below and self._is_footnote(cells, is_apart)):
            return "note"
        opens_row = all(cell == "" for cell in self.example[:first])
        # A lone label could be a record only if records have no more than one.
        is_alone = len(cells) == 1 and opens_row and (self._labels > 1 or self._is_misplaced(first))
        is_section = self.has_sections and len(cells) < self.width / 2 and set(cells).isdisjoint(self.amounts)
        if is_alone or is_section:
            return "note" if is_below else "heading"
        return None

    @property
    def _labels(self) -> float:
        return self.width - len(self.amounts)

    def _is_misplaced(self, column: int) -> bool:
        return self.width > 2 if column in self.amounts else self.kinds[column] != "text"

    def _belongs(self, cell: object, column: int) -> bool:
        """Whether a cell is what a record would have there: a date, a code, or a mark for a missing value."""
        kind = kind_of(cell)
        if kind == "missing":
            return column in self.amounts
        if kind != "text":
            return kind == self.kinds[column]
        pattern, digits = re.subn(r"\d+", "9", str(cell))
        return digits > 0 and pattern == re.sub(r"\d+", "9", str(self.example[column]))

    def _is_footnote(self, cells: dict[int, str], is_apart: bool) -> bool:
        first, *rest = cells.values()
        if is_apart or len(cells) < max(2, self._labels):
            return is_apart or reads_as_note(first)
        is_split_sentence = (
            " " in first and rest[-1].endswith(".") and not set(cells).isdisjoint(self.amounts)
        )
        return is_split_sentence or first.endswith(":")
