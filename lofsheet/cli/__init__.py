"""The command line. Each command imports what it needs when it runs, so that `--help` is instant."""

import errno
import io
import os
import sys
import warnings
from typing import Annotated

import typer

from lofsheet.cli import classroom, scores, workbooks
from lofsheet.cli.console import note
from lofsheet.errors import InputError
from lofsheet.version import __version__

BAD_INPUT, INTERRUPTED = 2, 130
CLOSED_PIPE = errno.EPIPE, errno.EINVAL  # the second on Windows

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    workbooks.example,
    workbooks.build,
    scores.score,
    scores.explain,
    scores.compare,
    scores.plot,
    workbooks.verify,
    classroom.exercises,
    classroom.mark,
):
    app.command()(command)


def show_version(wanted: bool) -> None:
    if wanted:
        print(f"lofsheet {__version__}")
        raise typer.Exit


@app.callback()
def lofsheet(
    version: Annotated[
        bool, typer.Option("--version", callback=show_version, help="Show the version.")
    ] = False,
) -> None:
    """Find and explain odd rows with the Local Outlier Factor (LOF), in workbooks of live formulas."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Redirected results must lose no character, whatever the console's code page.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    warnings.showwarning = lambda message, *_, **__: note(f"Warning: {message}")
    try:
        run()
    except InputError as error:
        fail(str(error))
    except MemoryError:
        fail("There is not enough memory for this table. Use fewer rows or columns, or a smaller k.")
    except OSError as error:
        # Python flushes again on exit, which would fail the same way.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno not in CLOSED_PIPE or error.filename:
            fail(
                f"{error.strerror or error}: {error.filename or 'the output'}. Check free space and permissions."
            )


def run() -> None:
    try:
        app(prog_name="lofsheet")
    except SystemExit as stop:
        # Typer ends silently on Ctrl-C, and on a closed pipe with the status that means a failed check.
        if stop.code == INTERRUPTED:
            note("Stopped. No file was left half written.")
        if not isinstance(stop.__context__, BrokenPipeError):
            raise
    finally:
        sys.stdout.flush()


def fail(message: str) -> None:
    note(f"Error: {message}")
    sys.exit(BAD_INPUT)
