"""What a workbook should show, given what is in its input cells.

Writing and verification share this: one fills the inputs from a result, the other reads them back and scores them.
"""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from lofsheet.analysis.choices import Choices
from lofsheet.analysis.groups import Group, Members, Recipe, gather, score_groups
from lofsheet.analysis.result import Result
from lofsheet.arrays import Array, Bools, Floats, Ints, is_blank
from lofsheet.core import ties
from lofsheet.core.metrics import METRICS
from lofsheet.core.scaling import Scaling, fit_scaling
from lofsheet.core.steps import reachability
from lofsheet.features.preparation import Preparation
from lofsheet.settings import Metric, Rule, Scale, Settings, TableScale
from lofsheet.tables.table import Column, Source, Table
from lofsheet.wording import label
from lofsheet.workbook.constants import Constants
from lofsheet.workbook.pairs import Pairs, all_pairs
from lofsheet.workbook.shapes import Positions, Span

T = TypeVar("T")
SomeModel = TypeVar("SomeModel", bound="Model")
AUTO_K, OK = "auto", "OK"


@dataclass(frozen=True, eq=False)
class Grouping:
    labels: Array
    """The group that each line says it is in."""
    names: Array
    lines: Ints
    """How many lines each group has."""
    ks: Ints
    """Each group's own k, for when the cell of k says auto."""
    heading: str = "Group"
    is_banded: bool = True
    """Whether the groups' lines follow each other in the order of `names`, where formulas look for them."""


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
    k_range: range | None = None
    """If there is one, each row has its highest score over it, and `k` is its start."""

    @property
    def setting_cells(self) -> tuple[object, ...]:
        """k, the metric, the scaling and the rule, as their cells show them."""
        return self.k or AUTO_K, self.metric, self.scale, self.rule

    @property
    def plain_scale(self) -> Scale:
        """What live formulas fit. `auto` starts from the robust one."""
        return "robust" if self.scale == "auto" else self.scale

    def as_result(self, groups: Sequence[Group]) -> Result:
        """A result with a row for each line, from groups whose members are lines."""
        rows, measured = np.arange(1, len(self.points) + 1), tuple(map(label, self.headers))
        labels = Column(self.grouping.heading, self.grouping.labels) if self.grouping else None
        table = Table(
            Source(""), rows, Column(label(self.id_heading), self.ids), measured, self.points, labels
        )
        settings = Settings(self.k_range or self.k, self.metric, self.scale, self.rule, self.threshold)
        return Result(table, settings, Choices(self.plain_scale, "", self.rule, {}), groups, self.threshold)


