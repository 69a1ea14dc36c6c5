"""Find a table's header among the titles above it, and name the columns."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from lofsheet.tables.cells import Kind, kind_of, usual_kind
from lofsheet.tables.grid import Row, cell_text, column_letters
from lofsheet.tables.names import fold
from lofsheet.tables.spelling import spelling_of
from lofsheet.tables.vocabulary import is_usual_heading

_LONGEST_PREAMBLE = 40
_SAMPLE_CELLS = 6_000
_UNIT = re.compile(r"[(\[].*[)\]]|in \S+|units?")


@dataclass(frozen=True)
class Header:
    """Positions among a grid's rows. The rows before `start` that are not in `rows` are titles."""

    rows: list[int]
    """The header's rows from top to bottom; none if the table has no header."""
    main: int | None
    """The row that has the names."""
    start: int


class _Top:
    """The first rows that hold anything, with the kind of each cell and of each column."""

    def __init__(self, rows: list[Row]) -> None:
        self.at: list[int] = []
        wanted = 2 * _LONGEST_PREAMBLE
        for i, row in enumerate(rows):
            if any(cell != "" for cell in row):
                self.at.append(i)
            if len(self.at) >= wanted and (len(self.at) * len(row) > _SAMPLE_CELLS or len(self.at) > 300):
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


def find_header(rows: list[Row], wanted: bool | None) -> Header:
    """Where the header is and where the data starts. `wanted` says whether there is a header at all."""
    top = _Top(rows)
    if not top.numeric:
        return Header([], None, 0) if wanted is False else Header(top.at[:1], top.at[0], top.at[0] + 1)
    begin = _past_preamble(top)
    first = next((i for i in range(begin, len(top.rows)) if top.has_values[i]), begin)
    above = [i for i in range(begin, first) if _could_be_header(top, i)]
    if wanted is False:
        return Header([], None, top.at[min([first, *above])])
    main = _main_row(top, above) if above else None
    if _is_numeric_header(top, first, main) or (wanted and main is None):
        main = first
    if main is None:
        return Header([], None, top.at[_first_without_header(top, begin, first)])
    low = high = main
    while low - 1 in above and not top.after_blank(low) and not _is_title(top, low - 1):
        low -= 1
    while high + 1 < first and _continues_header(top, high + 1):
        high += 1
    return Header(top.at[low : high + 1], top.at[main], top.at[high] + 1)


def _past_preamble(top: _Top) -> int:
    """The first row below any block of details, such as "Account,12345", that stands above the header."""
    begin = 0
    for i in range(1, min(_LONGEST_PREAMBLE, len(top.rows) - 1)):
        with_values = sum(top.has_values[begin:i])
        if not with_values or not (top.has_words[i] or _has_years(top, i)) or top.rows[i] in top.rows[:i]:
            continue
        below = sum(top.has_values[i + 1 :])
        is_wider = top.filled(i) > max(top.filled(k) for k in range(begin, i))
        is_apart = top.after_blank(i) and not top.after_blank(i + 1) and below > 2 * with_values
        labelled = all(_is_detail(top, k) for k in range(begin, i) if top.has_values[k])
        is_first_header = not any(top.has_words[begin:i]) and _has_usual_names(top, i)
        is_full = top.filled(i) >= top.filled(i + 1) > 1
        if below and (is_wider or labelled or (is_full and (is_apart or is_first_header))):
            begin = i
    return begin


def _has_usual_names(top: _Top, i: int) -> bool:
    return any(is_usual_heading(cell_text(top.rows[i][j])) for j in top.numeric)


def _is_detail(top: _Top, i: int) -> bool:
    return top.first_text(i).endswith(":") or top.first_text(i).startswith("# ")


def _could_be_header(top: _Top, i: int) -> bool:
    if top.count(i, top.columns_of("date"), "date"):
        return False
    if top.count(i, top.numeric, "text", "date"):
        return True
    # A column may be called "NA" or "?", if the names beside it leave no doubt.
    return top.count(i, top.numeric, "missing") > 0 and is_usual_heading(top.first_text(i))


def _is_title(top: _Top, i: int) -> bool:
    first_column = next(j for j, kind in enumerate(top.usual) if kind != "blank")
    alone = top.filled(i) == 1 and top.kinds[i][first_column] != "blank"
    return alone or _is_detail(top, i)


def _main_row(top: _Top, candidates: list[int]) -> int | None:
    """The row that names most columns. Of equals it is the first, since the second may be units or data."""
    table = top.columns_of("number", "date", "text")

    def merit(i: int) -> tuple[int, ...]:
        names = len({top.rows[i][j] for j in top.numeric} - {""})
        covered = len(table) - top.count(i, table, "blank")
        block = sum(top.after_blank(k) for k in range(i + 1))
        is_short = len(top.first_text(i).split()) <= 2
        is_usual = is_usual_heading(top.first_text(i)) and is_short
        return not _has_units(top, i), names, covered, not _is_detail(top, i), block, is_usual, is_short, -i

    best = max(candidates, key=merit)
    return None if len(table) > 1 and _is_title(top, best) and top.filled(best) == 1 else best


