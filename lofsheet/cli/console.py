"""What a person at a terminal sees: notes, progress and tables."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Literal

from lofsheet.wording import plain as plain

UNBOUNDED_WIDTH = 250


def note(*lines: str) -> None:
    for line in lines:
        print(plain(line), file=sys.stderr)


@contextmanager
def progress(doing: str) -> Iterator[None]:
    """Show that work is going on, and how far it has come, if standard error is a terminal."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.progress import Progress

    from lofsheet.core.progress import reporting

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(doing, total=None)
        with reporting(lambda done, total: bar.update(task, completed=done, total=total)):
            yield


def table_text(
    columns: Mapping[str, Literal["left", "right"]], rows: Iterable[Iterable[str]], *, for_screen: bool = True
) -> str:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for title, side in columns.items():
        table.add_column(
            Text(plain(title)), justify=side, overflow="fold", min_width=30 if title == "Why" else None
        )
    for row in rows:
        table.add_row(*(Text(plain(cell)) for cell in row))
    console = (
        Console() if for_screen and sys.stdout.isatty() else Console(width=UNBOUNDED_WIDTH, color_system=None)
    )
    with console.capture() as captured:
        console.print(table)
    return "".join(f"{line.rstrip()}\n" for line in captured.get().splitlines())
