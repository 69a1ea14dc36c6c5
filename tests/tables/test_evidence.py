"""Each kind of evidence, under names and labels that the reader has no words for."""

import datetime

import pandas as pd
import pytest

import lofsheet
from tests.tables.reading import left_out, read, reasons, values
from tests.tables.test_sheets import xlsx

AMOUNTS = [41.5, 82.25, 17.05, 93.75, 35.5, 72.25, 28.5, 61.15, 55.5, 20.25, 47.75, 39.25]
SUM = round(sum(AMOUNTS), 2)
RECORDS = [f"kupac {chr(97 + i)},{amount}" for i, amount in enumerate(AMOUNTS)]


def table_of(**columns):
    rows = zip(*columns.values(), AMOUNTS, strict=True)
    return read("\n".join(",".join(map(str, row)) for row in [[*columns, "iznos"], *rows]))


def warnings(table):
    return " ".join(remark for remark in table.remarks if remark.startswith("Warning:"))


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"a": [4010, 4025, 6110] * 4, "b": "pqr" * 4}, "codes for b"),
        ({"b": "pppqqrrrrsss", "a": [1, 2, 3, 1, 2, 1, 2, 3, 4, 1, 2, 3]}, "a line number within b"),
        ({"b": "ppppqqqqrrrr", "a": [10, 20, 30, 40] * 3}, "a line number within b"),
        ({"b": "abcdefghijkl", "a": [0, *range(20240301, 20240311), 99991231]}, "dates or times"),
        (
            {"b": "abcdefghijkl", "a": [10115, 20095, "01067", *range(50667, 50757, 10)]},
            "codes with leading zeros",
        ),
    ],
)
def test_labels_that_only_their_values_give_away(columns, expected):
    table = table_of(**columns)
    assert (left_out(table)["a"], table.measured, warnings(table)) == (expected, ("iznos",), "")


@pytest.mark.parametrize(
    "columns",
    [
        {"Price": [1999, 2549, 3999] * 4, "b": "pqr" * 4},
        {"b": "ppppqqqqrrrr", "a": [1, 2, 1, 3, 2, 2, 1, 4, 1, 1, 3, 2]},
        {"b": "abcdefghijkl", "a": [1997, 1966, 1981, 2011, 1981, 1988, 1990, 2024, 2009, 1998, 1982, 2005]},
    ],
)
def test_quantities_that_resemble_them(columns):
    assert len(table_of(**columns).measured) == 2


def test_weak_evidence_is_told_last_with_its_option(tmp_path):
    assert "a. If so, use --columns" in warnings(table_of(a=[15, 240, 1200] * 4, b="pqr" * 4))
    (tmp_path / "a.csv").write_text("\n".join(["ime,iznos", *RECORDS, "Total Wine,900"]))
    assert "--range 1:13" in lofsheet.analyze(tmp_path / "a.csv").notes[-1]


def test_counting_coordinates_are_measured():
    rows = [f"{i},{i * 2.5}" for i in range(1, 21)]
    assert read("\n".join(["x,y", *rows])).measured == ("x", "y")
    assert read("\n".join(["X,weight", *rows])).measured == ("weight",)


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ([], [f"Ukupno,{SUM}"]),
        ([], [f"Osnovica,{SUM}", "PDV,148.68", f"Za uplatu,{SUM + 148.68:.2f}"]),
        ([], [f"Total HT,{SUM}", "Remise,10", "TVA,116.94", "Total TTC,701.64"]),
        ([], ["PDV 25%,148.68", "Total,743.38"]),
        (["Početno stanje,1000"], [f"Završno stanje,{1000 + SUM:.2f}"]),
        ([f"Loppusaldo,{1000 - SUM:.2f}"], ["Alkusaldo,1000"]),
        (["期首残高,1000"], [f"取引,{SUM}", f"期末残高,{1000 - SUM:.2f}"]),
        ([f"Hrvatska,{SUM}", "Sjever,342.30", f"Jug,{SUM - 342.3:.2f}"], []),
        ([], [f"Total,{SUM}", "Sjever,300.10", f"Jug,{SUM - 300.1:.2f}"]),
    ],
)
def test_rows_that_the_records_add_up_to(above, below):
    assert values(read("\n".join(["ime,iznos", *above, *RECORDS, *below]))) == AMOUNTS


