"""Checking the stored values that belong to no step: the formulas' saved results, and the k Range sheet."""

import math
import re
from collections import defaultdict
from pathlib import Path

import numpy as np
from python_calamine import CalamineWorkbook, SheetTypeEnum

from lofsheet.verification.compare import TOLERANCE, Mismatch, as_text, shown
from lofsheet.wording import INFINITE, label
from lofsheet.workbook.model import Model
from lofsheet.workbook.reading import InputCells
from lofsheet.workbook.sheet import FIRST_ROW
from lofsheet.workbook.sheets.source import K_RANGE
from lofsheet.xlsx.addresses import Area
from lofsheet.xlsx.values import CellReader, FormulaCells, as_numbers, is_number

RANGE, SCORE_COLUMN = re.compile(r"for k from (\d+) to (\d+)(?: in steps of (\d+))?"), 2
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


def k_range_mismatch(m: Model, cells: InputCells) -> Mismatch | None:
    """Each id's highest score, wherever its line has been sorted to. The sheet says that it does not follow edits."""
    match = K_RANGE in cells.names.sheets and RANGE.search(label(cells.read(Area(K_RANGE, 1, 0))[0, 0]))
    if not match or m.edited:
        return None
    ks = range(int(match[1]), int(match[2]) + 1, int(match[3] or 1))
    groups = [group.at(ks) for group in m.result.groups if ks[-1] < len(group.members)]
    scores = m.inputs.as_result(groups).scores
    area = Area(K_RANGE, FIRST_ROW + 1, 0, int(np.count_nonzero(~np.isnan(scores))), SCORE_COLUMN + 1)
    listed, expected = cells.read(area), defaultdict(list)
    for name, score in zip(m.inputs.ids.tolist(), scores.tolist(), strict=True):
        expected[label(name)].append(score)
    found = np.where(listed[:, SCORE_COLUMN] == INFINITE, np.inf, as_numbers(listed[:, SCORE_COLUMN]))
    for line, (name, score) in enumerate(zip(listed[:, 1].tolist(), found.tolist(), strict=True)):
        # A lesson may have lettered its points.
        right = expected.get(label(name))
        if right and not any(score == each or abs(score - each) <= TOLERANCE * each for each in right):
            cell, value = area.cell(line, SCORE_COLUMN), shown(listed[line, SCORE_COLUMN])
            return Mismatch("Highest LOF", cell, f"is {value}", shown(right[0]))
    return None
