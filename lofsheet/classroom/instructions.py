"""What an exercise says: one page, or sheet, for each part of the lesson."""

from dataclasses import dataclass

from lofsheet import captions
from lofsheet.classroom.rubric import FINAL_SCORES, Rubric
from lofsheet.workbook.step import Step
from lofsheet.workbook.steps import lof


@dataclass(frozen=True)
class StepPage:
    sheet: str
    caption: captions.Caption
    steps: tuple[Step, ...]
    instruction: str
    """It may name the {k}, the {metric} and the {allowance}."""
    hint: str
    strip: Step | None = None
    """An earlier step laid along the top, where the formulas can reach the other point's value."""


INTRODUCTION = (
    "Which of these points is the outlier? Work out each point's Local Outlier Factor (LOF) in three steps, on "
    "the six sheets that follow. The last sheet says how your work is marked."
)
RULES = (
    "On each sheet the blue row is worked for you. Fill in the yellow cells, with formulas or with numbers to "
    "three decimals. The data is yours alone, so leave this sheet as it is."
)
HANDING_IN = "When you have finished, save this file and hand it in."
SELF_CHECK = (
    "Each step's cells are checked as you fill them: ✓ is right, ✗ is wrong, and ? waits for an earlier step."
)
QUESTIONS = "Answer from your own data: with a point's letter, or with a number to three decimals."
ROOM_TO_WORK = (
    "For the last three, go through the steps again for that point and its new neighbors only. Work below this "
    "line or on paper, and leave k and your answers on the other sheets as they are."
)


def marking_rules(rubric: Rubric) -> list[str]:
    """The rubric's small print."""
    rules = [
        "A step's marks are shared equally by the points after A, and a point's whole row must be right.",
        "You may leave out the diagonals, one half of Distances, the zeros on Neighbors, and the reachabilities "
        "to points that are not neighbors. A formula sees only the cells that you fill in.",
        "Rounding to three decimals costs nothing, in any step.",
        "A step done rightly from your own earlier wrong number keeps its marks. The same numbers repeated down "
        "the rows earn nothing.",
    ]
    if rubric.untraced_share < 1:
        rules.append(
            "If most of a step's numbers cannot be traced to your data, the steps that follow from them keep only "
            f"{rubric.untraced_share:.0%} of their marks."
        )
    if FINAL_SCORES in rubric.marks:
        rules.append(
            "The marks for Final scores go only to LOFs that are truly right, so check your early steps. "
            "Fewer decimals than three can put an LOF too far out."
        )
    return rules


PAGES = (
    StepPage(
        "Distances",
        captions.DISTANCE,
        (lof.DISTANCE,),
        "Find the distance between every two points on the Data sheet. Use {metric}.",
        "A point is 0 from itself, and the table mirrors across that diagonal. Work out one half and copy it "
        "to the other: the next step reads whole rows.",
    ),
    StepPage(
        "k-Distance",
        captions.K_DISTANCE,
        (lof.K_DISTANCE,),
        "With k = {k}, find in each point's row of Distances how far its k-th nearest other point is.",
        "A point is not its own neighbor. Its 0 is the smallest number in the row, so go one place further.",
    ),
    StepPage(
        "Neighbors",
        captions.NEIGHBORS,
        (lof.NEIGHBOR,),
        "Put 1 where o is another point and its distance from p is no more than p's k-distance. Put 0 "
        "elsewhere. A rounded k-distance can fall just short of the distance that it came from, so if you write a "
        "formula, add the allowance of {allowance} to the k-distance.",
        "The diagonal is all 0. Each row has {k} ones, or more if points tie at the k-distance.",
    ),
    StepPage(
        "Reachability",
        captions.REACHABILITY,
        (lof.REACH, lof.MEAN_REACH),
        "Take the larger of the distance from p to o and the k-distance of o. Then average each row over the "
        "point's neighbors only.",
        "Use the k-distance at the top of the column, which is o's, and never p's own. Leave out of the mean "
        "the cells that have a 0 on Neighbors.",
        lof.K_DISTANCE_ACROSS,
    ),
    StepPage(
        "LRD",
        captions.LRD,
        (lof.LRD,),
        "Divide 1 by each point's mean reachability. LRDs are small, so keep at least three decimals.",
        "The lonelier the point, the smaller its LRD must be.",
    ),
    StepPage(
        "LOF",
        captions.LOF,
        (lof.NEIGHBOR_LRD, lof.LOF),
        "Average the LRDs of each point's neighbors, then divide that mean by the point's own LRD.",
        "The neighbors go on top, so the outlier gets the largest number.",
        lof.LRD_ACROSS,
    ),
)
