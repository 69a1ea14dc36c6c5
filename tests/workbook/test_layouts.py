import hashlib
import json
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import lofsheet
from lofsheet.workbook.layouts import layout_for
from lofsheet.workbook.versions import read_names
from tests.spreadsheets import Editor, Shown
from tests.workbook.conftest import CLAIMS, POINTS

CASES = Path(__file__).parents[1] / "cases"
EXACT_CASES = json.loads((CASES / "lof.json").read_text())


@pytest.mark.filterwarnings("ignore::lofsheet.InfiniteScoreWarning")
@pytest.mark.parametrize("layout", ["matrix", "neighbors"])
@pytest.mark.parametrize("case", EXACT_CASES, ids=lambda case: case["name"])
def test_formulas_give_the_exact_cases(tmp_path, case, layout):
    result = lofsheet.lof(case["points"], **{name: case[name] for name in ("k", "rule", "metric", "scale")})
    outcome = lofsheet.verify(result.to_excel(tmp_path / "a.xlsx", layout=layout, spare_rows=0))
    assert outcome.ok, outcome.message
    for step in ("k_distance", "lrd", "lof"):
        assert outcome.values[step] == pytest.approx(np.array(case[step], dtype=float), rel=2e-9, abs=0)


@pytest.mark.parametrize(("rows", "layout"), [(250, "matrix"), (251, "values")])
def test_auto_goes_by_the_number_of_rows(rows, layout):
    assert (
        layout_for(lofsheet.lof(np.random.default_rng(0).random((rows, 2))).table, "auto", None).name
        == layout
    )


@pytest.mark.parametrize(
    ("points", "options", "message"),
    [
        (np.arange(1001), {"layout": "matrix"}, "at most 1,000 rows"),
        (np.arange(50_001), {"layout": "neighbors"}, "at most 50,000 rows"),
        (np.arange(10), {"spare_rows": 991}, "from 0 to 990"),
        (np.arange(10), {"layout": "values", "spare_rows": 5}, "Only the matrix layout"),
        (np.arange(10) * 1e200, {"layout": "matrix"}, "squares"),
        (np.arange(10), {"layout": "grid"}, "Choose one of"),
    ],
)
def test_a_layout_past_its_limit_is_refused(tmp_path, points, options, message):
    with pytest.raises(lofsheet.InputError, match=message):
        lofsheet.lof(points).to_excel(tmp_path / "a.xlsx", **options)
    assert not list(tmp_path.iterdir())


def test_a_pile_of_duplicates_takes_one_cell(tmp_path):
    points = np.concatenate([np.full(600, 20.0), np.random.default_rng(0).normal(20, 5, 40)])
    path = lofsheet.lof(points, k=5).to_excel(tmp_path / "a.xlsx", layout="neighbors")
    assert read_names(path).find("all_distance").width == 6
    assert lofsheet.verify(path).ok


@pytest.mark.parametrize("layout", ["matrix", "neighbors", "values"])
def test_groups_are_scored_apart_and_every_row_stays(originals, layout, engine):
    path = originals[f"grouped-{layout}"]
    assert lofsheet.verify(path, engine).ok
    shown = Shown(path, "ironcalc")
    found = dict(zip(shown.cells["all_ids"].flat, shown.scores, strict=True))
    for kind in ("meal", "hotel"):
        rows = CLAIMS[CLAIMS.kind == kind].dropna()
        assert [found[claim] for claim in rows.claim] == pytest.approx(lofsheet.lof(rows.amount).scores)
    assert np.isnan([found["C12"], found["C13"]]).all()
    assert shown.filled("all_finding_watched_1" if layout == "values" else "all_ranked_label")[0] == "C8"


def test_filling_a_gap_brings_its_row_in(book):
    editor = Editor(book("grouped-matrix"))
    line = next(row for row in range(30) if editor.cell("all_ids", row).value == "C13")
    path = editor.put(line, 0, 12).save()
    assert Shown(path, "ironcalc").scores[line] == pytest.approx(
        lofsheet.lof([10, 10, 13, 14, 101, 10, 12]).scores[-1]
    )
    assert lofsheet.verify(path).ok


def test_a_row_under_another_groups_name_stops_the_calculation(book):
    shown = Shown(Editor(book("grouped-matrix")).put(0, 0, "hotel", "all_group").save(), "ironcalc")
    assert "A5 on Data is not this line's group" in shown["status"]
    assert shown.filled("lof_scores") == []


@pytest.mark.parametrize(
    "edit",
    [
        lambda editor: editor.put(4, 0, 3.001),
        lambda editor: editor.put(4, 0, None),
        lambda editor: editor.paste([[1, 2]], top=10),
        lambda editor: editor.paste([[3, 4], [2, 3]]),
        lambda editor: editor.put(4, 0, "Z", "all_ids"),
        lambda editor: editor.set(k_neighbors=4),
        lambda editor: editor.set(metric="manhattan"),
    ],
)
@pytest.mark.parametrize("kind", ["neighbors", "values"])
def test_any_edit_makes_stored_results_stale(book, kind, edit):
    path = edit(Editor(book(kind))).save()
    assert Shown(path, "ironcalc")["status"].startswith("STALE")
    outcome = lofsheet.verify(path)
    assert not outcome.ok
    assert "An input was edited" in outcome.message


