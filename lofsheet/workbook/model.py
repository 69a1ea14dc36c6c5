"""What a workbook should show, given what is in its input cells.

Writing and verification share this: one fills the inputs from a table, the other reads them back.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from lofsheet.analysis.groups import Group, Members, Recipe, gather, score_groups
from lofsheet.arrays import Array, Bools, Floats, Ints, is_blank
from lofsheet.core import ranking, ties
from lofsheet.core.fit import Steps
from lofsheet.core.scaling import Scaling, fit_scaling
from lofsheet.features.preparation import Preparation
from lofsheet.settings import Metric, Rule, TableScale
from lofsheet.workbook.constants import Constants
from lofsheet.workbook.pairs import AllPairs, Pairs, ScoredGroups
from lofsheet.workbook.shapes import Span

T = TypeVar("T")
SomeModel = TypeVar("SomeModel", bound="Model")


@dataclass(frozen=True, eq=False)
class Grouping:
    labels: Array
    """The group that each line says it is in."""
    names: Array
    lines: Ints
    """How many lines each group has. They follow each other in the order of `names`."""
    ks: Ints
    """Each group's own k, for when the cell of k says auto."""
    heading: str = "Group"


@dataclass(frozen=True, eq=False)
class Inputs:
    """What every layout has cells for. Arrays have a row for each line, spare lines included."""

    points: Floats
    """NaN where a cell is blank."""
    headers: Array
    ids: Array
    id_heading: object
    k: int | None
    """None leaves it to each group's size."""
    metric: Metric
    scale: TableScale
    """`auto` applies `constants`."""
    rule: Rule
    threshold: float
    grouping: Grouping | None = None
    constants: Constants | None = None


