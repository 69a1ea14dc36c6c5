"""Tell elapsed times from times of day, and read them as seconds."""

import datetime
import re

import numpy as np

from lofsheet.arrays import Array, Floats

_CLOCK = re.compile(r"(?:(\d{1,6}) days?,? )?(?:(\d{1,9}):)?(\d{1,9}):([0-5]\d(?:[.,]\d+)?)")
_DAY, _EARLY_MORNING = 24 * 3600, 5 * 3600


def seconds(cells: Array) -> Floats:
    """NaN where a cell is not written as a clock shows it. With two parts, it is minutes and seconds."""
    written = cells.tolist()
    known = {cell: _seconds(cell) for cell in set(written)}
    return np.fromiter(map(known.__getitem__, written), dtype=np.float64, count=len(written))


def _seconds(cell: object) -> float:
    if isinstance(cell, datetime.timedelta):
        return cell.total_seconds()
    if not (match := _CLOCK.fullmatch(str(cell))):
        return np.nan
    days, hours, minutes, rest = (float(part.replace(",", ".")) for part in match.groups("0"))
    return days * _DAY + hours * 3600 + minutes * 60 + rest


def are_durations(cells: list[object], *, is_named_so: bool) -> bool:
    """Times of day stay within a day, and either follow each other or fall mostly after five in the morning."""
    values = np.array(list(map(_seconds, cells)))
    values = values[np.isfinite(values)]
    if 2 * len(values) <= len(cells):
        return False
    if is_named_so or any(isinstance(cell, datetime.timedelta) for cell in cells):
        return True
    if all(str(cell).count(":") < 2 for cell in cells):  # As a time of day, it would be hours and minutes.
        values = values * 60
    steps = np.sign(np.diff(values))
    is_in_order = abs(steps.sum()) >= 0.8 * np.abs(steps).sum()
    return bool(values.max() > _DAY or (np.median(values) < _EARLY_MORNING and not is_in_order))
