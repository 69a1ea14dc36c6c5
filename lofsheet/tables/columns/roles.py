"""Decide what each column is for: measured, the identifier, the group, or only carried along."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, reduce

import numpy as np

from lofsheet.arrays import Bools, Ints
from lofsheet.errors import InputError
from lofsheet.settings import ReadOptions
from lofsheet.tables import vocabulary
from lofsheet.tables.cells import NO_STORED_VALUE, kind_of, usual_kind
from lofsheet.tables.columns import labels, patterns
from lofsheet.tables.columns.grouping import GroupKey, find_group_keys
from lofsheet.tables.columns.labels import Label, Place, label_of
from lofsheet.tables.columns.profile import SECONDS, Profile, sample
from lofsheet.tables.columns.sides import FARTHEST_APART, find_sides, joined_name
from lofsheet.tables.grid import Body
from lofsheet.tables.names import MOST_LISTED, find_columns, find_name, split_lists
from lofsheet.wording import listing

EMPTY = "empty"
_TEXT, _SPARSE = "text", "mostly empty"
_ID_PREFERENCE = {
    **{labels.IDENTIFIERS: 0, labels.CODES: 1, _TEXT: 2, labels.LONG_CODES: 2},
    **{labels.COUNTER: 3, labels.DATES: 3, labels.SAVED_INDEX: 4, labels.CATEGORIES: 4},
}
_MOST_COMPARED = 60


@dataclass(frozen=True)
class Choices:
    """The columns that the options name, by position."""

    columns: list[int]
    exclude: list[int]
    id: int | None
    groups: list[GroupKey]
    sides: dict[int, int]
    """The pairs that --columns names as one amount, as in "Credit - Debit"."""

    @property
    def group(self) -> int | None:
        """The column that is the group just as it stands, if one is."""
        return self.groups[0].column if [key.part for key in self.groups] == [None] else None


@dataclass(frozen=True)
class Roles:
    """Columns by position. `reasons` says why each one that is not measured is not."""

    measured: list[int]
    reasons: dict[int, str]
    id: int | None
    remarks: list[str]
    dates: list[int]
    categories: list[int]
    """The measured columns that hold dates, and those that hold text. Only --columns can choose either."""
    sides: dict[int, int]
    """The measured columns that are one side of an amount, each with the other side."""


def find_choices(names: list[str], options: ReadOptions) -> Choices:
    """Match the column options with a table's names."""

    def one(name: str | None) -> int | None:
        return None if name is None else find_name(str(name), names, "column")

    joined = {
        joined_name(names, a, b): (a, b)
        for a in range(len(names))
        for b in range(len(names))[a + 1 :][:FARTHEST_APART]
    }
    chosen = [
        joined[item] if item in joined and item not in names else (find_name(item, names, "column"),)
        for item in split_lists(options.columns, [*names, *joined])
    ]
    columns = list(dict.fromkeys(j for each in chosen for j in each))
    sides = {each[0]: each[-1] for each in chosen if len(each) > 1}
    exclude = find_columns(options.exclude, names)
    return Choices(columns, exclude, one(options.id), find_group_keys(options.group_by, names), sides)


def assign_roles(
    body: Body, profiles: list[Profile], is_data: Bools, balance: int | None, choices: Choices, name: str
) -> Roles:
    """Measure the chosen columns or, if none were chosen, every column of quantities."""
    found = _labels(body, profiles, is_data)
    if balance is not None and balance not in found:
        found[balance] = Label("a running balance")
    reasons = {j: label.reason for j, label in found.items() if not label.is_measured}
    grouping: dict[int | None, str] = {key.column: "the group" for key in choices.groups if key.part is None}
    taken = {body.index: "the index", choices.id: "the identifier", **grouping}
    set_aside = {j: reason for j, reason in taken.items() if j is not None and j not in choices.columns}
    set_aside |= dict.fromkeys(choices.exclude, "excluded")
    free = [j for j in choices.columns or range(len(profiles)) if j not in set_aside]
    _refuse_uncalculated(body, [j for j in free if reasons.get(j) == NO_STORED_VALUE], name)
    dates, categories, remarks, sides = [], [], [], choices.sides
    if choices.columns:
        measured = [j for j in free if j not in sides.values()]
        dates = [j for j in measured if reasons.get(j) == labels.DATES and profiles[j].kind == "date"]
        categories = [j for j in measured if reasons.get(j) == _TEXT]
    else:
        named = [j for j in free if body.heading(j) and reasons.get(j, _SPARSE) == _SPARSE]
        sides = find_sides(
            {j: n.values for j in named if (n := profiles[j].numbers)}, np.flatnonzero(is_data)
        )
        judged = {j: found[j] for j in free if j in found and j not in [*sides, *sides.values()]}
        measured = [j for j in free if j not in sides.values() and (j not in judged or judged[j].is_measured)]
        # With nothing else to measure, numbers that only look like labels are the measurements.
        doubtful = [j for j, label in judged.items() if not label.is_certain]
        measured = measured or [j for j in doubtful if reasons[j] != labels.SAVED_INDEX] or doubtful
        remarks = list(_remarks(body, measured, judged if len(profiles) > 1 else {}, sides))
    if timed := [body.names[j] for j in measured if (n := profiles[j].numbers) and n.unit == SECONDS]:
        remarks.append(f"Elapsed time was read in seconds: {listing(timed)}.")
    named_id = body.index if choices.id is None else choices.id
    if named_id is None:
        unused = {j: reason for j, reason in reasons.items() if j not in measured and j not in grouping}
        named_id = _best_id(body, profiles, is_data, unused)
    set_aside |= {b: f"part of {joined_name(body.names, a, b)}" for a, b in sides.items()}
    reasons = {
        j: set_aside.get(j) or reasons.get(j, "not chosen") for j in range(len(profiles)) if j not in measured
    }
    if not measured:
        columns = listing([f"{body.names[j]} ({reason})" for j, reason in reasons.items()], MOST_LISTED)
        raise InputError(
            f"{name} has no numeric column to measure. It has: {columns}. Name the columns to measure with "
            "--columns, or say where the table is with --sheet or --range."
        )
    return Roles(measured, reasons, named_id, remarks, dates, categories, sides)


