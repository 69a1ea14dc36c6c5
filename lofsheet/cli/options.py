"""The options that commands share, declared once."""

import functools
import inspect
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from lofsheet.cli.console import note, progress
from lofsheet.errors import InputError
from lofsheet.settings import Metric, Missing, ReadOptions, TableRule, TableScale, parse_k

if TYPE_CHECKING:
    from lofsheet.analysis.result import Result
    from lofsheet.tables.table import Table

Reference = Annotated[
    str | None,
    typer.Option(metavar="TABLE", help="Score each row alone against this table, which stays fixed."),
]
Force = Annotated[bool, typer.Option("--force", help="Replace the output if it exists.")]


def scoring(help: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, rich_help_panel="Scoring")


def reading(help: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, rich_help_panel="Reading the table")


@dataclass(frozen=True)
class Job:
    """A table to read, and how to score it."""

    source: str
    options: ReadOptions
    asked: Mapping[str, object]
    """The settings, with None for those that were left out."""

    def inputs(self, reference: str | None = None) -> list[Path]:
        return [Path("/dev/stdin" if each == "-" else each) for each in (self.source, reference) if each]

    def analyze(
        self, reference: str | None = None, check: "Callable[[Table, bool], object] | None" = None
    ) -> "Result":
        """`check` may refuse the table before it is scored. It is told whether there is a reference."""
        from lofsheet.analysis.notes import notes
        from lofsheet.analysis.sources import analyze_tables, read_tables

        if self.source == reference == "-":
            raise InputError("Standard input can be the table or the reference, not both.")
        # A bar would draw over whatever is being typed.
        with nullcontext() if "-" in (self.source, reference) else progress("Reading"):
            table, fixed = read_tables(self.source, self.options, reference)
        if check:
            check(table, fixed is not None)
        with progress("Scoring"):
            result = analyze_tables(table, fixed, self.asked)
        note(*notes(result))
        return result


def job_of(
    source: Annotated[
        str,
        typer.Argument(
            metavar="INPUT", help="A CSV, TSV, xlsx, xlsm, xls or ods file, or - for standard input."
        ),
    ],
    *,
    k: Annotated[
        str | None,
        scoring(
            "Neighbors; a range keeps each row's highest score. Default: grows with the rows, up to 150.",
            "-k",
            metavar="N|LO:HI",
        ),
    ] = None,
    metric: Annotated[Metric | None, scoring("How distance is measured. Default: euclidean.")] = None,
    scale: Annotated[
        TableScale | None,
        scoring("The default, auto, is robust, and from 50 rows also takes logarithms and decorrelates."),
    ] = None,
    rule: Annotated[
        TableRule | None, scoring("Who is a neighbor when rows tie or repeat. Default: auto.")
    ] = None,
    threshold: Annotated[
        str | None,
        scoring(
            "Flag rows whose LOF is above this, or a share of the rows. The default, auto, is at least 1.5.",
            metavar="auto|LOF|N%",
        ),
    ] = None,
    group_by: Annotated[
        list[str] | None,
        scoring(
            "Score each combination of these on its own. A date takes :weekday, :month or :year.",
            metavar="A,B",
        ),
    ] = None,
    columns: Annotated[
        list[str] | None, reading("Measure only these: numbers, dates or categories.", metavar="A,B")
    ] = None,
    exclude: Annotated[list[str] | None, reading("Do not measure these columns.", metavar="A,B")] = None,
    id: Annotated[str | None, reading("The column that names each row.", metavar="COLUMN")] = None,
    sheet: Annotated[str | None, reading("The sheet to read.", metavar="NAME")] = None,
    range: Annotated[str | None, reading("The cells to read, header included.", metavar="A3:F99")] = None,
    missing: Annotated[
        Missing | None,
        reading("Fill a gap from similar rows (the default), skip its row, or take the median."),
    ] = None,
    decimal: Annotated[
        Literal["point", "comma"] | None, reading("The decimal mark, where it is ambiguous.")
    ] = None,
    header: Annotated[
        bool | None, reading("Whether the first row names the columns.", "--header/--no-header")
    ] = None,
    encoding: Annotated[str | None, reading("A text file's encoding, such as cp949.", metavar="NAME")] = None,
) -> Job:
    options = ReadOptions(
        columns=tuple(columns or ()),
        exclude=tuple(exclude or ()),
        id=id,
        group_by=tuple(group_by or ()),
        sheet=sheet,
        range=range,
        missing=missing,
        decimal=decimal,
        header=header,
        encoding=encoding,
    )
    asked = {"k": k, "metric": metric, "scale": scale, "rule": rule, "threshold": threshold}
    if k is not None:
        parse_k(k)  # refused before any work is done
    return Job(source, options, asked)


def reads_table(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the parameters of `job_of`, and hand it the resulting `Job` as its first argument."""
    source, *shared = inspect.signature(job_of).parameters.values()
    _, *own = inspect.signature(command).parameters.values()

    @functools.wraps(command)
    def with_table_options(**arguments: Any) -> None:
        command(job_of(**{each.name: arguments.pop(each.name) for each in (source, *shared)}), **arguments)

    with_table_options.__signature__ = inspect.Signature([source, *own, *shared])  # type: ignore[attr-defined]
    with_table_options.__annotations__ = job_of.__annotations__ | command.__annotations__
    return with_table_options
