import json
from pathlib import Path

import numpy as np
import pytest

import lofsheet
from tests.cli.conftest import TABLES
from tests.spreadsheets import Editor

EXPECTED = json.loads((TABLES / "expected.json").read_text())
LEDGER = TABLES / "ledger.csv"


@pytest.mark.parametrize("name", EXPECTED)
def test_score_gives_each_cases_result(run, name):
    rows = run("score", TABLES / name, "--format", "csv", *EXPECTED[name]["args"]).rows
    assert [int(row["row"]) for row in rows] == EXPECTED[name]["rows"]
    scores = np.array([row["lof"] or None for row in rows], dtype=float)
    np.testing.assert_allclose(scores, np.array(EXPECTED[name]["lof"], dtype=float), rtol=1e-12)


def test_results_go_to_stdout_and_the_account_to_stderr(run):
    ran = run("score", LEDGER)
    assert ran.status == 0
    assert ran.out.splitlines()[2].split()[:6] == ["1", "00421", "02/05/2026", "Refund", "20.5656", "yes"]
    for fact in (
        "Measured: Amount.",
        "Claim no (identifiers)",
        "11 (total)",
        "k = 2",
        "scaling none",
        "1 of 6 rows",
    ):
        assert fact in ran.err
        assert fact not in ran.out


def test_an_unscored_row_stays_with_its_cause(run):
    row = run("score", TABLES / "gap.csv", "--format", "csv", "--missing", "skip").rows[2]
    assert (row["id"], row["lof"], row["rank"], row["reason"]) == ("c", "", "", "Not scored: x is blank (B4)")


def test_json_is_strict_even_with_infinite_and_missing_scores(run):
    Path("a.csv").write_text("name,x\na,20\nb,20\nc,20\nd,21\ne,\nf,26\n")
    ran = run("score", "a.csv", "--format", "json", "--rule", "ties", "-k", "2")
    records = json.loads(ran.out, parse_constant=pytest.fail)
    assert [record["lof"] for record in records] == [1, 1, 1, "infinite", None, "infinite"]
    assert "'distinct'" in ran.err


def test_text_in_csv_output_cannot_become_a_formula(run):
    Path("a.csv").write_text('name,=x\n=1+1,1\n@a,2\n" +b",3\n-5,4\n-5+cmd,5\n"a,""b",90\n')
    rows = run("score", "a.csv", "--format", "csv", "--id", "name").rows
    assert [row["id"].replace(" ", "") for row in rows] == ["'=1+1", "'@a", "'+b", "-5", "'-5+cmd", 'a,"b']
    assert rows[-1]["reason"].startswith("'=x is 90")


def test_text_cannot_control_the_terminal(run):
    Path("a.csv").write_text("name,x\x1b[2J\n\x1b[31ma,1\n[bold]b,2\nc,3\nd,9\n")
    ran = run("score", "a.csv")
    assert "\x1b" not in ran.out + ran.err
    assert "[bold]b" in ran.out
    assert "\x1b" not in run("score", "a.csv", "--format", "csv").out


@pytest.mark.parametrize(
    ("name", "start"), [("a.csv", "\ufeffrow,id,lof"), ("a.json", "[\n"), ("a.txt", "Rank")]
)
def test_the_output_files_ending_sets_the_format(run, name, start):
    assert run("score", LEDGER, "-o", name).out == ""
    assert Path(name).read_text("utf-8").startswith(start)


def test_csv_and_json_end_in_the_users_own_columns(run):
    as_csv = run("score", LEDGER, "--format", "csv").rows[0]
    as_json = json.loads(run("score", LEDGER, "--format", "json").out)[0]
    assert list(as_csv)[-4:] == list(as_json)[-4:] == ["Claim no", "Date", "Payee", "Amount"]
    assert (as_json["Claim no"], float(as_csv["Amount"])) == ("00417", as_json["Amount"])


def test_build_against_a_reference(run):
    assert "(values layout)" in run("build", LEDGER, "--reference", LEDGER, "-o", "a.xlsx").out
    assert run("verify", "a.xlsx").status == 0
    assert "scored alone against" in run("build", "a.xlsx", "-o", "b.xlsx").err


def test_a_range_of_k(run):
    rows = run("score", TABLES / "off_the_line.csv", "-k", "2:4", "--format", "csv").rows
    for row in rows:
        by_k = {k: float(row[f"lof_k{k}"]) for k in (2, 3, 4)}
        assert float(row["lof"]) == max(by_k.values()) == pytest.approx(by_k[int(row["k"])])
        assert float(row["stability"]) == sum(score > 1.5 for score in by_k.values()) / 3
    assert rows[-1]["reason"].endswith("(at k = 2)")


