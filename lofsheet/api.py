"""The Python calls."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal, cast, get_args

import numpy as np

from lofsheet.analysis.result import Result
from lofsheet.analysis.scoring import analyze_table
from lofsheet.core.checks import as_points, check_option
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
from lofsheet.tables.names import unique_names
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
    """The textbook Local Outlier Factor of each row of `X`, with every step.

    Every column is measured. For a table with ids, text or gaps, use `analyze`.

    Parameters
    ----------
    X : (n, d) array or numeric data frame, or n numbers
        NaN and infinity are refused. With `metric="precomputed"`, the (n, n) matrix of distances.
    k : int or range, optional
        How many neighbors. The default is a third of the distinct rows, from 2 to 20, but 1 if 2 would take in
        every other row. A range gives each row its highest score.
    rule : {"distinct", "ties", "first"}, default "distinct"
        Who is a neighbor where rows tie or repeat: see `analyze`. Under "ties" and "first", more than k
        identical rows can make a score infinite, which gives an `InfiniteScoreWarning`.
    metric : {"euclidean", "manhattan", "chebyshev", "precomputed"}, default "euclidean"
        The distance between two rows.
    scale : {"none", "z-score", "min-max", "robust"}, default "none"
        What each column is divided by: see `analyze`. Precomputed distances cannot be scaled.
    threshold : float, default 1.5
        The score above which a row is flagged.

    Returns
    -------
    Result
        Scores, flags and every step, as arrays of shape (n,).

    Examples
    --------
    >>> import lofsheet
    >>> lofsheet.lof([1, 2, 3, 9], k=2).scores.round(4).tolist()
    [0.875, 1.3333, 0.875, 3.7917]
    """
    points = as_points(X)
    index = X.index if hasattr(X, "iloc") else None
    series_name = X.name if index is not None and X.ndim == 1 else None
    # An Arrow table's `columns` are its data.
    columns = getattr(X, "column_names", getattr(X, "columns", None))
    names = columns if series_name is None else [series_name]
    numbered = (f"x{number}" for number in range(1, points.shape[1] + 1))
    table = Table(
        Source("an array" if index is None else "a data frame"),
        rows=np.arange(1, len(points) + 1),
        ids=Column("Row", np.arange(len(points))) if index is None else index_as_ids(index),
        measured=tuple(numbered if names is None else unique_names(list(map(str, names)), str)),
        points=points,
    )
    check_option("scale", scale, get_args(Scale))
    check_option("rule", rule, get_args(Rule))
    settings = Settings(k, cast(Metric, metric), scale, rule, threshold, is_textbook=True)
    return replace(analyze_table(table, settings), index=index, named_columns=names is not None)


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
    out, and what the automatic settings did. For textbook LOF, pass `k=20, scale="z-score", threshold=1.5,
    missing="skip"`.

    An option that is left out has the default below. A lofsheet workbook brings its own settings as the defaults.

    Parameters
    ----------
    source : path, data frame, series, or array of shape (n, d) or (n,)
        A file may be delimited text, .xlsx, .xlsm, .xls or .ods. "-" is standard input.
    k : int or range, optional
        How many neighbors. A range gives each row its highest score. By default each group gets a fifteenth of
        its distinct rows, from 30 to 150, but at most a third of them. With under 50, it gets the default of
        `lof`. A table of over 66,666 rows has a lower limit than 150, down to 22, to save time.
    metric : {"euclidean", "manhattan", "chebyshev"}, default "euclidean"
        The distance between two rows: a straight line, the sum of the differences, or the largest of them.
    scale : {"auto", "none", "z-score", "min-max", "robust"}, default "auto"
        "z-score" divides each column by its standard deviation, "min-max" by its range, and "robust" by a
        deviation that a few wild values cannot move. "auto" prepares the table: it takes logarithms of lopsided
        columns, scales by "robust", decorrelates, and puts a floor under reachability. Under 50 rows, unless they
        heap on a few values, "auto" is "none", or "robust" if one column's spread is over 5 times another's.
    rule : {"auto", "distinct", "ties", "first"}, default "auto"
        Who is a neighbor. "ties" takes every row as near as the k-th nearest. "distinct" does too, but counts
        identical rows once towards k, and a row's own copies not at all. "first" takes exactly k rows, and a tie
        goes to the earlier. "auto" is "distinct", or "ties" if `scale` is "auto" and rows heap on a few values.
    threshold : float or str, default "auto"
        The score above which a row is flagged, or a share of the rows such as "2%". "auto" follows the table's
        scores, from 1.5 to 4, and is 1.5 with under 50 scored rows. One threshold serves all groups.
    columns : str or list of str, optional
        The columns to measure, which may hold categories or dates. By default the columns of numbers are
        measured, and ids, dates and text are not. Names match regardless of case and stray spaces.
    exclude : str or list of str, optional
        Columns not to measure.
    id : str, optional
        The column that names each row. By default it is a frame's own index, or a column that looks like ids,
        or else the row's number.
    group_by : str or list of str, optional
        Score each combination of these columns' values on its own. "Date:weekday", "Date:month" and
        "Date:year" take part of the column Date. A group that is too small for k is left unscored.
    sheet : str, optional
        The name of the sheet to read. By default it is the first visible one that holds a table.
    range : str, optional
        The cells to read, header included, such as "B3:F40", "3:40" or "B:F". For files only.
    missing : {"auto", "skip", "median"}, default "auto"
        What to do with a gap in a measured column. "auto" fills it from the nearest rows of its group, if the row
        has at least half of its values or at least two. "median" fills it with the group's median. "skip" leaves
        the row unscored.
    decimal : {"point", "comma"}, optional
        The decimal mark of numbers that are written as text. By default it is worked out from the values.
    header : bool, optional
        Whether the first row of a file's table holds names. By default it is worked out from the cells.
    encoding : str, optional
        A text file's encoding, by any name that Python knows. By default it is detected.
    reference : path or data frame, optional
        An earlier table with the same columns. Each row of `source` is then scored alone against it, with its
        k, preparation and threshold. `sheet` and `range` apply only to `source`.

    Returns
    -------
    Result
        Scores, flags and every step, as arrays of shape (n,) for the n rows of data. Titles and totals are not data.

    Raises
    ------
    InputError
        If the table cannot be read or scored, or could be read in two ways.

    Examples
    --------
    >>> import lofsheet
    >>> import pandas as pd
    >>> claims = pd.DataFrame({"claim": ["A1", "A2", "A3", "A4"], "amount": [10, 20, 30, 90]})
    >>> lofsheet.analyze(claims, id="claim").to_frame().loc["A4", "reason"]
    'amount is 90, about 3.6 times what similar rows have (20 to 30)'
    """
    from lofsheet.analysis.sources import analyze_tables, read_tables

    options = ReadOptions(
        columns=as_names(columns),
        exclude=as_names(exclude),
        id=id,
        group_by=as_names(group_by),
        sheet=None if sheet is None else str(sheet),
        range=range,
        missing=missing,
        decimal=decimal,
        header=header,
        encoding=encoding,
    )
    asked = {"k": k, "metric": metric, "scale": scale, "rule": rule, "threshold": threshold}
    result = analyze_tables(*read_tables(source, options, reference), asked)
    index = source.index if hasattr(source, "iloc") and id is None and len(source) == len(result) else None
    files = [each for each in (source, reference) if isinstance(each, str | os.PathLike)]
    return replace(result, index=index, files=files, read_options=options)


def compare(source: Any, **options: Any) -> pd.DataFrame:
    """Score a table by k-distance, LOF and Isolation Forest, side by side.

    Parameters
    ----------
    source, **options
        As for `analyze`.

    Returns
    -------
    pandas.DataFrame
        A line for each row, with each method's score and rank: see `Result.compare`.

    Examples
    --------
    >>> import lofsheet
    >>> frame = lofsheet.compare([1, 2, 3, 7, 8, 12], k=2)
    >>> frame["k_distance_rank"].tolist(), frame["lof_rank"].tolist()
    ([4, 6, 4, 2, 2, 1], [5, 2, 5, 1, 3, 3])
    """
    return analyze(source, **options).compare()


def as_names(names: str | Iterable[str] | None) -> tuple[str, ...]:
    if names is None:
        return ()
    return (
        tuple(map(str, names))
        if isinstance(names, Iterable) and not isinstance(names, str)
        else (str(names),)
    )
