"""Shorthands for the reader's tests."""

import tempfile
from pathlib import Path

import numpy as np

from lofsheet.settings import ReadOptions
from lofsheet.tables.read import read_table

CASES = Path(__file__).parent.parent / "cases" / "tables"


def read(content, name="table.csv", **options):
    """Read a file with this content. In text, " / " ends a line."""
    if isinstance(content, str):
        content = (content.replace(" / ", "\n") + "\n").encode()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / name
        path.write_bytes(content)
        return read_table(path, ReadOptions(**options))


def column(cells, name="amount", **options):
    """Read these cells as one column of a tab-separated file."""
    lines = [f"item {i}\t{cell}" for i, cell in enumerate(cells)]
    return read("\n".join([f"what\t{name}", *lines]), **options)


def values(table, at=0):
    return [None if np.isnan(value) else value for value in table.points[:, at].tolist()]


def left_out(table):
    return {note.name: note.reason for note in table.column_notes if not note.measured}


def reasons(table):
    return {line: note.reason for note in table.row_notes for line in range(note.first, note.last + 1)}
