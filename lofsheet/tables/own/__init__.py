"""A workbook that lofsheet wrote, read as a table: all that its user has in it, and none of its results."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lofsheet.settings import ReadOptions
from lofsheet.tables import limits
from lofsheet.tables.grid import Body, Grid, is_filled
from lofsheet.tables.own.groups import regroup
from lofsheet.tables.own.results import join_results
from lofsheet.tables.own.reviews import join_reviews
from lofsheet.tables.own.sheets import OwnSheets, Records
from lofsheet.tables.table import AS_WRITTEN, ASKED, COPIES, FILLED, SHEETS, WHY, Saved
from lofsheet.wording import label, listing
from lofsheet.xlsx.addresses import Area, letter
from lofsheet.xlsx.names import Names, names_in

OWN_REMARK = (
    "This is a lofsheet workbook: its rows, columns and settings were read, unless an option says otherwise."
)
FORMAT_1_SHEETS = (
    "Summary/Results/Data/Scaled/Distances/k-Distance/Neighbors/Copies/Reachability/LRD/LOF/Explain/Compare/"
    "Groups/k Range/Source/Workings"
)
LESSON_SCORES = ("LOF", "Outlier?", "Threshold", "LRD", "On the chart")
OUR_NOTE = re.compile(r"""(.+?) (is blank|is ".*"|is a formula|seems to be ").* \((row \d+|[A-Z]+\d+)\)""")
SETTING_CELLS = {
    "k": "k_neighbors",
    "metric": "metric",
    "scale": "scaling",
    "rule": "rule",
    "threshold": "threshold",
}


@dataclass(frozen=True)
class OwnData:
    """The user's cells where they stand on their sheet, and the roles of their columns by position."""

    sheet: str
    grid: Grid
    measured: list[int]
    id: int
    group: tuple[str, ...]
    """As --group-by takes it."""
    missing: str | None
    saved: Saved
    remarks: list[str]

    def with_roles(self, body: Body, options: ReadOptions) -> ReadOptions:
        """The columns keep the roles that they had, unless an option says otherwise."""

        def names(columns: list[int]) -> tuple[str, ...]:
            """A column that was emptied has no role, unless a reference can fill it."""
            present = (at for at in columns if at < len(body.names))
            return tuple(
                body.names[at] for at in present if self.saved.reference or is_filled(body.columns[at]).any()
            )

        missing: Any = options.missing or self.missing
        return replace(
            options,
            columns=options.columns or names(self.measured),
            id=options.id or next(iter(names([self.id])), None),
            group_by=options.group_by or self.group or None,
            missing=missing,
        )


def is_own_workbook(source: object) -> bool:
    if not isinstance(source, str | Path) or not zipfile.is_zipfile(source):
        return False
    with limits.open_archive(limits.read_bytes(source), Path(source).name) as archive:
        return "xl/workbook.xml" in archive.namelist() and has_own_names(names_in(archive))


def has_own_names(names: Names) -> bool:
    return all(map(names.find, ("points", "threshold")))


