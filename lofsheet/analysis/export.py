"""Results as named columns, and those columns as CSV or JSON."""

import csv
import json
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TextIO

import numpy as np
import orjson

from lofsheet.analysis.comparison import Method
from lofsheet.analysis.reasons import reasons
from lofsheet.analysis.result import Result
from lofsheet.arrays import Array, Floats
from lofsheet.core import ranking
from lofsheet.wording import INFINITE, label, plain

Columns = Mapping[str, Array]
"""Equally long arrays. A float column has NaN, and a column of counts has 0, where a row has no value."""

ROWS_AT_A_TIME = 20_000
COUNTS = re.compile(r"rank|copies|k|.*_rank")
FORMULA_START = re.compile(r"\s*[=@]|[\t\r]|\s*[+-](?!\d+(\.\d+)?\Z)")
NEEDS_CARE = re.compile(r"[\x01-\x1f\x7f-\x9f]|(?:\A|\0)[\s=@+-]")


def score_columns(result: Result) -> Columns:
    columns = {
        **identity_columns(result),
        "lof": result.scores,
        "rank": counts(result.ranks),
        "outlier": result.outliers,
        "reason": reasons(result, np.flatnonzero(result.outliers)),
        "copies": counts(result.copies),
    }
    if ks := result.k_range:
        columns |= {"k": counts(result.best_k), "stability": result.stability}
        columns |= {f"lof_k{k}": scores for k, scores in zip(ks, result.scores_by_k.T, strict=True)}
    return columns


def with_own_columns(result: Result, computed: Columns) -> Columns:
    """The user's columns after the computed. One gives way if its name is taken, or would be read as a count."""
    own = {column.name: column.values for column in result.table.columns}
    return {
        **computed,
        **{
            f"{name} (data)" if name in computed or COUNTS.fullmatch(name) else name: values
            for name, values in own.items()
        },
    }


def comparison_columns(result: Result, scores: Mapping[Method, Floats]) -> Columns:
    columns = identity_columns(result)
    for method, values in scores.items():
        columns |= {method.key: values, f"{method.key}_rank": counts(ranking.ranks(values))}
    return columns


def identity_columns(result: Result) -> dict[str, Array]:
    table = result.table
    return {"row": table.rows, "id": table.ids.values} | (
        {"group": table.groups.values} if table.groups else {}
    )


def counts(values: Floats) -> Array:
    return np.nan_to_num(values).astype(np.intp)


def batches(columns: Columns) -> Iterator[Columns]:
    for start in range(0, len(next(iter(columns.values()))), ROWS_AT_A_TIME):
        yield {name: values[start : start + ROWS_AT_A_TIME] for name, values in columns.items()}


def write_csv(columns: Columns, stream: TextIO) -> None:
    """Write a line a row at full precision. Text that a spreadsheet would run gets a leading apostrophe."""
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(harmless(list(columns)))
    for batch in batches(columns):
        writer.writerows(zip(*(csv_fields(name, values) for name, values in batch.items()), strict=True))


def csv_fields(name: str, values: Array) -> Sequence[object]:
    fields = values.tolist()
    if values.dtype.kind not in "bfiu":
        return harmless([value if type(value) is str else label(value) for value in fields])
    if values.dtype.kind == "f":
        # The same digits as repr gives, several times as fast. JSON has no infinity.
        fields = orjson.dumps(fields)[1:-1].decode().split(",")
        for row in np.flatnonzero(np.isinf(values)).tolist():
            fields[row] = values[row].item()
    for row in np.flatnonzero(values == 0 if COUNTS.fullmatch(name) else np.isnan(values)).tolist():
        fields[row] = ""
    return list(fields)


def harmless(texts: list[str]) -> list[str]:
    """Text that neither a spreadsheet nor a terminal will act on. Most needs no care, which one search shows."""
    if not NEEDS_CARE.search("\0".join(texts)):
        return texts
    return ["'" * bool(FORMULA_START.match(text)) + plain(text) for text in texts]


def write_json(columns: Columns, stream: TextIO) -> None:
    """Write a list with an object a row. JSON has no infinity, so that is the text "infinite"."""
    separator = "[\n"
    for batch in batches(columns):
        fields = [json_fields(name, values) for name, values in batch.items()]
        records = [dict(zip(batch, row, strict=True)) for row in zip(*fields, strict=True)]
        stream.write(separator + json.dumps(records, default=label, allow_nan=False)[1:-1])
        separator = ",\n"
    stream.write("\n]\n")


def json_fields(name: str, values: Array) -> list[object]:
    if COUNTS.fullmatch(name):
        return [value or None for value in values.tolist()]
    return [
        value if type(value) is not float or math.isfinite(value) else None if math.isnan(value) else INFINITE
        for value in values.tolist()
    ]


WRITERS = {"csv": write_csv, "json": write_json}
