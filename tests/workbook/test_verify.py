import datetime as dt
import os
import re
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from openpyxl.workbook.defined_name import DefinedName

import lofsheet
from lofsheet.core.fit import Steps
from lofsheet.verification import engines
from lofsheet.verification.engines import resave_with_libreoffice
from lofsheet.workbook import layout
from lofsheet.workbook.build import plan_workbook
from lofsheet.workbook.examples import write_example
from lofsheet.workbook.layouts import matrix
from lofsheet.workbook.versions import FORMAT_VERSION
from tests.spreadsheets import Editor, Shown, poison, rewrite_sheets
from tests.workbook.conftest import CLAIMS, KINDS, POINTS


def test_both_engines_really_recalculate(book, engine):
    path = poison(book())
    assert set(Shown(path).filled("lof_scores")) == {777}
    outcome = lofsheet.verify(path, engine)
    assert outcome.ok
    assert outcome.values["lof"] == pytest.approx(lofsheet.lof(POINTS, k=3).scores, rel=1e-12)
    assert outcome.outdated > 500
    assert "the file stores other values" in outcome.message


@pytest.mark.parametrize("kind", KINDS)
def test_true_stored_values_and_missing_ones_go_unremarked(book, kind):
    for path in (book(kind), Editor(book(kind)).save()):
        outcome = lofsheet.verify(path)
        assert (outcome.ok, outcome.outdated) == (True, 0)
        assert "stores" not in outcome.message


def test_an_input_changed_under_the_stored_values_is_told(tmp_path):
    write_example("four-points", path := tmp_path / "a.xlsx")
    rewrite_sheets(path, lambda xml: re.sub(r'(<c r="B10" s="\d+">)<v>9</v>', r"\1<v>20</v>", xml))
    outcome = lofsheet.verify(path)
    assert outcome.values["lof"][3] == pytest.approx(10.2083, abs=1e-4)
    assert "Data!C10 (3.7916" in outcome.message


@pytest.mark.parametrize("kind", ["matrix", "neighbors", "values"])
def test_the_layout_is_read_from_its_cell(book, kind):
    editor = Editor(book(kind))
    editor.book.custom_doc_props.props.clear()
    assert f"the {kind} workbook" in lofsheet.verify(editor.save()).message
    with pytest.raises(lofsheet.InputError, match="should name the layout"):
        lofsheet.verify(editor.set(layout="grid").save())


def test_deleted_inputs_are_named(book):
    editor = Editor(book())
    del editor.book.defined_names["all_ids"]
    assert "the cells named all_ids were deleted" in lofsheet.verify(editor.save()).message


def test_a_fault_of_our_own_is_not_taken_for_deleted_cells(book, monkeypatch):
    monkeypatch.delitem(matrix.CATALOG, "radius")
    with pytest.raises(KeyError, match="radius"):
        lofsheet.verify(book())


@pytest.mark.parametrize(
    ("kind", "name", "formula", "step", "cell"),
    [
        ("matrix", "all_distance", "=2.24", "Distance", "Distances!C8"),
        ("matrix", "all_k_distance", "=Distances!D9+0.000001", "k-distance", "'k-Distance'!C7"),
        ("matrix", "all_neighbor", "=1", "Neighbors", "Neighbors!C8"),
        ("matrix", "all_reach", "=1/0", "Reachability", "Reachability!C9"),
        ("matrix", "all_lrd", None, "LRD", "LRD!E7"),
        ("matrix", "lof_scores", "=C7/D7", "LOF", "LOF!E7"),
        ("matrix", "all_ranked_label", "Z", "Point", "Summary!B15"),
        ("neighbors", "all_reach", "=9", "Reachability", "Reachability!C7"),
        ("values", "lof_scores", 9, "LOF", "Data!D7"),
    ],
)
def test_a_broken_formula_is_named(book, kind, name, formula, step, cell):
    outcome = lofsheet.verify(Editor(book(kind)).put(2, 0, formula, name).save())
    assert not outcome
    assert outcome.mismatch.cell == cell
    assert step in outcome.mismatch.step or name == "all_ranked_label"
    assert cell in outcome.message


def test_libreoffice_names_a_broken_formula(book, libreoffice):
    outcome = lofsheet.verify(Editor(book()).put(2, 0, "=1/0", "all_reach").save(), "libreoffice")
    assert outcome.mismatch.cell == "Reachability!C9"


