"""The top of a ranking, laid out for reading."""

from collections.abc import Callable, Mapping
from typing import Literal

import numpy as np

from lofsheet.analysis.comparison import Method, verdict
from lofsheet.analysis.reasons import reasons
from lofsheet.analysis.records import naming_columns
from lofsheet.analysis.result import Result
from lofsheet.arrays import Floats, Ints
from lofsheet.cli.console import plain, table_text
from lofsheet.core import ranking
from lofsheet.wording import amount, label

Listing = dict[str, tuple[Literal["left", "right"], list[str]]]
"""Each column's side and cells, by title."""


def identity(result: Result, rows: Ints) -> Listing:
    # A trailing space keeps a user's column apart from ours of the same name.
    table = result.table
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


def top_scores(result: Result, most: int, *, for_screen: bool) -> str:
    top = result.listing_order[:most]
    listing: Listing = {
        "Rank": ("right", texts(result.ranks[top], "{:,.0f}".format)),
        **identity(result, top),
        "LOF": ("right", texts(result.scores[top], score_text)),
        "Outlier?": ("left", ["yes" if flag else "no" for flag in result.outliers[top]]),
    }
    if result.k_range:
        listing["At k"] = "right", texts(result.best_k[top], "{:.0f}".format)
        listing["Stable"] = "right", texts(result.stability[top], "{:.0%}".format)
    listing["Why"] = "left", reasons(result, top[result.outliers[top]])[top].tolist()
    return laid_out(listing, for_screen) + rest(result, len(top))


def top_comparison(result: Result, scores: Mapping[Method, Floats], most: int, *, for_screen: bool) -> str:
    ranks = {method: ranking.ranks(values) for method, values in scores.items()}
    best = np.min([*ranks.values()], axis=0)
    top = result.order[np.argsort(best[result.order], kind="stable")][:most]
    listing = identity(result, top)
    if len(result.table.measured) == 1:
        listing[f"{result.table.measured[0]} "] = (
            "right",
            [amount(x) for x in result.table.points[top, 0]],
        )
    for method, values in scores.items():
        listing[f"{method.name} (rank)"] = (
            "right",
            [f"{score_text(values[row])} ({ranks[method][row]:,.0f})" for row in top],
        )
    return f"{laid_out(listing, for_screen)}{rest(result, len(top))}\n{plain(verdict(result, scores))}\n"


def rest(result: Result, shown: int) -> str:
    if shown == len(result):
        return ""
    return f"\nThese are the top {shown:,} of {len(result):,} rows. Use --top N for more, or --format csv for all.\n"
