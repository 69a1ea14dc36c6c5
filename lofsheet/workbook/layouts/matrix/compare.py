"""The Compare sheet: three definitions of "outlier" side by side. For one column, Isolation Forest is live."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from lofsheet.analysis import isolation
from lofsheet.analysis.comparison import AGREE, EXACT, METHODS, Method, comparable_k_distances
from lofsheet.analysis.groups import gather
from lofsheet.arrays import Array, Floats
from lofsheet.wording import label
from lofsheet.workbook.layouts.full import data, scaling, summary
from lofsheet.workbook.layouts.full.ranked_list import ACROSS_TITLE, charted_values
from lofsheet.workbook.layouts.matrix.model import MatrixModel, MatrixStep
from lofsheet.workbook.layouts.matrix.sorting import key_and_rank
from lofsheet.workbook.model import padded, pick
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.sheet import FIRST_ROW, Chart, Series, Sheet
from lofsheet.workbook.sheets import compose
from lofsheet.workbook.step import first_of, given
from lofsheet.workbook.steps import lof, ranking
from lofsheet.workbook.steps.isolation import COMPARISON, copies, typical_path
from lofsheet.xlsx.cells import NOT_AVAILABLE

STORED = (
    f"With several columns, Isolation Forest is stored from {isolation.TREES} random trees. "
    "It does not follow edits."
)
STALE = (
    "STALE: with several columns, Isolation Forest cannot follow edits. Run lofsheet compare on this file."
)
TWO_PICKS = "k-distance puts %s first, and LOF puts %s first."
DISAGREE = (
    "The methods disagree: k-distance puts %s first, LOF puts %s first, and Isolation Forest puts %s first."
)
PICK_COLUMN, CHART_ROWS = 2, 18


def one_column(m: MatrixModel) -> bool:
    return bool(m.features.sum() == 1)


def on_the_line(m: MatrixModel, values: Callable[[Floats], Array]) -> Floats:
    """Something worked out from a lone column, and blank if there are more."""
    return m.if_scored(m.by_member(lambda _, x: values(x[:, 0])) if one_column(m) else np.array(np.nan))


def of_position(name: str, title: str, formula: str, values: Callable[[Floats], Array]) -> MatrixStep:
    step = MatrixStep(name, title, Shape.POINT, None, lambda m: on_the_line(m, values))
    return step.written(formula, "position", array=True)


def gaps_below(values: Floats) -> Floats:
    distinct, position = np.unique(values, return_inverse=True)
    return np.asarray(np.diff(distinct, prepend=distinct[0])[position] / copies(values))


def stored_scores(m: MatrixModel) -> Floats:
    return padded(m.stored_isolation, m.length)


def isolation_scores(m: MatrixModel) -> Floats:
    if one_column(m):
        return on_the_line(m, lambda x: isolation.isolation_scores(x[:, None]) if len(x) > 1 else x)
    return m.if_scored(np.array(np.nan) if m.data_edited else stored_scores(m))


def isolation_note(m: MatrixModel) -> str:
    if not m.scored.any():
        return ""
    return EXACT if one_column(m) else STALE if m.data_edited else STORED


_X, _ALL = "{position}", "{position:group}"
_BELOW, _ABOVE = f"{_ALL}<{_X}", f'({_ALL}<>"")*({_ALL}>{_X})'
_GAP_BELOW = f"IF({_X}=MIN({_ALL}),0,({_X}-MAX(IF({_BELOW},{_ALL})))/{{copies}})"
_GAP_ABOVE = f"IF({_X}=MAX({_ALL}),0,(MIN(IF({_ABOVE},{_ALL}))-{_X})/{{copies}})"
_PATH = (
    f"SUM(IF({_ABOVE},{{gap_below:group}}/({_ALL}-{_X}),0))"
    f"+SUM(IF({_BELOW},{{gap_above:group}}/({_X}-{_ALL}),0))+{typical_path('{copies}')}"
)
_POSITION = 'IF({measured_count}=1,SUM({value:row}),"")'
POSITION = MatrixStep(
    "position", "Value x", Shape.POINT, _POSITION, lambda m: on_the_line(m, np.copy), needs=("lof",)
)
COPIES = of_position("copies", "Rows at x", f"SUM(IF({_ALL}={_X},1,0))", copies)
GAP_BELOW = of_position("gap_below", "Gap below, per row", _GAP_BELOW, gaps_below)
GAP_ABOVE = of_position("gap_above", "Gap above, per row", _GAP_ABOVE, lambda x: gaps_below(-x))
PATH = of_position("path", "Expected cuts to isolate x", _PATH, isolation.expected_path)
TYPICAL_PATH = MatrixStep(
    "typical_path",
    "Cuts for a typical point",
    Shape.GROUP,
    typical_path("{group_size}"),
    lambda m: isolation.typical_path(scaling.GROUP_SIZE.values(m)),
    needs=("group_size",),
)
STORED_ISOLATION = given("stored_isolation", "Isolation Forest, as written", Shape.POINT, stored_scores)
_UNLESS_STALE = 'IF(OR({data_edited}=1,{stored_isolation}=""),"",{stored_isolation})'
_SCORE = f"IF({{measured_count}}=1,2^(-{{path}}/{{typical_path}}),{_UNLESS_STALE})"
ISOLATION = MatrixStep(
    "isolation", "Isolation Forest", Shape.POINT, _SCORE, isolation_scores, needs=("lof",), style="score"
)
_NOTE = f'IF({{measured_count}}=1,"{EXACT}",IF({{data_edited}}=1,"{STALE}","{STORED}"))'
ISOLATION_NOTE = MatrixStep(
    "isolation_note", ISOLATION.title, Shape.ONE, _NOTE, isolation_note, needs=("headline",), style="caption"
)
COMPARED_K_DISTANCE = MatrixStep(
    "compared_k_distance",
    "k-distance",
    Shape.POINT,
    lambda m: "IFERROR({k_distance}/AVERAGE({k_distance:group}),0)" if m.grouped else "{k_distance}",
    lambda m: gather(m.result.groups, m.length, comparable_k_distances),
    needs=("lof",),
    style="distance",
    slack=lambda m: m.noise * (not m.grouped),
)
K_DISTANCE_KEY, K_DISTANCE_RANK = key_and_rank(COMPARED_K_DISTANCE)
ISOLATION_KEY, ISOLATION_RANK = key_and_rank(ISOLATION)
RANKS: tuple[MatrixStep, ...] = (K_DISTANCE_RANK, ranking.RANK, ISOLATION_RANK)


def first_by(m: MatrixModel, *ranks: MatrixStep) -> float:
    """The number of the earliest point that is first in all of these rankings, or NaN."""
    is_first = np.all([rank.values(m) == 1 for rank in ranks], axis=0)
    return float(np.argmax(is_first) + 1) if is_first.any() else np.nan


def top_pick(method: Method, rank: MatrixStep) -> tuple[MatrixStep, ...]:
    """The number, label and charted value of the point that a method ranks first."""
    top, match = f"{method.key}_top", f'IFERROR(MATCH(1,{{{rank.name}:all}},0),"")'

    def its(name: str, title: str, lookup: str, values: Callable[[MatrixModel], Array]) -> MatrixStep:
        def of_top(m: MatrixModel) -> Array:
            return pick(values(m), first_by(m, rank))

        return MatrixStep(f"{top}_{name}", title, Shape.ONE, lookup % f"{{{top}}}", of_top, needs=(top,))

    return (
        MatrixStep(top, f"No. first by {method.name}", Shape.ONE, match, lambda m: first_by(m, rank)),
        its("label", "Puts first", "INDEX({label:all},%s)", lambda m: m.labels),
        its("value", "Value", "INDEX({value:all},%s,{across_column})", lambda m: charted_values(m, 0)),
    )


def verdict(m: MatrixModel) -> str:
    if not np.isnan(agreed := first_by(m, *RANKS)):
        return AGREE % label(m.labels[int(agreed) - 1])
    tops = [first_by(m, rank) for rank in RANKS]
    names = tuple(label(m.labels[int(top) - 1]) for top in tops if not np.isnan(top))
    return {0: "", 2: TWO_PICKS, 3: DISAGREE}[len(names)] % names


def plotted(rank: MatrixStep) -> MatrixStep:
    formula = f'IF({{{rank.name}}}="",NA(),{{{rank.name}}})'
    return MatrixStep(
        f"plotted_{rank.name}", rank.name, Shape.POINT, formula, rank.values, blank=NOT_AVAILABLE
    )


TOP_PICKS, PLOTTED_RANKS = tuple(map(top_pick, METHODS, RANKS)), tuple(map(plotted, RANKS))
_AGREED = "IFERROR(MATCH(1," + "*".join(f"({{{rank.name}:all}}=1)" for rank in RANKS) + ',0),"")'
AGREED = MatrixStep(
    "agreed", "No. first by every method", Shape.ONE, _AGREED, lambda m: first_by(m, *RANKS), array=True
)
_AGREE = AGREE % '"&INDEX({label:all},{agreed})&"'
_PICKS = tuple(f'"&{{{method.key}_top_label}}&"' for method in METHODS)
_TWO_PICKS, _DISAGREE = TWO_PICKS % _PICKS[:2], DISAGREE % _PICKS
_VERDICT = first_of({'{isolation_top}=""': f'"{_TWO_PICKS}"', '{agreed}=""': f'"{_DISAGREE}"'}, f'"{_AGREE}"')
VERDICT = MatrixStep(
    "verdict", "Verdict", Shape.ONE, _VERDICT, verdict, needs=("lof_top",), style="conclusion"
)


def compare_sheet(m: MatrixModel) -> Sheet:
    sheet, top = Sheet("Compare", grid=False), FIRST_ROW + len(METHODS) + 4
    k_title = "k-distance / its group's mean" if m.grouped else "k-distance"
    scores: list[MatrixStep] = [replace(COMPARED_K_DISTANCE, title=k_title, width=15), lof.LOF, ISOLATION]
    steps = [step for pair in zip(scores, RANKS, strict=True) for step in pair]
    last = data.point_table(sheet, m, top, steps, [lof.LOF, ranking.RANK])
    sheet.widen(last, 26)  # room for what each method asks
    sheet.frozen = (0, 0)
    sheet.widen(1, 10)
    sheet.widen(PICK_COLUMN, compose.label_width(m))
    for score, rank in zip(scores, RANKS, strict=True):
        sheet.highlight(sheet.block(score), f"{{{rank.name}}}=1", "outlier", sheet.block(rank))

    sheet.write_rows(FIRST_ROW + 1, 0, [["Method", ""]], "header_left")
    sheet.write(FIRST_ROW + 1, PICK_COLUMN, "Puts first", "header")
    compose.fit_features(sheet, m, FIRST_ROW + 1, PICK_COLUMN + 1, 1)
    sheet.place(VERDICT, FIRST_ROW, 0)
    longest = len(DISAGREE) + 3 * int(compose.label_width(m))
    sheet.heights[FIRST_ROW] = compose.text_height(longest, compose.width_of(sheet, 0, last))
    sheet.place(ACROSS_TITLE, FIRST_ROW + 1, PICK_COLUMN + 1, linked=True)
    for row, (method, (_, name, value)) in enumerate(zip(METHODS, TOP_PICKS, strict=True), FIRST_ROW + 2):
        sheet.write(row, 0, method.name, "label")
        sheet.place(name, row, PICK_COLUMN)
        sheet.place(value, row, PICK_COLUMN + 1)
        sheet.write(row, PICK_COLUMN + 2, f"It asks: {method.asks}", "note")
    sheet.highlight(sheet.place(ISOLATION_NOTE, top - 1, 0), 'LEFT({isolation_note},5)="STALE"', "outlier")
    sheet.merged |= {(FIRST_ROW, 0): last, (FIRST_ROW + 1, 0): 1, (top - 1, 0): last}

    by_k_distance, by_lof, by_isolation = PLOTTED_RANKS
    series = (
        Series("k-distance", by_lof, by_k_distance, "k_distance"),
        Series("Isolation Forest", by_lof, by_isolation, "isolation"),
        Series("Same rank as LOF", by_lof, by_lof, "threshold"),
    )
    sheet.widths[last + 1], axis = 2, summary.rank_axis(m)
    title, axes = "Off the line, the methods disagree", ("Rank by LOF", "Rank by the other method")
    sheet.charts.append(Chart(0, last + 2, title, series, *axes, 340, 10, axis, axis))
    last_row = max(top + data.printed_lines(m), CHART_ROWS)
    return compose.finish(sheet, "Three definitions of an outlier", COMPARISON, last_row, last + 9)
