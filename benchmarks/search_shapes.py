"""Seeded data of the shapes that make a neighbor search easy or hard."""

import numpy as np


def clustered(rng, rows, columns):
    """Ten separate Gaussians of different widths, and 1% uniform noise."""
    centers = rng.uniform(-10, 10, (10, columns))
    cluster = rng.integers(10, size=rows)
    points = rng.standard_normal((rows, columns))
    points *= rng.uniform(0.5, 1.5, 10)[cluster, None]
    points += centers[cluster]
    noise = rng.random(rows) < 0.01
    points[noise] = rng.uniform(-15, 15, (noise.sum(), columns))
    return points


def unclustered(rng, rows, columns):
    """One round Gaussian, in which no part of the space can be skipped."""
    return rng.standard_normal((rows, columns))


def overlapping(rng, rows, columns):
    """Ten Gaussians about as far apart as they are wide."""
    return rng.standard_normal((10, columns))[rng.integers(10, size=rows)] + unclustered(rng, rows, columns)


def heavy_tails(rng, rows, columns):
    """Cauchy values, the largest of which are about a million times the typical one."""
    return rng.standard_cauchy((rows, columns))


def unlike_units(rng, rows, columns):
    """Unscaled columns whose deviations run from 1 to a million."""
    return unclustered(rng, rows, columns) * np.logspace(0, 6, columns)


def flat(rng, rows, columns):
    """Columns that are mixtures of three hidden ones, with a little noise."""
    mixed = unclustered(rng, rows, 3) @ unclustered(rng, 3, columns)
    return mixed + 0.01 * unclustered(rng, rows, columns)


def integers(rng, rows, columns):
    """Digits from 0 to 9: many copies and many ties."""
    return rng.integers(10, size=(rows, columns)).astype(float)


def binary(rng, rows, columns):
    """Coin flips: few copies, but dozens of ties at each k-distance."""
    return rng.integers(2, size=(rows, columns)).astype(float)


def one_hot(rng, rows, columns):
    """Two categories of columns / 2 levels each: hundreds of ties at each k-distance."""
    levels = np.eye(columns // 2)
    return np.hstack([levels[rng.integers(len(levels), size=rows)] for _ in range(2)])


def pile(rng, rows, columns):
    """Clusters in which half of all rows are copies of one."""
    points = clustered(rng, rows, columns)
    points[rng.random(rows) < 0.5] = points[0]
    return points
