"""One row of the search benchmark: contenders in processes of their own, taking turns."""

import importlib
import math
import multiprocessing
import os
import runpy
import time
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import psutil

import lofsheet
from lofsheet.core.fit import fit

# A peer that is stopped leaves its semaphores for Python to clean up, which it does with a warning.
os.environ["PYTHONWARNINGS"] = "ignore:resource_tracker"

ROUNDS = 3
LONG_RUN = 10
"""If the best peer takes more seconds than this, everyone gets one turn."""
HOPELESS = 1.3
"""A peer is stopped once it has taken this many times as long as the best so far."""


def run_lofsheet(points, case):
    return lofsheet.lof(points, case.ks if len(case.ks) > 1 else case.ks[0], metric=case.metric).scores


def run_peer(algorithm, points, case):
    from sklearn.neighbors import LocalOutlierFactor

    options = {} if algorithm == "default" else {"algorithm": algorithm, "n_jobs": -1}
    fits = (LocalOutlierFactor(k, metric=case.metric, **options).fit(points) for k in case.ks)
    return np.max([-fit.negative_outlier_factor_ for fit in fits], axis=0)


def serve(pipe, name, case):
    """Each turn is one run, or the best of as many as fit in a fifth of a second."""
    warnings.filterwarnings("ignore", "Duplicate values")
    run = run_lofsheet if name == "lofsheet" else partial(run_peer, name)
    points = case.points()
    # Imports are not timed, not even those that only a large table needs.
    for module in ("joblib", "scipy.spatial", "threadpoolctl"):
        importlib.import_module(module)
    run(points[:1000], case)
    pipe.send("ready")
    while pipe.recv():
        times = []
        while sum(times) < 0.2:
            start = time.perf_counter()
            scores = run(points, case)
            times.append(time.perf_counter() - start)
        pipe.send((min(times), scores))


class Contender:
    """`seconds` is its best time, and `memory` how far its resident size rose during its first turn."""

    def __init__(self, name, case):
        self.name, self.seconds, self.memory, self.scores = name, math.inf, 0, None
        self.pipe, far_end = multiprocessing.Pipe()
        context = multiprocessing.get_context("spawn")
        self.process = context.Process(target=serve, args=(far_end, name, case))
        self.process.start()
        far_end.close()
        self.pipe.recv()

    def turn(self, patience=math.inf):
        time.sleep(0.1)  # Let the last contender's threads go idle.
        watched, start = psutil.Process(self.process.pid), time.perf_counter()
        before = watched.memory_info().rss
        self.pipe.send(True)
        while not self.pipe.poll(0.005 if self.scores is None else 1):
            if self.scores is None:
                self.memory = max(self.memory, watched.memory_info().rss - before)
            if time.perf_counter() - start > patience:
                return
        seconds, self.scores = self.pipe.recv()
        self.seconds = min(self.seconds, seconds)

    def stop(self):
        self.process.terminate()
        self.process.join()


def race(case):
    """lofsheet, its fastest peer, and whether lofsheet's scores are right."""
    algorithms = ["kd_tree", "default", "ball_tree", "brute"]
    if case.columns > 15:  # Here the default is brute force, which uses every core already.
        algorithms = ["default", "kd_tree", "ball_tree"]
    started = [ours := Contender("lofsheet", case)]
    try:
        ours.turn()
        best = math.inf
        for algorithm in algorithms:
            started.append(peer := Contender(algorithm, case))
            peer.turn(HOPELESS * best + 0.5)
            best = min(best, peer.seconds)
            if peer.scores is None:
                peer.stop()
        peers = [peer for peer in started[1:] if peer.seconds <= HOPELESS * best]
        for _ in range(ROUNDS - 1 if best < LONG_RUN else 0):
            for contender in (ours, *peers):
                contender.turn()
    finally:
        for contender in started:
            contender.stop()
    peer = min(peers, key=lambda peer: peer.seconds)
    agrees = not case.peer_is_exact or np.allclose(ours.scores, peer.scores, rtol=1e-6, atol=0)
    return ours, peer, agrees and spot_check(case, ours.scores)


def spot_check(case, scores):
    """Check every step of the top row and of 20 random ones against distances to every other row."""
    oracle = runpy.run_path(str(Path(__file__).parents[1] / "tests" / "core" / "oracle.py"))
    points = case.points()
    result = fit(points, case.ks, metric=case.metric)
    is_first_copy = oracle["first_copies"](points)
    for row in [scores.argmax(), *np.random.default_rng(0).integers(len(points), size=20)]:
        steps = result.at(result.best_k[row])
        distance = oracle["distances"](points[[row]], points, case.metric)[0]
        size = np.linalg.norm(points[row])
        k_distance, near = oracle["neighborhood"](distance, row, is_first_copy, size, steps.k, "distinct")
        lrd = 1 / np.maximum(distance[near], steps.k_distance[near]).mean()
        expected = [k_distance, lrd, steps.lrd[near].mean() / lrd]
        if not np.allclose([steps.k_distance[row], steps.lrd[row], scores[row]], expected, rtol=1e-9, atol=0):
            return False
    return True
