"""The number format that each column of a sheet has."""

import re
import zipfile
from collections import Counter, defaultdict
from xml.etree import ElementTree

from lofsheet.xlsx.addresses import column_position
from lofsheet.xlsx.parts import sheet_part

BUILT_IN = "built-in "
"""Before the number of a format that follows the reader's locale, such as the short date."""
_STYLED_VALUE = re.compile(
    rb"""<(?:\w+:)?c\b(?=[^<>]*\br="([A-Z]+)\d)(?=[^<>]*\bs="(\d+)")(?![^<>]*\bt="(?:s|str|inlineStr)")[^<>]*[^/]>"""
)
_ENOUGH_BYTES = 2**18
_GENERAL, _TEXT = "0", "49"


def column_formats(archive: zipfile.ZipFile, sheet: str) -> dict[int, str]:
    """The commonest format among each column's first numbers and dates, by position, unless that is General."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    codes = {
        each.get("numFmtId"): each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    numbers = [each.get("numFmtId", _GENERAL) for each in styles.iterfind("{*}cellXfs/{*}xf")]
    votes: dict[int, Counter[str]] = defaultdict(Counter)
    with archive.open(sheet_part(archive, sheet)) as xml:
        for letters, style in _STYLED_VALUE.findall(xml.read(_ENOUGH_BYTES)):
            if int(style) < len(numbers):
                votes[column_position(letters.decode())][numbers[int(style)]] += 1
    usual = {column: each.most_common(1)[0][0] for column, each in votes.items()}
    formats = {
        column: codes.get(each, BUILT_IN + each)
        for column, each in usual.items()
        if each not in (_GENERAL, _TEXT)
    }
    return {column: code for column, code in formats.items() if code.lower() != "general"}


def unit_of(number_format: str) -> str:
    """The unit that a number format shows, or ""."""
    shown = re.findall(r'"([^"]*)"|\[\$([^\]-]*)|(%)|\\([^\s()-])', number_format.partition(";")[0])
    return "%" if number_format in (f"{BUILT_IN}9", f"{BUILT_IN}10") else "".join(map("".join, shown)).strip()


def as_option(number_format: str) -> str | int:
    """As XlsxWriter takes it."""
    number = number_format.removeprefix(BUILT_IN)
    return int(number) if number != number_format and number.isdigit() else number_format
