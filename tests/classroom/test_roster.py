import openpyxl
import pytest

from lofsheet.classroom.roster import Student, file_names, newcomers, numbered_students, read_roster
from lofsheet.errors import InputError


def titles(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "roster.csv"
    path.write_bytes(text.encode(encoding))
    return [student.title for student in read_roster(path)[0]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ada Lovelace\n\n Alan  Turing \n", ["Ada Lovelace", "Alan Turing"]),
        ("Ada\n", ["Ada"]),
        ("Ada\nSid\nAlan\n", ["Ada", "Sid", "Alan"]),
        ("Ada,Lovelace\nJames,Last\n", ["Ada Lovelace", "James Last"]),
        ('Student,ID\n    Points Possible,\n"Lovelace, Ada",101\n', ["Lovelace, Ada (101)"]),
        ("SID\n007\n", ["007"]),
        ("name\nAda\nAlan\n", ["Ada", "Alan"]),
        ("007\n0042\n", ["007", "0042"]),
        ("Lovelace, Ada\nTuring, Alan\n", ["Lovelace Ada", "Turing Alan"]),
        ("s1,Ada,Lovelace\ns2,Alan,Turing\n", ["Ada Lovelace (s1)", "Alan Turing (s2)"]),
        ("1,Ada\n2,Alan\n", ["Ada", "Alan"]),
        ("Surname;First name;Student ID;Group\nLovelace;Ada;007;B\n", ["Ada Lovelace (007)"]),
        ("Course 101,\nName,E-mail address\nAda,ada@example.org\nAlan,\n", ["Ada (ada@example.org)", "Alan"]),
        ("Full name,First name\nAda Lovelace,Ada\n", ["Ada Lovelace"]),
        ("Name,Surname\nAda Lovelace,Lovelace\nAlan Turing,\n", ["Ada Lovelace", "Alan Turing"]),
        ("Name,Vorname\nThomas,Thomas\nNoether,Emmy\n", ["Thomas Thomas", "Emmy Noether"]),
        ("Nom,Prénom\nChâtelet,Émilie\n", ["Émilie Châtelet"]),
        ("naam,nummer\nAda,11\nAlan,12\n", ["Ada (11)", "Alan (12)"]),
        ("student\nAda\nStudent\nAlan\n", ["Ada", "Alan"]),
        ("Ada\nAlan\nAda\nAda\n", ["Ada", "Alan", "Ada (2)", "Ada (3)"]),
        ("id,name\n1,Ada\n2,Ada\n1,Ada\n", ["Ada (1)", "Ada (2)"]),
    ],
)
def test_rosters_as_people_keep_them(tmp_path, text, expected):
    assert titles(tmp_path, text) == expected


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_accents_survive(tmp_path, encoding):
    assert titles(tmp_path, "name\nE\u0301milie\n李明\n", encoding) == ["Émilie", "李明"]


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in (["ID number", "Full name"], [20260001, "Ada Lovelace"]):
        book.active.append(row)
    book.save(tmp_path / "roster.xlsx")
    assert read_roster(tmp_path / "roster.xlsx") == ([Student("Ada Lovelace", "20260001")], [])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name\n", "no students"),
        ("id,name\n1,Ada\n1,Alan\n", "both Ada and Alan"),
        ("Ada\n" * 2001, "more than 2,000"),
        ("a" * 300, "over 200 characters"),
    ],
    ids=["empty", "shared id", "too many", "too long"],
)
def test_bad_rosters_are_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        titles(tmp_path, text)


@pytest.mark.parametrize("count", [0, -1, 2001])
def test_a_class_has_a_limit(count):
    with pytest.raises(InputError, match="from 1 to 2,000"):
        numbered_students(count)


def test_file_names_are_legal_and_distinct_everywhere():
    names = [
        "Ann Lee",
        "ann lee",
        "Ann/Lee",
        "../up",
        "CON",
        "a:b*c?",
        "???",
        "!!!",
        "~$lock",
        "é" * 150,
        "Zoë",
    ]
    files = file_names([*map(Student, names)])
    assert len({name.casefold() for name in files}) == len(names)
    for name in files:
        stem = name.removesuffix(".xlsx")
        assert stem.replace("-", "").isalnum()
        assert stem != "CON"
        assert len(name.encode()) < 100
    assert files[-1] == "Zoë.xlsx"
    assert file_names([*map(Student, reversed(names))]) == files[::-1]


@pytest.mark.parametrize(
    "header",
    [
        "First name,Last name,ID number,Email address",
        "Vorname,Nachname,ID-Nummer,E-Mail-Adresse",
        "Prénom,Nom de famille,Numéro d\N{RIGHT SINGLE QUOTATION MARK}identification,Adresse de courriel",
        "Prénom,Nom,N° étudiant,Courriel",
        "Nombre,Apellido(s),Número de ID,Dirección de correo",
        "Nombres,Apellidos,Matrícula,Correo electrónico",
    ],
)
def test_moodles_headings_in_four_languages(tmp_path, header):
    (tmp_path / "roster.csv").write_text(f"{header}\nAda,Lovelace,007,ada@example.org\n", "utf-8")
    assert read_roster(tmp_path / "roster.csv")[0] == [Student("Ada Lovelace", "007", "ada@example.org")]


@pytest.mark.parametrize("name", ["Vollständiger Name", "Nom complet", "Nombre completo"])
def test_a_whole_name_in_three_languages(tmp_path, name):
    assert titles(tmp_path, f"{name}\nAda Lovelace\n") == ["Ada Lovelace"]


@pytest.mark.parametrize("test_student", ['"Student, Test",9,,,A', f"Testteilnehmer,9,,{'0a' * 20},A"])
def test_canvass_test_student_is_left_out(tmp_path, test_student):
    lines = [
        "Student,ID,SIS User ID,SIS Login ID,Section",
        '"Lovelace, Ada",101,s7,ada@example.org,A',
        test_student,
    ]
    (tmp_path / "roster.csv").write_text("\n".join(lines))
    assert read_roster(tmp_path / "roster.csv")[0] == [
        Student("Lovelace, Ada", "101", "ada@example.org", "101")
    ]


@pytest.mark.parametrize(
    ("enrolled", "listed", "is_new"),
    [
        (Student("Ada Lovelace", "ada@example.org"), Student("Ada King", "7", "ada@example.org"), False),
        (Student("Ada Lovelace", "7"), Student("Lovelace, Ada"), False),
        (Student("Ada Lovelace"), Student("Ada Lovelace", "7"), False),
        (Student("Ada Lovelace", "7"), Student("Ada Lovelace", "8"), True),
    ],
)
def test_who_is_new_to_a_set(enrolled, listed, is_new):
    assert newcomers([listed], [enrolled]) == [listed] * is_new
