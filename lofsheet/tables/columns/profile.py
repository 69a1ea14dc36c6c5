"""A first look at every column of a body, before its data rows are told from its totals and notes."""

import re
from dataclasses import dataclass

import numpy as np

from lofsheet.arrays import Array, Bools
from lofsheet.tables import vocabulary
from lofsheet.tables.cells import Kind, kind_of, usual_kind
from lofsheet.tables.columns import durations
from lofsheet.tables.columns.numbers import ColumnScan, Numbers, shared_mark
from lofsheet.tables.grid import Body, cell_text, is_filled
from lofsheet.tables.spelling import Mark
from lofsheet.xlsx.number_formats import unit_of

SECONDS = "seconds"
_SAMPLE, _MOST_CHOICES = 200, 24
_WORTH_PARSING = 0.15


@dataclass(frozen=True)
class Profile:
    """One column over all the rows of a body."""

    filled: Bools
    kind: Kind
    """What most of a sample of its cells hold."""
    numbers: Numbers | None
    """None if it is plainly not a column of numbers."""


def sample(cells: Array, among: Bools, size: int = _SAMPLE) -> list[object]:
    """Some of the chosen cells, from all over a column and in their order."""
    rows = np.flatnonzero(among)
    # An even step could keep in time with a pattern in the rows. Multiples of the golden ratio cannot.
    spread = (np.arange(size) * 0.6180339887 % 1 * len(rows)).astype(np.intp)
    return list(cells[rows if len(rows) <= size else rows[np.sort(spread)]].tolist())


def _mark_elsewhere(body: Body, scans: dict[int, ColumnScan], kinds: list[Kind]) -> Mark | None:
    """The decimal mark that the numeric columns show, if any column is in need of it."""
    if not any(scan.undecided for scan in scans.values()):
        return None
    witnesses = [*scans.items(), *enumerate(map(ColumnScan, body.first_cells))]
    return shared_mark([scan for j, scan in witnesses if kinds[j] == "number"])


def profile_columns(body: Body, decimal: Mark | None, forced: list[int]) -> list[Profile]:
    """Each column's profile. The `forced` ones are parsed as numbers whatever they look like."""
    filled = [is_filled(column) for column in body.columns]
    samples = [
        sample(column, among, _SAMPLE if column.dtype == object else 1)
        for column, among in zip(body.columns, filled, strict=True)
    ]
    kinds = list(map(usual_kind, samples))
    scans = {
        j: ColumnScan(body.columns[j], unit_of(body.formats.get((body.left or 0) + j, "")))
        for j, cells in enumerate(samples)
        if j in forced
        or kinds[j] == "number"
        or list(map(kind_of, cells)).count("number") > _WORTH_PARSING * len(cells)
    }
    lists = [j for j in scans if j not in forced and _are_choices(samples[j], body.separator)]
    if decimal != "comma" and not any(scan.votes["comma"] for j, scan in scans.items() if j not in lists):
        for j in lists:
            kinds[j] = "text"
            del scans[j]
    elsewhere, profiles = _mark_elsewhere(body, scans, kinds), []
    for j, kind in enumerate(kinds):
        is_named_so = j in forced or vocabulary.names_measurement(body.heading(j))
        if kind == "date" and durations.are_durations(samples[j], is_named_so=is_named_so):
            profiles.append(
                Profile(filled[j], "number", Numbers.of(durations.seconds(body.columns[j]), SECONDS))
            )
        else:
            numbers = scans.pop(j).numbers(decimal, elsewhere, body.separator) if j in scans else None
            profiles.append(Profile(filled[j], kind, numbers))
    return profiles


def _are_choices(cells: list[object], separator: str | None) -> bool:
    """Whether cells such as "1,3" list a survey's answers: small numbers, each in rising order."""
    texts = [text for text in map(cell_text, cells) if text[:1].isdigit()]
    if not all(re.fullmatch(r"[1-9]\d?(,[1-9]\d?)*", text) for text in texts):
        return False
    lists = [list(map(int, text.split(","))) for text in texts if "," in text]
    if not lists or any(each != sorted(set(each)) or each[-1] > _MOST_CHOICES for each in lists):
        return False
    are_halves = {each[-1] for each in lists} == {5}
    return max(map(len, lists)) > 2 or (
        separator in (",", "\t", None) and len(lists) < len(texts) and not are_halves
    )
