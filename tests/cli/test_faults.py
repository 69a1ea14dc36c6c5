"""Bad input and failures: a message with the cause, no traceback, no half-written file and nothing lost."""

import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from lofsheet.xlsx.cells import CellWriter
from tests.cli.conftest import TABLES

LEDGER = TABLES / "ledger.csv"
COMMAND = [sys.executable, "-m", "lofsheet"]
HEAVY = {"numpy", "pandas", "scipy", "sklearn", "matplotlib"}


@pytest.mark.parametrize(
    ("content", "arguments", "message"),
    [
        ("", [], "empty"),
        ("a,b\nx,y\nz,w\n", [], "num"),
        ("x\n5\n5\n5\n5\n", [], "same"),
        ("x\n5\n", [], "row"),
        ("x,y\n1,\n,2\n3,\n,4\n", ["--columns", "x,y", "--missing", "skip"], "No row is complete"),
        ("x\n1\n2\n4\n", ["-k", "3"], "1 to 2"),
        ("x\n1\n2\n4\n", ["-k", "0"], "1 to 2"),
        ("x\n1\n2\n4\n", ["-k", "1:999999999999"], "1 to 2"),
        ("x\n1\n2\n4\n", ["-k", "3:2"], "rising range"),
        ("x\n1\n2\n4\n", ["-k", "many"], "whole number"),
        ("x\n1\n2\n4\n", ["--threshold", "nan"], "threshold"),
        ("x\n1\n2\n4\n", ["--threshold", "100%"], "a share such as 2%"),
        ("g,x\na,1\nb,2\n", ["--group-by", "g:week"], "g:weekday"),
        ("g,x\na,1\nb,2\n", ["--group-by", "g:month"], "no dates"),
        ("d,x\n01/02/2024,1\n03/04/2024,2\n", ["--group-by", "d:month"], "2024-03-31"),
        ("amount\n1\n2\n4\n", ["--columns", "amuont"], "amount"),
        ("g,x\na,1\nb,2\nc,4\n", ["--group-by", "g"], "No group is large enough"),
    ],
)
@pytest.mark.parametrize("command", ["score", "build"])
def test_bad_input(run, command, content, arguments, message):
    Path("a.csv").write_text(content)
    ran = run(command, "a.csv", *arguments)
    assert (ran.status, ran.out) == (2, "")
    assert message in ran.err.partition("Error: ")[2]
    assert [path.name for path in Path().iterdir()] == ["a.csv"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["score", "nowhere.csv"], "nowhere.csv"),
        (["verify", LEDGER], "not an .xlsx"),
        (["example", "five-points"], "four-points"),
        (["explain", LEDGER, "99"], "No row has the id"),
        (["explain", TABLES / "gap.csv", "c", "--missing", "skip"], "x is blank (B4)"),
        (["build", LEDGER, "-o", "a.csv"], "must end in .xlsx"),
        (["build", LEDGER, "-o", "nowhere/a.xlsx"], "does not exist"),
        (["score", LEDGER, "-o", "a.xlsx"], "lofsheet build"),
        (["plot", LEDGER, "-o", "a.doc"], ".png"),
        (["score", LEDGER, "--metric", "cosine"], "euclidean"),
    ],
)
def test_bad_usage(run, arguments, message):
    ran = run(*arguments)
    assert ran.status == 2
    assert message in ran.err


def test_a_file_is_replaced_only_with_force(run):
    Path("mine.xlsx").write_text("my work")
    assert "--force" in run("build", LEDGER, "-o", "mine.xlsx").err
    assert Path("mine.xlsx").read_text() == "my work"
    assert run("build", LEDGER, "-o", "mine.xlsx", "--force").status == 0
    assert run("verify", "mine.xlsx").status == 0


@pytest.mark.parametrize("arguments", [["a.csv"], [LEDGER, "--reference", "a.csv"]])
def test_an_input_is_never_replaced(run, arguments):
    shutil.copyfile(LEDGER, "a.csv")
    assert "is the input" in run("score", *arguments, "-o", Path("a.csv").resolve(), "--force").err
    assert Path("a.csv").read_bytes() == LEDGER.read_bytes()


def raiser(error):
    def fail(*_):
        raise error

    return fail


@pytest.mark.parametrize(
    ("target", "error", "status", "message"),
    [
        (
            (CellWriter, "shared_strings"),
            OSError(errno.ENOSPC, "No space left on device"),
            2,
            "Free some space",
        ),
        ((CellWriter, "shared_strings"), KeyboardInterrupt(), 130, "Stopped"),
        ((CellWriter, "rows"), MemoryError(), 2, "not enough memory"),
        ((Path, "replace"), PermissionError(errno.EACCES, "Access is denied"), 2, "open in Excel"),
    ],
)
def test_a_failed_write_keeps_the_old_file(run, monkeypatch, target, error, status, message):
    Path("a.xlsx").write_text("my work")
    monkeypatch.setattr(*target, raiser(error))
    ran = run("build", LEDGER, "-o", "a.xlsx", "--force")
    assert ran.status == status
    assert message in ran.err
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"a.xlsx": "my work"}


def test_a_closed_pipe_is_quiet(tmp_path):
    (tmp_path / "a.csv").write_text("x\n" + "\n".join(str(row**1.5) for row in range(5000)))
    command = [*COMMAND, "score", tmp_path / "a.csv", "--format", "csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        process.stdout.close()
        errors = process.stderr.read()
    assert "Error" not in errors
    assert process.returncode == 0


def test_standard_input_and_any_console_encoding():
    table = "name,x\nŁukasz,1\n李,2\nc,3\nd,9\n".encode()
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    ran = subprocess.run(
        [*COMMAND, "score", "-"], input=table, capture_output=True, env=environment, check=True
    )
    assert "李" in ran.stdout.decode()


@pytest.mark.parametrize(
    ("arguments", "allowed"),
    [(["--help"], set()), (["build", "--help"], set()), (["example", "ten-points"], {"numpy"})],
)
def test_light_commands_import_nothing_heavy(tmp_path, arguments, allowed):
    command = [sys.executable, "-X", "importtime", "-m", "lofsheet", *arguments]
    ran = subprocess.run(command, capture_output=True, text=True, check=True, cwd=tmp_path)
    imported = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert "typer" in imported
    assert imported & HEAVY == allowed
