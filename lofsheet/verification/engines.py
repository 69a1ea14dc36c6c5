"""Spreadsheet engines. Each recalculates every formula, whatever values the file has stored."""

import math
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import get_args

import numpy as np

from lofsheet.arrays import Array
from lofsheet.core.checks import check_option
from lofsheet.errors import InputError, is_panic
from lofsheet.settings import EngineName
from lofsheet.workbook.layout import MOST_FILLED_CELLS
from lofsheet.xlsx.addresses import Area
from lofsheet.xlsx.extents import whole_rows
from lofsheet.xlsx.parts import with_true_blanks
from lofsheet.xlsx.values import CellReader, SavedValues

BYTES_PER_CELL = 300
"""An engine holds every cell."""
LIBREOFFICE_SECONDS = 1800
# LibreOffice trusts a file's stored values unless its profile says otherwise.
ALWAYS_RECALCULATE = """<?xml version="1.0" encoding="UTF-8"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Calc/Formula/Load">
<prop oor:name="OOXMLRecalcMode" oor:op="fuse"><value>0</value></prop></item>
</oor:items>
"""


class IronCalc:
    def __init__(self, path: Path) -> None:
        import ironcalc

        try:
            with tempfile.TemporaryDirectory() as folder:
                copy = with_true_blanks(path, Path(folder) / "book.xlsx")
                self._book = ironcalc.load_from_xlsx(str(copy), "en", "UTC")
            self._book.evaluate()
        except OSError as error:
            raise InputError(
                f"Cannot copy {path.name} to {tempfile.gettempdir()}: {error.strerror}."
            ) from error
        except BaseException as error:
            if not isinstance(error, ironcalc.WorkbookError) and not is_panic(error):
                raise
            raise InputError(
                f"IronCalc cannot open {path.name}: {error}. Try --engine libreoffice."
            ) from None
        self._sheets = {
            each["name"]: index for index, each in enumerate(self._book.get_worksheets_properties())
        }

    def read(self, area: Area) -> Array:
        value, sheet = self._book.get_cell_value, self._sheets[area.sheet]
        columns = range(area.left + 1, area.left + area.width + 1)
        rows = range(area.top + 1, area.top + area.height + 1)
        return np.array([[value(sheet, row, column) for column in columns] for row in rows], dtype=object)

    def cell(self, sheet: str, row: int, column: int) -> object:
        return self._book.get_cell_value(self._sheets[sheet], row + 1, column + 1)


def find_libreoffice() -> str | None:
    """LibreOffice's program. Its installers for Windows and macOS do not put it on the PATH."""
    windows = (os.environ[name] for name in ("PROGRAMFILES", "PROGRAMFILES(X86)") if name in os.environ)
    folders = [Path(root, "LibreOffice", "program") for root in windows]
    folders += [root / "Applications/LibreOffice.app/Contents/MacOS" for root in (Path("/"), Path.home())]
    search = os.pathsep.join([os.environ.get("PATH", ""), *map(str, folders)])
    return shutil.which("soffice", path=search) or shutil.which("libreoffice", path=search)


def resave_with_libreoffice(paths: Sequence[Path], folder: Path, kind: str = "xlsx") -> list[Path]:
    """Open each file, recalculate it and save it into `folder` under the same stem."""
    program = find_libreoffice()
    if program is None:
        raise InputError(
            "LibreOffice was not found. Install it, or use the built-in engine: --engine ironcalc."
        )
    # A private profile leaves the user's own settings alone, and works while LibreOffice is open.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        (Path(profile) / "user").mkdir()
        (Path(profile) / "user" / "registrymodifications.xcu").write_text(ALWAYS_RECALCULATE, "utf-8")
        command = [program, f"-env:UserInstallation={Path(profile).as_uri()}", "--headless"]
        command += ["--convert-to", kind, "--outdir", str(folder), *(str(path.resolve()) for path in paths)]
        try:
            subprocess.run(command, capture_output=True, timeout=LIBREOFFICE_SECONDS, check=False)
        except subprocess.TimeoutExpired as error:
            raise InputError("LibreOffice did not finish. Try --engine ironcalc.") from error
    saved = [folder / f"{path.stem}.{kind}" for path in paths]
    for path, result in zip(paths, saved, strict=True):
        if not result.exists():
            raise InputError(
                f"LibreOffice could not open {path.name}. Is it damaged, or the temporary folder full?"
            )
    return saved


def installed_memory() -> float:
    """In bytes. Windows does not say."""
    if sys.platform == "win32":
        return math.inf
    return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")


def check_cell_count(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        sheets = (name for name in archive.namelist() if name.startswith("xl/worksheets/"))
        cells = sum(rows.count(b"</c>") for name in sheets for rows in whole_rows(archive.open(name)))
    if cells > MOST_FILLED_CELLS:
        raise InputError(
            f"{path.name} is too large to recalculate: the limit is {MOST_FILLED_CELLS:,} filled cells. "
            "Build and verify a workbook of fewer rows or columns."
        )
    if cells * BYTES_PER_CELL > installed_memory():
        raise InputError(
            f"Recalculating {path.name} takes about {cells * BYTES_PER_CELL / 1e9:.0f} GB of memory, which is more "
            "than this computer has. Verify it on a larger one."
        )


@contextmanager
def recalculated(path: Path, engine: EngineName) -> Iterator[CellReader]:
    check_option("engine", engine, get_args(EngineName))
    check_cell_count(path)
    if engine == "ironcalc":
        yield IronCalc(path)
        return
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield SavedValues(resave_with_libreoffice([path], Path(folder))[0])
