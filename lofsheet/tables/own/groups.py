"""From the labels of a workbook's groups back to the columns that they were made from."""

from lofsheet.tables.columns.grouping import JOINER, group_parts
from lofsheet.tables.own.sheets import OwnSheets, Records
from lofsheet.wording import label


def regroup(book: OwnSheets, records: Records, labels: int, as_written: dict[str, int]) -> tuple[str, ...]:
    """What to group by. Labels that were edited, or whose columns are gone, stand for themselves.

    `as_written` has a report's columns under the headings that they had.
    """
    heading, original = records.heading(labels), book.names.find("all_original_group")
    before = book.cells(original) if original else []
    is_edited = any(
        label(old) != label(row[labels]) for (old,), row in zip(before, records.rows, strict=False)
    )
    for row in records.rows:
        if row.count("") == len(row) - 1:
            row[labels] = ""  # a group's spare line
    columns = {records.heading(at): at for at in range(len(records.header)) if at != labels} | as_written
    parts = group_parts(heading, [*columns])
    sources = [part if part in columns else part.rpartition(":")[0] for part in parts]
    if is_edited or not all(source and source in columns for source in sources):
        return (heading,)
    for row in records.rows if original else ():
        # A row that was typed among a group's lines may have only its label.
        for part, value in zip(parts, label(row[labels]).split(JOINER), strict=False):
            if part in columns and row[columns[part]] == "":
                row[columns[part]] = value
    records.erase([labels])
    return tuple(
        records.heading(columns[source]) + part.removeprefix(source)
        for source, part in zip(sources, parts, strict=True)
    )
