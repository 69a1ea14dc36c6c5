"""What a block of cells has its rows and columns for."""

from dataclasses import dataclass
from enum import Enum
from typing import Literal

from lofsheet.arrays import Bools, Ints

Rows = Literal["one", "group", "point", "rank", "line"]
"""`rank` counts down the ranking, and `line` down one point's neighbors."""
Columns = Literal["one", "feature", "other", "gap"]
"""`feature` is a column of the data, `other` the second point of a pair, and `gap` lies between two values."""


class Shape(Enum):
    ONE = ("one", "one")
    FEATURE = ("one", "feature")
    ACROSS = ("one", "other")
    GAP = ("one", "gap")
    GROUP = ("group", "one")
    GROUP_FEATURE = ("group", "feature")
    POINT = ("point", "one")
    POINT_FEATURE = ("point", "feature")
    POINT_GAP = ("point", "gap")
    PAIR = ("point", "other")
    RANK = ("rank", "one")
    LINE = ("line", "one")
    LINE_FEATURE = ("line", "feature")

    def __init__(self, rows: Rows, columns: Columns) -> None:
        self.rows = rows
        self.columns = columns


@dataclass(frozen=True)
class At:
    """Some cells of a step: 0-based positions in its block, and the other point where there is one."""

    row: Ints
    column: Ints
    other: Ints

    def where(self, keep: Bools) -> "At":
        return At(self.row[keep], self.column[keep], self.other[keep])
