"""Why a row scores as it does, from its own neighbors and in the original units."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from lofsheet.analysis.analysis import Analysis
from lofsheet.analysis.groups import Group
from lofsheet.arrays import Array, Floats, Ints
from lofsheet.core.metrics import METRICS
from lofsheet.wording import amount, count

MOST_COLUMNS = 3
ENOUGH_OF_THE_DISTANCE = 0.75
LONGEST_NUMBER = 12
CELLS_AT_A_TIME = 1_000_000


@dataclass(frozen=True)
class Contrast:
    """Some rows of a group against their neighbors, column by column. Own copies are not neighbors here."""

    members: Ints
    k: int
    neighbors: Ints
    lowest: Floats
    highest: Floats
    gap: Floats
    """The mean difference from the neighbors, whichever side they are on."""
    share: Floats
    """How much of the distance to the neighbors each column carries. A row sums to 1."""


def reasons(analysis: Analysis, rows: Ints) -> Array:
    """A sentence for each of `rows` and for each unscored row; an empty string for the rest."""
    found = np.full(len(analysis), "", dtype=object)
    for group, contrast in contrasts(analysis, rows) if analysis.has_columns else ():
        found[group.members[contrast.members]] = list(sentences(analysis, group, contrast))
    for row, why in analysis.unscored.items():
        found[row] = f"Not scored: {why}"
    for row, what in analysis.table.filled.items():
        found[row] = ". ".join(filter(None, [found[row], what]))
    return found


def telling_columns(analysis: Analysis) -> list[int]:
    """The one or two columns that best show why the highest-scoring rows stand out."""
    width = len(analysis.table.measured)
    if width <= 2:
        return list(range(width))
    top = analysis.order[: np.clip(analysis.flags.sum(), 1, 10)]
    carried = np.sum([contrast.share.sum(axis=0) for _, contrast in contrasts(analysis, top)], axis=0)
    return sorted(np.argsort(-carried.round(9), kind="stable")[:2].tolist())


def contrasts(analysis: Analysis, rows: Ints) -> Iterator[tuple[Group, Contrast]]:
    wanted = np.zeros(len(analysis), dtype=bool)
    wanted[rows] = True
    for group in analysis.groups:
        members = np.flatnonzero(wanted[group.members])
        for k in np.unique(group.fit.best_k[members]).tolist():
            at_k = members[group.fit.best_k[members] == k]
            cells = np.cumsum(group.fit.at(k).list_lengths[at_k]) * group.fit.points.shape[1]
            for batch in np.split(at_k, np.flatnonzero(np.diff(cells // CELLS_AT_A_TIME)) + 1):
                yield group, contrast_with_neighbors(group, batch, k)


def contrast_with_neighbors(group: Group, members: Ints, k: int) -> Contrast:
    lists = group.fit.at(k).lists(members)
    starts, owner = lists.starts[:-1], np.repeat(members, np.diff(lists.starts))
    elsewhere = lists.distances > 0
    theirs = np.where(elsewhere[:, None], group.among.points[lists.rows], np.nan)
    parts = METRICS[group.among.metric].parts(group.fit.scaled[owner] - group.among.scaled[lists.rows])
    carried = np.add.reduceat(parts * lists.weights[:, None], starts)
    total = carried.sum(axis=1, keepdims=True)
    neighbors = np.add.reduceat(lists.weights * elsewhere, starts).astype(np.intp)
    gaps = np.abs(group.fit.points[owner] - group.among.points[lists.rows]) * lists.weights[:, None]
    return Contrast(
        members,
        k,
        neighbors,
        lowest=np.fmin.reduceat(theirs, starts),
        highest=np.fmax.reduceat(theirs, starts),
        gap=np.add.reduceat(gaps, starts) / np.maximum(neighbors, 1)[:, None],
        share=carried / np.where(total > 0, total, 1),
    )


def sentences(analysis: Analysis, group: Group, contrast: Contrast) -> Iterator[str]:
    names = analysis.table.measured
    leading = np.argsort(-contrast.share.round(9), axis=1, kind="stable")[:, :MOST_COLUMNS]
    covered = np.take_along_axis(contrast.share, leading, axis=1).cumsum(axis=1)
    needed = 1 + (covered.round(9) < ENOUGH_OF_THE_DISTANCE).sum(axis=1)
    at_k = f" (at k = {contrast.k})" if analysis.k_range else ""
    own = (group.fit.points[contrast.members], contrast.lowest, contrast.highest, contrast.gap)
    facts = np.stack([np.take_along_axis(values, leading, axis=1) for values in own], axis=-1)
    for member, columns, shown, numbers, neighbors in zip(
        *(array.tolist() for array in (contrast.members, leading, needed, facts, contrast.neighbors)),
        strict=True,
    ):
        clauses = compare([names[column] for column in columns[:shown]], numbers[:shown], neighbors)
        row = group.members[member]
        if np.isinf(analysis.scores[row]):
            clauses.append("Some of them are a pile of identical rows, which makes the score infinite")
        elif analysis.flags[row] and all(low <= value <= high for value, low, high, _ in numbers[:shown]):
            clauses.append(f"Their surroundings are {analysis.scores[row]:,.1f} times as dense as its own")
        if analysis.copies[row] > 1:
            clauses.append(f"The same values appear in {analysis.copies[row]:,.0f} rows")
        yield ". ".join(clauses) + at_k


def compare(names: Sequence[str], numbers: Sequence[Sequence[float]], neighbors: int) -> list[str]:
    if not neighbors:
        return ["All its neighbors are identical to it"]
    have, pronoun = ("has", "that neighbor") if neighbors == 1 else ("have", "they")
    subjects = [f"its {count(neighbors, 'neighbor')}"] + [pronoun] * (len(names) - 1)
    return [
        f"{name} is {brief(value)}; {subject} {have} {span(value, low, high, gap)}"
        for name, subject, (value, low, high, gap) in zip(names, subjects, numbers, strict=True)
    ]


def span(value: float, low: float, high: float, gap: float) -> str:
    """A range that holds the value says little, so then the usual gap is given too."""
    if low == high:
        return brief(low)
    usually = f", on average {brief(float(f'{gap:.2g}'))} away" * (low <= value <= high)
    return f"{brief(low)} to {brief(high)}{usually}"


def brief(value: float) -> str:
    """As it was typed, if that is short. Otherwise to six digits, or to the cent if that takes more."""
    typed = amount(value)
    return (
        typed
        if len(typed) <= LONGEST_NUMBER
        else amount(value, min(15, max(6, len(f"{abs(value):.0f}") + 2)))
    )
