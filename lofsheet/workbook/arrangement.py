"""Filling a workbook's input cells from a result."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lofsheet.analysis.groups import Group, Recipe, split
from lofsheet.analysis.reasons import reasons, telling_columns
from lofsheet.analysis.result import Result
from lofsheet.arrays import Array, Floats, Ints
from lofsheet.core import ranking
from lofsheet.tables.table import AS_WRITTEN, COPIES, FILLED, SOURCE_ROW, WHY, Column
from lofsheet.wording import label
from lofsheet.workbook.constants import Constants
from lofsheet.workbook.model import Grouping, Inputs, pick
from lofsheet.workbook.ranked import SummaryInputs, WorkedInputs, setting_cells
from lofsheet.workbook.steps import explain
from lofsheet.xlsx.cells import LARGEST_EXACT_INTEGER


@dataclass(frozen=True, eq=False)
class Arrangement:
    """A result's rows on the lines of a workbook."""

    result: Result
    spare_rows: int = 0
    """For each group."""
    spare_columns: int = 0
    by_group: bool = True
    """Whether each group's rows stand together. Otherwise they keep the table's order."""

    @cached_property
    def bands(self) -> dict[str | None, Floats]:
        """Each group's lines: the 1-based position of the table's row there, or NaN for a spare line."""
        spare = np.full(self.spare_rows, np.nan)
        return {name: np.concatenate([rows + 1, spare]) for name, rows in group_rows(self.result).items()}

    @cached_property
    def lines(self) -> Floats:
        return (
            np.concatenate([*self.bands.values()]) if self.by_group else np.arange(1.0, len(self.result) + 1)
        )

    @cached_property
    def line_of_row(self) -> Ints:
        return np.argsort(self.lines)[: len(self.result)]

    def on_lines(self, values: Array) -> Array:
        return pick(values, self.lines)

    def column_on_lines(self, column: Column) -> Column:
        return replace(column, values=self.on_lines(column.values.astype(object)))

    @cached_property
    def inputs(self) -> Inputs:
        result, table, settings = self.result, self.result.table, self.result.settings
        grouping = None
        if table.groups:
            names, sizes = np.array([*self.bands], dtype=object), np.array([*map(len, self.bands.values())])
            labels = np.where(
                np.isnan(self.lines), np.repeat(names, sizes), self.on_lines(table.groups.values)
            )
            ks = {group.name: group.fit.ks[0] for group in result.groups}
            own_ks = np.array([ks.get(name, 1) for name in names])
            grouping = Grouping(labels, names, sizes, own_ks, table.groups.name)
        constants = None
        if is_prepared(result):
            recipes = {group.name: Recipe(None, group.preparation, group.floor) for group in result.groups}
            width = len(table.measured)
            constants = Constants.of([*map(recipes.get, self.bands)], width, width + self.spare_columns)
        return Inputs(
            np.pad(self.on_lines(table.points), ((0, 0), (0, self.spare_columns)), constant_values=np.nan),
            np.array([*table.measured, *[None] * self.spare_columns], dtype=object),
            self.on_lines(as_labels(table.ids.values)),
            table.ids.name,
            None if table.groups and settings.k is None else result.groups[0].fit.ks[0],
            settings.metric,
            "auto" if constants else result.scale,
            result.choices.rule,
            result.threshold,
            grouping,
            constants,
        )

    @property
    def groups(self) -> list[Group]:
        return [replace(group, members=self.line_of_row[group.members]) for group in self.result.groups]

    @cached_property
    def order(self) -> Ints:
        """The lines from the highest score down."""
        return ranking.order(self.on_lines(self.result.scores))

    def fills(self) -> list[Column]:
        """What was filled into each measured column that had gaps, and any text that stood in them."""
        table, cells = self.result.table, self.result.table.filled_cells
        texts = (
            Column(
                AS_WRITTEN + each.name,
                np.where([isinstance(cell, str) for cell in each.values], each.values, np.array(None)),
            )
            for each in table.columns
            if each.name in table.measured and each.name not in table.dates and each.values.dtype == object
        )
        return [self.column_on_lines(each) for each in texts if any(each.values)] + [
            Column(FILLED + name, self.on_lines(np.where(cells[:, at], table.points[:, at], np.nan)))
            for at, name in enumerate(table.measured)
            if cells is not None and cells[:, at].any()
        ]

    def summary(self, most_reasons: int | None = None) -> SummaryInputs:
        result, measured = self.result, self.result.table.measured
        rows = self.lines[self.order[:most_reasons]].astype(np.intp) - 1
        across, up = (
            [measured[each] for each in telling_columns(result)] if len(measured) > 2 else (None, None)
        )
        return SummaryInputs(setting_cells(self.inputs), reasons(result, rows)[rows], (across, up))

    def worked(self, *, with_ids: bool = False) -> WorkedInputs:
        inputs, table, top = self.inputs, self.result.table, self.order[0]
        return WorkedInputs(
            inputs.points,
            inputs.grouping.labels if inputs.grouping else np.full(len(self.lines), None),
            inputs.ids if with_ids else None,
            self.on_lines(by_row({**table.filled, **table.gaps}, len(self.result))),
            explain.entry(top + 1, label(inputs.ids[top]) or f"#{top + 1}"),
        )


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


def carried_columns(result: Result) -> list[Column]:
    """The user's other columns and what else is known of each row, to stand beside the scores."""
    table, columns = result.table, list(result.table.others)
    if np.nanmax(result.copies) > 1:
        columns.append(Column(COPIES, result.copies))
    if not np.array_equal(table.ids.values, table.rows) and SOURCE_ROW not in (
        each.name for each in table.columns
    ):
        columns.append(Column(SOURCE_ROW, table.rows))
    return columns


def why_column(result: Result) -> Column:
    return Column(WHY, reasons(result, np.flatnonzero(result.outliers)))


def as_labels(ids: Array) -> Array:
    """Whole numbers stay numbers. Any other id is text, so that formulas join it to a sentence unchanged."""
    return np.array(
        [
            each if type(each) is int and abs(each) < LARGEST_EXACT_INTEGER else label(each)
            for each in ids.tolist()
        ],
        dtype=object,
    )


def by_row(texts: Mapping[int, str], rows: int) -> Array:
    found = np.full(rows, None)
    found[list(texts)] = list(texts.values())
    return found
