"""Decide what each column is for: measured, the identifier, the group, or only carried along."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from lofsheet.arrays import Bools
from lofsheet.errors import InputError
from lofsheet.settings import ReadOptions
from lofsheet.tables import identifiers, vocabulary
from lofsheet.tables.cells import NO_STORED_VALUE, kind_of, usual_kind
from lofsheet.tables.grid import Body
from lofsheet.tables.grouping import GroupKey, find_group_keys
from lofsheet.tables.identifiers import Label, Written, label_of
from lofsheet.tables.names import MOST_LISTED, find_columns, find_name
from lofsheet.tables.profile import Profile, sample
from lofsheet.wording import listing

EMPTY = "empty"
_TEXT = "text"
_ID_PREFERENCE = {
    identifiers.IDENTIFIERS: 0,
    identifiers.CODES: 1,
    _TEXT: 2,
    identifiers.LONG_CODES: 2,
    identifiers.COUNTER: 3,
    identifiers.DATES: 3,
    identifiers.SAVED_INDEX: 4,
    identifiers.CATEGORIES: 4,
}


@dataclass(frozen=True)
class Choices:
    """The columns that the options name, by position."""

    columns: list[int]
    exclude: list[int]
    id: int | None
    groups: list[GroupKey]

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


def find_choices(names: list[str], options: ReadOptions) -> Choices:
    """Match the column options with a table's names."""

    def one(name: str | None) -> int | None:
        return None if name is None else find_name(str(name), names, "column")

    columns, exclude = find_columns(options.columns, names), find_columns(options.exclude, names)
    return Choices(columns, exclude, one(options.id), find_group_keys(options.group_by, names))


def assign_roles(body: Body, profiles: list[Profile], is_data: Bools, choices: Choices, name: str) -> Roles:
    """Measure the chosen columns or, if none were chosen, every column of quantities."""
    first = next((j for j, profile in enumerate(profiles) if (profile.filled & is_data).any()), 0)
    found = [profile.numbers.found for profile in profiles if profile.numbers]
    records = int((reduce(np.logical_or, found, np.zeros_like(is_data)) & is_data).sum())
    labels = {j: _label(body, j, profile, is_data, records, j == first) for j, profile in enumerate(profiles)}
    reasons = {j: label.reason for j, label in labels.items() if label}
    grouping: dict[int | None, str] = {key.column: "the group" for key in choices.groups if key.part is None}
    taken = {body.index: "the index", choices.id: "the identifier", **grouping}
    set_aside = {j: reason for j, reason in taken.items() if j is not None and j not in choices.columns}
    set_aside |= dict.fromkeys(choices.exclude, "excluded")
    free = [j for j in choices.columns or labels if j not in set_aside]
    _refuse_uncalculated(body, [j for j in free if reasons.get(j) == NO_STORED_VALUE], name)
    dates = [
        j
        for j in free
        if choices.columns and reasons.get(j) == identifiers.DATES and profiles[j].kind == "date"
    ]
    categories = [j for j in free if choices.columns and reasons.get(j) == _TEXT]
    if choices.columns:
        measured = free
        _refuse_without_numbers(body, profiles, is_data, [j for j in free if j not in dates + categories])
    else:
        doubtful = [j for j in free if (label := labels[j]) and not label.is_certain]
        measured = [j for j in free if j not in reasons] or _last_resort(doubtful, reasons)
    named_id = body.index if choices.id is None else choices.id
    if named_id is None:
        unused = {j: reason for j, reason in reasons.items() if j not in measured and j not in grouping}
        named_id = _best_id(body, profiles, is_data, unused)
    remarks = [
        f'"{body.names[j]}" looks like {reasons[j]}, but was measured because no other column can be.'
        for j in measured
        if not choices.columns and reasons.get(j) in _ID_PREFERENCE and len(profiles) > 1
    ]
    reasons = {j: set_aside.get(j) or reasons.get(j, "not chosen") for j in labels if j not in measured}
    if not measured:
        columns = listing([f"{body.names[j]} ({reason})" for j, reason in reasons.items()], MOST_LISTED)
        raise InputError(
            f"{name} has no numeric column to measure. It has: {columns}. Name the columns to measure with "
            "--columns, or say where the table is with --sheet or --range."
        )
    return Roles(measured, reasons, named_id, remarks, dates, categories)


def _last_resort(doubtful: list[int], reasons: dict[int, str]) -> list[int]:
    """With nothing else to measure, numbers that only look like labels are the measurements."""
    return [j for j in doubtful if reasons[j] != identifiers.SAVED_INDEX] or doubtful


def _label(
    body: Body, column: int, profile: Profile, is_data: Bools, records: int, is_first: bool
) -> Label | None:
    """Why a column is not measured, or None if it is. `records` counts the data rows with any number."""
    filled, numbers = profile.filled & is_data, profile.numbers
    if not filled.any():
        return Label(EMPTY, True)
    found = numbers.found & is_data if numbers else np.zeros_like(is_data)
    rest = sample(body.columns[column], filled & ~found)
    kinds = list(map(kind_of, rest))
    words = (kinds.count("text") + kinds.count("date")) / max(1, len(rest)) * (filled.sum() - found.sum())
    if 2 * rest.count(NO_STORED_VALUE) > len(rest) and 2 * found.sum() < filled.sum():
        return Label(NO_STORED_VALUE, True)
    if words > found.sum():
        if usual_kind(rest) == "date":
            return Label(identifiers.DATES, True)
        return Label("mostly text" if 5 * found.sum() > filled.sum() else _TEXT, True)
    if not numbers or not found.any():
        return Label("no values", True)
    values = numbers.values[is_data & ~np.isnan(numbers.values)]
    if 2 * len(values) < found.sum():
        return Label("mixed units or number formats", True)
    if 2 * len(values) < records:
        return Label("mostly empty", False)
    if column in body.categorical:
        return Label(identifiers.CATEGORIES, False)
    if numbers.unit:
        return None
    is_padded = bool((numbers.padded & is_data).any())
    written = Written(is_padded, numbers.has_plus, numbers.has_cents, bool(body.header))
    return label_of(body.heading(column), values, written, is_first=is_first)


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
        if distinct > (0.9 if reason == identifiers.DATES else 0.5):
            ranks[j] = (distinct <= 0.9, 0 if is_named else _ID_PREFERENCE[reason], j)
    return min(ranks, key=ranks.__getitem__, default=None)


def _refuse_uncalculated(body: Body, columns: list[int], name: str) -> None:
    if columns:
        raise InputError(
            f'The column "{body.names[columns[0]]}" holds formulas whose results are not stored in {name}. '
            "Open the file in a spreadsheet program, recalculate and save it, or leave the column out "
            "with --exclude."
        )


def _refuse_without_numbers(body: Body, profiles: list[Profile], is_data: Bools, columns: list[int]) -> None:
    for j in columns:
        numbers = profiles[j].numbers
        if not numbers or np.isnan(numbers.values[is_data]).all():
            example = "".join(
                f', such as "{cell}"' for cell in sample(body.columns[j], profiles[j].filled & is_data)[:1]
            )
            raise InputError(
                f'The column "{body.names[j]}" has {"other things" if example else "blanks"} in place of '
                f"numbers{example}. Take it out of --columns."
            )
