"""The `lesson` layout: a small table in the formulas that a teacher would type, with nothing hidden."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from lofsheet import captions
from lofsheet.analysis.reasons import telling_columns
from lofsheet.analysis.result import Result
from lofsheet.arrays import Array
from lofsheet.tables.table import Column, Table
from lofsheet.wording import label
from lofsheet.workbook.arrangement import by_row
from lofsheet.workbook.layout import Extras, Layout
from lofsheet.workbook.layouts.lesson import calculation, compare, data, explain
from lofsheet.workbook.layouts.lesson.model import LessonModel
from lofsheet.workbook.layouts.lesson.page import LessonPage
from lofsheet.workbook.model import Inputs
from lofsheet.workbook.plan import Plan, defined_name
from lofsheet.workbook.reading import BadInput, DeletedCells, InputCells, read_inputs
from lofsheet.workbook.sheet import Sheet
from lofsheet.workbook.steps import inputs, lof
from lofsheet.workbook.steps.isolation import COMPARISON
from lofsheet.xlsx.addresses import letter

PLAIN_NAME = re.compile(r"\w[\w .\-/]{0,19}")
NAMED = (
    *("points", "floor", "k", "threshold", "status", "metric", "scaling", "rule", "layout", "tie_allowance"),
    *("scaled", "distance", "k_distance", "neighbor", "reach", "lrd", "lof", "pick", "isolation"),
)
SCALED = "Each column is put on one scale first, so that none dominates the distances by its units alone."
WHO_IS_A_NEIGHBOR = {
    "ties": "They are marked 1. All that tie at the k-distance count, so a point can have more than k.",
    "distinct": "They are marked 1. Its own copies count, and so do all that tie, so it can have more than k.",
    "first": "Here each point gets exactly k, marked 1. Of points that tie at the k-distance, those earlier in the "
    "list get in, and an orange 0 is one that was left out.",
}
SHADING = (
    "Shaded cells are p's neighbors: orange if o's k-distance is used, and blue if the distance is longer."
)


class LessonLayout(Layout):
    name, most_rows = "lesson", 30
    follows_edits = True
    remedy = "Try --layout matrix."

    def table_refusal(self, table: Table) -> str | None:
        return "shows one table, without groups" if table.groups else super().table_refusal(table)

    def scores_refusal(self, result: Result) -> str | None:
        model = model_of(result)
        if not model.least_reach.all():
            return (
                f"cannot divide by the k-distance of 0 that the rule {model.inputs.rule} gives identical rows"
            )
        if not np.allclose(model.result.scores, result.scores[result.groups[0].members], rtol=1e-6):
            return "has no cells for the limit that auto puts on a wild value"
        if not model.with_best_allowance():
            return "has one allowance for rounding, and these numbers differ too much in size to share one"
        return None

    def plan(self, result: Result, extras: Extras, spare_rows: int | None) -> Plan:
        table, rows, kept = result.table, result.groups[0].members, measured_columns(result)
        model = model_of(result).with_best_allowance()
        assert model is not None
        beside = [Column(table.measured[each], table.points[:, each]) for each in np.flatnonzero(~kept)]
        beside += [*table.others, *[Column("Note", by_row(table.filled, len(result)))] * bool(table.filled)]
        if not has_plain_names(table.ids.values[rows]):
            beside.insert(0, table.ids)
        telling = [int(kept[:each].sum()) for each in telling_columns(result) if kept[each]]
        charted = sorted([*dict.fromkeys([*telling, *range(model.width)])][:2])
        beside = [replace(each, values=each.values[rows]) for each in beside]
        return self.lay_out(model, extras, beside, charted)

    def replan(self, cells: InputCells) -> Plan:
        size, worked = cells.size(inputs.POINTS), cells.size(lof.DISTANCE)[0]
        current = read_inputs(with_labels_around_points(cells), size)
        allowance, floor = (
            float(np.nan_to_num(cells.numbers(step)[0, 0])) if cells.has(step) else 0.0
            for step in (calculation.ALLOWANCE, calculation.FLOOR)
        )
        names = {label(name).casefold() for name in current.ids}
        is_spilled = cells.numbers_around_points() > size[0] * (size[1] + 1)
        if size[0] != worked or np.isnan(current.points).any() or is_spilled:
            raise BadInput("the table is no longer one number in each yellow cell")
        # Only the status formula knows what the other formulas were written for.
        if label(cells.one(data.STATUS)).startswith(data.OTHER_SETTINGS):
            raise BadInput("a fixed setting was changed")
        if current.scale != "none" and not np.ptp(current.points, axis=0).all():
            raise BadInput("a column of equal values cannot be scaled")
        model = LessonModel(current, allowance=allowance, pick=cells.one(explain.PICK), floor=floor)
        if not model.scored.any() or not model.least_reach.all():
            raise BadInput("there are too few different points for k")
        if len(names - {""}) < worked or model.picked is None:
            raise BadInput("the points' names are missing or repeated")
        return self.lay_out(model, Extras())

    def lay_out(
        self, m: LessonModel, extras: Extras, beside: Sequence[Column] = (), charted: Sequence[int] = ()
    ) -> Plan:
        first = LessonPage(
            m, Sheet("Data", grid=False), extras.title, data.CAPTION, extras.remarks.get("", "")
        )
        data.data_page(first, extras.remarks, beside)
        pages = [first, *later_pages(m, extras.remarks)]
        # A print area is a defined name, and the lesson keeps those few.
        sheets = [page.sheet for page in pages] + [replace(each, print_to=None) for each in extras.appendices]
        aliases = {} if m.is_scaled else {"scaled": "points"}
        plan = Plan(m, sheets, aliases=aliases, areas=data.watched_area(first), named=NAMED)
        for page in pages:
            page.finish(plan)
        data.add_fixed_settings(first, inputs.layout_cell(self.name), extras.remarks)
        if charted:
            data.add_charts(first, charted)
        return replace(plan)  # a new one, which also knows the blocks that were just added


def later_pages(m: LessonModel, remarks: Mapping[str, str]) -> Iterator[LessonPage]:
    def page(name: str, title: str, caption: str, fill: Callable[[LessonPage], None]) -> LessonPage:
        fill(made := LessonPage(m, Sheet(name, grid=False), title, caption, remarks.get(name, "")))
        return made

    if m.is_scaled:
        yield page("Scaled", "Scaled data", SCALED, calculation.scaled)
    for name, step, key, fill in (
        ("Distances", captions.DISTANCE, "", calculation.distances),
        ("k-Distance", captions.K_DISTANCE, "", calculation.k_distance),
        ("Neighbors", captions.NEIGHBORS, WHO_IS_A_NEIGHBOR[m.inputs.rule], calculation.neighbors),
        ("Reachability", captions.REACHABILITY, SHADING, calculation.reachability),
        ("LRD", captions.LRD, "", calculation.lrd),
        ("LOF", captions.LOF, "", calculation.outlier_factor),
    ):
        yield page(name, step.title, f"{step.meaning} {key}".strip(), fill)
    yield page("Explain", "One point, spelled out", explain.CAPTION, explain.explain)
    if m.width == 1:
        yield page("Compare", "Three definitions of an outlier", COMPARISON, compare.compare)


def with_labels_around_points(cells: InputCells) -> InputCells:
    """The lesson's ids and headers have no names of their own."""
    points = cells.area(inputs.POINTS)
    if not points.top or not points.left:
        raise DeletedCells(defined_name(inputs.ID_HEADING))
    ids = replace(points, left=points.left - 1, width=1)
    headers = replace(points, top=points.top - 1, height=1)
    return cells.renamed({inputs.IDS: ids, inputs.HEADERS: headers})


