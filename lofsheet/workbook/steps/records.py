"""The scores beside the user's own columns."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from lofsheet.arrays import Array
from lofsheet.core import ranking
from lofsheet.workbook.model import Model, padded, pick
from lofsheet.workbook.step import Choice, Shape, Step, given
from lofsheet.workbook.steps import lesson
from lofsheet.workbook.steps.ranking import FLAG, RANK, flags

# They look their point up by number, so those rows can be sorted.
RECORD_NUMBER = given("record_number", "No.", Shape.POINT, "index", 8)


def recorded(step: Step, values: Callable[[Model], Array]) -> Step:
    lookup = f"INDEX({{{step.name}:all}},%s)"
    formula = {
        "matrix": f'IFERROR({lookup % "ROW()-ROW({id_heading})"},"")',
        "neighbors": lookup % "{record_number}",
    }

    def in_listed_order(m: Model) -> Array:
        return pick(values(m), padded(m.given.get("record_number", np.arange(1, m.length + 1)), m.length))

    return replace(
        step, name=f"record_{step.name}", formula=Choice("layout", formula), values=in_listed_order, needs=()
    )


RECORDS = (
    recorded(lesson.LOF, lambda m: m.scores),
    recorded(RANK, lambda m: ranking.ranks(m.scores)),
    recorded(FLAG, flags),
)
