"""What the reader hands on. It needs NumPy alone, so a table can be made without loading the reader."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from lofsheet.arrays import Array, Floats, Ints


@dataclass(frozen=True)
class Source:
    """Where a table came from. `name` is a file's name without its folder."""

    name: str
    sha256: str | None = None
    sheet: str | None = None


@dataclass(frozen=True)
class Column:
    """A column that is kept but not measured: one text, number, date or None for each data row."""

    name: str
    values: Array


@dataclass(frozen=True)
class ColumnNote:
    """What became of one column of the source, such as ("Date", False, "dates")."""

    name: str
    measured: bool
    reason: str


@dataclass(frozen=True)
class RowNote:
    """A run of source rows that are not data, such as (11, 11, "total", "Total | $5,946.50")."""

    first: int
    last: int
    reason: str
    text: str = ""


@dataclass(frozen=True)
class Table:
    """The n data rows of a source, in source order, with d measured columns."""

    source: Source
    rows: Ints
    """(n,) The 1-based line or sheet row of each data row; for a frame, its 1-based position."""
    ids: Column
    """The user's own identifiers; failing those, a frame's index or a file's row numbers."""
    measured: tuple[str, ...]
    """(d,) Unique names of the measured columns."""
    points: Floats
    """(n, d) Finite numbers, with NaN in a gap."""
    groups: Column | None = None
    """Each row's group as text, or None where the cell is blank."""
    others: tuple[Column, ...] = ()
    """Every other column that holds anything, in source order."""
    gaps: Mapping[int, str] = field(default_factory=dict)
    """Why a row cannot be scored, by position in `rows`, such as "x is blank (B4)"."""
    filled: Mapping[int, str] = field(default_factory=dict)
    """What was filled with a median, by position in `rows`."""
    column_notes: tuple[ColumnNote, ...] = ()
    row_notes: tuple[RowNote, ...] = ()
    remarks: tuple[str, ...] = ()
    """Whole sentences on anything else that was decided, such as which sheet was read."""