def has_plain_names(ids: Array) -> bool:
    """Whether ids can name the points in formulas. Numbers would be taken for the points' values."""
    are_plain = all(isinstance(name, str) and PLAIN_NAME.fullmatch(name) for name in ids.tolist())
    return are_plain and len({name.casefold() for name in ids.tolist()}) == len(ids)


def measured_columns(result: Result) -> Array:
    """A column of equal values adds nothing to any distance, and a textbook cannot scale it."""
    varies = np.ptp(result.table.points[result.groups[0].members], axis=0) > 0
    return np.asarray(varies | (result.scale == "none"))


def model_of(result: Result) -> LessonModel:
    """The scored rows alone. Without identical ones, the default rule is the paper's, which is simpler to write."""
    table, (group,) = result.table, result.groups
    rows, columns = group.members, measured_columns(result)
    named = has_plain_names(table.ids.values[rows])
    ids = table.ids.values[rows] if named else np.array([*map(letter, range(len(rows)))], dtype=object)
    points, headers = table.points[rows][:, columns], np.array(table.measured, dtype=object)[columns]
    rule = result.choices.rule
    rule = "ties" if rule == "distinct" and np.nanmax(result.copies) == 1 else rule
    settings = group.fit.ks[0], result.settings.metric, result.scale, rule, result.threshold
    chosen = Inputs(points, headers, ids, table.ids.name if named else "Point", *settings)
    return LessonModel(chosen, pick=ids[np.searchsorted(rows, result.order[0])], floor=group.floor)
