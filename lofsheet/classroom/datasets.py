"""Making up each student's points: a tight cluster, an outlier beside it, and a loose cluster farther off.

The loose cluster has the largest k-distance, so only a local score finds the outlier. Few random tables make a good
exercise, so one point at a time is moved to where it leaves the fewest flaws.
"""

import hashlib

import numpy as np

from lofsheet.arrays import Array, Bools, Floats, Ints
from lofsheet.classroom.arithmetic import ALLOWANCE, Work, solve
from lofsheet.classroom.assignment import Assignment
from lofsheet.classroom.mistakes import classic_mistakes
from lofsheet.errors import InputError

LOWEST_OUTLIER, HIGHEST_ORDINARY = 2.0, 1.4
CLEARLY_LARGER = 1.1
VISIBLE = 0.05
"""Numbers this far apart still differ after rounding. So do the distances around a k-distance, unless they tie."""
TIGHT, OUTLIER, LOOSE = range(3)
"""The roles of the points."""
NARROWEST_CLUSTER = 5
OUTLIER_ROOM, LOOSE_GAP, LOOSE_SIDE = 2, 2.5, 4
"""In widths of the tight cluster."""
ATTEMPTS, WIDENING = 30, 1.06
MOVES_PER_POINT, TRIALS_PER_MOVE = 4, 32


def make_points(assignment: Assignment, identity: str) -> Floats:
    """One student's table. It depends on the assignment and on `identity`, and on nobody else."""
    random = random_source(assignment, identity)
    # Distances need more room to differ on a line, and among many points.
    tight = assignment.points / (2 if assignment.has_two_clusters else 1)
    side = max(NARROWEST_CLUSTER, tight * (2 if assignment.columns == 1 else 1))
    for _ in range(ATTEMPTS):
        points = search(assignment, random, round(side))
        if points is not None:
            mirrored = points * random.choice([-1, 1], assignment.columns)
            return np.asarray(mirrored - mirrored.min(axis=0) + random.randint(1, 4, assignment.columns))
        side *= WIDENING
    raise InputError(
        f"No table of small whole numbers was found with {assignment.points} points, k = {assignment.k} and "
        "one clear outlier. Use more columns, fewer points or another k."
    )


def random_source(assignment: Assignment, identity: str) -> np.random.RandomState:
    """NumPy promises that this generator, unlike its newer ones, gives the same numbers in every release."""
    text = f"{assignment.seed}\0{identity}"
    return np.random.RandomState(np.frombuffer(hashlib.sha256(text.encode()).digest(), "<u4"))


def draw_roles(assignment: Assignment, random: np.random.RandomState) -> Ints:
    loose = assignment.points // 2 if assignment.has_two_clusters else 0
    # The worked point comes first, and is in the loose cluster if there is one.
    first, *rest = [LOOSE] * loose + [TIGHT] * (assignment.points - loose - 1) + [OUTLIER]
    return np.array([first, *random.permutation(rest)])


def draw_boxes(columns: int, random: np.random.RandomState, side: int) -> dict[int, tuple[Array, int]]:
    """Where the points of each role may lie: a corner and a side."""
    room, loose_side = round(OUTLIER_ROOM * side), LOOSE_SIDE * side
    loose_corner = random.randint(side - loose_side, 1, columns)
    loose_corner[random.randint(min(columns, 2))] = side + round(LOOSE_GAP * side)  # apart on the chart too
    origin = np.zeros(columns)
    return {
        TIGHT: (origin, side),
        OUTLIER: (origin - room, side + 2 * room),
        LOOSE: (loose_corner, loose_side),
    }


