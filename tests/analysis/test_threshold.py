import numpy as np
import pytest

from lofsheet import InputError
from lofsheet.analysis.threshold import choose_threshold, parse_threshold
from lofsheet.core.ranking import flagged


def threshold(scores, wanted="auto"):
    return choose_threshold(np.array(scores, dtype=float), parse_threshold(wanted))[0]


@pytest.mark.parametrize(("high", "expected"), [(1.05, 1.5), (1.3, 2.2), (50, 4), (np.inf, 4)])
def test_auto_is_the_cube_of_the_90th_percentile_within_limits(high, expected):
    assert threshold([1] * 80 + [high] * 20 + [np.nan] * 300) == expected


def test_auto_is_the_usual_one_under_50_rows():
    assert threshold([1] * 39 + [1.3] * 10) == 1.5


@pytest.mark.parametrize(("share", "count"), [("2%", 20), (" 0.5 %", 5), ("0.001%", 1), ("99.99%", 999)])
def test_a_share_flags_that_many_rows(share, count):
    scores = np.random.default_rng(0).lognormal(0, 0.1, 1000)
    assert flagged(scores, threshold(scores, share)).sum() == count


def test_rows_that_tie_across_a_share_are_not_flagged():
    assert threshold([1] * 6 + [2, 2, 2, np.inf], "20%") == 2


@pytest.mark.parametrize("wanted", [0, -1, np.nan, "0%", "100%", "two", "2%%", "inf", None])
def test_anything_else_is_refused(wanted):
    with pytest.raises(InputError, match="a share such as 2%"):
        parse_threshold(wanted)
