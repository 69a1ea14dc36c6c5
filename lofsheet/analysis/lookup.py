"""Finding a row by its position, id or line, and then in its group."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from lofsheet.analysis.groups import Group
from lofsheet.errors import InputError
from lofsheet.tables.table import Table
from lofsheet.wording import label, listing

if TYPE_CHECKING:
    from lofsheet.analysis.result import Result


def position_of(table: Table, row: Any) -> int:
    """An integer is a position already. Anything else is an id, or `row:N` for a line of the source."""
    length = len(table.rows)
    if isinstance(row, int | np.integer):
        if not -length <= row < length:
            raise InputError(
                f'There are {length:,} rows, so {row} is no position. For an id, pass text: "{row}".'
            )
        return int(row) % length
    wanted, ids = label(row), [label(value) for value in table.ids.values.tolist()]
    folded = wanted.strip().casefold()
    found = (
        [at for at, name in enumerate(ids) if name == wanted]
        or [at for at, name in enumerate(ids) if name.strip().casefold() == folded]
        or [at for at, line in enumerate(table.rows.tolist()) if folded == f"row:{line}"]
    )
    if not found:
        raise InputError(
            f"No row has the id {wanted!r}. The ids ({table.ids.name}) are {listing(ids, 5)}. "
            f"A line of the source can be named too, as in row:{table.rows[0]}."
        )
    if len(found) > 1:
        lines = [f"row:{line}" for line in table.rows[found]]
        raise InputError(f"{len(found)} rows have the id {wanted!r}. Name one of {listing(lines)}.")
    return found[0]


def locate(result: Result, row: int) -> tuple[Group, int]:
    """A scored row's group, and its position there."""
    if row in result.unscored:
        ids = result.table.ids
        raise InputError(f"{ids.name} {label(ids.values[row])} was not scored: {result.unscored[row]}.")
    group = next(group for group in result.groups if row in group.members)
    return group, int(np.searchsorted(group.members, row))
