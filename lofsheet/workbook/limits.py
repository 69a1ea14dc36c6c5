"""Choosing a layout, and refusing one that would not fit, before any work is done."""

from typing import get_args

import numpy as np

from lofsheet.analysis.analysis import Analysis
from lofsheet.core.checks import check_option
from lofsheet.errors import InputError
from lofsheet.settings import LayoutName
from lofsheet.tables.table import Table
from lofsheet.workbook.model import Layout
from lofsheet.workbook.steps.checks import LARGEST

AUTO_ROWS: dict[Layout, int] = {"matrix": 250, "neighbors": 10_000}
MOST_ROWS: dict[Layout, int] = {"matrix": 1_000, "neighbors": 50_000, "values": 1_048_000}
MOST_FORMULA_COLUMNS = 1_000
MOST_COLUMNS = 16_000
MOST_CELLS = 15_000_000
"""Of the user's data, or of neighbor lists. It keeps each sheet's XML well under the 2 GB that a plain zip holds."""
AUTO_PAIRS, MOST_PAIRS, LONGEST_LIST = 500_000, 2_500_000, 2_000


def table_refusal(table: Table, layout: Layout) -> str | None:
    rows, width = table.points.shape
    columns = width + len(table.others)
    if rows > MOST_ROWS[layout]:
        return f"holds at most {MOST_ROWS[layout]:,} rows, and this table has {rows:,}"
    if columns > MOST_COLUMNS or rows * (columns + (0 if layout == "values" else 3 * width)) > MOST_CELLS:
        return f"holds at most {MOST_COLUMNS:,} columns and {MOST_CELLS:,} cells, and this is {rows:,} x {columns:,}"
    if layout == "values":
        return None
    if width > MOST_FORMULA_COLUMNS:
        return f"measures at most {MOST_FORMULA_COLUMNS:,} columns, and this table has {width:,}"
    sizes = np.abs(table.points[np.nan_to_num(table.points) != 0])
    if len(sizes) and not 1 / LARGEST <= sizes.min() <= sizes.max() <= LARGEST:
        return f"needs numbers between {1 / LARGEST:.0e} and {LARGEST:.0e} in size, so that their squares can be held"
    return None


def lists_refusal(analysis: Analysis, most_pairs: int) -> str | None:
    lengths = np.nan_to_num(analysis.step(lambda steps: steps.list_lengths))
    if lengths.sum() > most_pairs or lengths.max() > LONGEST_LIST:
        return (
            f"holds at most {MOST_PAIRS:,} neighbors, and {LONGEST_LIST:,} for one row. With this k and these "
            f"ties there are {lengths.sum():,.0f}, and up to {lengths.max():,.0f} for one row"
        )
    return None


def refuse(layout: Layout, why: str | None) -> None:
    if why:
        remedy = "Use lofsheet score to write a CSV file." if layout == "values" else "Try --layout auto."
        raise InputError(f"The {layout} layout {why}. {remedy}")


def layout_for_table(table: Table, wanted: LayoutName) -> Layout:
    """The layout, as far as it can be told without scoring."""
    check_option("layout", wanted, get_args(LayoutName))
    if wanted == "auto":
        small = (name for name, rows in AUTO_ROWS.items() if len(table.rows) <= rows)
        wanted = next((name for name in small if not table_refusal(table, name)), "values")
    refuse(wanted, table_refusal(table, wanted))
    return wanted


def check_request(table: Table, wanted: LayoutName, spare: int | None) -> None:
    spare_rows(len(table.rows), 1, layout_for_table(table, wanted), spare)


def choose_layout(analysis: Analysis, wanted: LayoutName) -> Layout:
    layout = layout_for_table(analysis.table, wanted)
    if layout == "neighbors" and wanted == "auto":
        return "values" if lists_refusal(analysis, AUTO_PAIRS) else layout
    if layout == "neighbors":
        refuse(layout, lists_refusal(analysis, MOST_PAIRS))
    return layout


def spare_rows(rows: int, groups: int, layout: Layout, wanted: int | None) -> int:
    """How many empty lines each group gets."""
    if layout != "matrix":
        if wanted:
            raise InputError(
                f"Only the matrix layout takes added rows, and this is {layout}. Leave out --spare-rows."
            )
        return 0
    room = (MOST_ROWS["matrix"] - rows) // groups
    if wanted is None:
        return min(room, max(10, rows // 10) if groups == 1 else max(1, 20 // groups))
    if wanted not in range(room + 1):
        raise InputError(
            f"The matrix layout holds {MOST_ROWS['matrix']:,} rows in all, so --spare-rows must be from 0 to {room:,}."
        )
    return wanted
