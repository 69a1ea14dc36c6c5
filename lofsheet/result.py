"""What `lof` and `analyze` return. Heavy libraries are imported by the methods that need them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from lofsheet.analysis import comparison, notes, report
from lofsheet.analysis.analysis import Analysis
from lofsheet.analysis.scoring import analyze_against, analyze_table
from lofsheet.arrays import Bools, Floats, Ints
from lofsheet.errors import InputError
from lofsheet.files import PathLike, check_workbook_path, replacing
from lofsheet.settings import LayoutName, ReadOptions, Scale
from lofsheet.tables.noise import merge_rounding_noise
from lofsheet.wording import label

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from lofsheet.explanation import Explanation

SHOWN_ROWS = 10


class Result:
    """The scores of a table's n rows, with every step that led to them. Get one from `lof` or `analyze`.

    Arrays follow the order of the rows. Their numbers are floats, with NaN for a row that could not be scored.
    With a range of k, each row's steps are those of the k that gave it its highest score. Distances are measured
    after scaling and any other preparation.

    A `row` is a position if it is an integer, as in `scores[row]`, and otherwise an id. So the id 101 is "101".

    Parameters
    ----------
    analysis : Analysis
        The scored table. It is kept as the attribute `analysis`.
    sources : list of paths
        The files that were read, which `to_excel` never replaces.
    options : ReadOptions or None
        How the table was read, so that `score_new` can read new rows in the same way.

    Examples
    --------
    >>> import lofsheet
    >>> result = lofsheet.lof([1, 2, 3, 9], k=2)
    >>> len(result), result.outliers.tolist()
    (4, [False, False, False, True])
    >>> result.k_distance.tolist(), result.mean_reach.tolist()
    ([2.0, 1.0, 2.0, 7.0], [1.5, 2.0, 1.5, 6.5])
    """

    def __init__(
        self, analysis: Analysis, sources: Sequence[PathLike] = (), options: ReadOptions | None = None
    ) -> None:
        self.analysis = analysis
        self._sources = sources
        self._options = options

    @property
    def scores(self) -> Floats:
        """(n,) LOF, which is `neighbor_lrd / lrd`: about 1 is typical, and higher is odder. It is read-only."""
        return self.analysis.scores

    @property
    def outliers(self) -> Bools:
        """(n,) True where a row scores above `threshold`, or is in a group that the reference lacks."""
        return self.analysis.flags

    @property
    def ranks(self) -> Floats:
        """(n,) 1 for the highest score, across all groups. Equal scores share a rank."""
        return self.analysis.ranks

    @property
    def k(self) -> int | range | dict[str | None, int]:
        """The k or range of k that was used. If groups differ, a dict from each group's name to its k."""
        ks = {group.name: group.fit.ks[0] for group in self.analysis.groups}
        return self.analysis.k_range or (ks if len(set(ks.values())) > 1 else next(iter(ks.values())))

    @property
    def scale(self) -> Scale:
        """The scaling that was used: "none", "z-score", "min-max" or "robust". A prepared table has "robust"."""
        return self.analysis.scale

    @property
    def threshold(self) -> float:
        """The score above which a row is flagged. It is a number, even if "auto" or a share was asked for."""
        return self.analysis.threshold

    @property
    def k_distance(self) -> Floats:
        """(n,) The distance from each row to its k-th nearest neighbor."""
        return self.analysis.step(lambda steps: steps.k_distance)

    @property
    def neighbor_count(self) -> Floats:
        """(n,) How many neighbors each row has. Ties and identical rows can make it more than k."""
        return self.analysis.step(lambda steps: steps.neighbor_count)

    @property
    def mean_reach(self) -> Floats:
        """(n,) The mean reachability distance from each row to its neighbors."""
        return self.analysis.step(lambda steps: steps.mean_reach)

    @property
    def lrd(self) -> Floats:
        """(n,) The local reachability density, which is `1 / mean_reach`."""
        return self.analysis.step(lambda steps: steps.lrd)

    @property
    def neighbor_lrd(self) -> Floats:
        """(n,) The mean LRD of each row's neighbors."""
        return self.analysis.step(lambda steps: steps.neighbor_lrd)

    @property
    def scores_by_k(self) -> Floats:
        """(n, number of ks) Each row's score at each k, in rising order of k. A single k gives one column."""
        ks = self.analysis.k_range or range(1)
        return np.column_stack([report.scores_at(self.analysis, index) for index in range(len(ks))])

    @property
    def best_k(self) -> Floats:
        """(n,) The k that gave each row its score: the smallest, if several did."""
        return self.analysis.best_k

    @property
    def stability(self) -> Floats:
        """(n,) The share of the ks at which each row is flagged. With a single k it is 0 or 1."""
        return self.analysis.stability

    @property
    def notes(self) -> list[str]:
        """A list of sentences on what was read, what was left out and why, and how it was scored."""
        return notes.notes(self.analysis)

    def neighbors(self, row: Any) -> Ints:
        """(m,) The positions of the m neighbors of `row`, in row order. `row` is a position or an id.

        It is refused for a row that was not scored, or was scored against a reference.

        >>> import lofsheet
        >>> lofsheet.lof([1, 2, 3, 9], k=2).neighbors(1).tolist()
        [0, 2]
        """
        self.analysis.require_own_neighbors()
        group, member = self.analysis.locate(self._position(row))
        return group.members[group.fit.at(int(group.fit.best_k[member])).neighbors(member)]

    def distances(self, row: Any) -> Floats:
        """(m,) The distance from `row` to each of `neighbors(row)`, after scaling and any other preparation.

        >>> import lofsheet
        >>> lofsheet.lof([1, 2, 3, 9], k=2).distances(1).tolist()
        [1.0, 1.0]
        """
        position = self._position(row)
        return self.analysis.distances(position, self.neighbors(position))

    def reachability(self, row: Any) -> Floats:
        """(m,) The reachability distance from `row` to each of `neighbors(row)`.

        It is the largest of the distance, the neighbor's k-distance and, in a prepared table, the floor.

        >>> import lofsheet
        >>> lofsheet.lof([1, 2, 3, 9], k=2).reachability(1).tolist()
        [2.0, 2.0]
        """
        position = self._position(row)
        return self.analysis.reachabilities(position, self.neighbors(position))

    def explain(self, row: Any) -> Explanation:
        """The whole calculation for `row`, a position or an id, as an `Explanation` to print or display.

        >>> import lofsheet
        >>> print(lofsheet.lof([1, 2, 3, 9], k=2).explain(3))  # doctest: +ELLIPSIS
        Row 3 has LOF 3.79167: an outlier at the threshold 1.5. Its rank is 1 of 4.
        ...
        """
        from lofsheet.explanation import explain_row

        return explain_row(self.analysis, self._position(row))

    def score_new(self, new: Any) -> Floats:
        """Score each new row alone against this table, or against its reference if it has one.

        The table and its scaling stay as they are, so this is not the same as adding the rows and scoring again.

        Parameters
        ----------
        new : (m, d) array, data frame or path
            A frame's columns are matched by name, if the table's have names. A path works only after `analyze`.
            A table with groups, or with measured dates or categories, needs a frame or a path. With precomputed
            distances, pass the (m, n) distances to the table's rows.

        Returns
        -------
        (m,) array
            The LOF of each new row, or NaN if it could not be scored.

        Examples
        --------
        >>> import lofsheet
        >>> lofsheet.lof([1, 2, 3, 9], k=2).score_new([[8]]).round(4).tolist()
        [2.4615]
        """
        analysis = self.analysis.reference or self.analysis
        if self._options and (isinstance(new, str | Path) or hasattr(new, "columns")):
            from lofsheet.analysis.sources import read_like

            return analyze_against(
                read_like(new, analysis.table, replace(self._options, id=None)), analysis
            ).scores
        if analysis.table.groups:
            raise InputError(
                f"New rows need their {analysis.table.groups.name}, so pass a data frame or a file."
            )
        if analysis.table.levels or analysis.table.dates:
            raise InputError(
                "New rows need their dates and categories by name, so pass a data frame or a file."
            )
        if hasattr(new, "columns") and analysis.named_columns:
            new = self._needed_columns(new)
        return analysis.groups[0].among.score_new(new)

    def _needed_columns(self, new: Any) -> Floats:
        """By name, in a way that pandas, Polars and Arrow all allow."""
        names = {str(name): name for name in getattr(new, "column_names", new.columns)}
        if missing := [name for name in self.analysis.table.measured if name not in names]:
            raise InputError(
                f"The new rows have no column {missing[0]!r}. They need the same columns as the table."
            )
        return np.column_stack([np.asarray(new[names[name]]) for name in self.analysis.table.measured])

    def to_frame(self) -> pd.DataFrame:
        """The data, steps and scores as a pandas data frame, with a line for each of the n rows.

        The index is that of the frame that was scored, or the ids if `id` was given or a file was read. The user's
        columns come first, and a filled gap stays NaN. Then come k_distance, mean_reach, lrd, lof, rank, outlier,
        reason, and copies: how many rows have these values. A range of k adds k, stability and a column such as
        lof_k10 for each k. A user's column with one of these names is renamed, as in "rank (data)".

        >>> import lofsheet
        >>> lofsheet.lof([1, 2, 3, 9], k=2).to_frame()[["x1", "lof", "rank", "outlier"]].tail(1)
              x1       lof  rank  outlier
        Row
        3    9.0  3.791667     1     True
        """
        from lofsheet.analysis.frames import score_frame

        return score_frame(self.analysis)

    def compare(self) -> pd.DataFrame:
        """Scores and ranks by k-distance, LOF and Isolation Forest, as a pandas data frame of n lines.

        It has the index and the user's columns of `to_frame`. Then come k_distance, lof and isolation, each with
        its rank, such as lof_rank. Higher is odder in all three. The k-distance is at the largest k of a range, and
        with groups it is a multiple of the group's mean. `attrs["verdict"]` says which row each method puts first.
        With a reference, the forest is grown on that. Precomputed distances are refused.

        >>> import lofsheet
        >>> lofsheet.lof([1, 2, 3, 9], k=2).compare().attrs["verdict"]
        'All three methods put Row 3 (x1 = 9) first.'
        """
        from lofsheet.analysis.frames import frame_of

        self.analysis.require_columns("Isolation Forest")
        scores = comparison.method_scores(self.analysis)
        frame = frame_of(self.analysis, report.comparison_columns(self.analysis, scores))
        frame.attrs["verdict"] = comparison.verdict(self.analysis, scores)
        return frame

    def to_excel(
        self,
        path: PathLike,
        *,
        layout: LayoutName = "auto",
        spare_rows: int | None = None,
        force: bool = False,
    ) -> Path:
        """Write the calculation as an Excel workbook. Precomputed distances are refused.

        With a range of k, a report holds each row's highest score. Other layouts show the k at which the top one peaks.

        Parameters
        ----------
        path : path
            It must end in .xlsx, in a folder that exists.
        layout : {"auto", "lesson", "matrix", "neighbors", "values"}, default "auto"
            "lesson" has bare formulas, for up to 30 rows. "matrix" follows edits to the data and every setting, for
            up to 1,000. "neighbors" has formulas over fixed lists of neighbors, for up to 50,000. "values" is a
            report, with formulas for its top findings. "auto" is "matrix" up to 250 rows if the table fits it and
            has no reference, and otherwise "values".
        spare_rows : int, optional
            How many empty rows each group gets for new data, in "matrix" only. The default is a tenth of the rows
            and at least 10. Groups share about 20.
        force : bool, default False
            Whether to replace an existing file. A file that was read as input is never replaced.

        Returns
        -------
        pathlib.Path
            `path`, which `verify` can take.

        Examples
        --------
        >>> import lofsheet, tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     lofsheet.lof([1, 2, 3, 9], k=2).to_excel(f"{folder}/four.xlsx", layout="lesson").name
        'four.xlsx'
        """
        from lofsheet.workbook.build import write_workbook

        analysis = self.analysis
        analysis.require_columns("A workbook")
        check_workbook_path(path)
        # A spreadsheet takes 0.1 + 0.2 for 0.3, so the stored values must too.
        if (points := merge_rounding_noise(analysis.table.points)) is not analysis.table.points:
            analysis = analyze_table(replace(analysis.table, points=points), analysis.settings)
        with replacing(path, force=force, inputs=self._sources) as draft:
            write_workbook(analysis, draft, layout, spare_rows)
        return Path(path)

    def plot(self) -> Figure:
        """A Matplotlib figure of the data, with circles sized by score and the highest outliers labelled.

        Jupyter shows it, and its `savefig` saves it. `lofsheet.plots.plot_scores` says what is drawn.
        Precomputed distances are refused.

        >>> import lofsheet
        >>> lofsheet.lof([1, 2, 3, 9], k=2).plot()
        <Figure: 1 of 4 rows flagged (LOF above 1.5)>
        """
        from lofsheet.plots import plot_scores

        self.analysis.require_columns("A plot")
        return plot_scores(self.analysis)

    def _position(self, row: Any) -> int:
        if not isinstance(row, int | np.integer):
            return self.analysis.find(label(row))
        if not -len(self) <= row < len(self):
            raise InputError(
                f'There are {len(self):,} rows, so {row} is no position. For an id, pass text: "{row}".'
            )
        return int(row) % len(self)

    def __len__(self) -> int:
        return len(self.analysis)

    def __repr__(self) -> str:
        return f"<LOF with {notes.k_note(self.analysis)}: {notes.headline(self.analysis).rstrip('.')}>"

    def _repr_html_(self) -> str:
        from lofsheet.analysis.frames import top_as_html

        return top_as_html(self.analysis, SHOWN_ROWS)
