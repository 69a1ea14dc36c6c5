"""Turning the names in a step's formula into addresses, for many cells at once."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from lofsheet.arrays import Array, Ints
from lofsheet.workbook.addresses import column_letters, letter, prefix, row_numbers
from lofsheet.workbook.plan import Plan, defined_name
from lofsheet.workbook.sheet import Placed
from lofsheet.workbook.step import At, Choice, Shape

Piece = str | Callable[[At], Array]
"""Part of a formula: the same text in every cell, or a text for each."""
Position = int | Callable[[At], Ints]
"""A row or column within a block."""

REFERENCE = re.compile(r"\{([a-z_]+(?::[a-z_]+)?)\}")


@dataclass(frozen=True)
class Formula:
    pieces: tuple[Piece, ...]
    array: bool
    reads: tuple[Placed, ...]

    def parts(self, at: At) -> list[str | Array]:
        return [piece if isinstance(piece, str) else piece(at) for piece in self.pieces]

    def text(self, row: int = 0, column: int = 0) -> str:
        """The formula of one cell of the block."""
        at = At(np.array([row]), np.array([column]), np.array([column]))
        return "".join(part if isinstance(part, str) else part[0] for part in self.parts(at))


def formula_of(plan: Plan, placed: Placed) -> Formula | None:
    """A block's formula, or None if its values are stored."""
    step = placed.step
    template, options = settle(plan, step.formula)
    array = step.array if isinstance(step.array, bool) else bool(step.array & options)
    needs = step.needs
    if placed.echo and (template or step.values is None):
        # An array formula alone would not pass an edit on: see `checks.INPUTS_OK`.
        template, needs, array = f"{{{step.name}}}", needs[:1] if array else (), False
    if template is None:
        return None
    if needs and not plan.is_sparse(step):
        blanks = ",".join(f'{{{name}}}=""' for name in needs)
        template = f'IF({blanks if len(needs) == 1 else f"OR({blanks})"},"",{template})'
    return resolve(plan, placed, template, array=array)


def settle(plan: Plan, formula: str | Choice | None) -> tuple[str | None, set[str]]:
    """A formula's text under the plan's fixed settings, and the options that went into it."""
    if not isinstance(formula, Choice):
        return formula, set()
    if formula.setting in plan.fixed:
        option = plan.fixed[formula.setting]
        text, options = settle(plan, formula.options.get(option))
        return text, options | {option}
    *cases, (_, otherwise) = formula.options.items()
    tests = "".join(f'IF({{{formula.setting}}}="{option}",{settle(plan, each)[0]},' for option, each in cases)
    return f"{tests}{settle(plan, otherwise)[0]}{')' * len(cases)}", set(formula.options)


def resolve(plan: Plan, user: Placed, template: str, *, array: bool = False) -> Formula:
    pieces: list[Piece] = []
    reads = []
    for index, text in enumerate(REFERENCE.split(template)):
        if index % 2 == 0:
            pieces.append(text)
            continue
        name, _, mode = text.partition(":")
        name, _, alias_mode = plan.aliases.get(name, name).partition(":")
        named = mode == "all" or plan.homes[name].step.shape is Shape.ONE
        target = plan.homes[name] if named else plan.nearest(name, user)
        pieces += [whole(plan, target)] if named else reference(plan, user, target, mode or alias_mode)
        reads.append(target)
    return Formula(tuple(join_texts(pieces)), array, tuple(reads))


def whole(plan: Plan, placed: Placed) -> str:
    """A block by name. IronCalc does not take the name of a single cell where it wants a range."""
    if placed.step.shape is Shape.ONE or plan.size(placed) != (1, 1):
        return defined_name(placed.step)
    address = plan.address(placed)
    return f"{address}:{address.rpartition('!')[2]}"


def join_texts(pieces: list[Piece]) -> Iterator[Piece]:
    for is_text, run in groupby(pieces, lambda piece: isinstance(piece, str)):
        alike = list(run)
        yield from ["".join(map(str, alike))] if is_text else alike


def reference(plan: Plan, user: Placed, target: Placed, mode: str) -> list[Piece]:
    """An address, with a $ wherever a person would put one to fill the formula across the block."""
    rows, columns = target_rows(plan, user, target, mode), target_columns(plan, user, target, mode)
    pieces: list[Piece] = ["" if target.sheet == user.sheet else prefix(target.sheet)]
    for corner in range(max(len(rows), len(columns))):
        (row_anchor, row), (column_anchor, column) = rows[-corner], columns[-corner]
        pieces += [":" * corner, column_anchor, column_piece(target.left, column)]
        pieces += [row_anchor, row_piece(target.top, row)]
    return pieces


def column_piece(left: int, column: Position) -> Piece:
    return letter(left + column) if isinstance(column, int) else lambda at: column_letters(left + column(at))


def row_piece(top: int, row: Position) -> Piece:
    return str(top + row + 1) if isinstance(row, int) else lambda at: row_numbers(top + row(at))


def target_rows(plan: Plan, user: Placed, target: Placed, mode: str) -> list[tuple[str, Position]]:
    """The row, or the first and last row, that a reference covers."""
    model, rows = plan.model, target.step.shape.rows
    own: tuple[str, Position] = ("", lambda at: at.row)

    def group(at: At) -> Ints:
        return at.row if user.step.shape.rows == "group" else model.group_of[at.row]

    if mode == "above":
        return [("$", 0), own]
    if mode.startswith("other"):
        return [("$", lambda at: at.other)]
    if mode == "group" and model.grouped and user.step.shape.rows != "one":
        last = model.group_start + model.group_lines - 1
        return [("$", lambda at: model.group_start[group(at)]), ("$", lambda at: last[group(at)])]
    if mode == "group":
        return [("$", 0), ("$", plan.size(target)[0] - 1)]
    if rows == "group" and model.grouped:
        return [own if user.step.shape.rows == "group" else ("$", group)]
    return [("$", 0) if rows in ("one", "group") else own]


def target_columns(plan: Plan, user: Placed, target: Placed, mode: str) -> list[tuple[str, Position]]:
    columns = target.step.shape.columns
    if columns == "one":
        return [("$", 0)]
    if not mode.endswith("row"):
        return [("", lambda at: at.column)]
    if columns == "feature" or (plan.model.layout == "matrix" and not plan.model.grouped):
        return [("$", 0), ("$", plan.size(target)[1] - 1)]
    first = plan.model.pairs.first
    last = first + np.maximum(plan.model.pairs.count, 1) - 1
    return [("$", lambda at: first[at.row]), ("$", lambda at: last[at.row])]
