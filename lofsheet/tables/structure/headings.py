"""Give each column a unique name."""

from collections import Counter

from lofsheet.tables.grid import Row, cell_text
from lofsheet.tables.names import fold, unique_names
from lofsheet.xlsx.addresses import letter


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
    return unique_names([name or f"Column {letter(left + j)}" for j, name in enumerate(names)])
