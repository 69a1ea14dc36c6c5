"""Numbers, counts and lists as they read in a sentence."""

import datetime
import math
import re
from collections.abc import Sequence

INFINITE = "infinite"
DAY_ZERO = datetime.datetime(1899, 12, 30)
"""Where a spreadsheet's day numbers start."""
CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def plain(text: str) -> str:
    """Text from a file must not be able to move the cursor or recolor the terminal."""
    return CONTROL.sub(" ", text)


def amount(value: float, digits: int = 15) -> str:
    """A user's own number, with grouped thousands and no needless zeros: 4,800 or 0.25."""
    return INFINITE if math.isinf(value) else f"{value + 0.0:,.{digits}g}"


def measure(value: float) -> str:
    """A computed number, to the precision that a reader can check by hand."""
    return amount(value, 6)


def day_text(day: float) -> str:
    """A day number as a date, with its time if it has one."""
    return label(DAY_ZERO + datetime.timedelta(seconds=round(day * 86400)))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listing(items: Sequence[str], most: int = 8) -> str:
    """`a, b and c`, cut short after `most` items."""
    if len(items) > most:
        return f"{', '.join(items[:most])} and {len(items) - most:,} more"
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def k_text(ks: range) -> str:
    return str(ks[0]) if len(ks) == 1 else f"{ks[0]} to {ks[-1]}" + f" in steps of {ks.step}" * (ks.step != 1)


def label(value: object) -> str:
    """A cell as its owner would type it: 417 rather than 417.0, and a date without its midnight."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float):
        return f"{value:.15g}"
    return value if isinstance(value, str) else str(value).removesuffix(" 00:00:00")
