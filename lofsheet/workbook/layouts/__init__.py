"""The kinds of workbook. Each owns its sheets and formulas. Choosing one, and refusing one that would not fit."""

import math
from typing import get_args

from lofsheet.analysis.result import Result
from lofsheet.core.checks import check_option
from lofsheet.errors import InputError
from lofsheet.settings import LayoutName
from lofsheet.tables.table import Table
from lofsheet.workbook.arrangement import group_rows
from lofsheet.workbook.layout import Layout
from lofsheet.workbook.layouts.function import FunctionLayout
from lofsheet.workbook.layouts.lesson import LessonLayout
from lofsheet.workbook.layouts.matrix import MatrixLayout
from lofsheet.workbook.layouts.neighbors import NeighborsLayout
from lofsheet.workbook.layouts.values import Format1Report, ReportLayout

_KINDS = LessonLayout, MatrixLayout, NeighborsLayout, ReportLayout, Format1Report, FunctionLayout
LAYOUTS: dict[str, Layout] = {kind.name: kind() for kind in _KINDS}
AUTO_ROWS = {LAYOUTS["matrix"]: 250, LAYOUTS["values"]: math.inf}
"""What `auto` tries, in order, and up to how many rows."""


def refuse(layout: Layout, why: str | None) -> None:
    if why:
        raise InputError(f"The {layout.name} layout {why}. {layout.remedy}")


def layout_for(
    table: Table, wanted: LayoutName, spare_rows: int | None, *, has_reference: bool = False
) -> Layout:
    """The layout, and any refusal that can be told without scoring."""
    check_option("layout", wanted, get_args(LayoutName))
    by_size = [layout for layout, rows in AUTO_ROWS.items() if len(table.rows) <= rows]
    earlier = [LAYOUTS[name] for name in get_args(LayoutName)[1:] if name == table.saved.layout]
    *better, last = [*earlier, *by_size] if wanted == "auto" else [LAYOUTS[wanted]]
    if has_reference and not last.takes_reference:
        raise InputError(f"The {last.name} layout cannot score against a reference. Try --layout values.")
    suitable = (each for each in better if each.takes_reference or not has_reference)
    layout = next((each for each in suitable if not each.table_refusal(table)), last)
    refuse(layout, layout.table_refusal(table))
    check_spare_rows(layout, spare_rows, len(table.rows))
    return layout


def check_scores(layout: Layout, result: Result, spare_rows: int | None) -> None:
    refuse(layout, layout.scores_refusal(result))
    if spare_rows:
        check_spare_rows(layout, spare_rows, len(result), len(group_rows(result)))


def check_spare_rows(layout: Layout, wanted: int | None, rows: int, groups: int = 1) -> None:
    if wanted and not layout.most_spare_rows(0):
        raise InputError(
            f"Only the matrix layout takes added rows, and this is {layout.name}. Leave out --spare-rows."
        )
    room = layout.most_spare_rows(rows, groups)
    if wanted and wanted not in range(room + 1):
        raise InputError(
            f"The {layout.name} layout holds {layout.most_rows:,} rows, so --spare-rows must be from 0 to {room:,}."
        )
