"""The options that commands share, declared once."""

import functools
import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from lofsheet.cli.console import note, progress
from lofsheet.errors import InputError
from lofsheet.settings import Metric, Missing, ReadOptions, Settings, TableRule, TableScale

if TYPE_CHECKING:
    from lofsheet.analysis.analysis import Analysis
    from lofsheet.tables.table import Table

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
    settings: Settings

    @property
    def inputs(self) -> list[Path]:
        return [Path("/dev/stdin" if self.source == "-" else self.source)]

    def read(self) -> "Table":
        from lofsheet.tables.read import read_table

        if self.source == "-":  # a bar would draw over whatever is being typed
            return read_table(self.source, self.options)
        with progress("Reading"):
            return read_table(self.source, self.options)

    def analyze(self, table: "Table | None" = None) -> "Analysis":
        from lofsheet.analysis.notes import notes
        from lofsheet.analysis.scoring import analyze_table

        table = table or self.read()
        with progress("Scoring"):
            analysis = analyze_table(table, self.settings)
        note(*notes(analysis))
        return analysis

    def analyze_against(self, reference: str) -> "Analysis":
        from lofsheet.analysis.notes import notes
        from lofsheet.analysis.scoring import analyze_against, analyze_table
        from lofsheet.analysis.sources import read_like

        if self.source == reference == "-":
            raise InputError("Standard input can be the table or the reference, not both.")
        # The sheet and the range say where to find the new rows.
        fixed = replace(self, source=reference, options=replace(self.options, sheet=None, range=None)).read()
        table = read_like(self.source, fixed, self.options)
        with progress("Scoring"):
            analysis = analyze_against(table, analyze_table(fixed, self.settings))
        note(*notes(analysis))
        return analysis


def parse_k(text: str | None) -> int | range | None:
    if text is None:
        return None
    match = re.fullmatch(r"\s*(-?\d{1,18})\s*(?::\s*(\d{1,18})\s*)?", text)
    if not match or (match[2] and int(match[2]) < int(match[1])):
        raise InputError(
            f"-k takes a whole number such as 20, or a rising range such as 10:50, not {text!r}."
        )
    return range(int(match[1]), int(match[2]) + 1) if match[2] else int(match[1])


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
    metric: Annotated[Metric, scoring("How distance is measured.")] = "euclidean",
    scale: Annotated[
        TableScale, scoring("auto is robust, and from 50 rows also takes logarithms and decorrelates.")
    ] = "auto",
    rule: Annotated[TableRule, scoring("Who is a neighbor when rows tie or repeat.")] = "auto",
    threshold: Annotated[
        str,
        scoring(
            "Flag rows whose LOF is above this, or a share of the rows. auto is at least 1.5.",
            metavar="auto|LOF|N%",
        ),
    ] = "auto",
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
        Missing, reading("Fill a gap from similar rows, skip its row, or take the median.")
    ] = "auto",
    decimal: Annotated[
        Literal["point", "comma"] | None, reading("The decimal mark, where it is ambiguous.")
    ] = None,
    header: Annotated[
        bool | None, reading("Whether the first row names the columns.", "--header/--no-header")
    ] = None,
    encoding: Annotated[str | None, reading("A text file's encoding, such as cp949.", metavar="NAME")] = None,
) -> Job:
    options = ReadOptions(
        tuple(columns or ()),
        tuple(exclude or ()),
        id,
        tuple(group_by or ()),
        sheet,
        range,
        missing,
        decimal,
        header,
        encoding,
    )
    return Job(source, options, Settings(parse_k(k), metric, scale, rule, threshold))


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
