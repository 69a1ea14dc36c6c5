"""Every search strategy returns the brute-force neighborhoods, ties included, on awkward data."""

from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from lofsheet.core import graph
from lofsheet.core.fit import fit
from lofsheet.core.metrics import METRICS
from lofsheet.core.search import balls, boxes, scan, shortlist
from lofsheet.core.search.balls import Balls
from lofsheet.core.search.boxes import Boxes, fits_boxes
from lofsheet.core.search.choice import choose_strategy
from lofsheet.core.search.rescaled import Rescaled
from lofsheet.core.search.scan import Scan
from lofsheet.core.search.tree import Tree
from tests.core.oracle import assert_same, brute_force, distances

pytestmark = pytest.mark.filterwarnings(
    "ignore::lofsheet.core.fit.InfiniteScoreWarning", "error::RuntimeWarning"
)

STRATEGIES = {
    "tree": Tree,
    "scan": Scan,
    "numpy scan": lambda points, metric: Scan(points, metric, numpy_only=True),
    "balls": lambda points, metric: Balls(Scan(points, metric), metric),
    "rescaled": lambda points, metric: Rescaled(points, lambda rescaled: Scan(rescaled, metric)),
}
SHAPES = {
    "gaussian": lambda rng, shape: rng.normal(size=shape),
    "heavy tails": lambda rng, shape: rng.standard_cauchy(shape) ** 3,
    "decimal grid": lambda rng, shape: rng.integers(8, size=shape) / 10,
    "binary": lambda rng, shape: rng.integers(2, size=shape) * 1.0,
    "pile": lambda rng, shape: rng.normal(size=shape) * rng.integers(2, size=(shape[0], 1)),
    "clusters": lambda rng, shape: rng.normal(size=shape) + 30 * rng.integers(3, size=(shape[0], 1)),
    "far grids": lambda rng, shape: rng.integers(5, size=shape) + 1e5 * rng.integers(3, size=(shape[0], 1)),
    "sentinel": lambda rng, shape: rng.normal(size=shape) + 1e10 * rng.integers(2, size=(shape[0], 1)),
    "unlike units": lambda rng, shape: rng.normal(size=shape) * np.logspace(0, 8, shape[1]),
    "sorted": lambda rng, shape: np.sort(rng.normal(size=shape), axis=0),
}
UNITS = [1e-12, 1e-3, 1, 1e6, 1e20]


@st.composite
def tables(draw):
    """A table, and new rows of the same kind, some of which repeat the table's."""
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    shape = draw(st.sampled_from([20, 70, 160])), draw(st.sampled_from([1, 2, 3, 8, 40]))
    rows = SHAPES[draw(st.sampled_from(list(SHAPES)))](rng, shape)
    rows = (rows + draw(st.sampled_from([0, 1e9]))) * draw(st.sampled_from(UNITS))
    return rows[8:], rows[:12]


@pytest.fixture
def _small_pieces(monkeypatch):
    """Make small tables take the paths of large ones: many tiles, many balls, and lines that are not kept."""
    monkeypatch.setattr(shortlist, "TILE_ENTRIES", 1000)
    monkeypatch.setattr(scan, "BATCH", 48)
    monkeypatch.setattr(balls, "SMALLEST_GROUP", 2)
    monkeypatch.setattr(balls, "BALL_COST", 0)
    monkeypatch.setattr(balls, "HOME", 0)
    monkeypatch.setattr(graph, "KEPT_IN_ALL", 0)
    monkeypatch.setattr(graph, "KEPT_PER_NEIGHBOR", 2)
    monkeypatch.setattr(graph, "WORTH_THREADS", 0)
    monkeypatch.setattr(
        graph, "run_chunks", lambda work, chunks, *common, local=0: [work(c, *common) for c in chunks]
    )


@pytest.mark.usefixtures("_small_pieces")
@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize(
    ("strategy", "sorts"), [*((name, True) for name in STRATEGIES), ("scan", False), ("balls", False)]
)
def test_strategy_matches_brute_force(strategy, sorts, metric, monkeypatch):
    monkeypatch.setattr(scan, "POINTS_PER_NEIGHBOR", 1000 * sorts)

    @settings(
        derandomize=True, deadline=None, max_examples=50 if metric == "euclidean" else 25, database=None
    )
    @given(tables(), st.integers(1, 7), st.sampled_from(["distinct", "ties", "first"]))
    def check(table, k, rule):
        points, new = table
        assume(len(np.unique(points, axis=0)) > k + 2 or rule != "distinct")
        with patch("lofsheet.core.fit.choose_strategy", lambda *shape: STRATEGIES[strategy](*shape[:2])):
            result = fit(points, range(k, k + 3, 2), rule, metric)
        assert_same(result.at(k), brute_force(points, k, rule, metric), points)
        assert_same(result.place_new(new).at(k + 2), brute_force(points, k + 2, rule, metric, new), points)

    check()


