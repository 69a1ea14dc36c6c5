"""Small inputs whose every step is known from exact arithmetic."""

import json
from pathlib import Path

import numpy as np
import pytest

from lofsheet.core.fit import fit

CASES = json.loads((Path(__file__).parents[1] / "cases" / "lof.json").read_text())


@pytest.mark.filterwarnings("ignore::lofsheet.core.fit.InfiniteScoreWarning")
@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_every_step_matches_exact_arithmetic(case):
    steps = fit(case["points"], case["k"], case["rule"], case["metric"], case["scale"]).at(case["k"])
    assert [steps.neighbors(i).tolist() for i in range(len(case["points"]))] == case["neighbors"]
    assert steps.neighbor_count.tolist() == [len(rows) for rows in case["neighbors"]]
    for name, values in {"k_distance": steps.k_distance, "lrd": steps.lrd, "lof": steps.scores}.items():
        np.testing.assert_allclose(values, np.array(case[name], dtype=float), rtol=2e-9)