def test_subtotals_under_their_rows():
    rows = [*RECORDS[:3], "Sjever,140.8", *RECORDS[3:], f"Jug,{SUM - 140.8:.2f}", f"Ukupno,{SUM}"]
    assert values(read("\n".join(["ime,iznos", *rows]))) == AMOUNTS


def test_assets_and_liabilities_are_both_data():
    table = read("who,v / p,120.25 / q,30.5 / r,11 / Total,161.75 / s,100 / t,61.75 / Total,161.75")
    assert table.rows.tolist() == [2, 3, 4, 6, 7]


def test_details_under_the_header():
    days = [f"2024-01-{day + 1:02},{amount}" for day, amount in enumerate(AMOUNTS)]
    table = read("\n".join(["dan,iznos", "Stanica,10384", "Izvor,ručno", "Visina,812", *days]))
    assert (values(table), set(reasons(table).values())) == (AMOUNTS, {"header", "note"})


STATEMENT = (
    "opis,isplata,uplata,stanje / start,,,500 / p,20.5,,479.5 / q,,100,579.5 / r,7,,572.5 / s,30,,542.5"
    " / t,2,,540.5"
)


@pytest.mark.parametrize("minus", ["", "-"])
def test_a_statement_is_one_signed_amount(minus):
    text = STATEMENT
    for debit in ("p,", "r,", "s,", "t,"):
        text = text.replace(f"/ {debit}", f"/ {debit}{minus}")
    table = read(text)
    assert (table.measured, values(table)) == (("uplata - isplata",), [-20.5, 100, -7, -30, -2])
    assert (left_out(table)["stanje"], reasons(table)[2]) == ("a running balance", "balance")
    assert {"isplata", "uplata"} <= {column.name for column in table.others}


def test_the_signed_amount_can_be_named_for_a_month_with_one_side():
    table = read("who,Debit,Credit / p,5, / q,7.5,", columns=("Credit - Debit",))
    assert (table.measured, values(table)) == (("Credit - Debit",), [-5, -7.5])
    assert read(STATEMENT, columns=("isplata", "uplata")).measured == ("isplata", "uplata")


def test_a_missing_amount_that_moves_the_balance_is_a_gap():
    rows = [
        f"p{i},{'' if i == 9 else amount},{sum(AMOUNTS[: i + 1]) + 99:.2f}"
        for i, amount in enumerate(AMOUNTS)
    ]
    assert list(read("\n".join(["who,v,w", *rows])).gaps) == [9]


def test_tick_boxes_are_no_sides():
    assert read("who,m,f / p,1,0 / q,0,1 / r,1,0").measured == ("m", "f")


def test_the_longer_of_two_tables_is_read():
    table = read("who,v,,town,w / p,1,,a,5 / q,4,,b,7 / ,,,c,2")
    assert (table.measured, values(table)) == (("w",), [5, 7, 2])
    assert "--range A:C" in warnings(table)
    assert read("who,v,,w / p,1,,5 / q,4,,7 / r,2,,").measured == ("v", "w")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["0:03:10", "1:00:00", "0:00:45"], [190, 3600, 45]),
        (["45:10", "1:02:11", "38:00"], [2710, 3731, 2280]),
        (["1 day, 0:00:01", "9:00:00", "12:00:00"], [86401, 32400, 43200]),
        (["9:15:00", "17:30:10", "8:05:00"], None),
        (["0:00:00", "0:15:00", "0:30:00"], None),
    ],
)
def test_elapsed_times_and_times_of_day(cells, expected):
    table = read("\n".join(["v;t", *(f"{i}.5;{cell}" for i, cell in enumerate(cells))]))
    assert (values(table, 1) if "t" in table.measured else None) == expected


