"""Time lofsheet's LOF against scikit-learn's, check the scores, and print a Markdown table.

    python benchmarks/search.py                 every row
    python benchmarks/search.py 512 manhattan   the rows whose names contain any of these words

The exit status is 1 if any scores are wrong.
"""

import argparse
import sys
from dataclasses import dataclass

import numpy as np
import search_shapes
from search_race import race


@dataclass(frozen=True)
class Case:
    shape: str
    rows: int
    columns: int
    metric: str = "euclidean"
    ks: range = range(20, 21)

    @property
    def name(self):
        words = [f"{self.shape.replace('_', ' ')} {self.rows:,} x {self.columns}"]
        if self.metric != "euclidean":
            words.append(self.metric.title())
        if self.ks != Case.ks:
            words.append(f"k = {self.ks[0]}" + (f"..{self.ks[-1]}" if len(self.ks) > 1 else ""))
        return ", ".join(words)

    @property
    def peer_is_exact(self):
        """scikit-learn treats ties and copies differently, and loses digits to huge values."""
        return self.shape in ("clustered", "unclustered", "overlapping", "flat")

    def points(self):
        return getattr(search_shapes, self.shape)(np.random.default_rng(0), self.rows, self.columns)


OTHER_METRICS = "manhattan", "chebyshev"
CASES = [
    Case("clustered", 150_000, 2),
    Case("clustered", 1_000_000, 3),
    Case("clustered", 100_000, 8),
    Case("clustered", 50_000, 16),
    Case("clustered", 30_000, 64),
    Case("clustered", 10_000, 512),
    *(Case("unclustered", 30_000, columns) for columns in (16, 32, 64)),
    Case("unclustered", 10_000, 512),
    *(Case(shape, 50_000, 16) for shape in ("overlapping", "heavy_tails", "unlike_units", "flat", "pile")),
    Case("heavy_tails", 100_000, 3),
    Case("integers", 100_000, 4),
    Case("binary", 30_000, 20),
    Case("one_hot", 10_000, 400),
    *(Case("clustered", rows, 3, ks=range(150, 151)) for rows in (5000, 50_000)),
    Case("clustered", 100_000, 2, ks=range(10, 51)),
    *(Case(shape, 20_000, 16, metric) for shape in ("clustered", "unclustered") for metric in OTHER_METRICS),
    *(Case("clustered", rows, columns) for rows in (100, 300, 1000) for columns in (2, 10, 64)),
]


def line(case, ours, peer, are_right):
    cells = [case.name, f"{ours.seconds:.3g}", f"{peer.seconds:.3g}", peer.name]
    cells += [f"{peer.seconds / ours.seconds:.1f}x" if are_right else "**wrong scores**"]
    cells += [f"{ours.memory / 1e6:.0f} / {peer.memory / 1e6:.0f}"]
    return f"| {' | '.join(cells)} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("words", nargs="*")
    words = parser.parse_args().words or [""]
    cases = [case for case in CASES if any(word.lower() in case.name.lower() for word in words)]
    if not cases:
        parser.error("No row matches. The rows are:\n" + "\n".join(case.name for case in CASES))
    print("| Data | lofsheet, s | Peer, s | Best peer | Ratio | Peak MB, ours / peer |")
    print("|---|--:|--:|---|--:|--:|")
    all_right = True
    for case in cases:
        ours, peer, are_right = race(case)
        print(line(case, ours, peer, are_right), flush=True)
        all_right &= are_right
    sys.exit(0 if all_right else 1)


if __name__ == "__main__":
    main()
