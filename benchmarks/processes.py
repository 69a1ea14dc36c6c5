"""Timing whole processes, and the tables that the workbook and command benchmarks share. It needs Unix."""

import compileall
import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import pandas as pd

import lofsheet

# pip compiled the peers when it installed them, which it does not do for an editable install.
compileall.compile_dir(lofsheet.__path__[0], quiet=1)

PYTHON = [sys.executable]
LOFSHEET = [sys.executable, "-m", "lofsheet"]
# A child's peak memory starts from its parent's, so a small process in between starts and watches it.
WATCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
BYTES_PER_UNIT = 1 if sys.platform == "darwin" else 1024


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    megabytes: float

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def cost(command, repeats=3):
    """The fastest of some runs of a command."""
    costs = []
    for _ in range(repeats):
        ran = subprocess.run([*PYTHON, "-c", WATCHER, *map(str, command)], capture_output=True, text=True)
        if ran.returncode:
            sys.exit(ran.stderr)
        seconds, peak = map(float, ran.stdout.split())
        costs.append(Cost(seconds, peak * BYTES_PER_UNIT / 1e6))
    return min(costs)


def clean_table(folder, rows, columns):
    """Ten Gaussian clusters, as a CSV file with a header."""
    rng = np.random.default_rng(rows)
    points = rng.uniform(-50, 50, (10, columns))[rng.integers(10, size=rows)] + rng.normal(
        size=(rows, columns)
    )
    path = folder / f"clean-{rows}x{columns}.csv"
    pd.DataFrame(points.round(6)).add_prefix("x").to_csv(path, index=False)
    return path


def ledger(folder, rows):
    """An untouched export: a title, codes, dates, names, currency, repeats, gaps and a total."""
    rng = np.random.default_rng(rows)
    amounts = np.where(
        rng.random(rows) < 0.5, rng.choice([12.5, 20, 45], rows), rng.lognormal(4, 1, rows).round(2)
    )
    lines = [
        f"{row:07d},{1 + row % 28:02d}/03/2026,Payee {row % 97},{('Meals', 'Hotel', 'Taxi')[row % 3]},"
        f'"${amount:,.2f}",{"" if row % 500 == 7 else rng.integers(1, 9)}'
        for row, amount in enumerate(amounts)
    ]
    path = folder / f"ledger-{rows}.csv"
    header, total = "Claim no,Date,Payee,Kind,Amount,People", f'Total,,,,"${amounts.sum():,.2f}",'
    path.write_text("\n".join(["Expense claims", "", header, *lines, total]), "utf-8")
    return path


def print_row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_header(*titles):
    print()
    print_row(*titles)
    print("|---" + "|--:" * (len(titles) - 1) + "|")
