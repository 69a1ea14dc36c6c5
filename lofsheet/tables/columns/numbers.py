"""Turn a column of cells into numbers, under one decimal mark and one unit for the whole column."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from lofsheet.arrays import Array, Bools, Floats, Ints
from lofsheet.tables.cells import is_number_type
from lofsheet.tables.spelling import (
    Mark,
    Spelling,
    is_money,
    known_unit,
    plain_characters,
    shape_of,
    spelling_of,
)

LARGEST_EXACT = 1e15
"""Whole numbers below this keep every digit, as floats and in a spreadsheet."""

_TO_PYTHON: dict[Mark, dict[int, int | None]] = {
    "point": str.maketrans("", "", ",' "),
    "comma": str.maketrans(",", ".", ".' "),
}


class _Batch(NamedTuple):
    """The cells of a column that have one shape."""

    spelling: Spelling
    rows: list[int]
    digits: list[str]


@dataclass(frozen=True)
class Numbers:
    """A column as numbers."""

    values: Floats
    """NaN where a cell is not a finite number in the column's own convention."""
    found: Bools
    """The cells that are a number in any convention."""
    padded: Bools
    """The cells that are numbers written with leading zeros."""
    doubtful: Bools
    """The cells, such as 1.234, whose value hangs on a decimal mark that nothing settles."""
    misfits: Bools
    """The cells that spell a number in another unit than the column's, or with the other decimal mark."""
    unit: str = ""
    mark: Mark = "point"
    has_plus: bool = False
    """Whether every number is written with a plus sign, as phone numbers are."""
    has_cents: bool = False
    """Whether most numbers are written with two decimals, as no code is."""

    @classmethod
    def of(cls, values: Floats, unit: str = "") -> "Numbers":
        """Numbers that were worked out, not spelled."""
        nowhere = np.zeros(len(values), dtype=bool)
        return cls(values, ~np.isnan(values), nowhere, nowhere, nowhere, unit)

    def take(self, rows: Bools | slice) -> "Numbers":
        arrays: dict[str, Any] = {name: each[rows] for name, each in vars(self).items() if np.ndim(each)}
        return replace(self, **arrays)


class ColumnScan:
    """The spellings in one column, gathered before its decimal mark is chosen."""

    def __init__(self, cells: Array, shown_unit: str = "") -> None:
        self.shown_unit = known_unit(shown_unit)
        self.stored, texts = _split_stored(cells)
        self.batches = _batches(cells, texts)
        self.votes: Counter[Mark] = Counter()
        """How many cells can be read with only the one mark, or only the other."""
        self.undecided: list[_Batch] = []
        for batch in self.batches:
            if mark := _proven_mark(batch):
                self.votes[mark] += len(batch.rows)
            elif batch.spelling.has_mark:
                self.undecided.append(batch)

    @property
    def is_bare(self) -> bool:
        """Whether the column's numbers have no unit, brackets or grouped digits to take off."""
        return all(batch.spelling.is_bare for batch in self.batches)

    @property
    def own_mark(self) -> Mark | None:
        """The decimal mark that the most cells prove."""
        return max(self.votes, key=self.votes.__getitem__, default=None)

    def numbers(self, chosen: Mark | None, elsewhere: Mark | None, separator: str | None) -> Numbers:
        """The numbers, given the user's choice of mark and the mark that the other columns show."""
        # The user's choice settles doubt. It does not overrule a column that can be read only one way.
        certain = self.own_mark if len(self.votes) == 1 and not self.undecided else None
        settled = certain or chosen or self.own_mark or elsewhere or self._customary_mark(separator)
        mark, unit = settled or "point", self._usual_unit()
        values = self.stored.copy() if self.batches else self.stored
        found = ~np.isnan(values)
        padded, doubtful, misfits = np.zeros((3, len(values)), dtype=bool)
        for spelling, rows, digits in self.batches:
            found[rows] = True
            if len(digits[0]) > 1 and digits[0][:2].isdigit():
                padded[rows] = [text[0] == "0" for text in digits]
            if mark in spelling.marks and self._has_unit(spelling, unit):
                values[rows] = _convert(digits, spelling, mark)
            else:
                misfits[rows] = True
        if np.isinf(values).any():
            values = np.where(np.isinf(values), np.nan, values)
        if not settled:
            doubtful[[row for batch in self.undecided for row in batch.rows]] = True
        has_plus = {batch.spelling.has_plus for batch in self.batches} == {True}
        cents = sum(len(batch.rows) for batch in self.batches if batch.spelling.has_cents)
        has_cents = 2 * cents > int(found.sum())
        return Numbers(values, found, padded, doubtful, misfits, unit, mark, has_plus, has_cents)

    def _customary_mark(self, separator: str | None) -> Mark | None:
        """The mark that this kind of file has by custom, if the cells such as 1.234 fit it."""
        if separator == ",":
            return "point"
        written = {"point" if "." in batch.digits[0] else "comma" for batch in self.undecided}
        if written == {"comma"} and any(batch.spelling.unit in ("$", "\xa3") for batch in self.undecided):
            return "point"
        # Grouping leaves numbers under 1,000 without a mark. Three fixed decimals do not.
        if len(self.undecided) < len(self.batches):
            return None
        if written == {"point"} and separator in ("", " "):
            return "point"
        return "comma" if written == {"comma"} and separator == ";" else None

    def _usual_unit(self) -> str:
        units: Counter[str] = Counter()
        for batch in self.batches:
            units[batch.spelling.unit] += len(batch.rows)
        if self.shown_unit and any(units) and np.isfinite(self.stored).any():
            return self.shown_unit  # Text must match the unit that the sheet's format gives its numbers.
        if any(batch.spelling.is_money for batch in self.batches):
            del units[""]
        else:
            units[""] += int(np.isfinite(self.stored).sum())
        return units.most_common(1)[0][0]

    @staticmethod
    def _has_unit(spelling: Spelling, unit: str) -> bool:
        """A currency may be left off. Any other unit may not: 950 beside 1.2M is not 950M."""
        if spelling.unit or spelling.has_footnote or not unit:  # 50 p among pounds is not £50.
            return spelling.unit == unit
        return is_money(unit)