def _has_units(top: _Top, i: int) -> bool:
    cells = [cell_text(top.rows[i][j]) for j in top.numeric if top.kinds[i][j] == "text"]
    units = sum(bool(_UNIT.fullmatch(cell.lower()) or spelling_of(f"9 {cell}")) for cell in cells)
    if not i or top.count(i - 1, top.numeric, "text", "date") < len(top.numeric):
        return False
    if top.after_blank(i) or (len(top.numeric) == 1 and len(top.first_text(i - 1).split()) > 2):
        return False
    labels = [cell_text(top.rows[i][j]) for j in top.columns_of("text")]
    return 2 * units > len(cells) and not any(map(is_usual_heading, labels))


def _continues_header(top: _Top, i: int) -> bool:
    """Whether a row between the names and the first numbers gives units or descriptions, and is not data."""
    dates, labels = top.columns_of("date"), top.columns_of("text")
    if top.count(i, dates, "date"):
        return False
    keys = dates + labels
    unlabelled = bool(keys) and all(top.rows[i][j] in ("", top.rows[i - 1][j]) for j in keys)
    if not top.count(i, top.numeric, "text"):
        return unlabelled and all(top.rows[i][j] == "-" for j in top.numeric)  # No unit.
    descriptions = {top.rows[i][j] for j in top.numeric if top.kinds[i][j] == "text"}
    return unlabelled or top.count(i, dates, "text") > 0 or len(descriptions) > 2 or _has_units(top, i)


def _whole_numbers(top: _Top, i: int, columns: list[int]) -> list[int]:
    texts = [cell_text(top.rows[i][j]) for j in columns]
    return [int(text) for text in texts if text.isascii() and text.isdigit()]


def _has_years(top: _Top, i: int) -> bool:
    """Whether the numbers in a row are years in order, while those below are not."""
    columns = [j for j in top.numeric if top.kinds[i][j] == "number"]
    years = _whole_numbers(top, i, columns)
    if len(years) != len(columns) or len(years) < 2 or not all(1800 <= year <= 2100 for year in years):
        return False
    later_rows = [k for k in range(i + 1, len(top.rows))[:5] if top.rows[k] != top.rows[i]]
    below = [value for k in later_rows for value in _whole_numbers(top, k, columns)]
    in_order = len({later > earlier for earlier, later in pairwise(years)}) == 1 and years[0] != years[1]
    is_regular = len({later - earlier for earlier, later in pairwise(years)}) == 1 and len(years) > 2
    return in_order and (is_regular or sum(1800 <= value <= 2100 for value in below) < len(columns))


def _is_numeric_header(top: _Top, i: int, main: int | None) -> bool:
    """Whether the first row with numbers is itself the header, as with years or pandas' 0, 1, 2."""
    if main is not None:
        is_complete = len({top.rows[main][j] for j in top.numeric} - {""}) == len(top.numeric)
        return not is_complete and _has_years(top, i)
    if i + 1 == len(top.rows):
        return False
    if _has_years(top, i) or top.count(i, top.columns_of("date"), "text"):
        return True
    table = top.columns_of("number", "date", "text")
    corner = top.rows[i][table[0]]
    if top.kinds[i][table[0]] == "text" and is_usual_heading(corner) and len(corner) > 1:
        others = [cell_text(row[table[0]]) for row in top.rows[i + 1 : i + 4]]
        return not any(map(is_usual_heading, others))
    named = table[1:] if corner == "" else table
    if [cell_text(top.rows[i][j]) for j in named] != [str(j) for j in range(len(named))]:
        return False
    return corner == "" or (len(named) > 1 and not _whole_numbers(top, i + 1, named))


def _first_without_header(top: _Top, begin: int, first: int) -> int:
    """Without a header, the rows just above the first numbers are data with gaps, unless they are titles."""
    while first > begin and (top.filled(first - 1) > 1 or "missing" in top.kinds[first - 1]):
        first -= 1
    return first


def column_names(header: list[Row], main: Row | None, width: int, left: int) -> list[str]:
    """A unique name for each column. Other header rows fill in for a name that is blank or repeated."""
    levels = [[" ".join(cell_text(cell).split()) for cell in row] for row in header]
    at = header.index(main) if main is not None else 0
    names = levels[at] if levels else [""] * width
    names = [name or next((level[j] for level in levels if level[j]), "") for j, name in enumerate(names)]
    for level in reversed(levels[:at]):
        counts, group = Counter(map(fold, names)), ""
        for j, name in enumerate(names):
            group = level[j] or group  # A heading merged over several columns is stored in the first.
            if name and counts[fold(name)] > 1 and group != name and len(set(level) - {""}) > 1:
                names[j] = f"{group} {name}".strip()
    return unique_names([name or f"Column {column_letters(left + j)}" for j, name in enumerate(names)])


def unique_names(names: list[str]) -> list[str]:
    """Names with "(2)", "(3)" and so on after those that repeat."""
    taken, seen, unique = set(map(fold, names)), Counter[str](), []
    for name in names:
        key, candidate = fold(name), name
        seen[key] += 1
        if seen[key] > 1:
            while fold(candidate := f"{name} ({seen[key]})") in taken:
                seen[key] += 1
        unique.append(candidate)
    return unique
