"""A saved report's model, from its cells."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from lofsheet.arrays import Ints, is_blank
from lofsheet.tables.table import Column
from lofsheet.wording import label
from lofsheet.workbook.layouts.values import appendices, data, evidence, findings
from lofsheet.workbook.layouts.values.model import ReportModel, UserColumn, reference_inputs
from lofsheet.workbook.reading import BadInput, DeletedCells, InputCells, read_inputs, settings_edited
from lofsheet.workbook.step import AnyStep
from lofsheet.workbook.steps import inputs
from lofsheet.xlsx.values import as_numbers

USER_COLUMN = re.compile(r"all_(?:copy_of_)?(measured|watched|column)_(\d+)")


def read_model(cells: InputCells) -> ReportModel:
    on_sheet = cells.record_order(data.RECORD_NUMBER, "rows were added to Data or deleted from it")
    by_record, length = np.argsort(on_sheet), len(on_sheet)
    columns, scored = read_columns(cells, by_record), cells.area(data.SCORED)
    shown = read_inputs(cells.renamed({inputs.POINTS: scored}), (length, scored.width), is_banded=False)
    if settings_edited(cells, shown):
        raise BadInput("a setting was changed")
    grouping = shown.grouping and replace(shown.grouping, labels=shown.grouping.labels[by_record])
    now = replace(shown, points=shown.points[by_record], ids=shown.ids[by_record], grouping=grouping)
    m = ReportModel(
        replace(now, k_range=read_k_range(cells, now.k)),
        columns=columns,
        on_sheet=on_sheet,
        first_row=scored.top,
        findings=read_records(cells, findings.NUMBER, length),
        levels=np.nan_to_num(as_numbers(cells.column(findings.LEVELS))),
    )
    if cells.has(findings.GROUP_NAME):
        m = replace(m, counted_groups=cells.texts(findings.GROUP_NAME))
    if cells.has(appendices.REFERENCE_POINTS):
        labels = cells.texts(appendices.REFERENCE_GROUP) if grouping else None
        theirs = reference_inputs(m.inputs, cells.points(appendices.REFERENCE_POINTS), labels)
        m = replace(m, reference=ReportModel(theirs))
    if cells.has(evidence.PROOF_NUMBER):
        neighbors = as_numbers(cells.column(evidence.NEIGHBOR_NUMBER))
        m = replace(m, proved=read_records(cells, evidence.PROOF_NUMBER, length), saved_neighbors=neighbors)
    if not m.scored[m.proved].all():
        raise BadInput("Evidence is for a row that has no score")
    return m


def read_k_range(cells: InputCells, first: int | None) -> range | None:
    if not cells.has(data.K_RANGE[0]):
        return None
    last, step = (as_numbers(cells.column(each))[0] for each in data.K_RANGE)
    if not (first and first < last < np.inf and 1 <= step < last):
        raise BadInput("a setting was changed")
    return range(first, int(last) + 1, int(step))


def read_columns(cells: InputCells, by_record: Ints) -> list[UserColumn]:
    """Those that some formula reads. The ones that the results depend on must equal their copies."""
    matches = (USER_COLUMN.fullmatch(name) for scope, name in cells.names.areas if scope is None)
    roles: dict[int, Any] = {int(match[2]): match[1] for match in matches if match}
    columns = []
    for number, role in sorted(roles.items()):
        name = f"{role}_{number}"
        area, copy = cells.names.find(f"all_{name}"), cells.names.find(f"all_copy_of_{name}")
        on_findings = cells.names.find(f"all_finding_{name}") is not None
        if role == "column" and not on_findings:
            continue
        if area is None or (role != "column" and copy is None):
            raise DeletedCells(f"all_{name}")
        size = len(by_record), 1
        values = cells.read(area, size)[:, 0]
        heading = label(cells.values.cell(area.sheet, area.top - 1, area.left))
        if copy and len(changed := np.flatnonzero(values != cells.read(copy, size)[:, 0])):
            raise BadInput(f"{area.cell(int(changed[0]))} is no longer as it was written")
        columns.append(user := UserColumn(number, Column(heading, values[by_record]), role, on_findings))
        around = cells.names.find(user.surroundings)
        if around and (~is_blank(cells.read(around)[1:])).sum() > (~is_blank(values)).sum():
            raise BadInput("a row was added to Data")
    if not any(user.role == "measured" for user in columns):
        raise DeletedCells("points")
    return columns


def read_records(cells: InputCells, step: AnyStep, length: int) -> Ints:
    numbers = as_numbers(cells.column(step))
    if not np.isin(numbers, np.arange(1, length + 1)).all():
        raise BadInput(f"a line on {cells.area(step).sheet} no longer names a row of Data")
    return numbers.astype(np.intp) - 1
