"""Writing the folder of feedback: a workbook for each submission that has a mark."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from lofsheet.classroom.assignment import FEEDBACK
from lofsheet.classroom.batch import write_all
from lofsheet.classroom.marking import GradebookLine
from lofsheet.classroom.solution import plan_feedback
from lofsheet.classroom.submissions import kind_of
from lofsheet.errors import InputError
from lofsheet.workbook.writing import write_plan


def write_feedback(lines: Sequence[GradebookLine], folder: Path, *, force: bool) -> None:
    """Somebody with no mark gets nothing, since they may still hand in and the workbook holds their solution."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, and --feedback needs a folder. Choose another.")
    files, seen = {}, Counter[str]()
    for line in lines:
        if line.exercise and line.marks is not None:
            stem = Path(line.exercise.file_name).stem
            seen[stem] += 1
            files[folder / f"{stem}-feedback{f'-{seen[stem]}' * (seen[stem] > 1)}.xlsx"] = line
    old = [path for path in files if path.exists()]
    for path in old:
        if kind_of(path) != FEEDBACK:
            raise InputError(
                f"{path} is not feedback from lofsheet, so it is never replaced. Choose another folder."
            )
        if not force:
            raise InputError(f"{path} already exists. Choose another folder, or replace it with --force.")

    def write(line: GradebookLine, path: Path) -> None:
        write_plan(plan_feedback(line), path)

    if files:
        write_all({path: partial(write, line) for path, line in files.items()}, folder, old)
