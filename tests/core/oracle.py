"""LOF written straight from the definitions, one row at a time, to check the core against."""

from types import SimpleNamespace

import numpy as np

ORDER = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}


def distances(queries, points, metric):
    return np.array([np.linalg.norm(points - query, ORDER[metric], axis=1) for query in queries])


def first_copies(points):
    return np.isin(np.arange(len(points)), np.unique(points, axis=0, return_index=True)[1])


def neighborhood(distance, own, is_first_copy, size, k, rule):
    others = np.flatnonzero(np.arange(len(distance)) != own)
    counted = distance[is_first_copy & (distance > 0)] if rule == "distinct" else distance[others]
    k_distance = np.sort(counted)[k - 1]
    tolerance = 1e-12 * k_distance + min(1e-15 * size, 0.01 * k_distance)
    within = others[distance[others] <= k_distance + tolerance]
    if rule == "first":
        closer = distance[within] < k_distance - tolerance
        within = np.sort(np.concatenate([within[closer], within[~closer]])[:k])
    return k_distance, within


def brute_force(points, k, rule="distinct", metric="euclidean", new=None):
    """Every step for `points`, or for the rows `new` against them."""
    queries = points if new is None else new
    distance = distances(queries, points, metric)
    is_first_copy = first_copies(points)
    size = np.linalg.norm(queries[:, np.ptp(points, axis=0) > 0], axis=1)
    found = [
        neighborhood(distance[i], i if new is None else -1, is_first_copy, size[i], k, rule)
        for i in range(len(queries))
    ]
    own = SimpleNamespace(k_distance=np.array([f[0] for f in found]), neighbors=[f[1] for f in found])
    own.distance = distance
    table = own if new is None else brute_force(points, k, rule, metric)
    reach = [np.maximum(table.k_distance[near], distance[i, near]) for i, near in enumerate(own.neighbors)]
    own.lrd = np.array([1 / each.mean() if each.any() else np.inf for each in reach])
    pairs = zip(own.lrd, own.neighbors, strict=True)
    own.scores = np.array([1.0 if lrd == np.inf else table.lrd[near].mean() / lrd for lrd, near in pairs])
    return own


def assert_same(steps, expected, points):
    """The core's steps are the oracle's, and its compact lists name exactly the oracle's neighbors."""
    for name in ("k_distance", "lrd", "scores"):
        np.testing.assert_allclose(getattr(steps, name), getattr(expected, name), rtol=1e-11, err_msg=name)
    rows = np.arange(len(expected.scores))
    lists = steps.lists(rows)
    assert steps.neighbor_count.tolist() == [len(near) for near in expected.neighbors]
    assert steps.list_lengths.tolist() == np.diff(lists.starts).tolist()
    location = np.unique(points, axis=0, return_inverse=True)[1].ravel()
    for i, near in enumerate(expected.neighbors):
        part = slice(lists.starts[i], lists.starts[i + 1])
        _, earliest, weights = np.unique(location[near], return_index=True, return_counts=True)
        listed = dict(zip(lists.rows[part], lists.weights[part], strict=True))
        assert listed == dict(zip(near[earliest], weights, strict=True))
        assert (np.diff(lists.distances[part]) >= 0).all()
    owners = np.repeat(rows, np.diff(lists.starts))
    np.testing.assert_allclose(lists.distances, expected.distance[owners, lists.rows], rtol=1e-13)
    for i in rows[:: len(rows) // 4 + 1]:
        assert steps.neighbors(i).tolist() == expected.neighbors[i].tolist()
