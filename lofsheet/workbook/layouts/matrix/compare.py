"""k-distance, LOF and Isolation Forest side by side. For one column, Isolation Forest is exact and live."""

from collections.abc import Callable

import numpy as np

from lofsheet.analysis import isolation
from lofsheet.analysis.comparison import EXACT, METHODS, comparable_k_distances
from lofsheet.analysis.groups import gather
from lofsheet.arrays import Array, Floats
from lofsheet.core import ranking
from lofsheet.wording import label
from lofsheet.workbook.layouts.matrix import checks
from lofsheet.workbook.layouts.matrix.listing import key_and_rank
from lofsheet.workbook.layouts.matrix.model import MatrixModel
from lofsheet.workbook.model import pick
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.step import Step, first_of, given
from lofsheet.workbook.steps import ranking as ranked
from lofsheet.workbook.steps import status
from lofsheet.workbook.steps.isolation import copies, typical_path
from lofsheet.xlsx.cells import NOT_AVAILABLE

MatrixStep = Step[MatrixModel]
STORED = (
    f"With several columns, Isolation Forest is stored from scikit-learn ({isolation.TREES} trees, "
    f"seed {isolation.SEED}). It does not follow edits."
)
STALE = (
    "STALE: with several columns, Isolation Forest cannot follow edits. Run lofsheet compare on this file."
)


def one_column(m: MatrixModel) -> bool:
    return bool(m.features.sum() == 1)


def on_the_line(m: MatrixModel, values: Callable[[Floats], Array]) -> Floats:
    """Something worked out from a lone column, and blank if there are more."""
    if not one_column(m):
        return checks.blank(m)
    return m.has_score(m.by_member(lambda _, points: values(points[:, 0])))


def gaps_below(values: Floats) -> Floats:
    distinct, position = np.unique(values, return_inverse=True)
    return np.asarray(np.diff(distinct, prepend=distinct[0])[position] / copies(values))


def isolation_scores(m: MatrixModel) -> Floats:
    if one_column(m):
        return on_the_line(m, lambda x: isolation.isolation_scores(x[:, None]) if len(x) > 1 else x)
    return checks.blank(m) if m.data_edited else m.has_score(m.stored_isolation)


def isolation_note(m: MatrixModel) -> str:
    if not m.scored.any():
        return ""
    return EXACT if one_column(m) else STALE if m.data_edited else STORED


def k_distances(m: MatrixModel) -> Floats:
    return gather(m.groups, m.length, comparable_k_distances)


def method_ranks(m: MatrixModel) -> list[Floats]:
    return [ranking.ranks(scores) for scores in (k_distances(m), m.scores, isolation_scores(m))]


def first(chosen: Array) -> float:
    return float(chosen.argmax() + 1) if chosen.any() else np.nan


def tops(m: MatrixModel) -> list[float]:
    return [first(ranks == 1) for ranks in method_ranks(m)]


def agreed(m: MatrixModel) -> float:
    return first(np.all([ranks == 1 for ranks in method_ranks(m)], axis=0))


def verdict(m: MatrixModel) -> str:
    if not np.isnan(agreed(m)):
        return AGREE % label(m.labels[int(agreed(m)) - 1])
    names = tuple(label(m.labels[int(top) - 1]) for top in tops(m) if not np.isnan(top))
    return {0: "", 2: TWO_PICKS, 3: DISAGREE}[len(names)] % names


AGREE = "All three methods put %s first."
TWO_PICKS = "k-distance puts %s first, and LOF puts %s first."
DISAGREE = (
    "The methods disagree: k-distance puts %s first, LOF puts %s first, and Isolation Forest puts %s first."
)

COMPARED_K_DISTANCE = MatrixStep(
    "compared_k_distance",
    "k-distance",
    Shape.POINT,
    lambda m: "IFERROR({k_distance}/AVERAGE({k_distance:group}),0)" if m.grouped else "{k_distance}",
    k_distances,
    needs=("lof",),
    style="distance",
    slack=lambda m: m.noise * (not m.grouped),
)
POSITION = MatrixStep(
    "position",
    "Value x",
    Shape.POINT,
    'IF({measured_count}=1,SUM({value:row}),"")',
    lambda m: on_the_line(m, lambda x: x),
    needs=("lof",),
)
COPIES = MatrixStep(
    "copies",
    "Rows at x",
    Shape.POINT,
    "SUM(IF({position:group}={position},1,0))",
    lambda m: on_the_line(m, copies),
    needs=("position",),
    array=True,
)
_BELOW, _ABOVE = "{position:group}<{position}", '({position:group}<>"")*({position:group}>{position})'
GAP_BELOW = MatrixStep(
    "gap_below",
    "Gap below, per row",
    Shape.POINT,
    f"IF({{position}}=MIN({{position:group}}),0,({{position}}-MAX(IF({_BELOW},{{position:group}})))/{{copies}})",
    lambda m: on_the_line(m, gaps_below),
    needs=("position",),
    array=True,
)
GAP_ABOVE = MatrixStep(
    "gap_above",
    "Gap above, per row",
    Shape.POINT,
    f"IF({{position}}=MAX({{position:group}}),0,(MIN(IF({_ABOVE},{{position:group}}))-{{position}})/{{copies}})",
    lambda m: on_the_line(m, lambda x: gaps_below(-x)),
    needs=("position",),
    array=True,
)
PATH = MatrixStep(
    "path",
    "Expected cuts to isolate x",
    Shape.POINT,
    f"SUM(IF({_ABOVE},{{gap_below:group}}/({{position:group}}-{{position}}),0))"
    f"+SUM(IF({_BELOW},{{gap_above:group}}/({{position}}-{{position:group}}),0))+{typical_path('{copies}')}",
    lambda m: on_the_line(m, isolation.expected_path),
    needs=("position",),
    array=True,
    style="score",
)

