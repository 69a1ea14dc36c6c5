"""What the picture of a result shows: which groups, which close-ups and which rows."""

from dataclasses import dataclass

import numpy as np

from lofsheet.analysis.result import Result
from lofsheet.arrays import Bools, Floats, Ints

MOST_GROUPS = 6
SQUASHED = 0.2
"""The ordinary rows get a close-up when they take up less than this share of an axis."""
MOST_STRAYS = 50
"""A close-up may leave out the farthest 1% of the ordinary rows on each side, up to this many."""
NEARBY = 1.5
"""It also takes in the outliers that lie within this many widths of the ordinary rows."""
MARGIN = 0.12
MOST_MARKS = 5_000
CELLS = 160


@dataclass(frozen=True)
class Panel:
    """Some rows, highest score first, and their two coordinates."""

    group: str | None
    rows: Ints
    points: Floats
    window: Floats
    """[[left, bottom], [right, top]]"""
    close_up: bool = False


def panels_of(result: Result, columns: list[int]) -> list[Panel]:
    """A panel of each of the groups with the highest scores, followed by its close-up if it needs one."""
    panels: list[Panel] = []
    for group in sorted(result.groups, key=lambda group: -group.fit.scores.max())[:MOST_GROUPS]:
        rows = result.order[np.isin(result.order, group.members, kind="table")]
        points = np.zeros((len(rows), 2), order="F")
        for axis, column in enumerate(columns):
            points[:, axis] = result.table.points[rows, column]
        whole = Panel(group.name, rows, points, around(points))
        panels += filter(None, [whole, close_up(whole, points[np.count_nonzero(result.outliers[rows]) :])])
    return panels


def close_up(whole: Panel, ordinary: Floats) -> Panel | None:
    if not len(ordinary):
        return None
    strays = min(len(ordinary) // 100, MOST_STRAYS)
    low, high = np.partition(ordinary, [strays, -1 - strays], axis=0)[[strays, -1 - strays]]
    squashed = (high > low) & (high - low < SQUASHED * np.ptp(whole.points, axis=0))
    if not squashed.any():
        return None
    surroundings = np.where(squashed, with_margin(np.array([low, high]), NEARBY), whole.window)
    window = around(whole.points[within(whole.points, surroundings)])
    inside = within(whole.points, window)
    return Panel(whole.group, whole.rows[inside], whole.points[inside], window, close_up=True)


def within(points: Floats, window: Floats) -> Bools:
    return np.asarray(((points >= window[0]) & (points <= window[1])).all(axis=1))


def around(points: Floats) -> Floats:
    return with_margin(np.array([points.min(axis=0), points.max(axis=0)]), MARGIN)


def with_margin(window: Floats, margin: float) -> Floats:
    """The window, widened by a share of itself. It is never so narrow that rounding would close it."""
    low, high = window
    size = np.abs(window).max(axis=0)
    room = np.where(high > low, np.maximum(margin * (high - low), 1e-12 * size), np.where(size, size / 10, 1))
    return np.array([low - room, high + room])


def visible(points: Floats, window: Floats) -> Ints:
    """The points worth drawing, in order. Among thousands, only the first in each tiny cell would be seen."""
    if len(points) <= MOST_MARKS:
        return np.arange(len(points))
    cells = ((points - window[0]) / (window[1] - window[0]) * CELLS).astype(np.uint16)
    return np.sort(np.unique(cells[:, 0] * (CELLS + 1) + cells[:, 1], return_index=True)[1])
