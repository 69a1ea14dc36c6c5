"""The kinds of workbook. Each owns its sheets and formulas, and `steps/` and `sheets/` are what they share."""

import math

from lofsheet.workbook.layout import Layout
from lofsheet.workbook.layouts.function import FunctionLayout
from lofsheet.workbook.layouts.lesson import LessonLayout
from lofsheet.workbook.layouts.matrix import MatrixLayout
from lofsheet.workbook.layouts.neighbors import NeighborsLayout
from lofsheet.workbook.layouts.values import ReportLayout
from lofsheet.workbook.layouts.values.format_1 import ValuesOfFormat1

LAYOUTS: dict[str, Layout] = {
    each.name: each
    for each in (
        LessonLayout(),
        MatrixLayout(),
        NeighborsLayout(),
        ReportLayout(),
        ValuesOfFormat1(),
        FunctionLayout(),
    )
}
AUTO_ROWS = {LAYOUTS["matrix"]: 250, LAYOUTS["values"]: math.inf}
"""What `auto` tries, in order, and up to how many rows."""
