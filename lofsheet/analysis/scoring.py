"""Scoring a table: on its own, or as new rows against a reference."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from lofsheet.analysis.choices import choose
from lofsheet.analysis.groups import Members, gather, rows_of, score_groups, split, why_unmatched
from lofsheet.analysis.result import Result
from lofsheet.analysis.threshold import choose_threshold, parse_threshold
from lofsheet.arrays import Floats
from lofsheet.core.checks import as_points, check_supported
from lofsheet.errors import InputError
from lofsheet.features.gaps import fill_gaps
from lofsheet.settings import Settings
from lofsheet.tables.names import fold
from lofsheet.tables.table import Table
from lofsheet.wording import count, label


def analyze_table(table: Table, settings: Settings, *, for_new_rows: bool = False) -> Result:
    """Fill the gaps, settle what is automatic, and score each group. A reference is `for_new_rows`."""
    wanted = parse_threshold(settings.threshold)
    if not len(table.rows):
        check_supported(range(1), 0, 0, "distinct")
    refuse_without_numbers(table)
    members = usable_members(table)
    table = fill_gaps(table, ((rows, table.points[rows]) for rows in members.values()), table.points)
    for rows in () if settings.is_textbook else members.values():
        as_points(rows_of(table.points, rows))  # Refuse values that nothing can be fitted to.
    choices = choose(table.points, members, settings, table.measured, for_new_rows=for_new_rows)
    groups, refused = score_groups(table.points, members, choices.recipes, choices.rule, settings.metric)
    if not groups:
        name, error = max(refused.items(), key=lambda item: item[1].largest)
        where = "" if name is None else f"No group is large enough to score. In the largest, {name!r}: "
        left_out = f" {describe_gaps(table)}" if table.gaps else ""
        raise InputError(f"{where}{error}{left_out}")
    small = {str(name): too_small(name, table.points[members[name]]) for name in refused}
    threshold = choose_threshold(gather(groups, len(table.rows), lambda group: group.fit.scores), wanted)
    return Result(table, settings, choices, groups, *threshold, why_unscored(table, members, small), small)


def analyze_against(table: Table, reference: Result) -> Result:
    """Score each row of `table` alone against the reference, whose constants and threshold stay as they are."""
    members = usable_members(table)
    known = {fold(group.name or ""): group for group in reference.groups}
    matches = {name: known[key] for name in members if (key := fold(name or "")) in known}
    missing = {str(name): why_unmatched(name) for name in members if name not in matches}
    donors = ((members[name], match.reference.points) for name, match in matches.items())
    table = fill_gaps(table, donors, reference.table.points, " of the reference")
    groups = [
        replace(match, name=name, members=rows, fit=match.reference.place_new(rows_of(table.points, rows)))
        for name, match in matches.items()
        for rows in [members[name]]
    ]
    return replace(
        reference,
        table=table,
        groups=groups,
        unscored=why_unscored(table, members, missing),
        small_groups=missing,
        reference=reference,
        index=None,
    )


def empty_columns(table: Table) -> set[str]:
    """The folded names of the measured columns that are all gaps."""
    return {fold(table.measured[at]) for at in np.flatnonzero(np.isnan(table.points).all(axis=0))}


def refuse_without_numbers(table: Table) -> None:
    """Only a reference could fill a column that is all gaps."""
    if not (empty := empty_columns(table)):
        return
    for column in (each for each in table.columns if fold(each.name) in empty):
        cell = next(filter(None, map(label, column.values.tolist())), "")
        fault = (
            f'other things in place of numbers, such as "{cell}"' if cell else "blanks in place of numbers"
        )
        raise InputError(f'The column "{column.name}" has {fault}. Take it out of --columns.')


def too_small(name: str | None, points: Floats) -> str:
    size, distinct = count(len(points), "row"), len(np.unique(points, axis=0))
    if distinct == 1 < len(points):
        return f"the {size} of the group {name!r} are all the same, so none stands out"
    repeats = f", only {distinct} of them different" * (distinct < len(points))
    return f"the group {name!r} is too small for k ({size}{repeats})"


def usable_members(table: Table) -> Members:
    usable = np.ones(len(table.rows), dtype=bool)
    usable[list(table.gaps)] = False
    if table.gaps and not usable.any():
        raise InputError(f"No row is complete. {describe_gaps(table)}")
    return split(table.groups.values if table.groups else None, usable)


def describe_gaps(table: Table) -> str:
    return (
        f"{count(len(table.gaps), 'row')} had a gap, starting with: {next(iter(table.gaps.values()))}. "
        "Leave that column out with --exclude, or fill the gaps with --missing median."
    )


def why_unscored(table: Table, members: Members, groups: Mapping[str, str]) -> dict[int, str]:
    in_groups = {row: why for name, why in groups.items() for row in members[name].tolist()}
    return dict(sorted({**table.gaps, **in_groups}.items()))
