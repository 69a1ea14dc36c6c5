"""Checking the stored scores of the k Range sheet."""

import re
from collections import defaultdict

import numpy as np

from lofsheet.analysis.groups import gather
from lofsheet.verification.compare import TOLERANCE, Mismatch, shown
from lofsheet.wording import INFINITE, label
from lofsheet.workbook.model import Model
from lofsheet.workbook.reading import InputCells
from lofsheet.workbook.sheets.compose import FIRST_ROW
from lofsheet.xlsx.addresses import Area
from lofsheet.xlsx.values import as_numbers

SHEET, SCORE_COLUMN = "k Range", 2
RANGE = re.compile(r"for k from (\d+) to (\d+)(?: in steps of (\d+))?")


def k_range_mismatch(m: Model, cells: InputCells) -> Mismatch | None:
    """Each id's highest score, wherever its line has been sorted to. The sheet says that it does not follow edits."""
    match = SHEET in cells.names.sheets and RANGE.search(label(cells.read(Area(SHEET, 1, 0))[0, 0]))
    if not match or m.edited:
        return None
    ks = range(int(match[1]), int(match[2]) + 1, int(match[3] or 1))
    scores = gather(
        [group.at(ks) for group in m.groups if ks[-1] < len(group.reference.points)],
        m.length,
        lambda group: group.fit.scores,
    )
    area = Area(SHEET, FIRST_ROW + 1, 0, int(np.count_nonzero(~np.isnan(scores))), SCORE_COLUMN + 1)
    listed, expected = cells.read(area), defaultdict(list)
    for name, score in zip(m.inputs.ids.tolist(), scores.tolist(), strict=True):
        expected[label(name)].append(score)
    found = np.where(listed[:, SCORE_COLUMN] == INFINITE, np.inf, as_numbers(listed[:, SCORE_COLUMN]))
    for line, (name, score) in enumerate(zip(listed[:, 1].tolist(), found.tolist(), strict=True)):
        # A lesson may have lettered its points.
        right = expected.get(label(name))
        if right and not any(score == each or abs(score - each) <= TOLERANCE * each for each in right):
            return Mismatch(
                "Highest LOF",
                area.cell(line, SCORE_COLUMN),
                f"is {shown(listed[line, SCORE_COLUMN])}",
                shown(right[0]),
            )
    return None
