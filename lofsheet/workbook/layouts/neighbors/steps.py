"""The model of a workbook whose formulas follow stored lists of neighbors, and the steps as written over those."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from lofsheet.arrays import Floats, Ints
from lofsheet.core import ties
from lofsheet.workbook.layouts.full import data, explain, ranked_list
from lofsheet.workbook.layouts.full.calculation import unless_infinite
from lofsheet.workbook.layouts.full.model import FullModel
from lofsheet.workbook.model import Model, no_numbers
from lofsheet.workbook.pairs import Pairs, listed_pairs
from lofsheet.workbook.shapes import Positions, Shape
from lofsheet.workbook.step import Step, given, selected
from lofsheet.workbook.steps import inputs, lof, status

STALE = "STALE: after an edit, the neighbor lists may be wrong. Undo it, or run lofsheet build on this file."


@dataclass(frozen=True, eq=False, kw_only=True)
class NeighborsModel(FullModel):
    watches_ids = True

    records: Ints = field(default_factory=no_numbers)
    """The point that each line of Results shows."""
    saved_lists: Floats | None = None
    """The neighbors' numbers, as a saved workbook lists them."""

    @cached_property
    def pairs(self) -> Pairs:
        return listed_pairs(self.length, self.result.groups, self.saved_lists)

    @cached_property
    def added_error(self) -> float:
        """Under `first`, a list may lack the k-th neighbor, and hold one that ties with it."""
        return self.tie_error(self.scored) if self.inputs.rule == "first" else 0.0


def kth_places(m: Model) -> Floats:
    """The place of the listed distance that is closest to the k-distance. Under `first` it may be only tied."""
    at, k_distance = m.pairs.neighbors_of(np.arange(m.length)), m.result.k_distance
    excess = m.distances(at) - k_distance[at.row]
    closest = np.full(m.length, np.inf)
    np.minimum.at(closest, at.row, np.abs(excess))
    within = excess <= (closest + ties.OF_DISTANCE * k_distance)[at.row]
    return m.if_scored(np.bincount(at.row, within, m.length))


def listed_lrds(m: Model) -> Callable[[Positions], Floats]:
    lrd = m.result.lrd
    return lambda at: lrd[at.other]


def mean_of(m: Model, name: str) -> str:
    return lof.mean_over_neighbors(name) if m.pairs.has_copies else f"AVERAGE({{{name}:row}})"


NEIGHBOR_NUMBER = Step("neighbor_number", "Neighbors", Shape.PAIR, None, lambda _: lambda at: at.other + 1)
COPIES = lof.NEIGHBOR.written(None)
KTH_PLACE = Step(
    "kth_place", "Place of the k-th in the list", Shape.POINT, None, kth_places, style="index", width=16
)
K_DISTANCE = lof.K_DISTANCE.written("SMALL({distance:row},{kth_place})")
NEIGHBOR_COUNT = lof.NEIGHBOR_COUNT.written(
    lambda m: "SUM({neighbor:row})" if m.pairs.has_copies else "COUNT({distance:row})"
)
MEAN_REACH = lof.MEAN_REACH.written(lambda m: mean_of(m, "reach"))
LRD_LISTED = replace(lof.LRD_ACROSS, shape=Shape.PAIR, values=listed_lrds)
NEIGHBOR_LRD = lof.NEIGHBOR_LRD.written(
    lambda m: unless_infinite("{lrd_across:row}", mean_of(m, "lrd_across"))
)

RANKED_LOF = ranked_list.looked_up(ranked_list.LOF)
STATUS = status.STATUS.written(status.stale_if("{data_edited}+{settings_edited}>0", STALE))
_LISTED = "INDEX({neighbor_number:all},{chosen},%s)"
LINE_SLOT = explain.LINE_SLOT.written(f'IF({_LISTED % "{line_number}"}="","",{{line_number}})', "chosen")
LINE_POINT = explain.LINE_POINT.written(_LISTED % "{line_slot}", "line_slot")

RECORD_NUMBER: Step[NeighborsModel] = given(
    "record_number", "No.", Shape.POINT, lambda m: m.records + 1, "index", width=8
)
RECORD_IDS = selected("record", inputs.IDS, Shape.POINT, RECORD_NUMBER.values)
RECORD_GROUP = selected("record", inputs.GROUP, Shape.POINT, RECORD_NUMBER.values)
RECORD_VALUES = Step[NeighborsModel](
    "record_values", "Value", Shape.POINT_FEATURE, None, lambda m: m.points[m.records], style="cell"
)
RECORDS = data.record_scores("INDEX(%s,{record_number})", RECORD_NUMBER.values)
