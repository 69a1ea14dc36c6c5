"""The commands that set homework and mark it."""

import secrets
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lofsheet.cli.console import note, plain, progress
from lofsheet.cli.options import Force
from lofsheet.errors import InputError
from lofsheet.settings import Metric
from lofsheet.wording import count, listing

if TYPE_CHECKING:
    from lofsheet.classroom.roster import Student


def exercises(
    context: typer.Context,
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="DIR", help="The folder for students/ and key.xlsx."),
    ] = None,
    students: Annotated[int | None, typer.Option(metavar="N", help="How many numbered workbooks.")] = None,
    roster: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The class: a list of names, a CSV file or a workbook."),
    ] = None,
    key: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Add the students whom this key lacks to its set, instead of making one."
        ),
    ] = None,
    seed: Annotated[
        str | None,
        typer.Option(
            metavar="S", help="The same seed gives the same set. Default: random, and kept in the key."
        ),
    ] = None,
    points: Annotated[
        int | None, typer.Option(metavar="N", help="Points in each table, from 5 to 20. Default: 2k + 4.")
    ] = None,
    columns: Annotated[int, typer.Option(metavar="N", help="Columns in each table, from 1 to 5.")] = 2,
    k: Annotated[int, typer.Option("-k", metavar="N", help="Neighbors, from 2 to 6.")] = 2,
    metric: Annotated[Metric, typer.Option(help="How distance is measured.")] = "euclidean",
    ties: Annotated[bool, typer.Option("--ties", help="Give each table a tie at a k-distance.")] = False,
    practice: Annotated[
        bool, typer.Option("--practice", help="Give formulas to fill down, hints, and a check of each cell.")
    ] = False,
    force: Force = False,
) -> None:
    """Write a personal exercise workbook for each student, and the lecturer's key."""
    if (students is None) == (roster is None):
        raise InputError("Say who is in the class, with either --students N or --roster FILE.")
    from lofsheet.classroom.assignment import LARGEST_K, Assignment, fewest_for_two_clusters
    from lofsheet.classroom.issuing import KEY_FILE, write_set
    from lofsheet.classroom.roster import numbered_students, read_roster

    members, notes = read_roster(roster) if roster else (numbered_students(students or 0), [])
    if roster:
        notes.insert(0, f"{roster.name} lists {listing([member.title for member in members], 3)}.")
    if key:
        refuse_settings(context)
        add_late_students(key, members, notes)
        return
    if output is None:
        raise InputError("Name a folder for a new set with -o DIR, or add students to a set with --key FILE.")
    # The letter keeps a spreadsheet from ever taking the seed for a number.
    chosen = f"s{secrets.token_hex(8)}" if seed is None else seed.strip()
    enough = fewest_for_two_clusters(min(max(k, 2), LARGEST_K))
    assignment = Assignment(chosen, enough if points is None else points, columns, k, metric, ties, practice)
    with progress("Writing"):
        write_set(assignment, members, output, force=force, inputs=[roster] if roster else [])
    note(*notes)
    if not assignment.has_two_clusters:
        note(
            f"There is room for one cluster only, so k-distance finds the outlier too. Two need --points {enough}."
        )
    if seed is None:
        note(f"The seed was chosen at random, and is in the key. To make this set again, add --seed {chosen}")
    report_written(len(members), output / KEY_FILE)


def refuse_settings(context: typer.Context) -> None:
    for option in context.command.params:
        source = context.get_parameter_source(option.name or "")
        if option.name not in ("key", "students", "roster") and source and source.name == "COMMANDLINE":
            raise InputError(
                f"With --key, the folder and the settings are the key's. Leave out {option.opts[0]}."
            )


def add_late_students(key: Path, members: list["Student"], notes: list[str]) -> None:
    from lofsheet.classroom.issuing import add_students

    with progress("Writing"):
        added, kept = add_students(key, members)
    note(*notes)
    if not added:
        print(plain(f"Everybody is in {key} already, so nothing was written"))
        return
    note(f"Added {listing([each.student.title for each in added])}. The key as it was is kept as {kept}.")
    report_written(len(added), key)


def report_written(workbooks: int, key: Path) -> None:
    from lofsheet.classroom.issuing import STUDENTS_FOLDER

    print(plain(f"Wrote {count(workbooks, 'workbook')} in {key.parent / STUDENTS_FOLDER}, and the key {key}"))


def mark(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Submissions, or folders of them.")],
    key: Annotated[Path, typer.Option(metavar="FILE", help="The key.xlsx from lofsheet exercises.")],
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="GRADEBOOK", help="The .xlsx or .csv file to write.")
    ] = Path("gradebook.xlsx"),
    feedback: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a workbook to hand back to each student here.")
    ] = None,
    moodle: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a .csv file for Moodle's grade import.")
    ] = None,
    canvas: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also write a .csv file for Canvas's gradebook import."),
    ] = None,
    force: Force = False,
) -> None:
    """Mark the students' workbooks against the key, and write a gradebook."""
    from lofsheet.classroom import marking
    from lofsheet.classroom.gradebook import MISSING
    from lofsheet.classroom.gradebook_files import class_mistakes, is_uploaded

    uploads = {name: path for name, path in {"moodle": moodle, "canvas": canvas}.items() if path}
    with progress("Marking"):
        lines = marking.mark(paths, key, output, force=force, feedback=feedback, uploads=uploads)
    note(*(f"{line.file}: {line.feedback[0]}" for line in lines if line.flags and line.file))
    if missing := [line.student.title for line in lines if MISSING in line.flags]:
        note(f"Missing: {listing(missing)}.")
    if made := [f"{mistake} ({len(students)})" for mistake, students in class_mistakes(lines).items()]:
        note(f"The commonest mistakes, and how many made them. {'; '.join(made[:3])}.")
    for name, path in uploads.items():
        held = (line.student.title for line in lines if line.marks and not is_uploaded(line, name))
        if names := listing([*dict.fromkeys(held)]):
            note(f"{path} leaves out {names}. Look at their lines, and enter their marks by hand.")
    marked = sum(line.marks is not None for line in lines)
    flags = Counter(flag for line in lines for flag in line.flags)
    to_see = "".join(f"; {flag}: {number}" for flag, number in flags.items())
    print(plain(f"Wrote {listing([*map(str, [output, *uploads.values()])])} (marked: {marked}{to_see})"))
    if feedback:
        print(plain(f"Wrote {count(marked, 'workbook')} to hand back in {feedback}"))
