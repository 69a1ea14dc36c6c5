"""Tell a workbook of ours from any other, and take its records, their roles and its settings out of it."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from lofsheet.settings import ReadOptions
from lofsheet.tables import limits
from lofsheet.tables.columns.grouping import JOINER, group_parts
from lofsheet.tables.grid import Body, Grid, has_content, is_filled
from lofsheet.tables.readback.other_sheets import join_results, join_reviews
from lofsheet.tables.readback.records import Records, SavedWorkbook
from lofsheet.tables.structure.body import grid_body
from lofsheet.tables.table import AS_WRITTEN, ASKED, COPIES, FILLED, SHEETS, WHY, SavedSettings
from lofsheet.wording import label, listing
from lofsheet.xlsx.addresses import Area
from lofsheet.xlsx.names import Names, names_in

FORMAT_1_SHEETS = (
    "Summary/Results/Data/Scaled/Distances/k-Distance/Neighbors/Copies/Reachability/LRD/LOF/Explain/Compare/"
    "Groups/k Range/Source/Workings"
)
LESSON_SCORES = ("LOF", "Outlier?", "Threshold", "LRD", "On the chart")
OUR_NOTE = re.compile(r"""(.+?) (is blank|is ".*"|is a formula|seems to be ").* \((row \d+|[A-Z]+\d+)\)""")
SETTING_CELLS = {"k": "k_neighbors", "scale": "scaling"}
"""The defined names that differ from their settings'."""


def is_own_workbook(source: object) -> bool:
    if not isinstance(source, str | Path) or not zipfile.is_zipfile(source):
        return False
    with limits.open_archive(limits.read_bytes(source), Path(source).name) as archive:
        return "xl/workbook.xml" in archive.namelist() and _points(names_in(archive)) is not None


def _points(names: Names) -> Area | None:
    """Where the measured values are, if the workbook is ours."""
    return names.find("points") if names.find("threshold") else None


def read_back(data: bytes, name: str, options: ReadOptions) -> tuple[Body, ReadOptions, SavedSettings] | None:
    """The user's cells where they stand, and the options that keep the columns' roles unless `options` differ.

    None for any other file, and where the options point somewhere else.
    """
    if options.range or limits.file_format(data, name) != "xlsx":
        return None
    with limits.open_archive(data, name) as archive:
        book = SavedWorkbook(data, name, names_in(archive))
    points = _points(book.names)
    if not points or (options.sheet or points.sheet).casefold() != points.sheet.casefold():
        return None
    records, saved = book.records(points), _settings(book)
    ids, groups, lost = book.names.find("all_ids"), book.names.find("all_group"), []
    id_column = ids.left if ids else points.left - 1
    if book.value("layout") == "lesson":
        _trim_lesson(records, points)
    if book.names.find("all_finding_number"):
        lost = join_reviews(book, records, id_column)
        measured = sorted(area.left for area in book.areas_named(r"all_measured_\d+"))
    else:
        block = range(points.left, points.left + points.width)
        measured = [at for at in block if any(isinstance(row[at], int | float) for row in records.rows)]
        join_results(book, records, id_column, measured)
        _reopen_gaps(book, records, measured)
    copies = book.hidden_copies()
    renamed = {records.heading(copy).removeprefix(AS_WRITTEN): at for at, copy in copies.items()}
    records.erase(_our_columns(book, records))
    group_by = _regroup(book, records, groups.left, renamed) if groups else []
    rows = [records.header, *(row if has_content(row) else [] for row in records.rows)]
    lines, remarks = range(points.top, points.top + len(rows)), list(_remarks(book, points.sheet, lost))
    body = grid_body(Grid(rows, lines, sheet=points.sheet, remarks=remarks), name, has_header=True)
    # A column that was emptied has no role, unless a reference can fill it.
    kept = [at for at, cells in enumerate(body.columns) if saved.reference or is_filled(cells).any()]
    missing: Any = options.missing or book.names.properties.get(f"{ASKED}missing", "skip")
    options = replace(
        options,
        columns=options.columns or tuple(body.names[at] for at in measured if at in kept),
        id=options.id or (body.names[id_column] if id_column in kept else None),
        group_by=options.group_by or tuple(group_by) or None,
        missing=missing,
    )
    return body, options, saved


