"""The neighbor graph: the outcome of one search, which serves every k up to the largest."""

from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

import numpy as np

from lofsheet.arrays import Floats, Ints
from lofsheet.core.chunks import run_chunks
from lofsheet.core.neighborhoods import NeighborFinder, Neighbors
from lofsheet.core.search.base import Candidates

T = TypeVar("T")

# Ties can make every row a neighbor of every other. Lines are kept up to the larger of these allowances,
# counted in entries. The rest are searched again whenever they are needed.
KEPT_PER_NEIGHBOR = 8
KEPT_IN_ALL = 2**24

WORTH_THREADS = 2**22
"""Going over fewer entries than this takes less time than handing them to threads."""


class NeighborGraph:
    """Each query's k-distances, as (len(ks), queries), and its neighbors."""

    def __init__(self, finder: NeighborFinder, ks: range) -> None:
        self.finder, self.ks = finder, ks
        self.k_distance = np.empty((len(ks), len(finder.queries)))
        self.parts: list[Candidates | Ints] = []
        """Blocks that were kept, and chunks of queries that were not."""
        for queries, k_distance, parts in run_chunks(_search, finder.split(ks[-1]), finder, ks):
            self.k_distance[:, queries] = k_distance
            self.parts += parts

    def neighbors(self, block: Candidates, at: int) -> Neighbors:
        """The neighbors on each line of a block, for the k at position `at`."""
        return self.finder.neighbors(block, self.ks[at], self.k_distance[at].take(block.queries))

    def mean(self, value: Callable[[int, Neighbors], Floats]) -> Floats:
        """(len(ks), queries) the mean of `value(position of k, neighbors)` over each query's neighbors."""
        means = np.empty_like(self.k_distance)

        def fill(block: Candidates) -> None:
            block = block._replace(site=block.site.astype(np.intp))  # Once, and not for every k.
            for at in range(len(self.ks)):
                near = self.neighbors(block, at)
                means[at][block.queries] = near.mean(value(at, near))

        self.map(fill, passes=len(self.ks))
        return means

    def map(self, work: Callable[[Candidates], T], only: Ints | None = None, passes: int = 1) -> list[T]:
        """`work` on blocks that hold every query once, or `only` some. It goes over each `passes` times."""
        parts = self.parts if only is None else self._select(only)
        entries = sum(part.site.size if isinstance(part, Candidates) else WORTH_THREADS for part in parts)

        def on_part(part: Candidates | Ints) -> list[T]:
            blocks = [part] if isinstance(part, Candidates) else self.finder.search(part, self.ks[-1])
            return [work(block) for block in blocks]

        is_quick = entries * passes < WORTH_THREADS
        done = map(on_part, parts) if is_quick else run_chunks(on_part, parts, local=True)
        return [result for results in done for result in results]

    def _select(self, queries: Ints) -> list[Candidates | Ints]:
        numbers, lines = self._addresses[:, queries]
        selected: list[Candidates | Ints] = []
        for number in np.unique(numbers):
            part, wanted = self.parts[number], lines[numbers == number]
            selected.append(
                Candidates(*(each[wanted] for each in part)) if isinstance(part, Candidates) else part[wanted]
            )
        return selected

    @cached_property
    def _addresses(self) -> Ints:
        """(2, queries) the part that holds each query, and its line there."""
        addresses = np.empty((2, len(self.finder.queries)), dtype=np.intp)
        for number, part in enumerate(self.parts):
            queries = part.queries if isinstance(part, Candidates) else part
            addresses[0, queries], addresses[1, queries] = number, np.arange(len(queries))
        return addresses


def _search(chunk: Ints, finder: NeighborFinder, ks: range) -> tuple[Ints, Floats, list[Candidates | Ints]]:
    room = len(chunk) * max(KEPT_PER_NEIGHBOR * (ks[-1] + 1), KEPT_IN_ALL // len(finder.queries))
    queries, k_distances, dropped = [], [], []
    parts: list[Candidates | Ints] = []
    for block in finder.search(chunk, ks[-1]):
        k_distance = finder.k_distance(block, ks).copy()
        queries.append(block.queries)
        k_distances.append(k_distance)
        block = finder.trim(block, k_distance[-1])
        if block.site.size <= room:
            room -= block.site.size
            # Stored column by column, the nearest k of every line lie together, whatever k is.
            parts.append(
                Candidates(block.queries, block.site.astype(np.int32, "F"), block.distance.copy("F"))
            )
        else:
            dropped.append(block.queries)
    if dropped:
        parts.append(np.concatenate(dropped))
    return np.concatenate(queries), np.concatenate(k_distances, axis=1), parts
