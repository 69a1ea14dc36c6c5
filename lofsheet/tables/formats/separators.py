"""Work out what divides the cells of a text file."""

import re
from collections import Counter

from lofsheet.tables.cells import kind_of
from lofsheet.tables.spelling import Mark
from lofsheet.tables.vocabulary import is_usual_heading

_SEPARATORS = "\t;|,"
_SAMPLE_LINES = 60


def choose_separator(lines: list[str], decimal: Mark | None, spaces: bool) -> str:
    """The separator of these first lines: " " for runs of spaces, and "" for a single column."""
    lines = [line for line in lines if line.strip() and not line.startswith("# ")]
    sample = re.sub(r'"[^"]*"', "q", "".join(lines)).splitlines()
    # A mark in just a title or a footnote divides nothing.
    found = [mark for mark in _SEPARATORS if sum(mark in line for line in sample) > min(4, len(sample) / 5)]
    if len(found) > 1:
        import clevercsv

        # Its quick first pass takes the first separator that fits, without weighing the cells.
        dialect = clevercsv.Detector().detect("".join(lines[:_SAMPLE_LINES]), found, method="consistency")
        found = [dialect.delimiter] if dialect and dialect.delimiter else found
    if found[:1] not in ([], [","]):
        return found[0]
    # No library weighs a comma against the numbers that it may belong to.
    if found and _is_one_column(sample, decimal):
        return ""
    return " " if spaces and _is_spaced(sample, bool(found)) else "".join(found)


def _is_one_column(lines: list[str], decimal: Mark | None) -> bool:
    """Whether the commas belong to the numbers of a single column, as in 1,5 or $1,200."""
    with_comma = [i for i, line in enumerate(lines) if "," in line]
    numbers = [i for i in with_comma if kind_of(lines[i].strip()) == "number"]
    if len(numbers) < 0.7 * len(with_comma):
        return False
    above = lines[: numbers[0]]
    padded = any(re.search(r",0\d", lines[i]) for i in numbers)
    undivided = any(kind_of(line.strip()) == "number" for line in lines if "," not in line)
    is_evident = decimal == "comma" or padded or undivided
    if above and "," in above[-1]:  # A header that names two columns, unless it is a phrase.
        return is_evident and ", " in above[-1]
    return is_evident or bool(above)


def _is_spaced(lines: list[str], has_commas: bool) -> bool:
    """Whether runs of spaces divide the lines into as many cells each, with numbers among them."""
    rows = [line.split() for line in lines]
    width, count = Counter(map(len, rows)).most_common(1)[0] if rows else (0, 0)
    if width < 2 or 2 * count <= len(rows):
        return False
    usual = [i for i, row in enumerate(rows) if len(row) == width]
    if has_commas and any("," in cell and kind_of(cell) != "number" for i in usual for cell in rows[i]):
        return False
    if has_commas and "," in lines[usual[0]]:
        return False
    if 2 * sum(kind_of(lines[i].strip()) in ("number", "date") for i in usual) > count:
        # "12 kg" is one cell. So is "1 200", unless each part has a heading.
        headed = len(rows[0]) == width and all(len(word) <= 2 or is_usual_heading(word) for word in rows[0])
        return headed and all(kind_of(cell) == "number" for cell in rows[usual[-1]]) and rows[0][0].isalpha()
    kinds = [list(map(kind_of, rows[i])) for i in usual]
    numbers = sum(row.count("number") for row in kinds)
    is_headed = "number" not in kinds[0]
    return 2 * numbers >= (count if is_headed else count * width)
