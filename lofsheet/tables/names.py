"""Compare names, and find the column or sheet that a user means."""

import difflib
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from lofsheet.errors import InputError
from lofsheet.wording import listing

MOST_LISTED = 12


def fold(name: str) -> str:
    """The form in which two names are compared: without case or stray spaces."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def find_name(wanted: str, names: Sequence[str], what: str) -> int:
    """The position of `wanted` among `names`. `what` says what they name, such as "column"."""
    if wanted in names:
        return names.index(wanted)
    folded = [fold(name) for name in names]
    if fold(wanted) in folded:
        return folded.index(fold(wanted))
    longer = [name for name in folded if fold(wanted) in name]
    nearest = difflib.get_close_matches(fold(wanted), folded, n=1) or longer
    hint = f' Did you mean "{names[folded.index(nearest[0])]}"?' if nearest else ""
    raise InputError(
        f'There is no {what} named "{wanted}".{hint} Choose from: {listing(names, MOST_LISTED)}.'
    )


def split_lists(typed: Iterable[str], names: Sequence[str]) -> list[str]:
    """What a user typed, one name an item. An item that is none of `names` may be a list with commas."""
    known = {fold(name) for name in names}
    items = []
    for item in map(str, typed):
        parts = [item] if fold(item) in known else [part.strip() for part in item.split(",") if part.strip()]
        items += parts or [item]
    return items


def unique_names(names: Sequence[str], compared_as: Callable[[str], str] = fold) -> list[str]:
    """Names with "(2)", "(3)" and so on after those that repeat."""
    taken, seen, unique = set(map(compared_as, names)), Counter[str](), []
    for name in names:
        key, candidate = compared_as(name), name
        seen[key] += 1
        if seen[key] > 1:
            while compared_as(candidate := f"{name} ({seen[key]})") in taken:
                seen[key] += 1
        unique.append(candidate)
    return unique