def search(assignment: Assignment, random: np.random.RandomState, side: int) -> Floats | None:
    """A flawless table whose tight cluster is `side` wide, if a bounded number of moves finds one."""
    roles, boxes = draw_roles(assignment, random), draw_boxes(assignment.columns, random, side)
    count, outlier = assignment.points, roles.tolist().index(OUTLIER)

    def places(point: int, trials: int) -> Array:
        corner, width = boxes[roles[point]]
        return np.asarray(corner + random.randint(0, width, (trials, assignment.columns)))

    points: Floats = np.concatenate([places(point, 1) for point in range(count)])
    for move in range(MOVES_PER_POINT * count):
        point = (outlier + move) % count
        trials = np.repeat(points[None], TRIALS_PER_MOVE + 1, axis=0)
        trials[:-1, point] = places(point, TRIALS_PER_MOVE)
        with np.errstate(divide="ignore", invalid="ignore"):
            found = flaws(solve(trials, assignment.k, assignment.metric), assignment, roles, outlier)
        points = trials[found.argmin()]
        if not found.min():
            return np.array(points)
    return None


def flaws(work: Work, assignment: Assignment, roles: Ints, outlier: int) -> Array:
    """How far each table of a stack is from a good exercise."""
    return np.asarray(
        outlier_flaws(work, roles, outlier)
        + (locality_flaws(work, assignment.k, roles, outlier) if assignment.has_two_clusters else 0)
        + tie_flaws(work, assignment)
        + next_k_flaws(work, assignment.k, outlier)
        + hides_the_floor(work)
        + hidden_mistakes(work, assignment)
    )


def outlier_flaws(work: Work, roles: Ints, outlier: int) -> Array:
    scores = work["lof"][..., 0]
    rivals = ~(np.delete(scores, outlier, axis=1) <= HIGHEST_ORDINARY)
    # Each point's neighbors are of its own cluster, and the outlier's are of the tight one.
    allowed = np.where(roles == OUTLIER, TIGHT, roles)[:, None] == roles
    allowed[outlier, 0] = False  # the worked row then tells nothing of the outlier's steps
    strays = (work["neighbor"] * ~allowed).sum(axis=(1, 2))
    return np.asarray(rivals.sum(axis=1) + strays + ~(scores[:, outlier] >= LOWEST_OUTLIER))


def locality_flaws(work: Work, k: int, roles: Ints, outlier: int) -> Array:
    """One point must have the largest k-distance, and be neither the outlier nor the worked point."""
    radii = work["k_distance"][..., 0]
    second, largest = np.sort(radii, axis=1)[:, -2:].T
    flawed = [
        largest - second < VISIBLE,
        largest == radii[:, 0],
        largest < CLEARLY_LARGER * radii[:, outlier],
    ]
    # A close pair in the loose cluster would look like a third cluster.
    nearest = np.sort(work["distance"][:, roles == LOOSE], axis=-1)[..., 1]
    tight_radius = np.median(radii[:, roles == TIGHT], axis=1, keepdims=True)
    crowded = nearest < np.maximum(tight_radius, radii[:, roles == LOOSE] / (k + 0.5))
    return np.asarray(np.sum(flawed, axis=0) + crowded.sum(axis=1))


def hides_the_floor(work: Work) -> Array:
    """The worked point must show a distance being raised."""
    raised = (work["reach"] - work["distance"]) * work["neighbor"]
    return np.asarray(raised[:, 0].max(axis=-1) < VISIBLE)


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


def next_k_flaws(work: Work, k: int, outlier: int) -> Array:
    """The questions ask for the outlier's LOF at the next k, so the neighbors that it needs must be clear too."""
    beyond = work["distance"] - np.sort(work["distance"], axis=-1)[..., k + 1, None]
    unclear = ((beyond > 0) & (beyond < VISIBLE)).any(axis=-1)
    return np.asarray((unclear & (beyond[:, outlier] <= 0)).sum(axis=1))


def hidden_mistakes(work: Work, assignment: Assignment) -> Array:
    """How many more rows would have to change under each classic mistake, for half of them to show it."""
    short = np.zeros(len(work["points"]))
    for step, mistakes in classic_mistakes(
        assignment.k, assignment.metric, assignment.columns, ALLOWANCE
    ).items():
        truth = work[step]
        for mistake in mistakes:
            # A loose cluster's densities are themselves smaller than a visible gap.
            shows = np.abs(mistake.forms[0](work) - truth) > np.minimum(VISIBLE, truth / 20)
            if step == "reach":
                shows &= work["neighbor"] == 1
            short += np.maximum(0, assignment.points // 2 - shows[:, 1:].any(axis=-1).sum(axis=1))
    return short
