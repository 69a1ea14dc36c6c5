"""The Python calls."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal, cast, get_args

import numpy as np

from lofsheet.analysis.scoring import analyze_table
from lofsheet.core.checks import as_points, check_option
from lofsheet.result import Result
from lofsheet.settings import (
    DEFAULT_THRESHOLD,
    Metric,
    Missing,
    ReadOptions,
    Rule,
    Scale,
    Settings,
    TableRule,
    TableScale,
)
from lofsheet.tables.table import Column, Source, Table

if TYPE_CHECKING:
    import pandas as pd


def lof(
    X: Any,
    k: int | range | None = None,
    *,
    rule: Rule = "distinct",
    metric: Metric | Literal["precomputed"] = "euclidean",
    scale: Scale = "none",
    threshold: float = DEFAULT_THRESHOLD,
) -> Result:
    """The Local Outlier Factor of each row of `X`, with every step.

    `X` is an (n, d) array or numeric data frame, or a list of n numbers. With `metric="precomputed"` it is the
    (n, n) matrix of distances. Every column is used as it is: for a table with ids, text or gaps, use `analyze`.
    `k` defaults to a third of the distinct rows, from 2 to 20, but 1 if there are under four.
    A range of k gives each row its highest score.

    >>> lof([1, 2, 3, 9], k=2).scores.round(4).tolist()
    [0.875, 1.3333, 0.875, 3.7917]
    """
    points = as_points(X)
    index = X.index if hasattr(X, "iloc") else None
    series_name = X.name if index is not None and X.ndim == 1 else None
    columns = getattr(
        X, "column_names", getattr(X, "columns", None)
    )  # An Arrow table's columns are its data.
    names = columns if series_name is None else [series_name]
    numbered = (f"x{number}" for number in range(1, points.shape[1] + 1))
    table = Table(
        Source("an array" if index is None else "a data frame"),
        rows=np.arange(1, len(points) + 1),
        ids=Column("Row", np.arange(len(points))) if index is None else index_as_ids(index),
        measured=tuple(numbered) if names is None else distinct_names(names),
        points=points,
    )
    check_option("scale", scale, get_args(Scale))
    check_option("rule", rule, get_args(Rule))
    settings = Settings(k, cast(Metric, metric), scale, rule, threshold, is_textbook=True)
    analysis = analyze_table(table, settings)
    return Result(replace(analysis, index=index, named_columns=names is not None))


def distinct_names(names: Iterable[object]) -> tuple[str, ...]:
    texts = list(map(str, names))
    uses = Counter(texts)
    return tuple(f"{text} ({place})" if uses[text] > 1 else text for place, text in enumerate(texts, 1))


def index_as_ids(index: pd.Index[Any]) -> Column:
    return Column(str(index.name or "Row"), index.to_numpy(None if index.dtype.kind in "iuf" else object))


def analyze(
    source: Any,
    *,
    k: int | range | None = None,
    metric: Metric | None = None,
    scale: TableScale | None = None,
    rule: TableRule | None = None,
    threshold: float | str | None = None,
    columns: str | Iterable[str] = (),
    exclude: str | Iterable[str] = (),
    id: str | None = None,
    group_by: str | Iterable[str] | None = None,
    sheet: str | None = None,
    range: str | None = None,
    missing: Missing | None = None,
    decimal: Literal["point", "comma"] | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    reference: Any = None,
) -> Result:
    """Read a table as people really keep it, from a file or a data frame, and score it.

    From 50 rows up, the defaults prepare the table first. `Result.notes` says what was measured, what was left
    out, and each thing that an automatic setting did. `k=20, scale="z-score", threshold=1.5, missing="skip"` is
    textbook LOF.

    Parameters
    ----------
    source : path, data frame, series or array
    k : int, range or None
        Neighbors. None means a fifteenth of the rows, from 30 to 150, but at most a third of them.
        A range gives each row its highest score.
    metric : {"euclidean", "manhattan", "chebyshev"}
    scale : {"auto", "none", "z-score", "min-max", "robust"}
        "auto" also takes logarithms of lopsided columns, decorrelates, and puts a floor under reachability.
    rule : {"auto", "distinct", "ties", "first"}
        Who is a neighbor where rows tie or repeat. "auto" is "distinct", unless rows heap on a few values.
    threshold : float or str
        The score above which a row is flagged, a share of the rows such as "2%", or "auto".
    columns, exclude : str or list of str
        The columns to measure, which may hold categories or dates, or those to leave out.
    id : str
        The column that names each row.
    group_by : str or list of str
        Score each combination of these columns' values on its own. "Date:weekday", "Date:month" and
        "Date:year" take part of a date.
    sheet, range : str
        Where the table is in a file, such as "Claims" and "A3:F99".
    missing : {"auto", "skip", "median"}
        Fill a gap from similar rows of its group, leave its row unscored, or fill it with the group's median.
    decimal : {"point", "comma"}; header : bool; encoding : str
        Needed only where a file could be read in two ways.
    reference : path or data frame
        An earlier table. Each row is then scored alone against that, which stays fixed.

    A setting that is left out is "auto", or "euclidean", or what a lofsheet workbook was built with.

    Returns
    -------
    Result
        Scores, flags, reasons and every step, with an entry for each row of data.

    Examples
    --------
    >>> import pandas as pd
    >>> claims = pd.DataFrame({"claim": ["A1", "A2", "A3", "A4"], "amount": [10, 20, 30, 90]})
    >>> analyze(claims).to_frame().loc[3, "reason"]
    'amount is 90, about 3.6 times what similar rows have (20 to 30)'
    """
    from lofsheet.analysis.sources import analyze_tables, read_tables

    sheet = None if sheet is None else str(sheet)
    options = ReadOptions(
        as_names(columns),
        as_names(exclude),
        id,
        as_names(group_by),
        sheet,
        range,
        missing,
        decimal,
        header,
        encoding,
    )
    asked = {"k": k, "metric": metric, "scale": scale, "rule": rule, "threshold": threshold}
    analysis = analyze_tables(*read_tables(source, options, reference), asked)
    if hasattr(source, "iloc") and id is None and len(source) == len(analysis):
        analysis = replace(analysis, index=source.index)
    return Result(
        analysis, [each for each in (source, reference) if isinstance(each, str | os.PathLike)], options
    )


def compare(source: Any, **options: Any) -> pd.DataFrame:
    """k-distance, LOF and Isolation Forest side by side. It takes what `analyze` takes."""
    return analyze(source, **options).compare()


def as_names(names: str | Iterable[str] | None) -> tuple[str, ...]:
    if names is None:
        return ()
    return (
        tuple(map(str, names))
        if isinstance(names, Iterable) and not isinstance(names, str)
        else (str(names),)
    )
