import io
import itertools
import subprocess
import sys

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from IPython.core.formatters import DisplayFormatter
from matplotlib.text import Text

import lofsheet
from lofsheet.plots import plot_bars, plot_curves, plot_floor, plot_points, plot_radii, plot_reach
from lofsheet.plots.panels import CELLS

pytestmark = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")

TEN = pd.DataFrame(
    {"X": [2, 3, 4, 5, 3, 4, 6, 5, 7, 100], "Y": [3, 4, 2, 5, 3, 4, 2, 3, 4, 100]}, index=list("ABCDEFGHIJ")
)
RED = mpl.colors.to_rgba("#D52B00")


def cloud(rows, columns=2):
    return np.random.default_rng(0).uniform(size=(rows, columns))


def drawn(figure):
    figure.savefig(io.BytesIO(), format="png")
    return figure


def labels(axes):
    return [text.get_text() for text in axes.texts]


def crosses(axes):
    return axes.collections[-1].get_offsets().tolist()


def titles(figure):
    return [axes.get_title("left") for axes in figure.axes]


def caption(figure):
    return " ".join(figure.get_supxlabel().split())


def test_outliers_are_crossed_and_labelled_with_their_ids():
    figure = drawn(lofsheet.lof(TEN, 2, rule="first").plot())
    whole = figure.axes[0]
    assert (whole.get_xlabel(), whole.get_ylabel()) == ("X", "Y")
    assert crosses(whole) == [[100, 100]]
    assert labels(whole) == ["J (69)"]


def test_a_number_line_has_circles_as_wide_as_the_scores():
    (axes,) = drawn(lofsheet.lof([1, 2, 3, 9], 2).plot()).axes
    circles = axes.collections[:2]
    assert np.vstack([each.get_offsets() for each in circles]).tolist() == [[2, 0], [1, 0], [3, 0], [9, 0]]
    widths = np.sqrt(np.concatenate([each.get_sizes() for each in circles]))
    assert widths / widths[0] == pytest.approx(np.array([4 / 3, 0.875, 0.875, 91 / 24]) / (4 / 3))
    assert not len(axes.get_yticks())
    assert labels(axes) == ["Row 3 (3.79)"]


def test_a_squashed_cluster_gets_a_close_up_of_all_its_points():
    close = lofsheet.lof(TEN, 2).plot().axes[1]
    assert len(close.collections[0].get_offsets()) == 9
    assert 0 < close.get_xlim()[0] < 2 < 7 < close.get_xlim()[1] < 10
    assert len(lofsheet.lof(TEN[:9], 2).plot().axes) == 1


def test_of_many_columns_the_telling_two_are_shown_and_it_says_so():
    points = cloud(80, 6)
    points[0, [2, 5]] = 3
    figure = lofsheet.lof(points).plot()
    assert (figure.axes[0].get_xlabel(), figure.axes[0].get_ylabel()) == ("x3", "x6")
    assert "Of 6 columns" in caption(figure)


def test_groups_get_panels_with_the_highest_first_and_what_is_left_out_is_counted():
    frame = pd.DataFrame({"kind": np.repeat(list("abcdefgh"), 12), "cost": np.tile(np.arange(12) * 1.5, 8)})
    frame.loc[95, "cost"] = 50
    frame.loc[0, "cost"] = np.nan
    figure = drawn(lofsheet.analyze(frame, group_by="kind").plot())
    assert len(figure.axes) == 6
    assert titles(figure)[0] == "kind: h"
    assert crosses(figure.axes[0]) == [[50, 0]]
    assert "Of 8 groups" in caption(figure)
    assert "not drawn: 1 row" in caption(figure)


def test_infinite_scores_get_circles_of_finite_size():
    with pytest.warns(lofsheet.InfiniteScoreWarning):
        result = lofsheet.lof([1, 1, 1, 2, 9], 2, rule="ties")
    axes = drawn(result.plot()).axes[0]
    assert "Row 3 (infinite)" in labels(axes)
    assert np.isfinite(axes.collections[1].get_sizes()).all()


def test_labels_are_capped_and_neither_collide_nor_leave_the_axes():
    result = lofsheet.lof(np.vstack([cloud(200), 1.5 + cloud(18) / 20]), 30)
    figure = drawn(result.plot())
    (axes,) = figure.axes
    boxes = [Text.get_window_extent(text) for text in axes.texts]
    assert len(crosses(axes)) == 18
    assert 6 <= len(boxes) <= 12
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
    assert all(axes.bbox.contains(*box.min) and axes.bbox.contains(*box.max) for box in boxes)
    assert "Only the highest" in caption(figure)


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("$x$", "$x$"),
        (r"$\nonsense{$", r"$\nonsense{$"),
        ("two\nlines\x01", "two lines"),
        ("Ünï Ωж", "Ünï Ωж"),
        ("a" * 500 + "-17", "a" * 11 + "…" + "a" * 7 + "-17"),
        ("", "row 4"),
    ],
)
def test_users_text_stays_text(name, shown):
    series = pd.Series([1, 2, 3, 9], index=["a", "b", "c", name], name=name)
    axes = drawn(lofsheet.lof(series, 2).plot()).axes[0]
    assert labels(axes) == [f"{shown} (3.79)"]
    assert not axes.texts[0].get_parse_math()


@pytest.mark.parametrize("name", ["東京", "🫠", "กรุงเทพ"])
def test_other_scripts_are_drawn_or_replaced_without_warnings(name, caplog):
    series = pd.Series([1, 2, 3, 9], index=["a", "b", "c", name], name=name)
    axes = drawn(lofsheet.lof(series, 2).plot()).axes[0]
    assert labels(axes) in ([f"{name} (3.79)"], ["row 4 (3.79)"])
    assert not [record for record in caplog.records if "findfont" in record.getMessage()]


