"""k-distance, LOF and Isolation Forest side by side. For one column, Isolation Forest is exact and live."""

from collections.abc import Callable

import numpy as np

from lofsheet.analysis import isolation
from lofsheet.analysis.comparison import EXACT, METHODS, comparable_k_distances
from lofsheet.analysis.groups import gather
from lofsheet.arrays import Array, Floats
from lofsheet.core import ranking
from lofsheet.wording import label
from lofsheet.workbook.model import Model, pick
from lofsheet.workbook.step import Choice, Shape, Step, given
from lofsheet.workbook.steps import checks, health
from lofsheet.workbook.steps.ranking import RANK, chart_column, key_and_rank
from lofsheet.workbook.steps.scaling import noise

STORED = (
    f"With several columns, Isolation Forest is stored from scikit-learn ({isolation.TREES} trees, "
    f"seed {isolation.SEED}). It does not follow edits."
)
STALE = (
    "STALE: with several columns, Isolation Forest cannot follow edits. Run lofsheet compare on this file."
)


def typical_path(rows: str) -> str:
    return f"IF({rows}>2,2*(LN({rows}-1)+{np.euler_gamma:.15f})-2*({rows}-1)/{rows},{rows}-1)"


def one_column(m: Model) -> bool:
    return bool(m.features.sum() == 1)


def on_the_line(m: Model, values: Callable[[Floats], Array]) -> Floats:
    """Something worked out from a lone column, and blank if there are more."""
    if not one_column(m):
        return checks.blank(m)
    return m.has_score(m.by_member(lambda points: values(points[:, 0])))


def copies(values: Floats) -> Array:
    return np.asarray((values[:, None] == values).sum(axis=1))


def gaps_below(values: Floats) -> Floats:
    distinct, position = np.unique(values, return_inverse=True)
    return np.asarray(np.diff(distinct, prepend=distinct[0])[position] / copies(values))


def isolation_scores(m: Model) -> Floats:
    if one_column(m):
        return on_the_line(m, lambda x: isolation.isolation_scores(x[:, None]) if len(x) > 1 else x)
    return checks.blank(m) if health.data_edited(m) else m.has_score(m.given["stored_isolation"])


def isolation_note(m: Model) -> str:
    if not m.scored.any():
        return ""
    return EXACT if one_column(m) else STALE if health.data_edited(m) else STORED


def k_distances(m: Model) -> Floats:
    return gather(m.groups, m.length, comparable_k_distances)


def method_ranks(m: Model) -> list[Floats]:
    return [ranking.ranks(scores) for scores in (k_distances(m), m.scores, isolation_scores(m))]


def first(chosen: Array) -> float:
    return float(chosen.argmax() + 1) if chosen.any() else np.nan


def tops(m: Model) -> list[float]:
    return [first(ranks == 1) for ranks in method_ranks(m)]


def agreed(m: Model) -> float:
    return first(np.all([ranks == 1 for ranks in method_ranks(m)], axis=0))


def verdict(m: Model) -> str:
    if not np.isnan(agreed(m)):
        return AGREE % label(m.labels[int(agreed(m)) - 1])
    names = tuple(label(m.labels[int(top) - 1]) for top in tops(m) if not np.isnan(top))
    return {0: "", 2: TWO_PICKS, 3: DISAGREE}[len(names)] % names


AGREE = "All three methods put %s first."
TWO_PICKS = "k-distance puts %s first, and LOF puts %s first."
DISAGREE = (
    "The methods disagree: k-distance puts %s first, LOF puts %s first, and Isolation Forest puts %s first."
)

