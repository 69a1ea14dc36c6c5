"""Writing many files so that all of them appear, or none."""

import shutil
import uuid
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from lofsheet.core import progress
from lofsheet.errors import InputError
from lofsheet.files import unwinding

Writer = Callable[[Path], object]


@unwinding()
def write_all(files: Mapping[Path, Writer], folder: Path, old: Sequence[Path] = ()) -> None:
    """Write files in or under a folder, and remove the `old` ones that they replace."""
    needed = {each for path in files for each in path.parents if not each.exists()}
    # On Windows, a file made in one of tempfile's folders stays readable only by its owner after it is moved out.
    drafts = folder / f".lofsheet-{uuid.uuid4().hex[:12]}"
    try:
        for each in (*needed, drafts):
            each.mkdir(parents=True, exist_ok=True)
        moves = [(path, drafts / f"old-{number}") for number, path in enumerate(old)]
        for number, (path, write) in enumerate(files.items()):
            moves.append((drafts / f"new-{number}", path))
            with progress.reporting(lambda *_: None):
                write(moves[-1][0])
            if path in old:
                shutil.copymode(path, moves[-1][0])  # a private key stays private
            progress.report(number + 1, len(files))
        move_all(moves)
    except OSError as error:
        raise InputError(
            f"Cannot write in {folder}: {error.strerror or error}. Close any of its files that are open in "
            "Excel, free some space, or choose another folder."
        ) from error
    finally:
        shutil.rmtree(drafts, ignore_errors=True)
        for each in sorted(needed, reverse=True):
            if each.is_dir() and not any(each.iterdir()):
                each.rmdir()


def move_all(moves: Sequence[tuple[Path, Path]]) -> None:
    """Make every move, or put everything back."""
    done = []
    try:
        for source, target in moves:
            source.replace(target)
            done.append((source, target))
    except BaseException:
        for source, target in reversed(done):
            target.replace(source)
        raise