def _remarks(
    body: Body, measured: list[int], judged: dict[int, Label], sides: dict[int, int]
) -> Iterator[str]:
    for a, b in sides.items():
        yield f"{body.names[a]} and {body.names[b]} were read as the two sides of one amount."
    for j, label in judged.items():
        if j in measured and not label.is_measured and label.reason != _SPARSE:
            yield f'"{body.names[j]}" looks like {label.reason}, but was measured because no other column can be.'
    if kept := [body.names[j] for j, label in judged.items() if label.is_measured]:
        yield f"Warning: measured, but perhaps codes: {listing(kept)}. If so, use --exclude."
    if lost := [body.names[j] for j, label in judged.items() if label.is_weak and j not in measured]:
        yield f"Warning: not measured, but perhaps quantities: {listing(lost)}. If so, use --columns."


def _labels(body: Body, profiles: list[Profile], is_data: Bools) -> dict[int, Label]:
    """Why each column that is no measurement is none."""
    rows = np.flatnonzero(is_data)
    first = next((j for j, profile in enumerate(profiles) if (profile.filled & is_data).any()), 0)
    numbered = [profile.numbers.found for profile in profiles if profile.numbers]
    records = int((reduce(np.logical_or, numbered, np.zeros_like(is_data)) & is_data).sum())

    @cache
    def groups(column: int) -> Ints:
        known: dict[object, int] = {}
        cells = body.columns[column][rows[: patterns.TOP_ROWS]].tolist()
        return np.array([known.setdefault(cell, len(known)) for cell in cells])

    found = {}
    for j, profile in enumerate(profiles):
        label, name = _without_numbers(body, j, profile, is_data), body.heading(j)
        numbers, is_array = profile.numbers, body.left is None and not body.header
        if not label and numbers and not numbers.unit and not is_array:
            nearby = (k for k in range(len(profiles))[:_MOST_COMPARED] if k != j < _MOST_COMPARED)
            others = ((body.names[k], profiles[k].kind == "text", groups(k)) for k in nearby)
            is_coordinate = name.lower() == "x" and chr(ord(name) + 1) in body.names
            is_saved_index = bool(body.header) and j == first and not name
            label = label_of(numbers, rows, Place(name, j == first, is_saved_index, is_coordinate, others))
        if (
            (not label or label.is_measured)
            and numbers
            and 2 * np.isfinite(numbers.values[rows]).sum() < records
        ):
            label = Label(_SPARSE)
        if label:
            found[j] = label
    return found


def _without_numbers(body: Body, column: int, profile: Profile, is_data: Bools) -> Label | None:
    """What a column holds, unless it is numbers."""
    filled, numbers = profile.filled & is_data, profile.numbers
    if not filled.any():
        return Label(EMPTY, True)
    found = numbers.found & is_data if numbers else np.zeros_like(is_data)
    rest = sample(body.columns[column], filled & ~found)
    kinds = list(map(kind_of, rest))
    words = (len(kinds) - kinds.count("missing")) / max(1, len(rest)) * (filled.sum() - found.sum())
    if 2 * rest.count(NO_STORED_VALUE) > len(rest) and 2 * found.sum() < filled.sum():
        return Label(NO_STORED_VALUE, True)
    if words > found.sum():
        if usual_kind(rest) == "date":
            return Label(labels.DATES, True)
        return Label("mostly text" if 5 * found.sum() > filled.sum() else _TEXT, True)
    if not numbers or not found.any():
        return Label("no values", True)
    if 2 * np.isfinite(numbers.values[is_data]).sum() < found.sum():
        return Label("mixed units or number formats", True)
    return Label(labels.CATEGORIES) if column in body.categorical else None


def _best_id(body: Body, profiles: list[Profile], is_data: Bools, reasons: dict[int, str]) -> int | None:
    """The column that best tells the rows apart, if any does."""
    ranks = {}
    for j, reason in reasons.items():
        filled = profiles[j].filled & is_data
        if reason not in _ID_PREFERENCE or filled.sum() < 0.8 * is_data.sum():
            continue
        cells = body.columns[j][np.flatnonzero(filled)[:2000]].tolist()
        is_named = vocabulary.names_identifier(body.heading(j))
        distinct = len(set(cells)) / len(cells)
        if distinct > (0.9 if reason == labels.DATES else 0.5):
            ranks[j] = (distinct <= 0.9, 0 if is_named else _ID_PREFERENCE[reason], j)
    return min(ranks, key=ranks.__getitem__, default=None)


def _refuse_uncalculated(body: Body, columns: list[int], name: str) -> None:
    if columns:
        raise InputError(
            f'The column "{body.names[columns[0]]}" holds formulas whose results are not stored in {name}. '
            "Open the file in a spreadsheet program, recalculate and save it, or leave the column out "
            "with --exclude."
        )
