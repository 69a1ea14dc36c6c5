"""A report's model and words, from a result."""

from collections import Counter
from dataclasses import replace

import numpy as np

from lofsheet.analysis.reasons import reasons_and_columns
from lofsheet.analysis.records import naming_columns
from lofsheet.analysis.result import Result
from lofsheet.arrays import Array, Floats, Ints, is_blank
from lofsheet.tables.columns.grouping import group_parts
from lofsheet.tables.names import fold
from lofsheet.tables.table import REVIEWED, SOURCE_ROW, Column, Table
from lofsheet.workbook.arrangement import Arrangement
from lofsheet.workbook.layouts.values.data import Notes
from lofsheet.workbook.layouts.values.findings import REVIEWS
from lofsheet.workbook.layouts.values.model import ReportModel, Role, UserColumn
from lofsheet.workbook.model import Inputs

FEWEST_FINDINGS, MOST_FINDINGS, MOST_SHOWN_MEASURES, MOST_COUNTED_GROUPS = 5, 500, 4, 8
MOST_PROOFS, MOST_PROOF_LINES, MOST_PROOF_CELLS = 20, 4000, 100_000
LEVELS = (1.5, 2.0, 3.0, 5.0, 10.0)


def own_columns(table: Table) -> list[Column]:
    """The user's columns, with one that names the rows if they had none. Earlier reviews go back on Findings."""
    columns = [each for each in table.columns if each.name not in (name + REVIEWED for name in REVIEWS)]
    names = [each.name for each in columns]
    if table.ids.name not in names and not is_row_number(table):
        columns.insert(0, table.ids)
    is_wanted = table.source.sha256 or is_row_number(table)
    return [*columns, Column(SOURCE_ROW, table.rows)] if is_wanted and SOURCE_ROW not in names else columns


def is_row_number(table: Table) -> bool:
    """Whether the rows have no ids but their lines in the source."""
    return table.ids.name not in (each.name for each in table.columns) and np.array_equal(
        table.ids.values, table.rows
    )


def reviews_of(table: Table) -> dict[str, Array]:
    earlier = {column.name: column.values for column in table.columns}
    return {name: earlier.get(name + REVIEWED, np.full(len(table.rows), None)) for name in REVIEWS}


def id_column(table: Table, columns: list[Column]) -> int:
    return [each.name for each in columns].index(SOURCE_ROW if is_row_number(table) else table.ids.name)


def user_columns(table: Table, odd: Floats) -> list[UserColumn]:
    """Findings shows the naming columns and a few measured ones: those that are most often the odd one."""
    columns = own_columns(table)
    measured = dict.fromkeys(map(table.source_of, table.measured))
    votes = Counter(table.source_of(table.measured[int(feature)]) for feature in odd[~np.isnan(odd)])
    telling = sorted(
        votes if len(measured) > MOST_SHOWN_MEASURES else measured, key=lambda name: -votes[name]
    )
    parts = group_parts(table.groups.name, [each.name for each in columns]) if table.groups else ()
    grouping = {*parts, *(part.rpartition(":")[0] for part in parts)}
    watched = {columns[id_column(table, columns)].name, *grouping}
    shown = {
        *watched,
        *(each.name for each in naming_columns(table)),
        *(telling or [*measured])[:MOST_SHOWN_MEASURES],
    }
    places = {name: at for at, name in enumerate(table.measured) if name not in table.dates}
    users = []
    for number, column in enumerate(columns, 1):
        role: Role = (
            "measured" if column.name in measured else "watched" if column.name in watched else "column"
        )
        is_as_scored = role == "measured" and column.values.dtype == float and column.name in places
        users.append(
            UserColumn(
                number, column, role, column.name in shown, places[column.name] if is_as_scored else None
            )
        )
    return users


def inputs_of(result: Result) -> Inputs:
    """Against a reference, the groups and their constants are the reference's."""
    table, fixed = result.table, result.reference
    own = Arrangement(fixed or result, by_group=False).inputs
    if fixed is None:
        return own
    grouping = own.grouping
    if grouping and table.groups:
        known = {fold(group.name or ""): group.name for group in fixed.groups}
        labels = [name and known.get(fold(name), name) for name in table.groups.values.tolist()]
        names = [name if name in known.values() else None for name in grouping.names.tolist()]
        # A group that the reference could not score is as good as missing. Its place only needs a name of its own.
        names = [name or f"\N{EN DASH} {place}" for place, name in enumerate(names, 1)]
        grouping = replace(
            grouping,
            labels=np.array(labels, dtype=object),
            names=np.array(names, dtype=object),
            heading=table.groups.name,
        )
    return replace(own, points=table.points, ids=table.ids.values, grouping=grouping)


def model_of(result: Result) -> tuple[ReportModel, Notes]:
    table, inputs, fixed, nothing = (
        result.table,
        inputs_of(result),
        result.reference,
        np.zeros(0, np.intp),
    )
    reference = None
    if fixed is not None:
        reference = fixed.table.points, fixed.table.groups.values if fixed.table.groups else nothing
    levels = np.array([level for level in LEVELS if level != result.threshold][-4:])
    model = ReportModel(
        inputs, None, [], np.arange(len(result)), nothing, nothing, levels, nothing, reference
    )
    groups = [replace(each, name=model.grouping.labels[each.members[0]]) for each in result.groups]
    model = replace(model, fitted=groups, k_range=result.k_range)

    top = result.listed[: np.clip(result.outliers.sum(), FEWEST_FINDINGS, MOST_FINDINGS)]
    reviewed = np.flatnonzero(
        ~np.all([is_blank(each.astype(object)) for each in reviews_of(table).values()], axis=0)
    )
    findings = np.array(
        [*dict.fromkeys([*top, *np.flatnonzero(result.unmatched)[:MOST_FINDINGS], *reviewed])], np.intp
    )
    explained = np.union1d(np.flatnonzero(result.outliers), top)
    why, odd = reasons_and_columns(result, explained)
    columns = user_columns(table, odd)
    numbers = {user.column.name: user.number for user in columns}
    odd_numbers = np.array([np.nan, *(numbers[table.source_of(name)] for name in table.measured)])
    model = replace(
        model, columns=columns, findings=findings, proved=to_prove(model, top), counted_groups=to_count(model)
    )
    return model, Notes(why, odd_numbers[np.nan_to_num(odd + 1).astype(np.intp)])


def to_prove(m: ReportModel, top: Ints) -> Ints:
    records = np.array(
        [each for each in top[m.scored[top]][:MOST_PROOFS].tolist() if m.can_prove(each)], dtype=np.intp
    )
    lines = np.cumsum([len(m.neighbors_of(record)[1].rows) for record in records.tolist()])
    return records[lines <= min(MOST_PROOF_LINES, MOST_PROOF_CELLS // m.width)]


def to_count(m: ReportModel) -> Array:
    """The groups with the most findings, and then the most rows."""
    rows = Counter(m.grouping.labels[m.scored | m.unmatched].tolist() if m.grouped else [])
    flagged = Counter(m.grouping.labels[m.flags | m.unmatched].tolist())
    return np.array(
        sorted(rows, key=lambda name: (-flagged[name], -rows[name]))[:MOST_COUNTED_GROUPS], dtype=object
    )