@pytest.mark.parametrize(
    "points",
    [cloud(30) * 1e-12, cloud(30) * 1e100, cloud(30) + 1e12, cloud(30) * [1, 0], cloud(30) * [1, 0] - 5],
    ids=["tiny", "huge", "offset", "zeros", "constant"],
)
def test_every_point_is_inside_the_axes(points):
    axes = drawn(lofsheet.lof(points).plot()).axes[0]
    assert axes.viewLim.count_contains(points) == len(points)


def test_everything_can_be_flagged():
    assert len(crosses(drawn(lofsheet.lof(cloud(20), threshold=0.1).plot()).axes[0])) == 20


def test_a_crowd_is_thinned_but_keeps_its_outlier():
    points = cloud(60_000)
    points[7] = 1.2
    axes = lofsheet.lof(points).plot().axes[0]
    assert 5_000 < len(axes.collections[0].get_offsets()) <= CELLS**2
    assert crosses(axes)[0] == [1.2, 1.2]


def test_jupyter_gets_a_picture():
    formats, _ = DisplayFormatter().format(lofsheet.lof([1, 2, 3, 9], 2).plot())
    assert set(formats) == {"text/plain", "image/png"}


def test_drawing_leaves_pyplot_and_the_settings_alone():
    code = """
import io, sys, matplotlib, lofsheet
before = dict(dict.items(matplotlib.rcParams))
lofsheet.lof([1, 2, 3, 9], 2).plot().savefig(io.BytesIO(), format="svg")
assert "matplotlib.pyplot" not in sys.modules
assert dict(dict.items(matplotlib.rcParams)) == before
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_radii_are_whole_circles_of_the_k_distance():
    figure = drawn(plot_radii("", lofsheet.lof(TEN, 2), [4, 3], among=range(9)))
    assert [(*axes.patches[0].center, axes.patches[0].radius) for axes in figure.axes] == [
        (3, 3, 1),
        (5, 5, 2),
    ]
    assert all(axes.get_ylim()[1] > 7 for axes in figure.axes)


def test_on_a_number_line_a_radius_is_a_band():
    (axes,) = drawn(plot_radii("", lofsheet.lof([1, 2, 3, 9], 2), [3])).axes
    assert (axes.patches[0].get_x(), axes.patches[0].get_width()) == (2, 14)
    assert axes.collections[1].get_offsets().tolist() == [[2, 0], [3, 0]]


@pytest.mark.parametrize("options", [{"metric": "manhattan"}, {"scale": "z-score"}])
def test_a_radius_that_is_no_circle_is_refused(options):
    with pytest.raises(lofsheet.InputError, match="circle"):
        plot_radii("", lofsheet.lof(TEN, 2, **options), [0])


def test_the_floor_pushes_a_point_out_to_its_neighbors_circle_and_leaves_one_outside_alone():
    figure = drawn(plot_floor("", lofsheet.lof(TEN, 2), [(5, 3), (8, 3)], among=range(9)))
    inside, outside = ([line.get_xydata().tolist() for line in axes.lines] for axes in figure.axes)
    np.testing.assert_allclose(inside, [[[5, 5], [4, 4]], [[4, 4], [5 - 2**0.5] * 2]])
    assert outside == [[[5, 5], [7, 4]]]
    assert titles(figure) == ["From F to D: max(1.41, 2) = 2", "From I to D: max(2.24, 2) = 2.24"]
    assert labels(figure.axes[0]) == ["F", "D"]


def test_the_floor_is_drawn_only_in_two_columns():
    with pytest.raises(lofsheet.InputError, match="plot_reach"):
        plot_floor("", lofsheet.lof([1, 2, 3, 9], 2), [(1, 0)])


def test_reach_bars_show_the_distance_inside_the_reachability():
    (axes,) = drawn(plot_reach("", lofsheet.lof([1, 2, 3, 9], 2), [1])).axes
    assert [bar.get_width() for bar in axes.patches] == [2, 2, 1, 1]
    assert [tick.get_text() for tick in axes.get_yticklabels()] == ["to 1", "to 3"]


@pytest.mark.parametrize(("threshold", "red"), [(None, [False, False, True]), (1.5, [False, True, True])])
def test_bars_are_red_at_the_top_or_above_the_threshold(threshold, red):
    figure = drawn(plot_bars("", "abc", {"low": [1, 2, 3], "high": [1, 2, 30]}, threshold))
    assert [bar.get_facecolor() == RED for bar in figure.axes[0].patches] == red
    assert figure.axes[1].get_ylim()[1] > 30


@pytest.mark.parametrize("crossed", [[1], np.array([False, True, False])])
def test_points_are_crossed_by_position_or_by_mask(crossed):
    (axes,) = drawn(plot_points("", {"": ([[0, 0], [1, 2], [3, 1]], crossed)}, {2: "last"})).axes
    assert axes.collections[1].get_offsets().tolist() == [[1, 2]]
    assert labels(axes) == ["last"]


def test_curves_are_named_in_the_key():
    figure = drawn(plot_curves("", [1, 2], {"a": [3, 4], "b": [5, 6]}, ("k", "LOF"), threshold=1.5))
    assert [text.get_text() for text in figure.legends[0].texts] == ["a", "b", "Threshold 1.5"]
    assert list(figure.axes[0].lines[1].get_ydata()) == [5, 6]