COMPARED_K_DISTANCE = Step(
    "compared_k_distance",
    "k-distance",
    Shape.POINT,
    Choice("groups", {"one": "{k_distance}", "many": "IFERROR({k_distance}/AVERAGE({k_distance:group}),0)"}),
    k_distances,
    needs=("lof",),
    style="distance",
    slack=lambda m: noise(m) * (not m.grouped),
)
POSITION = Step(
    "position",
    "Value x",
    Shape.POINT,
    'IF({measured_count}=1,SUM({value:row}),"")',
    lambda m: on_the_line(m, lambda x: x),
    needs=("lof",),
    style="index",
    width=10,
)
COPIES = Step(
    "copies",
    "Rows at x",
    Shape.POINT,
    "SUM(IF({position:group}={position},1,0))",
    lambda m: on_the_line(m, copies),
    needs=("position",),
    array=True,
    style="index",
    width=7,
)
_BELOW, _ABOVE = "{position:group}<{position}", '({position:group}<>"")*({position:group}>{position})'
GAP_BELOW = Step(
    "gap_below",
    "Gap below, per row",
    Shape.POINT,
    f"IF({{position}}=MIN({{position:group}}),0,({{position}}-MAX(IF({_BELOW},{{position:group}})))/{{copies}})",
    lambda m: on_the_line(m, gaps_below),
    needs=("position",),
    array=True,
    style="aside",
    width=10,
)
GAP_ABOVE = Step(
    "gap_above",
    "Gap above, per row",
    Shape.POINT,
    f"IF({{position}}=MAX({{position:group}}),0,(MIN(IF({_ABOVE},{{position:group}}))-{{position}})/{{copies}})",
    lambda m: on_the_line(m, lambda x: gaps_below(-x)),
    needs=("position",),
    array=True,
    style="aside",
    width=10,
)
PATH = Step(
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
EXACT_WORKINGS = (POSITION, COPIES, GAP_BELOW, GAP_ABOVE, PATH)

TYPICAL_PATH = Step(
    "typical_path",
    "Cuts for a typical point",
    Shape.GROUP,
    typical_path("{group_size}"),
    lambda m: isolation.typical_path(health.group_sizes(m)),
    needs=("group_size",),
    style="score",
)
STORED_ISOLATION = given("stored_isolation", "Isolation Forest, as written", Shape.POINT, "score")
ISOLATION = Step(
    "isolation",
    "Isolation Forest",
    Shape.POINT,
    'IF({measured_count}=1,2^(-{path}/{typical_path}),IF(OR({data_edited}=1,{stored_isolation}=""),"",{stored_isolation}))',
    isolation_scores,
    needs=("lof",),
    style="score",
)
ISOLATION_NOTE = Step(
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
RANKS = (K_DISTANCE_RANK, RANK, ISOLATION_RANK)


def top_pick(index: int) -> tuple[Step, Step, Step]:
    """The number, label and charted value of the point that a method ranks first."""
    top = f"{METHODS[index].key}_top"
    return (
        Step(
            top,
            f"No. first by {METHODS[index].name}",
            Shape.ONE,
            f'IFERROR(MATCH(1,{{{RANKS[index].name}:all}},0),"")',
            lambda m: tops(m)[index],
        ),
        Step(
            f"{top}_label",
            "Puts first",
            Shape.ONE,
            f"INDEX({{label:all}},{{{top}}})",
            lambda m: pick(m.labels, tops(m)[index]),
            needs=(top,),
        ),
        Step(
            f"{top}_value",
            "Value",
            Shape.ONE,
            f"INDEX({{value:all}},{{{top}}},{{across_column}})",
            lambda m: pick(pick(m.points.T, chart_column(m, 0)), tops(m)[index]),
            needs=(top,),
        ),
    )


TOP_PICKS = tuple(top_pick(index) for index in range(len(METHODS)))
AGREED = Step(
    "agreed",
    "No. first by every method",
    Shape.ONE,
    "IFERROR(MATCH(1," + "*".join(f"({{{rank.name}:all}}=1)" for rank in RANKS) + ',0),"")',
    agreed,
    array=True,
)
_AGREE = AGREE % '"&INDEX({label:all},{agreed})&"'
_PICKS = tuple(f'"&{{{method.key}_top_label}}&"' for method in METHODS)
VERDICT = Step(
    "verdict",
    "Verdict",
    Shape.ONE,
    checks.first_of(
        {'{isolation_top}=""': f'"{TWO_PICKS % _PICKS[:2]}"', '{agreed}=""': f'"{DISAGREE % _PICKS}"'},
        f'"{_AGREE}"',
    ),
    verdict,
    needs=("lof_top",),
    style="conclusion",
)


def plotted_rank(index: int, rank: Step) -> Step:
    formula = f'IF({{{rank.name}}}="",NA(),{{{rank.name}}})'
    return Step(
        f"plotted_{rank.name}",
        rank.name,
        Shape.POINT,
        formula,
        lambda m: method_ranks(m)[index],
        for_chart=True,
    )


PLOTTED_RANKS = tuple(plotted_rank(*each) for each in enumerate(RANKS))
