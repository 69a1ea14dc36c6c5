"""Reproduce the ROC AUCs that PyOD's benchmark table gives for LOF on four ODDS data sets.

    python benchmarks/published_auc.py FOLDER

FOLDER holds glass.csv, ionosphere.csv, vowels.csv and wbc.csv: a header, the columns, and last a label that
is 1 for an outlier. The data and labels are from the ODDS library (Shebuti Rayana, Stony Brook University).
"""

import argparse
import sys
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from lofsheet.estimator import LocalOutlierFactor

PUBLISHED = {"glass": 0.8644, "ionosphere": 0.8753, "vowels": 0.9410, "wbc": 0.9349}
ALLOWED_GAP = 0.0005


def mean_auc(path, rule):
    """PyOD's protocol: ten seeded 60/40 splits, z-scores from the first part, and the second as new rows."""
    table = np.loadtxt(path, delimiter=",", skiprows=1)
    aucs = []
    for seed in range(10):
        train, test = train_test_split(table, test_size=0.4, random_state=seed)
        model = make_pipeline(StandardScaler(), LocalOutlierFactor(20, novelty=True, rule=rule))
        aucs.append(roc_auc_score(test[:, -1], -model.fit(train[:, :-1]).score_samples(test[:, :-1])))
    return np.mean(aucs)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    print("| Data | Published | Rule `first` | Rule `distinct` |\n|---|--:|--:|--:|")
    gaps = []
    for name, published in PUBLISHED.items():
        first, distinct = (mean_auc(folder / f"{name}.csv", rule) for rule in ("first", "distinct"))
        print(f"| {name} | {published:.4f} | {first:.4f} | {distinct:.4f} |")
        gaps.append(abs(first - published))
    if max(gaps) > ALLOWED_GAP:
        sys.exit(f"Under the rule `first`, an AUC is more than {ALLOWED_GAP} from the published one.")


if __name__ == "__main__":
    main()
