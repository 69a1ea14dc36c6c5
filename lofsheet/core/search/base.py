"""What every search strategy promises, and the pieces they share."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

import numpy as np

from lofsheet.arrays import Array, Floats, Ints

BLOCK_ENTRIES = 2**17
"""About how many distances to work on at a time, so that they stay in the processor's cache."""

FAR = np.finfo(np.float64).max
"""The distance that fills the unused end of a line in a block."""


class Candidates(NamedTuple):
    """A block of the points that may be neighbors of some queries: a line for each query, nearest first."""

    queries: Ints
    site: Array
    distance: Floats


class Strategy(Protocol):
    """An exact search among fixed points."""

    def split(self, queries: Floats, count: int) -> list[Ints]:
        """Deal the queries into chunks that are quick to search together."""

    def search(self, queries: Floats, norm: Floats, count: int) -> Iterator[Candidates]:
        """Put each query on one line of one block of bounded size.

        The line holds its `count` nearest points and all that `ties.radius` ties with the last of those.
        It may hold farther ones too. Distances come from differences in double precision.
        """


def search_among(
    strategy: Strategy, lines: Ints, queries: Floats, norm: Floats, count: int
) -> Iterator[Candidates]:
    """Search for only some of the queries, if any."""
    for block in strategy.search(queries[lines], norm[lines], count) if len(lines) else ():
        yield block._replace(queries=lines[block.queries])


def split_evenly(items: Ints, length: int) -> list[Ints]:
    """Cut `items` into nearly equal runs of at most `length`, and at least one item each."""
    number = -(-len(items) // max(length, 1))
    return [items[len(items) * i // number : len(items) * (i + 1) // number] for i in range(number)]


def in_order(queries: Ints, index: Ints, distance: Floats) -> Candidates:
    """Sort lines that are nearly in order already, which suits a stable sort."""
    wrong = np.flatnonzero((distance[:, 1:] < distance[:, :-1]).any(axis=1))
    order = distance[wrong].argsort(kind="stable") + wrong[:, None] * index.shape[1]
    index[wrong], distance[wrong] = index.take(order), distance.take(order)
    return Candidates(queries, index, distance)


def padded_positions(starts: Ints, lengths: Ints) -> Ints:
    """A line for each of some lists that lie end to end: where its entries are, made up to the longest with -1."""
    place = np.arange(lengths.max())
    return np.where(place < lengths[:, None], starts[:, None] + place, -1)


def pack(queries: Ints, lengths: Ints, index: Array, distance: Floats) -> Iterator[Candidates]:
    """Sort lists of any lengths, laid end to end, into blocks. Like lengths go together, to save padding."""
    starts = np.cumsum(lengths) - lengths
    kind = np.log2(lengths / lengths.min()).astype(np.intp)
    index, distance = np.append(index, 0), np.append(distance, FAR)
    for each in np.flatnonzero(np.bincount(kind)):
        lines = np.flatnonzero(kind == each)
        entries = padded_positions(starts[lines], lengths[lines])
        entries = np.take_along_axis(entries, distance[entries].argsort(axis=1), axis=1)
        yield Candidates(queries[lines], index[entries], distance[entries])


def sample_of(points: Floats, number: int) -> Floats:
    """A sample without repeats, the same every time. It steers the search, and never changes a result."""
    return points[np.random.default_rng(0).choice(len(points), min(number, len(points)), replace=False)]
