"""Random workbooks with random edits.

The test suite runs a few. For many, through both engines: python -m tests.workbook.random_workbooks 1000
"""

import sys
import tempfile
import warnings
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

import lofsheet
from lofsheet.verification.engines import IronCalc, resave_with_libreoffice
from lofsheet.verification.verify import TOO_FINE, judge
from lofsheet.workbook.versions import read_names
from lofsheet.xlsx.values import SavedValues
from tests.spreadsheets import Editor, as_cells

CHOICES = {
    "metric": ["euclidean", "manhattan", "chebyshev"],
    "scale": ["none", "z-score", "min-max", "robust"],
    "rule": ["distinct", "ties", "first"],
}
KINDS = {
    "smooth": lambda rng, shape: rng.normal(size=shape),
    "integers": lambda rng, shape: rng.integers(0, 4, shape).astype(float),
    "decimals": lambda rng, shape: rng.integers(-9, 9, shape) / 10,
    "offset": lambda rng, shape: (10_000_000 + rng.integers(0, 12, shape)) / 10,
    "tiny": lambda rng, shape: rng.integers(1, 30, shape) / 1e9,
    "huge": lambda rng, shape: rng.integers(1, 30, shape) * 1e18,
    "heavy": lambda rng, shape: np.round(rng.lognormal(2, 3, shape), 2),
    "sentinel": lambda rng, shape: np.where(
        rng.random(shape) < 0.05, 999_999_999, rng.integers(0, 20, shape) / 20
    ),
}
SPARE_ROWS = 3


@dataclass
class Case:
    path: Path
    points: np.ndarray
    groups: np.ndarray
    settings: dict

    def expected(self):
        """The filled rows' scores from the core alone, or None if no group can be scored."""
        points = self.points[:, ~np.isnan(self.points).all(axis=0)]
        filled = ~np.isnan(points).all(axis=1)
        scores = np.full(len(points), np.nan)
        for group in set(self.groups):
            rows = filled & (self.groups == group)
            try:
                scores[rows] = lofsheet.lof(points[rows], **self.settings).scores
            except lofsheet.InputError:
                continue
        return None if np.isnan(scores).all() else scores[filled]


def random_settings(rng):
    return {
        "k": int(rng.integers(1, 5)),
        **{name: str(rng.choice(options)) for name, options in CHOICES.items()},
    }


def random_case(seed, folder):
    rng, path = np.random.default_rng(seed), folder / f"case{seed}.xlsx"
    draw = KINDS[rng.choice(list(KINDS))]
    layout = rng.choice(["matrix", "neighbors", "values"], p=[0.7, 0.25, 0.05])
    while True:
        rows, width, names = (
            int(rng.integers(4, 13)),
            int(rng.integers(1, 4)),
            ["a", "b"][: rng.choice([1, 1, 2])],
        )
        points, settings = draw(rng, (rows * len(names), width)), random_settings(rng)
        frame = pd.DataFrame(points).add_prefix("x")
        options = {"columns": list(frame), "group_by": "kind" if len(names) > 1 else None}
        try:
            result = lofsheet.analyze(frame.assign(kind=np.repeat(names, rows)), **options, **settings)
        except lofsheet.InputError:
            continue
        break
    spare = SPARE_ROWS if layout == "matrix" else 0
    result.to_excel(path, layout=layout, spare_rows=spare)
    bands = np.pad(
        points.reshape(len(names), rows, width), ((0, 0), (0, spare), (0, 2)), constant_values=np.nan
    )
    case = Case(path, bands.reshape(-1, width + 2), np.repeat(names, rows + spare), settings)
    if layout == "matrix" and rng.random() < 0.85:
        edit(case, rng, draw)
    return case


def edit(case, rng, draw):
    points = case.points
    for kind in rng.choice(["number", "row", "clear", "copy", "column", "settings"], rng.integers(1, 5)):
        used, filled = ~np.isnan(points).all(axis=0), np.flatnonzero(~np.isnan(points).all(axis=1))
        if kind == "number":
            points[rng.choice(filled), rng.choice(np.flatnonzero(used))] = draw(rng, ())
        elif kind == "row":
            points[rng.integers(len(points)), used] = draw(rng, used.sum())
        elif kind == "clear" and len(filled) > 1:
            points[rng.choice(filled)] = np.nan
        elif kind == "copy":
            points[rng.integers(len(points))] = points[rng.choice(filled)]
        elif kind == "column":
            points[filled, rng.integers(points.shape[1])] = draw(rng, len(filled))
        elif kind == "settings":
            case.settings = random_settings(rng)
    editor = Editor(case.path).paste(np.where(np.isnan(points), None, points))
    settings = as_cells(case.settings)
    editor.set(**settings, threshold=float(rng.choice([1, 1.1, 1.5, 3])), pick=str(rng.integers(12))).save()


def disagreement(case, values, engine, typed=None):
    """What is wrong with the recalculated `values`, if anything."""
    expected = case.expected()
    try:
        outcome = judge(read_names(case.path), values, engine, typed)
    except lofsheet.InputError as refusal:
        return None if expected is None else str(refusal)
    if not outcome.ok or expected is None:
        return outcome.message
    agrees = np.allclose(outcome.values["lof"], expected, rtol=1e-9, atol=0, equal_nan=True)
    return None if agrees else f"scores {outcome.values['lof']} are not {expected}"


def run(seeds, folder, with_libreoffice):
    with warnings.catch_warnings(action="ignore", category=lofsheet.InfiniteScoreWarning):
        cases = [random_case(seed, folder) for seed in seeds]
        found = {
            (case.path.name, "IronCalc"): disagreement(case, IronCalc(case.path), "IronCalc")
            for case in cases
        }
        if with_libreoffice:
            saved = resave_with_libreoffice([case.path for case in cases], folder / "saved")
            for case, path in zip(cases, saved, strict=True):
                found[path.name, "LibreOffice"] = disagreement(
                    case, SavedValues(path), "LibreOffice", SavedValues(case.path)
                )
    return {key: fault for key, fault in found.items() if fault}


def run_batch(seeds):
    with tempfile.TemporaryDirectory() as scratch:
        return run(seeds, Path(scratch), with_libreoffice=True)


if __name__ == "__main__":
    seeds = range(int(sys.argv[1]))
    with ProcessPoolExecutor() as pool:
        batches = pool.map(run_batch, [seeds[start : start + 50] for start in seeds[::50]])
        faults = [f"{key}: {fault}" for batch in batches for key, fault in batch.items()]
    declined = sum(fault.endswith(TOO_FINE) for fault in faults)
    print(
        *faults,
        f"{len(seeds)} workbooks in both engines: {len(faults) - declined} disagreements, {declined} declined",
        sep="\n",
    )
    sys.exit(len(faults) > declined)
