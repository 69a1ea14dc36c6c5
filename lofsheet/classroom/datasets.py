"""Making up each student's points: a cluster of small whole numbers and one outlier.

Few random tables make a good exercise, so one point at a time is moved to where it leaves the fewest flaws.
"""

import hashlib

import numpy as np

from lofsheet.arrays import Array, Bools, Floats
from lofsheet.classroom.assignment import Assignment
from lofsheet.classroom.tasks import TASKS, Work, solve
from lofsheet.errors import InputError

LOWEST_OUTLIER, HIGHEST_ORDINARY = 2.0, 1.4
VISIBLE = 0.05
"""Numbers this far apart still differ after any rounding that marking accepts."""
NARROWEST_CLUSTER = 8
FIELD_PER_CLUSTER = 2.5
WIDENINGS, WIDENING = 10, 1.25
MOVES_PER_POINT, TRIALS_PER_MOVE = 3, 24


def make_points(assignment: Assignment, identity: str) -> Floats:
    """One student's table. It depends on the assignment and on `identity`, and on nobody else."""
    random = random_source(assignment, identity)
    # Distances need more room to differ on a line, and where there are many neighbors.
    side = max(NARROWEST_CLUSTER, assignment.points * (3 if assignment.columns == 1 else assignment.k / 5))
    for _ in range(WIDENINGS):
        points = search(assignment, random, round(side))
        if points is not None:
            return np.array(points)
        side *= WIDENING
    raise InputError(
        f"No table of small whole numbers was found with {assignment.points} points, k = {assignment.k} and "
        "one clear outlier. Use more columns, fewer points or another k."
    )


def random_source(assignment: Assignment, identity: str) -> np.random.RandomState:
    """NumPy promises that this generator, unlike its newer ones, gives the same numbers in every release."""
    text = f"{assignment.seed}\0{identity}"
    return np.random.RandomState(np.frombuffer(hashlib.sha256(text.encode()).digest(), "<u4"))


def search(assignment: Assignment, random: np.random.RandomState, side: int) -> Floats | None:
    """A flawless table whose cluster is `side` wide, if a bounded number of moves finds one."""
    count, columns, field = assignment.points, assignment.columns, round(FIELD_PER_CLUSTER * side)
    outlier = int(random.randint(1, count))  # never the worked row
    corner = random.randint(1, field - side + 2, columns)

    def places(point: int, trials: int) -> Array:
        if point == outlier:
            return random.randint(1, field + 1, (trials, columns))
        return corner + random.randint(0, side, (trials, columns))

    points: Floats = np.concatenate([places(point, 1) for point in range(count)]).astype(float)
    for move in range(MOVES_PER_POINT * count):
        point = (outlier + move) % count
        trials = np.repeat(points[None], TRIALS_PER_MOVE + 1, axis=0)
        trials[:-1, point] = places(point, TRIALS_PER_MOVE)
        found = flaws(solve(trials, assignment), assignment, outlier)
        points = trials[found.argmin()]
        if not found.min():
            return np.array(points)
    return None


def flaws(work: Work, assignment: Assignment, outlier: int) -> Array:
    """How far each table of a stack is from a good exercise."""
    return np.asarray(
        outlier_flaws(work, outlier) + tie_flaws(work, assignment) + hidden_mistakes(work, assignment)
    )


def outlier_flaws(work: Work, outlier: int) -> Array:
    scores, neighbor = work["lof"][..., 0], work["neighbor"]
    rivals = ~(np.delete(scores, outlier, axis=1) <= HIGHEST_ORDINARY)
    # The worked row tells nothing of the outlier's steps if neither is the other's neighbor.
    entangled = neighbor[:, :, outlier].sum(axis=1) + neighbor[:, outlier, 0]
    return np.asarray(rivals.sum(axis=1) + entangled + ~(scores[:, outlier] >= LOWEST_OUTLIER))


def tie_flaws(work: Work, assignment: Assignment) -> Array:
    """Repeated points, and distances around the k-th that are too close to tell apart."""
    k = assignment.k
    gaps = np.diff(np.sort(work["distance"], axis=-1)[..., : k + 3], axis=-1)
    unclear: Bools = gaps[..., : k + 1] < VISIBLE
    unclear[..., 1 : k - 1] &= k <= 3  # among many neighbors, the order of the nearest is beside the point
    if not assignment.ties:
        return np.asarray(unclear.sum(axis=(1, 2)))
    tied = gaps[..., k] == 0
    unclear[..., k] = ((gaps[..., k:] > 0) & (gaps[..., k:] < VISIBLE)).any(axis=-1)
    return np.asarray(unclear.sum(axis=(1, 2)) + ~tied[:, 1:].any(axis=1))


def hidden_mistakes(work: Work, assignment: Assignment) -> Array:
    """How many more rows would have to change under each classic mistake, for most of them to show it."""
    short = np.zeros(len(work["points"]))
    for task in TASKS:
        if task.mistake:
            with np.errstate(divide="ignore", invalid="ignore"):
                shows = np.abs(task.mistake.rule(work, assignment) - work[task.name]) >= VISIBLE
            if task.name == "reach":
                shows &= work["neighbor"] == 1
            short += np.maximum(0, assignment.points // 2 + 1 - shows[:, 1:].any(axis=-1).sum(axis=1))
    return short