def test_workbooks_saved_by_libreoffice_pass(originals, tmp_path, libreoffice):
    for path in resave_with_libreoffice([originals[kind] for kind in KINDS], tmp_path):
        outcome = lofsheet.verify(path)
        assert outcome.ok, outcome.message


def test_all_digits_survive_libreoffice(tmp_path, libreoffice):
    points = 1e7 + np.random.default_rng(0).random((8, 1))
    assert lofsheet.verify(lofsheet.lof(points).to_excel(tmp_path / "a.xlsx"), "libreoffice").ok


def test_stale_lists_fail_with_the_cause(book):
    outcome = lofsheet.verify(Editor(book("neighbors")).put(0, 0, 29).save())
    assert not outcome.ok
    assert "An input was edited" in outcome.message


def test_scores_shown_for_bad_input_fail(book):
    outcome = lofsheet.verify(Editor(book()).put(0, 0, "text").set(status="OK").save())
    assert outcome.mismatch.cell == "Summary!C3"


@pytest.mark.parametrize("sheet", ["Summary", "Data", "Distances", "LOF", "Workings"])
def test_a_deleted_sheet_never_passes(book, sheet):
    editor = Editor(book())
    del editor.book[sheet]
    try:
        assert not lofsheet.verify(editor.save()).ok
    except lofsheet.InputError as error:
        assert "deleted" in str(error) or "cannot open" in str(error)  # noqa: PT017


def test_numbers_too_small_for_ironcalc_point_to_libreoffice(tmp_path):
    path = lofsheet.lof(np.array([1, 2, 3, 9]) * 1e-19).to_excel(tmp_path / "a.xlsx")
    with pytest.raises(lofsheet.InputError, match="--engine libreoffice"):
        lofsheet.verify(path)


def test_a_foreign_workbook_is_refused(tmp_path):
    openpyxl.Workbook().save(tmp_path / "a.xlsx")
    with pytest.raises(lofsheet.InputError, match="not a workbook from lofsheet"):
        lofsheet.verify(tmp_path / "a.xlsx")


def test_a_later_format_is_refused(book):
    editor = Editor(book())
    editor.book.custom_doc_props["lofsheet format"].value = FORMAT_VERSION + 1
    with pytest.raises(lofsheet.InputError, match="Upgrade"):
        lofsheet.verify(editor.save())


@pytest.mark.parametrize("folder", ["LibreOffice/program", "Applications/LibreOffice.app/Contents/MacOS"])
def test_libreoffice_is_found_where_its_installers_put_it(tmp_path, monkeypatch, folder):
    program = tmp_path / folder / ("soffice.exe" if os.name == "nt" else "soffice")
    program.parent.mkdir(parents=True)
    program.touch(0o755)
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("PROGRAMFILES", str(tmp_path))
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    assert Path(engines.find_libreoffice()).stem == "soffice"


def test_missing_libreoffice_names_the_remedy(book, monkeypatch):
    monkeypatch.setattr(engines, "find_libreoffice", lambda: None)
    with pytest.raises(lofsheet.InputError, match="--engine ironcalc"):
        lofsheet.verify(book(), "libreoffice")


@pytest.mark.skipif("LOFSHEET_PUBLIC_DATA" not in os.environ, reason="LOFSHEET_PUBLIC_DATA is not set")
def test_the_glass_benchmark(tmp_path, engine):
    source = Path(os.environ["LOFSHEET_PUBLIC_DATA"], "benchmarks", "glass.csv")
    assert lofsheet.verify(lofsheet.analyze(source, exclude="label").to_excel(tmp_path / "a.xlsx"), engine).ok


@pytest.mark.parametrize(
    ("name", "row", "value"), [("all_k_distance", 4, 2**0.5), ("all_distance", 15, None)]
)
def test_a_formula_typed_over_with_its_right_value_fails(book, name, row, value):
    outcome = lofsheet.verify(Editor(book()).put(row, 0, value, name).save())
    assert outcome.mismatch.found == "has lost its formula"


