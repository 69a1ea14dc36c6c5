"""Pictures of the steps of LOF, for small examples."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Patch
from matplotlib.transforms import Bbox

from lofsheet.analysis.result import Result
from lofsheet.arrays import Floats
from lofsheet.colors import BLUE, GREY, NAVY, ORANGE, PALE_BLUE, SKY
from lofsheet.errors import InputError
from lofsheet.plots.figure import SMALL, TitledFigure, name_panel, scatter, without_height
from lofsheet.plots.labels import PointLabel, place_labels
from lofsheet.wording import amount, label


def plot_radii(title: str, result: Result, rows: Sequence[int], among: Sequence[int] | None = None) -> Figure:
    """A figure of rows with their k-distances drawn around them and their neighbors filled in.

    Parameters
    ----------
    title : str
    result : Result
        Of one unscaled column, which gives bands, or of two with Euclidean distance, which give circles.
    rows : list of int
        The positions of the rows that get a panel.
    among : list of int, optional
        The positions of the other rows to draw, if not all. Neighbors are always drawn.

    Examples
    --------
    >>> import lofsheet
    >>> plot_radii("Radii", lofsheet.lof([1, 2, 3, 9], k=2), rows=[1, 3])
    <Figure: Radii | 2 has k-distance 1 | 9 has k-distance 7>
    """
    width = len(result.table.measured)
    check_round(result)
    shown = list(range(len(result)) if among is None else among)
    points = np.pad(result.table.points, [(0, 0), (0, 2 - width)])
    size = (7.5, 0.7 + 0.75 * len(rows)) if width == 1 else (max(6, 3.2 * len(rows)), 2.9)
    figure = TitledFigure(title, *size)
    panels = figure.add_panels(len(rows), 1 if width == 1 else len(rows))
    for axes, row in zip(panels, rows, strict=True):
        radius, near = result.k_distance[row], result.neighbors(row)
        (draw_interval if width == 1 else draw_circle)(axes, points[row], radius)
        scatter(axes, points[shown], s=30, facecolors="white", edgecolors=GREY, zorder=2)
        scatter(axes, points[near], s=36, color=BLUE, zorder=3)
        scatter(axes, points[[row]], s=44, color=NAVY, marker="D", zorder=3)
        name_panel(axes, f"{point_name(result, row)} has k-distance {amount(radius, 4)}")
    show_everything(panels, 1.1)
    if width == 1:
        for axes in panels:
            axes.set_ylim(-0.8, 0.8)
    else:
        place_labels(figure, [point_labels(result, shown, 2, GREY)] * len(rows))
    return figure


def check_round(result: Result) -> None:
    width = len(result.table.measured)
    if width > 2 or result.scale != "none" or (width == 2 and result.settings.metric != "euclidean"):
        raise InputError(
            "A k-distance is a circle only in one or two unscaled columns, with Euclidean distance."
        )


def plot_floor(
    title: str, result: Result, pairs: Sequence[tuple[int, int]], among: Sequence[int] | None = None
) -> Figure:
    """A figure of pairs of rows (p, o), in which p is pushed out to o's circle if it lies inside.

    The whole line from o is then the reachability.

    Parameters
    ----------
    title : str
    result : Result
        Of two unscaled columns, with Euclidean distance.
    pairs : list of (int, int)
        The positions of p and o, for each panel.
    among : list of int, optional
        The positions of the other rows to draw, if not all.

    Examples
    --------
    >>> import lofsheet
    >>> plot_floor("The floor", lofsheet.lof([[0, 0], [1, 0], [0, 2], [4, 4]], k=2), pairs=[(1, 0)])
    <Figure: The floor | From 1 to 0: max(1, 2) = 2>
    """
    points = result.table.points
    check_round(result)
    if points.shape[1] != 2:
        raise InputError("This picture needs two columns. For a number line, use plot_reach.")
    shown = list(range(len(result)) if among is None else among)
    figure = TitledFigure(title, 1.6 + 2.9 * len(pairs), 3.4)
    panels = figure.add_panels(len(pairs))
    for axes, (p, o) in zip(panels, pairs, strict=True):
        gap, radius = points[p] - points[o], result.k_distance[o]
        distance = float(np.hypot(*gap))
        reach = max(distance, radius)
        end = points[o] + reach * (gap / distance if distance else np.array([1, 0]))
        draw_circle(axes, points[o], radius)
        axes.plot(*np.array([points[o], points[p]]).T, color=BLUE, linewidth=2.5)
        if reach > distance:
            axes.plot(*np.array([points[p], end]).T, color=ORANGE, linewidth=2.5, marker="o", markevery=[1])
        scatter(axes, points[shown], s=30, facecolors="white", edgecolors=GREY, zorder=2)
        scatter(axes, points[[p, o]], s=40, color=NAVY, zorder=3)
        name_panel(
            axes,
            f"From {point_name(result, p)} to {point_name(result, o)}: "
            f"max({amount(distance, 3)}, {amount(radius, 3)}) = {amount(reach, 3)}",
        )
    show_everything(panels, 1.15)
    circle = Patch(facecolor=PALE_BLUE, edgecolor=SKY, label="Within the\nneighbor's\nk-distance")
    figure.add_legend(
        [circle, Patch(color=BLUE, label="Distance"), Patch(color=ORANGE, label="Added by\nthe floor")]
    )
    place_labels(figure, [point_labels(result, pair, 3, NAVY) for pair in pairs])
    return figure


def show_everything(panels: Sequence[Axes], room: float) -> None:
    """Give all panels the same limits, `room` times as wide as what any of them draws."""
    everything = Bbox.union([axes.dataLim for axes in panels]).expanded(room, room)
    for axes in panels:
        axes.set(xlim=everything.intervalx, ylim=everything.intervaly)


def point_labels(result: Result, rows: Sequence[int], radius: float, color: str) -> list[PointLabel]:
    points = result.table.points
    return [PointLabel(points[row], radius, point_name(result, row), {"color": color}) for row in rows]


def draw_interval(axes: Axes, center: Floats, radius: float) -> None:
    axes.barh(0, 2 * radius, 1, center[0] - radius, color=PALE_BLUE, edgecolor=SKY)
    without_height(axes)
    axes.label_outer(remove_inner_ticks=True)


def draw_circle(axes: Axes, center: Floats, radius: float) -> None:
    axes.add_patch(Circle(tuple(center), radius, facecolor=PALE_BLUE, edgecolor=SKY))
    axes.set_aspect("equal")


def plot_reach(title: str, result: Result, rows: Sequence[int]) -> Figure:
    """A figure of rows' reachabilities: a bar to each neighbor, split into the distance and what is added to it.

    Parameters
    ----------
    title : str
    result : Result
        Of any number of columns.
    rows : list of int
        The positions of the rows that get a panel.

    Examples
    --------
    >>> import lofsheet
    >>> plot_reach("Reach", lofsheet.lof([1, 2, 3, 9], k=2), rows=[1, 3])
    <Figure: Reach | From 2: mean 2 | From 9: mean 6.5>
    """
    figure = TitledFigure(title, 2 + 2.3 * len(rows), 2.3)
    panels = figure.add_panels(len(rows))
    for axes, row in zip(panels, rows, strict=True):
        names = [f"to {point_name(result, other)}" for other in result.neighbors(row)]
        places = range(len(names))
        bars = axes.barh(places, result.reachability(row), 0.6, color=ORANGE, tick_label=names)
        axes.barh(places, result.distances(row), 0.6, color=BLUE)
        axes.bar_label(bars, fmt=lambda value: amount(value, 4), size=SMALL, color=GREY, padding=3)
        axes.invert_yaxis()
        axes.set_xlim(0, 1.2 * max(result.reachability(each).max() for each in rows))
        name_panel(axes, f"From {point_name(result, row)}: mean {amount(result.mean_reach[row], 4)}")
    raised = Patch(color=ORANGE, label="Raised to the\nneighbor's\nk-distance")
    figure.add_legend([Patch(color=BLUE, label="Distance"), raised])
    return figure


def point_name(result: Result, row: int) -> str:
    """On a number line, a point goes by its value."""
    table = result.table
    return amount(table.points[row, 0]) if len(table.measured) == 1 else label(table.ids.values[row])
