"""What a workbook says about itself: its custom properties, and where its defined names point."""

import zipfile
from dataclasses import dataclass
from xml.etree import ElementTree

from lofsheet.xlsx.addresses import Area

_PROPERTIES = "docProps/custom.xml"


@dataclass(frozen=True)
class Names:
    areas: dict[tuple[str | None, str], Area]
    """By sheet (None for the whole workbook) and name. A name whose cells were deleted is left out."""
    properties: dict[str, str]
    sheets: tuple[str, ...] = ()

    def find(self, name: str, sheet: str | None = None) -> Area | None:
        return self.areas.get((sheet, name))


def names_in(archive: zipfile.ZipFile) -> Names:
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    sheets = {str(index): each.get("name", "") for index, each in enumerate(book.iterfind(".//{*}sheet"))}
    areas = {
        (sheets.get(each.get("localSheetId", "")), each.get("name", "")): area
        for each in book.iterfind(".//{*}definedName")
        if (area := Area.parse(each.text or "")) and area.sheet in sheets.values()
    }
    listed = ElementTree.fromstring(archive.read(_PROPERTIES)) if _PROPERTIES in archive.namelist() else ()
    return Names(
        areas,
        {each.get("name", ""): "".join(each.itertext()).strip() for each in listed},
        (*sheets.values(),),
    )
