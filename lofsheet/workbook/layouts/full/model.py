"""The model of a workbook that opens on a ranked list and works every row out, and the cells that store it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from lofsheet.analysis.reasons import reasons, telling_columns
from lofsheet.analysis.result import Result
from lofsheet.arrays import Array, Floats, Ints
from lofsheet.tables.table import AS_WRITTEN, COPIES, FILLED, SOURCE_ROW, Column, Table
from lofsheet.wording import label
from lofsheet.workbook.arrangement import Arrangement, by_row
from lofsheet.workbook.model import Inputs, Model, no_texts, padded
from lofsheet.workbook.plan import defined_name
from lofsheet.workbook.reading import BadInput, InputCells, read_inputs, settings_edited
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.step import Step, given
from lofsheet.workbook.steps import inputs

TOP_PLACES, SAMPLED_PLACES = 200, 1000


@dataclass(frozen=True, eq=False, kw_only=True)
class FullModel(Model):
    watches_ids: ClassVar[bool] = False
    """Whether a changed id counts as an edit, since no formula follows it."""

    notes: Array = field(default_factory=no_texts)
    """Why a line has a gap, or what was filled in."""
    reasons: Array = field(default_factory=no_texts)
    """As first written, from the top of the ranking down."""
    chart_columns: Sequence[object] = (None, None)
    pick: object = None
    """The point that Explain shows."""
    fills: Sequence[Column] = ()
    """What stood in the gaps and what was filled in, which tells those numbers from the user's own."""
    carried: Sequence[Column] = ()
    """The columns to show beside the scores."""

    @classmethod
    def of(cls, rows: Arrangement, most_reasons: int | None = None) -> Self:
        result, table, on_lines = rows.result, rows.result.table, rows.result_on_lines()
        top, explained = on_lines.order[0], rows.lines[on_lines.order[:most_reasons]].astype(np.intp) - 1
        charted = telling_columns(result) if len(table.measured) > 2 else ()
        return cls(
            rows.inputs,
            on_lines,
            notes=rows.on_lines(by_row({**table.filled, **table.gaps}, len(result))),
            reasons=reasons(result, explained)[explained],
            chart_columns=[table.measured[each] for each in charted] or (None, None),
            pick=entry(top + 1, label(rows.inputs.ids[top]) or f"#{top + 1}"),
            fills=[replace(each, values=rows.on_lines(each.values)) for each in fill_columns(table)],
        )

    @classmethod
    def read(cls, cells: InputCells) -> Self:
        size = length, _ = cells.size(ORIGINAL)
        now = read_inputs(cells, size)
        if now.grouping and now.grouping.lines.sum() != length:
            raise BadInput("the groups' lines on the Groups sheet no longer add up")
        is_same = np.array_equal(now.points, cells.points(ORIGINAL, size), equal_nan=True)
        if now.grouping:
            is_same &= np.array_equal(now.grouping.labels, cells.texts(ORIGINAL_GROUP, length))
        if cells.has(ORIGINAL_IDS):
            is_same &= np.array_equal(now.ids, cells.column(ORIGINAL_IDS, length))
        return cls(
            now,
            data_edited=not is_same or is_displaced(cells) or is_spilled(cells, now),
            settings_edited=settings_edited(cells, now),
            notes=cells.column(NOTE, length) if cells.has(NOTE) else np.full(length, None),
            reasons=cells.column(STORED_REASON),
            chart_columns=[*map(cells.one, CHART_COLUMNS)],
            pick=cells.one(PICK),
        )

    @cached_property
    def ranked_places(self) -> Ints:
        """The places in the ranking that get a line: the top, and a sample of the rest."""
        scored = len(self.result.order)
        sample = np.linspace(1, scored, SAMPLED_PLACES).round().astype(np.intp)
        return np.union1d(np.arange(1, min(scored, TOP_PLACES) + 1), sample)

    @cached_property
    def ranked_points(self) -> Floats:
        return np.asarray(padded(self.result.order + 1, self.length)[self.ranked_places - 1])

    @property
    def ranked_reasons(self) -> Array:
        return padded(self.reasons, len(self.ranked_places))

    def row_count(self, rows: str) -> int:
        return len(self.ranked_places) if rows == "rank" else super().row_count(rows)


FullStep = Step[FullModel]


def chart_choice(axis: int, name: str, caption: str) -> FullStep:
    names = f"chart_{name}", f"Chart {name}"
    return given(*names, Shape.ONE, lambda m: m.chart_columns[axis], "input_choice", caption=caption)


CHART_COLUMNS = (
    chart_choice(0, "across", "The column on the x axis."),
    chart_choice(1, "up", "The column on the y axis."),
)
NOTE: FullStep = given("excuse", "Note", Shape.POINT, lambda m: padded(m.notes, m.length), "note")
PICK: FullStep = given("pick", "Point to explain", Shape.ONE, lambda m: m.pick, "input_text")
STORED_REASON: FullStep = given("stored_reason", "Reason, as written", Shape.RANK, lambda m: m.ranked_reasons)
ORIGINAL = given("original", "As written", Shape.POINT_FEATURE, inputs.POINTS.values)
ORIGINAL_GROUP, ORIGINAL_IDS = inputs.as_written(inputs.GROUP), inputs.as_written(inputs.IDS)


def is_displaced(cells: InputCells) -> bool:
    """Whether a row or column was inserted in front of the numbers."""
    points, heading = cells.area(inputs.POINTS), cells.names.find(defined_name(inputs.ID_HEADING))
    return not heading or points.top > heading.top + 1 or points.left > heading.left + 1


def is_spilled(cells: InputCells, now: Inputs) -> bool:
    """Whether there are numbers beyond the cells that the formulas read."""
    return bool(cells.numbers_around_points() > np.count_nonzero(~np.isnan(now.points)))


def entry(number: float, name: object) -> str:
    """A drop-down entry. The number makes it unique, and stops a spreadsheet from reading it as a formula."""
    return "" if math.isnan(number) else f"No. {number:.0f}: {label(name)}"


def fill_columns(table: Table) -> list[Column]:
    """Any text that stood in a measured column, and what was filled into each that had gaps."""
    columns, filled = [], table.filled_cells
    for each in table.columns:
        if each.name in table.measured and each.name not in table.dates and each.values.dtype == object:
            texts = np.where([isinstance(cell, str) for cell in each.values], each.values, np.array(None))
            columns += [Column(AS_WRITTEN + each.name, texts)] if any(texts) else []
    for at, name in enumerate(table.measured):
        if filled is not None and filled[:, at].any():
            columns.append(Column(FILLED + name, np.where(filled[:, at], table.points[:, at], np.nan)))
    return columns


def carried_columns(result: Result) -> list[Column]:
    """The user's other columns and what else is known of each row."""
    table, columns = result.table, list(result.table.others)
    if np.nanmax(result.copies) > 1:
        columns.append(Column(COPIES, result.copies))
    has_rows = SOURCE_ROW in (each.name for each in table.columns)
    if not has_rows and not np.array_equal(table.ids.values, table.rows):
        columns.append(Column(SOURCE_ROW, table.rows))
    return columns
