"""A k-d tree whose leaves are all of one size, so that NumPy can walk it for many boxes at once.

Coordinates are stored with the columns on the first axis, since NumPy is slow along a short last one.
"""

import numpy as np

from lofsheet.arrays import Floats, Ints

LEAF, CHILDREN = 16, 4
"""How many points a leaf has, and how many cells make up a cell of the level above."""
PADDING = 1e18
"""Every coordinate of a point that only fills up a leaf. Its square still fits in single precision."""


def spatial_order(points: Floats) -> Ints:
    """An order in which each run of `LEAF` points, of twice as many, and so on, is a cell of a k-d tree."""
    order, columns = np.arange(len(points)), points.T.copy()
    half = LEAF * 2 ** ((len(points) - 1) // LEAF).bit_length()
    while (half := half // 2) >= LEAF:
        whole = len(points) - len(points) % (2 * half)
        full, last = columns[:, :whole].reshape(len(columns), -1, 2 * half), columns[:, None, whole:]
        moves = np.concatenate([_halving(full, half), whole + _halving(last, half)])
        order, columns = order.take(moves, mode="clip"), columns.take(moves, axis=1, mode="clip")
    return order


def _halving(cells: Floats, half: int) -> Ints:
    """For (d, cells, points), the order that starts each cell with the `half` lowest along its longest side."""
    _, number, size = cells.shape
    if size <= half:
        return np.arange(number * size)
    sample = np.moveaxis(cells[..., :: size // LEAF], 2, 0).copy()
    order = cells[np.ptp(sample, axis=0).argmax(axis=0), np.arange(number)].argpartition(half, axis=1)
    order += np.arange(number)[:, None] * size
    return np.ravel(order)


class Leaves:
    """Points that are in `spatial_order`. `columns` is (d, leaves, LEAF), and leaf -1 is all padding."""

    def __init__(self, points: Floats) -> None:
        self.columns = np.full((points.shape[1], len(points) // LEAF + 2, LEAF), PADDING)
        low = high = self.columns.reshape(points.shape[1], -1)[:, : len(points)]
        low[:] = points.T
        self.levels: list[tuple[Floats, Floats]] = []
        """The lowest and highest corners of the cells, from the top down. A cell that is missing is nowhere."""
        while not self.levels or low.shape[1] > CHILDREN:
            starts = np.arange(0, low.shape[1], CHILDREN if self.levels else LEAF)
            low, high = np.minimum.reduceat(low, starts, axis=1), np.maximum.reduceat(high, starts, axis=1)
            missing = [(0, 0), (0, -len(starts) % CHILDREN)]
            self.levels.insert(0, (np.pad(low, missing, constant_values=np.inf), np.pad(high, missing)))

    def near(self, low: Floats, high: Floats, reach: Floats, most: int) -> tuple[Ints, Ints]:
        """How many leaves are within reach of each of the (d, n) boxes, and those leaves, end to end.

        A box with more than `most` gets none.
        """
        box, cell = np.arange(len(reach)), np.zeros(len(reach), np.intp)
        for level in self.levels:
            gaps = _squared_gaps(level, cell, low.take(box, axis=1), high.take(box, axis=1))
            parent, child = np.divmod(np.flatnonzero((gaps <= reach.take(box) ** 2).T), CHILDREN)
            box, cell = box.take(parent), cell.take(parent) * CHILDREN + child
            kept = (np.bincount(box) <= most).take(box)
            box, cell = box[kept], cell[kept]
        return np.bincount(box, minlength=len(reach)), cell

    def rough_k_distance(self, centers: Floats, count: int) -> Floats:
        """From each of the (d, n) centers to its `count`-th nearest point, among the points of its own cell."""
        cell, leaves = np.zeros(centers.shape[1], np.intp), CHILDREN ** len(self.levels)
        for level in self.levels:
            if leaves // CHILDREN * LEAF < 3 * count:
                break
            cell = cell * CHILDREN + _squared_gaps(level, cell, centers, centers).argmin(axis=0)
            leaves //= CHILDREN
        own = np.minimum(cell[:, None] * leaves + np.arange(leaves), self.columns.shape[1] - 1)
        gaps = self.columns.take(own, axis=1).reshape(*centers.shape, -1) - centers[..., None]
        return np.asarray(np.partition(np.einsum("inp,inp->np", gaps, gaps), count - 1)[:, count - 1] ** 0.5)


def _squared_gaps(level: tuple[Floats, Floats], parents: Ints, low: Floats, high: Floats) -> Floats:
    """(CHILDREN, n) between each of n boxes and the children of its parent cell."""
    children = parents * CHILDREN + np.arange(CHILDREN)[:, None]
    cell_low, cell_high = (corner.take(children, axis=1) for corner in level)
    gaps = np.maximum(np.maximum(cell_low - high[:, None], low[:, None] - cell_high), 0)
    return np.asarray(np.einsum("icn,icn->cn", gaps, gaps))
