"""Bringing the reviews on a report's Findings back to their records."""

from lofsheet.errors import InputError
from lofsheet.tables.grid import Row
from lofsheet.tables.own.sheets import Keys, OwnSheets, Records, key_of, paired
from lofsheet.tables.table import REVIEWED
from lofsheet.wording import label


def join_reviews(book: OwnSheets, records: Records, id_column: int) -> list[int]:
    """Give each record what its line on Findings was given. Returns the sheet's rows that name no record."""
    key, numbers = book.names.find("all_finding_number"), book.names.find("all_record_number")
    assert key is not None
    findings = book.records(key)
    ours = {area.left for area in book.all_like(r"all_finding_(?!status|comment)\w+")}
    theirs = [at for at in range(len(findings.header)) if at not in ours]
    reviewed = [line for line in findings.rows if any(line[at] != "" for at in theirs)]
    if not reviewed:
        return []
    if numbers is None:
        raise InputError(
            f"The hidden column No. of {records.sheet} was deleted, so reviews have no rows. Undo that."
        )
    by_number = {
        label(old[numbers.left]): row for old, row in as_they_are_now(book, records, numbers.left, id_column)
    }
    by_id = {label(row[id_column]): row for row in records.rows}
    named_in = findings.position(records.heading(id_column))
    columns = {
        at: records.add_column(f"{findings.heading(at) or 'Remark'}{REVIEWED}")
        for at in theirs
        if any(line[at] != "" for line in reviewed)
    }
    lost = []
    for line in reviewed:
        # A line that the user typed has no number.
        known, name = (
            (by_id, line[named_in]) if line[key.left] == "" and named_in else (by_number, line[key.left])
        )
        if name == "" or label(name) not in known:
            lost.append(key.top + 1 + findings.rows.index(line))
            continue
        for at, column in columns.items():
            known[label(name)][column] = line[at] if line[at] != "" else known[label(name)][column]
    return lost


def as_they_are_now(book: OwnSheets, records: Records, number: int, id_column: int) -> list[tuple[Row, Row]]:
    """The row that has a record's hidden copy, and the row that shows the record now: pasting can part them."""
    copies = book.copies()
    ids = [at for at in copies if at == id_column]

    def alike(columns: list[int], also: list[int]) -> Keys:
        return key_of([copies[at] for at in columns] + also), key_of(columns + also)

    written = [*{label(row[number]): row for row in reversed(records.rows) if row[number] != ""}.values()][
        ::-1
    ]
    keys = [
        alike([*copies], [number]),
        alike([*copies], []),
        alike(ids, [number]),
        alike(ids, []),
        alike([], [number]),
    ]
    return paired(written, records.rows, keys)
