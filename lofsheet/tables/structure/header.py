"""Find a table's header: the row above the numbers that names the most columns."""

import re
from dataclasses import dataclass

import numpy as np

from lofsheet.tables import vocabulary
from lofsheet.tables.cells import Kind, kind_of, usual_kind
from lofsheet.tables.grid import Row, cell_text, has_content
from lofsheet.tables.spelling import spelling_of

_FEWEST_ROWS, _MOST_ROWS, _ENOUGH_CELLS = 80, 300, 6_000
_LONGEST_PREAMBLE = 40
_WHOLE = re.compile(r"([0-9]{1,9})(?: ?\D{1,3}|(?<=[0-9]{4})\.0)?")  # A year may be 2015 * or 2015.0.
_UNIT = re.compile(r"[(\[].*[)\]]|in \S+|units?|-|")


@dataclass(frozen=True)
class Header:
    """Positions among a grid's rows. The rows before `start` that are not in `rows` are titles."""

    rows: list[int]
    """The header's rows from top to bottom; none if the table has no header."""
    main: int | None
    """The row that has the names."""
    start: int


def find_header(rows: list[Row], wanted: bool | None) -> Header:
    """Where the header is and where the data starts. `wanted` says whether there is a header at all."""
    top = _TopRows(rows)
    if not top.numeric:
        return Header([], None, 0) if wanted is False else Header(top.at[:1], top.at[0], top.at[0] + 1)
    candidates = top.candidates()
    main = max(candidates, key=top.merit, default=None)
    first = next((i for i in top.records if main is None or i > main), len(top.rows) - 1)
    if main is None and wanted:
        main = first
    if main is None:  # Rows just above the first numbers are data with gaps, unless they are titles.
        while first and first - 1 not in top.records and not top.is_title(first - 1):
            first -= 1
    if main is None or wanted is False:
        return Header([], None, top.at[first if main is None else main])
    low = high = main
    while low and top.has_names(low - 1) and not top.after_blank(low) and not top.is_title(low - 1):
        low -= 1
    while high + 1 < first and top.continues_header(low, high + 1):
        high += 1
    return Header(top.at[low : high + 1], top.at[main], top.at[high] + 1)


def _is_unit(text: str) -> bool:
    spelling = spelling_of(f"9 {text}")
    return bool(_UNIT.fullmatch(text.lower()) or (spelling and spelling.unit))


