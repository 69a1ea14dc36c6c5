"""The command line. Each command imports what it needs when it runs, so that `--help` is instant."""

import atexit
import gc
import sys
import warnings
from contextlib import redirect_stderr, redirect_stdout
from typing import Annotated

import typer

from lofsheet.cli import classroom, scores, workbooks
from lofsheet.cli.console import note
from lofsheet.cli.streams import Stream
from lofsheet.errors import InputError
from lofsheet.version import __version__

BAD_INPUT, INTERRUPTED = 2, 130
OBJECTS_BETWEEN_COLLECTIONS = 200_000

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
    # A command makes few cycles, and looking for them, at exit too, takes a tenth of a short run.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    warnings.showwarning = lambda message, *_, **__: note(f"Warning: {message}")
    with redirect_stdout(Stream(sys.stdout)), redirect_stderr(Stream(sys.stderr)):
        try:
            run()
        except InputError as error:
            fail(str(error))
        except MemoryError:
            fail("There is not enough memory for this table. Use fewer rows or columns, or a smaller k.")
        except OSError as error:
            fail(
                f"{error.strerror or error}: {error.filename or 'the output'}. Check free space and permissions."
            )


def run() -> None:
    try:
        app(prog_name="lofsheet")
    except SystemExit as stop:
        if stop.code == INTERRUPTED:  # Typer ends silently on Ctrl-C.
            note("Stopped. No file was left half written.")
        raise
    finally:
        sys.stdout.flush()


def fail(message: str) -> None:
    note(f"Error: {message}")
    sys.exit(BAD_INPUT)
