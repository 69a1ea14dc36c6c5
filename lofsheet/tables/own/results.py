"""The `neighbors` layout has the numbers on Data and the other columns on Results. Either may have been edited."""

from collections.abc import Iterator
from typing import NamedTuple

from lofsheet.tables.grid import Row
from lofsheet.tables.own.sheets import Keys, OwnSheets, Records, key_of, paired
from lofsheet.tables.table import COPIES, WHY
from lofsheet.wording import label

ON_RESULTS = (
    ("all_record_ids", "all_ids", "all_original_ids"),
    ("all_record_group", "all_group", "all_original_group"),
    ("all_record_values", "points", "all_original"),
)
"""The names of what Results repeats, of its home on Data, and of the hidden copy."""


class Repeated(NamedTuple):
    """A column that both sheets have."""

    on_results: int
    on_data: int
    as_written: dict[object, object]
    """By the record's number."""


def repeated_columns(book: OwnSheets, records: Records, results: Records) -> Iterator[Repeated]:
    for names in ON_RESULTS:
        shown, home, copy = map(book.names.find, names)
        if home is None:
            continue
        cells = book.cells(copy) if copy else []
        for at in range(home.width):
            # Format 1 has no names on Results.
            column = shown.left + at if shown else results.position(records.heading(home.left + at))
            if column is not None:
                yield Repeated(
                    column, home.left + at, {number: row[at] for number, row in enumerate(cells, 1)}
                )


def join_results(book: OwnSheets, records: Records, id_column: int, measured: list[int]) -> None:
    key, flag = book.names.find("all_record_number"), book.names.find("all_record_flag")
    if key is None:
        return
    results = book.records(key)
    repeated = [*repeated_columns(book, records, results)]
    homes = {each.on_results: each.on_data for each in repeated}
    ours = {area.left for area in book.all_like(r"all_record_(number|lof|lof_rank|flag)")}
    ours |= {flag.left + 1} if flag and results.heading(flag.left + 1) == WHY else set()
    added = {
        at: records.add_column(heading)
        for at, heading in enumerate(results.header)
        if at not in (*ours, *homes) and heading != COPIES and any(row[at] != "" for row in results.rows)
    }

    def as_written(result: Row, column: Repeated) -> object:
        return column.as_written.get(result[key.left], result[column.on_results])

    def alike(columns: list[int]) -> Keys:
        known = [each for each in repeated if each.on_data in columns]
        return (
            key_of([each.on_data for each in known]),
            lambda result: tuple(label(as_written(result, each)) for each in known),
        )

    # Data may have been sorted or edited, so its position is only the last thing to go by.
    lines = {id(row): line for line, row in enumerate(records.rows, 1)}
    by_line: Keys = (lambda row: lines[id(row)], lambda result: result[key.left])
    numbers = set(range(1, len(repeated[-1].as_written) + 1))
    first = {row[key.left]: row for row in reversed(results.rows) if row[key.left] in numbers}
    listed = [row for row in results.rows if first.get(row[key.left]) is row]
    for row, result in paired(
        records.rows, listed, [alike([id_column, *measured]), alike([id_column]), by_line]
    ):
        for each in repeated:
            if row[each.on_data] == as_written(result, each):  # then any change was made on Results
                row[each.on_data] = result[each.on_results]
        for column, home in added.items():
            row[home] = result[column]
    for result in results.rows:
        if first.get(result[key.left]) is not result and any(cell != "" for cell in result):
            records.rows.append([""] * len(records.header))
            for column, home in (homes | added).items():
                records.rows[-1][home] = result[column]
