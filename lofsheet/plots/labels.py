"""Naming points without covering each other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from lofsheet.arrays import Floats
from lofsheet.plots.canvas import SMALL
from lofsheet.workbook.theme import GREY

DIRECTIONS = [(0, 1), (1, 0), (-1, 0), (0, -1), (0.7, 0.7), (-0.7, 0.7), (0.7, -0.7), (-0.7, -0.7)]
GAPS = (2, 16, 32, 50, 70)
"""From a marker to its label, in points. All but the first get a leader line."""
BACKING = {"boxstyle": "round,pad=0.12", "facecolor": "white", "alpha": 0.8, "linewidth": 0}
LEADER = {"arrowstyle": "-", "color": GREY, "linewidth": 0.6, "shrinkA": 0, "shrinkB": 3}


@dataclass(frozen=True)
class Label:
    point: Floats
    radius: float
    """Of the point's marker, in points."""
    text: str
    style: dict[str, Any]


def place_labels(axes: Axes, labels: Sequence[Label]) -> None:
    """Give each label in turn the nearest free place in the settled axes. One with no room is left out."""
    pixels = axes.figure.dpi / 72
    centers = [axes.transData.transform(label.point) / pixels for label in labels]
    taken = [box(center, np.full(2, 7.0)) for center in centers]
    frame = Bbox(axes.bbox.get_points() / pixels)
    for label, center in zip(labels, centers, strict=True):
        style = {"size": SMALL, "ha": "center", "va": "center", "bbox": BACKING, "zorder": 6, **label.style}
        draft = axes.text(0, 0, label.text, **style)
        size = draft.get_window_extent().size / pixels + 3
        draft.remove()
        for gap, offset in offsets(label.radius, size):
            place = box(center + offset, size)
            if frame.contains(*place.min) and frame.contains(*place.max) and not place.count_overlaps(taken):
                taken.append(place)
                leader = LEADER if gap > GAPS[0] else None
                x, y = label.point
                axes.annotate(
                    label.text, (x, y), tuple(offset), textcoords="offset points", arrowprops=leader, **style
                )
                break


def offsets(radius: float, size: Floats) -> Iterator[tuple[float, Floats]]:
    """Where the middle of a label might go, nearest first."""
    for gap in GAPS:
        for direction in np.array(DIRECTIONS):
            yield gap, direction * (max(radius, 4) + gap) + np.sign(direction) * size / 2


def box(center: Floats, size: Floats) -> Bbox:
    return Bbox([center - size / 2, center + size / 2])
