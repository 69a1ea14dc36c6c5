"""The account of a result: what was read, what was left out, and how it was scored."""

from collections import defaultdict
from collections.abc import Collection
from itertools import islice

import numpy as np

from lofsheet.analysis.groups import Group
from lofsheet.analysis.result import Result
from lofsheet.analysis.suggestions import grouping_notes
from lofsheet.analysis.threshold import AS_ASKED
from lofsheet.core.sites import count_locations
from lofsheet.features import floor
from lofsheet.features.logarithm import Logarithm
from lofsheet.features.preparation import LIMIT
from lofsheet.settings import SMALL_TABLE
from lofsheet.tables.table import RowNote, Table
from lofsheet.wording import amount, count, k_text, listing, plain

MOST_EXAMPLES = 3


def notes(result: Result) -> list[str]:
    """The account in brief, a sentence a line. A workbook's Source sheet has it in full."""
    table = result.table
    scoring = [*crowded_k_notes(result), settings_note(result), *auto_notes(result)]
    closing = reference_notes(result) if result.reference else grouping_notes(table)
    lines = [*reading_notes(table), *row_notes(result), *scoring, *closing]
    return sorted(
        map(plain, lines), key=lambda line: line.startswith("Warning:")
    )  # Last, and so next to the list.


def reading_notes(table: Table) -> list[str]:
    lines = [f"Read {count(len(table.rows), 'row')} from {table.source.name}.", *table.remarks]
    categories = {name: f"{level.category} (a column for each value)" for name, level in table.levels.items()}
    kinds_of = categories | {name: f"{name} (in days)" for name in table.dates}
    lines.append(
        f"Measured: {listing([*dict.fromkeys(kinds_of.get(name, name) for name in table.measured)])}."
    )
    if left_out := [f"{note.name} ({note.reason})" for note in table.column_notes if not note.measured]:
        lines.append(f"Not measured: {listing(left_out, 12)}.")
    spans = defaultdict(list)
    for note in table.row_notes:
        spans[note.reason].append(row_span(note))
    if spans:
        kinds = [f"{listing(rows, 6)} ({reason})" for reason, rows in spans.items()]
        lines.append(f"Rows that are not data: {'; '.join(kinds)}.")
    return lines


def row_span(note: RowNote) -> str:
    return str(note.first) if note.first == note.last else f"{note.first}-{note.last}"


def row_notes(result: Result) -> list[str]:
    table, lines = result.table, []
    for what, cases in (("Not scored, for a gap", table.gaps), ("Filled in", table.filled)):
        if cases:
            lines.append(f"{what}: {count(len(cases), 'row')}: {examples(cases.values())}.")
    if result.small_groups:
        lines.append(f"Not scored: {examples(result.small_groups.values())}.")
    if repeats := np.count_nonzero(result.copies > 1):
        most = np.nanmax(result.copies)
        lines.append(
            f"Exact repeats: {repeats:,} rows share their values with another (up to {most:,.0f} alike)."
        )
    return lines


def examples(cases: Collection[str]) -> str:
    more = [f"and {len(cases) - MOST_EXAMPLES:,} more"] if len(cases) > MOST_EXAMPLES else []
    return "; ".join([*islice(cases, MOST_EXAMPLES), *more])


def k_note(result: Result) -> str:
    if result.k_range:
        return f"k = {k_text(result.k_range)}, keeping each row's highest score"
    ks = [group.fit.ks[0] for group in result.groups]
    if len(set(ks)) > 1:
        return f"k = {min(ks)} to {max(ks)}, by the size of the group"
    return f"k = {ks[0]}" if ks else "no k"


def crowded_k_notes(result: Result) -> list[str]:
    """At the largest k, every row is every other's neighbor, and even a far outlier scores about 1."""
    crowded = [
        group.name
        for group in result.groups
        if group.fit.ks[0] == count_locations(group.reference.first_copy) - 1
        and len(group.reference.points) > 2
    ]
    if not crowded or result.choices.rule != "distinct":
        return []
    where = f" in {listing([repr(name) for name in crowded])}" if result.table.groups else ""
    is_least = all(group.fit.ks[0] == 1 for group in result.groups if group.name in crowded)
    remedy = "Leave --scale and --rule to auto" if is_least else "Try a smaller -k"
    return [f"Warning: k takes in all the different rows{where}, so LOF cannot single one out. {remedy}."]


def settings_note(result: Result) -> str:
    settings, groups = result.settings, result.table.groups
    within = f" within each {groups.name}" if groups else ""
    return (
        f"Scored{within} with {k_note(result)}; metric {settings.metric}; rule {result.choices.rule}; "
        f"scaling {result.scale} ({result.choices.scale_reason})."
    )


def auto_notes(result: Result) -> list[str]:
    """A sentence for each thing that the automatic settings did, besides choosing k and the scaling."""
    names, groups, lines = result.table.measured, result.groups, []
    if wider := result.choices.narrowed_from:
        lines.append(
            f"k was narrowed from {wider} to save time on so many rows. -k {wider} finds larger clumps."
        )
    if result.choices.rule == "ties" and result.settings.rule == "auto":
        lines.append("Many rows share a few values, so k counts rows and not different values (rule ties).")
    logged = [each.applies for group in groups if (each := group.preparation.logarithm)]
    if np.any(logged):
        lines.append(Logarithm.sentence([names[at] for at in np.flatnonzero(np.any(logged, axis=0))]))
    if any(is_limited(group) for group in groups):
        lines.append(f"A value over {LIMIT:,.0f} spreads from its column's median counts as just that far.")
    if decorrelated := [group for group in groups if group.preparation.decorrelation]:
        largest = max(decorrelated, key=lambda group: len(group.reference.points)).preparation.decorrelation
        lines += [largest.sentence(names)] if largest else []
    if floors := [group.floor for group in groups if group.floor > group.reference.sweep.k_distance.min()]:
        lines.append(floor.sentence(min(floors), max(floors)))
    if result.threshold_reason != AS_ASKED and (
        len(result) >= SMALL_TABLE or result.settings.threshold != "auto"
    ):
        lines.append(f"The threshold is {amount(result.threshold)}: {result.threshold_reason}.")
    return lines


def is_limited(group: Group) -> bool:
    if (limit := group.preparation.limit) is None:
        return False
    ends = np.array([group.fit.points.min(axis=0), group.fit.points.max(axis=0)])
    return bool(np.abs(group.preparation.scale(ends)).max() >= limit)


def reference_notes(result: Result) -> list[str]:
    if result.reference is None:
        return []
    reference = result.reference.table
    lines = [f"Each row was scored alone against {reference.source.name}, on that table's scale."]
    lines += [f"Reference: {line}" for line in reading_notes(reference)]
    if reference.gaps:
        lines.append(f"Reference: {count(len(reference.gaps), 'row')} left out for a gap.")
    constant = np.any([~group.preparation.scaling.varies for group in result.groups], axis=0)
    if result.scale != "none" and constant.any():
        names = [reference.measured[column] for column in np.flatnonzero(constant)]
        lines.append(f"Constant in the reference, so it cannot be scaled and adds nothing: {listing(names)}.")
    return lines


def headline(result: Result) -> str:
    rows, flagged = count(len(result.listing_order), "row"), int(result.outliers.sum())
    new = ", or in a group that the reference lacks" * bool(result.unmatched.any())
    return f"{flagged:,} of {rows} flagged (LOF above {amount(result.threshold)}{new})."
