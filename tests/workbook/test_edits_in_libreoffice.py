"""Edits in an open workbook, which LibreOffice follows from its stored values instead of recalculating it all."""

import numpy as np
import pytest

import lofsheet
from lofsheet.arrays import is_blank
from lofsheet.verification.verify import judge
from lofsheet.workbook.build import plan_workbook
from lofsheet.workbook.formulas import formula_of
from lofsheet.workbook.steps import inputs
from lofsheet.workbook.versions import read_names
from lofsheet.xlsx.values import SavedValues
from tests.workbook.conftest import CLAIMS, POINTS
from tests.workbook.test_templates import TEMPLATES

EDITS = {
    "a number": ("matrix", [["type", "points", 9, 0, 12]]),
    "a new row": ("matrix", [["type", "points", 10, 0, -9], ["type", "points", 10, 1, 4]]),
    "a new column": ("matrix", [["type", "points", row, 2, row**2] for row in range(10)]),
    "k": ("matrix", [["type", "k_neighbors", 0, 0, 5]]),
    "the metric": ("matrix", [["type", "metric", 0, 0, "chebyshev"]]),
    "the scaling": ("matrix", [["type", "scaling", 0, 0, "z-score"]]),
    "the rule": ("matrix", [["type", "rule", 0, 0, "first"]]),
    "the threshold": ("matrix", [["type", "threshold", 0, 0, 1]]),
    "an id": ("matrix", [["type", "all_ids", 9, 0, "Zed"]]),
    "a header": ("matrix", [["type", "all_headers", 0, 0, "width"]]),
    "the pick": ("matrix", [["type", "pick", 0, 0, "C"]]),
    "the pick and then k": ("matrix", [["type", "pick", 0, 0, "C"], ["type", "k_neighbors", 0, 0, 2]]),
    "a deleted row": ("matrix", [["delete", "points", 0, 0, None]]),
    "an inserted row": (
        "matrix",
        [["insert", "points", 3, 0, None], *(["type", "points", 3, c, 9] for c in (0, 1))],
    ),
    "one column": ("one-column", [["type", "points", 3, 0, 2]]),
    "a lesson's number": ("six-points", [["type", "points", 3, 0, 2]]),
    "a lesson's k and pick": ("ten-points", [["type", "k_neighbors", 0, 0, 4], ["type", "pick", 0, 0, "C"]]),
    "a row above a lesson": ("four-points", [["insert", "status", 0, 0, None], ["type", "points", 3, 0, 20]]),
    "a first paste": ("blank", [["type", "points", row, 0, row**2] for row in range(6)]),
    "a group": ("grouped-matrix", [["type", "points", 4, 0, 15]]),
    "a group's k": ("grouped-matrix", [["type", "k_neighbors", 0, 0, 3]]),
    "a listed pick": ("neighbors", [["type", "pick", 0, 0, "C"]]),
    "a listed threshold": ("neighbors", [["type", "threshold", 0, 0, 1]]),
    "a stored threshold": ("values", [["type", "threshold", 0, 0, 1]]),
}


@pytest.fixture(scope="module")
def edited(originals, edit_in_libreoffice, tmp_path_factory):
    """Each edit's file, saved by LibreOffice with the values that it was showing."""
    folder = tmp_path_factory.mktemp("edited")
    saved = {name: folder / f"{number}.xlsx" for number, name in enumerate(EDITS)}
    edit_in_libreoffice(
        (originals.get(kind, TEMPLATES / f"{kind}.xlsx"), edits, saved[name])
        for name, (kind, edits) in EDITS.items()
    )
    return saved


@pytest.mark.parametrize("name", EDITS)
def test_every_cell_follows(edited, name):
    outcome = judge(read_names(edited[name]), SavedValues(edited[name]), "LibreOffice")
    assert outcome.ok, outcome.message
    assert outcome.values["lof"].size


@pytest.mark.parametrize(
    "result", [lofsheet.lof(POINTS), lofsheet.lof([1, 2, 3, 9]), lofsheet.analyze(CLAIMS, group_by="kind")]
)
def test_no_formula_hears_of_an_edit_only_through_arrays_and_blanks(result):
    _, plan = plan_workbook(result)
    formulas = {placed: formula for placed in plan.placed if (formula := formula_of(plan, placed))}

    def is_stored(placed):
        values = plan.values(placed.step)(plan.cells(placed, np.arange(plan.size(placed)[0])))
        return not formulas[placed].array and not is_blank(values).all()

    def reached(source, through):
        found = {source}
        if source.step is inputs.POINTS:
            found |= {placed for placed in through if inputs.DATA_AREA in formulas[placed].text()}
        while more := {placed for placed in through - found if found & set(formulas[placed].reads)}:
            found |= more
        return found

    stored = set(filter(is_stored, formulas))
    typed = [
        placed for placed in plan.placed if placed.style.endswith(("input", "input_text", "input_choice"))
    ]
    deaf = {
        (source.step.name, placed.step.name)
        for source in typed
        for placed in (reached(source, set(formulas)) & stored) - reached(source, stored)
    }
    assert len(typed) >= 9
    assert not deaf, str(sorted(deaf))
