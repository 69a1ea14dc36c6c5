"""A page of the lesson: tables whose points are labelled by their values, and under them every formula in print."""

import re
from dataclasses import dataclass, field
from typing import Any

from lofsheet.workbook.formulas import formula_of
from lofsheet.workbook.layouts.lesson.model import LessonModel, LessonStep
from lofsheet.workbook.plan import Plan, defined_name
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.sheet import Placed, Sheet
from lofsheet.workbook.sheets import compose
from lofsheet.workbook.step import AnyStep, across
from lofsheet.workbook.steps import labels, lof

LABEL_WIDTH, VALUE_WIDTH, CELL_WIDTH, COLUMN_WIDTH, PROSE_WIDTH = 12, 9, 10, 15, 100
STRIP_ROW = 3
FORMULAS = "The formulas: type each in the first cell of its range, and fill the rest"
COPIES = "Copied from other cells"
NAMES = "Names that the formulas use. Select the cells, and type the name in the box left of the formula bar."
READ_BY_NAME = ("points", "k", "threshold", "tie_allowance", "floor", "pick")
NO_VALUE = "\N{EN DASH}"
NAME = labels.LABEL.written("{ids}")


def coordinate(column: int, scaled: bool) -> LessonStep:
    """One column of the points, to label them with and to measure between."""
    return LessonStep(
        f"coordinate_{column}",
        "Value",
        Shape.POINT,
        f"{{{'scaled' if scaled else 'points'}:{column}}}",
        lambda m: (m.textbook if scaled else m.points)[:, column],
        style="signed_soft" if scaled else "header_soft",
        slack=lof.noise,
    )


