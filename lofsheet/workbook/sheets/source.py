"""Sheets of stored facts: where the data came from, and how scores move over a range of k."""

from collections.abc import Sequence

import numpy as np

from lofsheet.analysis.notes import auto_notes, k_note, row_span
from lofsheet.analysis.reasons import reasons
from lofsheet.analysis.result import Result
from lofsheet.version import __version__
from lofsheet.wording import k_text, label
from lofsheet.workbook.sheet import FIRST_ROW, Sheet
from lofsheet.workbook.sheets import compose
from lofsheet.xlsx.addresses import MOST_ROWS

Rows = Sequence[Sequence[object]]
COLUMNS, K_RANGE = 7, "k Range"


def provenance(result: Result) -> Rows:
    source, settings = result.table.source, result.settings
    facts = {
        "Source": source.name,
        "Sheet": source.sheet,
        "SHA-256": source.sha256,
        "lofsheet version": __version__,
        "Data rows read": len(result),
        "Rows scored": len(result) - len(result.unscored),
        "Rows that repeat another": int(np.count_nonzero(result.copies > 1)),
        "Grouped by": result.table.groups.name if result.table.groups else None,
        "Neighbors": k_note(result),
        "Metric": settings.metric,
        "Scaling": f"{result.scale}: {result.choices.scale_reason}",
        "Rule": result.choices.rule,
        "Threshold": result.threshold,
    }
    if result.reference:
        earlier = result.reference.table.source
        facts |= {"Reference": earlier.name, "Its SHA-256": earlier.sha256}
    remarks = [("Note", remark) for remark in (*result.table.remarks, *auto_notes(result))]
    return [*((name, value) for name, value in facts.items() if value is not None), *remarks]


def source_sheet(result: Result) -> Sheet:
    table = result.table
    cases = [("not scored", result.unscored), ("filled in", table.filled)]
    sections: dict[tuple[str, ...], Rows] = {
        ("As written", "", ""): provenance(result),
        ("Column", "Use", "Why"): [
            (note.name, "measured" if note.measured else "not measured", note.reason)
            for note in table.column_notes
        ],
        ("Row that is not data", "What it is", "Its text"): [
            (row_span(note), note.reason, note.text) for note in table.row_notes
        ],
        ("Data row", "What happened", "Why"): [
            (int(table.rows[row]), what, why) for what, found in cases for row, why in found.items()
        ],
    }
    sheet, row = Sheet("Source", grid=False), FIRST_ROW
    sheet.widths = {0: 30} | dict.fromkeys(range(1, COLUMNS), 22)  # long text runs on into empty cells
    for heading, lines in sections.items():
        if lines := lines[: max(0, MOST_ROWS - row - 1)]:
            sheet.write_rows(row, 0, [[*heading, *[""] * (COLUMNS - len(heading))]], "header_left")
            sheet.write_rows(row + 1, 0, lines, "label")
            row += len(lines) + 2
    caption = (
        "Where the data came from, and what became of every row and column. This sheet does not follow edits."
    )
    return compose.finish(sheet, "Source", caption, min(row, MOST_ROWS - 1), banner=False)


def k_range_sheet(result: Result, ks: range, shown: object) -> Sheet:
    order, ids = result.order, result.table.ids
    columns = [
        ("Rank", result.ranks, "number", 8),
        (ids.name, np.array([*map(label, ids.values)], dtype=object), "label", 18),
        ("Highest LOF", result.scores, "score_result", 13),
        ("At k", result.best_k, "number", 8),
        ("Flagged at this share of the ks", result.stability, "percent", 18),
        ("Why", reasons(result, np.flatnonzero(result.outliers)), "label", 80),
    ]
    sheet = Sheet(K_RANGE)
    for column, (title, values, style, width) in enumerate(columns):
        compose.heading(sheet, FIRST_ROW, column, title, width, style)
        sheet.write_column(FIRST_ROW + 1, column, values[order], style)
    sheet.frozen = FIRST_ROW + 1, 2
    compose.add_filter(sheet, FIRST_ROW, len(order))
    caption = (
        f"Each row's highest score for k from {k_text(ks)}. These are stored values and do not follow edits. "
        f"The other sheets were written for one k, {shown}."
    )
    return compose.finish(sheet, "A range of k", caption, FIRST_ROW + len(order), banner=False)
