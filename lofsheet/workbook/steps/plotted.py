"""What Summary's charts plot."""

from collections.abc import Callable

import numpy as np

from lofsheet.arrays import Array
from lofsheet.workbook.model import pick
from lofsheet.workbook.ranked import RankedModel
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.step import Step
from lofsheet.workbook.steps.ranking import ranked_coordinates, ranked_flags
from lofsheet.xlsx.cells import NOT_AVAILABLE

RankedStep = Step[RankedModel]


def plotted(name: str, condition: str, formula: str, values: Callable[[RankedModel], Array]) -> RankedStep:
    return Step(name, name, Shape.RANK, f"IF({condition},{formula},NA())", values, blank=NOT_AVAILABLE)


def chart_series(name: str, flag: str) -> tuple[RankedStep, RankedStep, RankedStep]:
    """The x, the y and the score of the points with this flag. A single column lies along a number line."""
    chosen = f'{{ranked_flag}}="{flag}"'

    def only(values: Callable[[RankedModel], Array]) -> Callable[[RankedModel], Array]:
        return lambda m: np.where((ranked_flags(m) == flag) & ~np.isinf(values(m)), values(m), np.nan)

    return (
        plotted(f"{name}_x", chosen, "{ranked_across}", only(ranked_coordinates(0))),
        plotted(
            f"{name}_y",
            chosen,
            'IF({ranked_up}="",0,{ranked_up})',
            only(lambda m: np.nan_to_num(ranked_coordinates(1)(m))),
        ),
        plotted(
            f"{name}_score",
            f"AND({chosen},ISNUMBER({{ranked_lof}}))",
            "{ranked_lof}",
            only(lambda m: pick(m.scores, m.ranked_points)),
        ),
    )


ORDINARY, OUTLIERS = chart_series("ordinary", "no"), chart_series("outlier", "yes")
_LISTED = '{ranked_flag}<>""'
PLOTTED_PLACE = plotted(
    "plotted_place", _LISTED, "{ranked_place}", lambda m: m.ranked_places + 0 * m.ranked_points
)
THRESHOLD_LINE = plotted(
    "threshold_line", _LISTED, "{threshold}", lambda m: m.inputs.threshold + 0 * m.ranked_points
)
