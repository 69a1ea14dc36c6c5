"""Marking one student's steps against their data, with credit for following through."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lofsheet.arrays import Bools, Floats
from lofsheet.classroom.arithmetic import Calculation, Work
from lofsheet.classroom.assignment import Exercise
from lofsheet.classroom.mistakes import Mistake
from lofsheet.classroom.rounding import COARSEST_DECIMALS, COARSEST_UNIT, is_rounding_of, last_place
from lofsheet.classroom.rubric import TITLES

UNWRITTEN_ROUNDING = 0.0007
"""A number that goes into a calculator may have been rounded or cut to three decimals, whatever was written."""
ROUGHLY = 0.0501
"""An answer to one decimal is wrong, but it was worked out, however many like it there are."""
MOST_LEEWAY = 0.25
"""As a share of the answer. An outlier's LRD, to two decimals, can be nearly that far out."""
DRIFT = 0.03
"""The share by which rounding every step to two decimals can move a result, before the last step magnifies it."""
BEYOND_CHANCE = 0.8
NEAR, IN_STEP = 0.1, 0.9
"""Wrong numbers still come from the data if most are within this share, or if they correlate this well."""


@dataclass(frozen=True)
class MarkedStep:
    """Each point's row is one answer, apart from the first, which is the worked one."""

    name: str
    worth: int
    faulty: Bools
    """The cells that are wrong or missing."""
    blank: Bools
    followed: Bools
    """The cells that are not true, but follow from the student's own earlier steps."""
    expected: Floats
    """What follows from those steps."""
    mistakes: Mapping[Mistake, Bools]
    """The rows that lose marks for each classic mistake that was made."""
    is_filler: bool
    """Whether it only repeats a number or a row."""
    followed_through: bool
    is_untraced: bool
    """Whether its numbers bear no relation to the work before it."""
    follow_through_share: float

    @property
    def title(self) -> str:
        return TITLES[self.name]

    @property
    def mistaken(self) -> Bools:
        return np.asarray(np.any([np.zeros(len(self.faulty), dtype=bool), *self.mistakes.values()], axis=0))

    @property
    def slips(self) -> Bools:
        """The cells that are wrong by no classic mistake."""
        return np.asarray(self.faulty & ~self.blank & ~self.mistaken[:, None])

    @property
    def true_rows(self) -> Bools:
        return np.asarray(~(self.faulty | self.followed).any(axis=1))

    @property
    def marks(self) -> float:
        credit = ~self.faulty.any(axis=1) * np.where(self.true_rows, 1, self.follow_through_share)
        return self.worth * float(credit[1:].mean())


def mark_steps(exercise: Exercise, answers: Work) -> list[MarkedStep]:
    marker = StepMarker(exercise)
    with np.errstate(all="ignore"):  # a student's numbers can be anything
        return [marker.mark(step, answers[step]) for step in marker.rubric.calculations]


