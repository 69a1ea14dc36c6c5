"""Decide what each column is for: measured, the identifier, the group, or only carried along."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lofsheet.errors import InputError
from lofsheet.settings import ReadOptions
from lofsheet.tables import vocabulary
from lofsheet.tables.cells import NO_STORED_VALUE
from lofsheet.tables.columns import objections
from lofsheet.tables.columns.debit_credit import FARTHEST_APART, amount_name, find_sides
from lofsheet.tables.columns.grouping import GroupKey, find_group_keys
from lofsheet.tables.columns.measures import (
    Measure,
    measure_category,
    measure_dates,
    measure_numbers,
    measure_sides,
)
from lofsheet.tables.columns.objections import DATES, EMPTY, SAVED_INDEX, SPARSE, TEXT, Objection
from lofsheet.tables.columns.parsed import SECONDS, ParsedColumn
from lofsheet.tables.grid import Body
from lofsheet.tables.names import MOST_LISTED, find_name, split_lists
from lofsheet.tables.table import ColumnNote
from lofsheet.wording import listing

_NOT_CHOSEN = "not chosen"
_ID_PREFERENCE = {
    **{objections.IDENTIFIERS: 0, objections.CODES: 1, TEXT: 2, objections.LONG_CODES: 2},
    **{objections.COUNTER: 3, DATES: 3, SAVED_INDEX: 4, objections.CATEGORIES: 4},
}


@dataclass(frozen=True)
class ColumnOptions:
    """The columns that the options name, by position."""

    columns: list[int]
    sides: dict[int, int]
    """The pairs that --columns names as one amount, as in "Credit - Debit"."""
    exclude: list[int]
    id: int | None
    groups: list[GroupKey]


@dataclass(frozen=True)
class Roles:
    """What becomes of a table's columns."""

    measures: list[Measure]
    id: ParsedColumn | None
    notes: tuple[ColumnNote, ...]
    remarks: list[str]


def column_options(names: list[str], options: ReadOptions) -> ColumnOptions:
    """Match the options with a table's names."""
    amounts = {
        amount_name(names[a], names[b]): (a, b)
        for a in range(len(names))
        for b in range(len(names))[a + 1 :][:FARTHEST_APART]
    }
    chosen = [
        amounts[item] if item in amounts and item not in names else (find_name(item, names, "column"),)
        for item in split_lists(options.columns, [*names, *amounts])
    ]
    return ColumnOptions(
        columns=list(dict.fromkeys(j for each in chosen for j in each)),
        sides={each[0]: each[-1] for each in chosen if len(each) > 1},
        exclude=[find_name(item, names, "column") for item in split_lists(options.exclude, names)],
        id=None if options.id is None else find_name(str(options.id), names, "column"),
        groups=find_group_keys(options.group_by, names),
    )


def assign_roles(
    body: Body, columns: list[ParsedColumn], asked: ColumnOptions, balance: int | None, name: str
) -> Roles:
    """Measure the columns that were asked for or, if none were, every column of quantities."""
    found = objections.find_objections(body, columns)
    if balance is not None:
        found.setdefault(columns[balance], Objection("a running balance"))
    reasons = {column: each.reason for column, each in found.items() if each.strength != "slight"}
    grouping = {key.column: "the group" for key in asked.groups if key.part is None}
    taken = {body.index: "the index", asked.id: "the identifier"} | grouping
    set_aside = {columns[j]: role for j, role in taken.items() if j is not None and j not in asked.columns}
    set_aside |= {columns[j]: "excluded" for j in asked.exclude}
    free = [column for column in [columns[j] for j in asked.columns] or columns if column not in set_aside]
    if uncalculated := [column.name for column in free if reasons.get(column) == NO_STORED_VALUE]:
        raise InputError(
            f'The column "{uncalculated[0]}" holds formulas whose results are not stored in {name}. '
            "Open the file in a spreadsheet program, recalculate and save it, or leave the column out "
            "with --exclude."
        )
    if asked.columns:
        sides = {columns[a]: columns[b] for a, b in asked.sides.items()}
        measured, remarks = [column for column in free if column not in sides.values()], []
    else:
        sides = find_sides([each for each in free if each.heading and reasons.get(each, SPARSE) == SPARSE])
        free = [column for column in free if column not in sides.values()]
        judged = {column: found[column] for column in free if column in found and column not in sides}
        measured = _quantities(free, judged)
        remarks = [
            f"{a.name} and {b.name} were read as the two sides of one amount." for a, b in sides.items()
        ]
        remarks += _doubts(measured, judged) if len(columns) > 1 else []
    if timed := [column.name for column in measured if column.numbers.unit == SECONDS]:
        remarks.append(f"Elapsed time was read in seconds: {listing(timed)}.")
    measures = {column: _measure(column, reasons.get(column), sides.get(column)) for column in measured}
    unused = [column for column in reasons if column not in measures and column.position not in grouping]
    named_id = body.index if asked.id is None else asked.id
    id_column = _best_id(unused, reasons) if named_id is None else columns[named_id]
    reasons |= set_aside | {b: f"part of {amount_name(a.name, b.name)}" for a, b in sides.items()}
    if not measures:
        listed = listing([f"{each.name} ({reasons.get(each, _NOT_CHOSEN)})" for each in columns], MOST_LISTED)
        raise InputError(
            f"{name} has no numeric column to measure. It has: {listed}. Name the columns to measure with "
            "--columns, or say where the table is with --sheet or --range."
        )
    return Roles([*measures.values()], id_column, tuple(_notes(columns, measures, reasons)), remarks)


