"""The ready-made workbooks. `python -m lofsheet.workbook.examples FOLDER` writes them all."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from lofsheet.analysis.result import Result
from lofsheet.analysis.scoring import analyze_table
from lofsheet.errors import InputError
from lofsheet.settings import LayoutName, Rule, Settings
from lofsheet.tables.table import Column, Source, Table
from lofsheet.workbook.layout import Extras
from lofsheet.workbook.layouts import LAYOUTS, layout_for
from lofsheet.workbook.layouts.matrix import MatrixLayout
from lofsheet.workbook.plan import Plan
from lofsheet.workbook.writing import write_plan
from lofsheet.xlsx.addresses import letter

BLANK, BLANK_ROWS, BLANK_COLUMNS = "blank", 100, 6
BLANK_REMARKS = {
    "k": "A third of your rows, up to 20, is a good start.",
    "scaling": "Choose none if all share a unit.",
}
FUNCTION = "function"


@dataclass(frozen=True)
class Example:
    about: str
    columns: dict[str, list[float]]
    remarks: Mapping[str, str] = field(default_factory=dict)
    """By the sheet that they stand on. Each names its numbers, so that it stays true after an edit."""
    rule: Rule = "distinct"

    def result(self, name: str) -> Result:
        points = np.array([*self.columns.values()], dtype=float).T
        ids = Column("Point", np.array([*map(letter, range(len(points)))], dtype=object))
        rows = np.arange(1, len(points) + 1)
        table = Table(Source(name), rows, ids, tuple(self.columns), points)
        return analyze_table(table, Settings(k=2, scale="none", rule=self.rule, threshold=1.5))


EXAMPLES = {
    "four-points": Example(
        "1, 2, 3 and 9. Why does 2 score higher than 1 and 3? See Reachability.",
        {"x": [1, 2, 3, 9]},
        {
            "Reachability": "Why does 2 score higher than 1 and 3? With 1, 2, 3, 9 and k = 2, read along the row of 2. "
            "Its neighbors, 1 and 3, are at the cluster's edge, so their k-distances are wide and lift both its "
            "distances from 1 to 2. They each have 2 as a neighbor, whose narrow k-distance lifts nothing. So the "
            "middle point has the longer mean reachability, and the lower density."
        },
    ),
    "six-points": Example(
        "1, 2, 3, 7, 8 and 12. LOF picks 7, and two other methods pick 12. See Compare.",
        {"x": [1, 2, 3, 7, 8, 12]},
        {
            "Compare": "With 1, 2, 3, 7, 8, 12 and k = 2, LOF picks 7 because one of its neighbors, 3, is in a dense "
            "cluster. The neighbors of 12 are about as sparse as it is. Try k = 1 and k = 4."
        },
    ),
    "ten-points": Example(
        "Two dimensions. The rule first gives a tie to the earlier point: see Neighbors.",
        {"X": [2, 3, 4, 5, 3, 4, 6, 5, 7, 100], "Y": [3, 4, 2, 5, 3, 4, 2, 3, 4, 100]},
        rule="first",
    ),
    "far-point": Example("Three close values and one far away.", {"x": [-1.1, 0.2, 101.1, 0.3]}),
}
FUNCTION_DATA = Example("", {"X": [1, 2, 2, 3, 2, 3, 4, 9], "Y": [1, 1, 2, 2, 2, 4, 3, 7]})
DESCRIPTIONS = {name: example.about for name, example in EXAMPLES.items()} | {
    BLANK: f"Paste your own numbers: up to {BLANK_ROWS} rows and {BLANK_COLUMNS} columns.",
    FUNCTION: "=LOF(range, k) as a function of your own, for Excel 365 or 2024.",
}


def plan_example(name: str, wanted: LayoutName = "auto") -> Plan:
    if name not in DESCRIPTIONS:
        raise InputError(f"There is no example {name!r}. Choose one of {', '.join(DESCRIPTIONS)}.")
    if name in EXAMPLES:
        example, result = EXAMPLES[name], EXAMPLES[name].result(name)
        extras = Extras(f"Local Outlier Factor: {name}", {"": example.about, **example.remarks})
        layout = layout_for(result.table, "lesson" if wanted == "auto" else wanted, None)
        return layout.plan(result, extras, None)
    if wanted not in ("auto", MatrixLayout.name if name == BLANK else None):
        raise InputError(f"The example {name} has only one layout. Leave out --layout.")
    if name == BLANK:
        return MatrixLayout().blank(BLANK_ROWS, BLANK_COLUMNS, Extras(remarks=BLANK_REMARKS))
    return LAYOUTS[FUNCTION].plan(FUNCTION_DATA.result(name), Extras(), None)


def write_example(name: str, path: Path, layout: LayoutName = "auto") -> None:
    write_plan(plan_example(name, layout), path)


if __name__ == "__main__":
    for each in DESCRIPTIONS:
        write_example(each, Path(sys.argv[1], f"{each}.xlsx"))
