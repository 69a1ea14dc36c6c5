"""What the points and the columns are called, and which points are in use."""

import numpy as np

from lofsheet.arrays import Array
from lofsheet.wording import label
from lofsheet.workbook.model import Model
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.step import Step, across


def column_names(m: Model) -> Array:
    names = [label(name) or f"Column {number}" for number, name in enumerate(m.inputs.headers, 1)]
    return np.where(m.features, np.array(names, dtype=object), "")


COLUMN_NAME = Step("column_name", "Column", Shape.FEATURE, None, column_names, style="header")
USED = Step("used", "Used?", Shape.POINT, None, lambda m: m.used)
LABEL = Step("label", "Point", Shape.POINT, None, lambda m: m.labels, style="label")
LABEL_ACROSS = across(LABEL, "Point", "header")
