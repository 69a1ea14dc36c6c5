"""A sheet as a description: which step sits where, and how it looks. Rows and columns count from 0."""

from dataclasses import dataclass, field
from typing import Any

from lofsheet.arrays import Floats
from lofsheet.workbook.step import AnyStep, Step
from lofsheet.xlsx.addresses import Area
from lofsheet.xlsx.book import Page

FIRST_ROW = 3
"""Under the title, its sentence and the status."""


@dataclass(frozen=True)
class Placed:
    """A step's block of cells."""

    step: AnyStep
    sheet: str
    top: int
    left: int
    style: str
    height: int = 0
    """Only this many rows. With 0, all of them."""
    linked: bool = False
    """Whether it only repeats a step that is worked out on another sheet."""
    written_rows: int | None = None
    """Write only this many rows. The rest still belong to the block, and are the reader's to fill in."""


@dataclass(frozen=True)
class Highlight:
    """A conditional format. The condition is written like a step's formula."""

    placed: Placed
    condition: str
    style: str
    through: Placed | None = None
    """A later block of the same table, to highlight as far as."""


@dataclass(frozen=True)
class Validation:
    placed: Placed
    options: dict[str, Any]
    source: AnyStep | None = None
    """The step that holds a drop-down's entries."""


@dataclass(frozen=True)
class Series:
    name: str
    x: AnyStep
    y: AnyStep
    style: str


@dataclass(frozen=True, eq=False)
class StoredSeries:
    """Points that no formula follows, in two columns of plain values."""

    name: str
    area: Area
    """The first of the columns."""
    x: Floats
    y: Floats
    style: str


@dataclass(frozen=True)
class LabelledPoint:
    """One point of a chart, as a series of its own, which any spreadsheet program can label from a cell."""

    label: AnyStep
    row: int
    x: tuple[AnyStep, int]
    """A step, and a column of its block."""
    y: tuple[AnyStep, int]


@dataclass(frozen=True)
class Chart:
    """A scatter chart. An axis title may be a one-cell step, and None hides the axis."""

    row: int
    column: int
    title: str
    series: tuple[Series | StoredSeries | LabelledPoint, ...]
    x_title: str | AnyStep
    y_title: str | AnyStep | None
    height: int = 280
    below: int = 0
    """How many pixels under its cell the chart starts."""
    x_options: dict[str, Any] = field(default_factory=dict)
    y_options: dict[str, Any] = field(default_factory=dict)

    @property
    def steps(self) -> list[AnyStep]:
        """Those that its whole series and its titles read."""
        plotted = [step for each in self.series if isinstance(each, Series) for step in (each.x, each.y)]
        return [*plotted, *(title for title in (self.x_title, self.y_title) if isinstance(title, Step))]


@dataclass
class Sheet(Page):
    placed: list[Placed] = field(default_factory=list)
    highlights: list[Highlight] = field(default_factory=list)
    validations: list[Validation] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
    elastic: bool = False
    """Whether its lists may have gained or lost rows since it was written, and still be right."""

    def place(
        self, step: AnyStep, top: int, left: int, *, linked: bool = False, style: str = "", height: int = 0
    ) -> Placed:
        # A result is bold only where it is worked out.
        style = style or (step.style.removesuffix("_result") if linked else step.style)
        self.placed.append(Placed(step, self.name, top, left, style, height, linked))
        return self.placed[-1]

    def name_cells(self, step: AnyStep, top: int, left: int) -> None:
        """Make `step` another name for cells that something else writes."""
        self.placed.append(Placed(step, self.name, top, left, step.style, written_rows=0))

    def highlight(self, placed: Placed, condition: str, style: str, through: Placed | None = None) -> None:
        self.highlights.append(Highlight(placed, condition, style, through))

    def validate(self, step: AnyStep, options: dict[str, Any], source: AnyStep | None = None) -> None:
        self.validations.append(Validation(self.block(step), options, source))

    def block(self, step: AnyStep) -> Placed:
        return next(placed for placed in self.placed if placed.step.name == step.name)
