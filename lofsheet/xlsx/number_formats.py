"""The number formats of a sheet's cells, and the units that they show."""

import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from xml.etree import ElementTree

from lofsheet.xlsx.addresses import column_position
from lofsheet.xlsx.extents import whole_rows
from lofsheet.xlsx.parts import sheet_part

BUILT_IN = "built-in "
"""Before the number of a format that follows the reader's locale, such as the short date."""
_STYLED_VALUE = re.compile(
    rb"""<(?:\w+:)?c\b(?=[^<>]*\br="([A-Z]+)(\d+))(?=[^<>]*\bs="(\d+)")"""
    rb"""(?![^<>]*\bt="(?:s|str|inlineStr)")[^<>]*[^/]>"""
)
# After _ or *, a character only pads.
_SHOWN_TEXT = re.compile(r'[_*].|"([^"]*)"|\[\$([^\]-]*)|([%$£€¥])|\\([^\s()-])')
_ENOUGH_BYTES = 2**18
_GENERAL, _TEXT = "0", "49"


def style_formats(archive: zipfile.ZipFile) -> dict[bytes, str]:
    """The number format of each of a workbook's cell styles, with "" for General and for text."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    codes = {_GENERAL: "", _TEXT: ""}
    for each in styles.iterfind("{*}numFmts/{*}numFmt"):
        code = each.get("formatCode", "")
        codes.setdefault(each.get("numFmtId", ""), "" if code.lower() == "general" else code)
    numbers = [each.get("numFmtId", _GENERAL) for each in styles.iterfind("{*}cellXfs/{*}xf")]
    return {b"%d" % style: codes.get(number, BUILT_IN + number) for style, number in enumerate(numbers)}


def column_formats(archive: zipfile.ZipFile, sheet: str) -> dict[int, str]:
    """The commonest format among each column's first numbers and dates, by position."""
    formats = style_formats(archive)
    votes: dict[bytes, Counter[str]] = defaultdict(Counter)
    with archive.open(sheet_part(archive, sheet)) as xml:
        for letters, _, style in _STYLED_VALUE.findall(xml.read(_ENOUGH_BYTES)):
            votes[letters][formats.get(style, "")] += 1
    return {column_position(letters.decode()): each.most_common(1)[0][0] for letters, each in votes.items()}


def xlsx_cell_formats(
    archive: zipfile.ZipFile, sheet: str, formats: dict[bytes, str]
) -> Iterator[tuple[int, int, str]]:
    """The row, column and number format of each number that has a style, given the `style_formats`."""
    position = cache(column_position)
    for xml in whole_rows(archive.open(sheet_part(archive, sheet))):
        for letters, row, style in _STYLED_VALUE.findall(xml):
            yield int(row) - 1, position(letters.decode()), formats.get(style, "")


def unit_of(number_format: str) -> str:
    """The unit that a number format shows, or ""."""
    shown = _SHOWN_TEXT.findall(number_format.partition(";")[0])
    return "%" if number_format in (f"{BUILT_IN}9", f"{BUILT_IN}10") else "".join(map("".join, shown)).strip()


def as_option(number_format: str) -> str | int:
    """As XlsxWriter takes it."""
    number = number_format.removeprefix(BUILT_IN)
    return int(number) if number != number_format and number.isdigit() else number_format
