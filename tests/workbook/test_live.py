"""Each kind of input is edited in a saved workbook, and recalculation must give NumPy's answer."""

import numpy as np
import pytest

import lofsheet
from lofsheet.workbook.examples import write_example
from tests.spreadsheets import Editor, Shown, as_cells
from tests.workbook.conftest import POINTS
from tests.workbook.random_workbooks import run

MORE = np.vstack([POINTS, [[1, 8], [9, 9], [3, 3]]])
WIDER = np.column_stack([POINTS, [5, 1, 4, 40, 2, 6, 3, 7, 1, 2]])


def assert_shows(path, engine, points, **settings):
    expected, shown = lofsheet.lof(points, **{"k": 3, **settings}), Shown(path, engine)
    assert shown["status"] == "OK"
    assert shown.errors() == []
    assert shown.scores[~np.isnan(shown.scores)] == pytest.approx(expected.scores, rel=1e-9)
    assert shown.filled("all_ranked_lof") == pytest.approx(np.sort(expected.scores)[::-1], rel=1e-9)
    flagged = np.asarray(points, dtype=float).reshape(len(points), -1)[expected.outliers, 0]
    assert sorted(shown.filled("all_outlier_x")) == pytest.approx(sorted(flagged))
    assert lofsheet.verify(path).ok


def test_a_changed_number(book, engine):
    changed = POINTS.copy()
    changed[2, 1] = -20
    assert_shows(Editor(book()).put(2, 1, -20).save(), engine, changed)


def test_more_rows(book):
    assert_shows(Editor(book()).paste(MORE).save(), "ironcalc", MORE)


def test_fewer_rows_with_an_empty_one_between(book):
    editor = Editor(book()).paste([[None, None]] * 3, top=7).paste([[None, None]], top=1)
    assert_shows(editor.save(), "ironcalc", POINTS[[0, 2, 3, 4, 5, 6]])


def test_a_spare_column(book):
    assert_shows(Editor(book()).paste(WIDER[:, 2:], left=3).save(), "ironcalc", WIDER)


def test_a_cleared_column(book):
    assert_shows(Editor(book()).paste([[None]] * 10).save(), "ironcalc", POINTS[:, 1])


@pytest.mark.parametrize(
    "settings",
    [{"k": 1}, {"k": 9}, {"metric": "manhattan"}, {"metric": "chebyshev"}, {"scale": "z-score"}, {"scale": "min-max"},
     {"rule": "ties"}, {"rule": "first"}, {"threshold": 1.05}],
    ids=str,
)  # fmt: skip
def test_a_setting(book, settings):
    assert_shows(Editor(book()).set(**as_cells(settings)).save(), "ironcalc", POINTS, **settings)


def test_the_blank_template_takes_pasted_data(tmp_path):
    write_example("blank", path := tmp_path / "blank.xlsx")
    assert "nothing to score" in Shown(path)["status"]
    assert_shows(Editor(path).paste(WIDER).save(), "ironcalc", WIDER, scale="z-score")


def test_rounding_noise_in_a_typed_formula_is_a_repeat(book, engine):
    path = Editor(book()).paste([["=0.1+0.2", 1], [0.3, 1]], top=10).save()
    assert_shows(path, engine, np.vstack([POINTS, [[0.3, 1], [0.3, 1]]]))


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda editor: editor.put(2, 1, None), "C7 on Data is empty"),
        (lambda editor: editor.put(0, 2, 5), "D6 on Data is empty"),
        (lambda editor: editor.put(3, 0, "five"), "B8 on Data is not a usable number"),
        (lambda editor: editor.put(3, 0, "5"), "B8 on Data is not a usable number"),
        (lambda editor: editor.put(12, 3, "=1/0"), "E17 on Data is not a usable number"),
        (lambda editor: editor.put(3, 0, 1e200), "B8 on Data is not a usable number"),
        (lambda editor: editor.paste([[1, 2]], top=20), "do not fit"),
        (lambda editor: editor.paste([[1, 1]] * 10), "at least two different rows"),
        (lambda editor: editor.set(k_neighbors=10), "from 1 to 9"),
        (lambda editor: editor.set(k_neighbors=0), "from 1 to 9"),
        (lambda editor: editor.set(k_neighbors=2.5), "from 1 to 9"),
        (lambda editor: editor.set(k_neighbors="two"), "from 1 to 9"),
        (lambda editor: editor.set(k_neighbors=None), "from 1 to 9"),
        (lambda editor: editor.set(metric="cosine"), "Metric must be one of"),
        (lambda editor: editor.set(threshold="high"), "threshold must be a number"),
    ],
)
def test_bad_input_gives_a_message_and_no_scores(book, edit, message):
    assert_refused(edit(Editor(book())).save(), "ironcalc", message)


def test_libreoffice_refuses_bad_input_too(book, libreoffice):
    assert_refused(Editor(book()).put(3, 0, "5").save(), "libreoffice", "B8 on Data is not a usable number")


def assert_refused(path, engine, message):
    shown = Shown(path, engine)
    assert message in shown["status"]
    assert shown.filled("lof_scores") == shown.filled("all_ranked_lof") == shown.filled("all_outlier_x") == []
    assert shown.errors() == []
    with pytest.raises(lofsheet.InputError, match=message):
        lofsheet.verify(path)


def test_infinite_scores_show_as_text(tmp_path, engine):
    path = lofsheet.lof([20, 20, 20, 21, 23, 26, 90], k=2).to_excel(tmp_path / "a.xlsx")
    shown = Shown(Editor(path).set(rule="ties").save(), engine)
    assert shown.filled("lof_scores") == pytest.approx([1, 1, 1, "infinite", "infinite", 2.625, 18.421875])
    assert shown.errors() == []
    assert lofsheet.verify(path).ok


@pytest.mark.parametrize("kind", ["matrix", "neighbors"])
@pytest.mark.parametrize("pick", ["No. 4: D", "d"])
def test_explain_follows_the_pick(book, kind, pick):
    shown, result = Shown(Editor(book(kind)).set(pick=pick).save(), "ironcalc"), lofsheet.lof(POINTS, k=3)
    assert shown["showing"] == "The calculation for D"
    assert sorted(shown.filled("all_line_point")) == (result.neighbors(3) + 1).tolist()
    assert shown.filled("all_line_distance") == pytest.approx(sorted(result.distances(3)))
    assert sorted(shown.filled("all_line_reach")) == pytest.approx(sorted(result.reachability(3)))
    assert shown["chosen_lof"] == pytest.approx(result.scores[3])


def test_a_stored_reason_is_withdrawn_after_an_edit(book):
    assert Shown(book(), "ironcalc")["all_ranked_reason"].startswith(
        "x is 30, about 5 times what similar rows"
    )
    edited = Shown(Editor(book()).put(9, 0, 40).save(), "ironcalc")
    assert edited.filled("all_ranked_reason") == ["Inputs have changed: pick this point on Explain."]


@pytest.mark.parametrize("seed", [*range(12), 742])  # the last lists a tie in place of the k-th neighbor
def test_random_workbooks_with_random_edits(seed, tmp_path):
    assert run([seed], tmp_path, with_libreoffice=False) == {}
