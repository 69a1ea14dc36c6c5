"""Which strategy to use. The thresholds come from measurement, and a wrong choice costs only time."""

import numpy as np

from lofsheet.arrays import Floats
from lofsheet.core.chunks import one_blas_thread
from lofsheet.core.metrics import Distance
from lofsheet.core.search.balls import Balls
from lofsheet.core.search.base import Strategy, sample_of
from lofsheet.core.search.boxes import Boxes, fits_boxes
from lofsheet.core.search.rescaled import Rescaled, is_extreme
from lofsheet.core.search.scan import Scan

FEW_POINTS, FEW_PER_NEIGHBOR = 400, 40
"""Up to this many points, in all or for each neighbor, a scan is quickest and needs nothing but NumPy."""
BOX_COLUMNS, BOX_K = 3, 5
"""With no more columns and no lower k, boxes beat a tree."""
SCANNED_PER_NEIGHBOR = 500
"""Up to this many points for each neighbor, the few queries that boxes leave are not worth a tree."""
WIDE_K, MODERATE_PER_NEIGHBOR = 64, 200
"""A tree pays dearly for each neighbor. With so wide a k, balls are as quick, and spare importing SciPy."""


def choose_strategy(points: Floats, metric: Distance | None, k: int) -> Strategy:
    """The strategy that suits these points. Without a metric, they are a matrix of distances."""
    if metric is None:
        return Scan(points, None)
    if is_extreme(points):
        return Rescaled(points, lambda rescaled: _by_shape(rescaled, metric, k))
    return _by_shape(points, metric, k)


def _by_shape(points: Floats, metric: Distance, k: int) -> Strategy:
    rows, columns = points.shape
    if rows <= max(FEW_POINTS, FEW_PER_NEIGHBOR * k):
        return Scan(points, metric, numpy_only=rows * points.size <= 2**21)
    if metric.power == 2 and columns <= BOX_COLUMNS and k >= BOX_K and fits_boxes(points):
        fallback = Scan if rows <= SCANNED_PER_NEIGHBOR * k else _tree
        return Boxes(points, lambda ordered: fallback(ordered, metric))
    if metric.power == 2 and k >= WIDE_K and rows <= MODERATE_PER_NEIGHBOR * k:
        return _without_tree(Scan(points, metric), metric)
    # A tree's cost per query grows with the dimension, and a scan's with the rows. Only Euclidean scans get
    # the speed of a matrix product, and a tree's boxes suit Chebyshev distance best.
    tree_limit = 1.25 * np.log10(rows) + {1.0: 1, 2.0: 0}.get(metric.power, 3)
    if columns > tree_limit:
        scan = Scan(points, metric)
        if rows <= 4 * scan.chunk_length:
            return scan
        if columns > 32 or _local_dimension(scan) > tree_limit - 1:
            return _without_tree(scan, metric)
    return _tree(points, metric)


def _tree(points: Floats, metric: Distance) -> Strategy:
    from lofsheet.core.search.tree import Tree  # SciPy is slow to import.

    return Tree(points, metric)


def _without_tree(scan: Scan, metric: Distance) -> Strategy:
    return Balls(scan, metric) if _has_separate_regions(scan.points, metric) else scan


def _local_dimension(scan: Scan) -> float:
    """In how many directions the data spreads, judged by how fast neighbors get farther at a few points."""
    probes, count = sample_of(scan.points, 24), 12
    with one_blas_thread:
        blocks = scan.search(probes, np.zeros(len(probes)), count)
        distance = np.concatenate([block.distance[:, :count] for block in blocks])
    ratios = (distance / np.maximum(distance[:, -1:], 1e-300))[:, :-1]
    growth = -np.log(ratios[ratios > 0]).sum()
    return float(np.count_nonzero(ratios) / growth) if growth else np.inf


def _has_separate_regions(points: Floats, metric: Distance) -> bool:
    """Whether, in a sample, the ball around a typical point would leave out most of the others."""
    sample = sample_of(points, 256)
    distance = np.array([metric.between(point, sample[16:]) for point in sample[:16]])
    return bool(np.mean(distance <= 1.8 * distance.min(axis=1, keepdims=True)) < 0.25)