@pytest.mark.parametrize("kind", ["neighbors", "values"])
def test_the_threshold_is_live_in_the_larger_layouts(book, kind):
    path = Editor(book(kind)).set(threshold=1.05).save()
    shown, flagged = Shown(path, "ironcalc"), lofsheet.lof(POINTS, k=3, threshold=1.05).outliers
    assert shown["status"] == "OK"
    assert [flag == "yes" for flag in shown.filled("all_flag")] == flagged.tolist()
    assert shown["headline"].startswith(f"{flagged.sum()} of 10 ")
    assert lofsheet.verify(path).ok


@pytest.mark.parametrize(
    ("layout", "sheet"), [("matrix", "Data"), ("neighbors", "Results"), ("values", "Data")]
)
def test_other_columns_and_provenance_are_kept(tmp_path, layout, sheet):
    source = CASES / "tables" / "ledger.csv"
    path = lofsheet.analyze(source).to_excel(tmp_path / "a.xlsx", layout=layout)
    rows = pd.read_excel(path, sheet, header=3, engine="openpyxl", dtype={"Claim no": str}).set_index(
        "Claim no"
    )
    assert rows.loc[
        "00421", ["Payee", "Amount", "Flagged?" if layout == "values" else "Outlier?", "Source row"]
    ].tolist() == [
        "Refund",
        -450,
        "yes",
        9,
    ]
    assert rows.loc["00421", "LOF"] == pytest.approx(20.565625)
    book = openpyxl.load_workbook(path)
    assert book[sheet].auto_filter.ref
    facts = {row[0]: row[1] for row in book["Source"].iter_rows(values_only=True)}
    assert facts["SHA-256"] == hashlib.sha256(source.read_bytes()).hexdigest()
    assert (facts["Source"], facts["Data rows read"], facts["Rows scored"]) == ("ledger.csv", 6, 6)
    assert (facts["lofsheet version"], facts["Date"], facts["11"]) == (
        lofsheet.__version__,
        "not measured",
        "total",
    )


@pytest.mark.parametrize("layout", ["matrix", "neighbors"])
def test_a_range_of_k_says_which_k_it_shows(tmp_path, layout):
    result = lofsheet.lof(POINTS, k=range(2, 6))
    path = result.to_excel(tmp_path / "a.xlsx", layout=layout)
    assert Shown(path)["k_neighbors"] == result.best_k[9]
    highest = pd.read_excel(path, "k Range", header=3, engine="openpyxl")["Highest LOF"]
    assert highest.tolist() == pytest.approx(sorted(result.scores, reverse=True))
    assert lofsheet.verify(path).ok
    assert lofsheet.analyze(path).k == range(2, 6)
    editor = Editor(path)
    editor.book["k Range"]["C6"] = 1.5
    assert lofsheet.verify(editor.save()).mismatch.cell == "'k Range'!C6"


def test_a_ledger_of_5000_rows(tmp_path):
    rng = np.random.default_rng(7)
    amounts = np.where(
        rng.random(5000) < 0.6, rng.choice([12.5, 20, 45, 120], 5000), rng.uniform(5, 520, 5000).round(2)
    )
    amounts[1234] = 4800
    lines = [
        f'{row:05d},{1 + row % 28:02d}/03/2026,Payee {row % 37},"${amount:,.2f}"'
        for row, amount in enumerate(amounts)
    ]
    source = tmp_path / "ledger.csv"
    source.write_text(
        "\n".join(["Claims", "", "Claim no,Date,Payee,Amount", *lines, f'Total,,,"${amounts.sum():,.2f}"'])
    )
    result = lofsheet.analyze(source)
    assert len(result) == 5000
    assert np.isfinite(result.scores).all()
    path = result.to_excel(tmp_path / "ledger.xlsx")
    shown = Shown(path)
    assert shown.filled("all_finding_watched_1")[0] == "01234"
    assert shown.filled("all_finding_why")[0].startswith("Amount is 4,800, about ")
    assert path.stat().st_size < 1_500_000
    assert lofsheet.verify(path).ok


@pytest.mark.parametrize("moved", ["Data!$B$6:$E$25", "Data!$C$5:$E$24"])
def test_an_insertion_in_front_of_the_numbers_stops_the_calculation(book, moved):
    editor = Editor(book())
    editor.book.defined_names["points"].value = moved
    shown = Shown(editor.save(), "ironcalc")
    assert "Undo the insertion" in shown["status"]
    assert shown.filled("lof_scores") == []


def test_a_filled_gap_is_marked(tmp_path):
    path = lofsheet.analyze(CASES / "tables" / "gap.csv", missing="median").to_excel(tmp_path / "a.xlsx")
    (note,) = Shown(path).filled("all_excuse")
    assert "median" in note


def test_compare_weighs_k_distances_within_their_groups(tmp_path):
    frame = pd.DataFrame(
        {"kind": ["tea"] * 5 + ["flight"] * 5, "x": [3, 4, 5, 6, 19, 400, 500, 620, 750, 900]}
    )
    result = lofsheet.analyze(frame, group_by="kind")
    assert result.compare()["k_distance_rank"][4] == 1
    assert (
        Shown(result.to_excel(tmp_path / "a.xlsx"), "ironcalc")["verdict"] == "All three methods put 4 first."
    )
