"""Three plain charts of numbers that the caller has worked out."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from lofsheet.arrays import Array
from lofsheet.colors import BLUE, GREEN, GREY, NAVY, ORANGE, RED, SKY
from lofsheet.core import ranking
from lofsheet.plots.canvas import SMALL, Picture, mark, name_panel, without_height
from lofsheet.plots.labels import Label, place_labels
from lofsheet.wording import amount, label

LINES = ((BLUE, "-"), (ORANGE, "--"), (GREEN, "-."), (NAVY, ":"))


def plot_points(
    title: str,
    panels: Mapping[str, tuple[ArrayLike, Array | list[int]]],
    names: Mapping[int, str] | None = None,
    axis_names: tuple[str, str] = ("", ""),
) -> Figure:
    """A scatter plot for each `name: (points, crossed)`, with distances true to the page.

    `points` is (n, 2), `crossed` picks the rows that get a red cross, and `names` labels some rows by position.
    """
    figure = Picture(title, max(6, 3.1 * len(panels)), 3.4 if len(panels) < 3 else 3)
    drawn = []
    for axes, (name, (rows, crossed)) in zip(
        figure.panels(len(panels), len(panels)), panels.items(), strict=True
    ):
        points = np.asarray(rows, dtype=float)
        is_crossed = np.zeros(len(points), dtype=bool)
        is_crossed[crossed] = True
        mark(axes, points[~is_crossed], s=14 if len(points) > 20 else 36, color=BLUE, alpha=0.7, linewidths=0)
        mark(axes, points[is_crossed], s=36, color=RED, marker="x")
        mark(axes, points[list(names or ())], s=110, facecolors="none", edgecolors=NAVY, linewidths=0.6)
        axes.set(xlabel=axis_names[0], ylabel=axis_names[1], xmargin=0.1, ymargin=0.1)
        axes.set_aspect("equal", adjustable="datalim")
        name_panel(axes, name)
        drawn.append((axes, points))
    figure.settle()
    for axes, points in drawn:
        place_labels(
            axes, [Label(points[row], 5, text, {"color": NAVY}) for row, text in (names or {}).items()]
        )
    return figure


def plot_bars(
    title: str, names: Sequence[object], panels: Mapping[str, ArrayLike], threshold: float | None = None
) -> Figure:
    """A bar chart for each `name: positive values`, with a bar for each of `names`.

    The highest bar is red. Given a threshold, the bars above it are red instead, and the panels share a scale.
    """
    figure = Picture(title, max(5, 3.2 * len(panels)), 2.7)
    for axes, (name, numbers) in zip(figure.panels(len(panels), len(panels)), panels.items(), strict=True):
        values = np.asarray(numbers, dtype=float)
        red = ranking.ranks(values) == 1 if threshold is None else ranking.flagged(values, threshold)
        colors = np.where(red, RED, SKY)
        bars = axes.bar(range(len(values)), values, color=colors, tick_label=list(map(label, names)))
        axes.bar_label(bars, [amount(value, 3) for value in values], size=SMALL, color=GREY, padding=1)
        axes.set_ymargin(0.12)
        if threshold is not None:
            axes.sharey(figure.axes[0])
        without_height(axes)
        name_panel(axes, name)
    return figure


def plot_curves(
    title: str,
    x: ArrayLike,
    curves: Mapping[str, ArrayLike],
    axis_names: tuple[str, str],
    threshold: float | None = None,
) -> Figure:
    """A line against `x` for each `name: values`, and a level line at the threshold."""
    figure = Picture(title, 7.5, 3.2)
    (axes,) = figure.panels(1, 1)
    for (name, values), (color, dashes) in zip(curves.items(), cycle(LINES)):
        axes.plot(x, values, dashes, color=color, label=name)
    if threshold is not None:
        axes.axhline(threshold, color=RED, linewidth=0.8, label=f"Threshold {amount(threshold, 3)}")
    axes.set(xlabel=axis_names[0], ylabel=axis_names[1])
    figure.key(axes.get_lines())
    return figure