@dataclass(frozen=True, eq=False)
class Model:
    """Inputs, their `Result`, and what else the formulas work out on the way. Arrays have NaN for a blank."""

    inputs: Inputs
    given_result: Result | None = None
    """The inputs' scores, if they need not be worked out."""
    _: KW_ONLY
    data_edited: bool = False
    settings_edited: bool = False
    """Whether the data, or the settings, are known to differ from those that the workbook was written with."""

    @cached_property
    def result(self) -> Result:
        """The scores and their steps, with a row for each line."""
        return self.given_result or self.score()

    def score(self) -> Result:
        inputs, members = self.inputs, {name: self.members[name] for name in self.recipes}
        points = self.points[:, self.features]
        return inputs.as_result(score_groups(points, members, self.recipes, inputs.rule, inputs.metric)[0])

    @property
    def points(self) -> Floats:
        return self.inputs.points

    @property
    def length(self) -> int:
        return len(self.points)

    @property
    def width(self) -> int:
        return len(self.points.T)

    @cached_property
    def features(self) -> Bools:
        """The columns that hold numbers."""
        return np.asarray(~np.isnan(self.points).all(axis=0))

    @property
    def has_numbers(self) -> Bools:
        """The lines that hold numbers."""
        return np.asarray(~np.isnan(self.points).all(axis=1))

    @cached_property
    def scored(self) -> Bools:
        return ~np.isnan(self.result.scores)

    @property
    def used(self) -> Bools:
        """The lines that get distances."""
        return self.scored

    def if_scored(self, values: Array) -> Array:
        """`values`, with a blank on each line that has no score."""
        return np.where(self.scored, values, blank_for(values))

    @cached_property
    def labels(self) -> Array:
        """Each used line's id, or its number if it has none."""
        labels = np.array(self.inputs.ids, dtype=object)
        for row in np.flatnonzero(is_blank(labels)).tolist():
            labels[row] = f"#{row + 1}"
        return np.where(self.used, labels, np.array(None))

    @property
    def status(self) -> str:
        return OK

    @property
    def edited(self) -> bool:
        return self.data_edited or self.settings_edited

    # Groups.

    @property
    def grouped(self) -> bool:
        return self.inputs.grouping is not None

    @cached_property
    def grouping(self) -> Grouping:
        """A table without groups is one group, named None."""
        return self.inputs.grouping or Grouping(
            np.full(self.length, None), np.array([None]), np.array([self.length]), np.array([self.inputs.k])
        )

    @cached_property
    def group_start(self) -> Ints:
        return np.cumsum(self.grouping.lines) - self.grouping.lines

    @cached_property
    def group_of(self) -> Ints:
        """The group that each line belongs to by its position."""
        lines = self.grouping.lines
        return np.resize(np.repeat(np.arange(len(lines)), lines), self.length)

    @cached_property
    def members(self) -> Members:
        """The complete rows of each group. A row in another group's band is in none."""
        number = {name: index for index, name in enumerate(self.grouping.names.tolist())}
        by_label = np.array([number.get(name, -1) for name in self.grouping.labels.tolist()], dtype=np.intp)
        complete = ~np.isnan(self.points[:, self.features]).any(axis=1) & self.features.any()
        rows = np.flatnonzero(complete & (by_label == self.group_of if self.grouping.is_banded else True))
        rows = rows[np.argsort(by_label[rows], kind="stable")]
        edges = np.searchsorted(by_label[rows], np.arange(len(self.grouping.names) + 1))
        return {name: rows[edges[index] : edges[index + 1]] for name, index in number.items()}

    @cached_property
    def recipes(self) -> dict[str | None, Recipe]:
        """For each group that has rows."""
        return {
            name: self.recipe(index, self.points[rows][:, self.features])
            for index, (name, rows) in enumerate(self.members.items())
            if len(rows)
        }

    def recipe(self, group: int, points: Floats) -> Recipe:
        k, constants = (
            self.inputs.k_range or self.inputs.k or int(self.grouping.ks[group]),
            self.inputs.constants,
        )
        if constants and self.inputs.scale == "auto":
            return Recipe(k, constants.preparation(group), float(constants.floor[group]))
        return Recipe(k, Preparation(self.scaling(points)))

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

    # The steps that a result does not hold.

    def scaling(self, points: Floats) -> Scaling:
        return fit_scaling(points, self.inputs.plain_scale)

    @property
    def is_decorrelated(self) -> bool:
        """Whether the workbook has cells for a decorrelation."""
        return self.inputs.constants is not None and self.inputs.constants.weights is not None

    @cached_property
    def before_decorrelation(self) -> Floats:
        return self.by_member(Preparation.scale, wide=True)

    @cached_property
    def scaled(self) -> Floats:
        """The coordinates that are measured."""
        return self.by_member(Preparation.apply, wide=True)

    @cached_property
    def least_reach(self) -> Floats:
        """The k-distance, or the floor if that is larger."""
        return gather(
            self.result.groups, self.length, lambda group: group.step(lambda at_k: at_k.least_reach)
        )

    @cached_property
    def pairs(self) -> Pairs:
        first, count = self.group_start[self.group_of], self.grouping.lines[self.group_of]
        return all_pairs(first, count, self.result.groups)

    def distances(self, at: Positions) -> Floats:
        return METRICS[self.inputs.metric].between(self.scaled[at.row], self.scaled[at.other])

    def reaches(self, at: Positions) -> Floats:
        return reachability(self.distances(at), self.least_reach[at.other])

    # The sizes of blocks.

    def row_count(self, rows: str) -> int:
        if rows == "line":
            return int(self.pairs.count.max())
        groups = len(self.grouping.lines)
        return {"one": 1, "group": groups, "weight": groups * self.width, "point": self.length}[rows]

    def column_count(self, columns: str) -> int:
        if columns == "other":
            return int((self.pairs.first + self.pairs.count).max())
        return {"one": 1, "feature": self.width, "gap": self.length - 1}[columns]

    def rows_for(self, mode: str) -> Span:
        """The rows that a reference covers, in a mode that takes more than the shapes to work out."""
        spans: dict[str, Span] = {
            "own_row": [("$", lambda at: self.group_of[at.row] * self.width + at.column)]
        }
        return spans[mode]

    # Rounding, and what `verify` may expect of the cells because of it.

    @cached_property
    def norm(self) -> Floats:
        return self.by_member(Preparation.norm)

    @cached_property
    def noise(self) -> Floats:
        """How far rounding alone can move each point."""
        return ties.OF_NORM * self.norm

    @cached_property
    def tie_tolerance(self) -> Floats:
        return ties.tolerance(self.result.k_distance, self.norm)

    def tie_error(self, rows: Ints | Bools) -> float:
        """The relative error from taking a tied neighbor for the k-th, which differs from it by rounding."""
        radius = self.result.k_distance[rows]
        return float(np.max(self.tie_tolerance[rows][radius > 0] / radius[radius > 0], initial=0))

    @property
    def added_error(self) -> float:
        """The relative error that this layout's formulas may have beyond the usual."""
        return 0.0

    @property
    def finest_nudge(self) -> float:
        """The smallest difference that the formulas themselves make between two tied numbers."""
        return np.inf

    @property
    def caveat(self) -> str:
        """Why the formulas may differ from NumPy on these inputs, if there is a known reason."""
        return ""


def no_numbers() -> Array:
    return np.zeros(0, np.intp)


def no_texts() -> Array:
    return np.zeros(0, object)


def remembered(function: Callable[[SomeModel], T]) -> Callable[[SomeModel], T]:
    """Work a value out once for each model, however many steps ask for it."""
    known: WeakKeyDictionary[SomeModel, T] = WeakKeyDictionary()
    return lambda m: known[m] if m in known else known.setdefault(m, function(m))


def blank_for(values: Array) -> Array:
    return np.array(np.nan if values.dtype.kind in "fiub" else None)


def pick(values: Array, positions: Array | float) -> Array:
    """`values` at 1-based `positions`, as INDEX gives them, and blank where a position is."""
    known = ~np.isnan(positions)
    picked = values[np.where(known, positions, 1).astype(np.intp) - 1]
    return np.where(known if values.ndim == 1 else np.expand_dims(known, -1), picked, blank_for(values))


def padded(values: Array, length: int) -> Array:
    """`values` cut to `length`, or made up to it with blanks."""
    blanks = np.full((max(0, length - len(values)), *values.shape[1:]), blank_for(values))
    return np.concatenate([values[:length], blanks])