def test_new_rows_against_a_reference(run):
    Path("new.csv").write_text("who;Visits;RENT\nann;2;1200\nbob;90;1200\ncy;;1200\n")
    ran = run("score", "new.csv", "--reference", TABLES / "unlike_units.csv", "--format", "csv")
    expected = lofsheet.analyze(TABLES / "unlike_units.csv").score_new([[1200, 2], [1200, 90]])
    assert [float(row["lof"]) for row in ran.rows[:2]] == pytest.approx(expected)
    assert ran.rows[1]["reason"].startswith("visits is 90, about 60 times")
    assert ran.rows[2]["reason"].endswith("from similar rows of the reference")
    assert "scored alone against unlike_units.csv" in ran.err


def test_a_second_group_by_adds_to_the_first(run):
    lines = [
        f"{kind},{site},{base + x}"
        for kind, site, base in (("a", "n", 0), ("a", "s", 50), ("b", "n", 5))
        for x in (1, 2, 3, 9)
    ]
    Path("a.csv").write_text("\n".join(["kind,site,amount", *lines]))
    rows = run("score", "a.csv", "--format", "csv", "--group-by", "kind", "--group-by", "site").rows
    assert [row["group"] for row in rows[::4]] == ["a / n", "a / s", "b / n"]
    assert [float(row["lof"]) for row in rows] == pytest.approx([0.875, 4 / 3, 0.875, 91 / 24] * 3)
    assert run("score", "a.csv", "--format", "csv", "--group-by", "kind,site").rows == rows


def test_the_threshold_can_be_a_share_or_a_score(run):
    assert "2 of 6 rows flagged" in run("score", LEDGER, "--threshold", "33%").err
    assert "0 of 6 rows flagged (LOF above 25)" in run("score", LEDGER, "--threshold", "25").err


def test_new_rows_meet_their_own_group(run):
    Path("new.csv").write_text("kind,amount\nHotel,102\nmeal,250\ntaxi,5\n")
    rows = run(
        "score", "new.csv", "--reference", TABLES / "groups.csv", "--group-by", "kind", "--format", "csv"
    ).rows
    assert [row["outlier"] for row in rows] == ["False", "True", "True"]
    assert "no scored group 'taxi'" in rows[2]["reason"]


def test_explain_finds_a_row_by_id_or_line(run):
    text = run("explain", LEDGER, "00421").out
    assert text == run("explain", LEDGER, "row:9").out
    assert text.startswith("Claim no 00421 has LOF 20.5656: an outlier")
    assert "k-distance = 1,650.5" in text


def test_compare(run):
    Path("six.csv").write_text("x\n1\n2\n3\n7\n8\n12\n")
    verdict = "k-distance and Isolation Forest put row 7 (x = 12) first; LOF puts row 5 (x = 7) first."
    assert verdict in run("compare", "six.csv").out
    rows = run("compare", "six.csv", "--format", "csv").rows
    assert (rows[3]["lof_rank"], rows[5]["k_distance_rank"], rows[5]["isolation_rank"]) == ("1", "1", "1")


def test_plot(run):
    assert run("plot", LEDGER, "-o", "a.png").status == 0
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")


def test_example_lists_and_writes(run):
    assert [line.split()[0] for line in run("example").out.splitlines()] == [
        *("four-points", "six-points", "ten-points", "far-point", "blank", "function")
    ]
    assert run("example", "far-point").status == 0
    assert run("verify", "far-point.xlsx").out.startswith("OK: IronCalc recalculated the lesson")
    assert run("example", "far-point", "--layout", "matrix", "--force").status == 0
    assert run("verify", "far-point.xlsx").out.startswith("OK: IronCalc recalculated the matrix")
    assert run("example", "blank", "--layout", "lesson").status == 2


def test_build_then_break_then_verify(run):
    assert run("build", LEDGER, "--spare-rows", "2").out == "Wrote ledger-lof.xlsx (matrix layout)\n"
    assert run("verify", "ledger-lof.xlsx").status == 0
    Editor("ledger-lof.xlsx").put(0, 0, "=5", "all_lrd").save()
    ran = run("verify", "ledger-lof.xlsx")
    assert ran.status == 1
    assert "The first wrong step is LRD: LRD!E5 is 5" in ran.out
