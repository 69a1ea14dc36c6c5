"""Find a table's header among the titles above it."""

import re
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from lofsheet.tables.grid import Row, cell_text
from lofsheet.tables.spelling import spelling_of
from lofsheet.tables.top import Top
from lofsheet.tables.vocabulary import is_usual_heading, names_date, names_identifier

_LONGEST_PREAMBLE = 40
_UNIT = re.compile(r"[(\[].*[)\]]|in \S+|units?|-")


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
    top = Top(rows)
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
    if low < high < first - 1 and _names_the_index(top, low, high + 1):
        high += 1
    return Header(top.at[low : high + 1], top.at[main], top.at[high] + 1)


def _past_preamble(top: Top) -> int:
    """The first row below any block of details, such as "Account,12345", that stands above the header."""
    begin = 0
    for i in range(1, min(_LONGEST_PREAMBLE, len(top.rows) - 1)):
        if any(top.has_values[begin:i]) and _could_follow_preamble(top, i) and _is_preamble(top, begin, i):
            begin = i
    return begin


def _could_follow_preamble(top: Top, i: int) -> bool:
    is_names = "number" not in top.kinds[i] and top.has_words[i] and _could_be_header(top, i)
    is_numbers = _has_years(top, i) or (top.after_blank(i) and _is_numeric_header(top, i, None))
    return (is_names or is_numbers) and top.rows[i] not in top.rows[:i]


def _is_preamble(top: Top, begin: int, header: int) -> bool:
    """Whether the rows with numbers from `begin` to a possible header are details, and not the table."""
    details = [i for i in range(begin, header) if top.has_values[i]]
    below = [i for i in range(header + 1, len(top.rows)) if top.has_values[i]]
    if not below:
        return False
    if all(_is_detail(top, i) for i in details):
        return True
    earlier_names = [i for i in range(begin, details[0]) if top.has_words[i]]
    if earlier_names and len(below) < len(details):
        return False
    width = median(map(top.filled, below))
    if min(width, top.filled(header)) > max(map(top.filled, range(begin, header))):
        return True
    if not top.filled(header) >= width > 1:
        return False
    is_apart = top.after_blank(header) and not top.after_blank(header + 1) and len(below) > 2 * len(details)
    if any(is_usual_heading(cell_text(cell)) for cell in top.rows[header]):
        return is_apart or (not earlier_names and _has_usual_names(top, header))
    return is_apart and not earlier_names


def _has_usual_names(top: Top, i: int) -> bool:
    return any(is_usual_heading(cell_text(top.rows[i][j])) for j in top.numeric)


def _is_detail(top: Top, i: int) -> bool:
    return top.first_text(i).endswith(":") or top.first_text(i).startswith("# ")


def _could_be_header(top: Top, i: int) -> bool:
    if top.count(i, top.columns_of("date"), "date"):
        return False
    if top.count(i, top.numeric, "text", "date"):
        return True
    # A column may be called "NA" or "?", if the names beside it leave no doubt.
    return top.count(i, top.numeric, "missing") > 0 and is_usual_heading(top.first_text(i))


def _is_title(top: Top, i: int) -> bool:
    first_column = next(j for j, kind in enumerate(top.usual) if kind != "blank")
    alone = top.filled(i) == 1 and top.kinds[i][first_column] != "blank"
    return alone or _is_detail(top, i)


def _main_row(top: Top, candidates: list[int]) -> int | None:
    """The row that names most columns. Of equals it is the first, since the second may be units or data."""
    table = top.columns_of("number", "date", "text")

    def merit(i: int) -> tuple[int, ...]:
        names = len({top.rows[i][j] for j in top.numeric} - {""})
        covered = -top.count(i, table[1:], "blank")  # The first column often goes unnamed.
        block = sum(top.after_blank(k) for k in range(i + 1))
        is_short = len(top.first_text(i).split()) <= 2
        is_usual = is_usual_heading(top.first_text(i)) and is_short
        return not _has_units(top, i), names, covered, not _is_detail(top, i), block, is_usual, is_short, -i

    best = max(candidates, key=merit)
    return None if len(table) > 1 and _is_title(top, best) and top.filled(best) == 1 else best


def _is_unit(text: str) -> bool:
    return bool(_UNIT.fullmatch(text.lower()) or spelling_of(f"9 {text}"))


