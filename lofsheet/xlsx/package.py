"""Writing a book to a file: the skeleton's parts as they are, with each sheet's cells streamed in."""

import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO

import numpy as np

from lofsheet.xlsx.addresses import letter
from lofsheet.xlsx.book import Book, CellSource, Worksheet
from lofsheet.xlsx.cells import Cells, CellWriter
from lofsheet.xlsx.skeleton import build_skeleton

CELLS_AT_A_TIME, FEWEST_ROWS = 20_000, 16
COMPRESSION = 4
"""Within a tenth of the size that zlib's default gives, and quick enough to keep up with the cells."""
ROW_HEIGHT = 15
SHEET_DATA = re.compile(r"<sheetData/>|<sheetData>.*</sheetData>", re.DOTALL)
DIMENSION = re.compile(r'(?<=<dimension ref=")[^"]*')
SHARED_STRINGS = "xl/sharedStrings.xml"


def write_book(book: Book, path: Path, report: Callable[[int, int], None]) -> None:
    """`report` is told how many cells are done, and how many there are."""
    skeleton, styles = build_skeleton(book)
    writer = CellWriter(styles)
    sheets = {f"xl/worksheets/sheet{number}.xml": sheet for number, sheet in enumerate(book.sheets, 1)}
    total, done = sum(cell_count(sheet.sources) for sheet in book.sheets), 0

    def sheet_xml(sheet: Worksheet, empty: str) -> Iterator[str]:
        nonlocal done
        head, tail = SHEET_DATA.split(empty)
        yield DIMENSION.sub(extent(sheet.sources), head) + "<sheetData>"
        for batch in batches(sheet.sources):
            yield writer.rows(batch, sheet.page.heights, None if sheet.page.wraps else ROW_HEIGHT)
            report(done := done + sum(len(cells.row) for cells in batch), total)
        yield "</sheetData>" + tail

    with (
        zipfile.ZipFile(skeleton) as source,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=COMPRESSION) as target,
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


def cell_count(sources: Sequence[CellSource]) -> int:
    return sum(each.area.height * each.area.width for each in sources)


def extent(sources: Sequence[CellSource]) -> str:
    _, _, bottom, right = np.max([each.area.corners for each in sources], axis=0).tolist()
    return f"A1:{letter(right)}{bottom + 1}"


def batches(sources: Sequence[CellSource]) -> Iterator[list[Cells]]:
    bottom = max(each.area.top + each.area.height for each in sources)
    step = max(FEWEST_ROWS, CELLS_AT_A_TIME * bottom // cell_count(sources))
    for start in range(0, bottom, step):
        spans = [
            (each, max(start - each.area.top, 0), min(start + step - each.area.top, each.area.height))
            for each in sources
        ]
        yield [each.cells(np.arange(first, stop)) for each, first, stop in spans if first < stop]
