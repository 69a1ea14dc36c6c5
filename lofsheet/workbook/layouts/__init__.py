"""The kinds of workbook. Each owns its sheets and formulas, and `steps/` and `sheets/` are what they share."""

import math

from lofsheet.workbook.layout import Layout
from lofsheet.workbook.layouts.function import Functions
from lofsheet.workbook.layouts.lesson import Lesson
from lofsheet.workbook.layouts.matrix import Matrix
from lofsheet.workbook.layouts.neighbors import Neighbors
from lofsheet.workbook.layouts.values import Report
from lofsheet.workbook.layouts.values.format_1 import ValuesOfFormat1

LAYOUTS: dict[str, Layout] = {
    each.name: each for each in (Lesson(), Matrix(), Neighbors(), Report(), ValuesOfFormat1(), Functions())
}
AUTO_ROWS = {LAYOUTS["matrix"]: 250, LAYOUTS["values"]: math.inf}
"""What `auto` tries, in order, and up to how many rows."""
