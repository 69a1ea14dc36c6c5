"""What an .xlsx file says about its sheets that calamine does not pass on."""

import posixpath
import re
import zipfile
from pathlib import Path
from xml.etree import ElementTree

from lofsheet.xlsx.addresses import column_position
from lofsheet.xlsx.extents import whole_rows

_FORMULA_CELL = re.compile(
    rb'<c r="([A-Z]+)(\d+)"([^<>]*)>\s*<f\b[^<>]*(?:/>|>[^<]*</f>)\s*(?:<v\s*/>|<v>([^<]*)</v>)?\s*</c>'
)
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si\b")
_TEXT_CELL = re.compile(rb"""t=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d+)""")
_LONG_TEXT = 200


def sheet_part(archive: zipfile.ZipFile, sheet: str) -> str:
    """The name of the part that holds a sheet."""
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    attributes = {element.get("name"): element.attrib for element in sheets}[sheet]
    link = {name.rpartition("}")[2]: value for name, value in attributes.items()}["id"]
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = {element.get("Id"): element.attrib["Target"] for element in links}[link]
    path = posixpath.normpath(posixpath.join("/xl", target)).lstrip("/")
    return {part.lower(): part for part in archive.namelist()}[path.lower()]


def long_text_characters(archive: zipfile.ZipFile, sheet: str) -> int:
    """How many characters a sheet's cells repeat from the longer of the workbook's shared texts."""
    part = next((name for name in archive.namelist() if name.lower() == "xl/sharedstrings.xml"), None)
    texts = _SHARED_TEXT.split(archive.read(part))[1:] if part else []
    lengths = {b"%d" % i: len(text) for i, text in enumerate(texts) if len(text) > _LONG_TEXT}
    blocks = whole_rows(archive.open(sheet_part(archive, sheet))) if lengths else []
    return sum(lengths.get(index, 0) for xml in blocks for index in _TEXT_CELL.findall(xml))


def uncalculated_cells(archive: zipfile.ZipFile, sheet: str) -> list[tuple[int, int]]:
    """The 0-based row and column of each formula whose result is not in the file."""
    blocks = (xml for xml in whole_rows(archive.open(sheet_part(archive, sheet))) if b"<f" in xml)
    formulas = [cell for xml in blocks for cell in _FORMULA_CELL.findall(xml)]
    # Some libraries store 0 for every formula, and ask the spreadsheet program to work them out.
    all_zero = all(value == b"0" for *_, value in formulas)
    placeholders = all_zero and b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
    return [
        (int(row) - 1, column_position(letters.decode()))
        for letters, row, attributes, value in formulas
        if placeholders or not (value or b't="str"' in attributes)
    ]


def with_true_blanks(path: Path, copy: Path) -> Path:
    """IronCalc reads an empty cell that is marked as numeric as 0. That mark is the default, so it can go."""
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(copy, "w") as target:
        for name in source.namelist():
            part = source.read(name)
            target.writestr(name, part.replace(b' t="n"', b"") if "worksheets/" in name else part)
    return copy
