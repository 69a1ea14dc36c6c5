"""Naming points without covering each other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.transforms import Bbox

from lofsheet.arrays import Floats
from lofsheet.colors import GREY
from lofsheet.plots.figure import SMALL

DIRECTIONS = [(0, 1), (1, 0), (-1, 0), (0, -1), (0.7, 0.7), (-0.7, 0.7), (0.7, -0.7), (-0.7, -0.7)]
GAPS = (2, 16, 32, 50, 70, 95)
"""From a marker to its label, in points. All but the first get a leader line."""
COVERING, CROSSING = 20, 200
"""A label would rather move this many points away than cover a marker, or have a leader cross a label."""
BACKING = {"boxstyle": "round,pad=0.12", "facecolor": "white", "alpha": 0.8, "linewidth": 0}
LEADER = {"arrowstyle": "-", "color": GREY, "linewidth": 0.6, "shrinkA": 0, "shrinkB": 3}


@dataclass(frozen=True)
class PointLabel:
    point: Floats
    radius: float
    """Of the point's marker, in points."""
    text: str
    style: dict[str, Any]


def place_labels(figure: Figure, labels: Sequence[Sequence[PointLabel]]) -> None:
    """Label each panel. Do it last: it fixes the layout, since places are chosen by where things are on the page."""
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    for axes, own in zip(figure.axes, labels, strict=True):
        label_panel(axes, own)


def label_panel(axes: Axes, labels: Sequence[PointLabel]) -> None:
    """Give each label in turn a near and empty place. One with no room is left out."""
    pixels = axes.figure.dpi / 72
    marks = axes.transData.transform(np.vstack([each.get_offsets() for each in axes.collections])) / pixels
    centers = [axes.transData.transform(label.point) / pixels for label in labels]
    taken = [box(center, np.full(2, 7.0)) for center in centers]
    leaders: list[Path] = []
    frame = Bbox(axes.bbox.get_points() / pixels)
    for turn, (label, center) in enumerate(zip(labels, centers, strict=True)):
        style = {"size": SMALL, "ha": "center", "va": "center", "bbox": BACKING, **label.style}
        size = text_size(axes, label.text, style) / pixels + 3
        free = [
            (gap + clutter(place, center, marks, taken[len(centers) :], leaders), gap, offset)
            for gap, offset in offsets(label.radius, size)
            if fits(place := box(center + offset, size), frame, taken)
        ]
        if free:
            _, gap, offset = min(free, key=lambda option: option[0])
            taken.append(box(center + offset, size))
            leaders.append(Path([center, center + offset]))
            style |= {"arrowprops": LEADER if gap > GAPS[0] else None, "zorder": 6 - turn / len(labels)}
            axes.annotate(label.text, tuple(label.point), tuple(offset), textcoords="offset points", **style)


def text_size(axes: Axes, text: str, style: dict[str, Any]) -> Floats:
    draft = axes.text(0, 0, text, **style)
    size = draft.get_window_extent().size
    draft.remove()
    return np.asarray(size)


def fits(place: Bbox, frame: Bbox, taken: list[Bbox]) -> bool:
    return frame.contains(*place.min) and frame.contains(*place.max) and not place.count_overlaps(taken)


def clutter(place: Bbox, center: Floats, marks: Floats, labels: list[Bbox], leaders: list[Path]) -> int:
    leader = Path([center, place.get_points().mean(axis=0)])
    crossing = any(leader.intersects_bbox(other, filled=False) for other in labels)
    crossing |= any(other.intersects_bbox(place, filled=False) for other in leaders)
    return COVERING * min(int(place.padded(2).count_contains(marks)), 8) + CROSSING * crossing


def offsets(radius: float, size: Floats) -> Iterator[tuple[float, Floats]]:
    """Where the middle of a label might go, nearest first."""
    for gap in GAPS:
        for direction in np.array(DIRECTIONS):
            yield gap, direction * (max(radius, 4) + gap) + np.sign(direction) * size / 2


def box(center: Floats, size: Floats) -> Bbox:
    return Bbox([center - size / 2, center + size / 2])