TYPICAL_PATH = MatrixStep(
    "typical_path",
    "Cuts for a typical point",
    Shape.GROUP,
    typical_path("{group_size}"),
    lambda m: isolation.typical_path(status.group_sizes(m)),
    needs=("group_size",),
    style="score",
)
STORED_ISOLATION: MatrixStep = given(
    "stored_isolation", "Isolation Forest, as written", Shape.POINT, lambda m: m.stored_isolation
)
ISOLATION = MatrixStep(
    "isolation",
    "Isolation Forest",
    Shape.POINT,
    'IF({measured_count}=1,2^(-{path}/{typical_path}),IF(OR({data_edited}=1,{stored_isolation}=""),"",{stored_isolation}))',
    isolation_scores,
    needs=("lof",),
    style="score",
)
ISOLATION_NOTE = MatrixStep(
    "isolation_note",
    "Isolation Forest",
    Shape.ONE,
    f'IF({{measured_count}}=1,"{EXACT}",IF({{data_edited}}=1,"{STALE}","{STORED}"))',
    isolation_note,
    needs=("headline",),
    style="caption",
)

K_DISTANCE_KEY, K_DISTANCE_RANK = key_and_rank(COMPARED_K_DISTANCE, k_distances)
ISOLATION_KEY, ISOLATION_RANK = key_and_rank(ISOLATION, isolation_scores)
RANKS: tuple[MatrixStep, ...] = (K_DISTANCE_RANK, ranked.RANK, ISOLATION_RANK)


def top_pick(index: int) -> tuple[MatrixStep, ...]:
    """The number, label and charted value of the point that a method ranks first."""
    top = f"{METHODS[index].key}_top"
    return (
        MatrixStep(
            top,
            f"No. first by {METHODS[index].name}",
            Shape.ONE,
            f'IFERROR(MATCH(1,{{{RANKS[index].name}:all}},0),"")',
            lambda m: tops(m)[index],
        ),
        MatrixStep(
            f"{top}_label",
            "Puts first",
            Shape.ONE,
            f"INDEX({{label:all}},{{{top}}})",
            lambda m: pick(m.labels, tops(m)[index]),
            needs=(top,),
        ),
        MatrixStep(
            f"{top}_value",
            "Value",
            Shape.ONE,
            f"INDEX({{value:all}},{{{top}}},{{across_column}})",
            lambda m: pick(pick(m.points.T, ranked.chart_column(m, 0)), tops(m)[index]),
            needs=(top,),
        ),
    )


TOP_PICKS = tuple(top_pick(index) for index in range(len(METHODS)))
AGREED = MatrixStep(
    "agreed",
    "No. first by every method",
    Shape.ONE,
    "IFERROR(MATCH(1," + "*".join(f"({{{rank.name}:all}}=1)" for rank in RANKS) + ',0),"")',
    agreed,
    array=True,
)
_AGREE = AGREE % '"&INDEX({label:all},{agreed})&"'
_PICKS = tuple(f'"&{{{method.key}_top_label}}&"' for method in METHODS)
VERDICT = MatrixStep(
    "verdict",
    "Verdict",
    Shape.ONE,
    first_of(
        {'{isolation_top}=""': f'"{TWO_PICKS % _PICKS[:2]}"', '{agreed}=""': f'"{DISAGREE % _PICKS}"'},
        f'"{_AGREE}"',
    ),
    verdict,
    needs=("lof_top",),
    style="conclusion",
)


def plotted_rank(index: int, rank: MatrixStep) -> MatrixStep:
    formula = f'IF({{{rank.name}}}="",NA(),{{{rank.name}}})'
    return MatrixStep(
        f"plotted_{rank.name}",
        rank.name,
        Shape.POINT,
        formula,
        lambda m: method_ranks(m)[index],
        blank=NOT_AVAILABLE,
    )


PLOTTED_RANKS = tuple(plotted_rank(*each) for each in enumerate(RANKS))
