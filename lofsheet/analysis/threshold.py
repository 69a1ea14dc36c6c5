"""The score above which a row is flagged."""

import math
import re
from dataclasses import dataclass

import numpy as np

from lofsheet.arrays import Floats
from lofsheet.core import ranking
from lofsheet.errors import InputError
from lofsheet.settings import DEFAULT_THRESHOLD, SMALL_TABLE
from lofsheet.wording import amount

AS_ASKED = "as asked"
GAPS = 3
HIGHEST = 4.0
"""Where over a tenth of the rows are wild, their own scores would lift the cut-off above them."""


@dataclass(frozen=True)
class Share:
    """Flag this percentage of the rows."""

    percent: float


def parse_threshold(wanted: object) -> float | Share | None:
    """A score, a share, or None for `auto`."""
    number = wanted
    if isinstance(wanted, str):
        if wanted.strip().lower() == "auto":
            return None
        match = re.fullmatch(r"\s*((?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s*(%?)\s*", wanted.lower())
        number = float(match[1]) if match and not match[2] else None
        if match and match[2] and 0 < float(match[1]) < 100:
            return Share(float(match[1]))
    if isinstance(number, int | float | np.number) and 0 < number < math.inf:
        return float(number)
    raise InputError(
        f"The threshold must be a number above 0, such as 1.5, a share such as 2%, or auto, not {wanted!r}."
    )


def choose_threshold(scores: Floats, wanted: float | Share | None) -> tuple[float, str]:
    """The threshold for these scores, which may hold NaN, and why."""
    if isinstance(wanted, float):
        return wanted, AS_ASKED
    scores = scores[~np.isnan(scores)]
    if isinstance(wanted, Share):
        return _for_share(scores, wanted.percent), f"to flag the top {amount(wanted.percent)}% of the rows"
    if len(scores) < SMALL_TABLE:
        return DEFAULT_THRESHOLD, f"the usual one, since there are under {SMALL_TABLE} rows"
    middle, high = np.percentile(np.log(np.minimum(scores, 1e9)), [50, 90])
    cutoff = round(math.exp(middle + GAPS * (high - middle)), 2)
    if cutoff <= DEFAULT_THRESHOLD:
        return DEFAULT_THRESHOLD, "the usual one, since ordinary rows here score well under it"
    return min(cutoff, HIGHEST), f"raised, since a tenth of the rows here score over {math.exp(high):,.3g}"


def _for_share(scores: Floats, percent: float) -> float:
    """A short number between the last score to flag and the next. Rows that tie across the line stay under."""
    count = min(max(round(len(scores) * percent / 100), 1), len(scores) - 1)
    below = min(float(np.partition(scores, -count - 1)[-count - 1]), 1e300)
    above = scores[ranking.flagged(scores, below)].min(initial=math.inf)
    for digits in range(2, ranking.FLAG_DIGITS):
        short = math.ceil(round(below * 10**digits, 3)) / 10**digits if below < 1e12 else below
        if short >= below - 1e-10 and ranking.flagged(above, short):
            return short
    return below
