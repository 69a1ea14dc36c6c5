"""Every column as its owner would want it back: the cells, in the source's order, with their number format."""

from collections.abc import Mapping, Sequence

import numpy as np

from lofsheet.arrays import Floats, Ints
from lofsheet.tables.columns.profile import SECONDS, Profile
from lofsheet.tables.grid import Body
from lofsheet.tables.spelling import spelling_of
from lofsheet.tables.table import Column


def is_money(unit: str) -> bool:
    spelling = spelling_of(f"9 {unit}")
    return spelling is not None and spelling.is_money


def number_format(body: Body, profile: Profile, column: int) -> str:
    """The sheet's own, or one that shows the unit and the cents that a text file spelled out."""
    if (
        (known := body.formats.get((body.left or 0) + column))
        or not profile.numbers
        or profile.kind != "number"
    ):
        return known or ""
    unit, digits = profile.numbers.unit, "#,##0.00" if profile.numbers.has_cents else "General"
    if unit in ("", "%", SECONDS):
        return "0.0#%" if unit == "%" else digits.removeprefix("General")
    return f'"{unit}"#,##0.00' if is_money(unit) else f'{digits}" {unit}"'


def written_columns(
    body: Body,
    profiles: Sequence[Profile],
    rows: Ints,
    measured: Mapping[str, Floats],
    carried: Sequence[Column],
    joined: Mapping[int, str],
) -> tuple[Column, ...]:
    """A measured column keeps whatever stood in its gaps. An amount that was `joined` precedes its two sides."""
    values, columns = {column.name: column.values for column in carried}, []
    for position, (name, profile) in enumerate(zip(body.names, profiles, strict=True)):
        if position in joined:
            amounts = measured[joined[position]]
            if np.isnan(amounts).any():
                amounts = np.where(np.isnan(amounts), np.array(None), amounts)
            columns.append(Column(joined[position], amounts, number_format(body, profile, position)))
        cells = values.get(name, measured.get(name))
        if cells is None:
            continue
        if name not in values and (gaps := np.isnan(cells)).any():
            written = np.where(profile.filled[rows], body.columns[position][rows], np.array(None))
            cells = np.where(gaps, written, cells.astype(object))
        is_seconds = name in measured and profile.numbers and profile.numbers.unit == SECONDS
        shown = f'General" {SECONDS}"' if is_seconds else number_format(body, profile, position)
        columns.append(Column(name, cells, shown))
    return tuple(columns)
