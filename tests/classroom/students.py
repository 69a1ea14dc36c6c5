"""Imitation students. Their arithmetic is plain Python, and shares nothing with the code under test."""

import csv
import math
from statistics import fmean
from string import ascii_uppercase

import openpyxl
from openpyxl.formula.translate import Translator

from lofsheet.classroom import marking
from lofsheet.classroom.assignment import Assignment
from lofsheet.classroom.issuing import write_set
from lofsheet.classroom.roster import Student, numbered_students

NAMES = {
    step: f"all_{step}"
    for step in ("distance", "k_distance", "neighbor", "reach", "mean_reach", "lrd", "neighbor_lrd")
} | {"lof": "lof_scores"}
METRICS = {
    "euclidean": math.dist,
    "manhattan": lambda p, o: sum(abs(a - b) for a, b in zip(p, o, strict=True)),
    "chebyshev": lambda p, o: max(abs(a - b) for a, b in zip(p, o, strict=True)),
}


def assignment(**changes):
    return Assignment(**{"seed": "1", "points": 8, "columns": 2, "k": 2, "metric": "euclidean"} | changes)


def make_set(folder, students=3, force=False, **changes):
    members = (
        numbered_students(students)
        if isinstance(students, int)
        else [each if isinstance(each, Student) else Student(each) for each in students]
    )
    write_set(assignment(**changes), members, folder, force=force)
    return sorted((folder / "students").iterdir())


def cells(book, name):
    """A named range, as rows of cells."""
    [(sheet, address)] = book.defined_names[name].destinations
    found = book[sheet][address]
    return found if isinstance(found, tuple) else ((found,),)


def values(book, name):
    return [[cell.value for cell in row] for row in cells(book, name)]


def answers(points, k=2, metric="euclidean", mistakes=(), keep=lambda number: number, change=None):
    """Every step as rows.

    `keep` is what the student does to each number before going on with it. `change` maps a step's name to a function
    of a row, a column and a number, for slips and inventions. It leaves the worked row alone.
    """
    everyone, work = range(len(points)), {}

    def write(step, rows):
        alter = (change or {}).get(step, lambda _, __, number: number)
        work[step] = [[keep(alter(p, o, x) if p else x) for o, x in enumerate(rows[p])] for p in everyone]
        return work[step]

    def column(step, numbers):
        return [row[0] for row in write(step, [[each] for each in numbers])]

    def average(p, numbers):
        if "everyone" in mistakes:
            return fmean(numbers)
        return (sum if "sum" in mistakes else fmean)([numbers[o] for o in near[p]])

    measure, power = METRICS["manhattan" if "metric" in mistakes else metric], 2 if "root" in mistakes else 1
    distance = write("distance", [[round(measure(p, o) ** power, 12) for o in points] for p in points])
    counts_self = "self" in mistakes
    radius = column("k_distance", [sorted(row)[k - counts_self] for row in distance])
    near = [
        [o for o in everyone if distance[p][o] <= radius[p] and (o != p or counts_self)]
        or [min((o for o in everyone if o != p), key=distance[p].__getitem__)]
        for p in everyone
    ]
    write("neighbor", [[int(o in near[p]) for o in everyone] for p in everyone])
    floor = min if "min" in mistakes else (lambda gap, _: gap) if "floor" in mistakes else max
    reach = write(
        "reach",
        [[floor(distance[p][o], radius[p if "own" in mistakes else o]) for o in everyone] for p in everyone],
    )
    mean = column("mean_reach", [average(p, reach[p]) for p in everyone])
    lrd = column("lrd", [each if "invert" in mistakes else 1 / each for each in mean])
    theirs = column("neighbor_lrd", [average(p, lrd) for p in everyone])
    column("lof", [lrd[p] / theirs[p] if "ratio" in mistakes else theirs[p] / lrd[p] for p in everyone])
    return work


def replies(points, k=2, metric="euclidean", **how):
    """The answers to the questions, from the student's own work."""
    work, later = answers(points, k, metric, **how), answers(points, k + 1, metric, **how)
    outlier, widest = (work[step].index(max(work[step])) for step in ("lof", "k_distance"))
    return {
        "lof_pick": ascii_uppercase[outlier],
        "k_distance_pick": ascii_uppercase[widest],
        "next_k_distance": later["k_distance"][outlier][0],
        "next_mean_reach": later["mean_reach"][outlier][0],
        "next_lof": later["lof"][outlier][0],
    }


def inputs(book):
    k = "k" if "k" in book.defined_names else "k_neighbors"
    return values(book, "points"), values(book, k)[0][0], values(book, "metric")[0][0]


def answers_for(book, **how):
    return answers(*inputs(book), **how)


def reply(book, **how):
    for name, answer in replies(*inputs(book), **how).items():
        if name in book.defined_names:
            cells(book, name)[0][0].value = answer
    return book


def type_in(book, work, show=lambda number: number):
    for step, rows in work.items():
        for line, row in list(zip(cells(book, NAMES[step]), rows, strict=True))[1:]:
            for cell, number in zip(line, row, strict=True):
                cell.value = show(number)
    return book


def typed(path, show=lambda number: number, **how):
    book = openpyxl.load_workbook(path)
    return reply(type_in(book, answers_for(book, **how), show), mistakes=how.get("mistakes", ()))


def filled_down(path):
    """What copying each worked row down does."""
    book = openpyxl.load_workbook(path)
    for name in NAMES.values():
        worked, *rest = cells(book, name)
        for model, cell in (pair for row in rest for pair in zip(worked, row, strict=True)):
            is_formula = model.data_type == "f"
            translator = Translator(model.value if is_formula else "=0", model.coordinate)
            cell.value = translator.translate_formula(cell.coordinate) if is_formula else model.value
    return book


def with_formulas(path, allowance="+allowance"):
    """A student's own formulas, for the usual eight points in two columns."""
    formulas = {
        "distance": "=SQRT((Data!B{p}-Data!B{o})^2+(Data!C{p}-Data!C{o})^2)",
        "k_distance": "=SMALL(Distances!B{p}:I{p},k_neighbors+1)",
        "neighbor": "=IF(AND(A{p}<>{c}8,Distances!{c}{p}<='k-Distance'!B{p}" + allowance + "),1,0)",
        "reach": "=MAX(Distances!{c}{p},{c}7)",
        "mean_reach": "=SUMPRODUCT(Neighbors!B{p}:I{p},B{p}:I{p})/SUM(Neighbors!B{p}:I{p})",
        "lrd": "=1/Reachability!J{p}",
        "neighbor_lrd": "=SUMPRODUCT(Neighbors!B{p}:I{p},B19:I19)/SUM(Neighbors!B{p}:I{p})",
        "lof": "=B{p}/LRD!B{p}",
    }
    book = openpyxl.load_workbook(path)
    for step, formula in formulas.items():
        for cell in (cell for row in cells(book, NAMES[step])[1:] for cell in row):
            cell.value = formula.format(p=cell.row, o=cell.column + 7, c=cell.column_letter)
    return reply(book)


def mark(paths, key, output, **options):
    """The lines of a CSV gradebook."""
    marking.mark(paths, key, output, force=True, **options)
    with output.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
