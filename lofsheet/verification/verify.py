"""Checking a whole workbook."""

import warnings
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import get_args

import numpy as np

from lofsheet.arrays import Array, is_blank
from lofsheet.core.fit import InfiniteScoreWarning
from lofsheet.errors import InputError
from lofsheet.files import PathLike
from lofsheet.settings import EngineName, LayoutName
from lofsheet.verification.compare import TOLERANCE, Mismatch, compare_steps
from lofsheet.verification.engines import recalculated
from lofsheet.verification.stored import k_range_mismatch, outdated_cells
from lofsheet.wording import INFINITE, count, label, listing
from lofsheet.workbook.layout import Layout
from lofsheet.workbook.layouts import LAYOUTS
from lofsheet.workbook.model import OK
from lofsheet.workbook.plan import Plan
from lofsheet.workbook.reading import BadInput, DeletedCells, InputCells
from lofsheet.workbook.sheets.compose import sentences
from lofsheet.workbook.steps import lof, status
from lofsheet.workbook.versions import LAYOUT_CELL, format_1_layout, read_names
from lofsheet.xlsx.names import Names
from lofsheet.xlsx.values import CellReader, FormulaCells, SavedValues, as_numbers

IRONCALC = "IronCalc"
ENGINE_TITLES = {"ironcalc": IRONCALC, "libreoffice": "LibreOffice"}
REQUIRED_NAMES = ("points", "k_neighbors")
REPORTED_STEPS = (
    *("scaled", "distance", "k_distance", "neighbor", "reach", "mean_reach", "lrd", "neighbor_lrd", "lof"),
    *("path", "isolation"),
)
IRONCALC_RESOLUTION = 1e-15
TOO_FINE = "This workbook has differences too small for IronCalc to tell apart. Use --engine libreoffice."


@dataclass(frozen=True)
class Verification:
    """The outcome of recalculating a workbook, from `verify`. It is true if `ok` is, and prints as `message`.

    Attributes
    ----------
    ok : bool
        Whether every step agrees with NumPy.
    message : str
        The outcome in words.
    mismatch : Mismatch or None
        The first wrong cell. None if all agree, or if the fault is not in one cell.
    cells : int
        How many cells were compared.
    largest_error : float
        The largest relative error among the cells that agree.
    values : dict of arrays
        The engine's own numbers for the n filled rows, where the layout has them. "k_distance", "mean_reach",
        "lrd", "neighbor_lrd", "lof", "path" and "isolation" are (n,). "distance", "neighbor" and "reach" are
        (n, n), and "scaled" is (n, d). It is empty unless `ok`.
    outdated : int
        How many formulas have a stored value that differs from the recalculated one. They do not affect `ok`.

    Examples
    --------
    >>> import lofsheet, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = lofsheet.lof([1, 2, 3, 9], k=2).to_excel(f"{folder}/four.xlsx", layout="lesson")
    ...     check = lofsheet.verify(path)
    >>> check.ok, check.values["k_distance"].tolist()
    (True, [2.0, 1.0, 2.0, 7.0])
    """

    ok: bool
    message: str
    mismatch: Mismatch | None = None
    cells: int = 0
    largest_error: float = 0.0
    values: dict[str, Array] = field(default_factory=dict, repr=False)
    outdated: int = 0

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        return self.message


def verify(path: PathLike, engine: EngineName = "ironcalc") -> Verification:
    """Recalculate a workbook with a real engine, and compare every step with NumPy on its current inputs.

    Parameters
    ----------
    path : path
        A workbook that lofsheet wrote. It may have been edited since, and it is not changed.
    engine : {"ironcalc", "libreoffice"}, default "ironcalc"
        IronCalc comes with lofsheet. LibreOffice must be installed.

    Returns
    -------
    Verification
        True if every step agrees. A wrong cell makes it false, and raises nothing.

    Raises
    ------
    InputError
        If the file is not a lofsheet workbook, has no scores to check, or is beyond the engine.

    Examples
    --------
    >>> import lofsheet, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = lofsheet.lof([1, 2, 3, 9], k=2).to_excel(f"{folder}/four.xlsx", layout="lesson")
    ...     print(lofsheet.verify(path))  # doctest: +ELLIPSIS
    OK: IronCalc recalculated the lesson workbook (4 scored rows), and ... cells agree with NumPy to 1e-09.
    """
    path = Path(path)
    names = read_names(path)
    if missing := [name for name in REQUIRED_NAMES if not names.find(name)]:
        raise InputError(
            f"{path.name} is not a workbook from lofsheet build, or its inputs were deleted: "
            f"it has no range named {missing[0]}."
        )
    with recalculated(path, engine) as values:
        typed, formulas = SavedValues(path) if engine == "libreoffice" else None, FormulaCells(path)
        outcome = judge(names, values, ENGINE_TITLES[engine], typed, formulas)
        outdated = outdated_cells(path, values, formulas) if outcome.ok else []
    if not outdated:
        return outcome
    message = (
        f"{outcome.message} But the file stores other values for {count(len(outdated), 'formula')}, such as "
        f"{outdated[0]}. Previews and some programs show those: recalculate it (Ctrl+Alt+F9 in Excel, "
        "Ctrl+Shift+F9 in LibreOffice) and save it."
    )
    return replace(outcome, message=message, outdated=len(outdated))


