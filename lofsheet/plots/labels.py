"""Naming points without covering each other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.path import Path
from matplotlib.transforms import Bbox

from lofsheet.arrays import Floats
from lofsheet.plots.canvas import SMALL
from lofsheet.workbook.theme import GREY

DIRECTIONS = [(0, 1), (1, 0), (-1, 0), (0, -1), (0.7, 0.7), (-0.7, 0.7), (0.7, -0.7), (-0.7, -0.7)]
DIRECTIONS += [(x * a, y * b) for a, b in [(0.95, 0.3), (0.3, 0.95)] for x in (1, -1) for y in (1, -1)]
GAPS = (2, 16, 32, 50, 70, 95)
"""From a marker to its label, in points. All but the first get a leader line."""
COVERING = 20
"""A label would rather move this many points away than cover a marker."""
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
    """Give each label in turn a near and empty place in the settled axes. One with no room is left out."""
    pixels = axes.figure.dpi / 72
    marks = axes.transData.transform(np.vstack([each.get_offsets() for each in axes.collections])) / pixels
    centers = [axes.transData.transform(label.point) / pixels for label in labels]
    taken = [box(center, np.full(2, 7.0)) for center in centers]
    frame = Bbox(axes.bbox.get_points() / pixels)
    for label, center in zip(labels, centers, strict=True):
        style = {"size": SMALL, "ha": "center", "va": "center", "bbox": BACKING, "zorder": 6, **label.style}
        size = text_size(axes, label.text, style) / pixels + 3
        free = [
            (gap + COVERING * min(covered(place, marks), 8), gap, offset)
            for gap, offset in offsets(label.radius, size)
            if fits(place := box(center + offset, size), frame, taken)
            and not crosses(Path([center, center + offset]), taken[len(centers) :])
        ]
        if free:
            _, gap, offset = min(free, key=lambda option: option[0])
            taken.append(box(center + offset, size))
            leader = LEADER if gap > GAPS[0] else None
            axes.annotate(
                label.text, tuple(label.point), tuple(offset), textcoords="offset points", arrowprops=leader, **style
            )  # fmt: skip


def text_size(axes: Axes, text: str, style: dict[str, Any]) -> Floats:
    draft = axes.text(0, 0, text, **style)
    size = draft.get_window_extent().size
    draft.remove()
    return np.asarray(size)


def fits(place: Bbox, frame: Bbox, taken: list[Bbox]) -> bool:
    return frame.contains(*place.min) and frame.contains(*place.max) and not place.count_overlaps(taken)


def crosses(leader: Path, places: list[Bbox]) -> bool:
    return any(leader.intersects_bbox(place, filled=False) for place in places)


def covered(place: Bbox, marks: Floats) -> int:
    return int(place.padded(2).count_contains(marks))


def offsets(radius: float, size: Floats) -> Iterator[tuple[float, Floats]]:
    """Where the middle of a label might go, nearest first."""
    for gap in GAPS:
        for direction in np.array(DIRECTIONS):
            yield gap, direction * (max(radius, 4) + gap) + np.sign(direction) * size / 2


def box(center: Floats, size: Floats) -> Bbox:
    return Bbox([center - size / 2, center + size / 2])
