"""The values of the columns that are carried along with the measurements."""

import numpy as np

from lofsheet.arrays import Array, Ints
from lofsheet.tables.columns.numbers import LARGEST_EXACT
from lofsheet.tables.columns.profile import SECONDS, Profile
from lofsheet.tables.grid import cell_text, is_filled, objects
from lofsheet.tables.names import fold


def carried_values(cells: Array, profile: Profile, rows: Ints) -> Array:
    """A column as the user wrote it, with None for a blank. Numbers are numbers, and codes stay text."""
    cells, filled, numbers = cells[rows], profile.filled[rows], profile.numbers
    if cells.dtype.kind in "iu":
        return cells
    is_as_written = numbers and (
        numbers.padded.any() or numbers.has_plus or numbers.unit == SECONDS or len(numbers.doubtful)
    )
    if numbers and profile.kind == "number" and not is_as_written:
        values = numbers.values[rows]
        is_number = np.abs(values) < LARGEST_EXACT
        if (values[is_number] % 1 == 0).all():
            values = np.where(is_number, values, 0).astype(np.int64)
        if is_number.all():
            return values
        cells = np.where(is_number, values.astype(object), cells)
    if not filled.all():
        cells = cells.astype(object)
        cells[~filled] = None
    return cells


def group_labels(cells: Array) -> Array:
    """Each row's group as text, or None. Labels that differ in case or spaces take the first spelling."""
    filled = is_filled(cells)
    written = cells[filled].tolist()
    spellings: dict[str, str] = {}
    label = {}
    for cell in dict.fromkeys(written):
        text = " ".join(cell_text(cell).split())
        label[cell] = spellings.setdefault(fold(text), text)
    labels = np.full(len(cells), None)
    labels[filled] = objects(list(map(label.__getitem__, written)))
    return labels