def layout_of(cells: InputCells) -> Layout:
    if name := format_1_layout(cells.names):
        return LAYOUTS[name]
    if (area := cells.names.find(LAYOUT_CELL)) is None:
        raise DeletedCells(LAYOUT_CELL)
    if (name := label(cells.read(area)[0, 0])) not in LAYOUTS:
        raise InputError(
            f"The cell {area.cell()} should name the layout: one of {listing(get_args(LayoutName)[1:])}."
        )
    return LAYOUTS[name]


def judge(
    names: Names,
    values: CellReader,
    engine: str,
    typed: CellReader | None = None,
    formulas: FormulaCells | None = None,
) -> Verification:
    cells = InputCells(names, values, typed)
    try:
        layout = layout_of(cells)
        if layout.needs_lambda and engine != IRONCALC:
            raise InputError(
                f"{engine} has no LAMBDA, which this workbook is made of. Use --engine ironcalc."
            )
        with warnings.catch_warnings(action="ignore", category=InfiniteScoreWarning):
            plan = layout.replan(cells)
    except BadInput as fault:
        return judge_refusal(layout, cells, str(fault))
    except DeletedCells as name:
        return Verification(False, f"FAILED: the cells named {name} were deleted, and formulas need them.")
    model, tally = plan.model, compare_steps(plan, names, values, formulas)
    tally.mismatch = tally.mismatch or k_range_mismatch(model, cells)
    if tally.mismatch:
        if engine == IRONCALC:
            check_resolution(plan)
        message = sentences(f"FAILED under {engine}.", model.caveat, str(tally.mismatch))
        return Verification(False, message, tally.mismatch, tally.cells, tally.largest_error)
    message = (
        f"OK: {engine} recalculated the {layout.name} workbook ({count(int(model.scored.sum()), 'scored row')}), "
        f"and {tally.cells:,} cells agree with NumPy to {TOLERANCE + model.added_error:.0e}."
    )
    return Verification(
        True, message, None, tally.cells, tally.largest_error, step_values(plan, names, values)
    )


def judge_refusal(layout: Layout, cells: InputCells, fault: str) -> Verification:
    """A workbook that follows edits must say when its inputs are unusable. Then there is nothing to compare."""
    if not layout.follows_edits:
        return Verification(
            False, f"FAILED. An input was edited, and this layout does not follow edits: {fault}."
        )
    if not cells.has(status.STATUS):
        return Verification(False, f"FAILED: the status was deleted, and should say that {fault}.")
    says = label(cells.one(status.STATUS))
    shows_scores = not cells.has(lof.LOF) or not is_blank(cells.column(lof.LOF)).all()
    if not says.startswith((OK, "#")) and not (layout.hides_bad_scores and shows_scores):
        raise InputError(f"There are no scores to verify, because the workbook rightly says: {says}")
    expected = f"a message{' with no scores' * layout.hides_bad_scores}, because {fault}"
    mismatch = Mismatch(status.STATUS.title, cells.area(status.STATUS).cell(), f"is {says!r}", expected)
    return Verification(False, f"FAILED. {mismatch}", mismatch)


def check_resolution(plan: Plan) -> None:
    """IronCalc takes any two numbers within about 2e-16 of each other as equal, however small they are."""
    model = plan.model
    gaps = [np.diff(np.sort(model.points, axis=0), axis=0).ravel() / 100, np.array([model.finest_nudge])]
    if "distance" in plan.blocks and model.pairs.complete:
        at = model.pairs.cells(np.flatnonzero(model.scored))
        gaps.append(
            np.abs(model.distances(at) - model.result.k_distance[at.row]) - model.tie_tolerance[at.row]
        )
    if any(((gap > 0) & (gap < IRONCALC_RESOLUTION)).any() for gap in gaps):
        raise InputError(TOO_FINE)


def step_values(plan: Plan, names: Names, values: CellReader) -> dict[str, Array]:
    """The engine's numbers for the filled rows and columns of each step of LOF and of the comparison."""
    model, found = plan.model, {}
    filled = model.has_numbers | plan.fixed_rows
    for placed in filter(None, map(plan.blocks.get, REPORTED_STEPS)):
        shape, area = placed.step.shape, plan.locate(placed, names)
        if area and shape.rows == "point" and (shape.columns != "other" or model.pairs.complete):
            cells = values.read(area)
            numbers = np.where(cells == INFINITE, np.inf, as_numbers(cells))[: model.length][filled]
            kept = model.features if shape.columns == "feature" else filled
            found[placed.step.name] = numbers[:, 0] if shape.columns == "one" else numbers[:, kept]
    return found
