"""Checking a whole workbook."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from lofsheet.arrays import Array, is_blank
from lofsheet.errors import InputError
from lofsheet.files import PathLike
from lofsheet.settings import EngineName
from lofsheet.verification.compare import TOLERANCE, Mismatch, compare_steps
from lofsheet.verification.current import BadInput, as_numbers, current_model, layout_of
from lofsheet.verification.engines import Stored, Values, recalculated
from lofsheet.verification.formula_cells import FormulaCells
from lofsheet.verification.names import Names, read_names
from lofsheet.wording import INFINITE, count, label
from lofsheet.workbook.addresses import cell
from lofsheet.workbook.layouts import Trimmings, lay_out
from lofsheet.workbook.model import Model
from lofsheet.workbook.plan import Plan, defined_name
from lofsheet.workbook.steps import health, lesson

ENGINE_TITLES = {"ironcalc": "IronCalc", "libreoffice": "LibreOffice"}
REQUIRED_NAMES = ("points", "k", "metric", "scaling", "rule", "threshold", "status")
REPORTED_STEPS = (
    *("scaled", "distance", "k_distance", "neighbor", "reach", "mean_reach", "lrd", "neighbor_lrd", "lof"),
    *("path", "isolation"),
)
IRONCALC_RESOLUTION = 1e-15
TOO_FINE = "This workbook has differences too small for IronCalc to tell apart. Use --engine libreoffice."


@dataclass(frozen=True)
class Verification:
    """The outcome of recalculating a workbook. It is true if every step agrees with NumPy."""

    ok: bool
    message: str
    mismatch: Mismatch | None = None
    cells: int = 0
    largest_error: float = 0.0
    """Relative, among the cells that agree."""
    values: dict[str, Array] = field(default_factory=dict, repr=False)
    """What the engine computed, by step name, such as "distance", "k_distance", "reach", "lrd" and "lof"."""

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        return self.message


def verify(path: PathLike, engine: EngineName = "ironcalc") -> Verification:
    """Recalculate a workbook with a real engine, and compare every step with NumPy on its current inputs."""
    path = Path(path)
    names = read_names(path)
    if missing := [name for name in REQUIRED_NAMES if not names.find(name)]:
        raise InputError(
            f"{path.name} is not a workbook from lofsheet build, or its inputs were deleted: "
            f"it has no range named {missing[0]}."
        )
    with recalculated(path, engine) as values:
        typed = Stored(path) if engine == "libreoffice" else None
        return judge(names, values, ENGINE_TITLES[engine], typed, FormulaCells(path))


def judge(
    names: Names,
    values: Values,
    engine: str,
    typed: Values | None = None,
    formulas: FormulaCells | None = None,
) -> Verification:
    try:
        model = current_model(names, values, typed)
        plan = lay_out(model, Trimmings())
        tally = compare_steps(plan, names, values, formulas)
    except BadInput as fault:
        return judge_refusal(names, values, str(fault))
    except KeyError as error:
        return Verification(
            False, f"FAILED: the cells of {error.args[0]!r} were deleted, and formulas need them."
        )
    if tally.mismatch and engine == ENGINE_TITLES["ironcalc"]:
        check_resolution(model)
    if tally.mismatch:
        cause = "An input was edited, and this layout does not follow edits. " * health.is_stale(model)
        message = f"FAILED under {engine}. {cause}{tally.mismatch}"
    else:
        message = (
            f"OK: {engine} recalculated the {model.layout} workbook ({count(int(model.scored.sum()), 'scored row')}), "
            f"and {tally.cells:,} cells agree with NumPy to {TOLERANCE:.0e}."
        )
    computed = {} if tally.mismatch else lesson_values(plan, names, values)
    return Verification(
        not tally.mismatch, message, tally.mismatch, tally.cells, tally.largest_error, computed
    )


def judge_refusal(names: Names, values: Values, fault: str) -> Verification:
    """With unusable inputs, a workbook must say so and show no scores. Then there is nothing to compare."""
    status_area, scores_area = names.areas[None, "status"], names.find("lof_scores")
    status = label(values.read(status_area)[0, 0])
    if layout_of(names) != "matrix":
        return Verification(False, f"FAILED: the inputs were edited and can no longer be scored: {fault}.")
    if not status.startswith((health.OK, "#")) and scores_area and is_blank(values.read(scores_area)).all():
        raise InputError(f"There are no scores to verify, because the workbook rightly says: {status}")
    where = cell(status_area.sheet, status_area.top, status_area.left)
    mismatch = Mismatch(
        health.STATUS.title, where, f"is {status!r}", f"a message with no scores, because {fault}"
    )
    return Verification(False, f"FAILED. {mismatch}", mismatch)


def check_resolution(model: Model) -> None:
    """IronCalc takes any two numbers within about 2e-16 of each other as equal, however small they are."""
    gaps = [np.diff(np.sort(model.points, axis=0), axis=0).ravel() / 100]
    if model.layout == "matrix":
        at = model.pairs.cells(np.flatnonzero(model.scored))
        beyond_a_tie = (
            np.abs(lesson.distances(model)(at) - model.k_distance[at.row]) - lesson.tolerances(model)[at.row]
        )
        gaps.append(beyond_a_tie)
    if any(((gap > 0) & (gap < IRONCALC_RESOLUTION)).any() for gap in gaps):
        raise InputError(TOO_FINE)


def lesson_values(plan: Plan, names: Names, values: Values) -> dict[str, Array]:
    """The engine's numbers for the filled rows and columns of each step of LOF and of the comparison."""
    model, found = plan.model, {}
    filled = ~np.isnan(model.points).all(axis=1)
    for name in REPORTED_STEPS:
        placed = plan.homes.get(name)
        if placed is None or (model.layout != "matrix" and placed.step.shape.columns == "other"):
            continue
        if area := names.find(defined_name(placed.step)):
            cells = values.read(area)
            numbers = np.where(cells == INFINITE, np.inf, as_numbers(cells))[: model.length][filled]
            columns = placed.step.shape.columns
            kept = model.features if columns == "feature" else filled
            found[name] = numbers[:, 0] if columns == "one" else numbers[:, kept]
    return found
