import re

import pytest
from typer.testing import CliRunner

from lofsheet.classroom.key import read_key
from lofsheet.cli import app
from lofsheet.errors import InputError
from tests.classroom.students import typed


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda line: CliRunner().invoke(app, line.split(), catch_exceptions=False)


def test_from_a_roster_to_a_gradebook(run, tmp_path):
    (tmp_path / "class.txt").write_text("Ada Lovelace\nAlan Turing\n")
    made = run("exercises -o week --roster class.txt --seed 7 --points 6 --columns 3 -k 3 --metric manhattan")
    assert "Wrote 2 workbooks" in made.stdout
    assert "Two need --points 10" in made.output
    typed(tmp_path / "week" / "students" / "Ada-Lovelace.xlsx").save("ada.xlsx")
    marked = run("mark ada.xlsx --key week/key.xlsx -o marks.csv")
    assert (marked.exit_code, marked.stdout) == (0, "Wrote marks.csv (marked: 1; missing: 1)\n")
    assert "Missing: Alan Turing" in marked.output
    assert "Ada Lovelace,100.0,marked" in (tmp_path / "marks.csv").read_text("utf-8")


def test_a_late_student_and_feedback(run, tmp_path):
    run("exercises -o week --students 1 -k 3")
    assert "Wrote 1 workbook in" in run("exercises --key week/key.xlsx --students 2").stdout
    assert "nothing was written" in run("exercises --key week/key.xlsx --students 2").stdout
    assert [len(each.points) for each in read_key(tmp_path / "week" / "key.xlsx")] == [10, 10]
    typed(tmp_path / "week" / "students" / "student-002.xlsx", mistakes=["min"]).save("work.xlsx")
    marked = run("mark work.xlsx --key week/key.xlsx --feedback back --moodle moodle.csv")
    assert "took MIN for MAX (1)" in marked.output
    assert "moodle.csv leaves out student-002" in marked.output
    assert [path.name for path in (tmp_path / "back").iterdir()] == ["student-002-feedback.xlsx"]


def test_without_a_seed_each_set_is_new_and_says_how_to_make_it_again(run, tmp_path):
    seed = re.search(r"--seed (\w{17})", run("exercises -o a --students 1").output)[1]
    run("exercises -o b --students 1")
    run(f"exercises -o c --students 1 --seed {seed}")
    (a,), (b,), (c,) = (read_key(tmp_path / name / "key.xlsx") for name in "abc")
    assert a.assignment.seed == seed
    assert b.stamp != a.stamp == c.stamp


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("exercises -o new", "either --students"),
        ("exercises -o new --students 2 --roster class.txt", "either --students"),
        ("exercises -o new --roster nobody.txt", "no file named"),
        ("exercises -o set/key.xlsx --students 1", "is a file"),
        ("exercises --students 2", "-o DIR"),
        ("exercises --key set/key.xlsx --students 2 -k 3", "Leave out -k"),
        ("exercises --key set/key.xlsx --students 2 -o new", "Leave out -o"),
        ("exercises --key set/students/student-001.xlsx --students 2", "not a key"),
        ("mark set --key set/key.xlsx --feedback set/key.xlsx", "needs a folder"),
        ("mark set --key set/key.xlsx --canvas up.xlsx", r"must end in \.csv"),
        ("mark set --key set/key.xlsx -o up.csv --moodle up.csv", "a name of their own"),
        ("mark set --key set/key.xlsx -o marks.pdf", r"\.xlsx or \.csv"),
        ("mark set --key set/students/student-001.xlsx", "not a key"),
        ("mark set --key nothing.xlsx", "no file named"),
        ("mark nothing --key set/key.xlsx", "no file or folder"),
        ("mark set/key.xlsx --key set/key.xlsx", "no files to mark"),
    ],
)
def test_bad_usage_names_the_cause_and_writes_nothing(run, tmp_path, line, message):
    run("exercises -o set --students 1")
    with pytest.raises(InputError, match=message):
        run(line)
    assert [path.name for path in tmp_path.iterdir()] == ["set"]
