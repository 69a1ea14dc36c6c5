"""The model of a report: stored scores for the user's table, a list of findings, and the evidence for the first."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from lofsheet.analysis.groups import Recipe
from lofsheet.analysis.lookup import locate
from lofsheet.analysis.result import Result
from lofsheet.arrays import Array, Bools, Floats, Ints
from lofsheet.tables.table import Column
from lofsheet.workbook.model import Inputs, Model, no_numbers, no_texts
from lofsheet.workbook.pairs import saved_order
from lofsheet.workbook.shapes import Span
from lofsheet.workbook.sheet import FIRST_ROW
from lofsheet.workbook.step import Step

Role = Literal["measured", "watched", "column"]
"""Measured; an id or a group, which the results depend on too; or only carried."""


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


class EvidenceLines(NamedTuple):
    """A line for each neighbor of some findings. Identical neighbors share one."""

    owner: Ints
    """The finding's place among them."""
    neighbor: Ints
    """Its place among the rows that neighbors come from."""
    copies: Ints
    least_reach: Floats
    lrd: Floats
    """The neighbor's own, at the k that gave the finding its score."""


@dataclass(frozen=True, eq=False, kw_only=True)
class ReportModel(Model):
    """Its arrays follow the records in the order in which they were written, however Data has been sorted since."""

    reference: "ReportModel | None" = None
    """The table that the records were scored against."""
    columns: Sequence[UserColumn] = ()
    id_column: int = 0
    on_sheet: Ints = field(default_factory=no_numbers)
    """The record on each line of Data."""
    first_row: int = FIRST_ROW + 1
    """Where Data's first record is, counting from 0."""
    findings: Ints = field(default_factory=no_numbers)
    proved: Ints = field(default_factory=no_numbers)
    """The findings whose calculation Evidence shows."""
    saved_neighbors: Floats = field(default_factory=no_numbers)
    """Their neighbors' numbers, as a saved workbook lists them."""
    levels: Floats = field(default_factory=no_numbers)
    """Other thresholds to count the rows above."""
    counted_groups: Array = field(default_factory=no_texts)
    naming: Sequence[Column] = ()
    """The columns that tell a reader which record a row is."""
    reasons: Array = field(default_factory=no_texts)
    odd_columns: Floats = field(default_factory=no_numbers)
    """The number of the user's column that makes each record odd, or NaN."""

    @property
    def pool(self) -> "ReportModel":
        """The rows that neighbors come from."""
        return self.reference or self

    @cached_property
    def features(self) -> Bools:
        return np.ones(self.width, dtype=bool)

    @cached_property
    def recipes(self) -> dict[str | None, Recipe]:
        return self.reference.recipes if self.reference else super().recipes

    def score(self) -> Result:
        if self.reference is None:
            return super().score()
        groups = [
            replace(group, members=rows, fit=group.reference.place_new(self.points[rows]))
            for group in self.reference.result.groups
            if len(rows := self.members[group.name])
        ]
        return replace(self.inputs.as_result(groups), reference=self.reference.result)

    @property
    def judged(self) -> Bools:
        """The records that have a flag, of yes or no."""
        return self.scored | self.result.unmatched

    @cached_property
    def lines(self) -> EvidenceLines:
        by_finding = []
        for owner, record in enumerate(self.proved.tolist()):
            group, member = locate(self.result, record)
            own = group.steps_of(member)
            lists, theirs = own.lists([member]), group.reference.at(own.k)
            rows, owners = lists.rows, np.full(len(lists.rows), owner)
            neighbors = self.pool.members[self.grouping.labels[record]][rows]
            by_finding.append((owners, neighbors, lists.weights, theirs.least_reach[rows], theirs.lrd[rows]))
        found = EvidenceLines(*map(np.concatenate, zip(*by_finding, strict=True)))
        order = saved_order(found.owner, found.neighbor, self.saved_neighbors)
        return EvidenceLines._make(values[order] for values in found)

    @cached_property
    def added_error(self) -> float:
        """Evidence takes the farthest neighbor for the k-th."""
        return self.tie_error(self.proved)

    def row_count(self, rows: str) -> int:
        if rows == "neighbor":
            return len(self.lines.owner)
        lists = {"finding": self.findings, "proof": self.proved, "level": self.levels}
        lists |= {"counted_group": self.counted_groups, "reference": self.pool.points}
        return len(lists[rows]) if rows in lists else super().row_count(rows)

    def rows_for(self, mode: str) -> Span:
        def first_line(finding: Ints) -> Ints:
            return np.searchsorted(self.lines.owner, finding)

        spans: dict[str, Span] = {
            "own_lines": [("", lambda at: first_line(at.row)), ("", lambda at: first_line(at.row + 1) - 1)],
            "own_first": [("", lambda at: first_line(at.row))],
            "own_top": [("$", 0)],
            "own_finding_row": [("$", lambda at: self.lines.owner[at.row])],
        }
        return spans[mode]


ReportStep = Step[ReportModel]


def reference_inputs(inputs: Inputs, points: Floats, labels: Array | None) -> Inputs:
    """A report's settings, for the rows of its reference."""
    grouping = None if labels is None else inputs.grouping and replace(inputs.grouping, labels=labels)
    return replace(inputs, points=points, ids=np.full(len(points), None), grouping=grouping)
