"""What the automatic settings come to for a table: its scaling and rule, and each group's k and constants."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, get_args

import numpy as np

from lofsheet.analysis.groups import Members, Recipe, rows_of
from lofsheet.arrays import Floats
from lofsheet.core.checks import as_ks, check_option
from lofsheet.core.fit import default_k
from lofsheet.core.metrics import METRICS
from lofsheet.core.scaling import fit_scaling
from lofsheet.core.sites import count_locations, first_copies
from lofsheet.features.floor import fit_floor
from lofsheet.features.logarithm import fit_logarithm
from lofsheet.features.preparation import Preparation, fit_preparation
from lofsheet.settings import SMALL_TABLE, Rule, Scale, Settings, TableRule, TableScale
from lofsheet.wording import amount

UNLIKE_SPREADS = 5
ROWS_PER_NEIGHBOR = 15
NARROWEST_K, WIDEST_K = 30, 150
NEIGHBORS_IN_ALL, NARROWEST_FOR_SPEED = 10_000_000, 22
"""Time and memory grow with rows times k, so a long table gets a narrower k."""


@dataclass(frozen=True)
class Choices:
    """The settings with every `auto` settled, but for the threshold, which needs the scores."""

    scale: Scale
    scale_reason: str
    rule: Rule
    recipes: Mapping[str | None, Recipe]
    narrowed_from: int | None = None
    """The k that a shorter table would have had, if this one got less."""


class _Census(NamedTuple):
    rows: int
    distinct: int
    most_copies: int


def choose(
    points: Floats, members: Members, settings: Settings, names: Sequence[str], *, for_new_rows: bool
) -> Choices:
    """Fit every constant from `points`, which has no gaps in the rows of `members`. `names` are its columns."""
    check_option("scale", settings.scale, get_args(TableScale))
    check_option("metric", settings.metric, [*METRICS, *["precomputed"] * settings.is_textbook])
    check_option("rule", settings.rule, get_args(TableRule))
    groups = {name: rows_of(points, rows) for name, rows in members.items()}
    total = sum(map(len, groups.values()))
    rule = "distinct" if settings.rule == "auto" else settings.rule
    if settings.scale != "auto" and (settings.is_textbook or settings.k is not None):
        recipes = {
            name: Recipe(settings.k, Preparation(fit_scaling(rows, settings.scale)))
            for name, rows in groups.items()
        }
        return Choices(settings.scale, "as asked", rule, recipes)
    census = {name: _census(rows) for name, rows in groups.items()}
    is_auto = settings.scale == "auto"
    widest = int(np.clip(NEIGHBORS_IN_ALL // max(total, 1), NARROWEST_FOR_SPEED, WIDEST_K))
    is_heaped = (
        is_auto
        and settings.rule == "auto"
        and any(_is_heaped(each, settings.k, widest) for each in census.values())
    )
    rule = "ties" if is_heaped else rule
    # Plain scaling would blind new rows to a column that is constant here.
    has_constant = for_new_rows and any(
        (np.ptp(rows, axis=0) == 0).any() for rows in groups.values() if len(rows) > 1
    )
    is_prepared = is_auto and (total >= SMALL_TABLE or is_heaped or has_constant)
    scale, reason = _choose_scale(groups, settings.scale, names, is_prepared)
    has_small_group = is_prepared and min(map(len, groups.values())) < SMALL_TABLE <= total
    logarithm = fit_logarithm(np.concatenate(list(groups.values()))) if has_small_group else None
    recipes, narrowed_from = {}, None
    for name, rows in groups.items():
        k = settings.k
        if k is None:
            # With a floor, identical rows are as good as different ones.
            usable = len(rows) if is_prepared and rule != "distinct" else census[name].distinct
            k = table_k(usable, widest, None if rule == "distinct" else len(rows))
            if table_k(usable) > k and widest < WIDEST_K:
                narrowed_from = max(narrowed_from or 0, table_k(usable))
        preparation = (
            fit_preparation(rows, logarithm) if is_prepared else Preparation(fit_scaling(rows, scale))
        )
        floor = (
            fit_floor(preparation.apply(rows), as_ks(k)[-1], METRICS[settings.metric]) if is_prepared else 0.0
        )
        recipes[name] = Recipe(k, preparation, floor)
    return Choices(scale, reason, rule, recipes, narrowed_from)


def table_k(rows: int, widest: int = WIDEST_K, candidates: int | None = None) -> int:
    """A share of the rows, since k alike mistakes hide each other. Never over a third of them."""
    if rows < SMALL_TABLE:
        return default_k(rows, candidates)
    return min(max(rows // ROWS_PER_NEIGHBOR, NARROWEST_K), rows // 3, widest)


def _census(rows: Floats) -> _Census:
    first_copy = first_copies(rows)
    return _Census(len(rows), count_locations(first_copy), int(np.bincount(first_copy).max()))


def _is_heaped(census: _Census, asked: int | range | None, widest: int) -> bool:
    """Whether the rows are heaps on so few values that k distinct neighbors would take in all of them."""
    k = table_k(census.rows, widest) if asked is None else as_ks(asked)[-1]
    return 2 <= census.distinct <= k + 1 <= census.most_copies


def _choose_scale(
    groups: Mapping[str | None, Floats], wanted: TableScale, names: Sequence[str], is_prepared: bool
) -> tuple[Scale, str]:
    """A small table is scaled only if, in some group, one column's spread dwarfs another's."""
    if wanted != "auto":
        return wanted, "as asked"
    if is_prepared:
        return "robust", "by spreads that a few wild values cannot move"
    if len(names) == 1:
        return "none", "one column has nothing to be weighed against"
    contrasts = {name: _widest_contrast(rows) for name, rows in groups.items()}
    name, (ratio, wide, narrow) = max(contrasts.items(), key=lambda item: item[1][0])
    if round(ratio, 9) <= UNLIKE_SPREADS:
        return "none", f"no column's spread is over {UNLIKE_SPREADS} times another's"
    where = "" if name is None else f" in the group {name!r}"
    times = amount(round(ratio, 0 if ratio > 100 else 2), 9)
    return "robust", f"{names[wide]} varies {times} times as much as {names[narrow]}{where}"


def _widest_contrast(points: Floats) -> tuple[float, int, int]:
    """The largest spread over the smallest, and their columns, among the columns that vary."""
    scaling = fit_scaling(points, "robust")
    varying = np.flatnonzero(scaling.varies)
    if not len(varying):
        return 1.0, 0, 0
    spread = scaling.spread[varying]
    return float(spread.max()) / float(spread.min()), varying[spread.argmax()], varying[spread.argmin()]
