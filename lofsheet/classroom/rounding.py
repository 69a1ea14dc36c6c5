"""When a number that a student wrote counts as another, rounded."""

import numpy as np

from lofsheet.arrays import Bools, Floats
from lofsheet.classroom.arithmetic import Work

ASKED_UNIT = 0.001
COARSEST_DECIMALS = 2
COARSEST_UNIT = 10.0**-COARSEST_DECIMALS
MOST_ROUNDED_UP = 0.56
"""Of the last place. Rounding twice takes 2.2346 to 2.235 and then to 2.24."""


def last_place(numbers: Floats) -> Floats:
    """The unit of each number's last decimal. Fewer than two count as two, or as one from 10 up."""
    unit = np.where(np.abs(numbers) >= 10, 10 * COARSEST_UNIT, COARSEST_UNIT)
    for _ in range(3):
        steps = numbers / unit
        unit = np.where(np.abs(steps - steps.round()) < 1e-6, unit, unit / 10)
    return unit


def is_rounding_of(answers: Floats, exact: Floats, leeway: Floats | float = 0.0) -> Bools:
    """Whether each answer is a number within `leeway` of `exact`, rounded or cut off."""
    unit, excess = last_place(answers), answers - exact
    return np.asarray((excess <= unit * MOST_ROUNDED_UP + leeway) & (excess > -unit * 0.999999 - leeway))


def lof_leeway(work: Work) -> Floats:
    """How far each true LOF can move when every step is worked to the three decimals that the sheets ask for."""
    return work["lof"] * ASKED_UNIT * (1 / work["lrd"] + 1 / work["neighbor_lrd"] + 1)