def find_own_data(data: bytes, name: str, options: ReadOptions) -> OwnData | None:
    """None for any other file, and where the options point somewhere else."""
    if options.range or limits.file_format(data, name) != "xlsx":
        return None
    with limits.open_archive(data, name) as archive:
        book = OwnSheets(data, name, names_in(archive))
    points = book.names.find("points")
    if (
        not points
        or not has_own_names(book.names)
        or (options.sheet or points.sheet).casefold() != points.sheet.casefold()
    ):
        return None
    records = book.records(points)
    is_lesson = book.one("layout") == "lesson"
    ids = book.names.find("all_ids") or replace(points, left=points.left - 1)
    if is_lesson:
        trim_lesson(records, points)
    groups, lost = book.names.find("all_group"), []
    if book.names.find("all_finding_number"):
        lost = join_reviews(book, records, ids.left)
        measured = sorted(area.left for area in book.all_like(r"all_measured_\d+"))
    else:
        block = range(points.left, points.left + points.width)
        measured = [at for at in block if any(isinstance(row[at], int | float) for row in records.rows)]
        join_results(book, records, ids.left, measured)
        reopen_gaps(book, records, measured)
    copies = {records.heading(copy).removeprefix(AS_WRITTEN): at for at, copy in book.copies().items()}
    records.erase(our_columns(book, records))
    group = regroup(book, records, groups.left, copies) if groups else ()
    rows = [row if any(cell != "" for cell in row) else [] for row in records.rows]
    grid = Grid([records.header, *rows], range(points.top, points.top + len(rows) + 1))
    ours = [points.sheet, *book.names.properties.get(SHEETS, FORMAT_1_SHEETS).split("/")]
    left_behind = {
        "the sheets": [sheet for sheet in book.names.sheets if sheet not in ours],
        "on Findings, what stands in the rows": [*map(str, lost)],
    }
    remarks = [
        f"Not carried over, so keep {name} for them: {what} {listing(names)}."
        for what, names in left_behind.items()
        if names
    ]
    missing = book.names.properties.get(f"{ASKED}missing", "skip")
    return OwnData(
        points.sheet, grid, measured, ids.left, group, missing, saved_in(book), [OWN_REMARK, *remarks]
    )


def trim_lesson(records: Records, points: Area) -> None:
    """A lesson's table ends at its first empty row, and the columns of its scores have no names."""
    below = records.rows[points.height :]
    del records.rows[
        points.height + next((at for at, row in enumerate(below) if not any(map(label, row))), len(below)) :
    ]
    left = points.left + points.width
    records.erase(
        at for at in range(left, left + 3 + (points.width > 1)) if records.heading(at) in LESSON_SCORES
    )


def reopen_gaps(book: OwnSheets, records: Records, measured: list[int]) -> None:
    """A number that lofsheet filled in is a gap again, and its note on that goes. The user's own notes stay."""
    for column in measured:
        if (fills := records.position(FILLED + records.heading(column))) is not None:
            for row in records.rows:
                row[column] = "" if row[column] == row[fills] else row[column]
        if (texts := records.position(AS_WRITTEN + records.heading(column))) is not None:
            for row in records.rows:
                row[column] = row[texts] if row[column] == "" else row[column]
    if notes := book.names.find("all_excuse"):
        for row in records.rows:
            row[notes.left] = "" if OUR_NOTE.match(label(row[notes.left])) else row[notes.left]
        if not any(row[notes.left] != "" for row in records.rows):
            records.erase([notes.left])


def our_columns(book: OwnSheets, records: Records) -> Iterator[int]:
    pattern = r"lof_scores|all_(lof_rank|flag|record_\w+|why|odd_column|copy_of_\w+|original)"
    for area in book.all_like(pattern):
        if area.sheet == records.sheet:
            yield from range(area.left, area.left + area.width)
    for at, heading in enumerate(map(label, records.header)):
        if (
            heading == COPIES
            or heading.startswith((FILLED, AS_WRITTEN))
            or (heading == WHY and records.heading(at - 1) == "Outlier?" and book.names.find("original_sum"))
        ):
            yield at


def saved_in(book: OwnSheets) -> Saved:
    """A setting that was automatic is so again, unless its cell has been changed since."""
    settings: dict[str, Any] = {}
    for setting, cell in SETTING_CELLS.items():
        value = book.one(cell) if book.names.find(cell) else book.one(setting)
        asked, _, shown = book.names.properties.get(ASKED + setting, "").partition(" as ")
        settings[setting] = asked if asked and shown == label(value).lower() else value
        settings[setting] = label(settings[setting]).lower()
    reference = book.names.find("reference_table")
    layout = book.names.properties.get(f"{ASKED}layout", "auto")
    if reference is None:
        return Saved(settings, layout=layout)
    top, left, bottom, right = reference.corners
    return Saved(settings, (reference.sheet, f"{letter(left)}{top + 1}:{letter(right)}{bottom + 1}"), layout)
