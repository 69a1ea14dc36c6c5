"""What an exercise says: one page, or sheet, for each step of the lesson."""

from dataclasses import dataclass

from lofsheet.classroom.tasks import TASKS, Task
from lofsheet.workbook.step import Step
from lofsheet.workbook.steps import lesson


@dataclass(frozen=True)
class Page:
    sheet: str
    title: str
    steps: tuple[Step, ...]
    instruction: str
    """It may name the {k} and the {metric}. Its examples use numbers of their own."""
    hint: str
    strip: Step | None = None
    """An earlier step laid along the top, where the formulas can reach the other point's value."""

    @property
    def tasks(self) -> list[Task]:
        return [task for task in TASKS if task.step in self.steps]


METRIC_WORDS = {
    "euclidean": "the Euclidean distance: square the difference in each column, add them, and take the square root",
    "manhattan": "the Manhattan distance: add up the differences in each column, ignoring their signs",
    "chebyshev": "the Chebyshev distance: the largest of the differences in each column, ignoring their signs",
}
METRIC_FORMULAS = {
    "euclidean": "SUMXMY2 adds up the squared differences.",
    "manhattan": "Squaring a difference and taking the root (^0.5) drops its sign, as ABS does. SUMPRODUCT adds "
    "up the results.",
    "chebyshev": "LARGE picks the largest squared difference, and SQRT undoes the squaring, which dropped the "
    "sign. SUMPRODUCT only makes the formula look at every column.",
}
INTRODUCTION = (
    "Which of these points is the outlier? Work out each point's Local Outlier Factor (LOF) in six steps, one on "
    "each of the following sheets."
)
RULES = (
    "On each sheet the blue row is worked for you. Fill in the yellow cells, with formulas like those or with "
    "numbers to three decimals. The data is yours alone, so leave this sheet as it is."
)
HANDING_IN = "When you have finished, save this file and hand it in."
SELF_CHECK = "Each cell is checked as you fill it: ✓ is right, ✗ is wrong, and ? waits for an earlier step."

PAGES = (
    Page(
        "Distances",
        "Step 1. Distances",
        (lesson.DISTANCE,),
        "Find the distance between every two points on the Data sheet. Use {metric}.",
        "A point is 0 from itself, and the table mirrors across that diagonal. Work out one half and copy it "
        "to the other: the next step reads whole rows.",
    ),
    Page(
        "k-Distance",
        "Step 2. k-distance",
        (lesson.K_DISTANCE,),
        "With k = {k}, find in each point's row of Distances how far its k-th nearest other point is.",
        "A point is not its own neighbor. Its 0 is the smallest number in the row, so go one place further.",
    ),
    Page(
        "Neighbors",
        "Step 3. Neighbors",
        (lesson.NEIGHBOR,),
        "Put 1 where o is another point and its distance from p is no more than p's k-distance. Put 0 elsewhere.",
        "The diagonal is all 0. Each row has {k} ones, or more if points tie at the k-distance.",
    ),
    Page(
        "Reachability",
        "Step 4. Reachability",
        (lesson.REACH,),
        "Take the larger of the distance from p to o and the k-distance of o. For example, a distance of 1.5 "
        "to a point whose k-distance is 2.5 gives 2.5.",
        "Use the k-distance at the top of the column, which is o's, and never p's own.",
        lesson.K_DISTANCE_ACROSS,
    ),
    Page(
        "LRD",
        "Step 5. Local reachability density",
        (lesson.MEAN_REACH, lesson.LRD),
        "Average each point's row of Reachability over its neighbors only, then divide 1 by that mean. For "
        "example, 1.5 and 3.5 have a mean of 2.5, which gives an LRD of 0.4.",
        "Leave out the cells that have a 0 on Neighbors. The lonelier the point, the smaller its LRD must be.",
    ),
    Page(
        "LOF",
        "Step 6. Local Outlier Factor",
        (lesson.NEIGHBOR_LRD, lesson.LOF),
        "Average the LRDs of each point's neighbors, then divide that mean by the point's own LRD. For example, "
        "a mean of 0.6 over an LRD of 0.4 gives an LOF of 1.5.",
        "The neighbors go on top, so the outlier gets the largest number.",
        lesson.LRD_ACROSS,
    ),
)
