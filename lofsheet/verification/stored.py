"""Whether the values that a file stores for its formulas are those that recalculation gives."""

import math
from pathlib import Path

from python_calamine import CalamineWorkbook, SheetTypeEnum

from lofsheet.verification.compare import as_text, shown
from lofsheet.xlsx.addresses import Area
from lofsheet.xlsx.formula_cells import FormulaCells
from lofsheet.xlsx.values import CellReader, is_number

VISIBLY_DIFFERENT = 1e-6
NOISE = 1e-9
"""Rounding around zero is no difference."""


def outdated_cells(path: Path, values: CellReader, formulas: FormulaCells) -> list[str]:
    """Each such cell in words. One that stores nothing is worked out by whatever opens it, so it is left out."""
    found = []
    with CalamineWorkbook.from_path(path) as book:
        for sheet in (each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet):
            rows, columns = formulas.all(sheet)
            saved = book.get_sheet_by_name(sheet).to_python(skip_empty_area=False) if len(rows) else []
            for row, column in zip(rows.tolist(), columns.tolist(), strict=True):
                stored = saved[row][column] if row < len(saved) and column < len(saved[row]) else ""
                if stored != "" and differs(stored, true := values.cell(sheet, row, column)):
                    found.append(f"{Area(sheet, row, column).cell()} ({shown(stored)} for {shown(true)})")
    return found


def differs(stored: object, true: object) -> bool:
    if stored == true:
        return False
    if isinstance(stored, int | float) and isinstance(true, int | float):
        return not math.isclose(stored, true, rel_tol=VISIBLY_DIFFERENT, abs_tol=NOISE)
    return (is_number(stored) or isinstance(stored, str)) and as_text(stored) != as_text(true)