@pytest.mark.parametrize(
    ("kind", "edit", "message"),
    [
        (
            "values",
            lambda editor: editor.put(0, 0, "Z", "all_finding_watched_1"),
            "is 'Z', and should be 'J'",
        ),
        ("values", lambda editor: editor.put(0, 0, 2, "all_neighbor_k_distance"), "Evidence!E"),
        ("values", lambda editor: editor.put(0, 0, "=1", "all_neighbor_reach"), "Evidence!F"),
        ("grouped-values", lambda editor: editor.put(0, 0, "hotel", "all_watched_2"), "Data!B5 is no longer"),
        ("neighbors", lambda editor: editor.put(0, 0, 9, "all_record_values"), "Results!C5 is 9"),
        ("values", lambda editor: editor.put(9, 0, 3), "An input was edited"),
        ("values", lambda editor: editor.put(9, 0, "text"), "An input was edited"),
        ("neighbors", lambda editor: editor.put(9, 0, None), "An input was edited"),
        ("neighbors", lambda editor: editor.put(0, 0, 999, "all_record_number"), "names each row once"),
        ("neighbors", lambda editor: editor.put(0, 0, 9, "all_neighbor_number"), "Neighbors!C5 is 9"),
        ("grouped-matrix", lambda editor: editor.put(0, 0, 1, "all_group_lines"), "no longer add up"),
    ],
)
def test_stored_parts_are_checked_too(book, kind, edit, message):
    outcome = lofsheet.verify(edit(Editor(book(kind))).save())
    assert not outcome.ok
    assert message in outcome.message


def test_a_users_own_names_and_odd_ids_do_no_harm(book, engine):
    editor = Editor(book())
    editor.book.defined_names["twice"] = DefinedName("twice", attr_text="Data!$B$5*2")
    for row, name in enumerate([dt.datetime(2026, 4, 3), 1 / 3]):
        editor.put(row, 0, name, "all_ids")
    outcome = lofsheet.verify(editor.save(), engine)
    assert outcome.ok, outcome.message


def test_tied_neighbors_may_be_listed_in_either_order(tmp_path, monkeypatch):
    lists = Steps.lists

    def reversed_ties(self, rows):
        found = lists(self, rows)
        owner = np.repeat(np.arange(len(rows)), np.diff(found.starts))
        order = np.lexsort((-found.rows, found.distances, owner))
        return found._replace(rows=found.rows[order], weights=found.weights[order])

    with monkeypatch.context() as patch:
        patch.setattr(Steps, "lists", reversed_ties)
        path = lofsheet.lof([1, 2, 3, 3, 4, 9], k=2).to_excel(tmp_path / "a.xlsx", layout="neighbors")
    assert Shown(path).cells["all_neighbor_number"][1, :2].tolist() == [3, 1]
    assert lofsheet.verify(path).ok


def test_a_workbook_of_too_many_cells_is_refused_before_an_engine_loads_it(book, monkeypatch):
    path = book()
    cells = sum(
        cell.value is not None for sheet in openpyxl.load_workbook(path) for row in sheet for cell in row
    )
    monkeypatch.setattr(engines, "MOST_FILLED_CELLS", cells * 2)
    assert lofsheet.verify(path).ok
    monkeypatch.setattr(engines, "MOST_FILLED_CELLS", cells // 2)
    monkeypatch.delattr(engines, "IronCalc")
    with pytest.raises(lofsheet.InputError, match=f"the limit is {cells // 2:,} filled cells"):
        lofsheet.verify(path)


@pytest.mark.parametrize("kind", ["lesson", "matrix", "neighbors", "values"])
def test_build_writes_no_more_cells_than_verify_takes(tmp_path, monkeypatch, kind):
    assert engines.MOST_FILLED_CELLS == layout.MOST_FILLED_CELLS
    result = lofsheet.analyze(CLAIMS)
    cells = plan_workbook(result, kind)[1].cell_count()
    for module in (layout, engines):
        monkeypatch.setattr(module, "MOST_FILLED_CELLS", cells)
    assert lofsheet.verify(result.to_excel(tmp_path / "a.xlsx", layout=kind)).ok
    monkeypatch.setattr(layout, "MOST_FILLED_CELLS", cells - 1)
    with pytest.raises(lofsheet.InputError, match=f"would have {cells:,} cells"):
        result.to_excel(tmp_path / "b.xlsx", layout=kind)


def test_a_workbook_that_would_not_fit_in_memory_is_refused(book, monkeypatch):
    monkeypatch.setattr(engines, "installed_memory", lambda: 100 * engines.BYTES_PER_CELL)
    monkeypatch.delattr(engines, "IronCalc")
    with pytest.raises(lofsheet.InputError, match="more than this computer has"):
        lofsheet.verify(book())
