"""Splitting rows into groups and scoring each group on its own."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lofsheet.arrays import Array, Bools, Floats, Ints
from lofsheet.core.fit import Fit, Scored, Steps, UnsupportedK, fit
from lofsheet.features.preparation import Preparation
from lofsheet.settings import Metric, Rule
from lofsheet.tables.names import fold

Members = dict[str | None, Ints]
"""The rows of each group. A table without groups has the one key None."""


@dataclass(frozen=True)
class Recipe:
    """All that scoring one group takes, besides its rows and the table's rule and metric."""

    k: int | range | None
    """None for the textbook's default."""
    preparation: Preparation
    floor: float = 0.0
    """The least that a reachability can be, in prepared units."""


@dataclass(frozen=True)
class Group:
    """Rows that were scored together."""

    name: str | None
    members: Ints
    fit: Scored
    reference: Fit
    """The rows that the neighbors come from: the group itself, or a reference."""
    preparation: Preparation

    @property
    def floor(self) -> float:
        return self.reference.floor

    def steps_of(self, member: int) -> Steps:
        """The calculation at the k that gave a member its score."""
        return self.fit.at(int(self.fit.best_k[member]))

    def step(self, values: Callable[[Steps], Array]) -> Floats:
        """One step of the calculation for each member, at the k that gave it its score."""
        found = np.empty(len(self.members))
        for k in np.unique(self.fit.best_k).tolist():
            np.copyto(found, values(self.fit.at(k)), where=self.fit.best_k == k)
        return found

    def at(self, k: int | range) -> "Group":
        """Scored again with another k, and the same constants."""
        again = fit(
            self.reference.points, k, self.reference.rule, self.reference.metric, self.preparation, self.floor
        )
        return replace(
            self,
            reference=again,
            fit=again if self.fit is self.reference else again.place_new(self.fit.points),
        )


def split(labels: Array | None, usable: Bools) -> Members:
    """The usable rows under each label, with groups in order of first appearance."""
    rows = np.flatnonzero(usable)
    if labels is None:
        return {None: rows}
    found: dict[str | None, list[int]] = {}
    for row, name in zip(rows.tolist(), labels[rows].tolist(), strict=True):
        found.setdefault(name, []).append(row)
    return {name: np.array(members) for name, members in found.items()}


def outside(labels: Array, names: Iterable[str | None]) -> Bools:
    """Which rows are in a group that is none of `names`."""
    known, own = {fold(name or "") for name in names}, labels.tolist()
    new = {name for name in set(own) if name and fold(name) not in known}
    return np.array([name in new for name in own], dtype=bool)


def why_unmatched(name: str | None) -> str:
    return f"the reference has no scored group {name!r}"


def rows_of(points: Floats, members: Ints) -> Floats:
    return points if len(members) == len(points) else points[members]


def score_groups(
    points: Floats, members: Members, recipes: Mapping[str | None, Recipe], rule: Rule, metric: Metric
) -> tuple[list[Group], dict[str | None, UnsupportedK]]:
    """Score every group that can support its k, and say why each of the others cannot. Nothing is fitted."""
    groups, refused = [], {}
    for name, rows in members.items():
        recipe = recipes[name]
        try:
            fitted = fit(rows_of(points, rows), recipe.k, rule, metric, recipe.preparation, recipe.floor)
        except UnsupportedK as error:
            refused[name] = error
        else:
            groups.append(Group(name, rows, fitted, fitted, recipe.preparation))
    return groups, refused


def gather(groups: Sequence[Group], shape: int | tuple[int, int], values: Callable[[Group], Array]) -> Floats:
    """One value for each row of the whole table, with NaN where a row was not scored."""
    gathered = np.full(shape, np.nan)
    for group in groups:
        gathered[group.members] = values(group)
    return gathered
