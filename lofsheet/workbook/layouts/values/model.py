"""The model of a report: stored scores for the user's table, a list of findings, and the evidence for the first."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from lofsheet.analysis.groups import Group, Recipe, gather, outside
from lofsheet.arrays import Array, Bools, Floats, Ints
from lofsheet.core.fit import NeighborLists
from lofsheet.core.metrics import METRICS
from lofsheet.tables.table import Column
from lofsheet.workbook.layout import LARGEST
from lofsheet.workbook.model import Model
from lofsheet.workbook.shapes import Span
from lofsheet.workbook.sheets.compose import FIRST_ROW

Role = Literal["measured", "watched", "column"]
"""Measured; an id or a group, which the results depend on too; or only carried."""


@dataclass(frozen=True, eq=False)
class UnorderedModel(Model):
    k_range: range | None = field(default=None, kw_only=True)
    """If there is one, each row has its highest score over it, and the cell of k holds its start."""

    def recipe(self, group: int, points: Floats) -> Recipe:
        recipe = super().recipe(group, points)
        return replace(recipe, k=self.k_range or recipe.k)

    @cached_property
    def in_place(self) -> Bools:
        """No formula looks for a group's rows, so they may stand anywhere."""
        return np.ones(self.length, dtype=bool)


@dataclass(frozen=True, eq=False)
class UserColumn:
    """One of the user's columns, with its values in the order of the records."""

    number: int
    column: Column
    role: Role
    on_findings: bool
    feature: int | None = None
    """Its place among the scored numbers, if it holds just those."""

    @property
    def name(self) -> str:
        return f"{self.role}_{self.number}"

    @property
    def surroundings(self) -> str:
        """The name of its cells from the header down past the last row, where any added row falls."""
        return f"around_{self.name}"


@dataclass(frozen=True, eq=False)
class Lists:
    """Some records' neighbors, laid end to end. Identical neighbors share a line."""

    starts: Ints
    numbers: Ints
    """Their 0-based places among the rows that neighbors come from."""
    copies: Ints
    distances: Floats
    least_reach: Floats
    lrd: Floats
    """The neighbors' own, at the k that gave the record its score."""

    @property
    def owner(self) -> Ints:
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))


@dataclass(frozen=True, eq=False)
class ReportModel(UnorderedModel):
    """Its arrays follow the records in the order in which they were written, however Data has been sorted since."""

    columns: Sequence[UserColumn]
    on_sheet: Ints
    """The record on each line of Data."""
    findings: Ints
    proved: Ints
    """The findings whose calculation Evidence shows."""
    levels: Floats
    """Other thresholds to count the rows above."""
    counted_groups: Array
    reference: tuple[Floats, Array] | None = None
    """The points and group labels that the records were scored against."""
    saved_neighbors: Floats | None = None
    """The neighbors' numbers, as a saved workbook lists them."""
    first_row: int = FIRST_ROW + 1
    """Where Data's first record is, counting from 0."""

    @cached_property
    def among(self) -> Model:
        """The rows that neighbors come from."""
        if self.reference is None:
            return self
        points, labels = self.reference
        grouping = self.inputs.grouping and replace(self.inputs.grouping, labels=labels)
        return UnorderedModel(
            replace(self.inputs, points=points, grouping=grouping), None, k_range=self.k_range
        )

    @cached_property
    def features(self) -> Bools:
        return np.ones(self.width, dtype=bool)

    @cached_property
    def recipes(self) -> dict[str | None, Recipe]:
        return super().recipes if self.among is self else self.among.recipes

    @cached_property
    def groups(self) -> Sequence[Group]:
        if self.among is self or self.fitted is not None:
            return super().groups
        return [
            replace(group, members=rows, fit=group.reference.place_new(self.points[rows]))
            for group in self.among.groups
            if len(rows := self.members[group.name])
        ]

    @cached_property
    def unmatched(self) -> Bools:
        """The records in a group that the reference lacks."""
        return outside(self.grouping.labels, self.grouping.names.tolist()) & (self.reference is not None)

    @cached_property
    def best_k(self) -> Floats:
        return gather(self.groups, self.length, lambda group: group.fit.best_k)

    def neighbors_of(self, record: int) -> tuple[Group, NeighborLists]:
        """A scored record's group, and its neighbors there at the k that gave it its score."""
        group = next(each for each in self.groups if each.name == self.grouping.labels[record])
        return group, group.fit.at(int(self.best_k[record])).lists(np.searchsorted(group.members, [record]))

    def can_prove(self, record: int) -> bool:
        """Whether plain formulas can hold its calculation."""
        own = np.abs(self.scaled[record]).max()
        return bool(
            np.isfinite(self.scores[record] * self.lrd[record])
            and own < LARGEST
            and self.lrd[record] < LARGEST
        )

    @cached_property
    def lists(self) -> Lists:
        parts, starts = [], [0]
        for record in self.proved.tolist():
            group, found = self.neighbors_of(record)
            theirs, rows = group.reference.at(int(self.best_k[record])), found.rows
            numbers = self.among.members[group.name][rows]
            parts.append((numbers, found.weights, theirs.least_reach[rows], theirs.lrd[rows]))
            starts.append(starts[-1] + len(rows))
        ours, weights, least_reach, lrd = map(np.concatenate, zip(*parts, strict=True))
        owner = np.repeat(np.arange(len(self.proved)), np.diff(starts))
        if self.saved_neighbors is not None and len(self.saved_neighbors) == len(ours):
            # Rounding decides the order of tied neighbors, and may decide otherwise on another machine.
            our_order, their_order = np.lexsort((ours, owner)), np.lexsort((self.saved_neighbors, owner))
            if np.array_equal(ours[our_order] + 1, self.saved_neighbors[their_order]):
                for values in (ours, weights, least_reach, lrd):
                    values[their_order] = values[our_order]
        distances = METRICS[self.inputs.metric].between(
            self.scaled[self.proved[owner]], self.among.scaled[ours]
        )
        return Lists(np.array(starts), ours, weights, distances, least_reach, lrd)

    @property
    def added_error(self) -> float:
        """Under `first`, a list may hold a tied neighbor in place of the k-th, which differs from it by rounding."""
        radius = self.k_distance[self.proved]
        return float(np.max(self.tie_tolerance[self.proved][radius > 0] / radius[radius > 0], initial=0))

    def row_count(self, rows: str) -> int:
        counts = {
            "finding": self.findings,
            "proof": self.proved,
            "level": self.levels,
            "counted_group": self.counted_groups,
        }
        if rows == "neighbor":
            return len(self.lists.numbers)
        if rows == "reference":
            return self.among.length
        return len(counts[rows]) if rows in counts else super().row_count(rows)

    def rows_for(self, mode: str) -> Span:
        spans: dict[str, Span] = {
            "own_lines": [
                ("", lambda at: self.lists.starts[at.row]),
                ("", lambda at: self.lists.starts[at.row + 1] - 1),
            ],
            "own_top": [("$", 0)],
            "own_first": [("", lambda at: self.lists.starts[at.row])],
            "own_finding_row": [("$", lambda at: self.lists.owner[at.row])],
        }
        return spans[mode]
