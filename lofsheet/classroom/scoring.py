"""Marking one student's answers against their data, with credit for following through."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lofsheet.arrays import Bools, Floats
from lofsheet.classroom.assignment import Assignment, Exercise
from lofsheet.classroom.tasks import TASKS, Calculation, Mistake, Task, Work
from lofsheet.workbook.steps import lof

COARSEST_DECIMALS = 2
COARSEST_UNIT = 10.0**-COARSEST_DECIMALS
UNWRITTEN_ROUNDING = 0.0007
"""A number that goes into a calculator may have been rounded or cut to three decimals, whatever was written."""
MOST_ROUNDED_UP = 0.56
"""Of the last place. Rounding twice takes 2.2346 to 2.235 and then to 2.24."""
ROUGHLY = 0.0501
"""An answer to one decimal is wrong, but it was worked out, however many like it there are."""
MOST_LEEWAY = 0.25
"""As a share of the answer. An outlier's LRD, to two decimals, can be nearly that far out."""


@dataclass(frozen=True)
class MarkedStep:
    """One task. Each point's row is one answer, apart from the first, which is the worked one."""

    task: Task
    faulty: Bools
    """The cells that are wrong or missing."""
    blank: Bools
    expected: Floats
    """What follows from the student's own earlier steps."""
    mistaken: Bools
    """The rows that show the task's classic mistake."""
    is_filler: bool
    followed_through: bool

    @property
    def marks(self) -> float:
        return self.task.marks * float((~self.faulty[1:].any(axis=1)).mean())


def last_place(numbers: Floats) -> Floats:
    """The unit of each number's last decimal. Fewer than two count as two, or as one from 10 up."""
    unit = np.where(np.abs(numbers) >= 10, 10 * COARSEST_UNIT, COARSEST_UNIT)
    for _ in range(3):
        steps = numbers / unit
        unit = np.where(np.abs(steps - steps.round()) < 1e-6, unit, unit / 10)
    return unit


def is_rounding_of(answers: Floats, exact: Floats, leeway: Floats | float = 0.0) -> Bools:
    """Whether each answer is a number within `leeway` of `exact`, rounded or cut off."""
    unit, excess = last_place(answers), answers - exact
    return np.asarray((excess <= unit * MOST_ROUNDED_UP + leeway) & (excess > -unit * 0.999999 - leeway))


class Marker:
    """Goes through the tasks in order, keeping every line of work that a later answer may rightly follow.

    The first line is the true one. Each further line takes the student's numbers for one more step, so a slip
    costs nothing more whether or not it was carried on. The last has all of them.
    """

    def __init__(self, exercise: Exercise) -> None:
        self.assignment: Assignment = exercise.assignment
        self.lines: list[dict[str, Floats]] = [{"points": exercise.points}]
        self.redone = {"points": exercise.points}
        """The last line, had the student done the worked row afresh with their own classic mistakes."""
        self.doubts: dict[str, Floats] = {}
        """How far the numbers that the student went on with may be from those that they wrote."""
        self.charged: dict[str, Bools] = {}
        self.has_filler = False

    def mark(self, task: Task, written: Floats) -> MarkedStep:
        for line in self.lines:
            line[task.name] = task.rule(line, self.assignment)
        expected = self.lines[-1][task.name]
        answers, asked = completed(task, written, self.lines[-1])
        right = self.follows(task, task.rule, answers)
        classic = self.follows(task, task.mistake.rule, answers) if task.mistake else np.zeros_like(right)
        true = is_rounding_of(answers, self.lines[0][task.name])
        filler = self.filler(task, answers, asked, right, classic)
        faulty = asked & (~right | filler)
        mistaken = np.zeros(len(answers), dtype=bool)
        if task.mistake and not filler.any():
            mistaken = self.charge(task.mistake, faulty, np.asarray((classic | ~asked).all(axis=1)))
        followed_through = bool((asked & ~faulty & ~true).any())
        self.carry(task, answers, right)
        return MarkedStep(
            task, faulty, np.isnan(written), expected, mistaken, bool(filler.any()), followed_through
        )

    def follows(self, task: Task, rule: Calculation, answers: Floats) -> Bools:
        own = self.lines[-1]
        # What a formula shows is copied to a calculator rounded.
        as_read = [{name: values.round(COARSEST_DECIMALS) for name, values in own.items()}]
        if task.step is lof.NEIGHBOR:  # the k-th neighbor's distance may be rounded up, and its copy down
            as_read.append(own | {"k_distance": own["k_distance"] + COARSEST_UNIT})

        def fits(sources: Sequence[Work], leeway: Floats | float) -> Bools:
            results = np.array([rule(source, self.assignment) for source in sources])
            return np.asarray(is_rounding_of(answers, results, leeway).any(axis=0))

        return fits([*self.lines, self.redone], self.leeway(task, rule)) | fits(as_read, 0)

    def leeway(self, task: Task, rule: Calculation) -> Floats:
        """How far rounding in the earlier steps can move each answer. It cannot move a yes or a no."""
        own = self.lines[-1]
        result = rule(own, self.assignment)
        moves = [
            np.abs(rule(own | {name: own[name] + doubt}, self.assignment) - result)
            for name, doubt in self.doubts.items()
            if lof.NEIGHBOR.name not in (name, task.name)
        ]
        # An absurd earlier answer, such as an LRD next to 0, must not make any answer right.
        return np.asarray(np.nan_to_num(np.minimum(sum(moves), MOST_LEEWAY * np.abs(result)), posinf=0))

    def filler(self, task: Task, answers: Floats, asked: Bools, right: Bools, classic: Bools) -> Bools:
        if self.has_filler:  # repeated numbers follow from repeated numbers with no work done
            return filler_cells(answers, asked, is_rounding_of(answers, self.lines[0][task.name]))
        rough = np.any([np.abs(answers - line[task.name]) <= ROUGHLY for line in self.lines], axis=0)
        cells = filler_cells(answers, asked, right | rough, classic)
        self.has_filler = bool(cells.any())
        return cells

    def charge(self, mistake: Mistake, faulty: Bools, fits: Bools) -> Bools:
        """The rows that lose marks for a mistake. One that already did, a step earlier, is cleared in `faulty`."""
        mistaken = fits & faulty.any(axis=1)
        repeated = mistaken & self.charged.get(mistake.name, False)
        faulty[repeated] = False
        self.charged[mistake.name] = mistaken
        return mistaken & ~repeated

    def carry(self, task: Task, answers: Floats, right: Bools) -> None:
        expected, given = self.lines[-1][task.name], np.isfinite(answers)
        carried = np.where(given, answers, expected)
        self.doubts[task.name] = doubts(answers, np.where(right, answers - expected, 0))
        self.lines.append(self.lines[-1] | {task.name: carried})
        mistake = task.mistake if task.mistake and np.any(self.charged.get(task.mistake.name)) else None
        afresh = (mistake or task).rule(self.redone, self.assignment)
        self.redone[task.name] = np.concatenate([afresh[:1], carried[1:]])


