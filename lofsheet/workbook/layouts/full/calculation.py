"""The sheets of the calculation that look the same whichever pairs of points have cells.

More than k identical rows may make a density infinite, which is shown as a word.
"""

from collections.abc import Sequence
from dataclasses import replace

from lofsheet import captions
from lofsheet.workbook.layouts.full import data
from lofsheet.workbook.model import Model
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.sheet import FIRST_ROW, Sheet
from lofsheet.workbook.sheets import compose
from lofsheet.workbook.step import AnyStep, Step
from lofsheet.workbook.steps import labels, lof, ranking

DISTINCT = " Under the rule distinct, identical rows count as one."
FLOORED = " Under the scaling auto, the later steps use the floor on Preparation where that is larger."


def density(mean_reach: str, noise: str) -> str:
    return f'IF({mean_reach}<={noise},"infinite",1/{mean_reach})'


def density_ratio(theirs: str, own: str) -> str:
    return f'IF({own}="infinite",1,IF({theirs}="infinite","infinite",{theirs}/{own}))'


def unless_infinite(cells: str, mean: str, *, marks: str = "") -> str:
    """`mean`, unless one of `cells` is infinite. With `marks`, only those that have a 1 there count."""
    marked = f"--({marks}=1)," if marks else ""
    return f'IF(SUMPRODUCT({marked}--({cells}="infinite"))>0,"infinite",{mean})'


LEAST_REACH = Step(
    "least_reach",
    "The same, or the floor",
    Shape.POINT,
    'MAX({k_distance},IF({scaling}="auto",{floor},0))',
    lambda m: m.least_reach,
    needs=("k_distance",),
    style="distance",
    slack=lof.noise,
)
LRD = lof.LRD.written(density("{mean_reach}", "{noise}"), "mean_reach")
LOF = lof.LOF.written(density_ratio("{neighbor_lrd}", "{lrd}"), "lrd")


def column_sheet(
    m: Model, name: str, about: captions.Caption, *steps: AnyStep, links: Sequence[AnyStep] = ()
) -> Sheet:
    sheet = Sheet(name)
    data.point_table(sheet, m, FIRST_ROW, steps, links)
    return compose.finish(sheet, about.title, about.meaning, FIRST_ROW + data.printed_lines(m))


def k_distance_sheet(m: Model, *beside: AnyStep) -> Sheet:
    has_floor = bool(m.inputs.constants)
    about = replace(captions.K_DISTANCE, meaning=captions.K_DISTANCE.meaning + DISTINCT + FLOORED * has_floor)
    return column_sheet(m, "k-Distance", about, lof.K_DISTANCE, *[LEAST_REACH] * has_floor, *beside)


def lrd_sheet(m: Model) -> Sheet:
    return column_sheet(m, "LRD", captions.LRD, lof.NEIGHBOR_COUNT, lof.MEAN_REACH, lof.LRD)


def lof_sheet(m: Model) -> Sheet:
    steps = [lof.LRD, lof.NEIGHBOR_LRD, lof.LOF, ranking.RANK, ranking.FLAG]
    sheet = column_sheet(m, "LOF", captions.LOF, *steps, links=[lof.LRD])
    compose.highlight_outliers(sheet, ranking.FLAG, labels.LABEL, ranking.FLAG)
    return sheet
