"""Scoring a table: on its own, or as new rows against a reference."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import get_args

import numpy as np

from lofsheet.analysis.analysis import Analysis
from lofsheet.analysis.groups import Group, Members, rows_of, score_groups, split
from lofsheet.arrays import Floats
from lofsheet.core.checks import check_option
from lofsheet.core.scaling import fit_scaling
from lofsheet.errors import InputError
from lofsheet.settings import Scale, Settings, TableScale
from lofsheet.tables.names import fold
from lofsheet.tables.table import Table
from lofsheet.wording import amount, count

UNLIKE_SPREADS = 5


def analyze_table(table: Table, settings: Settings) -> Analysis:
    check_threshold(settings.threshold)
    members = usable_members(table)
    scale, scale_reason = choose_scale(table, members, settings.scale)
    groups, refused = score_groups(table.points, members, settings, scale)
    if not groups:
        name, error = max(refused.items(), key=lambda item: item[1].largest)
        where = "" if name is None else f"No group is large enough to score. In the largest, {name!r}: "
        left_out = f" {describe_gaps(table)}" if table.gaps else ""
        raise InputError(f"{where}{error}{left_out}")
    small = {str(name): too_small(name, table.points[members[name]]) for name in refused}
    return Analysis(table, settings, scale, scale_reason, groups, why_unscored(table, members, small), small)


def analyze_against(table: Table, reference: Analysis) -> Analysis:
    """Score each row of `table` alone against the reference, which neither moves nor rescales."""
    members = usable_members(table)
    known = {fold(group.name or ""): group.among for group in reference.groups}
    groups, missing = [], {}
    for name, rows in members.items():
        if (among := known.get(fold(name or ""))) is None:
            missing[str(name)] = f"the reference has no scored group {name!r}"
        else:
            groups.append(Group(name, rows, among.place_new(rows_of(table.points, rows)), among))
    unscored = why_unscored(table, members, missing)
    return replace(
        reference,
        table=table,
        groups=groups,
        unscored=unscored,
        small_groups=missing,
        reference=reference.table,
        index=None,
    )


def too_small(name: str | None, points: Floats) -> str:
    size, distinct = count(len(points), "row"), len(np.unique(points, axis=0))
    repeats = f", only {distinct} of them different" * (distinct < len(points))
    return f"the group {name!r} is too small for k ({size}{repeats})"


def check_threshold(threshold: float) -> None:
    if not isinstance(threshold, int | float | np.number) or not 0 < threshold < math.inf:
        raise InputError(f"The threshold must be a number above 0, such as 1.5, not {threshold!r}.")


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


def choose_scale(table: Table, members: Members, wanted: TableScale) -> tuple[Scale, str]:
    """Settle `auto`: z-score if, in any group, one column's deviation dwarfs another's."""
    check_option("scale", wanted, get_args(TableScale))
    if wanted != "auto":
        return wanted, "as asked"
    if len(table.measured) == 1:
        return "none", "one column has nothing to be weighed against"
    contrasts = {name: widest_contrast(rows_of(table.points, rows)) for name, rows in members.items()}
    name, (ratio, wide, narrow) = max(contrasts.items(), key=lambda item: item[1][0])
    if round(ratio, 9) <= UNLIKE_SPREADS:
        return "none", f"no column's deviation is over {UNLIKE_SPREADS} times another's"
    where = "" if name is None else f" in the group {name!r}"
    times = amount(round(ratio) if ratio > 100 else round(ratio, 2), 9)
    return (
        "z-score",
        f"{table.measured[wide]} varies {times} times as much as {table.measured[narrow]}{where}",
    )


def widest_contrast(points: Floats) -> tuple[float, int, int]:
    """The largest deviation over the smallest, and their columns, among the columns that vary."""
    scaling = fit_scaling(points, "z-score")
    varying = np.flatnonzero(scaling.varies)
    if not len(varying):
        return 1.0, 0, 0
    deviation = scaling.spread[varying]
    return float(deviation.max() / deviation.min()), varying[deviation.argmax()], varying[deviation.argmin()]
