"""Imitation students. Their arithmetic is plain Python, and shares nothing with the code under test."""

import csv
import math
from statistics import fmean

import openpyxl
from openpyxl.formula.translate import Translator

from lofsheet.classroom import gradebook
from lofsheet.classroom.assignment import Assignment
from lofsheet.classroom.handout import write_set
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
    members = numbered_students(students) if isinstance(students, int) else [*map(Student, students)]
    write_set(assignment(**changes), members, folder, force=force)
    return sorted((folder / "students").iterdir())


def cells(book, name):
    """A named range, as rows of cells."""
    [(sheet, address)] = book.defined_names[name].destinations
    found = book[sheet][address]
    return found if isinstance(found, tuple) else ((found,),)


def values(book, name):
    return [[cell.value for cell in row] for row in cells(book, name)]


def answers(points, k=2, metric="euclidean", mistakes=(), keep=lambda number: number):
    """Every step as rows. `keep` is what the student does to each number before going on with it."""
    everyone = range(len(points))
    distance = [[keep(METRICS[metric](p, o)) for o in points] for p in points]
    counts_self = "self" in mistakes
    radius = [sorted(row)[k - counts_self] for row in distance]
    near = [
        [o for o in everyone if distance[p][o] <= radius[p] and (o != p or counts_self)] for p in everyone
    ]
    reach = [[max(distance[p][o], radius[p if "own" in mistakes else o]) for o in everyone] for p in everyone]
    mean = [keep(fmean(reach[p][o] for o in near[p])) for p in everyone]
    lrd = [each if "invert" in mistakes else keep(1 / each) for each in mean]
    theirs = [keep(fmean(lrd[o] for o in near[p])) for p in everyone]
    lof = [keep(lrd[p] / theirs[p] if "ratio" in mistakes else theirs[p] / lrd[p]) for p in everyone]
    columns = {"k_distance": radius, "mean_reach": mean, "lrd": lrd, "neighbor_lrd": theirs, "lof": lof}
    return {
        "distance": distance,
        "neighbor": [[int(o in near[p]) for o in everyone] for p in everyone],
        "reach": reach,
    } | {name: [[each] for each in column] for name, column in columns.items()}


def answers_for(book, **how):
    return answers(
        values(book, "points"), values(book, "k_neighbors")[0][0], values(book, "metric")[0][0], **how
    )


def type_in(book, work, show=lambda number: number):
    for step, rows in work.items():
        for line, row in list(zip(cells(book, NAMES[step]), rows, strict=True))[1:]:
            for cell, number in zip(line, row, strict=True):
                cell.value = show(number)
    return book


def typed(path, show=lambda number: number, **how):
    book = openpyxl.load_workbook(path)
    return type_in(book, answers_for(book, **how), show)


def filled_down(path):
    """What dragging each worked row down does."""
    book = openpyxl.load_workbook(path)
    for name in NAMES.values():
        worked, *rest = cells(book, name)
        for model, cell in (pair for row in rest for pair in zip(worked, row, strict=True)):
            cell.value = Translator(model.value, model.coordinate).translate_formula(cell.coordinate)
    return book


def mark(paths, key, output):
    """The lines of a CSV gradebook."""
    gradebook.mark(paths, key, output, force=True)
    with output.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
