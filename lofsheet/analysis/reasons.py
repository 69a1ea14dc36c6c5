"""Why a row is odd, in a sentence and in the original units: its cell, what similar rows have, and how far off."""

from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple

import numpy as np

from lofsheet.analysis.contrasts import Contrast, contrasts
from lofsheet.analysis.groups import Group, why_unmatched
from lofsheet.analysis.result import Result
from lofsheet.arrays import Array, Floats, Ints
from lofsheet.tables.table import Table
from lofsheet.wording import amount, count, day_text, listing

LONGEST_NUMBER = 12
FRACTIONS = {2: "half", 3: "a third", 4: "a quarter", 5: "a fifth", 10: "a tenth", 100: "a hundredth"}


class ComparedCell(NamedTuple):
    """One of a row's cells beside those of its similar rows."""

    name: str
    text: str
    theirs: str
    contrast: str
    """How it differs from theirs; empty if it lies among them."""
    is_usual: bool
    """Whether the column as a whole has many values like it."""


def reasons(result: Result, rows: Ints) -> Array:
    """A sentence for each of `rows` and for each unscored row; an empty string for the rest."""
    return reasons_and_columns(result, rows)[0]


def reasons_and_columns(result: Result, rows: Ints) -> tuple[Array, Floats]:
    """With the measured column that each reason leads with, or NaN."""
    found, leading = np.full(len(result), "", dtype=object), np.full(len(result), np.nan)
    for group, contrast in contrasts(result, rows) if result.has_columns else ():
        own = group.members[contrast.members]
        found[own] = list(sentences(result, group, contrast))
        leading[own] = np.where(contrast.odd > 0, contrast.columns[:, 0], np.nan)
    for row, what in result.table.filled.items():
        found[row] = ". ".join(filter(None, [found[row], what]))
    for row, why in result.unscored.items():
        found[row] = f"Not scored: {why}"
    if groups := result.table.groups:
        new = result.unmatched
        found[new] = [f"New: {why_unmatched(name)}" for name in groups.values[new].tolist()]
    return found, leading


def telling_columns(result: Result) -> list[int]:
    """The one or two columns that best show why the highest-scoring rows stand out."""
    width = len(result.table.measured)
    if width <= 2:
        return list(range(width))
    votes = np.zeros(width + 1)  # The last takes the votes for no column.
    for _, contrast in contrasts(result, result.order[: np.clip(result.outliers[result.order].sum(), 1, 10)]):
        np.add.at(votes, contrast.columns[:, 0], 1)
        np.add.at(votes, contrast.columns[:, 1], np.where(contrast.odd > 1, 1, 0.01))
    return sorted(np.argsort(-votes[:-1].round(9), kind="stable")[:2].tolist())


def sentences(result: Result, group: Group, contrast: Contrast) -> Iterator[str]:
    table, usual = result.table, contrast.usual.tolist()
    for member, columns, odd, similar in zip(
        contrast.members.tolist(),
        contrast.columns.tolist(),
        contrast.odd.tolist(),
        contrast.similar,
        strict=True,
    ):
        row, own = group.members[member], group.fit.points[member]
        similar = similar[~np.isnan(similar[:, 0])]
        if not odd or not len(similar):
            clauses = ["No similar row differs from it" if odd else "It has no value of its own to compare"]
        else:
            cells = [describe(table, at, own, similar, usual[at]) for at in columns if at >= 0]
            clauses = explain(cells, odd, is_flagged=bool(result.outliers[row]))
        if np.isinf(result.scores[row]):
            clauses.append("Its neighbors include a pile of identical rows, which makes the score infinite")
        if result.copies[row] > 1:
            clauses.append(f"The same values appear in {result.copies[row]:,.0f} rows")
        at_k = f" (at k = {group.fit.best_k[member]})" if result.k_range else ""
        yield ". ".join(dict.fromkeys(clauses)) + at_k


def explain(cells: Sequence[ComparedCell], odd: int, *, is_flagged: bool) -> list[str]:
    """Lead with the cells that lie outside what similar rows have. Failing those, only the mix can be odd."""
    telling = [cell for cell in cells[:odd] if cell.contrast] or [
        cell for cell in cells[odd : odd + 1] if cell.contrast
    ]
    off = list({cell.name: cell for cell in telling}.values())  # A category counts once.
    if not off:
        if not is_flagged:
            return ["No value stands out from those of similar rows"]
        named = list(dict.fromkeys(f"{cell.name} is {cell.text}" for cell in cells[: max(odd, 2)]))
        if len(named) > 1:
            return [f"{listing(named)}: few rows have this combination"]
        return [f"{named[0]}, in a sparse stretch among similar rows ({cells[0].theirs})"]
    clauses = [f"{cell.name} is {cell.text}, {cell.contrast}" for cell in off]
    partners = [cell for cell in cells[: odd + 1] if cell.name != off[0].name]
    if len(off) == 1 and off[0].is_usual and partners and is_flagged:
        clauses.append(f"It is odd only in combination with {partners[0].name} ({partners[0].text})")
    return clauses


def describe(table: Table, column: int, own: Array, similar: Array, usual: Sequence[float]) -> ComparedCell:
    name, value = table.measured[column], float(own[column])
    if name in table.levels:
        return describe_category(table, table.levels[name].category, own, similar)
    theirs = sorted(similar[:, column].tolist())
    if len(theirs) >= 10:  # One stray at either end should not stretch the range.
        theirs = theirs[1:-1]
    low, high, show = theirs[0], theirs[-1], day_text if name in table.dates else brief
    span = show(low) if low == high else f"{show(low)} to {show(high)}"
    if low <= value <= high:
        contrast = ""
    elif name in table.dates:
        days = count(max(round(max(low - value, value - high)), 1), "day")
        contrast = f"{days} {'before' if value < low else 'after'} what similar rows have ({span})"
    else:
        contrast = f"{how_far(value, median(theirs))} what similar rows have ({span})"
    return ComparedCell(name, show(value), span, contrast, usual[0] <= value <= usual[1])


def describe_category(table: Table, category: str, own: Array, similar: Array) -> ComparedCell:
    values = {at: f'"{table.levels[table.measured[at]].value}"' for at in table.category_columns()[category]}
    ours = next((text for at, text in values.items() if own[at]), "new")
    theirs = values[max(values, key=lambda at: similar[:, at].sum())]
    return ComparedCell(
        category, ours, theirs, f"where similar rows mostly have {theirs}" * (ours != theirs), False
    )


def how_far(value: float, typical: float) -> str:
    """As a ratio where that is how one would say it, and otherwise as a difference."""
    ratio = value / typical if typical else 0.0
    if 1.95 <= ratio < 1e15:
        return f"about {rough(ratio)} times"
    if 1e-15 < ratio <= 0.55:
        parts = float(f"{1 / ratio:.1g}")
        return f"about {FRACTIONS.get(int(parts), f'1/{amount(parts)}')} of"
    return f"about {rough(abs(value - typical))} {'above' if value > typical else 'below'}"


def rough(value: float) -> str:
    return amount(float(f"{value:.2g}"))


def brief(value: float) -> str:
    """As it was typed, if that is short. Otherwise to six digits, or to the cent if that takes more."""
    typed = amount(value)
    return (
        typed
        if len(typed) <= LONGEST_NUMBER
        else amount(value, min(15, max(6, len(f"{abs(value):.0f}") + 2)))
    )