def doubts(answers: Floats, rounding: Floats) -> Floats:
    """A student may go on with a number as written, with all of its digits, or with anything between."""
    doubt = np.fmin(np.abs(rounding), last_place(answers))
    # The worked row shows more decimals than they may keep.
    doubt[0] = np.median(last_place(answers[1:]))
    return np.asarray(np.nan_to_num(doubt) + UNWRITTEN_ROUNDING)


def completed(task: Task, written: Floats, work: Work) -> tuple[Floats, Bools]:
    """The answers with what goes without saying filled in, and the cells that count."""
    answers, asked, blank = written, np.ones(written.shape, dtype=bool), np.isnan(written)
    started, diagonal = ~blank.all(axis=1, keepdims=True), np.eye(*written.shape) == 1
    if task.step is lof.DISTANCE:  # either half of the table is enough
        answers = np.where(blank, written.T, written)
        asked = ~diagonal & ~(blank & started & ~blank.T)
    elif task.step is lof.NEIGHBOR:  # so are a row's ones
        answers = np.where((blank | (diagonal & np.isinf(written))) & started, 0, written)
    elif task.step is lof.REACH:  # no later step reads a non-neighbor's, so it may be blank, 0 or text
        unused = ~np.isfinite(written) | (written == 0)
        asked = ~diagonal & (~unused | (work["neighbor"] == 1) | unused.all(axis=1, keepdims=True))
        answers = np.where(asked | ~unused, written, np.nan)
    asked[0] = False
    return answers, asked


def filler_cells(answers: Floats, asked: Bools, *reasoned: Bools) -> Bools:
    """The cells where one number or one row is repeated down the table, beyond those that are `reasoned`."""
    asked = asked & (np.eye(*answers.shape) == 0)  # a diagonal of zeros is no work either
    counts = ((answers[:, None] == answers) & asked).sum(axis=1)
    repeated = asked & np.isfinite(answers) & (counts > asked.sum(axis=0) / 2)
    wholly = (repeated == asked).all() and not any(each[asked].all() for each in reasoned)
    mostly = (repeated & ~np.any(reasoned, axis=0)).sum() > asked.sum() / 2
    return np.asarray(repeated & (wholly or mostly))


def mark_answers(exercise: Exercise, answers: Work) -> list[MarkedStep]:
    marker = Marker(exercise)
    with np.errstate(all="ignore"):  # a student's numbers can be anything
        return [marker.mark(task, answers[task.name]) for task in TASKS]
