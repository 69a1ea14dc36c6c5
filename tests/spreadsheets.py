"""Editing and reading workbooks as a user's spreadsheet program would."""

import re
import zipfile

import numpy as np
import openpyxl
from openpyxl.utils.cell import range_boundaries

from lofsheet.verification.engines import recalculated
from lofsheet.workbook.versions import read_names
from lofsheet.xlsx.values import SavedValues, as_numbers

CELLS_OF_SETTINGS = {"k": "k_neighbors", "scale": "scaling"}


def as_cells(settings):
    return {CELLS_OF_SETTINGS.get(name, name): value for name, value in settings.items()}


class Editor:
    """Changes cells by their defined name. Saving drops every stored value, so only recalculation can pass."""

    def __init__(self, path):
        self.path = path
        self.book = openpyxl.load_workbook(path)

    def cell(self, name, row=0, column=0):
        ((sheet, cells),) = self.book.defined_names[name].destinations
        left, top, _, _ = range_boundaries(cells)
        return self.book[sheet].cell(top + row, left + column)

    def set(self, **settings):
        for name, value in settings.items():
            self.cell(name).value = value
        return self

    def put(self, row, column, value, name="points"):
        self.cell(name, row, column).value = value
        return self

    def paste(self, rows, top=0, left=0):
        for row, values in enumerate(np.asarray(rows, dtype=object).tolist(), top):
            for column, value in enumerate(values, left):
                self.put(row, column, value)
        return self

    def save(self):
        self.book.save(self.path)
        return self.path


class Shown:
    """A workbook's values by defined name: recalculated by an engine, or as stored if none is named."""

    def __init__(self, path, engine=None):
        self.names = read_names(path)
        if engine is None:
            self.cells = self._read(SavedValues(path))
        else:
            with recalculated(path, engine) as values:
                self.cells = self._read(values)

    def _read(self, values):
        return {name: values.read(area) for (sheet, name), area in self.names.areas.items() if sheet is None}

    def __getitem__(self, name):
        return self.cells[name][0, 0]

    def filled(self, name):
        return [value for value in self.cells[name].flat if value not in (None, "", "#N/A")]

    @property
    def scores(self):
        cells = self.cells["lof_scores"][:, 0]
        return np.where(cells == "infinite", np.inf, as_numbers(cells))

    def errors(self):
        """The blocks that show an error value, apart from the inputs and the #N/A that charts need."""
        hidden = {name for (_, name), area in self.names.areas.items() if area.sheet == "Workings"}
        return [
            name
            for name, cells in self.cells.items()
            if name not in ("points", "data_area")
            for value in cells.flat
            if isinstance(value, str) and re.fullmatch(r"#[A-Z/0]+[!?]?", value)
            if not (value == "#N/A" and name in hidden)
        ]


def rewrite_sheets(path, change):
    """Apply `change` to the XML of every sheet."""
    with zipfile.ZipFile(path) as package:
        parts = {name: package.read(name) for name in package.namelist()}
    with zipfile.ZipFile(path, "w") as package:
        for name, data in parts.items():
            package.writestr(name, change(data.decode()) if "worksheets/sheet" in name else data)
    return path


def poison(path):
    """Make the stored value of every numeric formula wrong."""
    return rewrite_sheets(path, lambda xml: re.sub(r"</f><v>[-+.\de]+</v>", "</f><v>777</v>", xml))
