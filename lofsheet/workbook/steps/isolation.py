"""What the comparison with Isolation Forest needs in every layout."""

import numpy as np

from lofsheet.arrays import Array, Floats

COMPARISON = (
    "Without labels there is no true outlier, only each method's definition of one. "
    "Agree on what odd means for your data before you choose. Higher is odder in all three."
)


def typical_path(rows: str) -> str:
    """The formula of c(n): how many cuts isolate one of n points, on average."""
    return f"IF({rows}>2,2*(LN({rows}-1)+{np.euler_gamma:.10f})-2*({rows}-1)/{rows},{rows}-1)"


def copies(values: Floats) -> Array:
    return np.asarray((values[:, None] == values).sum(axis=1))
