"""The ready-made workbooks. `python -m lofsheet.workbook.examples FOLDER` writes them all."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase

import numpy as np

from lofsheet.analysis.analysis import Analysis
from lofsheet.analysis.isolation import isolation_scores
from lofsheet.analysis.scoring import analyze_table
from lofsheet.errors import InputError
from lofsheet.settings import Rule, Settings
from lofsheet.tables.table import Column, Source, Table
from lofsheet.workbook.filling import model_of, settings_given
from lofsheet.workbook.layouts import Trimmings, lay_out
from lofsheet.workbook.model import Model
from lofsheet.workbook.xlsx.package import write_plan

BLANK, BLANK_ROWS, BLANK_COLUMNS = "blank", 100, 6
FOREST_CACHE = Path(__file__).with_name("example_forests.json")
"""Importing scikit-learn takes several times as long as writing an example, so its scores are kept here."""


@dataclass(frozen=True)
class Example:
    about: str
    columns: dict[str, list[float]]
    rule: Rule = "distinct"

    def analysis(self, name: str) -> Analysis:
        points = np.array([*self.columns.values()], dtype=float).T
        ids = Column("ID", np.array([*ascii_uppercase[: len(points)]], dtype=object))
        table = Table(Source(name), np.arange(1, len(points) + 1), ids, tuple(self.columns), points)
        return analyze_table(table, Settings(k=2, scale="none", rule=self.rule))


EXAMPLES = {
    "four-points": Example(
        "1, 2, 3 and 9. Why does 2 score higher than 1 and 3? See Reachability.", {"x": [1, 2, 3, 9]}
    ),
    "six-points": Example(
        "LOF picks 7, and two other methods pick 12. See Compare.", {"x": [1, 2, 3, 7, 8, 12]}
    ),
    "ten-points": Example(
        "Two dimensions, with ties. The rule first gives scikit-learn's scores.",
        {"X": [2, 3, 4, 5, 3, 4, 6, 5, 7, 100], "Y": [3, 4, 2, 5, 3, 4, 2, 3, 4, 100]},
        rule="first",
    ),
    "far-point": Example("Three close values and one far away.", {"x": [-1.1, 0.2, 101.1, 0.3]}),
}
DESCRIPTIONS = {name: example.about for name, example in EXAMPLES.items()} | {
    BLANK: f"Paste your own numbers: up to {BLANK_ROWS} rows and {BLANK_COLUMNS} columns."
}


def check_name(name: str) -> None:
    if name not in DESCRIPTIONS:
        raise InputError(f"There is no example {name!r}. Choose one of {', '.join(DESCRIPTIONS)}.")


def write_example(name: str, path: Path) -> None:
    if name == BLANK:
        remarks = {
            "k": "A third of your rows, up to 20, is a good start.",
            "scaling": "Choose none if all share a unit.",
        }
        write_plan(lay_out(blank_model(), Trimmings(remarks=remarks)), path)
        return
    forest = json.loads(FOREST_CACHE.read_text("utf-8")).get(name)
    model, _ = model_of(EXAMPLES[name].analysis(name), "matrix", isolation=forest and np.array(forest))
    write_plan(lay_out(model, Trimmings(f"Local Outlier Factor: {name}", {"": EXAMPLES[name].about})), path)


def blank_model() -> Model:
    nothing, no_points = np.full(BLANK_ROWS, None), np.full((BLANK_ROWS, BLANK_COLUMNS), np.nan)
    given = settings_given(Settings(k=3, scale="z-score"))
    given |= dict.fromkeys(["points", "original"], no_points)
    given |= dict.fromkeys(["ids", "excuse", "stored_reason"], nothing)
    given |= dict.fromkeys(["pick", "chart_across", "chart_up"])
    given |= {
        "id_heading": "ID",
        "headers": np.full(BLANK_COLUMNS, None),
        "stored_isolation": no_points[:, 0],
    }
    return Model("matrix", given)


def forests() -> dict[str, list[float]]:
    several = {name: example for name, example in EXAMPLES.items() if len(example.columns) > 1}
    return {
        name: isolation_scores(each.analysis(name).table.points).tolist() for name, each in several.items()
    }


def regenerate(folder: Path) -> None:
    FOREST_CACHE.write_text(json.dumps(forests(), indent=1) + "\n", "utf-8")
    folder.mkdir(exist_ok=True)
    for name in DESCRIPTIONS:
        write_example(name, folder / f"{name}.xlsx")


if __name__ == "__main__":
    regenerate(Path(sys.argv[1]))
