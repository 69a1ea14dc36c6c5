"""Requests that are too large, frames of other libraries, and text that a terminal would act on."""

import numpy as np
import pandas as pd
import pytest

import lofsheet


def test_too_many_neighbors_are_refused_before_the_search():
    with pytest.raises(lofsheet.InputError, match="Choose a k up to 12,500"):
        lofsheet.lof(np.arange(40_000.0), k=30_000)


class PolarsLike(dict):
    @property
    def columns(self):
        return list(self)


class ArrowLike(dict):
    @property
    def columns(self):
        return list(self.values())

    @property
    def column_names(self):
        return list(self)

    def __array__(self, *_, **__):
        return np.column_stack(self.columns)

    def to_pydict(self):
        return dict(self)


@pytest.mark.parametrize("score", [lofsheet.lof, lofsheet.analyze])
@pytest.mark.parametrize("kind", [PolarsLike, ArrowLike])
def test_new_rows_in_a_frame_of_another_library(score, kind):
    result = score(pd.DataFrame({"a": [1.5, 2, 3, 9], "b": [4.5, 1, 7, 2]}), k=2)
    expected = result.score_new([[2.5, 6], [30, 1]])
    np.testing.assert_array_equal(result.score_new(kind(b=[6, 1], a=[2.5, 30])), expected)


def test_notes_and_explanations_hold_no_escape_sequences():
    result = lofsheet.analyze(pd.DataFrame({"v\x1b[2J": [1.5, 2, 3, 9]}, index=["a\x1b[31m", "b", "c", "d"]))
    assert "\x1b" not in "".join([*result.notes, str(result.explain(0)), str(result.explain(1))])


def test_an_arrow_table_keeps_its_names():
    assert lofsheet.lof(ArrowLike(a=[1.5, 2, 3, 9]), k=2).table.measured == ("a",)
