"""Writing a file so that it appears whole or not at all, and replaces nothing by accident."""

import os
import signal
import sys
import threading
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from lofsheet.errors import InputError

PathLike = str | os.PathLike[str]


def check_workbook_path(path: PathLike) -> Path:
    """Excel refuses to open a workbook under any other ending."""
    if Path(path).suffix.lower() != ".xlsx":
        raise InputError(f"A workbook's name must end in .xlsx, and {path} does not.")
    return Path(path)


def check_target(path: PathLike, *, force: bool, inputs: Iterable[PathLike] = ()) -> None:
    """Refuse a path that must not or cannot be written. Call it early, so that no work is wasted."""
    target = Path(path)
    if target.is_dir():
        raise InputError(f"{target} is a folder. Name a file to write.")
    if not target.parent.is_dir():
        raise InputError(f"The folder {target.parent} does not exist. Create it, or write somewhere else.")
    if not target.exists():
        return
    if not target.is_file():
        raise InputError(f"{target} is not an ordinary file. Name a file to write.")
    if any(Path(source).exists() and target.samefile(source) for source in inputs):
        raise InputError(f"{target} is the input, which is never replaced. Choose another name.")
    if target.stat().st_size and not force:
        raise InputError(
            f"{target} already exists. Choose another name, or replace it with --force (force=True in Python)."
        )


@contextmanager
def unwinding() -> Iterator[None]:
    """Make a request to terminate leave by an exception, as Ctrl-C does, so that drafts are removed.

    It lasts only as long as a draft does: a handler would have to wait for a long calculation to return.
    """
    is_main = threading.current_thread() is threading.main_thread()
    requests = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]
    unhandled = [each for each in requests if is_main and signal.getsignal(each) == signal.SIG_DFL]
    for each in unhandled:
        signal.signal(each, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        for each in unhandled:
            signal.signal(each, signal.SIG_DFL)


@contextmanager
def replacing(path: PathLike, *, force: bool, inputs: Iterable[PathLike] = ()) -> Iterator[Path]:
    """Give a draft path to write to, which takes the place of `path` only if the block succeeds."""
    check_target(path, force=force, inputs=inputs)
    target = Path(path).resolve()
    draft = target.with_name(f".lofsheet-{uuid.uuid4().hex[:12]}{target.suffix}")
    try:
        with unwinding():
            yield draft
        if target.exists():
            draft.chmod(target.stat().st_mode)  # a private file stays private
        draft.replace(target)
    except PermissionError as error:
        raise InputError(
            f"Cannot write {path}: permission denied. If it is open in Excel, close it; "
            "otherwise write to another folder."
        ) from error
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}. Free some space or write to another folder."
        ) from error
    finally:
        if draft.exists():
            draft.unlink()
