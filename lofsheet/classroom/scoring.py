"""Marking one student's answers against their data, with credit for following through."""

from dataclasses import dataclass

import numpy as np

from lofsheet.arrays import Bools, Floats
from lofsheet.classroom.assignment import Assignment, Exercise
from lofsheet.classroom.tasks import TASKS, Mistake, Rule, Task, Work
from lofsheet.workbook.steps import lesson

READ_DECIMALS, ALL_DECIMALS = (2, 3), 12
COARSEST_UNIT = 0.01
FINEST_TOLERANCE = 0.001
"""Relative. A calculator's later digits depend on where its user rounded along the way."""


@dataclass(frozen=True)
class Marked:
    """One task. Each point's row is one answer, apart from the first, which is the worked one."""

    task: Task
    faulty: Bools
    """The cells that are wrong or missing."""
    blank: Bools
    expected: Floats
    """What follows from the student's own earlier steps."""
    mistaken: Bools
    """The rows that show the task's classic mistake."""
    is_constant: bool
    followed_through: bool

    @property
    def marks(self) -> float:
        return self.task.marks * float((~self.faulty[1:].any(axis=1)).mean())


def is_rounding_of(answers: Floats, exact: Floats) -> Bools:
    """Whether each answer is `exact`, rounded or cut off after two decimals or more, or at three figures."""
    unit = np.where(np.abs(exact) >= 10, 10 * COARSEST_UNIT, COARSEST_UNIT)
    for _ in range(3):
        steps = answers / unit
        unit = np.where(np.abs(steps - steps.round()) < 1e-6, unit, unit / 10)
    excess = answers - exact
    rounded = (excess <= unit * 0.500001) & (excess > -unit * 0.999999)
    return np.asarray(np.isfinite(exact) & (rounded | (np.abs(excess) <= FINEST_TOLERANCE * np.abs(exact))))


class Marker:
    """Goes through the tasks in order, keeping every line of work that a later answer may rightly follow.

    The first line is the true one. Each further line takes the student's numbers for one more step, so it does
    not matter where they rounded and where they carried full precision. The last has all of them.
    """

    def __init__(self, exercise: Exercise) -> None:
        self.assignment: Assignment = exercise.assignment
        self.lines: list[dict[str, Floats]] = [{"points": exercise.points}]
        # A student may also do the worked row afresh, with their own rounding and their own classic mistakes.
        self.redone = {decimals: {"points": exercise.points} for decimals in (*READ_DECIMALS, ALL_DECIMALS)}
        self.charged: dict[str, Bools] = {}

    def mark(self, task: Task, answers: Floats) -> Marked:
        for line in self.lines:
            line[task.name] = task.rule(line, self.assignment)
        expected = self.lines[-1][task.name]
        if task.step is lesson.NEIGHBOR:  # a row with only its ones filled in is complete
            answers = np.where(np.isnan(answers) & ~np.isnan(answers).all(axis=1, keepdims=True), 0, answers)
        asked, blank = self.asked(task, answers), np.isnan(answers)
        true = is_rounding_of(answers, self.lines[0][task.name])
        is_constant = one_number(answers, asked & ~blank) and not true[asked & ~blank].all()
        faulty = asked & (~self.follows(task, task.rule, answers) | is_constant)
        mistaken = np.zeros(len(answers), dtype=bool)
        if task.mistake and not is_constant:
            fits = np.asarray((self.follows(task, task.mistake.rule, answers) | ~asked).all(axis=1))
            mistaken = self.charge(task.mistake, faulty, fits)
        followed_through = bool((asked & ~faulty & ~true).any())
        self.carry(task, np.where(np.isfinite(answers) & (not is_constant), answers, expected))
        return Marked(task, faulty, blank, expected, mistaken, is_constant, followed_through)

    def asked(self, task: Task, answers: Floats) -> Bools:
        """The cells that count. Those that no later step reads may be left blank."""
        asked = np.ones(answers.shape, dtype=bool)
        if task.step in (lesson.DISTANCE, lesson.REACH):
            np.fill_diagonal(asked, False)
        if task.step is lesson.REACH:
            filled = asked & ~np.isnan(answers)
            asked &= filled | (self.lines[-1]["neighbor"] == 1) | ~filled.any(axis=1, keepdims=True)
        asked[0] = False
        return asked

    def follows(self, task: Task, rule: Rule, answers: Floats) -> Bools:
        own = self.lines[-1]
        # What a formula shows, in the worked row or elsewhere, is copied to a calculator rounded.
        as_read = [
            {name: values.round(decimals) for name, values in own.items()} for decimals in READ_DECIMALS
        ]
        sources: list[Work] = [*self.lines, *self.redone.values(), *as_read]
        if task.step is lesson.NEIGHBOR:  # the k-th neighbor's distance may be rounded up, and its copy down
            sources.append(own | {"k_distance": own["k_distance"] + COARSEST_UNIT})
        results = np.array([rule(source, self.assignment) for source in sources])
        return np.asarray(is_rounding_of(answers, results).any(axis=0))

    def charge(self, mistake: Mistake, faulty: Bools, fits: Bools) -> Bools:
        """The rows that lose marks for a mistake. One that already did, a step earlier, is cleared in `faulty`."""
        mistaken = fits & faulty.any(axis=1)
        repeated = mistaken & self.charged.get(mistake.name, False)
        faulty[repeated] = False
        self.charged[mistake.name] = mistaken
        return mistaken & ~repeated

    def carry(self, task: Task, answers: Floats) -> None:
        self.lines.append(self.lines[-1] | {task.name: answers})
        rule = (
            task.mistake.rule
            if task.mistake and np.any(self.charged.get(task.mistake.name, False))
            else task.rule
        )
        for decimals, line in self.redone.items():
            line[task.name] = np.concatenate([rule(line, self.assignment)[:1], answers[1:]]).round(decimals)


def one_number(answers: Floats, filled: Bools) -> bool:
    """Whether one number was typed everywhere. Most steps would follow through from that, with no work done."""
    values = answers[filled & (np.eye(*answers.shape) == 0)]  # a diagonal of zeros is no work either
    return len(values) > 1 and bool(np.isfinite(values[0]) and (values == values[0]).all())


def mark_answers(exercise: Exercise, answers: Work) -> list[Marked]:
    marker = Marker(exercise)
    with np.errstate(all="ignore"):  # a student's numbers can be anything
        return [marker.mark(task, answers[task.name]) for task in TASKS]
