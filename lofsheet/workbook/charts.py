"""A chart's description in XlsxWriter's terms, with addresses for its steps."""

from dataclasses import replace

import numpy as np

from lofsheet.arrays import Array, is_blank
from lofsheet.workbook import theme
from lofsheet.workbook.plan import Plan
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.sheet import Chart, LabelledPoint, Series, StoredSeries
from lofsheet.workbook.step import AnyStep
from lofsheet.xlsx.addresses import Area
from lofsheet.xlsx.book import Options, Scatter


def as_text(title: str) -> str:
    """XlsxWriter takes a title such as Data!A1 for a reference. A leading space keeps it text."""
    return f" {title}" if "!" in title else title


def scatter(plan: Plan, chart: Chart) -> Scatter:
    previews: dict[Area, Array] = {}

    def cells(area: Area, values: Array) -> str:
        previews[area] = values
        return f"={area.address}"

    def source(step: AnyStep, column: int = 0, row: int | None = None) -> str:
        """A column of a step's block, or one cell of it."""
        placed = plan.blocks[step.name]
        at = plan.cells(placed, np.arange(plan.size(placed)[0]) if row is None else np.array([row]))
        values = plan.values(step)(at.where(at.column == column))
        area = Area(placed.sheet, placed.top + (row or 0), placed.left + column, len(values))
        # An empty title would read "Axis Title".
        return cells(area, np.array([" "]) if step.shape is Shape.ONE and is_blank(values).all() else values)

    def series(each: Series | StoredSeries | LabelledPoint) -> Options:
        if isinstance(each, LabelledPoint):
            name = source(each.label, row=each.row)
            x, y = source(*each.x, each.row), source(*each.y, each.row)
            return {"name": name, "categories": x, "values": y, **theme.LABELLED_POINT}
        if isinstance(each, Series):
            x, y = source(each.x), source(each.y)
        else:
            x, y = cells(each.area, each.x), cells(replace(each.area, left=each.area.left + 1), each.y)
        return {"name": each.name, "categories": x, "values": y, **theme.SERIES[each.style]}

    def axis(title: str | AnyStep | None) -> Options:
        if title is None:
            return {"visible": False, "major_gridlines": {"visible": False}}
        return {**theme.AXIS, "name": as_text(title) if isinstance(title, str) else source(title)}

    has_legend = len(chart.series) > 1 and not any(isinstance(each, LabelledPoint) for each in chart.series)
    parts: dict[str, Options] = {
        "x_axis": {**axis(chart.x_title), **chart.x_options},
        "y_axis": {**axis(chart.y_title), **chart.y_options},
        "title": {"name": as_text(chart.title), "name_font": theme.CHART_TITLE},
        "legend": {"position": "bottom", "font": theme.AXIS["num_font"], "none": not has_legend},
        "size": {"width": theme.CHART_WIDTH, "height": chart.height},
        "chartarea": theme.CHART_AREA,
    }
    placement = {"object_position": 3, "description": chart.title, "y_offset": chart.below}
    return Scatter(chart.row, chart.column, placement, [*map(series, chart.series)], parts, previews)