class StepMarker:
    """Goes through the steps in order, keeping every version of the work that a later answer may rightly follow.

    The first version is the true one. Each further one takes the student's numbers for one more step, so a slip
    costs nothing more whether or not it was carried on. The last has all of them.
    """

    def __init__(self, exercise: Exercise) -> None:
        self.rubric = exercise.assignment.rubric
        self.versions: list[dict[str, Floats]] = [{"points": exercise.points}]
        self.redone = {"points": exercise.points}
        """The last version, had the student done the worked row afresh with their own classic mistakes."""
        self.doubts: dict[str, Floats] = {}
        """How far the numbers that the student went on with may be from those that they wrote."""
        self.charged: dict[str, Bools] = {}
        self.has_filler = False
        self.follow_through_share = 1.0

    def mark(self, step: str, written: Floats) -> MarkedStep:
        calculate = self.rubric.calculations[step]
        for version in self.versions:
            version[step] = calculate(version)
        truth, expected = self.versions[0][step], self.versions[-1][step]
        answers, asked = completed(step, written, self.versions[-1])
        leeway = self.leeway(step, calculate)
        right = self.follows(step, calculate, answers, leeway)
        classic = self.classic(step, answers) if (asked & ~right & np.isfinite(answers)).any() else {}
        filler = self.filler(step, answers, asked, right, [*classic.values()])
        faulty = asked & (~right | filler)
        made = {} if filler.any() else mistakes_made(classic, faulty, asked)
        charged = {mistake: self.charge(mistake, rows, faulty) for mistake, rows in made.items()}
        accepted = asked & ~faulty
        fitting = np.any([right, *classic.values()], axis=0)
        marked = MarkedStep(
            name=step,
            worth=self.rubric.marks[step],
            faulty=faulty,
            blank=np.isnan(written),
            followed=accepted & ~self.true_cells(answers, truth, leeway),
            expected=expected,
            mistakes={mistake: rows for mistake, rows in charged.items() if rows.any()},
            is_filler=bool(filler.any()),
            followed_through=bool((accepted & ~is_rounding_of(answers, truth)).any()),
            is_untraced=bool(filler.any()) or not self.is_traced(step, answers, asked, fitting),
            follow_through_share=self.follow_through_share,
        )
        if marked.is_untraced:
            self.follow_through_share = self.rubric.untraced_share
        self.carry(step, answers, right, next((mistake.forms[0] for mistake in made), calculate))
        return marked

    def true_cells(self, answers: Floats, truth: Floats, leeway: Floats) -> Bools:
        cells = is_rounding_of(answers, truth, leeway + DRIFT * truth)
        # Most LOFs are near 1, so made-up numbers hit a few of them by chance.
        is_chance = self.follow_through_share < 1 and cells[1:].all(axis=1).mean() < BEYOND_CHANCE
        return cells & (not is_chance)

    def is_traced(self, step: str, answers: Floats, asked: Bools, fitting: Bools) -> bool:
        """Whether a step's numbers come from the work before it, by the right formula or by a wrong one."""
        if fitting[asked].all():
            return True
        own = self.versions[-1]
        if step in (
            "k_distance",
            "reach",
        ):  # each only picks a distance, and the wrong one is still no invention
            fitting = fitting | is_rounding_of(answers[..., None], own["distance"].ravel()).any(axis=-1)
        results = [own[step], *(mistake.forms[0](own) for mistake in self.rubric.mistakes[step])]
        return any(resembles(answers[asked], result[asked], fitting[asked]) for result in results)

    def classic(self, step: str, answers: Floats) -> dict[Mistake, Bools]:
        """The cells that each classic mistake would give."""

        def cells(mistake: Mistake) -> Bools:
            fits = [self.follows(step, form, answers, self.leeway(step, form)) for form in mistake.forms]
            return np.asarray(np.any(fits, axis=0))

        return {mistake: cells(mistake) for mistake in self.rubric.mistakes[step]}

    def follows(self, step: str, calculate: Calculation, answers: Floats, leeway: Floats) -> Bools:
        own = self.versions[-1]
        # What a formula shows is copied to a calculator rounded.
        as_read = [{name: values.round(COARSEST_DECIMALS) for name, values in own.items()}]
        if step == "neighbor":  # the k-th neighbor's distance may be rounded up, and its copy down
            as_read.append(own | {"k_distance": own["k_distance"] + COARSEST_UNIT})

        def fits(sources: Sequence[Work], leeway: Floats | float) -> Bools:
            results = np.array([calculate(source) for source in sources])
            return np.asarray(is_rounding_of(answers, results, leeway).any(axis=0))

        return fits([*self.versions, self.redone], leeway) | fits(as_read, 0)

    def leeway(self, step: str, calculate: Calculation) -> Floats:
        """How far rounding in the earlier steps can move each answer. It cannot move a yes or a no."""
        own = self.versions[-1]
        result = calculate(own)
        moves = [
            np.abs(calculate(own | {name: own[name] + doubt}) - result)
            for name, doubt in self.doubts.items()
            if "neighbor" not in (name, step)
        ]
        # An absurd earlier answer, such as an LRD next to 0, must not make any answer right.
        return np.asarray(np.nan_to_num(np.minimum(sum(moves), MOST_LEEWAY * np.abs(result)), posinf=0))

    def filler(self, step: str, answers: Floats, asked: Bools, right: Bools, classic: list[Bools]) -> Bools:
        if self.has_filler:  # repeated numbers follow from repeated numbers with no work done
            return filler_cells(answers, asked, is_rounding_of(answers, self.versions[0][step]))
        rough = np.any([np.abs(answers - version[step]) <= ROUGHLY for version in self.versions], axis=0)
        cells = filler_cells(answers, asked, right | rough, *classic)
        self.has_filler = bool(cells.any())
        return cells

    def charge(self, mistake: Mistake, mistaken: Bools, faulty: Bools) -> Bools:
        """The rows that lose marks for a mistake. One that already did, a step earlier, is cleared in `faulty`."""
        repeated = mistaken & self.charged.get(mistake.name, False)
        faulty[repeated] = False
        self.charged[mistake.name] = mistaken
        return mistaken & ~repeated

    def carry(self, step: str, answers: Floats, right: Bools, their_way: Calculation) -> None:
        """Start the version that goes on from this step's answers."""
        expected = self.versions[-1][step]
        carried = np.where(np.isfinite(answers), answers, expected)
        self.doubts[step] = doubts(answers, np.where(right, answers - expected, 0))
        self.versions.append(self.versions[-1] | {step: carried})
        self.redone[step] = np.concatenate([their_way(self.redone)[:1], carried[1:]])


