"""Three definitions of "outlier" side by side."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from lofsheet.analysis.groups import Group, gather
from lofsheet.analysis.isolation import TREES, Forest, is_exact, isolation_scores
from lofsheet.analysis.result import Result
from lofsheet.arrays import Floats
from lofsheet.core import progress, ranking
from lofsheet.wording import amount, label, listing

EXACT = "Isolation Forest is exact here: the expected result over every possible tree."
AGREE = "All three methods put %s first."


@dataclass(frozen=True)
class Method:
    key: str
    name: str
    asks: str


K_DISTANCE = Method("k_distance", "k-distance", "is the point far from its neighbors?")
LOF = Method("lof", "LOF", "is the point in a sparser place than its neighbors are?")
ISOLATION = Method("isolation", "Isolation Forest", "do a few random cuts separate the point from the rest?")
METHODS = (K_DISTANCE, LOF, ISOLATION)


def method_scores(result: Result) -> dict[Method, Floats]:
    """Each method's score for every row. Higher is odder in all three."""
    k_distances = gather(result.groups, len(result), comparable_k_distances)
    return {K_DISTANCE: k_distances, LOF: result.scores, ISOLATION: isolation_by_row(result)}


def isolation_by_row(result: Result) -> Floats:
    isolation = np.full(len(result), np.nan)
    for done, group in enumerate(result.groups, 1):
        points = group.fit.points
        isolation[group.members] = (
            Forest(group.reference.points).scores(points) if result.reference else isolation_scores(points)
        )
        progress.report(done, len(result.groups))
    return isolation


def comparable_k_distances(group: Group) -> Floats:
    """At the last k. Groups differ in scale, so theirs are given as multiples of the group's mean."""
    k_distance = group.fit.at(group.fit.ks[-1]).k_distance
    return k_distance if group.name is None else k_distance / (k_distance.mean() or 1)


def verdict(result: Result, scores: Mapping[Method, Floats]) -> str:
    """A sentence on which row each method puts first, and where they disagree."""
    ranks = {method: ranking.ranks(values) for method, values in scores.items()}
    shared = np.flatnonzero(np.all([rank == 1 for rank in ranks.values()], axis=0))
    if len(shared):
        return AGREE % row_name(result, shared[0])
    pickers: dict[int, list[str]] = {}
    for method, rank in ranks.items():
        pickers.setdefault(int(np.nanargmin(rank)), []).append(method.name)
    picks = [
        f"{listing(names)} {'puts' if len(names) == 1 else 'put'} {row_name(result, row)} first"
        for row, names in pickers.items()
    ]
    return f"The methods disagree: {'; '.join(picks)}."


def row_name(result: Result, row: int) -> str:
    table = result.table
    name = f"{table.ids.name} {label(table.ids.values[row])}"
    return (
        f"{name} ({table.measured[0]} = {amount(table.points[row, 0])})" if len(table.measured) == 1 else name
    )


def method_notes(result: Result) -> list[str]:
    notes = ["Each k-distance is a multiple of its group's mean."] if result.table.groups else []
    if not result.reference and all(is_exact(group.fit.points) for group in result.groups):
        return [*notes, EXACT]
    return [*notes, f"Isolation Forest has {TREES} random trees, which are the same on every run."]
