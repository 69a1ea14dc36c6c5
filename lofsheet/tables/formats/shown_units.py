"""Units that are not in a sheet's cells, but only in their number formats."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from lofsheet.tables.grid import Row
from lofsheet.tables.spelling import known_unit
from lofsheet.xlsx.number_formats import unit_of


@lru_cache(maxsize=1024)
def shown_unit(number_format: str) -> str:
    """The currency or unit of measurement, or "". A percentage is only another way to show the same number."""
    unit = known_unit(unit_of(number_format))
    return "" if unit == "%" else unit


def show_several_units(number_formats: Iterable[str]) -> bool:
    """If a workbook's formats do not, its cells need not be looked at."""
    return len(set(map(shown_unit, number_formats)) - {""}) > 1


def spell_mixed_units(rows: list[Row], cell_formats: Iterable[tuple[int, int, str]]) -> None:
    """In a column that shows ¥ among $, write each number's unit into its cell, as a text file would have it."""
    columns: dict[int, dict[int, str]] = defaultdict(dict)
    for row, column, number_format in cell_formats:
        is_number = row < len(rows) and column < len(rows[row]) and type(rows[row][column]) in (int, float)
        if is_number and (unit := shown_unit(number_format)):
            columns[column][row] = unit
    for column, units in columns.items():
        for row, unit in units.items() if len(set(units.values())) > 1 else ():
            digits = np.format_float_positional(float(rows[row][column]), min_digits=2)
            rows[row][column] = f"{digits}{'0' * ('.' in digits[-4:-3])} {unit}"  # 1.234 could be thousands.
