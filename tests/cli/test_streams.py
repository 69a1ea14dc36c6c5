"""Closed streams and signals, which need a process of their own."""

import os
import signal
import subprocess
import sys

import openpyxl
import pytest

from tests.cli.conftest import TABLES

COMMAND = [sys.executable, "-m", "lofsheet"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and a shell")


def status_unread(*arguments):
    """The exit status of a command whose output and errors go to a pipe that nobody reads."""
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as pipe:
        return subprocess.run([*COMMAND, *arguments], stdout=pipe, stderr=pipe).returncode


def test_a_closed_pipe_costs_neither_the_file_nor_the_verdict(tmp_path):
    path = tmp_path / "a.xlsx"
    assert status_unread("build", TABLES / "ledger.csv", "--layout", "matrix", "-o", path) == 0
    book = openpyxl.load_workbook(path)
    [(sheet, cells)] = book.defined_names["lof_scores"].destinations
    book[sheet][cells][0][0].value = 77
    book.save(path)
    assert status_unread("verify", path) == 1
    assert status_unread("score", tmp_path / "absent.csv") == 2


@posix_only
def test_streams_that_were_never_open(tmp_path):
    subprocess.run(
        ["sh", "-c", '"$@" >&- 2>&-', "sh", *COMMAND, "example", "four-points", "-o", tmp_path / "a.xlsx"],
        check=True,
    )
    assert (tmp_path / "a.xlsx").exists()


@posix_only
def test_sigterm_leaves_no_draft(tmp_path):
    code = (
        "import signal, sys; from lofsheet.files import replacing\n"
        "with replacing(sys.argv[1], force=False) as draft:\n"
        "    draft.write_text('half'); signal.raise_signal(signal.SIGTERM)"
    )
    ran = subprocess.run([sys.executable, "-c", code, tmp_path / "a.xlsx"])
    assert (ran.returncode, list(tmp_path.iterdir())) == (128 + signal.SIGTERM, [])
