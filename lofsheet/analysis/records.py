"""Rows as the records that they are to their owner: what names one, and which are entered twice."""

import datetime as dt
import re
from collections import defaultdict

import numpy as np

from lofsheet.analysis.result import Result
from lofsheet.arrays import Ints
from lofsheet.tables.table import REVIEWED, SOURCE_ROW, Column, Table
from lofsheet.wording import label

MOST_NAMING_COLUMNS, LONGEST_NAME, SAMPLE = 3, 50, 2000
_WRITTEN_DATE = re.compile(r"\d{1,4}[-/. ]+\w{1,9}[-/. ]+\d{2,4}\b")


def is_original(column: Column) -> bool:
    """Whether it is the record's own, and not something that an earlier report added."""
    return column.name != SOURCE_ROW and not column.name.endswith(REVIEWED)


def naming_columns(table: Table) -> list[Column]:
    """Up to three columns that tell a reader which record this is, beside its id: a date, then the most varied text."""

    def merit(column: Column) -> tuple[bool, int]:
        cells = [cell for cell in column.values[:: len(column.values) // SAMPLE + 1].tolist() if label(cell)]
        texts = [label(cell) for cell in cells if isinstance(cell, str | dt.date | int)]
        is_usable = (
            2 * len(texts) > min(len(column.values), SAMPLE / 2)
            and np.mean([*map(len, texts)]) <= LONGEST_NAME
        )
        is_date = 2 * sum(bool(_WRITTEN_DATE.match(text)) for text in texts) > len(texts)
        return is_date, len(set(texts)) * bool(is_usable)

    own = [column for column in table.others if is_original(column)]
    merits = {column.name: merit(column) for column in own}
    telling = sorted((name for name in merits if merits[name][1] > 1), key=lambda name: -merits[name][1])
    dates, texts = ([name for name in telling if merits[name][0] is wanted] for wanted in (True, False))
    chosen = [*dates[:1], *texts][:MOST_NAMING_COLUMNS]
    return [column for column in own if column.name in chosen]


def duplicate_sets(result: Result) -> list[Ints]:
    """The sets of rows that agree in every column but their id. One column is too little to tell by."""
    table = result.table
    compared = [each for each in table.columns if is_original(each) and each.name != table.ids.name]
    if len(compared) < 2:
        return []
    rows = np.flatnonzero(~(result.copies == 1))
    alike: dict[tuple[object, ...], list[int]] = defaultdict(list)
    for row, *cells in zip(
        rows.tolist(), *(map(label, each.values[rows].tolist()) for each in compared), strict=True
    ):
        alike[tuple(cells)].append(row)
    return [np.array(each) for each in alike.values() if len(each) > 1]
