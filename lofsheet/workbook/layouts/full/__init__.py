"""What `matrix` and `neighbors` share: the two layouts that show the full calculation of every row.

Each module holds the steps of some sheets, and then the sheets. A step without a formula here is stored, unless
the layout gives it one.
"""

from lofsheet.workbook.layouts.full import calculation, data, explain, model, ranked_list, scaling
from lofsheet.workbook.sheets import preparation
from lofsheet.workbook.steps import inputs, labels, lof, ranking, status

SHARED_STEPS = (
    *(inputs, labels, lof, ranking, status, preparation),
    *(model, data, scaling, calculation, ranked_list, explain),
)
"""The modules whose steps make up a layout's `catalog`, before its own."""
