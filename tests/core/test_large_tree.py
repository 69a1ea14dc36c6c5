import numpy as np
import pytest
from sklearn.neighbors import LocalOutlierFactor

from lofsheet.core.fit import fit
from lofsheet.core.search.tree import FITS_IN_CACHE


def test_a_tree_over_reordered_points_names_the_original_rows():
    points = np.random.default_rng(0).normal(size=(FITS_IN_CACHE + 100, 2))
    table, new = points[:-50], points[-50:]
    ours, theirs = fit(table, k=5), LocalOutlierFactor(5, novelty=True).fit(table)
    assert ours.scores == pytest.approx(-theirs.negative_outlier_factor_, rel=1e-5)
    assert ours.score_new(new) == pytest.approx(-theirs.score_samples(new), rel=1e-5)
