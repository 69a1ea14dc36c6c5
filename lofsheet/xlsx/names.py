"""What a workbook says about itself: its custom properties, and its defined names, of cells and of LAMBDAs."""

import re
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, replace
from xml.etree import ElementTree

from lofsheet.xlsx.addresses import Area

NameKey = tuple[str | None, str]
"""The sheet that a name belongs to, or None for the whole workbook, and the name."""
_PROPERTIES = "docProps/custom.xml"
NEWER_FUNCTIONS = ("BYCOL", "BYROW", "CHOOSECOLS", "LAMBDA", "LET", "MUNIT", "REDUCE", "SEQUENCE", "XMATCH")
_TOKEN = re.compile(r'"[^"]*"|\s+|[A-Za-z_]\w*')


@dataclass(frozen=True)
class Names:
    areas: dict[NameKey, Area]
    """A name whose cells were deleted is left out."""
    properties: dict[str, str]
    sheets: tuple[str, ...] = ()

    def find(self, name: str, sheet: str | None = None) -> Area | None:
        return self.areas.get((sheet, name))

    def with_areas(self, areas: Mapping[str, Area]) -> "Names":
        """With more names for the whole workbook, or with other cells for them."""
        return replace(self, areas=self.areas | {(None, name): area for name, area in areas.items()})


def names_in(archive: zipfile.ZipFile) -> Names:
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    sheets = {str(index): each.get("name", "") for index, each in enumerate(book.iterfind(".//{*}sheet"))}
    areas = {
        (sheets.get(each.get("localSheetId", "")), each.get("name", "")): area
        for each in book.iterfind(".//{*}definedName")
        if (area := Area.parse(each.text or "")) and area.sheet in sheets.values()
    }
    listed = ElementTree.fromstring(archive.read(_PROPERTIES)) if _PROPERTIES in archive.namelist() else ()
    properties = {each.get("name", ""): "".join(each.itertext()).strip() for each in listed}
    return Names(areas, properties, tuple(sheets.values()))


def as_stored(formula: str) -> str:
    """A LAMBDA as a file spells it, with the prefixes that Excel hides on newer functions and on parameters.

    `formula` is as it is typed, with its functions in capitals and its parameters in lower case.
    """

    def spelled(match: re.Match[str]) -> str:
        token = match[0]
        if token in NEWER_FUNCTIONS:
            return f"_xlfn.{token}"
        return f"_xlpm.{token}" if token[0].islower() else token.strip()

    return _TOKEN.sub(spelled, formula)
