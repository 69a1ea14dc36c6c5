"""Every column as its owner would want it back: the cells, in the source's order, with their number format."""

from collections.abc import Mapping

import numpy as np

from lofsheet.arrays import Array, Floats
from lofsheet.tables.columns.measures import Measure
from lofsheet.tables.columns.numbers import LARGEST_EXACT
from lofsheet.tables.columns.parsed import SECONDS, ParsedColumn
from lofsheet.tables.columns.patterns import is_whole
from lofsheet.tables.spelling import is_money
from lofsheet.tables.table import Column

_NONE = np.array(None)


def user_columns(
    columns: list[ParsedColumn],
    measures: list[Measure],
    measured: Mapping[str, Floats],
    labels: Mapping[ParsedColumn, Array],
) -> tuple[tuple[Column, ...], tuple[Column, ...]]:
    """A table's `written` columns and its `others`, given its `measured` values and its ids and groups.

    Dates, categories and the sides of an amount are also carried, since what is measured is not what they hold.
    """
    amounts = {each.sources[0]: each.name for each in measures if len(each.sources) == 2}
    encoded = {each.sources[0] for each in measures if each.holds != "numbers"} | set(amounts)
    written, others = [], []
    for column in columns:
        name, number_format = column.name, _number_format(column)
        if amount := amounts.get(column):
            written.append(Column(amount, _with_gaps(measured[amount], None), number_format))
        if name in measured and column.numbers.unit == SECONDS:
            number_format = f'General" {SECONDS}"'
        if column in labels and column not in encoded:
            written.append(Column(name, labels[column], number_format))
        elif name in measured and column not in encoded:
            written.append(Column(name, _with_gaps(measured[name], column), number_format))
        elif column.filled.any():
            others.append(Column(name, cell_values(column), number_format))
            written.append(others[-1])
    return tuple(written), tuple(others)


def cell_values(column: ParsedColumn) -> Array:
    """A column that is not measured, with None for a blank. Numbers are numbers, and codes stay text."""
    cells, numbers = column.cells, column.numbers
    if cells.dtype.kind in "iu":
        return cells.copy()  # It may be a view of the user's frame.
    stays_text = numbers.padded.any() or numbers.has_plus or numbers.unit == SECONDS or numbers.doubtful.any()
    if column.kind == "number" and not stays_text:
        is_number = np.abs(numbers.values) < LARGEST_EXACT
        values = np.where(is_number, numbers.values, 0)
        if is_whole(values):
            values = values.astype(np.int64)
        if is_number.all():
            return values
        cells = np.where(is_number, values.astype(object), cells)
    return cells.copy() if column.filled.all() else np.where(column.filled, cells, _NONE)


def _with_gaps(values: Floats, source: ParsedColumn | None) -> Array:
    """Measured values, with whatever stood in their gaps."""
    gaps = np.isnan(values)
    if not gaps.any():
        return values
    return np.where(gaps, np.where(source.filled, source.cells, _NONE) if source else _NONE, values)


def _number_format(column: ParsedColumn) -> str:
    """The sheet's own, or one that shows the unit and the cents that a text file spelled out."""
    if column.sheet_format or column.kind != "number":
        return column.sheet_format
    unit, digits = column.numbers.unit, "#,##0.00" if column.numbers.has_cents else "General"
    if unit in ("", "%", SECONDS):
        return "0.0#%" if unit == "%" else digits.removeprefix("General")
    return f'"{unit}"#,##0.00' if is_money(unit) else f'{digits}" {unit}"'
