"""The top of a ranking, laid out for reading."""

from collections.abc import Callable, Mapping
from typing import Literal

import numpy as np

from lofsheet.analysis.analysis import Analysis
from lofsheet.analysis.comparison import Method, verdict
from lofsheet.analysis.reasons import reasons
from lofsheet.analysis.records import naming_columns
from lofsheet.arrays import Floats, Ints
from lofsheet.cli.console import plain, table_text
from lofsheet.core import ranking
from lofsheet.wording import amount, label

Listing = dict[str, tuple[Literal["left", "right"], list[str]]]
"""Each column's side and cells, by title."""


def identity(analysis: Analysis, rows: Ints) -> Listing:
    # A trailing space keeps a user's column apart from ours of the same name.
    table = analysis.table
    columns = filter(None, [table.ids, table.groups, *naming_columns(table)])
    return {
        f"{column.name} ": ("left", [label(value) for value in column.values[rows]]) for column in columns
    }


def score_text(score: float) -> str:
    return f"{score:.4f}" if 0.01 <= score < 1e6 else amount(score, 4)


def texts(values: Floats, show: Callable[[float], str]) -> list[str]:
    """Blank for a row that is flagged without a score."""
    return ["" if np.isnan(value) else show(value) for value in values.tolist()]


def laid_out(listing: Listing, for_screen: bool) -> str:
    sides = {title: side for title, (side, _) in listing.items()}
    return table_text(
        sides, zip(*(cells for _, cells in listing.values()), strict=True), for_screen=for_screen
    )


def top_scores(analysis: Analysis, most: int, *, for_screen: bool) -> str:
    top = analysis.listed[:most]
    listing: Listing = {
        "Rank": ("right", texts(analysis.ranks[top], "{:,.0f}".format)),
        **identity(analysis, top),
        "LOF": ("right", texts(analysis.scores[top], score_text)),
        "Outlier?": ("left", ["yes" if flag else "no" for flag in analysis.flags[top]]),
    }
    if analysis.k_range:
        listing["At k"] = "right", texts(analysis.best_k[top], "{:.0f}".format)
        listing["Stable"] = "right", texts(analysis.stability[top], "{:.0%}".format)
    listing["Why"] = "left", reasons(analysis, top[analysis.flags[top]])[top].tolist()
    return laid_out(listing, for_screen) + rest(analysis, len(top))


def top_comparison(
    analysis: Analysis, scores: Mapping[Method, Floats], most: int, *, for_screen: bool
) -> str:
    ranks = {method: ranking.ranks(values) for method, values in scores.items()}
    best = np.min([*ranks.values()], axis=0)
    top = analysis.order[np.argsort(best[analysis.order], kind="stable")][:most]
    listing = identity(analysis, top)
    if len(analysis.table.measured) == 1:
        listing[f"{analysis.table.measured[0]} "] = (
            "right",
            [amount(x) for x in analysis.table.points[top, 0]],
        )
    for method, values in scores.items():
        listing[f"{method.name} (rank)"] = (
            "right",
            [f"{score_text(values[row])} ({ranks[method][row]:,.0f})" for row in top],
        )
    return f"{laid_out(listing, for_screen)}{rest(analysis, len(top))}\n{plain(verdict(analysis, scores))}\n"


def rest(analysis: Analysis, shown: int) -> str:
    if shown == len(analysis):
        return ""
    return f"\nThese are the top {shown:,} of {len(analysis):,} rows. Use --top N for more, or --format csv for all.\n"
