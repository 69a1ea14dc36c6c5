"""Turning the names in a step's formula into addresses, for many cells at once."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from lofsheet.arrays import Array, Ints
from lofsheet.workbook.plan import REFERENCE, Plan, defined_name
from lofsheet.workbook.shapes import Position, Positions, Shape, Span
from lofsheet.workbook.sheet import Placed
from lofsheet.xlsx.addresses import column_letters, letter, prefix, row_numbers

Piece = str | Callable[[Positions], Array]
"""Part of a formula: the same text in every cell, or a text for each."""


@dataclass(frozen=True)
class Formula:
    pieces: tuple[Piece, ...]
    array: bool
    reads: tuple[Placed, ...]

    def parts(self, at: Positions) -> list[str | Array]:
        return [piece if isinstance(piece, str) else piece(at) for piece in self.pieces]

    def text(self, row: int = 0, column: int = 0) -> str:
        """The formula of one cell of the block."""
        at = Positions(np.array([row]), np.array([column]), np.array([column]))
        return "".join(part if isinstance(part, str) else part[0] for part in self.parts(at))


def formula_of(plan: Plan, placed: Placed) -> Formula | None:
    """A block's formula, or None if its values are stored."""
    template = plan.template(placed)
    if template is None:
        return None
    return resolve(plan, placed, template, array=plan.version(placed.step).array and not placed.linked)


def resolve(plan: Plan, user: Placed, template: str, *, array: bool = False, wide: bool = False) -> Formula:
    """`wide` says that the formula also serves columns beyond the block's own."""
    pieces: list[Piece] = []
    reads = []
    # A strip along a row cannot be filled from a column, so it needs no $.
    fills_across = wide or (plan.size(user)[1] > 1 and user.step.shape is not Shape.ACROSS)
    for index, text in enumerate(REFERENCE.split(template)):
        if index % 2 == 0:
            pieces.append(text)
            continue
        name, mode = plan.referent(text)
        if mode in ("all", "cells") or plan.blocks[name].step.shape is Shape.ONE:
            target = plan.blocks[name]
            pieces.append(whole(plan, user, target, by_name=mode != "cells"))
        else:
            target = plan.nearest(name, user)
            pieces += reference(plan, user, target, mode, fills_across=fills_across)
        reads.append(target)
    return Formula(tuple(join_texts(pieces)), array, tuple(reads))


def whole(plan: Plan, user: Placed, target: Placed, *, by_name: bool) -> str:
    """A whole block. IronCalc does not take the name of a single cell where it wants a range."""
    area = plan.area(target)
    if target.step.shape is not Shape.ONE and plan.size(target) == (1, 1):
        return f"{area.address}:{area.local('$')}"
    if by_name and plan.is_named(target):
        return defined_name(target.step)
    anchor = "$" * (plan.size(user) != (1, 1) and not user.step.spills)
    return prefix(area.sheet) * (area.sheet != user.sheet) + area.local(anchor)


def join_texts(pieces: list[Piece]) -> Iterator[Piece]:
    for is_text, run in groupby(pieces, lambda piece: isinstance(piece, str)):
        alike = list(run)
        yield from ["".join(map(str, alike))] if is_text else alike


def reference(plan: Plan, user: Placed, target: Placed, mode: str, *, fills_across: bool) -> list[Piece]:
    """An address, with a $ wherever a person would put one to fill the formula across the block."""
    rows, columns = target_rows(plan, user, target, mode), target_columns(plan, target, mode)
    fills_down = plan.size(user)[0] > 1
    pieces: list[Piece] = ["" if target.sheet == user.sheet else prefix(target.sheet)]
    for corner in range(max(len(rows), len(columns))):
        (row_anchor, row), (column_anchor, column) = rows[-corner], columns[-corner]
        pieces += [":" * corner, column_anchor * fills_across, column_piece(target.left, column)]
        pieces += [row_anchor * fills_down, row_piece(target.top, row)]
    return pieces


def column_piece(left: int, column: Position) -> Piece:
    return letter(left + column) if isinstance(column, int) else lambda at: column_letters(left + column(at))


def row_piece(top: int, row: Position) -> Piece:
    return str(top + row + 1) if isinstance(row, int) else lambda at: row_numbers(top + row(at))


def target_rows(plan: Plan, user: Placed, target: Placed, mode: str) -> Span:
    """The row, or the first and last row, that a reference covers."""
    model, rows = plan.model, target.step.shape.rows
    own: tuple[str, Position] = ("", lambda at: at.row)

    def group(at: Positions) -> Ints:
        return at.row if user.step.shape.rows == "group" else model.group_of[at.row]

    if mode.startswith("own"):
        return model.rows_for(mode)
    if mode == "above":
        return [("$", 0), own]
    if mode.startswith("other"):
        return [("$", lambda at: at.other)]
    if mode == "group" and model.grouped and user.step.shape.rows != "one":
        last = model.group_start + model.grouping.lines - 1
        return [("$", lambda at: model.group_start[group(at)]), ("$", lambda at: last[group(at)])]
    if mode == "group":
        return [("$", 0), ("$", plan.size(target)[0] - 1)]
    if rows == "group" and model.grouped and user.step.shape.rows != "one":
        return [own if user.step.shape.rows == "group" else ("$", group)]
    return [("$", 0) if rows in ("one", "group") else own]


def target_columns(plan: Plan, target: Placed, mode: str) -> Span:
    columns = target.step.shape.columns
    if columns == "one" or mode.isdigit():
        return [("$", int(mode) if mode.isdigit() else 0)]
    if not mode.endswith("row"):
        return [("", lambda at: at.column)]
    if columns != "other" or (plan.model.pairs.complete and not plan.model.grouped):
        return [("$", 0), ("$", plan.size(target)[1] - 1)]
    first = plan.model.pairs.first
    last = first + np.maximum(plan.model.pairs.count, 1) - 1
    return [("$", lambda at: first[at.row]), ("$", lambda at: last[at.row])]
