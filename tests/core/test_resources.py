"""Threads, clusters, progress, memory and imports."""

import subprocess
import sys
import threading
import tracemalloc

import joblib
import numpy as np
import pytest
from threadpoolctl import threadpool_info

from lofsheet.core import graph
from lofsheet.core.fit import fit
from lofsheet.core.progress import reporting
from lofsheet.core.search.boxes import Boxes

FLAT = np.random.default_rng(0).normal(size=(20_000, 2)).round(2)
WIDE = np.random.default_rng(0).normal(size=(6000, 20))


@pytest.fixture
def searching_threads(monkeypatch):
    """The thread that searched each chunk."""
    threads, search = [], Boxes.search
    monkeypatch.setattr(Boxes, "search", lambda *args: threads.append(threading.get_ident()) or search(*args))
    return threads


def peak_bytes(run):
    tracemalloc.start()
    try:
        with joblib.parallel_config(n_jobs=1):
            run()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.skipif(joblib.cpu_count() < 2, reason="needs two cores")
def test_chunks_run_on_threads_unless_joblib_is_told_otherwise(searching_threads):
    with joblib.parallel_config(n_jobs=1):
        alone = fit(FLAT).scores
    assert set(searching_threads) == {threading.get_ident()}
    searching_threads.clear()
    assert fit(FLAT).scores.tolist() == alone.tolist()
    assert searching_threads
    assert threading.get_ident() not in searching_threads


def test_a_dask_cluster_gives_equal_scores():
    distributed = pytest.importorskip("distributed")
    cluster = distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, dashboard_address=None, host="127.0.0.1"
    )
    with cluster, distributed.Client(cluster) as client:
        with joblib.parallel_config(backend="dask"):
            scores = [fit(points).scores for points in (FLAT, WIDE)]
        tasks = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert len(tasks) == 2
    assert sum(tasks.values()) >= 4
    for points, from_cluster in zip((FLAT, WIDE), scores, strict=True):
        np.testing.assert_allclose(from_cluster, fit(points).scores, rtol=1e-14)


def test_progress_counts_up_to_the_total():
    calls = []
    with reporting(lambda done, total: calls.append((done, total))):
        fit(FLAT)
    fit(FLAT)
    assert len(calls) > 1
    assert calls == [(done + 1, len(calls)) for done in range(len(calls))]


@pytest.mark.filterwarnings("ignore:.*tasks.*:UserWarning")
def test_an_interrupt_abandons_the_search_and_restores_the_blas_threads(searching_threads):
    totals = []

    def interrupt(done, total):
        totals.append(total)
        raise KeyboardInterrupt

    before = threadpool_info()
    with joblib.parallel_config(n_jobs=2), reporting(interrupt), pytest.raises(KeyboardInterrupt):
        fit(np.random.default_rng(0).normal(size=(300_000, 3)), 50)
    assert len(searching_threads) < totals[0] / 2
    assert threadpool_info() == before
    for (
        thread
    ) in threading.enumerate():  # A chunk that is still under way would count as a later test's memory.
        if thread.ident in searching_threads:
            thread.join()


@pytest.mark.filterwarnings("ignore::lofsheet.core.fit.InfiniteScoreWarning")
@pytest.mark.parametrize("rule", ["distinct", "ties", "first"])
def test_a_pile_of_copies_takes_little_memory(rule):
    points = np.concatenate([np.zeros((100_000, 2)), FLAT[:1000]])
    assert peak_bytes(lambda: fit(points, 20, rule).at(20).list_lengths) < 200 * len(points)


def test_memory_stays_linear_when_every_row_ties_with_every_other(monkeypatch):
    monkeypatch.setattr(graph, "KEPT_IN_ALL", 0)

    def run(rows):
        # Any two rows differ in some bit, so under Chebyshev distance all are 1 apart.
        points = np.arange(rows)[:, None] >> np.arange(11) & 1
        assert (fit(points, 5, metric="chebyshev").at(5).neighbor_count == rows - 1).all()

    run(450)  # Imports would count as memory.
    assert peak_bytes(lambda: run(1400)) < 2 * peak_bytes(lambda: run(700))


def test_a_small_table_needs_only_numpy():
    code = """
import sys
from lofsheet.core.fit import fit
for metric in ("euclidean", "manhattan", "chebyshev"):
    fit([[i, i * i % 17] for i in range(300)], metric=metric).at(20).lists([0])
print(*{"scipy", "joblib", "threadpoolctl", "sklearn", "pandas"} & set(sys.modules), end="")
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout == b""
