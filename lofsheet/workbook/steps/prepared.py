"""The automatic preparation: constants that Python fitted, and the formulas that apply them."""

from collections.abc import Callable

import numpy as np

from lofsheet.arrays import Floats
from lofsheet.workbook.constants import Constants
from lofsheet.workbook.model import Model
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.step import Step, given


def constant(
    name: str, title: str, shape: Shape, values: Callable[[Constants], object], caption: str
) -> Step:
    return given(
        name,
        title,
        shape,
        lambda m: m.inputs.constants and values(m.inputs.constants),
        "number",
        caption=caption,
    )


UNIT = constant(
    "log_unit", "Unit of the logarithm", Shape.GROUP_FEATURE, lambda c: c.unit,
    "A value x first becomes ASINH(x / unit), so that it is compared by ratio. With a unit of 0 it stays as it is.",
)  # fmt: skip
CENTER = constant(
    "center", "Center", Shape.GROUP_FEATURE, lambda c: c.center, "Then this, the median, is subtracted."
)
SPREAD = constant(
    "fitted_spread", "Spread", Shape.GROUP_FEATURE, lambda c: c.spread,
    "The result is divided by this. A column with a spread of 0 does not vary, and adds nothing.",
)  # fmt: skip
LIMIT = constant(
    "limit", "Limit", Shape.ONE, lambda c: c.limit, "No scaled value counts as farther from 0 than this."
)
WEIGHTS = constant(
    "weights", "Decorrelation", Shape("weight", "feature"), lambda c: c.weights,
    "Each column is then replaced by the sum of all the row's scaled values times these weights, so that a value "
    "counts by how badly it fits the rest of its row.",
)  # fmt: skip
FLOOR = constant(
    "floor", "Floor", Shape.GROUP, lambda c: c.floor,
    "No reachability is less than this, so that a row beside a dense heap is not odd.",
)  # fmt: skip

_LOGGED = "IF({log_unit}>0,ASINH({value}/{log_unit}),{value})"
SCALED = f"IF(N({{fitted_spread}})=0,0,MEDIAN(-{{limit}},({_LOGGED}-{{center}})/{{fitted_spread}},{{limit}}))"
MIXED = "SUMPRODUCT({unmixed:row},{weights:own_row})"


def if_auto(m: Model, prepared: str, otherwise: str) -> str:
    """A formula for each state of the scaling cell, in a workbook that has the constants."""
    return f'IF({{scaling}}="auto",{prepared},{otherwise})' if m.inputs.constants else otherwise


def rounding_sizes(m: Model) -> Floats:
    """Each coordinate's part of `Preparation.norm`, before the decorrelation."""
    c = m.inputs.constants
    assert c is not None
    shift = np.where(c.spread > 0, (np.abs(c.center) + (c.unit > 0)) / np.where(c.spread > 0, c.spread, 1), 0)
    return np.asarray(np.abs(m.unmixed) + shift[m.group_of])