@pytest.mark.usefixtures("_small_pieces")
@pytest.mark.parametrize("margin", [0.6, 1.25])
@pytest.mark.parametrize("shape", SHAPES)
def test_boxes_match_brute_force_however_poor_their_guess(shape, margin, monkeypatch):
    monkeypatch.setattr(boxes, "MARGIN", margin)
    monkeypatch.setattr(boxes, "NEIGHBORS_PER_CHUNK", 2000)
    monkeypatch.setattr(boxes, "ESTIMATES_PER_BATCH", 2**16)
    monkeypatch.setattr(
        "lofsheet.core.fit.choose_strategy",
        lambda points, metric, k: Boxes(points, lambda ordered: Tree(ordered, metric)),
    )

    @settings(derandomize=True, deadline=None, max_examples=8, database=None)
    @given(st.integers(0, 10**6))
    def check(seed):
        rng = np.random.default_rng(seed)
        rows = SHAPES[shape](rng, (rng.choice([130, 336, 337, 600]), rng.integers(1, 4)))
        rows = (rows + rng.choice([0, 1e6])) * rng.choice([1e-30, 1e-12, 1, 1e3])
        points, new, k = rows[80:], rows[:100], int(rng.integers(1, 12))
        rule = rng.choice(["ties", "first", *["distinct"] * (len(np.unique(points, axis=0)) > k)])
        assume(fits_boxes(points))
        result = fit(points, k, rule)
        assert_same(result.at(k), brute_force(points, k, rule, "euclidean"), points)
        assert_same(result.place_new(new).at(k), brute_force(points, k, rule, "euclidean", new), points)

    check()


def test_boxes_leave_few_queries_to_the_fallback():
    points, left = np.random.default_rng(0).normal(size=(8000, 2)), []
    fallback = SimpleNamespace(search=lambda queries, *_: left.extend(queries) or ())
    strategy = Boxes(points, lambda _: fallback)
    blocks = list(strategy.search(points[strategy.order], np.zeros(8000), 21))
    assert sum(len(block.queries) for block in blocks) == 8000 - len(left) > 7500


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(tables(), st.sampled_from(list(METRICS)))
def test_screens_stay_within_their_error_bounds(table, metric):
    points, queries = table
    for screen in Scan(points, METRICS[metric]).screens(queries):
        prepared, error = screen.prepare(queries)
        estimates = np.empty((len(points), len(queries)), error.precision)
        screen.estimate(prepared, slice(None), estimates)
        true = (distances(points, queries, metric) / error.unit) ** error.power
        assert (np.abs(estimates - true) <= error.relative * true + error.absolute).all()


@pytest.mark.parametrize(
    ("shape", "rows", "columns", "metric", "k", "expected"),
    [
        ("gaussian", 20_000, 2, "manhattan", 20, Tree),
        ("gaussian", 20_000, 2, "euclidean", 20, Boxes),
        ("many clusters", 20_000, 3, "euclidean", 20, Boxes),
        ("gaussian", 12_000, 2, "euclidean", 150, Boxes),
        ("decimal grid", 20_000, 4, "chebyshev", 20, Tree),
        ("unlike units", 12_000, 12, "euclidean", 20, Tree),
        ("gaussian", 8000, 24, "euclidean", 20, Scan),
        ("binary", 6000, 24, "euclidean", 20, Scan),
        ("many clusters", 10_000, 24, "euclidean", 20, Balls),
        ("many clusters", 8000, 24, "manhattan", 20, Balls),
        ("gaussian", 5000, 1, "euclidean", 150, Scan),
        ("heavy tails", 5000, 3, "manhattan", 150, Scan),
        ("decimal grid", 6000, 4, "euclidean", 150, Scan),
        ("far grids", 6000, 5, "euclidean", 150, Scan),
        ("gaussian", 12_000, 4, "euclidean", 150, Balls),
    ],
)
def test_large_tables_get_the_right_strategy_and_the_right_neighbors(
    shape, rows, columns, metric, k, expected
):
    rng = np.random.default_rng(0)
    if shape == "many clusters":
        points = (
            rng.normal(size=(rows, columns)) + rng.normal(0, 9, (12, columns))[rng.integers(12, size=rows)]
        )
        points[:50] = rng.normal(0, 9, (50, columns))
    else:
        points = SHAPES[shape](rng, (rows, columns))
    assert isinstance(choose_strategy(np.unique(points, axis=0), METRICS[metric], k), expected)
    steps = fit(points, k, "ties", metric).at(k)
    for row in [0, 1, *rng.integers(rows, size=30)]:
        distance = distances(points[[row]], points, metric)[0]
        distance[row] = np.inf
        k_distance = np.sort(distance)[k - 1]
        assert steps.k_distance[row] == pytest.approx(k_distance, rel=1e-13)
        assert steps.neighbors(row).tolist() == np.flatnonzero(distance <= k_distance * (1 + 1e-12)).tolist()


def test_rows_far_from_the_center_still_get_short_lists():
    points = np.random.default_rng(0).normal(size=(600, 20))
    points[::2, 0] += 1e10
    blocks = Scan(points, METRICS["euclidean"]).search(points, np.zeros(600), 6)
    assert max(block.site.shape[1] for block in blocks) < 20
