"""A workbook that lofsheet wrote, read as a table: the inputs on its Data sheet, and none of its results."""

from dataclasses import dataclass, replace

from lofsheet.settings import ReadOptions
from lofsheet.tables import limits
from lofsheet.tables.grid import Body, Grid, is_filled
from lofsheet.xlsx.addresses import letter
from lofsheet.xlsx.names import names_in

OWN_REMARK = "This is a lofsheet workbook: its numbers, ids and groups were read, but not its settings."


@dataclass(frozen=True)
class OwnData:
    """Where the inputs are: a column of groups if there are any, a column of ids, and then the numbers."""

    sheet: str
    cells: str
    id_column: int

    def without_spare_lines(self, grid: Grid) -> Grid:
        """A group's spare lines hold its name and nothing else."""
        rows = [row if any(cell != "" for cell in row[self.id_column :]) else [] for row in grid.rows]
        return replace(grid, rows=rows)

    def with_roles(self, body: Body, options: ReadOptions) -> ReadOptions:
        """The columns keep the roles that they had, unless an option says otherwise."""
        numbers = list(zip(body.names, body.columns, strict=True))[self.id_column + 1 :]
        return replace(
            options,
            columns=options.columns or tuple(name for name, cells in numbers if is_filled(cells).any()),
            id=options.id
            or (body.names[self.id_column] if is_filled(body.columns[self.id_column]).any() else None),
            group_by=options.group_by or (body.names[0] if self.id_column else None),
        )


def find_own_data(data: bytes, name: str, options: ReadOptions) -> OwnData | None:
    """None for any other file, and where the options point somewhere else."""
    if options.range or limits.file_format(data, name) != "xlsx":
        return None
    with limits.open_archive(data, name) as archive:
        names = names_in(archive)
    points, heading, groups = map(names.find, ("points", "id_heading", "all_group"))
    if not points or not heading or (options.sheet or points.sheet).casefold() != points.sheet.casefold():
        return None
    _, _, bottom, right = points.corners
    cells = f"{letter((groups or heading).left)}{heading.top + 1}:{letter(right)}{bottom + 1}"
    return OwnData(points.sheet, cells, int(bool(groups)))
