"""A table with its scores."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from lofsheet.analysis.choices import Choices
from lofsheet.analysis.groups import Group, gather, outside
from lofsheet.arrays import Array, Bools, Floats, Ints
from lofsheet.core import ranking
from lofsheet.core.fit import Steps
from lofsheet.core.metrics import METRICS
from lofsheet.core.steps import reachability
from lofsheet.errors import InputError
from lofsheet.settings import Rule, Scale, Settings
from lofsheet.tables.table import Table
from lofsheet.wording import label, listing


@dataclass(frozen=True)
class Analysis:
    """Every array has one entry for each data row of `table`, with NaN where the row was not scored."""

    table: Table
    settings: Settings
    """As they were asked for. `choices` and `threshold` say what each `auto` came to."""
    choices: Choices
    threshold: float
    threshold_reason: str
    groups: Sequence[Group]
    unscored: Mapping[int, str]
    """Why a row has no score, by position."""
    small_groups: Mapping[str, str]
    """Why a group has no scores, by name."""
    reference: "Analysis | None" = None
    index: Any = None
    """The index of the data frame that the rows came from."""
    named_columns: bool = True

    def __len__(self) -> int:
        return len(self.table.rows)

    @property
    def scale(self) -> Scale:
        return self.choices.scale

    @property
    def scale_reason(self) -> str:
        return self.choices.scale_reason

    @property
    def rule(self) -> Rule:
        return self.choices.rule

    def gather(self, values: Callable[[Group], Array]) -> Floats:
        return gather(self.groups, len(self), values)

    @cached_property
    def scores(self) -> Floats:
        scores = self.gather(lambda group: group.fit.scores)
        scores.flags.writeable = False  # flags, ranks and workbooks are worked out from them later
        return scores

    @cached_property
    def ranks(self) -> Floats:
        return ranking.ranks(self.scores)

    @cached_property
    def order(self) -> Ints:
        """The scored rows, highest first."""
        return ranking.order(self.scores)

    @cached_property
    def unmatched(self) -> Bools:
        """The rows in a group that the reference lacks. Nothing there is like them, so they are flagged unscored."""
        if self.reference is None or self.table.groups is None:
            return np.zeros(len(self), dtype=bool)
        return outside(self.table.groups.values, (group.name for group in self.reference.groups))

    @cached_property
    def flags(self) -> Bools:
        return ranking.flagged(self.scores, self.threshold) | self.unmatched

    @cached_property
    def listed(self) -> Ints:
        """`order`, with the unmatched rows after the other flagged ones."""
        return np.insert(self.order, self.flags[self.order].sum(), np.flatnonzero(self.unmatched))

    @cached_property
    def copies(self) -> Floats:
        """How many rows have each row's values, itself included. New rows are not compared with each other."""
        return self.gather(lambda group: group.among.copies if group.fit is group.among else np.array(np.nan))

    @cached_property
    def best_k(self) -> Floats:
        return self.gather(lambda group: group.fit.best_k)

    @cached_property
    def stability(self) -> Floats:
        return self.gather(lambda group: group.fit.stability(self.threshold))

    @property
    def k_range(self) -> range | None:
        """The values of k, if there are several."""
        k = self.settings.k
        return k if isinstance(k, range) and len(k) > 1 else None

    @property
    def has_columns(self) -> bool:
        """False for precomputed distances, which say nothing of what was measured."""
        return self.settings.metric in METRICS

    def require_columns(self, what: str) -> None:
        if not self.has_columns:
            raise InputError(f"{what} needs the points themselves, not precomputed distances.")

    def require_own_neighbors(self) -> None:
        if self.reference:
            raise InputError("These rows' neighbors are the reference's rows. Use explain() to see them.")

    def step(self, values: Callable[[Steps], Array]) -> Floats:
        """One step of the calculation for every row, at the k that gave the row its score."""
        return self.gather(lambda group: group.step(values))

    def locate(self, row: int) -> tuple[Group, int]:
        """A scored row's group, and its position there."""
        if row in self.unscored:
            name = label(self.table.ids.values[row])
            raise InputError(f"{self.table.ids.name} {name} was not scored: {self.unscored[row]}.")
        group = next(group for group in self.groups if row in group.members)
        return group, int(np.searchsorted(group.members, row))

    def distances(self, row: int, others: Ints) -> Floats:
        """From a row to other rows of its group."""
        if not self.has_columns:
            return np.asarray(self.table.points[row, others])
        group, member = self.locate(row)
        scaled = group.fit.scaled
        return METRICS[self.settings.metric].between(
            scaled[member], scaled[np.searchsorted(group.members, others)]
        )

    def reachabilities(self, row: int, others: Ints) -> Floats:
        group, member = self.locate(row)
        least = group.fit.at(int(group.fit.best_k[member])).least_reach
        return reachability(self.distances(row, others), least[np.searchsorted(group.members, others)])

    def find(self, wanted: str) -> int:
        """The position of the row with this id. `row:N` names a row by its line in the source."""
        ids = [label(value) for value in self.table.ids.values.tolist()]
        folded = wanted.strip().casefold()
        found = (
            [row for row, name in enumerate(ids) if name == wanted]
            or [row for row, name in enumerate(ids) if name.strip().casefold() == folded]
            or [row for row, line in enumerate(self.table.rows.tolist()) if folded == f"row:{line}"]
        )
        if not found:
            raise InputError(
                f"No row has the id {wanted!r}. The ids ({self.table.ids.name}) are {listing(ids, 5)}. "
                f"A line of the source can be named too, as in row:{self.table.rows[0]}."
            )
        if len(found) > 1:
            lines = [f"row:{line}" for line in self.table.rows[found]]
            raise InputError(f"{len(found)} rows have the id {wanted!r}. Name one of {listing(lines)}.")
        return found[0]
