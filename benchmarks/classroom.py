"""Make sixty exercises and mark sixty, against LibreOffice converting the same files. Prints a Markdown table.

python benchmarks/classroom.py [STUDENTS]
"""

import csv
import sys
import tempfile
from pathlib import Path

from processes import LOFSHEET, cost, print_header, print_row

from lofsheet.verification.engines import find_libreoffice

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.classroom.students import with_formulas


def convert(files, target):
    profile = f"-env:UserInstallation={(target.parent / 'profile').as_uri()}"
    command = [find_libreoffice(), profile, "--headless", "--convert-to", "xlsx", "--outdir", target, *files]
    spent = cost(command, repeats=1)
    assert len(list(target.glob("*.xlsx"))) == len(files)
    return spent


def mark(folder, students, *options):
    marks, key = folder.with_suffix(".csv"), folder.parent / "set" / "key.xlsx"
    spent = cost([*LOFSHEET, "mark", folder, "--key", key, "-o", marks, "--force", *options], repeats=2)
    with marks.open(encoding="utf-8") as file:
        assert [line["mark"] for line in csv.DictReader(file)] == ["100.0"] * students
    return spent


def report(job, ours, theirs):
    print_row(job, ours, theirs, f"{theirs.seconds / ours.seconds:.1f}x")


def race(folder, students):
    print_header(f"{students} workbooks", "lofsheet", "LibreOffice, converting them", "Ratio")
    options = ["--students", students, "--seed", 1, "--force"]
    making = cost([*LOFSHEET, "exercises", "-o", folder / "set", *options], repeats=2)
    issued = sorted((folder / "set" / "students").iterdir())
    convert(issued[:1], folder / "warm-up")  # LibreOffice's first start builds its profile
    report("`exercises`", making, convert(issued, folder / "converted"))

    (folder / "filled").mkdir()
    for path in issued:
        with_formulas(path).save(folder / "filled" / path.name)
    saving = convert(sorted((folder / "filled").iterdir()), folder / "saved")
    report("`mark`, saved by LibreOffice", mark(folder / "saved", students), saving)
    report("`mark`, no stored values", mark(folder / "filled", students), saving)
    report("`mark --feedback`", mark(folder / "saved", students, "--feedback", folder / "back"), saving)


if __name__ == "__main__":
    if find_libreoffice() is None:
        sys.exit("This benchmark needs LibreOffice.")
    with tempfile.TemporaryDirectory() as scratch:
        race(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 60)
