"""Any cell of an exercise as arithmetic in words and numbers: for the worked point, and to explain a wrong cell."""

import numpy as np

from lofsheet.classroom.assignment import Exercise
from lofsheet.wording import count, listing

DENSITY_DECIMALS = 5
"""With three, the division that is shown would not give the result that is shown."""


def number(value: float, decimals: int = 3) -> str:
    return f"{value:.{decimals}f}".rstrip("0").rstrip(".")


def worked_examples(exercise: Exercise, step: str) -> list[str]:
    """For the first point: a line for a step of single values, and a few that differ for a step of pairs."""
    nearest = np.argsort(exercise.solution["distance"][0], kind="stable").tolist()
    neighbors = np.flatnonzero(exercise.solution["neighbor"][0]).tolist()
    others = {
        "distance": sorted([nearest[1], nearest[-1]]),
        "neighbor": nearest[len(neighbors) : len(neighbors) + 2],
        "reach": neighbors,
    }
    return [working(exercise, step, 0, o) for o in others.get(step, [0])]


def working(exercise: Exercise, step: str, p: int, o: int) -> str:
    """How the cell in row p and column o is found. A step of single values has only column 0."""
    work, labels, k = exercise.solution, exercise.assignment.labels, exercise.assignment.k

    def cell(of: str, row: int = p, column: int = 0) -> str:
        return number(work[of][row, column], DENSITY_DECIMALS if of in ("lrd", "neighbor_lrd") else 3)

    name, other, distance, result = labels[p], labels[o], cell("distance", p, o), cell(step, p, o)
    neighbors = np.flatnonzero(work["neighbor"][p]).tolist()
    whose = f"{name}'s neighbors are {listing([labels[each] for each in neighbors], len(neighbors))}"
    match step:
        case "distance":
            here, there = exercise.points[[p, o]].astype(int).tolist()
            start, end = (", ".join(map(str, place)) for place in (here, there))
            arithmetic = distance_arithmetic(here, there, exercise.assignment.metric)
            return f"From {name} ({start}) to {other} ({end}): {arithmetic} = {result}."
        case "k_distance":
            nearest = np.argsort(work["distance"][p], kind="stable")[1 : k + 2]
            listed = ", ".join(f"{labels[each]} at {cell('distance', p, each)}" for each in nearest)
            return (
                f"The other points nearest to {name} are {listed}, and so on. Count {count(k, 'place')} along: "
                f"the k-distance is {result}."
            )
        case "neighbor" if o == p:
            return f"{name} is not its own neighbor: 0."
        case "neighbor":
            return (
                f"{other} is {distance} from {name}, which is {'no more' if o in neighbors else 'more'} than "
                f"{name}'s k-distance of {cell('k_distance')}: {result}."
            )
        case "reach":
            return (
                f"From {name} to {other}: the distance is {distance} and {other}'s k-distance is "
                f"{cell('k_distance', o)}. The larger is {result}."
            )
        case "mean_reach":
            terms = " + ".join(cell("reach", p, each) for each in neighbors)
            return f"{whose}, so its mean reachability is ({terms}) / {len(neighbors)} = {result}."
        case "lrd":
            return f"{name}'s LRD is 1 / {cell('mean_reach')} = {result}."
        case "neighbor_lrd":
            terms = " + ".join(cell("lrd", each) for each in neighbors)
            return f"{whose}, and their mean LRD is ({terms}) / {len(neighbors)} = {result}."
        case _:
            ratio = f"{cell('neighbor_lrd')} / {cell('lrd')}"
            return f"{name}'s LOF is its neighbors' mean LRD over its own: {ratio} = {result}."


def distance_arithmetic(here: list[int], there: list[int], metric: str) -> str:
    gaps = [f"{a} \N{MINUS SIGN} {b}" for a, b in zip(here, there, strict=True)]
    sizes = [abs(a - b) for a, b in zip(here, there, strict=True)]
    if len(gaps) == 1:
        return f"|{gaps[0]}|"
    if metric == "euclidean":
        return f"√({' + '.join(f'({gap})²' for gap in gaps)}) = √{sum(size**2 for size in sizes)}"
    if metric == "chebyshev":
        return f"the largest of {listing([f'|{gap}|' for gap in gaps])}"
    return f"{' + '.join(f'|{gap}|' for gap in gaps)} = {' + '.join(map(str, sizes))}"
