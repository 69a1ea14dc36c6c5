"""Time the writing and recalculation of workbooks, and print Markdown tables.

python benchmarks/workbooks.py [report] [writing] [growth] [recalculation]
"""

import sys
import tempfile
import time
import timeit
import zipfile
from pathlib import Path

import openpyxl
from processes import LOFSHEET, PYTHON, clean_table, cost, ledger, print_header, print_row

import lofsheet
from lofsheet.verification.engines import resave_with_libreoffice

COLUMNS = 5
SCRIPT = """
import sys
import pandas as pd
from sklearn.neighbors import LocalOutlierFactor
table = pd.read_csv(sys.argv[1])
if "Amount" in table:
    table["Amount"] = table["Amount"].str.replace("[$,]", "", regex=True).astype(float)
numbers = table.select_dtypes("float")
table["LOF"] = -LocalOutlierFactor(20).fit(numbers.fillna(numbers.median())).negative_outlier_factor_
table.to_excel(sys.argv[2], index=False)
"""


def write(source, layout):
    return lofsheet.analyze(source, k=20).to_excel(source.with_suffix(".xlsx"), layout=layout, force=True)


def count_cells(path):
    with zipfile.ZipFile(path) as package:
        return sum(package.read(name).count(b"<c ") for name in package.namelist() if "worksheets/s" in name)


def openpyxl_seconds(path, repeats):
    """Its fastest mode, given the same cells ready-made, with no values, styles or charts."""
    source = openpyxl.load_workbook(path, read_only=True)
    sheets = {}
    for sheet in source:
        sheet.reset_dimensions()
        sheets[sheet.title] = list(sheet.iter_rows(values_only=True))

    def write_cells():
        book = openpyxl.Workbook(write_only=True)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(path.with_name("peer.xlsx"))

    source.close()
    return min(timeit.repeat(write_cells, number=1, repeat=repeats))


def report(folder):
    """The script gets the ledger without its title and total, which it could not read."""
    print_header("Table", "Script", "`build`", "Ratio", "`verify`", "Ratio", "File")
    path = folder / "report.xlsx"
    for rows in (200, 5000, 50_000):
        untidy, tidy, numbers = ledger(folder, rows), folder / "tidy.csv", clean_table(folder, rows, COLUMNS)
        tidy.write_text("\n".join(untidy.read_text("utf-8").splitlines()[2:-1]), "utf-8")
        for name, ours, theirs in (("ledger", untidy, tidy), ("five columns of numbers", numbers, numbers)):
            script = cost([*PYTHON, "-c", SCRIPT, theirs, folder / "script.xlsx"])
            build = cost([*LOFSHEET, "build", ours, "-o", path, "--force"])
            verify = cost([*LOFSHEET, "verify", path])
            raced = [
                cell for each in (build, verify) for cell in (each, f"{script.seconds / each.seconds:.1f}x")
            ]
            print_row(f"{rows:,} rows, {name}", script, *raced, f"{path.stat().st_size / 1e6:.2f} MB")


def writing(folder):
    print_header("Workbook", "Cells", "lofsheet, file to workbook", "openpyxl, cells only", "Ratio")
    for layout, rows, repeats in (("matrix", 250, 3), ("matrix", 1000, 1), ("neighbors", 5000, 3)):
        source = clean_table(folder, rows, COLUMNS)
        path = write(source, layout)
        ours = min(timeit.repeat(lambda: write(source, layout), number=1, repeat=repeats))  # noqa: B023
        theirs = openpyxl_seconds(path, repeats)
        cells = f"{count_cells(path):,}"
        print_row(
            f"`{layout}`, {rows:,} rows", cells, f"{ours:.2f} s", f"{theirs:.2f} s", f"{theirs / ours:.1f}x"
        )


def growth(folder):
    print_header("`lofsheet build`", "Cells", "Time and peak memory", "Microseconds a cell", "File")
    sizes = {"matrix": (250, 500, 1000), "neighbors": (5000, 20_000, 50_000), "values": (50_000, 500_000)}
    for layout, counts in sizes.items():
        for rows in counts:
            source, path = clean_table(folder, rows, COLUMNS), folder / "built.xlsx"
            spent = cost(
                [*LOFSHEET, "build", source, "-k", 20, "--layout", layout, "-o", path, "--force"], repeats=1
            )
            cells, size = count_cells(path), f"{path.stat().st_size / 1e6:.0f} MB"
            print_row(
                f"`{layout}`, {rows:,} rows", f"{cells:,}", spent, f"{spent.seconds / cells * 1e6:.1f}", size
            )


def recalculation(folder):
    print_header("LibreOffice, load and recalculate", "Cells", "Time", "Microseconds a cell")
    for layout, counts in {"matrix": (125, 250, 500, 1000), "neighbors": (2500, 10_000, 40_000)}.items():
        for rows in counts:
            path = write(clean_table(folder, rows, COLUMNS), layout)
            start = time.perf_counter()
            resave_with_libreoffice([path], folder / "recalculated", "csv")
            seconds, cells = time.perf_counter() - start, count_cells(path)
            print_row(
                f"`{layout}`, {rows:,} rows", f"{cells:,}", f"{seconds:.1f} s", f"{seconds / cells * 1e6:.1f}"
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for part in (report, writing, growth, recalculation):
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                part(Path(scratch))
