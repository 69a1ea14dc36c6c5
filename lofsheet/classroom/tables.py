"""Workbooks of plain values for the lecturer: the key and the gradebook."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from lofsheet.arrays import Array
from lofsheet.classroom.assignment import properties
from lofsheet.workbook.sheet import Sheet
from lofsheet.workbook.sheets import compose
from lofsheet.workbook.writing import write_pages
from lofsheet.xlsx.addresses import Area


@dataclass(frozen=True)
class Field:
    title: str
    values: Array
    style: str
    width: float


def add_table(sheet: Sheet, top: int, columns: Sequence[Field]) -> None:
    """Columns under their titles, with a filter."""
    for left, column in enumerate(columns):
        is_text = column.style in compose.LEFT_ALIGNED
        sheet.write(top, left, column.title, "header_left" if is_text else "header_filtered")
        sheet.widen(left, column.width)
        sheet.write_column(top + 1, left, column.values, column.style)
    sheet.heights[top] = max(compose.header_height([each.title], each.width - 2) for each in columns)
    bottom, right = top + len(columns[0].values), len(columns) - 1
    sheet.filters, sheet.header_row, sheet.print_to = (top, 0, bottom, right), top, (bottom, right)


def write_sheets(path: Path, kind: str, sheets: Sequence[Sheet], areas: Mapping[str, Area]) -> None:
    write_pages(sheets, areas, properties(kind), path)
