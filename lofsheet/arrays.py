"""The array types used throughout, and what counts as blank in them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]
Array = NDArray[Any]


def is_blank(values: Array) -> Bools:
    """NaN, None and the empty text all stand for an empty cell."""
    if values.dtype.kind in "OU":
        return np.asarray(np.equal(values, np.array(None)) | (values == "") | (values != values))
    return np.asarray(np.isnan(values))
