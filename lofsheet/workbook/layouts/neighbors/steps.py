"""The steps as they are written over lists of neighbors."""

from dataclasses import replace

import numpy as np

from lofsheet.arrays import Floats
from lofsheet.core import ties
from lofsheet.workbook.layouts.neighbors.model import NeighborsModel
from lofsheet.workbook.model import Model, pick
from lofsheet.workbook.shapes import Shape
from lofsheet.workbook.step import Step, given
from lofsheet.workbook.steps import explain, infinite, lof, ranking, records, status

STALE = "STALE: after an edit, the neighbor lists may be wrong. Undo it, or run lofsheet build on this file."


def kth_places(m: Model) -> Floats:
    """The place of the listed distance that is closest to the k-distance. Under `first` it may be only tied."""
    at = m.pairs.neighbors_of(np.arange(m.length))
    excess = lof.distances(m)(at) - m.k_distance[at.row]
    closest = np.full(m.length, np.inf)
    np.minimum.at(closest, at.row, np.abs(excess))
    within = excess <= (closest + ties.OF_DISTANCE * m.k_distance)[at.row]
    return m.has_score(np.bincount(at.row, within, m.length))


def mean_of(m: Model, name: str) -> str:
    return lof.mean_over_neighbors(name) if m.pairs.has_copies else f"AVERAGE({{{name}:row}})"


NEIGHBOR_NUMBER = Step(
    "neighbor_number",
    "Neighbors",
    Shape.PAIR,
    None,
    lambda _: lambda at: at.other + 1,
    caption="The No. of each point's neighbors, nearest first. Python chose these lists, and the formulas on "
    "the other sheets follow them. Identical rows are listed once.",
)
COPIES = lof.NEIGHBOR.written(None)
KTH_PLACE = Step(
    "kth_place", "Place of the k-th in the list", Shape.POINT, None, kth_places, style="index", width=16
)
K_DISTANCE = lof.K_DISTANCE.written("SMALL({distance:row},{kth_place})")
NEIGHBOR_COUNT = lof.NEIGHBOR_COUNT.written(
    lambda m: "SUM({neighbor:row})" if m.pairs.has_copies else "COUNT({distance:row})"
)
MEAN_REACH = lof.MEAN_REACH.written(lambda m: mean_of(m, "reach"))
LRD_LISTED = replace(lof.LRD_ACROSS, shape=Shape.PAIR, values=lambda m: lambda at: m.lrd[at.other])
NEIGHBOR_LRD = lof.NEIGHBOR_LRD.written(
    lambda m: infinite.unless_infinite("{lrd_across:row}", mean_of(m, "lrd_across"))
)

RANKED_LOF = ranking.looked_up(ranking.RANKED_LOF)
STATUS = status.STATUS.written(status.unless_edited(STALE))
_LISTED = "INDEX({neighbor_number:all},{chosen},%s)"
LINE_SLOT = explain.LINE_SLOT.written(f'IF({_LISTED % "{line_number}"}="","",{{line_number}})', "chosen")
LINE_POINT = explain.LINE_POINT.written(_LISTED % "{line_slot}", "line_slot")

RECORD_NUMBER: Step[NeighborsModel] = given(
    "record_number", "No.", Shape.POINT, lambda m: m.record_numbers, "index", 8
)
RECORD_IDS = Step[NeighborsModel](
    "record_ids", "ID", Shape.POINT, None, lambda m: pick(m.inputs.ids, m.record_numbers), style="label"
)
RECORD_GROUP = Step[NeighborsModel](
    "record_group",
    "Group",
    Shape.POINT,
    None,
    lambda m: pick(m.grouping.labels, m.record_numbers),
    style="label",
)
RECORD_VALUES = Step[NeighborsModel](
    "record_values",
    "Value",
    Shape.POINT_FEATURE,
    None,
    lambda m: pick(m.points, m.record_numbers),
    style="cell",
)
RECORDS = records.records("INDEX(%s,{record_number})", RECORD_NUMBER.values)
