"""What the reader hands on. It needs NumPy alone, so a table can be made without loading the reader."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from lofsheet.arrays import Array, Bools, Floats, Ints
from lofsheet.settings import Missing

FILLED, AS_WRITTEN = "Filled in: ", "As written: "
SOURCE_ROW, WHY, COPIES = "Source row", "Why", "Identical rows in the source"
"""The headings that a workbook puts beside the user's own, and that reading it back must know."""
REVIEWED = " (review)"
"""After the heading of a column that came from a report's Findings."""
ASKED = "lofsheet asked "
"""Before the name of a document property that says what a setting was asked to be."""
SHEETS = "lofsheet sheets"
"""The document property that lists the sheets that were written, with a slash between, which no name can hold."""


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
    number_format: str = ""
    """In a spreadsheet's notation, or "" for none."""


@dataclass(frozen=True)
class SavedSettings:
    """What a lofsheet workbook says about how to score its table."""

    settings: Mapping[str, str] = field(default_factory=dict)
    """As they would be typed, by the names of `Settings`."""
    reference: tuple[str, str] | None = None
    """The sheet and range that hold the table it was scored against."""
    layout: str = "auto"
    """As it was asked for."""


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
class Level:
    """One value of a category, measured as a column that is 1 where a row has it and 0 elsewhere."""

    category: str
    value: str

    @property
    def name(self) -> str:
        return f"{self.category} = {self.value}"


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
    """(n, d) Finite numbers, with NaN in a gap that has not been filled."""
    groups: Column | None = None
    """Each row's group as text, or None where a cell is blank. Several columns' labels are joined."""
    others: tuple[Column, ...] = ()
    """Every other column that holds anything, in source order."""
    gaps: Mapping[int, str] = field(default_factory=dict)
    """Why a row cannot be scored, by position in `rows`, such as "x is blank (B4)"."""
    filled: Mapping[int, str] = field(default_factory=dict)
    """The gaps of the rows that are scored all the same, by position. Scoring adds what filled them."""
    column_notes: tuple[ColumnNote, ...] = ()
    row_notes: tuple[RowNote, ...] = ()
    remarks: tuple[str, ...] = ()
    """Whole sentences on anything else that was decided, such as which sheet was read."""
    missing: Missing = "skip"
    """How gaps are to be filled."""
    filled_cells: Bools | None = None
    """(n, d) Which of `points` were filled in; None if none was."""
    dates: frozenset[str] = frozenset()
    """The measured columns that hold dates, as a spreadsheet's day numbers."""
    levels: Mapping[str, Level] = field(default_factory=dict)
    """The measured columns that stand for one value of a category, by name."""
    written: tuple[Column, ...] = ()
    """Every column of a file or frame that holds anything, in its order."""
    saved: SavedSettings = field(default_factory=SavedSettings)

    def source_of(self, measured: str) -> str:
        """The name of the user's column that a measured one came from."""
        return self.levels[measured].category if measured in self.levels else measured

    @property
    def columns(self) -> tuple[Column, ...]:
        """The user's own columns, measured or not."""
        return self.written or tuple(Column(*each) for each in zip(self.measured, self.points.T, strict=True))

    def category_columns(self) -> dict[str, list[int]]:
        """For each measured category, the positions of its values in `measured`."""
        columns: dict[str, list[int]] = {}
        for at, name in enumerate(self.measured):
            if name in self.levels:
                columns.setdefault(self.levels[name].category, []).append(at)
        return columns
