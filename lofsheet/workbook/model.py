"""What a workbook should show, given what is in its input cells.

Writing and verification share this: one fills the given cells from a table, the other reads them back.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal, TypeVar, cast
from weakref import WeakKeyDictionary

import numpy as np

from lofsheet.analysis.choices import choose
from lofsheet.analysis.groups import Group, Members, gather, score_groups
from lofsheet.arrays import Array, Bools, Floats, Ints, is_blank
from lofsheet.core import ranking
from lofsheet.core.fit import Steps
from lofsheet.core.scaling import Scaling, fit_scaling
from lofsheet.settings import Metric, Rule, Scale, Settings
from lofsheet.workbook.pairs import AllPairs, ListedPairs, Pairs
from lofsheet.workbook.step import Rows

Layout = Literal["matrix", "neighbors", "values"]
T = TypeVar("T")
AUTO_K = "auto"
TOP_PLACES = 200
SAMPLED_PLACES = 1000


class Model:
    """Arrays have a row for each line of `points`, spare lines included, and NaN where a cell is blank.

    `given` holds the values of the given steps, by name. `groups` saves scoring the same data twice.
    """

    def __init__(
        self, layout: Layout, given: Mapping[str, Any], groups: Sequence[Group] | None = None
    ) -> None:
        self.layout = layout
        self.given = given
        self.points: Floats = given["points"]
        self.length, self.width = len(self.points), len(self.points.T)
        self.grouped = "group" in given
        self.k = None if given["k"] == AUTO_K else int(given["k"])
        self.metric = cast(Metric, given["metric"])
        self.scale = cast(Scale, given["scaling"])
        self.rule = cast(Rule, given["rule"])
        self.threshold = float(given["threshold"])
        self.group_names: list[str | None] = list(given["group_name"]) if self.grouped else [None]
        self.group_lines = np.asarray(given["group_lines"] if self.grouped else [self.length], dtype=np.intp)
        self.group_start = np.cumsum(self.group_lines) - self.group_lines
        self.group_of = np.resize(np.repeat(np.arange(len(self.group_lines)), self.group_lines), self.length)
        self.features: Bools = ~np.isnan(self.points).all(axis=0)
        self.groups = self._score() if groups is None else groups

    def _score(self) -> Sequence[Group]:
        members = {name: rows for name, rows in self.members.items() if len(rows)}
        settings = Settings(self.k, self.metric, self.scale, self.rule)
        points = self.points[:, self.features]
        recipes = choose(points, members, replace(settings, is_textbook=True), ()).recipes
        return score_groups(points, members, recipes, self.rule, self.metric)[0]

    @cached_property
    def members(self) -> Members:
        """The complete rows of each group. Only the `values` layout may be sorted out of its groups' order."""
        complete = ~np.isnan(self.points[:, self.features]).any(axis=1) & self.features.any()
        if not self.grouped:
            return {None: np.flatnonzero(complete)}
        number = {name: index for index, name in enumerate(self.group_names)}
        labelled = np.array([number.get(name, -1) for name in self.given["group"].tolist()])
        rows = np.flatnonzero(complete & ((labelled == self.group_of) | (self.layout == "values")))
        rows = rows[np.argsort(labelled[rows], kind="stable")]
        edges = np.searchsorted(labelled[rows], np.arange(len(number) + 1))
        return {name: rows[edges[index] : edges[index + 1]] for name, index in number.items()}

    @cached_property
    def used(self) -> Bools:
        """The rows that get distances. Only live formulas go on with a group that is too small for its k."""
        if self.layout != "matrix":
            return self.scored
        return np.isin(np.arange(self.length), np.concatenate([*self.members.values()]))

    @cached_property
    def scored(self) -> Bools:
        return ~np.isnan(self.scores)

    def by_group(self, values: Callable[[Floats], Array]) -> Floats:
        """A statistic of each group's used rows: (groups, columns)."""
        found = np.full((len(self.group_names), self.width), np.nan)
        for index, rows in enumerate(self.members.values()):
            if self.used[rows].any():
                found[index, self.features] = values(self.points[rows][:, self.features])
        return found

    def scaling(self, points: Floats) -> Scaling:
        return fit_scaling(points, self.scale)

    def by_member(self, values: Callable[[Floats], Array], *, wide: bool = False) -> Floats:
        """Something worked out from each group's used rows, for each of them. A spare column holds 0."""
        found = np.full((self.length, self.width if wide else 1), np.nan)
        for rows in self.members.values():
            if self.used[rows].any():
                found[rows] = 0
                columns = np.flatnonzero(self.features) if wide else np.array([0])
                found[np.ix_(rows, columns)] = values(self.points[rows][:, self.features]).reshape(
                    len(rows), -1
                )
        return found if wide else found[:, 0]

    @cached_property
    def scaled(self) -> Floats:
        return self.by_member(lambda points: self.scaling(points).apply(points), wide=True)

    @cached_property
    def size(self) -> Floats:
        return self.by_member(lambda points: self.scaling(points).size(points))

    def steps(self, group: Group) -> Steps:
        return group.fit.at(group.fit.ks[0])

    def step(self, values: Callable[[Steps], Array]) -> Floats:
        return gather(self.groups, self.length, lambda group: values(self.steps(group)))

    @cached_property
    def k_distance(self) -> Floats:
        return self.step(lambda steps: steps.k_distance)

    @cached_property
    def lrd(self) -> Floats:
        return self.step(lambda steps: steps.lrd)

    @cached_property
    def scores(self) -> Floats:
        return self.step(lambda steps: steps.scores)

    @cached_property
    def flags(self) -> Bools:
        return ranking.flagged(self.scores, self.threshold)

    @cached_property
    def order(self) -> Ints:
        return ranking.order(self.scores)

    @cached_property
    def labels(self) -> Array:
        labels = np.array(self.given["ids"], dtype=object)
        for row in np.flatnonzero(is_blank(labels)).tolist():
            labels[row] = f"#{row + 1}"
        return np.where(self.used, labels, np.array(None))

    @cached_property
    def pairs(self) -> Pairs:
        scored = [(group.members, self.steps(group)) for group in self.groups]
        if self.layout == "matrix":
            return AllPairs(self.group_start[self.group_of], self.group_lines[self.group_of], scored)
        pairs = ListedPairs(self.length, scored)
        if "neighbor_number" in self.given:
            pairs.follow(self.given["neighbor_number"])
        return pairs

    @cached_property
    def ranked_places(self) -> Ints:
        """The places in the ranking that get a line. A large table has its top and a sample of the rest."""
        if self.layout == "matrix":
            return np.arange(1, self.length + 1)
        scored = len(self.order)
        sample = np.linspace(1, scored, SAMPLED_PLACES).round().astype(np.intp)
        return np.union1d(np.arange(1, min(scored, TOP_PLACES) + 1), sample)

    @cached_property
    def ranked_points(self) -> Floats:
        return padded(self.order + 1, self.length)[self.ranked_places - 1]

    def height(self, rows: Rows) -> int:
        if rows == "line":
            return int(self.pairs.count.max())
        if rows == "rank":
            return len(self.ranked_places)
        return {"one": 1, "group": len(self.group_lines), "point": self.length}[rows]

    def has_data(self, values: Array) -> Array:
        """`values` with a blank for each row that is not used."""
        return np.where(self.used, values, np.nan)

    def has_score(self, values: Array) -> Array:
        return np.where(self.scored, values, np.nan if values.dtype.kind in "fiub" else np.array(None))


def remembered(function: Callable[[Model], T]) -> Callable[[Model], T]:
    """Work a value out once for each model, however many steps ask for it."""
    known: WeakKeyDictionary[Model, T] = WeakKeyDictionary()
    return lambda m: known[m] if m in known else known.setdefault(m, function(m))


def pick(values: Array, positions: Array | float) -> Array:
    """`values` at 1-based `positions`, as INDEX gives them, and blank where a position is."""
    known = ~np.isnan(positions)
    picked = values[np.where(known, positions, 1).astype(np.intp) - 1]
    mask = known if values.ndim == 1 else np.expand_dims(known, -1)
    return np.where(mask, picked, np.array(None) if values.dtype.kind in "OU" else np.nan)


def padded(values: Array, length: int) -> Floats:
    return np.concatenate([values[:length], np.full(max(0, length - len(values)), np.nan)])