def mistakes_made(classic: Mapping[Mistake, Bools], faulty: Bools, asked: Bools) -> dict[Mistake, Bools]:
    """The faulty rows that each mistake explains. A row that fits several goes to the one that fits most rows."""
    fits = {mistake: (cells | ~asked).all(axis=1) & faulty.any(axis=1) for mistake, cells in classic.items()}
    made, taken = {}, np.zeros(len(faulty), dtype=bool)
    for mistake in sorted(fits, key=lambda each: -fits[each].sum()):
        if (rows := fits[mistake] & ~taken).any():
            made[mistake], taken = rows, taken | rows
    return made


def resembles(answers: Floats, expected: Floats, fitting: Bools) -> bool:
    """Slips leave most numbers near the expected ones, and a wrong formula makes them rise and fall together."""
    telling = np.isfinite(answers) & np.isfinite(expected) & ((answers != 0) | (expected != 0))
    answers, expected = answers[telling], expected[telling]
    near = fitting[telling] | (np.abs(answers - expected) <= NEAR * np.abs(expected))
    if near.sum() >= len(near) / 2:
        return True
    return bool(len(near) > 3 and np.corrcoef(answers, expected)[0, 1] >= IN_STEP)


def doubts(answers: Floats, rounding: Floats) -> Floats:
    """A student may go on with a number as written, with all of its digits, or with anything between."""
    doubt = np.fmin(np.abs(rounding), last_place(answers))
    # The worked row shows more decimals than they may keep.
    doubt[0] = np.median(last_place(answers[1:]))
    return np.asarray(np.nan_to_num(doubt) + UNWRITTEN_ROUNDING)


def completed(step: str, written: Floats, work: Work) -> tuple[Floats, Bools]:
    """The answers with what goes without saying filled in, and the cells that count."""
    answers, asked, blank = written, np.ones(written.shape, dtype=bool), np.isnan(written)
    started, diagonal = ~blank.all(axis=1, keepdims=True), np.eye(*written.shape) == 1
    if step == "distance":  # either half of the table is enough
        answers = np.where(blank, written.T, written)
        asked = ~diagonal & ~(blank & started & ~blank.T)
    elif step == "neighbor":  # so are a row's ones
        answers = np.where((blank | (diagonal & np.isinf(written))) & started, 0, written)
    elif step == "reach":  # no later step reads a non-neighbor's, so it may be blank, 0 or text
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
