"""The first rows of a grid, in which the header is looked for."""

from lofsheet.tables.cells import Kind, kind_of, usual_kind
from lofsheet.tables.grid import Row, cell_text

_FEWEST_ROWS, _MOST_ROWS, _ENOUGH_CELLS = 80, 300, 6_000


class Top:
    """The first rows that hold anything, with the kind of each cell and of each column."""

    def __init__(self, rows: list[Row]) -> None:
        self.at: list[int] = []
        for i, row in enumerate(rows):
            if any(cell != "" for cell in row):
                self.at.append(i)
            if len(self.at) >= min(_MOST_ROWS, max(_FEWEST_ROWS, _ENOUGH_CELLS // (len(row) + 1))):
                break
        width = max(len(rows[i]) for i in self.at)
        self.rows = [rows[i] + [""] * (width - len(rows[i])) for i in self.at]
        self.kinds = [list(map(kind_of, row)) for row in self.rows]
        with_numbers = [row for row, kinds in zip(self.rows, self.kinds, strict=True) if "number" in kinds]
        self.usual = [usual_kind(column) for column in zip(*with_numbers or self.rows, strict=True)]
        self.numeric = self.columns_of("number")
        self.has_words = [self._has_words(i) for i in range(len(self.rows))]
        self.has_values = [
            not words and self.count(i, self.numeric, "number") > 0 for i, words in enumerate(self.has_words)
        ]

    def columns_of(self, *kinds: Kind) -> list[int]:
        return [j for j, kind in enumerate(self.usual) if kind in kinds]

    def count(self, i: int, columns: list[int], *kinds: Kind) -> int:
        return sum(self.kinds[i][j] in kinds for j in columns)

    def filled(self, i: int) -> int:
        return len(self.kinds[i]) - self.kinds[i].count("blank")

    def after_blank(self, i: int) -> bool:
        return i > 0 and self.at[i] - self.at[i - 1] > 1

    def first_text(self, i: int) -> str:
        return next(cell_text(cell) for cell in self.rows[i] if cell != "")

    def _has_words(self, i: int) -> bool:
        """Whether a row has words where most of the numbers should be."""
        words = self.count(i, self.numeric, "text", "date")
        return words > 0 and words >= self.count(i, self.numeric, "number") and 3 * words > len(self.numeric)
