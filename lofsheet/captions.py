"""What the steps of LOF are called and what they mean, for workbooks, homework and `explain` alike.

There are three steps, and a letter marks each part of one. p is the point being scored, and o another point.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Caption:
    number: str
    name: str
    meaning: str

    @property
    def title(self) -> str:
        return f"Step {self.number}. {self.name}"


DISTANCE = Caption(
    "1a",
    "Distances",
    "How far each point p is from each other point o. Every later step is built from these numbers.",
)
K_DISTANCE = Caption(
    "1b",
    "k-distance",
    "The distance from a point to its k-th nearest neighbor: the radius of its neighborhood. "
    "It is small in a crowd and large in empty space.",
)
NEIGHBORS = Caption("1c", "Neighbors", "A point's neighbors are other points within its k-distance.")
REACHABILITY = Caption(
    "2",
    "Reachability",
    "The distance from p to o, but never less than o's own k-distance. This stops a chance pair of "
    "very close points from looking like a dense region. It uses the neighbor's radius, so it is not symmetric.",
)
LRD = Caption(
    "3a",
    "Local reachability density",
    "The LRD is 1 divided by the mean reachability from a point to its neighbors. "
    "Short reaches mean a crowded place and a high density.",
)
LOF = Caption(
    "3b",
    "Local Outlier Factor",
    "The LOF is the neighbors' mean LRD divided by the point's own. About 1 is typical, "
    "well above 1 is sparser than its neighbors, and below 1 is a dense pocket.",
)
