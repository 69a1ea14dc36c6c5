"""Putting a result's rows on the lines of a workbook."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lofsheet.analysis.groups import Recipe, split
from lofsheet.analysis.result import Result
from lofsheet.arrays import Array, Floats, Ints
from lofsheet.tables.table import Column
from lofsheet.wording import label
from lofsheet.workbook.constants import Constants
from lofsheet.workbook.model import Grouping, Inputs, pick
from lofsheet.xlsx.cells import LARGEST_EXACT_INTEGER


@dataclass(frozen=True, eq=False)
class Arrangement:
    result: Result
    spare_rows: int = 0
    """For each group."""
    spare_columns: int = 0
    is_banded: bool = True
    """Whether each group's rows stand together. Otherwise they keep the table's order."""

    @cached_property
    def bands(self) -> dict[str | None, Floats]:
        """Each group's lines: the 1-based position of the table's row there, or NaN for a spare line."""
        spare = np.full(self.spare_rows, np.nan)
        return {name: np.concatenate([rows + 1, spare]) for name, rows in group_rows(self.result).items()}

    @cached_property
    def lines(self) -> Floats:
        return (
            np.concatenate([*self.bands.values()]) if self.is_banded else np.arange(1.0, len(self.result) + 1)
        )

    @cached_property
    def line_of_row(self) -> Ints:
        return np.argsort(self.lines)[: len(self.result)]

    def on_lines(self, values: Array) -> Array:
        return pick(values, self.lines)

    def column_on_lines(self, column: Column) -> Column:
        return replace(column, values=self.on_lines(column.values.astype(object)))

    def result_on_lines(self) -> Result:
        groups = [replace(group, members=self.line_of_row[group.members]) for group in self.result.groups]
        return self.inputs.as_result(groups)

    @cached_property
    def inputs(self) -> Inputs:
        result, table, constants = self.result, self.result.table, self.constants()
        return Inputs(
            np.pad(self.on_lines(table.points), ((0, 0), (0, self.spare_columns)), constant_values=np.nan),
            np.array([*table.measured, *[None] * self.spare_columns], dtype=object),
            self.on_lines(np.array([*map(as_id, table.ids.values.tolist())], dtype=object)),
            table.ids.name,
            None if table.groups and result.settings.k is None else result.groups[0].fit.ks[0],
            result.settings.metric,
            "auto" if constants else result.scale,
            result.choices.rule,
            result.threshold,
            self.grouping(table.groups) if table.groups else None,
            constants,
            result.k_range,
        )

    def grouping(self, column: Column) -> Grouping:
        names, sizes = np.array([*self.bands], dtype=object), np.array([*map(len, self.bands.values())])
        labels = np.where(np.isnan(self.lines), np.repeat(names, sizes), self.on_lines(column.values))
        ks = {group.name: group.fit.ks[0] for group in self.result.groups}
        own_ks = np.array([ks.get(name, 1) for name in names])
        return Grouping(labels, names, sizes, own_ks, column.name, self.is_banded)

    def constants(self) -> Constants | None:
        if not is_prepared(self.result):
            return None
        recipes = {group.name: Recipe(None, group.preparation, group.floor) for group in self.result.groups}
        width = len(self.result.table.measured)
        return Constants.of([*map(recipes.get, self.bands)], width, width + self.spare_columns)


def is_prepared(result: Result) -> bool:
    """Whether it took more than a plain scaling."""
    return not all(group.preparation.is_plain for group in result.groups)


def group_rows(result: Result) -> dict[str | None, Ints]:
    """Every row under its group. Those without one stand with the last."""
    labels = result.table.groups.values if result.table.groups else None
    groups = split(labels, np.ones(len(result), dtype=bool))
    if labels is not None and None in groups:
        ungrouped, last = groups.pop(None), next(reversed(groups))
        groups[last] = np.concatenate([groups[last], ungrouped])
    return groups


def as_id(value: object) -> object:
    """A whole number stays a number. Any other id is text, so that formulas join it to a sentence unchanged."""
    return value if type(value) is int and abs(value) < LARGEST_EXACT_INTEGER else label(value)


def by_row(texts: Mapping[int, str], rows: int) -> Array:
    found = np.full(rows, None)
    found[list(texts)] = list(texts.values())
    return found
