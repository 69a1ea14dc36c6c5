"""The files of a class: how each says what it is, and reading one that has been out of our hands."""

import re
import zipfile
from codecs import BOM_UTF8
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from lofsheet.arrays import Array
from lofsheet.classroom.assignment import CLASSROOM_FORMAT
from lofsheet.errors import InputError
from lofsheet.tables import limits
from lofsheet.tables.cells import NO_STORED_VALUE
from lofsheet.tables.formats.sheets import read_sheet
from lofsheet.tables.grid import Row
from lofsheet.verification.engines import IronCalc
from lofsheet.workbook.versions import read_names, with_current_names
from lofsheet.xlsx.addresses import Area
from lofsheet.xlsx.names import Names

FORMAT_PROPERTY, KIND_PROPERTY, STAMP_PROPERTY = "lofsheet class format", "lofsheet kind", "lofsheet stamp"
CSV_GRADEBOOK_STARTS = (
    b"student,mark,",
    b"id,name,email,mark,",
    b"Student,ID,SIS User ID,SIS Login ID,Section,LOF",
)
LARGEST_SUBMISSION_BYTES = 30 * 10**6
"""Packed or unpacked. An exercise is a thousandth of it, which leaves room for pasted pictures."""
LARGEST_KEY_BYTES = 200 * 10**6
LARGEST_AREA = 10**6
UNKNOWN_FUNCTION = ("#NAME?", "#N/IMPL!")
"""What the built-in engine gives for a function that it lacks, and that the student's program may have."""
ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
ODS_META = "{urn:oasis:names:tc:opendocument:xmlns:meta:1.0}"
ODS_RANGE = re.compile(r"\$?'?(.+?)'?\.\$([A-Z]+)\$(\d+)(?::.*\.\$([A-Z]+)\$(\d+))?")


class FileKind(StrEnum):
    EXERCISE, KEY, GRADEBOOK, FEEDBACK = "exercise", "key", "gradebook", "feedback"

    @property
    def properties(self) -> dict[str, str]:
        return {FORMAT_PROPERTY: str(CLASSROOM_FORMAT), KIND_PROPERTY: self.value}


def file_kind(path: Path) -> str | None:
    """Which of a class's files this is, if any."""
    if not path.is_file():
        return None
    try:
        return FileKind.GRADEBOOK if is_csv_gradebook(path) else ClassWorkbook(path, LARGEST_KEY_BYTES).kind
    except (InputError, OSError):
        return None


def is_csv_gradebook(path: Path) -> bool:
    """A spreadsheet program that saves it again may put a byte order mark first."""
    if path.suffix.lower() != ".csv":
        return False
    with path.open("rb") as file:
        return file.read(100).removeprefix(BOM_UTF8).startswith(CSV_GRADEBOOK_STARTS)


class ClassWorkbook:
    """A saved .xlsx or .ods file: its properties, and the values in its named ranges."""

    def __init__(self, path: Path, largest: int = LARGEST_SUBMISSION_BYTES) -> None:
        self.path = path
        self._check_size(path.stat().st_size if path.is_file() else 0, largest)
        self._data = limits.read_bytes(path)
        self._format = limits.file_format(self._data, path.name)
        if self._format not in ("xlsx", "ods"):
            raise InputError(
                f"{path.name} is not an .xlsx or .ods workbook. It must be saved as one of those."
            )
        with limits.open_archive(self._data, path.name) as archive:
            self._check_size(sum(part.file_size for part in archive.infolist()), largest)
            self.names = with_current_names(ods_names(archive)) if self._format == "ods" else read_names(path)
        if self.names.properties.get(FORMAT_PROPERTY, "1") not in map(str, range(CLASSROOM_FORMAT + 1)):
            raise InputError(f"{path.name} was written by a later lofsheet. Upgrade lofsheet to read it.")
        self.kind = self.names.properties.get(KIND_PROPERTY)
        self._sheets: dict[str, list[Row]] = {}
        self._engine: IronCalc | None = None

    def _check_size(self, size: int, largest: int) -> None:
        if size > largest:
            raise InputError(
                f"{self.path.name} holds {size / 1e6:,.0f} MB; the limit is {largest / 1e6:,.0f} MB. "
                "It must be saved again without whatever was added."
            )

    def named(self, name: str) -> Array | None:
        area = self.names.find(name)
        return None if area is None else self.read(area)

    def read(self, area: Area) -> Array:
        """The values that were saved, with "" for a blank. Formulas that have none are worked out."""
        if not 0 < area.height * area.width <= LARGEST_AREA:
            raise InputError(
                f"The named ranges of {self.path.name} were changed, so its cells cannot be found."
            )
        cells = np.full((area.height, area.width), "", dtype=object)
        rows = self._rows(area.sheet)[area.top : area.top + area.height]
        for line, whole in zip(cells, rows, strict=False):
            saved = whole[area.left : area.left + area.width]
            line[: len(saved)] = saved
        for row, column in np.argwhere(cells == NO_STORED_VALUE).tolist():
            cells[row, column] = self._recalculated(area.sheet, area.top + row, area.left + column)
        return cells

    def _rows(self, sheet: str) -> list[Row]:
        if sheet not in self._sheets:
            self._sheets[sheet] = read_sheet(self._data, self.path.name, self._format, sheet).rows
        return self._sheets[sheet]

    def _recalculated(self, sheet: str, row: int, column: int) -> object:
        with suppress(InputError):
            self._engine = self._engine or IronCalc(self.path)
            if (value := self._engine.cell(sheet, row, column)) not in UNKNOWN_FUNCTION:
                return "" if value is None else value
        raise InputError(
            f"{self.path.name} has no stored values, and could not be recalculated. Open it and save it again."
        )


def ods_names(archive: zipfile.ZipFile) -> Names:
    """The named ranges and properties that LibreOffice carries over when it saves in its own format."""
    content = ElementTree.parse(archive.open("content.xml")).getroot()
    areas = {}
    for parent in content.iterfind(f".//{ODS_TABLE}named-expressions/.."):
        for named in parent.iterfind(f"{ODS_TABLE}named-expressions/{ODS_TABLE}named-range"):
            if match := ODS_RANGE.fullmatch(named.get(f"{ODS_TABLE}cell-range-address", "")):
                place = parent.get(f"{ODS_TABLE}name"), named.get(f"{ODS_TABLE}name", "")
                areas[place] = Area.between(*match.groups())
    meta = ElementTree.parse(archive.open("meta.xml")).iter(f"{ODS_META}user-defined")
    return Names(areas, {each.get(f"{ODS_META}name", ""): each.text or "" for each in meta})
