"""The description of one step: its name, caption, formula and values, with no address in it.

A formula names other steps in braces, and the layout turns each name into an address:

    {x}            x for this point, column or pair
    {x:row}        this point's whole row of x
    {x:group}      x for every point of this point's group
    {x:above}      x from the first line down to this one
    {x:other}      x for the other point of this pair
    {x:other_row}  the other point's whole row of x
    {x:all}        all of x, by its defined name
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from enum import Enum
from typing import TYPE_CHECKING, Any, Literal

from lofsheet.arrays import Bools, Ints

if TYPE_CHECKING:
    from lofsheet.workbook.model import Model

Rows = Literal["one", "group", "point", "rank", "line"]
"""What a step has a row for: `rank` counts down the ranking, and `line` down one point's neighbors."""
Columns = Literal["one", "feature", "other"]
"""What a step has a column for: `feature` is a column of the data, and `other` the second point of a pair."""


class Shape(Enum):
    ONE = ("one", "one")
    FEATURE = ("one", "feature")
    ACROSS = ("one", "other")
    GROUP = ("group", "one")
    GROUP_FEATURE = ("group", "feature")
    POINT = ("point", "one")
    POINT_FEATURE = ("point", "feature")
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

    def where(self, keep: Bools) -> At:
        return At(self.row[keep], self.column[keep], self.other[keep])


@dataclass(frozen=True)
class Choice:
    """A formula that depends on a setting.

    Where the layout fixes the setting, only that option is written, and a missing option means a stored value.
    Where the user can change it, the options become nested IFs, with the last as the final else.
    """

    setting: str
    options: Mapping[str, str | Choice]


@dataclass(frozen=True, eq=False)
class Step:
    name: str
    title: str
    shape: Shape
    formula: str | Choice | None
    values: Callable[[Model], Any] | None
    """The true values from NumPy: an array of the step's shape, or a function of `At` where that would be huge.
    NaN, None and "" are blank. A step without values is *given*: an input, or something that Python stored."""
    _: KW_ONLY
    caption: str = ""
    needs: tuple[str, ...] = ()
    """Steps that are blank where there is nothing to compute, such as on a spare row. This one then is too."""
    array: bool | frozenset[str] = False
    """Whether Excel needs it stored as an array formula: always, never, or only under these options."""
    style: str = "number"
    width: float = 13
    for_chart: bool = False
    """A chart plots a blank as 0 but skips #N/A, so that is this step's blank."""
    slack: Callable[[Model], Any] | None = None
    """Absolute rounding error to allow, for values that can be noise around zero. Shaped like `values`."""


def given(
    name: str, title: str, shape: Shape, style: str = "text", width: float = 13, caption: str = ""
) -> Step:
    return Step(name, title, shape, None, None, style=style, width=width, caption=caption)


def live_only(formula: str | Choice) -> Choice:
    """A formula in the `matrix` layout, and a stored value in the larger ones."""
    return Choice("layout", {"matrix": formula})
