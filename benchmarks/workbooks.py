"""Time the writing and recalculation of workbooks, and print Markdown tables.

python benchmarks/workbooks.py [writing] [growth] [recalculation]
"""

import sys
import tempfile
import time
import timeit
import zipfile
from pathlib import Path

import openpyxl
from processes import LOFSHEET, clean_table, cost, print_header, print_row

import lofsheet
from lofsheet.verification.engines import resave_with_libreoffice

COLUMNS = 5


def write(source, layout):
    return lofsheet.analyze(source).to_excel(source.with_suffix(".xlsx"), layout=layout, force=True)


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
            spent = cost([*LOFSHEET, "build", source, "--layout", layout, "-o", path, "--force"], repeats=1)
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
        for part in (writing, growth, recalculation):
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                part(Path(scratch))
