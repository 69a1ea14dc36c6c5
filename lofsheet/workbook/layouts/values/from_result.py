"""A report's model, from a result: which of the user's columns it shows, and which rows are its findings."""

from collections import Counter
from dataclasses import replace

import numpy as np

from lofsheet.analysis.lookup import locate
from lofsheet.analysis.reasons import reasons_and_columns
from lofsheet.analysis.records import naming_columns
from lofsheet.analysis.result import Result
from lofsheet.arrays import Array, Floats, Ints, is_blank
from lofsheet.tables.columns.grouping import group_parts
from lofsheet.tables.names import fold
from lofsheet.tables.table import REVIEWED, SOURCE_ROW, Column, Table
from lofsheet.workbook.arrangement import Arrangement
from lofsheet.workbook.layout import LARGEST
from lofsheet.workbook.layouts.values.findings import REVIEWS, reviews_of
from lofsheet.workbook.layouts.values.model import ReportModel, Role, UserColumn, reference_inputs
from lofsheet.workbook.model import Inputs

FEWEST_FINDINGS, MOST_FINDINGS, MOST_SHOWN_MEASURES, MOST_COUNTED_GROUPS = 5, 500, 4, 8
MOST_PROOFS, MOST_PROOF_LINES, MOST_PROOF_CELLS = 20, 4000, 100_000
LEVELS = (1.5, 2.0, 3.0, 5.0, 10.0)


def model_of(result: Result) -> ReportModel:
    table, inputs, reference = result.table, inputs_of(result), None
    if earlier := result.reference:
        labels = earlier.table.groups.values if earlier.table.groups else None
        theirs = reference_inputs(inputs, earlier.table.points, labels)
        reference = ReportModel(theirs, earlier, naming=naming_columns(earlier.table))
    top = result.listing_order[: np.clip(result.outliers.sum(), FEWEST_FINDINGS, MOST_FINDINGS)]
    unmatched = np.flatnonzero(result.unmatched)[:MOST_FINDINGS]
    reviewed = np.flatnonzero(~np.all([is_blank(reviews_of(table, name)) for name in REVIEWS], axis=0))
    reasons, odd = reasons_and_columns(result, np.union1d(np.flatnonzero(result.outliers), top))
    naming = naming_columns(table)
    columns = user_columns(table, naming, odd)
    numbers = {user.column.name: user.number for user in columns}
    odd_numbers = np.array([np.nan, *(numbers[table.source_of(name)] for name in table.measured)])
    return ReportModel(
        inputs,
        result,
        reference=reference,
        columns=columns,
        id_column=numbers[id_name(table)] - 1,
        on_sheet=np.arange(len(result)),
        findings=np.array([*dict.fromkeys([*top, *unmatched, *reviewed])], np.intp),
        levels=np.array([level for level in LEVELS if level != result.threshold][-4:]),
        proved=to_prove(result, top),
        counted_groups=to_count(result, inputs),
        naming=naming,
        reasons=reasons,
        odd_columns=odd_numbers[np.nan_to_num(odd + 1).astype(np.intp)],
    )


def inputs_of(result: Result) -> Inputs:
    """Against a reference, the groups and their constants are the reference's."""
    table, earlier = result.table, result.reference
    inputs = Arrangement(earlier or result, is_banded=False).inputs
    if earlier is None:
        return inputs
    if inputs.grouping and table.groups:
        known = {fold(group.name or ""): group.name for group in earlier.groups}
        labels = [name and known.get(fold(name), name) for name in table.groups.values]
        # A group that the reference could not score is as good as missing. Its place only needs a name of its own.
        places = enumerate(inputs.grouping.names.tolist(), 1)
        names = [name if name in known.values() else f"\N{EN DASH} {at}" for at, name in places]
        grouping = replace(inputs.grouping, labels=np.array(labels, object), names=np.array(names, object))
        inputs = replace(inputs, grouping=replace(grouping, heading=table.groups.name))
    return replace(inputs, points=table.points, ids=table.ids.values)


def id_name(table: Table) -> str:
    """The heading of the column that names the rows: `SOURCE_ROW`, if they have no ids but their lines."""
    is_own = table.ids.name in (each.name for each in table.columns)
    return table.ids.name if is_own or not np.array_equal(table.ids.values, table.rows) else SOURCE_ROW


def own_columns(table: Table) -> list[Column]:
    """The user's columns, with one that names the rows if they had none. Earlier reviews go back on Findings."""
    columns = [each for each in table.columns if each.name not in (name + REVIEWED for name in REVIEWS)]
    names, is_numbered = [each.name for each in columns], id_name(table) != table.ids.name
    if table.ids.name not in names and not is_numbered:
        columns.insert(0, table.ids)
    is_wanted = (table.source.sha256 or is_numbered) and SOURCE_ROW not in names
    return [*columns, Column(SOURCE_ROW, table.rows)] if is_wanted else columns


def user_columns(table: Table, naming: list[Column], odd: Floats) -> list[UserColumn]:
    """Findings shows the naming columns and a few measured ones: those that are most often the odd one."""
    columns, measured = own_columns(table), [*dict.fromkeys(map(table.source_of, table.measured))]
    votes = Counter(table.source_of(table.measured[int(feature)]) for feature in odd[~np.isnan(odd)])
    candidates = votes if votes and len(measured) > MOST_SHOWN_MEASURES else measured
    telling = sorted(candidates, key=lambda name: -votes[name])[:MOST_SHOWN_MEASURES]
    parts = group_parts(table.groups.name, [each.name for each in columns]) if table.groups else ()
    watched = {id_name(table), *parts, *(part.rpartition(":")[0] for part in parts)}
    shown = {*watched, *(each.name for each in naming), *telling}
    roles: dict[str, Role] = dict.fromkeys(watched, "watched")
    roles |= dict.fromkeys(measured, "measured")
    features = {name: at for at, name in enumerate(table.measured) if name not in table.dates}
    users = []
    for number, each in enumerate(columns, 1):
        feature = features.get(each.name) if each.values.dtype == float else None
        users.append(UserColumn(number, each, roles.get(each.name, "column"), each.name in shown, feature))
    return users


def to_prove(result: Result, top: Ints) -> Ints:
    """The first findings whose calculation plain formulas can hold, for as long as Evidence has room."""
    records, lengths = [], []
    for record in top[~np.isnan(result.scores[top])][:MOST_PROOFS].tolist():
        group, member = locate(result, record)
        steps, largest = group.steps_of(member), np.abs(group.fit.scaled[member]).max()
        if np.isfinite(steps.scores[member]) and max(largest, steps.lrd[member]) < LARGEST:
            records.append(record)
            lengths.append(len(steps.lists([member]).rows))
    room = min(MOST_PROOF_LINES, MOST_PROOF_CELLS // len(result.table.measured))
    return np.array(records, dtype=np.intp)[np.cumsum(lengths) <= room]


def to_count(result: Result, inputs: Inputs) -> Array:
    """The groups with the most findings, and then the most rows."""
    if inputs.grouping is None:
        return np.zeros(0, dtype=object)
    rows = Counter(inputs.grouping.labels[~np.isnan(result.scores) | result.unmatched].tolist())
    flagged = Counter(inputs.grouping.labels[result.outliers].tolist())
    in_order = sorted(rows, key=lambda name: (-flagged[name], -rows[name]))
    return np.array(in_order[:MOST_COUNTED_GROUPS], dtype=object)
