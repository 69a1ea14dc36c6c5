"""The scores beside the user's own columns. They look their point up by number, so those rows can be sorted."""

from collections.abc import Callable
from dataclasses import replace

from lofsheet.arrays import Floats
from lofsheet.workbook.model import pick
from lofsheet.workbook.step import M, Step
from lofsheet.workbook.steps import lof, ranking


def records(lookup: str, numbers: Callable[[M], Floats]) -> tuple[Step[M], ...]:
    """The LOF, rank and flag of the points with these `numbers`. `lookup` has a %s for the block to look in."""

    def record(step: Step) -> Step[M]:
        shown: Step[M] = step.written(lookup % f"{{{step.name}:all}}")
        return replace(shown, name=f"record_{step.name}", values=lambda m: pick(step.values(m), numbers(m)))

    return tuple(map(record, (lof.LOF, ranking.RANK, ranking.FLAG)))
