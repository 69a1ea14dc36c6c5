"""Flags and ranks."""

import numpy as np

from lofsheet.arrays import Array
from lofsheet.core.ranking import FLAG_DIGITS
from lofsheet.workbook.model import Model
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.step import Step


def flag_of(score: str) -> str:
    excess = f"ROUND({score}-{{threshold}},{FLAG_DIGITS})"
    return f'IF({score}="infinite","yes",IFERROR(IF({excess}>0,"yes","no"),""))'


def flags(m: Model) -> Array:
    return np.where(m.result.outliers, "yes", m.if_scored(np.array("no")))


FLAG = Step("flag", "Outlier?", Shape.POINT, flag_of("{lof}"), flags, needs=("lof",), width=9)
RANK = Step("lof_rank", "Rank", Shape.POINT, None, lambda m: m.result.ranks, width=7)
HEADLINE = Step(
    "headline",
    "Result",
    Shape.ONE,
    'IF(COUNT({lof_rank:all})=0,"",SUMPRODUCT(--({flag:all}="yes"))&" of "&COUNT({lof_rank:all})'
    '&" scored rows flagged")',
    lambda m: f"{m.result.outliers.sum()} of {m.scored.sum()} scored rows flagged" if m.scored.any() else "",
    style="heading",
)
