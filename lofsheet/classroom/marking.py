"""Marking a class: from submissions and a key to the gradebook, and whatever is handed on with it."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from lofsheet.classroom.all_or_none import Writer, write_all
from lofsheet.classroom.class_file import FileKind, file_kind
from lofsheet.classroom.feedback_workbook import write_feedback
from lofsheet.classroom.gradebook import GradebookLine, gradebook_lines
from lofsheet.classroom.gradebook_files import write_gradebook, write_upload
from lofsheet.classroom.issuing import STUDENTS_FOLDER
from lofsheet.classroom.key import read_key
from lofsheet.classroom.submissions import find_files, read_submissions
from lofsheet.errors import InputError
from lofsheet.files import check_target, replacing

FEEDBACK_ENDING = re.compile(r"-feedback(-\d+)?\.xlsx$")


def mark(
    paths: Sequence[Path],
    key: Path,
    output: Path,
    *,
    force: bool,
    feedback: Path | None = None,
    uploads: Mapping[str, Path] | None = None,
) -> list[GradebookLine]:
    """`uploads` names a file for "moodle", "canvas" or both."""
    uploads = uploads or {}
    check_names(output, uploads)
    exercises = read_key(key)
    assignment, targets = exercises[0].assignment, [output, *uploads.values()]
    # The key and earlier gradebooks often lie among the submissions.
    files = [each for each in find_files(paths) if not each.samefile(key)]
    for target in targets:
        kind = file_kind(target)
        check_target(target, force=force, inputs=[] if kind == FileKind.GRADEBOOK else [key, *files])
        if kind not in (None, FileKind.GRADEBOOK):
            raise InputError(f"{target} is a class's {kind}, which is never replaced. Choose another name.")
    submitted = read_submissions(files, assignment)
    if not submitted:
        raise InputError(f"There are no files to mark in {paths[0]}. Name the submissions, or their folder.")
    lines = gradebook_lines(submitted, paths, exercises, key.parent / STUDENTS_FOLDER)
    with ExitStack() as stack:
        draft, *others = (stack.enter_context(replacing(target, force=force)) for target in targets)
        write_gradebook(lines, assignment.rubric, draft)
        for platform, other in zip(uploads, others, strict=True):
            write_upload(lines, platform, other)
        if feedback:
            write_feedback_folder(lines, feedback, force=force)
    return lines


def check_names(output: Path, uploads: Mapping[str, Path]) -> None:
    if output.suffix.lower() not in (".xlsx", ".csv"):
        raise InputError(f"A gradebook's name must end in .xlsx or .csv, and {output} does not.")
    for platform, path in uploads.items():
        if path.suffix.lower() != ".csv":
            raise InputError(f"The name after --{platform} must end in .csv, and {path} does not.")
    if len({path.resolve() for path in (output, *uploads.values())}) <= len(uploads):
        raise InputError("The gradebook and the files for Moodle and Canvas each need a name of their own.")


def write_feedback_folder(lines: Sequence[GradebookLine], folder: Path, *, force: bool) -> None:
    """Somebody with no mark gets nothing, since they may still hand in and the workbook holds their solution."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, and --feedback needs a folder. Choose another.")
    files: dict[Path, Writer] = {}
    seen = Counter[str]()
    for line in lines:
        if line.exercise and line.marks:
            stem = Path(line.exercise.file_name).stem
            seen[stem] += 1
            name = f"{stem}-feedback.xlsx" if seen[stem] == 1 else f"{stem}-feedback-{seen[stem]}.xlsx"
            files[folder / name] = partial(write_feedback, line.exercise, line.total, line.assessment)
    # All of these students' earlier feedback goes, or that on a discarded duplicate would still be handed back.
    earlier = [path for path in folder.glob("*-feedback*.xlsx") if FEEDBACK_ENDING.sub("", path.name) in seen]
    old = [path for path in dict.fromkeys([*files, *earlier]) if path.exists()]
    for path in old:
        if file_kind(path) != FileKind.FEEDBACK:
            raise InputError(
                f"{path} is not feedback from lofsheet, so it is never replaced. Choose another folder."
            )
        if not force:
            raise InputError(f"{path} already exists. Choose another folder, or replace it with --force.")
    if files:
        write_all(files, folder, old)
