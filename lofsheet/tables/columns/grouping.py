"""Each row's group, from one or more columns or from parts of a date."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lofsheet.arrays import Array, Ints
from lofsheet.errors import InputError
from lofsheet.tables.columns.carried import group_labels
from lofsheet.tables.columns.dates import PARTS, date_parts, day_numbers
from lofsheet.tables.grid import Body, cell_text, objects, shorten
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


def group_column(body: Body, keys: Sequence[GroupKey], rows: Ints) -> tuple[Column | None, dict[int, str]]:
    """The labels of the given rows, and why any of them has none."""
    if not keys:
        return None, {}
    columns = [_labels(body, key, rows) for key in keys]
    causes: dict[int, str] = {}
    for key, labels in zip(keys, columns, strict=True):
        for i in np.flatnonzero(~labels.astype(bool)).tolist():
            cell = body.columns[key.column][rows[i]]
            fault = "blank" if cell == "" or cell != cell else f'"{shorten(cell_text(cell))}", not a date'
            causes.setdefault(i, f"{body.names[key.column]} is {fault} ({body.place(rows[i], key.column)})")
    name = JOINER.join(body.names[key.column] + (f":{key.part}" if key.part else "") for key in keys)
    if len(keys) == 1:
        return Column(name, columns[0]), causes
    joined = [None if None in parts else JOINER.join(parts) for parts in zip(*columns, strict=True)]
    return Column(name, objects(joined)), causes


def _labels(body: Body, key: GroupKey, rows: Ints) -> Array:
    name, cells = body.names[key.column], body.columns[key.column][rows]
    if key.part is None:
        return group_labels(cells)
    days = day_numbers(name, cells)
    if np.isnan(days).all():
        raise InputError(
            f'The column "{name}" has no dates to take the {key.part} of. Write them as 2024-03-31, or group '
            f"by {name} itself."
        )
    return date_parts(days, key.part)
