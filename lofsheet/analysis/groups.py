"""Splitting rows into groups and scoring each group on its own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from lofsheet.arrays import Array, Bools, Floats, Ints
from lofsheet.core.fit import Fit, Scored, UnsupportedK, fit
from lofsheet.settings import Scale, Settings

Members = dict[str | None, Ints]
"""The rows of each group. A table without groups has the one key None."""


@dataclass(frozen=True)
class Group:
    """Rows that were scored together."""

    name: str | None
    members: Ints
    fit: Scored
    among: Fit
    """The rows that the neighbors come from: the group itself, or a reference."""


def split(labels: Array | None, usable: Bools) -> Members:
    """The usable rows under each label, with groups in order of first appearance."""
    rows = np.flatnonzero(usable)
    if labels is None:
        return {None: rows}
    found: dict[str | None, list[int]] = {}
    for row, name in zip(rows.tolist(), labels[rows].tolist(), strict=True):
        found.setdefault(name, []).append(row)
    return {name: np.array(members) for name, members in found.items()}


def rows_of(points: Floats, members: Ints) -> Floats:
    return points if len(members) == len(points) else points[members]


def score_groups(
    points: Floats, members: Members, settings: Settings, scale: Scale
) -> tuple[list[Group], dict[str | None, UnsupportedK]]:
    """Score every group that can support k, and say why each of the others cannot."""
    groups, refused = [], {}
    for name, rows in members.items():
        try:
            fitted = fit(rows_of(points, rows), settings.k, settings.rule, settings.metric, scale)
        except UnsupportedK as error:
            refused[name] = error
        else:
            groups.append(Group(name, rows, fitted, fitted))
    return groups, refused


def gather(groups: Sequence[Group], length: int, values: Callable[[Group], Array]) -> Floats:
    """One value for each row of the whole table, with NaN where a row was not scored."""
    gathered = np.full(length, np.nan)
    for group in groups:
        gathered[group.members] = values(group)
    return gathered