def _split_stored(cells: Array) -> tuple[Floats, Ints]:
    """The cells that are stored as numbers, with NaN for the rest, and the positions of the text."""
    if cells.dtype != object:
        return cells.astype(np.float64, copy=False), np.empty(0, dtype=np.intp)
    stored = np.full(len(cells), np.nan)
    types = list(map(type, cells))
    roles = {kind: 1 if is_number_type(kind) else 2 if issubclass(kind, str) else 0 for kind in set(types)}
    role = np.fromiter(map(roles.__getitem__, types), dtype=np.int8, count=len(types))
    stored[role == 1] = cells[role == 1]
    return stored, np.flatnonzero(role == 2)


def _batches(cells: Array, rows: Ints) -> list[_Batch]:
    if not len(rows):
        return []
    # Joined, the whole column is translated in one call. No source lets a NUL into a cell.
    joined = plain_characters("\0".join(cells[rows].tolist()))
    texts, by_shape = joined.split("\0"), defaultdict(list)
    for i, shape in enumerate(shape_of(joined).split("\0")):
        by_shape[shape].append(i)
    return [
        _Batch(spelling, rows[members].tolist(), [texts[i][spelling.digits] for i in members])
        for shape, members in by_shape.items()
        if (spelling := spelling_of(shape))
    ]


def _proven_mark(batch: _Batch) -> Mark | None:
    if len(batch.spelling.marks) == 1:
        return next(iter(batch.spelling.marks))
    # No grouped number starts with a zero, so 0.125 has a decimal point.
    if batch.spelling.has_mark and any(text[0] == "0" for text in batch.digits):
        return "point" if "." in batch.digits[0] else "comma"
    return None


def _convert(digits: list[str], spelling: Spelling, mark: Mark) -> Floats:
    texts = "\0".join(digits).translate(_TO_PYTHON[mark]).split("\0")
    if spelling.unit == "%":  # Dividing by 100 would round twice.
        texts = [
            f"{head}e{int(power or 0) - 2}" for head, _, power in (t.lower().partition("e") for t in texts)
        ]
    values = np.fromiter(map(float, texts), dtype=np.float64, count=len(texts))
    return -values if spelling.negative else values
