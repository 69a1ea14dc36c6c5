"""One row's whole calculation in words and numbers, under the same headings as the workbook's steps."""

import html
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from lofsheet import captions
from lofsheet.analysis.lookup import locate
from lofsheet.analysis.reasons import reasons
from lofsheet.analysis.result import Result
from lofsheet.core.steps import outlier_factor, reachability
from lofsheet.wording import amount, count, day_text, k_text, label, listing, measure, plain

WIDTH = 100
MOST_NEIGHBORS = 60
HEADINGS = ("Neighbor", "Distance", "Its k-distance", "Reachability", "Its LRD", "LRD ratio")


@dataclass(frozen=True)
class Explanation:
    """One row's calculation, from `Result.explain`. Print it, or let Jupyter show it.

    Attributes
    ----------
    opening : list of str
        Paragraphs on the score, the row's values, the settings, the k-distance and the reachability.
    neighbors : list of lists of 6 str
        A line for each neighbor, nearest first: its id, distance, k-distance, reachability, LRD, and LRD over
        the row's own. Identical neighbors share a line. After 60 lines, a last one counts the rest.
    closing : list of str
        Paragraphs on the LRD and the LOF.

    Examples
    --------
    >>> import lofsheet
    >>> lofsheet.lof([1, 2, 3, 9], k=2).explain(3).neighbors[1]
    ['1', '7', '1', '7', '0.5', '3.25']
    """

    opening: Sequence[str]
    neighbors: Sequence[Sequence[str]]
    closing: Sequence[str]

    def __str__(self) -> str:
        rows = [HEADINGS, *self.neighbors]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        table = [
            "   " + "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
        ]
        blocks = [*map(wrapped, self.opening), "\n".join(table), *map(wrapped, self.closing)]
        return plain("\n\n".join(blocks))

    __repr__ = __str__

    def _repr_html_(self) -> str:
        def tagged(tag: str, texts: Sequence[str]) -> str:
            return "".join(f"<{tag}>{html.escape(text)}</{tag}>" for text in texts)

        rows = [tagged("th", HEADINGS), *(tagged("td", row) for row in self.neighbors)]
        table = "".join(f"<tr>{row}</tr>" for row in rows)
        return f"{tagged('p', self.opening)}<table>{table}</table>{tagged('p', self.closing)}"


def wrapped(paragraph: str) -> str:
    return textwrap.fill(paragraph, WIDTH, subsequent_indent="   " * paragraph[0].isdigit())


def explain_row(result: Result, row: int) -> Explanation:
    group, member = locate(result, row)
    k = int(group.fit.best_k[member])
    steps, their = group.fit.at(k), group.reference.at(k)
    near = steps.lists(np.array([member]))
    reach = reachability(near.distances, their.least_reach[near.rows])
    ratio = outlier_factor(their.lrd[near.rows], steps.lrd[member])
    numbers = np.column_stack(
        [near.distances, their.least_reach[near.rows], reach, their.lrd[near.rows], ratio]
    )
    others = result.reference or result
    their_group = next(each for each in others.groups if each.reference is group.reference)
    ids = others.table.ids.values[their_group.members[near.rows]]
    lines = [
        [label(name) + (f" (and {copies - 1:,.0f} like it)" if copies > 1 else ""), *map(measure, values)]
        for name, copies, values in zip(ids[:MOST_NEIGHBORS], near.weights, numbers, strict=False)
    ]
    if len(ids) > MOST_NEIGHBORS:
        lines.append([f"and {near.weights[MOST_NEIGHBORS:].sum():,.0f} more", *[""] * numbers.shape[1]])

    mean_reach, lrd, theirs = (
        measure(values[member]) for values in (steps.mean_reach, steps.lrd, steps.neighbor_lrd)
    )
    floored = f" Here a k-distance counts as at least the floor, {measure(group.floor)}." * bool(group.floor)
    opening = [
        *introduction(result, row, k),
        f"1. k-distance = {measure(steps.k_distance[member])}. {captions.K_DISTANCE.meaning} "
        f"This point has {count(int(steps.neighbor_count[member]), 'neighbor')}.",
        f"2. Reachability, from this point p to each neighbor o: its mean is {mean_reach}. "
        f"{captions.REACHABILITY.meaning}{floored}",
    ]
    closing = [
        f"3a. LRD = 1 / {mean_reach} = {lrd}. {captions.LRD.meaning}",
        f"3b. LOF = {theirs} / {lrd} = {measure(result.scores[row])}. {captions.LOF.meaning}",
    ]
    return Explanation(opening, lines, closing)


def introduction(result: Result, row: int, k: int) -> Iterator[str]:
    table, settings = result.table, result.settings
    verdict = "an outlier" if result.outliers[row] else "not an outlier"
    yield (
        f"{table.ids.name} {label(table.ids.values[row])} has LOF {measure(result.scores[row])}: {verdict} at the "
        f"threshold {amount(result.threshold)}. Its rank is {result.ranks[row]:,.0f} of {len(result.order):,}."
    )
    if result.has_columns:
        yield f"{reasons(result, np.array([row]))[row]}."
        values = [
            f"{name} = {day_text(value) if name in table.dates else amount(value)}"
            for name, value in zip(table.measured, table.points[row], strict=True)
        ]
        within = (
            f" It is scored within {table.groups.name} {table.groups.values[row]}." if table.groups else ""
        )
        yield f"It has {listing(values, 12)}.{within}"
    peak = f", where its score peaks over k = {k_text(ks)}" if (ks := result.k_range) else ""
    scaled = "" if result.scale == "none" else f", after {result.scale} scaling"
    scaled += " and the other preparation that the notes describe" * (
        not locate(result, row)[0].preparation.is_plain
    )
    yield f"This is for k = {k}{peak}, under the rule {result.choices.rule}, with {settings.metric} distances{scaled}."
