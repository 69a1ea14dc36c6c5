"""Flags, ranks and the ranked list. A step without a formula here is stored, unless a layout gives it one."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from lofsheet.arrays import Array, Floats
from lofsheet.core import ranking
from lofsheet.wording import label
from lofsheet.workbook.model import Model, pick, remembered
from lofsheet.workbook.ranked import RankedModel
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.step import Step
from lofsheet.workbook.steps import inputs, labels, lof


def flag_of(score: str) -> str:
    excess = f"ROUND({score}-{{threshold}},{ranking.FLAG_DIGITS})"
    return f'IF({score}="infinite","yes",IFERROR(IF({excess}>0,"yes","no"),""))'


def flags(m: Model) -> Array:
    return m.has_score(np.where(m.flags, "yes", "no"))


def places(order: Array, length: int) -> Floats:
    """Each row's 1-based place in `order`."""
    place = np.full(length, np.nan)
    place[order] = np.arange(1, len(order) + 1)
    return place


FLAG = Step("flag", "Outlier?", Shape.POINT, flag_of("{lof}"), flags, needs=("lof",), width=9)
RANK = Step("lof_rank", "Rank", Shape.POINT, None, lambda m: ranking.ranks(m.scores), width=7)
HEADLINE = Step(
    "headline",
    "Result",
    Shape.ONE,
    'IF(COUNT({lof_rank:all})=0,"",SUMPRODUCT(--({flag:all}="yes"))&" of "&COUNT({lof_rank:all})'
    '&" scored rows flagged")',
    lambda m: f"{m.flags.sum()} of {m.scored.sum()} scored rows flagged" if m.scored.any() else "",
    style="heading",
)


def chart_fits(m: RankedModel, axis: int) -> Array:
    """How well each column suits an axis: 2 if it is the one named, 1 if it will do, and 0 if not."""
    names = np.array([name.casefold() for name in labels.column_names(m)], dtype=object)
    named = names == label(m.summary.chart_columns[axis]).casefold()
    taken = np.arange(1, m.width + 1) == (chart_column(m, 0) if axis else 0)
    return np.select([names == "", named, taken], [0, 2, 0], 1)


def chart_column(m: RankedModel, axis: int) -> float:
    fits = chart_fits(m, axis)
    return float(fits.argmax() + 1) if fits.any() else np.nan


def axis_title(name: str, axis: int) -> Step[RankedModel]:
    def title(m: RankedModel) -> Array:
        return pick(labels.column_names(m), chart_column(m, axis))

    return Step(f"{name}_title", f"Title {name}", Shape.ONE, None, title, style="header")


ACROSS_TITLE, UP_TITLE = axis_title("across", 0), axis_title("up", 1)
RANKED_PLACE = Step[RankedModel]("ranked_place", "Place", Shape.RANK, None, lambda m: m.ranked_places)
RANKED_POINT = Step[RankedModel](
    "ranked_point", "No. in that place", Shape.RANK, None, lambda m: m.ranked_points
)


def ranked(step: Step) -> Step[RankedModel]:
    """A step's values in the order of the ranking."""
    return Step[RankedModel](
        f"ranked_{step.name}",
        step.title,
        Shape.RANK,
        None,
        lambda m: pick(step.values(m), m.ranked_points),
        style=step.style,
        width=step.width,
    )


def looked_up(step: Step[RankedModel]) -> Step[RankedModel]:
    """A ranked step with the formula that fetches its values."""
    return step.written(
        f"INDEX({{{step.name.removeprefix('ranked_')}:all}},{{ranked_point}})", "ranked_point"
    )


def ranked_coordinates(axis: int) -> Callable[[RankedModel], Array]:
    return lambda m: pick(pick(m.points.T, chart_column(m, axis)), m.ranked_points)


@remembered
def ranked_flags(m: RankedModel) -> Array:
    return pick(flags(m), m.ranked_points)


RANKED_RANK = ranked(RANK)
RANKED_LABEL = replace(ranked(labels.LABEL), width=16)
RANKED_GROUP = ranked(inputs.GROUP)
RANKED_LOF = replace(ranked(lof.LOF), width=11)
RANKED_LRD = replace(ranked(lof.LRD), style="density", width=11)
RANKED_ACROSS = Step("ranked_across", "Across", Shape.RANK, None, ranked_coordinates(0), width=12)
RANKED_UP = Step("ranked_up", "Up", Shape.RANK, None, ranked_coordinates(1), width=12)
RANKED_FLAG = Step(
    "ranked_flag",
    FLAG.title,
    Shape.RANK,
    flag_of("{ranked_lof}"),
    ranked_flags,
    needs=("ranked_lof",),
    width=9,
)
RANKED_REASON = Step[RankedModel](
    "ranked_reason",
    "Why",
    Shape.RANK,
    'IF({ranked_flag}="yes",{stored_reason},"")',
    lambda m: np.where(ranked_flags(m) == "yes", m.reasons, ""),
    style="prose",
)
