"""The files that were handed in: finding them, reading them, and what their paths say."""

import re
from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lofsheet.classroom.answers import Submission, read_submission
from lofsheet.classroom.assignment import FEEDBACK, GRADEBOOK, KEY, Assignment
from lofsheet.classroom.document import LARGEST_KEY_BYTES, Document
from lofsheet.core import progress
from lofsheet.errors import InputError

CSV_GRADEBOOK_STARTS = (
    b"student,mark,",
    b"id,name,email,mark,",
    b"Student,ID,SIS User ID,SIS Login ID,Section,LOF",
)
MOST_FILES = 20_000
LITTER = ("__macosx", "thumbs.db", "desktop.ini")
ONLINE_TEXT = re.compile(r"assignsubmission_onlinetext|^onlinetext\.html$", re.IGNORECASE)
"""What Moodle makes of the comment box beside a student's upload."""
PLATFORM_NUMBERS = re.compile(r"_\d+_(?=assignsubmission)|_\d+_\d+_", re.IGNORECASE)
"""Moodle's number for a participant, and Canvas's for a user and a file. Any may equal some student's id."""
FEWEST_IN_A_GROUP = 3
"""A folder with the workbooks of so many students is a group's or a tutor's, whatever it is called."""


@dataclass(frozen=True)
class SubmittedFile:
    path: Path
    content: Submission | str
    """What it holds, or why it cannot be read."""
    names: list[str]
    """The names of its folders, outermost first, and its own, as far as they can say who sent it."""


def find_files(paths: Sequence[Path]) -> list[Path]:
    """The files that were named, and those in the folders that were, each once."""
    found: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise InputError(f"There is no file or folder named {path}. Check the spelling.")
        for file in path.rglob("*") if path.is_dir() else [path]:
            if file.is_file() and not any(map(is_litter, (file.name, *file.relative_to(path).parts))):
                found.setdefault(file.resolve(), file)
            if len(found) > MOST_FILES:
                raise InputError(
                    f"{path} holds over {MOST_FILES:,} files, the limit. Name the folder of submissions."
                )
    return sorted(found.values())


def is_litter(name: str) -> bool:
    """Lock files, hidden files and what operating systems and platforms leave in folders."""
    return name.startswith(("~$", ".")) or name.lower() in LITTER or bool(ONLINE_TEXT.search(name))


def is_csv_gradebook(path: Path) -> bool:
    """A spreadsheet program that saves it again may put a byte order mark first."""
    with path.open("rb") as file:
        return file.read(100).removeprefix(BOM_UTF8).startswith(CSV_GRADEBOOK_STARTS)


def read_submissions(
    files: Sequence[Path], paths: Sequence[Path], assignment: Assignment
) -> list[SubmittedFile]:
    """Every file that is not one of the lecturer's own. `paths` are those that the lecturer named."""
    contents = {}
    for number, file in enumerate(files, 1):
        if content := read_file(file, assignment):
            contents[file] = content
        progress.report(number, len(files))
    shared = shared_folders(contents, paths)
    return [SubmittedFile(file, content, telling_names(file, shared)) for file, content in contents.items()]


def telling_names(file: Path, shared: set[Path]) -> list[str]:
    names = [*(each.name for each in folders(file) if each not in shared), file.stem]
    return [PLATFORM_NUMBERS.sub("_", name) for name in names]


def kind_of(path: Path) -> str | None:
    """Which of a class's files this is, if any."""
    if not path.is_file():
        return None
    try:
        return GRADEBOOK if is_csv_gradebook(path) else Document(path, LARGEST_KEY_BYTES).kind
    except (InputError, OSError):
        return None


def read_file(path: Path, assignment: Assignment) -> Submission | str | None:
    try:
        if path.suffix.lower() == ".csv" and is_csv_gradebook(path):
            return None
        document = Document(path)
        return None if document.kind in (KEY, GRADEBOOK, FEEDBACK) else read_submission(document, assignment)
    except Exception as error:  # Whatever one file does to a parser, the rest of the class is still marked.
        return str(error) if isinstance(error, InputError) else f"{path.name} is damaged ({error!r})."


def folders(path: Path) -> Sequence[Path]:
    return path.absolute().parents[::-1]


def shared_folders(contents: dict[Path, Submission | str], paths: Sequence[Path]) -> set[Path]:
    """The folders that are no one student's: those around everything that was named, and those of groups."""
    around = set.intersection(*({path.absolute(), *folders(path)} for path in paths))
    tables: defaultdict[Path, set[bytes]] = defaultdict(set)
    for file, content in contents.items():
        for folder in folders(file):
            tables[folder] |= {content.points.tobytes()} if isinstance(content, Submission) else set()
    return around | {folder for folder, found in tables.items() if len(found) >= FEWEST_IN_A_GROUP}
