"""Who is in the class, and what each one's file is called."""

import hashlib
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from lofsheet.errors import InputError
from lofsheet.tables.read import read_text_rows

MOST_STUDENTS = 2000
LARGEST_ROSTER_BYTES = 10**7
LONGEST_NAME, LONGEST_STEM_BYTES = 200, 80
HEADER_SEARCH_ROWS = 10
# Matched against a heading's letters in lower case, without accents. Earlier roles serve first as the id.
HEADINGS = {
    "id": r"(student|sis|sisuser|user|orgdefined|candidate|registration|reg|roll|matriculation|matric)"
    r"(id|number|no|nr|num)|id|idnumber|sid|(id|matrikel)(nummer|nr)|matricule|matricula"
    r"|n(umero|o)?de?(identification|identificacion|id|etudiant|estudiante|matricula)|n(umero|o)?etudiant",
    "login": r"username|user|login|loginid|sisloginid|netid|anmeldename|benutzername|nomdutilisateur"
    r"|(nombrede)?usuario",
    "email": r"(student)?e?mail(address|adresse)?|(adresse(de)?)?(courriel|e?mail)|adresseelectronique"
    r"|(direccionde)?(correo(electronico)?|email)",
    "first": r"(student)?(first|given|fore)(names?)?|vorname|prenom|nombres?",
    "last": r"(student)?(last|family|sur)(names?)?|nachname|familienname|nomdefamille|apellidos?",
    "name": r"(full|student|students|display)?names?|students?|participants?|learner|pupil|nom|etudiante?|alumno"
    r"|vollstandigername|teilnehmer(in)?|nomcomplet|nombrecompleto|nombreyapellidos?|estudiante",
}
ALSO_NAMES = ("Sid", "Given", "First", "Last")
"""Headings that people are called, too. Alone, they do not make a row a header."""
NOT_A_STUDENT = "Points Possible"
"""The line under the header of a gradebook from Canvas."""
CANVAS_HEADINGS = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")
CANVAS_TEST_LOGIN = re.compile(r"[0-9a-f]{40}")
"""Canvas lists a test student in each course, whose name follows the language and whose login does not."""
TEST_STUDENT = ["student", "test"]
RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


@dataclass(frozen=True)
class Student:
    name: str
    id: str = ""
    email: str = ""
    canvas_id: str = ""
    """Canvas's own number for them, if the roster came from there."""

    @property
    def identity(self) -> str:
        """What their data is drawn from. With an id, correcting the name changes nothing."""
        return self.id or self.name

    @property
    def title(self) -> str:
        return f"{self.name} ({self.id})" if self.name and self.id else self.identity


def numbered_students(count: int) -> list[Student]:
    if not 1 <= count <= MOST_STUDENTS:
        raise InputError(f"--students must be from 1 to {MOST_STUDENTS:,}, not {count:,}.")
    return [Student(f"student-{number:03}") for number in range(1, count + 1)]


def read_roster(path: Path) -> tuple[list[Student], list[str]]:
    """The students of a list, CSV file or workbook, and notes on any that are listed twice."""
    if path.is_file() and path.stat().st_size > LARGEST_ROSTER_BYTES:
        raise InputError(f"{path.name} is over 10 MB, the limit for a roster. Keep only the names and ids.")
    rows = [[tidy(cell) for cell in row] for row in read_text_rows(path)]
    if len(rows) > MOST_STUDENTS + HEADER_SEARCH_ROWS:
        raise too_many(path)
    students = [student for student in students_in(rows) if is_a_student(student)]
    if not students:
        raise InputError(f"{path.name} lists no students. Give it one name on each line.")
    if len(students) > MOST_STUDENTS:
        raise too_many(path)
    if any(len(student.title) > LONGEST_NAME for student in students):
        raise InputError(f"{path.name} has a name of over {LONGEST_NAME} characters. Is it the right file?")
    return told_apart(students, path.name)


def is_a_student(student: Student) -> bool:
    return student.identity not in ("", NOT_A_STUDENT) and sorted(words(student.name)) != TEST_STUDENT


def too_many(path: Path) -> InputError:
    return InputError(f"{path.name} lists more than {MOST_STUDENTS:,} students, the limit. Split the class.")


def tidy(text: str) -> str:
    visible = "".join(" " if unicodedata.category(each) == "Cc" else each for each in text)
    return " ".join(unicodedata.normalize("NFC", visible).split())


def words(text: str) -> list[str]:
    """The runs of letters and digits, without the case and accents that typing and uploading change."""
    bare = "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))
    return re.findall(r"[^\W_]+", bare.casefold())


def roles(row: list[str]) -> dict[str, int]:
    """The first column under each kind of heading."""
    found: dict[str, int] = {}
    for column, cell in enumerate(row):
        for role, pattern in HEADINGS.items():
            if re.fullmatch(pattern, "".join(words(cell))):
                found.setdefault(role, column)
    return {} if len(found) == 1 and row[min(found.values())] in ALSO_NAMES else found


