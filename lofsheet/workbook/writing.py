"""From a plan to a file: each step's cells, and the rules and charts with their addresses settled."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from lofsheet.arrays import Ints, is_blank
from lofsheet.core.progress import report
from lofsheet.tables.table import SHEETS
from lofsheet.workbook import theme
from lofsheet.workbook.charts import scatter
from lofsheet.workbook.formulas import formula_of, resolve
from lofsheet.workbook.plan import Plan, defined_name
from lofsheet.workbook.sheet import Placed, Sheet
from lofsheet.workbook.versions import FORMAT_PROPERTY, FORMAT_VERSION
from lofsheet.xlsx.addresses import Area
from lofsheet.xlsx.book import Book, CellSource, Options, Page, PlainValues, Worksheet
from lofsheet.xlsx.cells import Cells
from lofsheet.xlsx.names import NameKey
from lofsheet.xlsx.package import write_book

TITLE, FORMAT = "Local Outlier Factor", {FORMAT_PROPERTY: FORMAT_VERSION}


def write_plan(plan: Plan, path: Path) -> None:
    sheets = [worksheet(plan, sheet) for sheet in plan.sheets]
    used = [each.style for each in plan.placed]
    used += [each.style for sheet in plan.sheets for each in sheet.constants]
    styles = theme.cell_styles(used, far_apart=has_long_distances(plan))
    listed = {SHEETS: "/".join(sheet.name for sheet in plan.sheets)}
    write_book(
        Book(TITLE, sheets, styles, plan.names(), {**FORMAT, **plan.properties, **listed}), path, report
    )


def write_pages(
    pages: Sequence[Page], areas: Mapping[str, Area], properties: Mapping[str, str], path: Path
) -> None:
    """A workbook of plain values."""
    sheets = [Worksheet(page, [constant_cells(page, each) for each in page.constants]) for page in pages]
    names: dict[NameKey, Area] = {(None, name): area for name, area in areas.items()}
    write_book(Book(TITLE, sheets, theme.cell_styles(), names, {**FORMAT, **properties}), path, report)


def worksheet(plan: Plan, sheet: Sheet) -> Worksheet:
    sources = [step_cells(plan, placed) for placed in sheet.placed if placed.written_rows != 0]
    sources += [constant_cells(sheet, each) for each in sheet.constants]
    charts = [scatter(plan, chart) for chart in sheet.charts]
    return Worksheet(sheet, sources, [*highlights(plan, sheet)], [*validations(plan, sheet)], charts)


def has_long_distances(plan: Plan) -> bool:
    m = plan.model
    has_distances = "distance" in plan.blocks and m.used.any()
    return bool(has_distances and np.ptp(m.scaled[m.used], axis=0).sum() >= 100_000)


def highlights(plan: Plan, sheet: Sheet) -> Iterator[tuple[Area, str, Options]]:
    for each in sheet.highlights:
        area, last = plan.area(each.placed), plan.area(each.through or each.placed)
        # Google Sheets lets a condition read only its own sheet, so a repeated block reads itself.
        condition = resolve(plan, replace(each.placed, linked=False), each.condition, wide=True).text()
        yield replace(area, width=last.left + last.width - area.left), condition, theme.HIGHLIGHTS[each.style]


def validations(plan: Plan, sheet: Sheet) -> Iterator[tuple[Area, Options]]:
    for each in sheet.validations:
        options = dict(each.options)
        if each.source:
            block = plan.blocks[each.source.name]
            source = defined_name(each.source) if plan.is_named(block) else plan.area(block).address
            options |= {"validate": "list", "source": f"={source}"}
        if "formula" in options:
            options["value"] = "=" + resolve(plan, each.placed, options.pop("formula")).text()
        yield plan.area(each.placed), options


def shows_when_empty(style: str) -> bool:
    return style.startswith(("input", "header"))


def step_cells(plan: Plan, placed: Placed) -> CellSource:
    step, formula, values_at = placed.step, formula_of(plan, placed), plan.values(placed.step)
    keeps_blanks = shows_when_empty(placed.style) or (formula is not None and not plan.is_sparse(step))
    area = plan.area(placed)

    def cells(rows: Ints) -> Cells:
        at = plan.cells(placed, rows)
        values = values_at(at)
        if not keeps_blanks and (blank := is_blank(values)).any():
            at, values = at.where(~blank), values[~blank]
        where = placed.top + at.row, placed.left + at.column
        if formula is None:
            return Cells(*where, values, placed.style)
        if step.spills:
            return Cells(*where, values, placed.style, spill=(area, formula.text()))
        return Cells(*where, values, placed.style, formula.parts(at), formula.array, step.blank)

    return CellSource(replace(area, height=placed.written_rows or area.height), cells, step.spills)


def constant_cells(page: Page, constants: PlainValues) -> CellSource:
    def cells(rows: Ints) -> Cells:
        values = constants.values[rows]
        kept = ~is_blank(values) | shows_when_empty(constants.style)
        row, column = np.nonzero(kept)
        return Cells(constants.top + rows[row], constants.left + column, values[kept], constants.style)

    return CellSource(Area(page.name, constants.top, constants.left, *constants.values.shape), cells)
