"""A table with its scores: what `lof` and `analyze` return, and what every output reads.

The methods that make an output import its module when they are called, which keeps heavy libraries out of `lof`.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from lofsheet.analysis.choices import Choices
from lofsheet.analysis.groups import Group, gather, outside
from lofsheet.analysis.lookup import locate, position_of
from lofsheet.analysis.threshold import AS_ASKED
from lofsheet.arrays import Array, Bools, Floats, Ints
from lofsheet.core import ranking
from lofsheet.core.fit import Steps
from lofsheet.core.metrics import METRICS
from lofsheet.core.steps import reachability
from lofsheet.errors import InputError
from lofsheet.files import PathLike
from lofsheet.settings import LayoutName, ReadOptions, Scale, Settings
from lofsheet.tables.table import Table

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from lofsheet.analysis.explanation import Explanation

SHOWN_ROWS = 10


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """The scores of a table's n rows, with every step that led to them. Get one from `lof` or `analyze`.

    Arrays follow the order of the rows. Their numbers are floats, with NaN for a row that could not be scored.
    With a range of k, each row's steps are those of the k that gave it its highest score. Distances are measured
    after scaling and any other preparation.

    A `row` is a position if it is an integer, as in `scores[row]`, and otherwise an id. So the id 101 is "101".

    Attributes
    ----------
    threshold : float
        The score above which a row is flagged. It is a number, even if "auto" or a share was asked for.

    Examples
    --------
    >>> import lofsheet
    >>> result = lofsheet.lof([1, 2, 3, 9], k=2)
    >>> len(result), result.outliers.tolist()
    (4, [False, False, False, True])
    >>> result.k_distance.tolist(), result.mean_reach.tolist()
    ([2.0, 1.0, 2.0, 7.0], [1.5, 2.0, 1.5, 6.5])
    """

    table: Table
    settings: Settings
    """As they were asked for. `choices` and `threshold` say what each `auto` came to."""
    choices: Choices
    groups: Sequence[Group]
    threshold: float
    threshold_reason: str = AS_ASKED
    unscored: Mapping[int, str] = field(default_factory=dict)
    """Why a row has no score, by position."""
    small_groups: Mapping[str, str] = field(default_factory=dict)
    """Why a group has no scores, by name."""
    reference: Result | None = None
    """The earlier table that these rows were scored against."""
    index: Any = None
    """The index of the data frame that the rows came from."""
    named_columns: bool = True
    files: Sequence[PathLike] = ()
    """The files that were read, which `to_excel` never replaces."""
    read_options: ReadOptions | None = None
    """How the table was read, so that `score_new` can read new rows in the same way."""

    @cached_property
    def scores(self) -> Floats:
        """(n,) LOF, which is `neighbor_lrd / lrd`: about 1 is typical, and higher is odder. It is read-only."""
        scores = self._gather(lambda group: group.fit.scores)
        scores.flags.writeable = False  # flags, ranks and workbooks are worked out from them later
        return scores

    @cached_property
    def outliers(self) -> Bools:
        """(n,) True where a row scores above `threshold`, or is `unmatched`."""
        return ranking.flagged(self.scores, self.threshold) | self.unmatched

    @cached_property
    def unmatched(self) -> Bools:
        """(n,) True for a row in a group that the reference lacks. Nothing is like it, so it is flagged unscored."""
        if self.reference is None or self.table.groups is None:
            return np.zeros(len(self), dtype=bool)
        return outside(self.table.groups.values, (group.name for group in self.reference.groups))

    @cached_property
    def ranks(self) -> Floats:
        """(n,) 1 for the highest score, across all groups. Equal scores share a rank."""
        return ranking.ranks(self.scores)

    @cached_property
    def order(self) -> Ints:
        """The positions of the scored rows, highest score first."""
        return ranking.order(self.scores)

    @cached_property
    def listing_order(self) -> Ints:
        """`order`, with the `unmatched` rows after the other outliers."""
        return np.insert(self.order, self.outliers[self.order].sum(), np.flatnonzero(self.unmatched))

    @cached_property
    def copies(self) -> Floats:
        """(n,) How many rows have each row's values, itself included. NaN against a reference."""
        return self._gather(lambda group: np.array(np.nan) if self.reference else group.reference.copies)

    @property
    def k(self) -> int | range | dict[str | None, int]:
        """The k or range of k that was used. If groups differ, a dict from each group's name to its k."""
        ks = {group.name: group.fit.ks[0] for group in self.groups}
        return self.k_range or (ks if len(set(ks.values())) > 1 else next(iter(ks.values())))

    @property
    def k_range(self) -> range | None:
        """The values of k, if there are several."""
        k = self.settings.k
        return k if isinstance(k, range) and len(k) > 1 else None

    @property
    def scale(self) -> Scale:
        """The scaling that was used: "none", "z-score", "min-max" or "robust". A prepared table has "robust"."""
        return self.choices.scale

    @property
    def has_columns(self) -> bool:
        """False for precomputed distances, which say nothing of what was measured."""
        return self.settings.metric in METRICS

    @property
    def k_distance(self) -> Floats:
        """(n,) The distance from each row to its k-th nearest neighbor."""
        return self._step(lambda steps: steps.k_distance)

    @property
    def neighbor_count(self) -> Floats:
        """(n,) How many neighbors each row has. Ties and identical rows can make it more than k."""
        return self._step(lambda steps: steps.neighbor_count)

    @property
    def mean_reach(self) -> Floats:
        """(n,) The mean reachability distance from each row to its neighbors."""
        return self._step(lambda steps: steps.mean_reach)

    @property
    def lrd(self) -> Floats:
        """(n,) The local reachability density, which is `1 / mean_reach`."""
        return self._step(lambda steps: steps.lrd)

    @property
    def neighbor_lrd(self) -> Floats:
        """(n,) The mean LRD of each row's neighbors."""
        return self._step(lambda steps: steps.neighbor_lrd)

    @property
    def scores_by_k(self) -> Floats:
        """(n, number of ks) Each row's score at each k, in rising order of k. A single k gives one column."""
        shape = len(self), len(self.k_range or range(1))
        return gather(self.groups, shape, lambda group: group.fit.scores_by_k)

    @cached_property
    def best_k(self) -> Floats:
        """(n,) The k that gave each row its score: the smallest, if several did."""
        return self._gather(lambda group: group.fit.best_k)

    @cached_property
    def stability(self) -> Floats:
        """(n,) The share of the ks at which each row is flagged. With a single k it is 0 or 1."""
        return self._gather(lambda group: group.fit.stability(self.threshold))

    @property
    def notes(self) -> list[str]:
        """A list of sentences on what was read, what was left out and why, and how it was scored."""
        from lofsheet.analysis.notes import notes

        return notes(self)

    def neighbors(self, row: Any) -> Ints:
        """(m,) The positions of the m neighbors of `row`, in row order. `row` is a position or an id.

        It is refused for a row that was not scored, or was scored against a reference.

        >>> import lofsheet
        >>> lofsheet.lof([1, 2, 3, 9], k=2).neighbors(1).tolist()
        [0, 2]
        """
        group, member = self._with_own_neighbors(row)
        return group.members[group.steps_of(member).neighbors(member)]

    def distances(self, row: Any) -> Floats:
        """(m,) The distance from `row` to each of `neighbors(row)`, after scaling and any other preparation.

        >>> import lofsheet
        >>> lofsheet.lof([1, 2, 3, 9], k=2).distances(1).tolist()
        [1.0, 1.0]
        """
        group, member = self._with_own_neighbors(row)
        return group.reference.distances(member, group.steps_of(member).neighbors(member))

    def reachability(self, row: Any) -> Floats:
        """(m,) The reachability distance from `row` to each of `neighbors(row)`.

        It is the largest of the distance, the neighbor's k-distance and, in a prepared table, the floor.

        >>> import lofsheet
        >>> lofsheet.lof([1, 2, 3, 9], k=2).reachability(1).tolist()
        [2.0, 2.0]
        """
        group, member = self._with_own_neighbors(row)
        steps = group.steps_of(member)
        return reachability(self.distances(row), steps.least_reach[steps.neighbors(member)])

    def explain(self, row: Any) -> Explanation:
        """The whole calculation for `row`, a position or an id, as an `Explanation` to print or display.

        >>> import lofsheet
        >>> print(lofsheet.lof([1, 2, 3, 9], k=2).explain(3))  # doctest: +ELLIPSIS
        Row 3 has LOF 3.79167: an outlier at the threshold 1.5. Its rank is 1 of 4.
        ...
        """
        from lofsheet.analysis.explanation import explain_row

        return explain_row(self, position_of(self.table, row))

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
        from lofsheet.analysis.new_rows import score_new

        return score_new(self, new)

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

        return score_frame(self)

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
        from lofsheet.analysis.frames import comparison_frame

        self._require_columns("Isolation Forest")
        return comparison_frame(self)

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
        from lofsheet.workbook.build import save_workbook

        self._require_columns("A workbook")
        return save_workbook(self, path, layout, spare_rows, force=force)

    def plot(self) -> Figure:
        """A Matplotlib figure of the data, with circles sized by score and the highest outliers labelled.

        Jupyter shows it, and its `savefig` saves it. `lofsheet.plots.plot_scores` says what is drawn.
        Precomputed distances are refused.

        >>> import lofsheet
        >>> lofsheet.lof([1, 2, 3, 9], k=2).plot()
        <Figure: 1 of 4 rows flagged (LOF above 1.5)>
        """
        from lofsheet.plots import plot_scores

        self._require_columns("A plot")
        return plot_scores(self)

    def _gather(self, values: Callable[[Group], Array]) -> Floats:
        return gather(self.groups, len(self), values)

    def _step(self, values: Callable[[Steps], Array]) -> Floats:
        return self._gather(lambda group: group.step(values))

    def _with_own_neighbors(self, row: Any) -> tuple[Group, int]:
        if self.reference:
            raise InputError("These rows' neighbors are the reference's rows. Use explain() to see them.")
        return locate(self, position_of(self.table, row))

    def _require_columns(self, what: str) -> None:
        if not self.has_columns:
            raise InputError(f"{what} needs the points themselves, not precomputed distances.")

    def __len__(self) -> int:
        return len(self.table.rows)

    def __repr__(self) -> str:
        from lofsheet.analysis.notes import headline, k_note

        return f"<LOF with {k_note(self)}: {headline(self).rstrip('.')}>"

    def _repr_html_(self) -> str:
        from lofsheet.analysis.frames import top_as_html

        return top_as_html(self, SHOWN_ROWS)