@dataclass
class LessonPage:
    """A point is on the same row and in the same column of every page's first table."""

    m: LessonModel
    sheet: Sheet
    title: str
    caption: str
    remark: str = ""
    """A paragraph for under the tables."""
    scaled_labels: bool = False
    prose_width: int = PROSE_WIDTH
    words: dict[Placed, str] = field(default_factory=dict)
    """What each formula does. One that has no words only copies cells."""
    bottom: int = 0
    """The last row in use."""

    @property
    def top(self) -> int:
        """The row of the first table's headings."""
        return STRIP_ROW + 1 + max(1, len(self.m.shown_columns))

    @property
    def left(self) -> int:
        """The first column after the labels."""
        return 1 + len(self.m.shown_columns)

    @property
    def label_steps(self) -> list[tuple[str, AnyStep]]:
        names, after = labels.column_names(self.m), ", scaled" * self.scaled_labels
        values = [(names[at] + after, coordinate(at, self.scaled_labels)) for at in self.m.shown_columns]
        return [("Point", NAME), *values]

    @property
    def brief_label(self) -> AnyStep:
        """Enough to tell the points apart in a second table."""
        return self.label_steps[-1 if self.m.width == 1 else 0][1]

    def put(self, step: AnyStep, row: int, column: int, words: str = "", **look: Any) -> Placed:
        """`look` is as for `Sheet.place`."""
        placed = self.sheet.place(step, row, column, **look)
        if words:
            self.words[placed] = words
        self.bottom = max(self.bottom, row + self.m.row_count(step.shape.rows) - 1)
        return placed

    def line(self, step: AnyStep, row: int, words: str = "", column: int = 1, style: str = "text") -> Placed:
        """A step with its title at the left edge."""
        self.sheet.write(row, 0, step.title, style)
        return self.put(step, row, column, words)

    def labels_down(self, who: str = "p", first: int = 0) -> None:
        width = max(LABEL_WIDTH, compose.label_width(self.m))
        compose.heading(self.sheet, self.top, first, f"Point {who}", width, "label")
        self.put(NAME, self.top + 1, first, style="label_soft")
        for column, (title, step) in enumerate(self.label_steps[1:], first + 1):
            width = compose.fitting_width(title.split(), VALUE_WIDTH)
            compose.heading(self.sheet, self.top, column, title, width, step.style)
            self.put(step, self.top + 1, column)

    def labels_across(self) -> None:
        steps = self.label_steps
        for row, (title, step) in enumerate(steps, self.top + 1 - len(steps)):
            if row < self.top:
                self.sheet.write(row, self.left - 1, "Point o" if step is NAME else title, "strip_title")
            self.put(across(step, title, "header_soft" if step is NAME else None), row, self.left)

    def matrix(self, step: AnyStep, words: str) -> Placed:
        """Every point against every other, as the first table."""
        self.labels_down()
        self.labels_across()
        self.sheet.widen(self.left, max(CELL_WIDTH, min(compose.label_width(self.m) - 1, 16)), self.m.length)
        self.sheet.frozen = (self.top + 1, self.left) if self.m.length > 12 else (0, 0)
        return self.put(step, self.top + 1, self.left, words)

    def column(self, step: AnyStep, left: int, words: str = "", *, linked: bool = False) -> Placed:
        """One more column of the first table."""
        compose.heading(self.sheet, self.top, left, step.title, COLUMN_WIDTH, "number")
        return self.put(step, self.top + 1, left, words, linked=linked)

    def strip(self, step: AnyStep, row: int, words: str = "", style: str = "") -> Placed:
        self.sheet.write(row, self.left - 1, step.title, "strip_title")
        return self.put(step, row, self.left, words, style=style)

    def section(self, heading: str, style: str = "heading") -> int:
        """Start something under what is there. Returns its first row."""
        self.bottom += 2
        self.sheet.write(self.bottom, 0, heading, style)
        self.sheet.heights[self.bottom] = 18
        return self.bottom + 1

    def second_header(self, row: int) -> None:
        self.sheet.widen(self.left, CELL_WIDTH, self.m.length)
        self.strip(across(self.brief_label, "Point o"), row, style="header_soft")

    def second_table(
        self, heading: str, step: AnyStep, words: str = "", strip: AnyStep | None = None, **look: Any
    ) -> Placed:
        """Another block of pairs, in the same columns as the first."""
        row = self.section(heading)
        if strip:
            self.strip(strip, row)
            row += 1
        self.second_header(row)
        self.put(self.brief_label, row + 1, self.left - 1, style="header_soft")
        return self.put(step, row + 1, self.left, words, **look)

    def finish(self, plan: Plan) -> None:
        """Add the prose. The formulas are printed from the plan, so they cannot differ from the cells'."""
        compose.entitle(self.sheet, self.title, self.caption, self.prose_width)
        if self.remark:
            self.bottom += 2
            compose.say(self.sheet, self.bottom, self.remark, "conclusion", self.prose_width)
        self.section(FORMULAS)
        for placed, words in self.words.items():
            self.print_line(plan, placed, "label_bold")
            compose.say(self.sheet, self.bottom, words, "instruction", self.prose_width, 1)
            self.bottom += 1
            self.sheet.write(self.bottom, 1, as_typed(plan, placed), "formula")
        rest = [each for each in self.sheet.placed if each not in self.words and each.style != "status"]
        copies = {each: as_typed(plan, each) for each in rest if plan.template(each)}
        named = [each for each in self.sheet.placed if each.step.name in READ_BY_NAME and not each.linked]
        for heading, lines in (COPIES, copies), (NAMES, {each: defined_name(each.step) for each in named}):
            if lines:
                self.section(heading, "note")
            for placed, text in lines.items():
                self.print_line(plan, placed, "note")
                self.sheet.write(self.bottom, 1, text, "formula_aside")

    def print_line(self, plan: Plan, placed: Placed, style: str) -> None:
        self.bottom += 1
        self.sheet.write(self.bottom, 0, plan.area(placed).local(), style)


def as_typed(plan: Plan, placed: Placed) -> str:
    formula = formula_of(plan, placed)
    assert formula is not None
    # Filling to the right cannot walk down a column.
    if re.search(":other(_row)?}", str(plan.template(placed))):
        return f"={formula.text()} then ={formula.text(0, 1)} and so on"
    return f"={formula.text()}"