def _quantities(free: list[ParsedColumn], judged: dict[ParsedColumn, Objection]) -> list[ParsedColumn]:
    """With nothing else to measure, numbers that only look like labels are the measurements."""
    plain = [column for column in free if column not in judged or judged[column].strength == "slight"]
    doubtful = [column for column, objection in judged.items() if objection.strength != "certain"]
    return plain or [column for column in doubtful if judged[column].reason != SAVED_INDEX] or doubtful


def _measure(column: ParsedColumn, reason: str | None, other_side: ParsedColumn | None) -> Measure:
    """Dates and text come here only if --columns names them."""
    if other_side:
        return measure_sides(column, other_side)
    if reason == DATES and column.kind == "date":
        return measure_dates(column)
    return measure_category(column) if reason == TEXT else measure_numbers(column)


def _doubts(measured: list[ParsedColumn], judged: dict[ParsedColumn, Objection]) -> Iterator[str]:
    for column, (reason, strength) in judged.items():
        if column in measured and strength != "slight" and reason != SPARSE:
            yield f'"{column.name}" looks like {reason}, but was measured because no other column can be.'
    if kept := [column.name for column, each in judged.items() if each.strength == "slight"]:
        yield f"Warning: measured, but perhaps codes: {listing(kept)}. If so, use --exclude."
    weak = [column for column, each in judged.items() if each.strength == "weak"]
    if lost := [column.name for column in weak if column not in measured]:
        yield f"Warning: not measured, but perhaps quantities: {listing(lost)}. If so, use --columns."


def _notes(
    columns: list[ParsedColumn], measures: dict[ParsedColumn, Measure], reasons: dict[ParsedColumn, str]
) -> Iterator[ColumnNote]:
    """A note for each column, apart from those with neither a name nor a value."""
    for column in columns:
        if column in measures:
            yield ColumnNote(measures[column].name, True, measures[column].holds)
        elif column.heading or reasons.get(column) != EMPTY:
            yield ColumnNote(column.name, False, reasons.get(column, _NOT_CHOSEN))


def _best_id(columns: list[ParsedColumn], reasons: dict[ParsedColumn, str]) -> ParsedColumn | None:
    """The column that best tells the rows apart, if any does."""
    ranks = {}
    for column in columns:
        if (reason := reasons[column]) not in _ID_PREFERENCE or column.filled.sum() < 0.8 * len(
            column.filled
        ):
            continue
        cells = column.cells[np.flatnonzero(column.filled)[:2000]].tolist()
        preference = 0 if vocabulary.names_identifier(column.heading) else _ID_PREFERENCE[reason]
        distinct = len(set(cells)) / len(cells)
        if distinct > (0.9 if reason == DATES else 0.5):
            ranks[column] = (distinct <= 0.9, preference, column.position)
    return min(ranks, key=ranks.__getitem__, default=None)