def students_in(rows: list[list[str]]) -> list[Student]:
    width = max(map(len, rows), default=0)
    rows = [row + [""] * (width - len(row)) for row in rows]
    headers = [roles(row) for row in rows[:HEADER_SEARCH_ROWS]]
    header = max(headers, key=len, default={})
    if not header:
        return without_header(rows)
    start = headers.index(header)
    is_canvas = rows[start][:2] == [*CANVAS_HEADINGS[:2]] and CANVAS_HEADINGS[-1] in rows[start]
    rows = [row for row in rows[start + 1 :] if roles(row) != header]
    names = name_columns(header, rows)
    ids = [header[role] for role in ("id", "login", "email") if role in header]
    addresses = [header[role] for role in ("email", "login") if role in header]
    return [
        Student(
            " ".join(row[column] for column in names).strip(),
            next((row[column] for column in ids if row[column]), ""),
            next((row[column] for column in addresses if "@" in row[column]), ""),
            row[1] if is_canvas else "",
        )
        for row in rows
        if not (is_canvas and any(map(CANVAS_TEST_LOGIN.fullmatch, row)))
    ]


def name_columns(header: dict[str, int], rows: list[list[str]]) -> list[int]:
    """Beside a column of first names, "Name" holds the last names, unless it repeats the first ones."""
    name = header.get("name")
    parts = [each for each in (header.get("first", name), header.get("last", name)) if each is not None]
    if name in parts and all({*words(row[part])} <= {*words(row[name])} for row in rows for part in parts):
        return [name]
    return parts


def without_header(rows: list[list[str]]) -> list[Student]:
    """An id has a digit or an @ and is nobody else's. The name is the first two cells that are words."""
    columns = [[*column] for column in zip(*rows, strict=True)]
    if len(columns) == 1:
        return [Student(name) for name in columns[0]]
    coded = [column for column in columns if sum(map(is_code, column)) > len(column) / 2]
    names = [column for column in columns if column not in coded][:2]
    if (
        names
        and len(rows) > 2
        and any(not is_code(each[0]) and all(map(is_code, each[1:])) for each in coded)
    ):
        return without_header(rows[1:])  # a header in words that are not known here
    # A line's number is not an id: it changes when somebody joins.
    line_numbers = [str(number) for number in range(1, len(rows) + 1)]
    ids = [each for each in coded if len(set(each)) == len(each) and not (names and each == line_numbers)]
    return [
        Student(
            " ".join(column[row] for column in names).strip(),
            ids[0][row] if ids else "",
            next((column[row] for column in coded if "@" in column[row]), ""),
        )
        for row in range(len(rows))
    ]


def is_code(cell: str) -> bool:
    return bool(re.search(r"[\d@]", cell))


def told_apart(students: list[Student], source: str) -> tuple[list[Student], list[str]]:
    """One id is one student. Namesakes without ids are numbered, since each needs a workbook."""
    found: dict[str, Student] = {}
    notes = []
    for student in students:
        earlier = found.get(student.identity)
        if earlier and student.id and earlier.name != student.name:
            raise InputError(
                f"{source} gives the id {student.id} to both {earlier.name} and {student.name}. Correct one."
            )
        if earlier and student.id:
            notes.append(f"{student.title} is listed twice, and gets one workbook.")
            continue
        namesake, number = student, 1
        while namesake.identity in found:
            number += 1
            namesake = replace(student, name=f"{student.name} ({number})")
        if earlier:
            notes.append(f"{student.name} is listed again, and gets another workbook as {namesake.name}.")
        found[namesake.identity] = namesake
    return list(found.values()), notes


def newcomers(students: list[Student], enrolled: list[Student]) -> list[Student]:
    """The students of a roster who are new to a set, although its columns may be read differently than before."""

    def codes(student: Student) -> set[str]:
        return {each for each in (student.title, student.id, student.email) if each}

    def is_namesake(one: Student, other: Student) -> bool:
        """Names decide only where one of the two has no id."""
        return not (one.id and other.id) and sorted(words(one.name)) == sorted(words(other.name))

    known, listed = ({code for each in group for code in codes(each)} for group in (enrolled, students))
    unclaimed, new = [each for each in enrolled if not codes(each) & listed], []
    for student in (each for each in students if not codes(each) & known):
        if same := next((each for each in unclaimed if is_namesake(student, each)), None):
            unclaimed.remove(same)
        else:
            new.append(student)
    return new


def file_names(students: list[Student]) -> list[str]:
    """A name for each that is legal on every system, and differs from the others by more than case or accents."""
    stems = [stem_for(student.title) for student in students]
    uses = Counter(tuple(words(stem)) for stem in stems)
    return [
        f"{stem}.xlsx"
        if uses[tuple(words(stem))] == 1 and not RESERVED_ON_WINDOWS.fullmatch(stem)
        else f"{stem}-{hashlib.sha256(student.identity.encode()).hexdigest()[:6]}.xlsx"
        for student, stem in zip(students, stems, strict=True)
    ]


def stem_for(title: str) -> str:
    kept = "".join(each if unicodedata.category(each)[0] in "LMN" else " " for each in title)
    return (
        "-".join(kept.split()).encode()[:LONGEST_STEM_BYTES].decode(errors="ignore").rstrip("-") or "student"
    )
