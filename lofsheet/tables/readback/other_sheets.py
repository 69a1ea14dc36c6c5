"""Bring what was typed on Results or Findings to its record on Data. Either sheet may have been sorted since."""

from lofsheet.errors import InputError
from lofsheet.tables.grid import Row, has_content
from lofsheet.tables.readback.records import Records, SavedWorkbook, pair_rows
from lofsheet.tables.table import COPIES, REVIEWED, WHY
from lofsheet.wording import label

_NUMBER = -1
"""Stands among the columns that rows are paired by for a record's number."""
_ON_BOTH_SHEETS = (
    ("all_record_ids", "all_ids", "all_original_ids"),
    ("all_record_group", "all_group", "all_original_group"),
    ("all_record_values", "points", "all_original"),
)
"""The names of what Results repeats, of its home on Data, and of the hidden copy."""


def join_results(book: SavedWorkbook, records: Records, id_column: int, measured: list[int]) -> None:
    """The `neighbors` layout has the numbers on Data, and these again with the other columns on Results."""
    key, flag = book.names.find("all_record_number"), book.names.find("all_record_flag")
    if key is None:
        return
    results = book.records(key)
    homes, originals = _repeated_columns(book, records, results)
    ours = {area.left for area in book.areas_named(r"all_record_(number|lof|lof_rank|flag)")}
    ours |= {flag.left + 1} if flag and results.heading(flag.left + 1) == WHY else set()
    added = {
        at: records.add_column(heading)
        for at, heading in enumerate(results.header)
        if at not in (*ours, *homes) and heading != COPIES and has_content(results.column(at))
    }
    listed, new = _listed_and_new(results, key.left, max(map(len, originals.values())))
    # Data may have been sorted or edited, so a row's position is only the last thing to go by.
    before = {_NUMBER: [result[key.left] for result in listed]}
    for at, home in homes.items():
        before[home] = [originals[at].get(result[key.left], result[at]) for result in listed]
    now = {home: records.column(home) for home in homes.values()}
    now[_NUMBER] = list(range(1, len(records.rows) + 1))
    keys = [[at for at in each if at in now] for each in ([id_column, *measured], [id_column], [_NUMBER])]
    for i, j in pair_rows(now, before, keys).items():
        for at, home in (homes | added).items():
            if at in added or now[home][i] == before[home][j]:  # Then any change was made on Results.
                records.rows[i][home] = listed[j][at]
    for result in new:
        records.rows.append([""] * len(records.header))
        for at, home in (homes | added).items():
            records.rows[-1][home] = result[at]


def _listed_and_new(results: Records, number: int, count: int) -> tuple[list[Row], list[Row]]:
    """A row is new if it has none of the records' numbers, or has that of a row above it."""
    unseen, listed, new = set(range(1, count + 1)), [], []
    for row in results.rows:
        if row[number] in unseen:
            unseen.remove(row[number])
            listed.append(row)
        elif has_content(row):
            new.append(row)
    return listed, new


def _repeated_columns(
    book: SavedWorkbook, records: Records, results: Records
) -> tuple[dict[int, int], dict[int, dict[object, object]]]:
    """For each column of Results that Data has too, where it is on Data, and what each record first had in it."""
    homes: dict[int, int] = {}
    originals: dict[int, dict[object, object]] = {}
    for names in _ON_BOTH_SHEETS:
        shown, home, copy = map(book.names.find, names)
        cells = book.cells(copy) if copy else []
        for offset, on_data in enumerate(range(home.left, home.left + home.width) if home else []):
            # Format 1 has no names on Results.
            at = shown.left + offset if shown else results.position(records.heading(on_data))
            if at is not None:
                homes[at], originals[at] = (
                    on_data,
                    {number: row[offset] for number, row in enumerate(cells, 1)},
                )
    return homes, originals


def join_reviews(book: SavedWorkbook, records: Records, id_column: int) -> list[int]:
    """Give each record of a report what its line on Findings was given. Returns the rows that name no record."""
    key, numbers = book.names.find("all_finding_number"), book.names.find("all_record_number")
    assert key is not None
    findings = book.records(key)
    ours = {area.left for area in book.areas_named(r"all_finding_(?!status|comment)\w+")}
    typed = [at for at in range(len(findings.header)) if at not in ours and has_content(findings.column(at))]
    if not typed:
        return []
    if numbers is None:
        raise InputError(
            f"The hidden column No. of {records.sheet} was deleted, so reviews have no rows. Undo that."
        )
    by_number = _records_by_number(book, records, numbers.left, id_column)
    by_id = {label(row[id_column]): row for row in records.rows if row[id_column] != ""}
    named_in = findings.position(records.heading(id_column))
    homes = {at: records.add_column(f"{findings.heading(at) or 'Remark'}{REVIEWED}") for at in typed}
    lost = []
    for row_number, line in enumerate(findings.rows, key.top + 1):
        review = {home: line[at] for at, home in homes.items() if line[at] != ""}
        record = by_number.get(label(line[key.left]))
        if line[key.left] == "" and named_in is not None:  # A line that the user added has no number.
            record = by_id.get(label(line[named_in]))
        if record:
            for home, cell in review.items():
                record[home] = cell
        elif review:
            lost.append(row_number)
    return lost


def _records_by_number(book: SavedWorkbook, records: Records, number: int, id_column: int) -> dict[str, Row]:
    """The row that shows each record now. Pasting can part it from the row that has its number and hidden copy."""
    copies = book.hidden_copies()
    numbered = {label(row[number]): row for row in reversed(records.rows) if row[number] != ""}
    rows = list(reversed(numbered.values()))
    before = {at: [row[copy] for row in rows] for at, copy in (copies | {number: number}).items()}
    ids = [id_column] if id_column in copies else []
    keys = [[*copies, number], [*copies], [*ids, number], ids, [number]]
    pairs = pair_rows(before, {at: records.column(at) for at in before}, keys)
    return {label(rows[i][number]): records.rows[j] for i, j in pairs.items()}
