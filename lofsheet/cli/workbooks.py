"""The commands that write and check workbooks."""

from pathlib import Path
from typing import Annotated

import typer

from lofsheet.cli.console import note, plain, progress
from lofsheet.cli.options import Force, Job, Reference, reads_table
from lofsheet.files import check_target, check_workbook_path, replacing
from lofsheet.settings import EngineName, LayoutName

Output = Annotated[
    Path | None, typer.Option("-o", "--output", metavar="FILE", help="The .xlsx file to write.")
]


def example(
    name: Annotated[str | None, typer.Argument(help="Leave it out to list the examples.")] = None,
    output: Output = None,
    layout: Annotated[
        LayoutName, typer.Option(help="auto takes lesson. matrix also follows added rows and other settings.")
    ] = "auto",
    force: Force = False,
) -> None:
    """Write a ready-made workbook."""
    from lofsheet.workbook.examples import DESCRIPTIONS, plan_example
    from lofsheet.workbook.writing import write_plan

    if name is None:
        print(*(f"{each:<13}{about}" for each, about in DESCRIPTIONS.items()), sep="\n")
        return
    plan = plan_example(name, layout)
    output = check_workbook_path(output or f"{name}.xlsx")
    with replacing(output, force=force) as draft:
        write_plan(plan, draft)
    print(f"Wrote {output}")


@reads_table
def build(
    job: Job,
    output: Output = None,
    layout: Annotated[
        LayoutName,
        typer.Option(
            help="auto takes matrix up to 250 rows, and then values, a report. "
            "lesson is for learning, up to 30 rows."
        ),
    ] = "auto",
    spare_rows: Annotated[
        int | None, typer.Option(metavar="N", help="Empty lines to add rows in (matrix).")
    ] = None,
    reference: Reference = None,
    force: Force = False,
) -> None:
    """Write a workbook for a table, by default as INPUT-lof.xlsx in the current folder."""
    output = check_workbook_path(
        output or f"{'table' if job.source == '-' else Path(job.source).stem}-lof.xlsx"
    )
    check_target(output, force=force, inputs=job.inputs(reference))
    from lofsheet.analysis.notes import headline
    from lofsheet.workbook.build import write_workbook
    from lofsheet.workbook.layouts import LAYOUTS, layout_for

    result = job.analyze(
        reference, lambda table, fixed: layout_for(table, layout, spare_rows, has_reference=fixed)
    )
    with progress("Writing"), replacing(output, force=force, inputs=job.inputs(reference)) as draft:
        written = write_workbook(result, draft, layout, spare_rows)
    note(headline(result))
    if result.k_range and not LAYOUTS[written].takes_k_range:
        note("The k Range sheet has those scores. Formulas show one k: that at which the top score peaks.")
    print(plain(f"Wrote {output} ({written} layout)"))


def verify(
    workbook: Annotated[Path, typer.Argument(help="A workbook from lofsheet, edited or not.")],
    engine: Annotated[
        EngineName, typer.Option(help="IronCalc is built in; LibreOffice must be installed.")
    ] = "ironcalc",
) -> None:
    """Recalculate a workbook and compare every step with NumPy. Exits with 1 if one differs."""
    from lofsheet.verification.verify import verify as verify_workbook

    with progress("Recalculating"):
        outcome = verify_workbook(workbook, engine)
    print(plain(outcome.message))
    raise typer.Exit(0 if outcome.ok else 1)
