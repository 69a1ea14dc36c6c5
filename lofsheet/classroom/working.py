"""Any point's steps as arithmetic in words and numbers: for the worked point, and to explain a wrong cell."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lofsheet.classroom.assignment import Assignment
from lofsheet.classroom.tasks import Work
from lofsheet.wording import count, listing

DENSITY_DECIMALS = 5
"""With three, the division that is shown would not give the result that is shown."""


def number(value: float, decimals: int = 3) -> str:
    return f"{value:.{decimals}f}".rstrip("0").rstrip(".")


@dataclass(frozen=True)
class Working:
    """The steps of the point `p`. Each method is named after a step, and takes the other point if that has one."""

    work: Work
    assignment: Assignment
    p: int

    def line(self, step: str, o: int) -> str:
        of_pairs = {"distance": self.distance, "neighbor": self.neighbor, "reach": self.reach}
        of_points = {
            "k_distance": self.k_distance,
            "mean_reach": self.mean_reach,
            "lrd": self.lrd,
            "neighbor_lrd": self.neighbor_lrd,
            "lof": self.lof,
        }
        return of_pairs[step](o) if step in of_pairs else of_points[step]()

    def examples(self, step: str) -> list[str]:
        """A line for a step of single values, and a few that differ for a step of pairs."""
        nearest = np.argsort(self.work["distance"][self.p], kind="stable").tolist()
        others = {
            "distance": sorted([nearest[1], nearest[-1]]),
            "neighbor": nearest[len(self.neighbors) : len(self.neighbors) + 2],
            "reach": self.neighbors,
        }
        return [self.line(step, o) for o in others.get(step, [0])]

    @cached_property
    def neighbors(self) -> list[int]:
        return [*map(int, np.flatnonzero(self.work["neighbor"][self.p]))]

    @property
    def name(self) -> str:
        return self.assignment.labels[self.p]

    @property
    def neighbor_names(self) -> str:
        return listing([self.assignment.labels[o] for o in self.neighbors], len(self.neighbors))

    def of(self, step: str, o: int = 0, decimals: int = 3) -> str:
        return number(self.work[step][self.p, o], decimals)

    def distance(self, o: int) -> str:
        here, there = self.work["points"][[self.p, o]].astype(int).tolist()
        gaps = [f"{a} \N{MINUS SIGN} {b}" for a, b in zip(here, there, strict=True)]
        sizes = [abs(a - b) for a, b in zip(here, there, strict=True)]
        if len(gaps) == 1:
            arithmetic = f"|{gaps[0]}|"
        elif self.assignment.metric == "euclidean":
            arithmetic = f"√({' + '.join(f'({gap})²' for gap in gaps)}) = √{sum(size**2 for size in sizes)}"
        elif self.assignment.metric == "chebyshev":
            arithmetic = f"the largest of {listing([f'|{gap}|' for gap in gaps])}"
        else:
            arithmetic = f"{' + '.join(f'|{gap}|' for gap in gaps)} = {' + '.join(map(str, sizes))}"
        places = ("(" + ", ".join(map(str, each)) + ")" for each in (here, there))
        return (
            f"From {self.name} {next(places)} to {self.assignment.labels[o]} {next(places)}: "
            f"{arithmetic} = {self.of('distance', o)}."
        )

    def k_distance(self) -> str:
        k = self.assignment.k
        nearest = np.argsort(self.work["distance"][self.p], kind="stable")[1 : k + 2]
        listed = ", ".join(f"{self.assignment.labels[o]} at {self.of('distance', o)}" for o in nearest)
        return (
            f"The other points nearest to {self.name} are {listed}, and so on. Count {count(k, 'place')} along: "
            f"the k-distance is {self.of('k_distance')}."
        )

    def neighbor(self, o: int) -> str:
        if o == self.p:
            return f"{self.name} is not its own neighbor: 0."
        return (
            f"{self.assignment.labels[o]} is {self.of('distance', o)} from {self.name}, which is "
            f"{'no more' if o in self.neighbors else 'more'} than {self.name}'s k-distance of "
            f"{self.of('k_distance')}: {self.of('neighbor', o)}."
        )

    def reach(self, o: int) -> str:
        other = self.assignment.labels[o]
        return (
            f"From {self.name} to {other}: the distance is {self.of('distance', o)} and {other}'s k-distance is "
            f"{number(self.work['k_distance'][o, 0])}. The larger is {self.of('reach', o)}."
        )

    def mean_reach(self) -> str:
        terms = " + ".join(self.of("reach", o) for o in self.neighbors)
        return (
            f"{self.name}'s neighbors are {self.neighbor_names}, so its mean reachability is "
            f"({terms}) / {len(self.neighbors)} = {self.of('mean_reach')}."
        )

    def lrd(self) -> str:
        return f"{self.name}'s LRD is 1 / {self.of('mean_reach')} = {self.of('lrd', 0, DENSITY_DECIMALS)}."

    def neighbor_lrd(self) -> str:
        terms = " + ".join(number(self.work["lrd"][o, 0], DENSITY_DECIMALS) for o in self.neighbors)
        return (
            f"{self.name}'s neighbors are {self.neighbor_names}, and their mean LRD is "
            f"({terms}) / {len(self.neighbors)} = {self.of('neighbor_lrd', 0, DENSITY_DECIMALS)}."
        )

    def lof(self) -> str:
        theirs, own = (self.of(step, 0, DENSITY_DECIMALS) for step in ("neighbor_lrd", "lrd"))
        return (
            f"{self.name}'s LOF is its neighbors' mean LRD over its own: {theirs} / {own} = {self.of('lof')}."
        )
