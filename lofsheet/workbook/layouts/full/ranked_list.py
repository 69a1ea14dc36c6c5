"""The steps of Summary: the rows from the highest score down, and what the charts plot of them."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from lofsheet.arrays import Array
from lofsheet.wording import label
from lofsheet.workbook.layouts.full.model import FullModel, FullStep
from lofsheet.workbook.model import pick, remembered
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.step import Step, selected
from lofsheet.workbook.steps import inputs, labels, lof, ranking
from lofsheet.xlsx.cells import NOT_AVAILABLE

AXES = ("across", "up")


def ranked(step: FullStep) -> FullStep:
    """A step's values in the order of the ranking."""
    return selected("ranked", step, Shape.RANK, POINT.values)


def looked_up(step: FullStep) -> FullStep:
    """A ranked step with the formula that fetches its values."""
    source = step.name.removeprefix("ranked_")
    return step.written(f"INDEX({{{source}:all}},{{ranked_point}})", "ranked_point")


@remembered
def flags(m: FullModel) -> Array:
    return pick(ranking.flags(m), m.ranked_points)


PLACE = FullStep("ranked_place", "Place", Shape.RANK, None, lambda m: m.ranked_places)
POINT = FullStep("ranked_point", "No. in that place", Shape.RANK, None, lambda m: m.ranked_points)
RANK, GROUP = ranked(ranking.RANK), ranked(inputs.GROUP)
LABEL = replace(ranked(labels.LABEL), width=16)
LOF = replace(ranked(lof.LOF), width=11)
LRD = replace(ranked(lof.LRD), style="density", width=11)
FLAG = ranked(ranking.FLAG).written(ranking.flag_of("{ranked_lof}"), "ranked_lof")
REASON = FullStep(
    "ranked_reason",
    "Why",
    Shape.RANK,
    'IF({ranked_flag}="yes",{stored_reason},"")',
    lambda m: np.where(flags(m) == "yes", m.ranked_reasons, ""),
    style="prose",
)


def chart_fits(m: FullModel, axis: int) -> Array:
    """How well each column suits an axis: 2 if it is the one named, 1 if it will do, and 0 if not."""
    names = np.array([name.casefold() for name in labels.column_names(m)], dtype=object)
    named = names == label(m.chart_columns[axis]).casefold()
    taken = np.arange(1, m.width + 1) == (chart_column(m, 0) if axis else 0)
    return np.select([names == "", named, taken], [0, 2, 0], 1)


def chart_column(m: FullModel, axis: int) -> float:
    fits = chart_fits(m, axis)
    return float(fits.argmax() + 1) if fits.any() else np.nan


def charted_values(m: FullModel, axis: int) -> Array:
    """Each line's value in the column that an axis shows."""
    return pick(m.points.T, chart_column(m, axis))


def chart_axis(axis: int) -> tuple[FullStep, FullStep]:
    """The name of the column that an axis shows, and its ranked values."""

    def title(m: FullModel) -> Array:
        return pick(labels.column_names(m), chart_column(m, axis))

    name = AXES[axis]
    values = FullStep(name, name.title(), Shape.POINT, None, lambda m: charted_values(m, axis), width=12)
    return FullStep(f"{name}_title", f"Title {name}", Shape.ONE, None, title, style="header"), ranked(values)


CHART_AXES = (ACROSS_TITLE, ACROSS), (UP_TITLE, UP) = chart_axis(0), chart_axis(1)


def plotted(name: str, condition: str, formula: str, values: Callable[[FullModel], Array]) -> FullStep:
    return Step(name, name, Shape.RANK, f"IF({condition},{formula},NA())", values, blank=NOT_AVAILABLE)


def chart_series(name: str, flag: str) -> tuple[FullStep, FullStep, FullStep]:
    """The x, the y and the score of the points with this flag. A single column lies along a number line."""

    def only(values: Callable[[FullModel], Array]) -> Callable[[FullModel], Array]:
        return lambda m: np.where((flags(m) == flag) & ~np.isinf(values(m)), values(m), np.nan)

    chosen, height = f'{{ranked_flag}}="{flag}"', 'IF({ranked_up}="",0,{ranked_up})'
    return (
        plotted(f"{name}_x", chosen, "{ranked_across}", only(ACROSS.values)),
        plotted(f"{name}_y", chosen, height, only(lambda m: np.nan_to_num(UP.values(m)))),
        plotted(f"{name}_score", f"AND({chosen},ISNUMBER({{ranked_lof}}))", "{ranked_lof}", only(LOF.values)),
    )


ORDINARY, OUTLIERS = chart_series("ordinary", "no"), chart_series("outlier", "yes")
_LISTED = '{ranked_flag}<>""'
PLOTTED_PLACE = plotted(
    "plotted_place", _LISTED, "{ranked_place}", lambda m: m.ranked_places + 0 * m.ranked_points
)
THRESHOLD_LINE = plotted(
    "threshold_line", _LISTED, "{threshold}", lambda m: m.inputs.threshold + 0 * m.ranked_points
)