def _has_units(top: Top, i: int) -> bool:
    cells = [cell_text(top.rows[i][j]) for j in top.numeric if top.kinds[i][j] == "text"]
    units = sum(map(_is_unit, cells))
    if not i or top.count(i - 1, top.numeric, "text", "date") < len(top.numeric):
        return False
    if top.after_blank(i) or (len(top.numeric) == 1 and len(top.first_text(i - 1).split()) > 2):
        return False
    labels = [cell_text(top.rows[i][j]) for j in top.columns_of("text")]
    return 2 * units > len(cells) and not any(map(is_usual_heading, labels))


def _continues_header(top: Top, i: int) -> bool:
    """Whether a row between the names and the first numbers gives units or descriptions, and is not data."""
    dates, labels = top.columns_of("date"), top.columns_of("text")
    if top.count(i, dates, "date"):
        return False
    keys = dates + labels
    unlabelled = bool(keys) and all(top.rows[i][j] in ("", "-", top.rows[i - 1][j]) for j in keys)
    if not top.count(i, top.numeric, "text"):
        return unlabelled and {top.rows[i][j] for j in top.numeric} - {""} == {"-"}  # Dashes for no unit.
    descriptions = {top.rows[i][j] for j in top.numeric if top.kinds[i][j] == "text"}
    units_only = _has_units(top, i) and all(_is_unit(cell_text(top.rows[i][j]) or "-") for j in labels)
    return unlabelled or top.count(i, dates, "text") > 0 or len(descriptions) > 2 or units_only


def _names_the_index(top: Top, low: int, i: int) -> bool:
    """Whether a row names just the columns that the header above leaves blank, as pandas writes it."""
    unnamed = [not any(cells) for cells in zip(*top.rows[low:i], strict=True)]
    return unnamed == [kind == "text" for kind in top.kinds[i]] and top.filled(i) == sum(unnamed)


def _whole_numbers(top: Top, i: int, columns: list[int]) -> list[int]:
    texts = [cell_text(top.rows[i][j]) for j in columns]
    return [int(text) for text in texts if re.fullmatch("[0-9]{1,9}", text)]


def _has_years(top: Top, i: int) -> bool:
    """Whether the numbers in a row are years in order, while those below are not."""
    columns = [j for j in top.numeric if top.kinds[i][j] == "number"]
    years = _whole_numbers(top, i, columns)
    if len(years) != len(columns) or len(years) < 2 or not all(1800 <= year <= 2100 for year in years):
        return False
    later = range(i + 1, len(top.rows))[:5]
    later_rows = [k for k in later if _whole_numbers(top, k, columns) != years]
    below = [value for k in later_rows for value in _whole_numbers(top, k, columns)]
    steps = [second - first for first, second in pairwise(years)]
    if not (all(0 < step <= 50 for step in steps) or all(-50 <= step < 0 for step in steps)):
        return False
    is_regular = len(steps) > 1 and len(set(steps)) == 1
    is_usual = len(steps) > 1 or abs(steps[0]) in (1, 2, 3, 4, 5, 10, 20)
    return is_regular or (is_usual and sum(1800 <= value <= 2100 for value in below) < len(columns))


def _is_numeric_header(top: Top, i: int, main: int | None) -> bool:
    """Whether the first row with numbers is itself the header, as with years or pandas' 0, 1, 2."""
    if main is not None:
        is_complete = len({top.rows[main][j] for j in top.numeric} - {""}) == len(top.numeric)
        return not is_complete and _has_years(top, i)
    if i + 1 == len(top.rows):
        return False
    if _has_years(top, i) or top.count(i, top.columns_of("date"), "text"):
        return True
    table = top.columns_of("number", "date", "text")
    corner = cell_text(top.rows[i][table[0]])
    named = table if top.kinds[i][table[0]] == "number" else table[1:]
    numbers = _whole_numbers(top, i, named)
    if not numbers or len(numbers) < len(named) or numbers != sorted(set(numbers)):
        return False
    if len(numbers) > 1 and (names_identifier(corner) or names_date(corner)):
        return True
    counts = numbers[0] <= 1 and numbers[-1] - numbers[0] == len(numbers) - 1
    if not corner:
        return counts and (numbers[0] == 0 or len(numbers) > 1)
    is_unlike_data = not any(_whole_numbers(top, k, named) for k in range(i + 1, len(top.rows))[:3])
    return counts and is_unlike_data and len(numbers) > 1 + numbers[0]


def _first_without_header(top: Top, begin: int, first: int) -> int:
    """Without a header, the rows just above the first numbers are data with gaps, unless they are titles."""
    while first > begin and (top.filled(first - 1) > 1 or "missing" in top.kinds[first - 1]):
        first -= 1
    return first
