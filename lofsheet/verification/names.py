"""What a workbook says about itself: its format, and where its named blocks now are."""

import re
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

from lofsheet.errors import InputError
from lofsheet.tables.limits import check_workbook_file
from lofsheet.verification.engines import Area, open_read_only
from lofsheet.workbook.plan import FORMAT_PROPERTY, FORMAT_VERSION

_BLOCK = re.compile(r"'?(.+?)'?!(\$[A-Z]{1,3}\$\d+(?::\$[A-Z]{1,3}\$\d+)?)")


@dataclass(frozen=True)
class Names:
    areas: dict[tuple[str | None, str], Area]
    """By sheet (None for the whole workbook) and name. A name whose cells were deleted is left out."""
    properties: dict[str, str]

    def find(self, name: str, sheet: str | None = None) -> Area | None:
        return self.areas.get((sheet, name))


def read_names(path: Path) -> Names:
    from openpyxl.utils.cell import range_boundaries

    check_workbook_file(path)
    try:
        book = open_read_only(path)
    except (KeyError, ValueError, TypeError, SyntaxError, OSError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(
            f"{path.name} is damaged ({error}). Save it again as .xlsx, or use another copy."
        ) from error
    properties = {str(each.name): str(each.value) for each in book.custom_doc_props}
    if properties.get(FORMAT_PROPERTY, "1").removesuffix(".0") not in map(str, range(1, FORMAT_VERSION + 1)):
        raise InputError(f"{path.name} was written by a later lofsheet. Upgrade lofsheet to read it.")
    scopes = {None: book.defined_names} | {sheet.title: sheet.defined_names for sheet in book.worksheets}
    areas = {}
    for scope, names in scopes.items():
        for name, defined in names.items():
            block = _BLOCK.fullmatch(defined.value or "")
            if block and (sheet := block[1].replace("''", "'")) in book.sheetnames:
                left, top, right, bottom = (edge or 0 for edge in range_boundaries(block[2]))
                areas[scope, name] = Area(sheet, top - 1, left - 1, bottom - top + 1, right - left + 1)
    return Names(areas, properties)
