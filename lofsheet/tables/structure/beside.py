"""Tell two tables that stand side by side from one that has an empty column."""

from dataclasses import replace

import numpy as np

from lofsheet.tables.cells import usual_kind
from lofsheet.tables.grid import Body, is_filled, objects
from lofsheet.tables.names import fold
from lofsheet.xlsx.addresses import letter

_TOP_ROWS = 50


def longest_table(body: Body) -> Body:
    """A body with only its longest table. The other tables' columns stay in their places, empty."""
    if not body.header or body.left is None:
        return body
    names = [fold(str(name)) for name in body.header[0]]
    kinds = [usual_kind(column[:_TOP_ROWS].tolist()) for column in body.columns]
    used = [j for j, name in enumerate(names) if name or kinds[j] != "blank"]
    starts = [j for j in used[1:] if j - 1 not in used or (names[j] and names[j] == names[used[0]])]
    if not starts:
        return body
    heights = [int(np.flatnonzero(is_filled(column)).max(initial=0)) for column in body.columns]
    tables = [range(len(names))]
    for start in starts:
        left, right = range(tables[-1].start, start), range(start, len(names))
        nearest = range(start, min((j for j in starts if j > start), default=len(names)))
        signs = [
            max(heights[j] for j in left) != max(heights[j] for j in nearest),
            any(names[j] and names[j] in names[left.start : start] for j in nearest),
            kinds[start] in ("text", "date"),
        ]
        if sum(signs) > 1 and all("number" in kinds[part.start : part.stop] for part in (left, right)):
            tables[-1:] = [left, right]
    kept = max(tables, key=lambda table: max(heights[j] for j in table))
    if len(tables) == 1:
        return body
    others = [
        f"{letter(body.left + each[0])}:{letter(body.left + each[-1])}" for each in tables if each != kept
    ]
    blank = objects([""] * len(body.lines))
    return replace(
        body,
        columns=[column if j in kept else blank for j, column in enumerate(body.columns)],
        header=[[cell if j in kept else "" for j, cell in enumerate(row)] for row in body.header],
        remarks=[
            *body.remarks,
            "Warning: tables stand side by side, and only the longest was read. For another, use --range "
            f"{' or '.join(others)}.",
        ],
    )
