"""The largest input that is accepted, and the checks that refuse more before the work is done."""

import io
import os
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Literal

from lofsheet.errors import InputError
from lofsheet.xlsx.extents import Extent, claimed_extent, xlsx_extent

MAX_ROWS = 20_000_000
MAX_COLUMNS = 16_384
MAX_CELLS = 200_000_000
MAX_FILE_BYTES = 2 * 10**9
MAX_UNPACKED_BYTES = 2 * 10**9
MAX_SHEET_CELLS = 50_000_000
"""The cells from A1 to a sheet's last value, all of which are held in memory."""

# A small file may not cost what a large one does. Real workbooks unpack to 5 to 50 times their size.
_MAX_PACKING_RATIO = 200
_MAX_BLANKS_PER_VALUE = 20
_ALWAYS_ACCEPTED_BYTES = 50 * 10**6
_ALWAYS_ACCEPTED_CELLS = 5_000_000
_QUICK_TO_SCAN_BYTES = 5 * 10**6

_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    EOFError,
    OSError,
    LookupError,
    ValueError,
    SyntaxError,
    RuntimeError,
)
_OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")

Format = Literal["xlsx", "ods", "xls", "other"]


def check_size(name: str, rows: int, columns: int) -> None:
    """Refuse a table with too many rows, columns or cells."""
    sizes = [
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ]
    for size, limit, what in sizes:
        if size > limit:
            raise InputError(f"{name} has {size:,} {what}; the limit is {limit:,}. Use a part of it.")


def check_extent(name: str, extent: Extent, most: int = MAX_SHEET_CELLS) -> None:
    """Refuse a table whose values reach so far that holding it would exhaust the memory."""
    affordable = max(_ALWAYS_ACCEPTED_CELLS, _MAX_BLANKS_PER_VALUE * extent.stored)
    limit = min(most, affordable)
    if extent.rows * extent.columns > limit:
        raise InputError(
            f"{name} spans {extent.rows:,} rows and {extent.columns:,} columns; the limit for it is "
            f"{limit:,} cells. Delete stray cells far from the table, or save the table alone as CSV."
        )


def check_characters(name: str, characters: int, packed: int) -> None:
    """Refuse a sheet whose text, stored once and shown in many cells, is too much to hold."""
    limit = min(MAX_UNPACKED_BYTES, max(10 * _ALWAYS_ACCEPTED_BYTES, _MAX_PACKING_RATIO * packed))
    if characters > limit:
        raise InputError(
            f"{name} has {characters:,} characters in its cells; the limit for a file of its size is "
            f"{limit:,}. Delete the columns of long text."
        )


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    """The content of a file that exists, is not empty and is not too large."""
    file = Path(path)
    try:
        if file.is_dir():
            raise InputError(f"{file} is a folder. Name a file inside it.")
        size = file.stat().st_size
        _check_file_size(file.name, size)
        with file.open("rb") as stream:
            return stream.read() if size else read_stream(stream, file.name)
    except FileNotFoundError:
        raise InputError(f"There is no file named {file}. Check the spelling and the folder.") from None
    except OSError as error:
        raise InputError(
            f"{file} cannot be opened ({error.strerror}). Check its permissions, and close it if another "
            "program has it open."
        ) from None


def read_stream(stream: IO[bytes], name: str) -> bytes:
    """The content of a stream. A pipe has no size to check beforehand, so it is counted as it comes."""
    content = io.BytesIO()
    while block := stream.read(2**22):
        content.write(block)
        _check_file_size(name, content.tell())
    if not content.tell():
        raise InputError(f"{name} is empty. Save, export or download it again.")
    return content.getvalue()


def _check_file_size(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"{name} is over the limit of {MAX_FILE_BYTES / 1e9:g} GB. Use a part of it.")


def password_error(name: str) -> InputError:
    """The refusal of an encrypted workbook."""
    return InputError(f"{name} is protected by a password. Open it and save a copy without one.")


def damage_error(name: str) -> InputError:
    """The refusal of a workbook that cannot be unpacked or parsed."""
    return InputError(f"{name} is damaged or cut short. Save or download it again.")


@contextmanager
def damage_as_error(name: str) -> Iterator[None]:
    """Make an `InputError` of the damage that is met while a workbook's parts are read."""
    try:
        yield
    except InputError:
        raise
    except _DAMAGE:
        raise damage_error(name) from None


@contextmanager
def open_archive(data: bytes, name: str) -> Iterator[zipfile.ZipFile]:
    """A workbook's parts."""
    with damage_as_error(name), zipfile.ZipFile(io.BytesIO(data)) as archive:
        yield archive


def file_format(data: bytes, name: str) -> Format:
    """What a file holds, whatever it is called. An encrypted, damaged or oversized workbook is refused."""
    if data.startswith(_OLD_OFFICE):
        if _ENCRYPTED_STREAM in data:
            raise password_error(name)
        return "xls"
    if not data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return "other"
    with open_archive(data, name) as archive:
        _check_parts(archive.infolist(), len(data), name)
        parts = archive.namelist()
        if "xl/workbook.xml" in parts:
            return "xlsx"
        if "META-INF/manifest.xml" in parts and b"encryption-data" in archive.read("META-INF/manifest.xml"):
            raise password_error(name)
        if "mimetype" in parts and b"spreadsheet" in archive.read("mimetype"):
            return "ods"
    raise InputError(
        f"{name} is a zip archive or another kind of document. Unpack it, or save the table as .xlsx or CSV."
    )


def _check_parts(parts: list[zipfile.ZipInfo], packed: int, name: str) -> None:
    if any(part.flag_bits & 1 for part in parts):
        raise password_error(name)
    unpacked = sum(part.file_size for part in parts)
    limit = min(MAX_UNPACKED_BYTES, max(_ALWAYS_ACCEPTED_BYTES, _MAX_PACKING_RATIO * packed))
    if unpacked > limit:
        raise InputError(
            f"{name} unpacks to {unpacked / 1e6:,.0f} MB; the limit for a file of its size is "
            f"{limit / 1e6:,.0f} MB. Copy the table to a new workbook, or save it as CSV."
        )


def check_unpacking(archive: zipfile.ZipFile) -> None:
    """Hold each part to the size and checksum that it claims, as readers written in Rust do not."""
    if archive.testzip() is not None:
        raise zipfile.BadZipFile


def check_workbook_file(path: str | os.PathLike[str]) -> None:
    """Raise `InputError` unless the file is a whole .xlsx workbook of a size that is safe to open."""
    data, name = read_bytes(path), Path(path).name
    if file_format(data, name) != "xlsx":
        raise InputError(
            f"{name} is not an .xlsx workbook. Open it and save it as an Excel Workbook (.xlsx)."
        )
    with open_archive(data, name) as archive:
        for part in archive.infolist():
            if part.filename.startswith("xl/worksheets/") and part.filename.endswith(".xml"):
                _check_sheet_part(archive, part, name)
        check_unpacking(archive)


def _check_sheet_part(archive: zipfile.ZipFile, part: zipfile.ZipInfo, name: str) -> None:
    with archive.open(part) as stream:
        xml = stream.read(_QUICK_TO_SCAN_BYTES)
    rows, columns = claimed_extent(xml)
    check_size(f"A sheet of {name}", rows, columns)
    if part.file_size <= _QUICK_TO_SCAN_BYTES:
        check_extent(name, xlsx_extent([xml]))
