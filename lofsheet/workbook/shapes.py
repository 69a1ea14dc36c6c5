"""What a block of cells has its rows and columns for, and which of them a reference covers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from lofsheet.arrays import Bools, Ints


@dataclass(frozen=True)
class Shape:
    """The model says how many of each there are, and a layout's own model may know more kinds.

    `rank` counts down the ranking and `line` down one point's neighbors. `feature` is a column of the data,
    `other` the second point of a pair, and `gap` lies between two values.
    """

    rows: str
    columns: str = "one"

    ONE: ClassVar["Shape"]
    FEATURE: ClassVar["Shape"]
    ACROSS: ClassVar["Shape"]
    GROUP: ClassVar["Shape"]
    GROUP_FEATURE: ClassVar["Shape"]
    POINT: ClassVar["Shape"]
    POINT_FEATURE: ClassVar["Shape"]
    PAIR: ClassVar["Shape"]
    RANK: ClassVar["Shape"]


Shape.ONE, Shape.FEATURE, Shape.ACROSS = Shape("one"), Shape("one", "feature"), Shape("one", "other")
Shape.GROUP, Shape.GROUP_FEATURE = Shape("group"), Shape("group", "feature")
Shape.POINT, Shape.POINT_FEATURE = Shape("point"), Shape("point", "feature")
Shape.PAIR, Shape.RANK = Shape("point", "other"), Shape("rank")


@dataclass(frozen=True)
class Positions:
    """Some cells of a step: 0-based positions in its block, and the other point where there is one."""

    row: Ints
    column: Ints
    other: Ints

    def where(self, keep: Bools | Ints) -> "Positions":
        return Positions(self.row[keep], self.column[keep], self.other[keep])


Position = int | Callable[[Positions], Ints]
"""A row or column within a block: the same for every cell that reads it, or one for each."""
Span = Sequence[tuple[str, Position]]
"""A row or column, or the first and last of several, each with its "$" or ""."""
