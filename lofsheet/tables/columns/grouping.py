"""Each row's group, from one or more columns or from parts of a date."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lofsheet.arrays import Array
from lofsheet.errors import InputError
from lofsheet.tables.columns.dates import PARTS, date_parts, day_numbers
from lofsheet.tables.columns.parsed import ParsedColumn
from lofsheet.tables.grid import cell_text, is_filled, objects, shorten
from lofsheet.tables.names import find_name, fold, split_lists
from lofsheet.tables.table import Column
from lofsheet.wording import listing

JOINER = " / "


class GroupKey(NamedTuple):
    """A column by position, and which part of its dates counts, if not the whole cell."""

    column: int
    part: str | None


def find_group_keys(typed: str | Sequence[str] | None, names: Sequence[str]) -> list[GroupKey]:
    """What a user means by "Kind", "Kind,Region" or "Date:weekday"."""
    if typed is None:
        return []
    items = typed if isinstance(typed, tuple | list) else [str(typed)]
    known = {fold(name) for name in names}
    keys = []
    for item in split_lists(items, [*names, *(f"{name}:{part}" for name in names for part in PARTS)]):
        name, _, part = item.rpartition(":")
        if fold(item) in known or not (fold(part) in PARTS or fold(name) in known):
            keys.append(GroupKey(find_name(item, names, "column"), None))
        elif fold(part) in PARTS:
            keys.append(GroupKey(find_name(name, names, "column"), fold(part)))
        else:
            choices = listing([f"{name}:{part}" for part in PARTS])
            raise InputError(f'"{part}" is no part of a date to group by. Choose from: {choices}.')
    return list(dict.fromkeys(keys))


def group_parts(name: str, columns: Sequence[str]) -> tuple[str, ...]:
    """What --group-by was given, from the name of the groups that it made."""
    return (name,) if name in columns else tuple(name.split(JOINER))


def group_column(columns: list[ParsedColumn], keys: list[GroupKey]) -> tuple[Column | None, dict[int, str]]:
    """Each row's group, and why any row has none."""
    if not keys:
        return None, {}
    names, labels = [], []
    causes: dict[int, str] = {}
    for position, part in keys:
        column = columns[position]
        names.append(f"{column.name}:{part}" if part else column.name)
        labels.append(_date_labels(column, part) if part else group_labels(column.cells))
        for i in np.flatnonzero(~labels[-1].astype(bool)).tolist():
            fault = f'"{shorten(cell_text(column.cells[i]))}", not a date' if column.filled[i] else "blank"
            causes.setdefault(i, f"{column.name} is {fault} ({column.address(i)})")
    if len(keys) == 1:
        return Column(names[0], labels[0]), causes
    joined = [None if None in parts else JOINER.join(parts) for parts in zip(*labels, strict=True)]
    return Column(JOINER.join(names), objects(joined)), causes


def group_labels(cells: Array) -> Array:
    """Each row's group as text, or None. Labels that differ in case or spaces take the first spelling."""
    filled = is_filled(cells)
    written = cells[filled].tolist()
    spellings: dict[str, str] = {}
    label = {}
    for cell in dict.fromkeys(written):
        text = " ".join(cell_text(cell).split())
        label[cell] = spellings.setdefault(fold(text), text)
    labels = np.full(len(cells), None)
    labels[filled] = objects(list(map(label.__getitem__, written)))
    return labels


def _date_labels(column: ParsedColumn, part: str) -> Array:
    days = day_numbers(column.name, column.cells)
    if np.isnan(days).all():
        raise InputError(
            f'The column "{column.name}" has no dates to take the {part} of. Write them as 2024-03-31, or group '
            f"by {column.name} itself."
        )
    return date_parts(days, part)
