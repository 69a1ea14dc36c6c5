"""The picture of a result: the data, with circles sized by score and the outliers labelled."""

import math
import textwrap

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from lofsheet.analysis import notes
from lofsheet.analysis.reasons import telling_columns
from lofsheet.analysis.result import Result
from lofsheet.arrays import Floats
from lofsheet.colors import BLUE, GREY, RED
from lofsheet.plots.figure import SMALL, TitledFigure, name_panel, scatter, without_height
from lofsheet.plots.fonts import drawable
from lofsheet.plots.labels import PointLabel, place_labels
from lofsheet.plots.panels import MOST_GROUPS, Panel, panels_of, visible
from lofsheet.wording import amount, count, label

MOST_LABELS = 12
FEWEST_LABELS = 4
MOST_SHAPES = 1_000
"""More markers than this go into an SVG or PDF as pixels, to keep the file small."""
LARGEST_SCORE = 4
"""Circles stop growing here, or one far outlier would cover the page."""


def plot_scores(result: Result) -> Figure:
    """A figure of the scored rows, with circles sized by score. `Result.plot` is the usual way to call it.

    One column gives a number line. Of more than two, it shows the two that do most to set the top rows apart.
    Groups get a panel each, up to the six with the highest scores. A squashed cluster gets a close-up.

    Parameters
    ----------
    result : Result
        From `lof` or `analyze`.

    Examples
    --------
    >>> import lofsheet
    >>> plot_scores(lofsheet.lof([1, 2, 3, 9], k=2))
    <Figure: 1 of 4 rows flagged (LOF above 1.5)>
    """
    columns = telling_columns(result)
    panels = panels_of(result, columns)
    unit = float(np.clip(24 / max(len(panel.rows) for panel in panels) ** 0.25, 2.5, 10))
    labelled = max(MOST_LABELS // len(panels), FEWEST_LABELS)
    title = notes.headline(result).rstrip(".")
    figure = blank_figure(title, len(panels), len(columns), caption(result, columns, labelled))
    for axes, panel in zip(figure.axes, panels, strict=True):
        draw_frame(axes, result, panel, columns)
        draw_rows(axes, result, panel, unit)
    figure.add_legend(legend_entries(unit), labelspacing=unit / 5 + 0.4, handlelength=max(2, unit / 2.2))
    place_labels(figure, [outlier_labels(result, panel, unit, labelled) for panel in panels])
    return figure


def blank_figure(title: str, panels: int, columns: int, caption: str) -> TitledFigure:
    across = 1 if columns == 1 else 2 if panels == 4 else min(panels, 3)
    down = math.ceil(panels / across)
    width = 8 if across == 1 else 2.5 + 3.4 * across
    lines = textwrap.wrap(caption, int(14 * width))
    height = down * (1.7 if columns == 1 else 4.2 if panels == 1 else 3.4)
    figure = TitledFigure(title, width, height + 0.4 + 0.16 * len(lines))
    figure.supxlabel("\n".join(lines), x=0.01, ha="left", size=SMALL, color=GREY)
    figure.add_panels(panels, across)
    return figure


def caption(result: Result, columns: list[int], labelled: int) -> str:
    """What was done, and what the picture leaves out."""
    width, groups = len(result.table.measured), len(result.groups)
    within = " within each group" if result.table.groups else ""
    scaling = "no" if result.scale == "none" else result.scale
    parts = [f"Scored{within} with {scaling} scaling and {notes.k_note(result)}."]
    if width > len(columns):
        parts.append(
            f"Of {width:,} columns, these two do most to set the top rows apart. "
            "The scores use them all, so an outlier can look ordinary here."
        )
    if groups > MOST_GROUPS:
        parts.append(f"Of {groups:,} groups, these {MOST_GROUPS} have the highest scores.")
    if result.outliers[result.order].sum() > labelled:
        parts.append("Only the highest scores are labelled.")
    if result.unscored:
        parts.append(f"Not scored, so not drawn: {count(len(result.unscored), 'row')}.")
    return " ".join(parts)


def draw_frame(axes: Axes, result: Result, panel: Panel, columns: list[int]) -> None:
    axes.set(xlim=panel.window[:, 0], ylim=panel.window[:, 1])
    for axis, column in zip((axes.xaxis, axes.yaxis), columns, strict=False):
        name, style = drawable(result.table.measured[column], f"column {column + 1}")
        axis.set_label_text(name, **style)
    if len(columns) == 1:
        without_height(axes)
        axes.set_ylim(-1, 2)
        axes.axhline(0, color=GREY, linewidth=0.6, zorder=0)
    title, style = "Close-up" * panel.close_up, {}
    if groups := result.table.groups:
        name, style = drawable(
            f"{groups.name}: {panel.group}", f"The group of {row_name(result, panel.rows[0])}", 30
        )
        title = name + ", close-up" * panel.close_up
    name_panel(axes, title, **style)


def draw_rows(axes: Axes, result: Result, panel: Panel, unit: float) -> None:
    """`unit` is the width of the circle for a score of 1, in points."""
    flags, scores = result.outliers[panel.rows], result.scores[panel.rows]
    for flagged, color in ((False, BLUE), (True, RED)):
        points, sizes = panel.points[flags == flagged], diameters(scores[flags == flagged], unit) ** 2
        shown = visible(points, panel.window)
        style = {"rasterized": len(shown) > MOST_SHAPES, "clip_on": panel.close_up, "in_layout": False}
        circle = {"facecolors": (color, 0.12), "edgecolors": (color, 0.7), "linewidths": 0.7}
        scatter(axes, points[shown], s=sizes[shown], **circle, **style)
        if flagged:
            cross = {"color": RED, "marker": "x", "linewidths": 0.6 + unit / 8}
            scatter(axes, points[shown], s=(0.4 * unit + 2) ** 2, **cross, **style)


def diameters(scores: Floats, unit: float) -> Floats:
    return unit * np.clip(scores, 0.5, LARGEST_SCORE)


def legend_entries(unit: float) -> list[Line2D]:
    names = {1: "LOF 1", 2: "LOF 2", LARGEST_SCORE: f"{LARGEST_SCORE} or more"}
    circles = [
        Line2D([], [], ls="", marker="o", ms=unit * score, mfc="none", mec=GREY, mew=0.7, label=name)
        for score, name in names.items()
    ]
    return [Line2D([], [], ls="", marker="x", color=RED, mew=1.6, label="Outlier (LOF)"), *circles]


def outlier_labels(result: Result, panel: Panel, unit: float, most: int) -> list[PointLabel]:
    top = panel.rows[:most]
    top = top[result.outliers[top]]
    labels = []
    for row, point, diameter in zip(top, panel.points, diameters(result.scores[top], unit), strict=False):
        name, style = drawable(name_of(result, row), row_name(result, row), 22)
        score = result.scores[row]
        text = f"{name} ({amount(score, 3) if score >= 1e6 else f'{score:,.{2 if score < 10 else 0}f}'})"
        labels.append(PointLabel(point, diameter / 2, text, {"color": RED, **style}))
    return labels


def name_of(result: Result, row: int) -> str:
    """A bare number could be taken for the row's value, so it gets its column's name."""
    ids = result.table.ids
    name = label(ids.values[row])
    return f"{ids.name} {name}" if name.isdigit() and len(ids.name + name) < 18 else name


def row_name(result: Result, row: int) -> str:
    return f"row {result.table.rows[row]}"