def test_elapsed_times_in_cells_and_frames():
    times = [datetime.timedelta(hours=hours) for hours in (9, 31, 12)]
    assert values(read(xlsx([["t"], *([time] for time in times)]))) == [32400, 111600, 43200]
    assert lofsheet.analyze(pd.DataFrame({"t": times}), k=1).table.points[1, 0] == 111600


def test_footnote_marks_but_not_multipliers():
    table = read("who\tv / p\t1.5 p / q\t2* / r\t3 (e) / s\t4 bep / t\t5 m / u\t6 bn / w\t: c / x\t7")
    assert values(table) == [1.5, 2, 3, 4, None, None, None, 7]


def test_halves_among_whole_numbers_are_no_lists():
    assert values(read('who,v / p,1 / q,"2,5" / r,"1,5" / s,3')) == [1, 2.5, 1.5, 3]


def test_a_room_number_is_not_the_end_of_a_quantity():
    assert not read("v,room / 5,A1 / 2,101 / 7,B2 / 3,12 / 4,Hall").gaps


def statement(*last):
    return " / ".join(["who,Debit,Credit", *["p,$20.50, / q,,$100.25 / r,$7.00, / s,,$31.00"] * 2, *last])


@pytest.mark.parametrize(
    ("last", "cause"),
    [
        ("t,,€5.00", 'Credit is "€5.00", but the column is in $ (C10)'),
        ("t,-,€5.00", 'Credit is "€5.00", but the column is in $ (C10)'),
        ("t,€5.00,", 'Debit is "€5.00", but the column is in $ (B10)'),
        ("t,,soon", 'Credit is "soon", not a number (C10)'),
        ("t,0,#REF!", 'Credit is "#REF!", not a number (C10)'),
        ("t,1O.50,0", 'Debit is "1O.50", not a number (B10)'),
    ],
)
def test_a_gap_in_a_signed_amount_names_the_side_at_fault(last, cause):
    assert read(statement(last)).gaps == {8: cause}


def test_a_dash_is_an_empty_side():
    assert values(read(statement("t,-,0", "u,-,$4.00")))[-2:] == [0, 4]


def test_sides_in_two_currencies_are_refused():
    with pytest.raises(lofsheet.InputError, match=r"Debit is in \$ and Credit in €"):
        read("who,Debit,Credit / p,$5.50, / q,,€7.25 / r,$9.00, / s,,€2.00")


def test_weights_and_volumes_are_no_sides():
    assert read("what,a,b / p,5 kg, / q,,7 l / r,9 kg, / s,,2 l").measured == ("a", "b")


def test_a_credit_is_not_the_end_of_a_debit_of_zero():
    rows = [f"p{i},{amount:.2f}," for i, amount in enumerate(AMOUNTS)]
    assert values(read("\n".join(["who,Debit,Credit", *rows, "q,0,250.00"])))[-1] == 250


def test_a_named_amount_goes_with_its_excluded_side():
    table = read("v,Debit,Credit / 1,5, / 4,,7.5", columns=("v", "Credit - Debit"), exclude=("Debit",))
    assert table.measured == ("v",)


@pytest.mark.parametrize("label", ["Opening balance", "Balance b/f", "Saldovortrag 01.01.2026"])
def test_a_lone_balance_is_known_by_its_label(label):
    table = read("\n".join(["ime,iznos", f"{label},5000", *RECORDS]))
    assert (values(table), reasons(table)[2]) == (AMOUNTS, "balance")


@pytest.mark.parametrize("label", ["New Balance", "Opening balance fee"])
def test_a_payee_may_have_balance_in_its_name(label):
    assert values(read("\n".join(["ime,iznos", f"{label},5000", *RECORDS]))) == [5000, *AMOUNTS]