@dataclass(frozen=True, eq=False)
class Model:
    """Arrays have a row for each line of the inputs, and NaN where a cell is blank."""

    inputs: Inputs
    fitted: Sequence[Group] | None
    """The groups, if they have been scored already."""

    @property
    def points(self) -> Floats:
        return self.inputs.points

    @property
    def length(self) -> int:
        return len(self.points)

    @property
    def width(self) -> int:
        return len(self.points.T)

    @property
    def grouped(self) -> bool:
        return self.inputs.grouping is not None

    @cached_property
    def grouping(self) -> Grouping:
        """A table without groups is one group, named None."""
        whole = Grouping(
            np.full(self.length, None), np.array([None]), np.array([self.length]), np.array([self.inputs.k])
        )
        return self.inputs.grouping or whole

    @cached_property
    def group_start(self) -> Ints:
        return np.cumsum(self.grouping.lines) - self.grouping.lines

    @cached_property
    def group_of(self) -> Ints:
        """The group that each line belongs to by its position."""
        lines = self.grouping.lines
        return np.resize(np.repeat(np.arange(len(lines)), lines), self.length)

    @cached_property
    def labelled_group(self) -> Ints:
        """The group that each line belongs to by its label, or -1."""
        number = {name: index for index, name in enumerate(self.grouping.names.tolist())}
        return np.array([number.get(name, -1) for name in self.grouping.labels.tolist()], dtype=np.intp)

    @cached_property
    def in_place(self) -> Bools:
        """The lines that stand among their own group's, where the formulas look for them."""
        return np.asarray(self.labelled_group == self.group_of)

    @cached_property
    def features(self) -> Bools:
        """The columns that hold numbers."""
        return np.asarray(~np.isnan(self.points).all(axis=0))

    @cached_property
    def members(self) -> Members:
        """The complete rows of each group."""
        complete = ~np.isnan(self.points[:, self.features]).any(axis=1) & self.features.any()
        rows = np.flatnonzero(complete & self.in_place)
        rows = rows[np.argsort(self.labelled_group[rows], kind="stable")]
        names = self.grouping.names.tolist()
        edges = np.searchsorted(self.labelled_group[rows], np.arange(len(names) + 1))
        return {name: rows[edges[index] : edges[index + 1]] for index, name in enumerate(names)}

    @cached_property
    def groups(self) -> Sequence[Group]:
        if self.fitted is not None:
            return self.fitted
        members = {name: rows for name, rows in self.members.items() if len(rows)}
        points = self.points[:, self.features]
        return score_groups(points, members, self.recipes, self.inputs.rule, self.inputs.metric)[0]

    @cached_property
    def recipes(self) -> dict[str | None, Recipe]:
        """For each group that has rows."""
        return {
            name: self.recipe(index, self.points[rows][:, self.features])
            for index, (name, rows) in enumerate(self.members.items())
            if len(rows)
        }

    def recipe(self, group: int, points: Floats) -> Recipe:
        k, constants = self.inputs.k or int(self.grouping.ks[group]), self.inputs.constants
        if constants and self.inputs.scale == "auto":
            return Recipe(k, constants.preparation(group), float(constants.floor[group]))
        return Recipe(k, Preparation(self.scaling(points)))

    @property
    def is_decorrelated(self) -> bool:
        """Whether the workbook has cells for a decorrelation."""
        return self.inputs.constants is not None and self.inputs.constants.weights is not None

    @cached_property
    def scored(self) -> Bools:
        return ~np.isnan(self.scores)

    @cached_property
    def used(self) -> Bools:
        """The rows that get distances."""
        return self.scored

    def by_group(self, values: Callable[[Floats], Array]) -> Floats:
        """A statistic of each group's used rows: (groups, columns)."""
        found = np.full((len(self.members), self.width), np.nan)
        for index, rows in enumerate(self.members.values()):
            if self.used[rows].any():
                found[index, self.features] = values(self.points[rows][:, self.features])
        return found

    def scaling(self, points: Floats) -> Scaling:
        """What live formulas fit. `auto` starts from the robust one."""
        return fit_scaling(points, "robust" if self.inputs.scale == "auto" else self.inputs.scale)

    def by_member(self, values: Callable[[Preparation, Floats], Array], *, wide: bool = False) -> Floats:
        """Something worked out from each group's used rows, for each of them. A spare column holds 0."""
        found = np.full((self.length, self.width if wide else 1), np.nan)
        for name, rows in self.members.items():
            if self.used[rows].any():
                found[rows] = 0
                columns = np.flatnonzero(self.features) if wide else np.array([0])
                own = values(self.recipes[name].preparation, self.points[rows][:, self.features])
                found[np.ix_(rows, columns)] = own.reshape(len(rows), -1)
        return found if wide else found[:, 0]

    @cached_property
    def unmixed(self) -> Floats:
        """Scaled, but not yet decorrelated."""
        return self.by_member(Preparation.scale, wide=True)

    @cached_property
    def scaled(self) -> Floats:
        """The coordinates that are measured."""
        return self.by_member(Preparation.apply, wide=True)

    @cached_property
    def size(self) -> Floats:
        return self.by_member(Preparation.norm)

    @property
    def noise(self) -> Floats:
        """How far rounding alone can move each point."""
        return ties.OF_SIZE * self.size

    @property
    def tie_tolerance(self) -> Floats:
        return ties.tolerance(self.k_distance, self.size)

    def steps(self, group: Group) -> Steps:
        return group.fit.at(group.fit.ks[0])

    def step(self, values: Callable[[Steps], Array]) -> Floats:
        return gather(self.groups, self.length, lambda group: group.step(values))

    @cached_property
    def k_distance(self) -> Floats:
        return self.step(lambda steps: steps.k_distance)

    @cached_property
    def least_reach(self) -> Floats:
        """The k-distance, or the floor if that is larger."""
        return self.step(lambda steps: steps.least_reach)

    @cached_property
    def lrd(self) -> Floats:
        return self.step(lambda steps: steps.lrd)

    @cached_property
    def scores(self) -> Floats:
        return gather(self.groups, self.length, lambda group: group.fit.scores)

    @cached_property
    def flags(self) -> Bools:
        return ranking.flagged(self.scores, self.inputs.threshold)

    @cached_property
    def order(self) -> Ints:
        return ranking.order(self.scores)

    @cached_property
    def labels(self) -> Array:
        labels = np.array(self.inputs.ids, dtype=object)
        for row in np.flatnonzero(is_blank(labels)).tolist():
            labels[row] = f"#{row + 1}"
        return np.where(self.used, labels, np.array(None))

    @property
    def scored_groups(self) -> ScoredGroups:
        return [(group.members, self.steps(group)) for group in self.groups]

    @cached_property
    def pairs(self) -> Pairs:
        return AllPairs(
            self.group_start[self.group_of], self.grouping.lines[self.group_of], self.scored_groups
        )

    def row_count(self, rows: str) -> int:
        if rows == "line":
            return int(self.pairs.count.max())
        groups = len(self.grouping.lines)
        return {"one": 1, "group": groups, "weight": groups * self.width, "point": self.length}[rows]

    def rows_for(self, mode: str) -> Span:
        """The rows that a reference covers, in a mode that takes more than the shapes to work out."""
        spans: dict[str, Span] = {
            "own_row": [("$", lambda at: self.group_of[at.row] * self.width + at.column)]
        }
        return spans[mode]

    def column_count(self, columns: str) -> int:
        if columns == "other":
            return int((self.pairs.first + self.pairs.count).max())
        return {"one": 1, "feature": self.width, "gap": self.length - 1}[columns]

    def has_data(self, values: Array) -> Array:
        """`values` with a blank for each row that is not used."""
        return np.where(self.used, values, np.nan)

    def has_score(self, values: Array) -> Array:
        return np.where(self.scored, values, np.nan if values.dtype.kind in "fiub" else np.array(None))

    # What `verify` may expect of the cells.

    @property
    def edited(self) -> bool:
        """Whether the inputs are known to differ from those that it was written with."""
        return False

    @property
    def caveat(self) -> str:
        """Why the formulas may differ from NumPy on these inputs, if there is a known reason."""
        return ""

    @property
    def added_error(self) -> float:
        """The relative error that this layout's formulas may have beyond the usual."""
        return 0.0

    @property
    def finest_nudge(self) -> float:
        """The smallest difference that the formulas themselves make between two tied numbers."""
        return np.inf


def remembered(function: Callable[[SomeModel], T]) -> Callable[[SomeModel], T]:
    """Work a value out once for each model, however many steps ask for it."""
    known: WeakKeyDictionary[SomeModel, T] = WeakKeyDictionary()
    return lambda m: known[m] if m in known else known.setdefault(m, function(m))


def pick(values: Array, positions: Array | float) -> Array:
    """`values` at 1-based `positions`, as INDEX gives them, and blank where a position is."""
    known = ~np.isnan(positions)
    picked = values[np.where(known, positions, 1).astype(np.intp) - 1]
    mask = known if values.ndim == 1 else np.expand_dims(known, -1)
    return np.where(mask, picked, np.array(None) if values.dtype.kind in "OU" else np.nan)


def padded(values: Array, length: int) -> Array:
    """`values` cut to `length`, or made up to it with blanks."""
    blank = None if values.dtype.kind in "OU" else np.nan
    return np.concatenate(
        [values[:length], np.full((max(0, length - len(values)), *values.shape[1:]), blank)]
    )
