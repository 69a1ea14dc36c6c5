"""The commands that set homework and mark it."""

import secrets
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from lofsheet.cli.console import note, plain, progress
from lofsheet.cli.options import Force
from lofsheet.errors import InputError
from lofsheet.settings import Metric
from lofsheet.wording import count, listing


def exercises(
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="DIR", help="The folder for students/ and key.xlsx.")
    ],
    students: Annotated[int | None, typer.Option(metavar="N", help="How many numbered workbooks.")] = None,
    roster: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The class: a list of names, a CSV file or a workbook."),
    ] = None,
    seed: Annotated[
        str | None,
        typer.Option(
            metavar="S", help="The same seed gives the same set. Default: random, and kept in the key."
        ),
    ] = None,
    points: Annotated[int, typer.Option(metavar="N", help="Points in each table, from 5 to 20.")] = 8,
    columns: Annotated[int, typer.Option(metavar="N", help="Columns in each table, from 1 to 5.")] = 2,
    k: Annotated[int, typer.Option("-k", metavar="N", help="Neighbors, from 2 to 6.")] = 2,
    metric: Annotated[Metric, typer.Option(help="How distance is measured.")] = "euclidean",
    ties: Annotated[bool, typer.Option("--ties", help="Give each table a tie at a k-distance.")] = False,
    practice: Annotated[
        bool, typer.Option("--practice", help="Check each cell as it is filled, with hints.")
    ] = False,
    force: Force = False,
) -> None:
    """Write a personal exercise workbook for each student, and the lecturer's key."""
    if (students is None) == (roster is None):
        raise InputError("Say who is in the class, with either --students N or --roster FILE.")
    from lofsheet.classroom.assignment import Assignment
    from lofsheet.classroom.handout import KEY_FILE, STUDENTS_FOLDER, write_set
    from lofsheet.classroom.roster import numbered_students, read_roster

    # The letter keeps a spreadsheet from ever taking the seed for a number.
    chosen = f"s{secrets.token_hex(8)}" if seed is None else seed.strip()
    assignment = Assignment(chosen, points, columns, k, metric, ties, practice)
    members, notes = read_roster(roster) if roster else (numbered_students(students or 0), [])
    with progress("Writing"):
        write_set(assignment, members, output, force=force, inputs=[roster] if roster else [])
    if roster:
        note(f"{roster.name} lists {listing([member.title for member in members], 3)}.", *notes)
    if seed is None:
        note(f"The seed was chosen at random, and is in the key. To make this set again, add --seed {chosen}")
    print(
        plain(
            f"Wrote {count(len(members), 'workbook')} in {output / STUDENTS_FOLDER}, and the key {output / KEY_FILE}"
        )
    )


def mark(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Submissions, or folders of them.")],
    key: Annotated[Path, typer.Option(metavar="FILE", help="The key.xlsx from lofsheet exercises.")],
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="GRADEBOOK", help="The .xlsx or .csv file to write.")
    ] = Path("gradebook.xlsx"),
    force: Force = False,
) -> None:
    """Mark the students' workbooks against the key, and write a gradebook."""
    from lofsheet.classroom import gradebook
    from lofsheet.classroom.marking import MISSING

    with progress("Marking"):
        lines = gradebook.mark(paths, key, output, force=force)
    note(*(f"{line.file}: {line.feedback[0]}" for line in lines if line.flags and line.file))
    if missing := [line.exercise.student for line in lines if line.exercise and MISSING in line.flags]:
        note(f"Missing: {listing(missing)}.")
    marked = sum(line.marks is not None for line in lines)
    flags = Counter(flag for line in lines for flag in line.flags)
    to_see = "".join(f"; {flag}: {number}" for flag, number in flags.items())
    print(plain(f"Wrote {output} (marked: {marked}{to_see})"))
