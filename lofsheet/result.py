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
    """The scores of a table's n rows, with every step that led to them.

    Arrays have shape (n,), follow the order of the rows, and hold NaN for a row that could not be scored.
    With a range of k, each row's steps are those of the k that gave it its highest score.
    A row is named by its position (an int, as in `scores[i]`) or by its id (anything else, such as "J").
    """

    def __init__(
        self, analysis: Analysis, sources: Sequence[PathLike] = (), options: ReadOptions | None = None
    ) -> None:
        self.analysis = analysis
        self._sources = sources
        self._options = options

    @property
    def scores(self) -> Floats:
        """LOF: about 1 is typical, and higher is odder."""
        return self.analysis.scores

    @property
    def outliers(self) -> Bools:
        """Which rows score above the threshold, or are in a group that the reference lacks."""
        return self.analysis.flags

    @property
    def ranks(self) -> Floats:
        """1 for the highest score. Equal scores share a rank."""
        return self.analysis.ranks

    @property
    def k(self) -> int | range | dict[str | None, int]:
        """The k that was used: by group, if the groups differ."""
        ks = {group.name: group.fit.ks[0] for group in self.analysis.groups}
        return self.analysis.k_range or (ks if len(set(ks.values())) > 1 else next(iter(ks.values())))

    @property
    def scale(self) -> Scale:
        """The scaling that was used."""
        return self.analysis.scale

    @property
    def threshold(self) -> float:
        """The score above which a row is flagged."""
        return self.analysis.threshold

    @property
    def k_distance(self) -> Floats:
        return self.analysis.step(lambda steps: steps.k_distance)

    @property
    def neighbor_count(self) -> Floats:
        return self.analysis.step(lambda steps: steps.neighbor_count)

    @property
    def mean_reach(self) -> Floats:
        """The mean reachability distance from each row to its neighbors."""
        return self.analysis.step(lambda steps: steps.mean_reach)

    @property
    def lrd(self) -> Floats:
        """The local reachability density."""
        return self.analysis.step(lambda steps: steps.lrd)

    @property
    def neighbor_lrd(self) -> Floats:
        """The mean LRD of each row's neighbors."""
        return self.analysis.step(lambda steps: steps.neighbor_lrd)

    @property
    def scores_by_k(self) -> Floats:
        """(n, number of ks) each row's score at each k."""
        ks = self.analysis.k_range or range(1)
        return np.column_stack([report.scores_at(self.analysis, index) for index in range(len(ks))])

    @property
    def best_k(self) -> Floats:
        """The k that gave each row its score."""
        return self.analysis.best_k

    @property
    def stability(self) -> Floats:
        """The share of the ks at which each row is flagged."""
        return self.analysis.stability

    @property
    def notes(self) -> list[str]:
        """What was read, what was left out and why, and how it was scored."""
        return notes.notes(self.analysis)

    def neighbors(self, row: Any) -> Ints:
        """The positions of a row's neighbors, in row order."""
        self.analysis.require_own_neighbors()
        group, member = self.analysis.locate(self._position(row))
        return group.members[group.fit.at(int(group.fit.best_k[member])).neighbors(member)]

    def distances(self, row: Any) -> Floats:
        """The distance to each of `neighbors(row)`, after scaling and any other preparation."""
        position = self._position(row)
        return self.analysis.distances(position, self.neighbors(position))

    def reachability(self, row: Any) -> Floats:
        """The reachability distance to each of `neighbors(row)`."""
        position = self._position(row)
        return self.analysis.reachabilities(position, self.neighbors(position))

    def explain(self, row: Any) -> Explanation:
        """A row's whole calculation, in words and numbers."""
        from lofsheet.explanation import explain_row

        return explain_row(self.analysis, self._position(row))

    def score_new(self, new: Any) -> Floats:
        """(m,) the score of each new row, taken alone against this table.

        The table and its scaling stay as they are, so this is not the same as adding the rows and scoring again.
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
        """A line for each row: its data, steps, score, rank, flag and reason, under its id."""
        from lofsheet.analysis.frames import score_frame

        return score_frame(self.analysis)

    def compare(self) -> pd.DataFrame:
        """Scores and ranks by k-distance, LOF and Isolation Forest. `attrs["verdict"]` says where they disagree."""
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
        """Write the workbook. An existing file is replaced only with `force`, and the input never."""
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
        """The data, with circles sized by score and the outliers labelled."""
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
