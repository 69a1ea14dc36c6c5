"""Time lofsheet's LOF against scikit-learn's, check the scores, and print a Markdown table.

    python benchmarks/search.py                 the rows that have a target
    python benchmarks/search.py --all           those and the other shapes
    python benchmarks/search.py 1e6 manhattan   the rows whose names contain any of these words

The exit status is 1 if any scores are wrong. A missed target is shown, and is not an error.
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
    target: float | None = None
    metric: str = "euclidean"
    ks: range = range(20, 21)
    memory_share: float | None = None

    @property
    def name(self):
        rows = f"{self.rows:.0e}".replace("e+0", "e") if self.rows >= 10_000 else self.rows
        words = [f"{self.shape.replace('_', ' ')} {rows} x {self.columns}"]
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


CASES = [
    Case("clustered", 100_000, 2, 2),
    Case("clustered", 1_000_000, 3, 5, memory_share=0.5),
    Case("clustered", 100_000, 8, 4),
    Case("clustered", 50_000, 16, 5),
    Case("clustered", 30_000, 64, 5),
    Case("clustered", 10_000, 512, 2),
    *(Case("unclustered", 30_000, columns, 2.5) for columns in (16, 32, 64)),
    Case("integers", 100_000, 4, 15),
    Case("clustered", 100_000, 2, 20, ks=range(10, 51)),
    *(Case("clustered", 30_000, 16, 3, metric) for metric in ("manhattan", "chebyshev")),
    *(Case("unclustered", 20_000, 16, 1, metric) for metric in ("manhattan", "chebyshev")),
    *(Case("clustered", rows, columns, 1) for rows in (100, 300, 1000) for columns in (2, 10, 64)),
    Case("clustered", 1000, 512, 1),
    *(Case("clustered", 1000, columns, 1, "manhattan") for columns in (10, 64)),
    *(Case(shape, 50_000, 16) for shape in ("overlapping", "heavy_tails", "unlike_units", "flat", "pile")),
    *(Case(shape, 100_000, 3) for shape in ("heavy_tails", "pile")),
    Case("binary", 30_000, 20),
    Case("one_hot", 10_000, 400),
    Case("unclustered", 10_000, 512),
    Case("clustered", 100_000, 2, ks=range(200, 201)),
    Case("clustered", 50_000, 16, ks=range(200, 201)),
]


def line(case, ours, peer, are_right):
    ratio = peer.seconds / ours.seconds
    target = f"{case.target:g}x" if case.target else ""
    if case.target and ratio < case.target:
        target += ", **missed**"
    if case.memory_share:
        target += f"; {case.memory_share:.0%} of the memory"
        target += ", **missed**" if ours.memory > case.memory_share * peer.memory else ""
    cells = [case.name, f"{ours.seconds:.3g}", f"{peer.seconds:.3g}", peer.name, f"{ratio:.2f}x", target]
    cells += [f"{ours.memory / 1e6:.0f} / {peer.memory / 1e6:.0f}", "right" if are_right else "**wrong**"]
    return f"| {' | '.join(cells)} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--all", action="store_true")
    options = parser.parse_args()
    cases = [case for case in CASES if case.target or options.all]
    if options.words:
        cases = [case for case in CASES if any(word.lower() in case.name.lower() for word in options.words)]
    if not cases:
        parser.error("No row matches. The rows are:\n" + "\n".join(case.name for case in CASES))
    print("| Data | lofsheet, s | Peer, s | Best peer | Ratio | Target | Peak MB, ours / peer | Scores |")
    print("|---|--:|--:|---|--:|---|--:|---|")
    all_right = True
    for case in cases:
        ours, peer, are_right = race(case)
        print(line(case, ours, peer, are_right), flush=True)
        all_right &= are_right
    sys.exit(0 if all_right else 1)


if __name__ == "__main__":
    main()