class _TopRows:
    """The first rows that hold anything, with the kind of each cell and of each column."""

    def __init__(self, rows: list[Row]) -> None:
        self.at: list[int] = []
        """Where each stands in the grid. Every other position here counts only these rows."""
        for i, row in enumerate(rows):
            if has_content(row):
                self.at.append(i)
            if len(self.at) >= min(_MOST_ROWS, max(_FEWEST_ROWS, _ENOUGH_CELLS // (len(row) + 1))):
                break
        width = max(len(rows[i]) for i in self.at)
        cells = [rows[i] + [""] * (width - len(rows[i])) for i in self.at]
        self.rows = [list(map(cell_text, row)) for row in cells]
        self.kinds = [list(map(kind_of, row)) for row in cells]
        self.filled = [width - kinds.count("blank") for kinds in self.kinds]
        with_numbers = [row for row, kinds in zip(cells, self.kinds, strict=True) if "number" in kinds]
        columns = list(zip(*with_numbers or cells, strict=True))
        fewest = 1 + (len(with_numbers) > 5)  # A long title's last cells make no columns.
        self.usual = [
            usual_kind(each) if len(each) - each.count("") >= fewest else "blank" for each in columns
        ]
        self.numeric, self.dates = self.columns_of("number"), self.columns_of("date")
        self.table = self.columns_of("number", "date", "text")
        """The columns that belong to the table."""
        self.records = [
            i for i in range(len(cells)) if self.count(i, self.numeric, "number") and not self.has_words(i)
        ]

    def columns_of(self, *kinds: Kind) -> list[int]:
        return [j for j, kind in enumerate(self.usual) if kind in kinds]

    def count(self, i: int, columns: list[int], *kinds: Kind) -> int:
        return sum(self.kinds[i][j] in kinds for j in columns)

    def after_blank(self, i: int) -> bool:
        return i > 0 and self.at[i] - self.at[i - 1] > 1

    def opening(self, i: int) -> str:
        return next(filter(None, self.rows[i]))

    def is_detail(self, i: int) -> bool:
        return self.opening(i).endswith(":") or self.opening(i).startswith("# ")

    def is_title(self, i: int) -> bool:
        is_alone = self.filled[i] == 1 and self.kinds[i][self.table[0]] not in ("blank", "missing")
        return is_alone or self.is_detail(i)

    def has_words(self, i: int) -> bool:
        """Whether a row has words where most of the numbers should be."""
        words = self.count(i, self.numeric, "text", "date")
        return words >= self.count(i, self.numeric, "number") and 3 * words > len(self.numeric)

    def has_names(self, i: int) -> bool:
        if i in self.records or self.count(i, self.dates, "date"):
            return False
        # A column may be called "NA" or "?", if the name beside it leaves no doubt.
        is_sure = self.count(i, self.numeric, "missing") > 0 and vocabulary.is_usual_heading(self.opening(i))
        return is_sure or self.count(i, self.numeric, "text", "date") > 0

    def candidates(self) -> list[int]:
        """The rows that could be the header: nothing but titles and details can stand above it."""
        found: list[int] = []
        for i in range(min(_LONGEST_PREAMBLE + min(self.records, default=0), max(self.records, default=1))):
            is_lone_title = self.filled[i] == 1 and len(self.table) > 1 and self.is_title(i)
            has_names = self.has_names(i) or (i in self.records and self.numbers_are_names(i, found))
            if has_names and not is_lone_title and self.follows_details(i, found):
                found.append(i)
        return found

    def merit(self, i: int) -> tuple[int, bool, int]:
        """Most columns named, with different names. Then a name that headers have, and then the first."""
        named = self.table[1:] if len(self.table) > 1 else self.table  # The first often goes unnamed.
        names = [self.rows[i][j] for j in named if self.rows[i][j]]
        below = range(i + 1, min((k for k in self.records if k > i), default=0))
        is_title = self.is_detail(i) or any(self.after_blank(k) and self.has_names(k) for k in below)
        is_title |= self.filled[i] == 1 and len(self.opening(i).split()) > 2
        is_usual = vocabulary.is_usual_heading(self.opening(i))
        return len(names) + len(set(names)) - is_title, is_usual and not is_title, -i

    def follows_details(self, i: int, earlier: list[int]) -> bool:
        """Whether the rows with numbers above a row are details, such as "Account,12345", and not the table."""
        above = [k for k in self.records if k < i and not self.is_detail(k)]
        if not above:
            return True
        below = [self.filled[k] for k in self.records if k > i]
        if self.rows[i] in self.rows[:i] or (earlier and len(below) < len(above)):
            return False
        if min(float(np.median(below)), self.filled[i]) > max(self.filled[:i]):
            return i not in self.records or self.after_blank(i) or self.has_years(i)
        is_apart = self.after_blank(i) and not self.after_blank(i + 1) and len(below) > 2 * len(above)
        is_usual = any(vocabulary.is_usual_heading(self.rows[i][j]) for j in self.numeric)
        return self.filled[i] > 1 and (is_apart or (is_usual and not earlier))

    def whole_numbers(self, i: int, columns: list[int]) -> list[int]:
        found = (_WHOLE.fullmatch(self.rows[i][j]) for j in columns)
        return [int(match[1]) for match in found if match]

    def has_years(self, i: int) -> bool:
        """Whether the numbers in a row are years in order, while those below are not."""
        columns = [j for j in self.numeric if self.kinds[i][j] == "number"]
        years = np.array(self.whole_numbers(i, columns))
        if len(years) < max(2, len(columns)) or years.min() < 1800 or years.max() > 2100:
            return False
        steps = np.diff(years) * np.sign(years[-1] - years[0])
        if steps.min() < 1 or steps.max() > 50 or (len(steps) == 1 and steps[0] > 5 and steps[0] % 10):
            return False
        rows = [self.whole_numbers(k, columns) for k in range(i + 1, len(self.rows))[:5]]
        alike = sum(1800 <= value <= 2100 for row in rows if row != years.tolist() for value in row)
        return alike < len(columns) or (len(steps) > 1 and steps.min() == steps.max())

    def numbers_are_names(self, i: int, earlier: list[int]) -> bool:
        """Whether a row of numbers is a header, as with years, wavelengths or pandas' 0, 1, 2."""
        if self.has_years(i):
            return not any(
                len({self.rows[k][j] for j in self.numeric} - {""}) == len(self.numeric) for k in earlier[-1:]
            )
        if earlier[-1:] and not self.after_blank(i):
            return False
        is_first = i == self.records[0] and not earlier
        if is_first and not self.is_detail(i) and self.count(i, self.dates, "text"):
            return True
        corner = self.rows[i][self.table[0]]
        named = self.table[self.kinds[i][self.table[0]] != "number" :]
        numbers = self.whole_numbers(i, named)
        if not numbers or len(numbers) < len(named) or numbers != sorted(set(numbers)):
            return False
        if len(numbers) > 1 and (vocabulary.names_identifier(corner) or vocabulary.names_date(corner)):
            return True
        counts = numbers[0] <= 1 and numbers[-1] - numbers[0] == len(numbers) - 1
        is_unlike_data = not any(self.whole_numbers(k, named) for k in range(i + 1, len(self.rows))[:3])
        return counts and (is_unlike_data or not corner) and len(numbers) > numbers[0] + bool(corner)

    def continues_header(self, low: int, i: int) -> bool:
        """Whether a row between the names and the first numbers gives units or descriptions, and is not data."""
        row, labels = self.rows[i], self.columns_of("text")
        if self.count(i, self.dates, "date"):
            return False
        keys = self.dates + labels
        is_unlabelled = bool(keys) and all(row[j] in ("", "-", self.rows[i - 1][j]) for j in keys)
        words = {row[j] for j in self.numeric if self.kinds[i][j] == "text"}
        if words:
            units = list(filter(_is_unit, row))
            has_units = 2 * len(words.intersection(units)) > len(words) and all(
                row[j] in units for j in labels
            )
            return is_unlabelled or has_units or len(words) > 2 or self.count(i, self.dates, "text") > 0
        if is_unlabelled or (not keys and len(self.table) > 1):
            return {row[j] for j in self.numeric} - {""} == {"-"}  # Dashes for no unit.
        # Where the header's rows are a pivot's levels, as pandas and Eurostat write them, a last one names the labels.
        corner = self.rows[low][self.table[0]]
        is_pivot = vocabulary.names_time(corner) if corner else i - low > 1
        return is_pivot and self.filled[i] == self.count(i, labels, "text") == len(labels)
