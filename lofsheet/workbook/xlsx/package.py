"""Writing a plan to a file: the frame's parts as they are, with each sheet's cells streamed in."""

import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np

from lofsheet.arrays import Ints, is_blank
from lofsheet.core import progress
from lofsheet.workbook.addresses import letter
from lofsheet.workbook.formulas import formula_of
from lofsheet.workbook.plan import Plan
from lofsheet.workbook.sheet import Constants, Placed, Sheet
from lofsheet.workbook.xlsx.cells import Cells, CellWriter
from lofsheet.workbook.xlsx.frame import build_frame

CELLS_AT_A_TIME = 20_000
COMPRESSION_LEVEL = 2
"""Formulas repeat so much that harder packing takes several times as long for little gain."""
ROW_HEIGHT = 15
SHEET_DATA = re.compile(r"<sheetData/>|<sheetData>.*</sheetData>", re.DOTALL)
DIMENSION = re.compile(r'(?<=<dimension ref=")[^"]*')
SHARED_STRINGS = "xl/sharedStrings.xml"


@dataclass(frozen=True)
class Block:
    """A rectangle of a sheet that can give the cells of any of its rows."""

    top: int
    left: int
    height: int
    width: int
    cells: Callable[[Ints], Cells]


def write_plan(plan: Plan, path: Path) -> None:
    frame = build_frame(plan)
    writer = CellWriter(frame.styles)
    blocks = {sheet.name: blocks_of(plan, sheet) for sheet in plan.sheets}
    sheets = {f"xl/worksheets/sheet{number}.xml": sheet for number, sheet in enumerate(plan.sheets, 1)}
    total, done = sum(each.height * each.width for sheet in blocks.values() for each in sheet), 0

    def sheet_xml(sheet: Sheet, empty: str) -> Iterator[str]:
        nonlocal done
        head, tail = SHEET_DATA.split(empty)
        yield DIMENSION.sub(extent(blocks[sheet.name]), head) + "<sheetData>"
        for batch in batches(blocks[sheet.name]):
            yield writer.rows(batch, sheet.heights, None if sheet.wraps else ROW_HEIGHT)
            progress.report(done := done + sum(len(cells.row) for cells in batch), total)
        yield "</sheetData>" + tail

    with (
        zipfile.ZipFile(frame.package) as source,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=COMPRESSION_LEVEL) as target,
    ):
        # The shared strings are known only once every sheet is written.
        for name in sorted(source.namelist(), key=lambda name: name == SHARED_STRINGS):
            text = source.read(name).decode()
            if name in sheets:
                texts: Iterable[str] = sheet_xml(sheets[name], text)
            else:
                texts = writer.shared_strings() if name == SHARED_STRINGS else [text]
            with target.open(name, "w") as part:
                write_overlapped(part, texts)


def write_overlapped(part: IO[bytes], texts: Iterable[str]) -> None:
    """Compress each piece on a second thread while the next is being made."""
    with ThreadPoolExecutor(1) as compressor:
        writing = compressor.submit(int)
        for text in texts:
            data = text.encode()
            writing.result()
            writing = compressor.submit(part.write, data)
        writing.result()


def extent(blocks: list[Block]) -> str:
    return f"A1:{letter(max(b.left + b.width for b in blocks) - 1)}{max(b.top + b.height for b in blocks)}"


def batches(blocks: list[Block]) -> Iterator[list[Cells]]:
    bottom = max(block.top + block.height for block in blocks)
    step = max(1, CELLS_AT_A_TIME * bottom // sum(block.height * block.width for block in blocks))
    for start in range(0, bottom, step):
        spans = [
            (block, max(start - block.top, 0), min(start + step - block.top, block.height))
            for block in blocks
        ]
        yield [block.cells(np.arange(first, stop)) for block, first, stop in spans if first < stop]


def blocks_of(plan: Plan, sheet: Sheet) -> list[Block]:
    return [*(step_block(plan, placed) for placed in sheet.placed), *map(constant_block, sheet.constants)]


def shows_when_empty(style: str) -> bool:
    return style.startswith(("input", "header"))


def step_block(plan: Plan, placed: Placed) -> Block:
    step, formula, values_at = placed.step, formula_of(plan, placed), plan.values(placed.step)
    keeps_blanks = shows_when_empty(placed.style) or (formula is not None and not plan.is_sparse(step))

    def cells(rows: Ints) -> Cells:
        at = plan.cells(placed, rows)
        values = values_at(at)
        if not keeps_blanks and (blank := is_blank(values)).any():
            at, values = at.where(~blank), values[~blank]
        where = placed.top + at.row, placed.left + at.column
        if formula is None:
            return Cells(*where, values, placed.style)
        return Cells(*where, values, placed.style, formula.parts(at), formula.array, step.for_chart)

    height, width = plan.size(placed)
    return Block(placed.top, placed.left, placed.worked or height, width, cells)


def constant_block(constants: Constants) -> Block:
    def cells(rows: Ints) -> Cells:
        values = constants.values[rows]
        kept = ~is_blank(values) | shows_when_empty(constants.style)
        row, column = np.nonzero(kept)
        return Cells(constants.top + rows[row], constants.left + column, values[kept], constants.style)

    return Block(constants.top, constants.left, len(constants.values), len(constants.values.T), cells)