def _remarks(book: SavedWorkbook, sheet: str, lost_reviews: list[int]) -> Iterator[str]:
    yield "This is a lofsheet workbook: its rows, columns and settings were read, unless an option says otherwise."
    opening = f"Not carried over, so keep {book.name} for them:"
    ours = [sheet, *book.names.properties.get(SHEETS, FORMAT_1_SHEETS).split("/")]
    if theirs := [each for each in book.names.sheets if each not in ours]:
        yield f"{opening} the sheets {listing(theirs)}."
    if lost_reviews:
        yield f"{opening} on Findings, what stands in the rows {listing([*map(str, lost_reviews)])}."


def _trim_lesson(records: Records, points: Area) -> None:
    """A lesson's table ends at its first empty row, and the columns of its scores have no names."""
    empty = (at for at, row in enumerate(records.rows) if at >= points.height and not has_content(row))
    del records.rows[next(empty, len(records.rows)) :]
    left = points.left + points.width
    beside = range(left, left + 3 + (points.width > 1))
    records.erase(at for at in beside if records.heading(at) in LESSON_SCORES)


def _reopen_gaps(book: SavedWorkbook, records: Records, measured: list[int]) -> None:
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
        if not has_content(records.column(notes.left)):
            records.erase([notes.left])


def _our_columns(book: SavedWorkbook, records: Records) -> Iterator[int]:
    """The columns of results and hidden copies, which are worked out again."""
    pattern = r"lof_scores|all_(lof_rank|flag|record_\w+|why|odd_column|copy_of_\w+|original)"
    for area in book.areas_named(pattern):
        if area.sheet == records.sheet:
            yield from range(area.left, area.left + area.width)
    for at, heading in enumerate(map(label, records.header)):
        is_reason = (
            heading == WHY and records.heading(at - 1) == "Outlier?" and book.names.find("original_sum")
        )
        if is_reason or heading == COPIES or heading.startswith((FILLED, AS_WRITTEN)):
            yield at


def _regroup(book: SavedWorkbook, records: Records, labels: int, renamed: dict[str, int]) -> list[str]:
    """What to group by. Labels that were edited, or whose columns are gone, stand for themselves.

    `renamed` has a report's columns under the headings that they had.
    """
    heading, original = records.heading(labels), book.names.find("all_original_group")
    before = book.cells(original) if original else []
    is_edited = any(
        label(old) != label(row[labels]) for (old,), row in zip(before, records.rows, strict=False)
    )
    for row in records.rows:
        if row.count("") == len(row) - 1:
            row[labels] = ""  # a group's spare line
    columns = {records.heading(at): at for at in range(len(records.header)) if at != labels} | renamed
    parts = group_parts(heading, [*columns])
    sources = [part if part in columns else part.rpartition(":")[0] for part in parts]
    if is_edited or not all(source and source in columns for source in sources):
        return [heading]
    for row in records.rows if original else ():
        # A row that was typed among a group's lines may have only its label.
        for part, value in zip(parts, label(row[labels]).split(JOINER), strict=False):
            if part in columns and row[columns[part]] == "":
                row[columns[part]] = value
    records.erase([labels])
    return [
        records.heading(columns[source]) + part.removeprefix(source)
        for source, part in zip(sources, parts, strict=True)
    ]


def _settings(book: SavedWorkbook) -> SavedSettings:
    """A setting that was automatic is so again, unless its cell has been changed since."""
    settings, properties = {}, book.names.properties
    for setting in ("k", "metric", "scale", "rule", "threshold"):
        cell = SETTING_CELLS.get(setting, setting)
        value = label(book.value(cell if book.names.find(cell) else setting)).lower()
        asked, _, shown = properties.get(ASKED + setting, "").partition(" as ")
        settings[setting] = asked.lower() if asked and shown == value else value
    area = book.names.find("reference_table")
    return SavedSettings(
        settings, (area.sheet, area.local()) if area else None, properties.get(f"{ASKED}layout", "auto")
    )
