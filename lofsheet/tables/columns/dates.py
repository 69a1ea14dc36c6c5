"""Dates as a spreadsheet's day numbers, with their weekdays, months and years, and elapsed times as seconds."""

import datetime
import re
from collections.abc import Callable

import numpy as np

from lofsheet.arrays import Array, Floats
from lofsheet.errors import InputError
from lofsheet.tables.grid import objects
from lofsheet.wording import DAY_ZERO

# Spelled out, since the standard library's names follow the machine's language.
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
PARTS: dict[str, Callable[[datetime.datetime], str]] = {
    "weekday": lambda date: _WEEKDAYS[date.weekday()],
    "month": lambda date: _MONTHS[date.month - 1],
    "year": lambda date: str(date.year),
}

_TIME = re.compile(r"[t ,]+(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)?")
_MONTH_NAME = re.compile("|".join(rf"(?<![a-z])({month[:3].lower()})" for month in _MONTHS))
_CLOCK = re.compile(r"(?:(\d{1,6}) days?,? )?(?:(\d{1,9}):)?(\d{1,9}):([0-5]\d(?:[.,]\d+)?)")
_DAY, _EARLY_MORNING = 24 * 3600, 5 * 3600


def day_numbers(name: str, cells: Array) -> Floats:
    """Each cell's days since `DAY_ZERO`, with the time as a fraction; NaN where it is no date.

    Whether the day or the month comes first is settled for the whole column, by which reads more cells.
    """
    written = cells.tolist()
    distinct = list(dict.fromkeys(written))
    days = np.array([_day_number(cell, day_first=True) for cell in distinct])
    if any(isinstance(cell, str) and not cell[:4].isdigit() for cell in distinct):
        other = np.array([_day_number(cell, day_first=False) for cell in distinct])
        unread, other_unread = np.isnan(days).sum(), np.isnan(other).sum()
        if unread == other_unread and (differ := np.flatnonzero(np.abs(days - other) > 0)).size:
            raise InputError(
                f'{name} has dates such as "{distinct[differ[0]]}", and none says whether the day or the '
                "month comes first. Write them as 2024-03-31."
            )
        days = other if other_unread < unread else days
    number = dict(zip(distinct, days.tolist(), strict=True))
    return np.array([number.get(cell, np.nan) for cell in written], dtype=np.float64)


def date_parts(days: Floats, part: str) -> Array:
    """Each day's weekday, month or year as text, or None."""
    distinct, which = np.unique(np.floor(days), return_inverse=True)
    parts = [
        PARTS[part](DAY_ZERO + datetime.timedelta(day)) if day == day else None for day in distinct.tolist()
    ]
    return objects(parts)[which]


def _day_number(cell: object, *, day_first: bool) -> float:
    try:
        if isinstance(cell, str):
            cell = _parse(cell.lower(), day_first)
        if isinstance(cell, datetime.datetime):
            return (cell.replace(tzinfo=None) - DAY_ZERO).total_seconds() / _DAY
    except (ValueError, OverflowError):
        return np.nan
    return cell.toordinal() - DAY_ZERO.toordinal() if isinstance(cell, datetime.date) else np.nan


def _parse(text: str, day_first: bool) -> datetime.datetime:
    time = _TIME.search(text)
    date = text[: time.start()] if time else text
    numbers = re.findall(r"\d+", date)
    month = _MONTH_NAME.search(date)
    if numbers and len(numbers[0]) == 4:
        year, *rest = numbers
        day_first = False
    else:
        *rest, year = numbers
    if month:
        fields = [str(month.lastindex), *(rest or ["1"])]
    elif re.search(r"[qw]\d|:", date) or (len(rest) == 1 and len(year) < 4):
        raise ValueError("a quarter, a week, a time of day, or a day without its year")
    else:
        fields = [*rest, "1"] if len(rest) == 1 else rest[::-1] if day_first else rest
    month_number, day = map(int, fields)
    century = 0 if len(year) > 2 else 2000 if int(year) < 69 else 1900
    midnight = datetime.datetime(century + int(year), month_number, day)
    if not time:
        return midnight
    hour = int(time[1]) % 12 + 12 * (time[4] == "pm") if time[4] else int(time[1])
    return midnight + datetime.timedelta(hours=hour, minutes=int(time[2]), seconds=float(time[3] or 0))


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
