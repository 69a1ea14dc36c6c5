"""Dates and categories as numbers, for when --columns names one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lofsheet.arrays import Floats, Ints
from lofsheet.errors import InputError
from lofsheet.tables.columns.carried import group_labels
from lofsheet.tables.columns.dates import day_numbers
from lofsheet.tables.columns.numbers import Numbers
from lofsheet.tables.grid import Body
from lofsheet.tables.table import Level

MOST_LEVELS = 50
BLANK = "(blank)"


@dataclass(frozen=True)
class Encoded:
    """A number for each row of a body: a day number, or a position in `levels`."""

    values: Floats
    levels: tuple[str, ...] = ()


Values = Numbers | Encoded


def encode_dates(body: Body, column: int, rows: Ints) -> Encoded:
    """Days, with NaN where a cell is no date."""
    name, values = body.names[column], np.full(len(body.lines), np.nan)
    values[rows] = day_numbers(name, body.columns[column][rows])
    if np.isnan(values).all():
        raise InputError(
            f'The column "{name}" has no calendar dates that can be read. Write them as 2024-03-31, or take '
            "it out of --columns."
        )
    return Encoded(values)


def encode_category(body: Body, column: int, rows: Ints) -> Encoded:
    """Values in order of first appearance. A blank is a value like any other."""
    labels = [label or BLANK for label in group_labels(body.columns[column][rows]).tolist()]
    position = {label: at for at, label in enumerate(dict.fromkeys(labels))}
    if len(position) > MOST_LEVELS:
        raise InputError(
            f'The column "{body.names[column]}" has {len(position):,} different texts, and a category can have '
            f"up to {MOST_LEVELS}. Take it out of --columns, or use it with --group-by."
        )
    values = np.full(len(body.lines), np.nan)
    values[rows] = [position[label] for label in labels]
    return Encoded(values, tuple(position))


def spread_levels(
    names: Sequence[str], measured: Mapping[int, Values], points: Floats
) -> tuple[tuple[str, ...], Floats, dict[str, Level]]:
    """Give each value of a category a column of 0 and 1, so that no two values are nearer than two others."""
    columns, levels = {}, {}
    for (j, values), column in zip(measured.items(), points.T, strict=True):
        if isinstance(values, Numbers) or not values.levels:
            columns[names[j]] = column
            continue
        for at, value in enumerate(values.levels):
            level = Level(names[j], value)
            columns[level.name], levels[level.name] = (column == at).astype(np.float64), level
    return tuple(columns), np.column_stack(list(columns.values())) if levels else points, levels
