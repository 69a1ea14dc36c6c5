"""Three plain charts of numbers that the caller has worked out."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from lofsheet.arrays import Array
from lofsheet.colors import BLUE, GREEN, GREY, NAVY, ORANGE, RED, SKY
from lofsheet.core import ranking
from lofsheet.plots.figure import SMALL, TitledFigure, name_panel, scatter, without_height
from lofsheet.plots.labels import PointLabel, place_labels
from lofsheet.wording import amount, label

LINES = ((BLUE, "-"), (ORANGE, "--"), (GREEN, "-."), (NAVY, ":"))


def plot_points(
    title: str,
    panels: Mapping[str, tuple[ArrayLike, Array | list[int]]],
    names: Mapping[int, str] | None = None,
    axis_names: tuple[str, str] = ("", ""),
) -> Figure:
    """A figure of scatter plots side by side, with distances true to the page.

    Parameters
    ----------
    title : str
    panels : dict of `name: (points, crossed)`
        `points` is (n, 2). `crossed` picks the rows that get a red cross, as positions or an (n,) mask.
    names : dict of `position: text`, optional
        Rows to circle and label, in every panel.
    axis_names : (str, str), optional
        For x and y.

    Examples
    --------
    >>> plot_points("Three points", {"Raw": ([[0, 0], [1, 0], [4, 4]], [2])}, names={2: "far"})
    <Figure: Three points | Raw>
    """
    figure = TitledFigure(title, max(6, 3.1 * len(panels)), 3.4 if len(panels) < 3 else 3)
    names, labels = names or {}, []
    for axes, (name, (rows, crossed)) in zip(figure.add_panels(len(panels)), panels.items(), strict=True):
        points = np.asarray(rows, dtype=float)
        is_crossed = np.zeros(len(points), dtype=bool)
        is_crossed[crossed] = True
        size = 14 if len(points) > 20 else 36
        scatter(axes, points[~is_crossed], s=size, color=BLUE, alpha=0.7, linewidths=0)
        scatter(axes, points[is_crossed], s=36, color=RED, marker="x")
        scatter(axes, points[list(names)], s=110, facecolors="none", edgecolors=NAVY, linewidths=0.6)
        axes.set(xlabel=axis_names[0], ylabel=axis_names[1], xmargin=0.1, ymargin=0.1)
        axes.set_aspect("equal", adjustable="datalim")
        name_panel(axes, name)
        labels.append([PointLabel(points[row], 5, text, {"color": NAVY}) for row, text in names.items()])
    place_labels(figure, labels)
    return figure


def plot_bars(
    title: str, names: Sequence[object], panels: Mapping[str, ArrayLike], threshold: float | None = None
) -> Figure:
    """A figure of bar charts side by side, with the highest bar of each in red.

    Parameters
    ----------
    title : str
    names : list of n labels
        One for each bar.
    panels : dict of `name: values`
        Each has n positive numbers.
    threshold : float, optional
        If given, the bars above it are red instead, and the panels share a scale.

    Examples
    --------
    >>> plot_bars("Scores", ["A", "B", "C"], {"LOF": [0.9, 1.3, 3.8]}, threshold=1.5)
    <Figure: Scores | LOF>
    """
    figure = TitledFigure(title, max(5, 3.2 * len(panels)), 2.7)
    for axes, (name, numbers) in zip(figure.add_panels(len(panels)), panels.items(), strict=True):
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
    """A figure of lines on one pair of axes, with a key.

    Parameters
    ----------
    title : str
    x : (n,) array
    curves : dict of `name: values`
        Each has n numbers, and is drawn against `x`.
    axis_names : (str, str)
        For x and y.
    threshold : float, optional
        Where to draw a level red line.

    Examples
    --------
    >>> plot_curves("Choosing k", [1, 2, 3], {"A": [1.0, 1.2, 1.9]}, ("k", "LOF"), threshold=1.5)
    <Figure: Choosing k>
    """
    figure = TitledFigure(title, 7.5, 3.2)
    (axes,) = figure.add_panels(1)
    for (name, values), (color, dashes) in zip(curves.items(), cycle(LINES)):
        axes.plot(x, values, dashes, color=color, label=name)
    if threshold is not None:
        axes.axhline(threshold, color=RED, linewidth=0.8, label=f"Threshold {amount(threshold, 3)}")
    axes.set(xlabel=axis_names[0], ylabel=axis_names[1])
    figure.add_legend(axes.get_lines())
    return figure
