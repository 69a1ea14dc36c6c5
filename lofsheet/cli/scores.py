"""The commands that answer on the terminal, or in a file that is not a workbook."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal, TextIO

import typer

from lofsheet.cli.console import note, plain, progress
from lofsheet.cli.options import Force, Job, Reference, reads_table
from lofsheet.errors import InputError
from lofsheet.files import check_target, replacing

Format = Literal["table", "csv", "json"]
FormatOption = Annotated[
    Format | None,
    typer.Option("--format", help="Default: a table of the top rows, or what the ending of FILE says."),
]
Output = Annotated[Path | None, typer.Option("-o", "--output", metavar="FILE", help="Write to this file.")]
Top = Annotated[int, typer.Option(min=1, metavar="N", help="How many rows the table lists.")]
TOP = 15


def format_for(output: Path | None, wanted: Format | None) -> Format:
    ending = output.suffix.lower() if output else ".txt"
    if ending in (".xlsx", ".xlsm", ".xls", ".ods"):
        raise InputError(
            f"This command writes CSV, JSON or text, not {ending}. For a workbook, use lofsheet build."
        )
    return wanted or ("json" if ending == ".json" else "table" if ending == ".txt" else "csv")


@contextmanager
def opened(output: Path | None, format: Format, force: bool, inputs: list[Path]) -> Iterator[TextIO]:
    if output is None:
        yield sys.stdout
        return
    with (
        replacing(output, force=force, inputs=inputs) as draft,
        # Without the mark at its start, Excel takes a CSV file for the local code page.
        draft.open("w", encoding="utf-8-sig" if format == "csv" else "utf-8", newline="") as file,
    ):
        yield file
    note(f"Wrote {output}")


@reads_table
def score(
    job: Job,
    output: Output = None,
    format: FormatOption = None,
    reference: Reference = None,
    top: Top = TOP,
    force: Force = False,
) -> None:
    """Score a table, with a reason for each flag."""
    format, inputs = format_for(output, format), job.inputs(reference)
    if output:
        check_target(output, force=force, inputs=inputs)
    from lofsheet.analysis import export, notes
    from lofsheet.cli.listings import top_scores

    result = job.analyze(reference)
    note(notes.headline(result))
    with opened(output, format, force, inputs) as stream:
        if format == "table":
            stream.write(top_scores(result, top, for_screen=output is None))
        else:
            export.WRITERS[format](export.with_own_columns(result, export.score_columns(result)), stream)


@reads_table
def explain(
    job: Job,
    row: Annotated[
        str, typer.Argument(metavar="ID", help="The row's id, or row:N for line N of the source.")
    ],
) -> None:
    """Show one row's whole calculation, in words and numbers."""
    print(job.analyze().explain(row))


@reads_table
def compare(
    job: Job, output: Output = None, format: FormatOption = None, top: Top = TOP, force: Force = False
) -> None:
    """Show LOF, k-distance and Isolation Forest side by side."""
    format = format_for(output, format)
    if output:
        check_target(output, force=force, inputs=job.inputs())
    from lofsheet.analysis import comparison, export
    from lofsheet.cli.listings import top_comparison

    result = job.analyze()
    with progress("Comparing"):
        scores = comparison.method_scores(result)
    note(*comparison.method_notes(result))
    with opened(output, format, force, job.inputs()) as stream:
        if format == "table":
            stream.write(top_comparison(result, scores, top, for_screen=output is None))
        else:
            note(comparison.verdict(result, scores))
            export.WRITERS[format](
                export.with_own_columns(result, export.comparison_columns(result, scores)), stream
            )


@reads_table
def plot(
    job: Job,
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="FILE", help="A .png, .svg or .pdf file.")
    ],
    force: Force = False,
) -> None:
    """Draw the data, with circles sized by score and the outliers labelled."""
    if output.suffix.lower() not in (".png", ".svg", ".pdf", ".jpg", ".jpeg"):
        raise InputError(f"{output} is not a picture's name. End it with .png, .svg, .pdf or .jpg.")
    check_target(output, force=force, inputs=job.inputs())
    from lofsheet.plots import plot_scores

    result = job.analyze()
    with progress("Drawing"), replacing(output, force=force, inputs=job.inputs()) as draft:
        plot_scores(result).savefig(draft, dpi=150)
    print(plain(f"Wrote {output}"))
