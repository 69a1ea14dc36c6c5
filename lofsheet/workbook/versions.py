"""The versions of the workbook format, and what it takes to read an earlier one as the current one."""

from pathlib import Path

from lofsheet.errors import InputError
from lofsheet.tables import limits
from lofsheet.xlsx.names import Names, names_in

FORMAT_VERSION = 2
FORMAT_PROPERTY = "lofsheet format"
LAYOUT_CELL = "layout"
"""A cell, since a spreadsheet program may drop the document's properties. Format 1 has none."""
NEW_IN_FORMAT_2 = ("median", "differing", "robust", "record_ids", "record_group", "record_values")
"""The steps that format 1 does without."""
REWORDED = {"scikit-learn (100 trees, seed 0)": "100 random trees"}
"""Words in the formulas of stored workbooks, and what today's formulas say in their place."""


def read_names(path: Path) -> Names:
    """The names of a workbook or an exercise, as the current format spells them."""
    limits.check_workbook_file(path)
    with limits.open_archive(limits.read_bytes(path), path.name) as archive:
        names = names_in(archive)
    version = names.properties.get(FORMAT_PROPERTY, "1").removesuffix(".0")
    if version not in map(str, range(1, FORMAT_VERSION + 1)):
        raise InputError(f"{path.name} was written by a later lofsheet. Upgrade lofsheet to read it.")
    return with_current_names(names)


def with_current_names(names: Names) -> Names:
    """Format 1 called the cell of k by that one letter, and worked out each group's k by formula."""
    renamed = {"k_neighbors": names.find("k"), "all_own_k": names.find("all_group_k")}
    return names.with_areas({name: area for name, area in renamed.items() if area and not names.find(name)})


def format_1_layout(names: Names) -> str | None:
    """The layout of a workbook of format 1, told by a block that only it has. None for a later format."""
    marks = {"all_value": "matrix", "all_original": "neighbors", "original_sum": "values of format 1"}
    found = (layout for name, layout in marks.items() if names.find(name))
    return None if names.find(LAYOUT_CELL) or not names.find("k") else next(found, None)
