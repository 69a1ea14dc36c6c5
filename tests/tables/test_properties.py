"""What must hold for any file."""

import csv
import io
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lofsheet.errors import InputError
from lofsheet.tables.formats import bulk, text
from lofsheet.tables.noise import merge_rounding_noise
from tests.tables.reading import read, reasons

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)

MONEY = {
    "plain": lambda value: f"{value:.2f}",
    "grouped": lambda value: f"{value:,.2f}",
    "accounting": lambda value: f"(${-value:,.2f})" if value < 0 else f"${value:,.2f}",
    "german": lambda value: f"{value:,.2f} €".translate(str.maketrans(",.", ".,")),
    "french": lambda value: f"{value:,.2f}".translate(str.maketrans(",.", "\xa0,")),
}
PAYEES = [
    "North Rail",
    "Café Süd",
    'The "Anchor"',
    "Lee, Ann; Ltd",
    "two\nlines",
    "=1+1",
    "Total Fitness",
    "Max",
]
ODD_CELLS = [
    *(
        "",
        "",
        "1",
        "2",
        "3.5",
        "4,5",
        "1.234",
        "007",
        "-8",
        "1e308",
        "9" * 20,
        "5%",
        "$6",
        "N/A",
        "inf",
        "Total",
    ),
    *("Mean", "id", "amount", "2019", "2020", "2024-01-31", "x y", '"', "a\nb", "---", "Note:", "é", " "),
]


def written(rows, separator=",", end="\n", quoting=csv.QUOTE_MINIMAL):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator, lineterminator=end, quoting=quoting).writerows(rows)
    return stream.getvalue()


@seeded
@given(
    records=st.lists(
        st.tuples(st.sampled_from(PAYEES), st.integers(-(10**8), 10**9)), min_size=3, max_size=12
    ),
    spelling=st.sampled_from(list(MONEY)),
    separator=st.sampled_from(",;\t|"),
    end=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    extras=st.sets(st.sampled_from(["title", "blank", "total", "footnote", "margin"])),
)
def test_an_export_reads_like_its_clean_data(records, spelling, separator, end, encoding, quoting, extras):
    spell, amounts = MONEY[spelling], [(cents * 97 + i) / 100 for i, (_, cents) in enumerate(records)]
    data = [[f"{i:04}", "03/04/2026", payee, spell(amounts[i])] for i, (payee, _) in enumerate(records)]
    rows = [["Claims, second quarter"], []] * ("title" in extras) + [["Claim no", "Date", "Payee", "Amount"]]
    rows += data[:2] + [[]] * ("blank" in extras) + data[2:]
    rows += [["Total", "", "", spell(sum(amounts))]] * ("total" in extras)
    rows += [["Amounts include tax."]] * ("footnote" in extras)
    rows = [[""] * ("margin" in extras) + row for row in rows]
    table = read(written(rows, separator, end, quoting).encode(encoding))
    assert (table.measured, table.points[:, 0].tolist()) == (("Amount",), amounts)
    assert table.ids.values.tolist() == [row[0] for row in data]


@seeded
@given(st.lists(st.tuples(*[st.floats(allow_nan=False, allow_infinity=False)] * 2), min_size=2, max_size=4))
def test_floats_keep_every_bit(rows):
    table = read(written([["x", "y"], *rows]).encode())
    np.testing.assert_array_equal(table.points, merge_rounding_noise(np.array(rows)))


@settings(seeded, max_examples=500)
@given(
    rows=st.lists(st.lists(st.sampled_from(ODD_CELLS), max_size=4), max_size=9),
    separator=st.sampled_from(",;\t"),
    missing=st.sampled_from(["auto", "skip", "median"]),
    header=st.sampled_from([None, True, False]),
)
def test_any_cells_are_refused_or_accounted_for(rows, separator, missing, header):
    content = written(rows, separator)
    try:
        table = read(content.encode(), missing=missing, header=header)
    except InputError:
        return
    lines, noted = table.rows.tolist(), reasons(table)
    assert lines == sorted(set(lines) - set(noted))
    if not any("\n" in cell for row in rows for cell in row):
        assert sorted([*lines, *noted]) == list(range(1, len(rows) + 1))
    assert sorted([*table.gaps, *table.filled]) == list(
        np.flatnonzero(~np.isfinite(table.points).all(axis=1))
    )
    assert {len(column.values) for column in (table.ids, *table.others)} == {len(lines)}


@seeded
@given(st.binary(max_size=60))
def test_any_bytes_are_refused_or_read(content):
    try:
        table = read(b"v\n1\n" + content)
    except InputError:
        return
    assert len(table.points) == len(table.rows) > 0


def outcome(content):
    try:
        table = read(content)
    except InputError as error:
        return str(error)
    carried = [(column.name, column.values.tolist()) for column in (table.ids, *table.others)]
    notes = [(note.first, note.last, note.reason) for note in table.row_notes]
    return table.rows.tolist(), table.points.tobytes(), list(table.gaps), table.column_notes, notes, carried


def long_file(separator, mark, end, last_lines):
    random = np.random.default_rng(0)
    rows = [[f"p{i}", f"{random.normal():.17g}".replace(".", mark), random.integers(999)] for i in range(330)]
    lines = [line.replace(",", separator).replace("~", ",") for line in last_lines]
    return (written([["Title"], ["who", "v", "w"], *rows], separator, end) + end.join(lines)).encode()


@pytest.mark.parametrize(
    ("separator", "mark", "end"), [(",", ".", "\n"), (";", ",", "\r\n"), ("\t", ".", "\r")]
)
@pytest.mark.parametrize(
    "last_lines",
    [
        [],
        ["q,,3", "r,N/A,inf", "s,nan,1e3", "t, 4 ,5"],
        ["", "q,1,2", "  ", ",,", ""],
        ["q,1,007"],
        ["q,1,1.234"],
        ['q,"1~234",2'],
        ["q,$5,(2)", "r,True,False"],
        ['"two\nlines",1,2', "r,3,4"],
        ['"open,1,2', "r,3,4"],
        ['"open,1,2', '"r",3,4'],
        ["q,1,2,3,4", "r,3,4"],
        ["q,1,2,", "r,3"],
        ["who,v,w", "q,1,2", "Total,1,2", "Source: our books"],
        ["q,1,123456789012345678901234567890"],
    ],
)
def test_the_bulk_parser_changes_nothing(monkeypatch, separator, mark, end, last_lines):
    content = long_file(separator, mark, end, last_lines)
    expected = outcome(content)
    monkeypatch.setattr(text, "BULK_BYTES", 0)
    monkeypatch.setattr(bulk, "_CELLS_AT_ONCE", 30)
    assert outcome(content) == expected


@pytest.mark.parametrize(
    ("name", "usual", "last"),
    [
        ("Invoice", "{}.00", "7.00"),
        ("contact", "+4479{:08}", "+12025550143"),
        ("id", "{}", "9007199254740993"),
        ("id", "{}", "12345678901234567890"),
        ("id", "{}", " 007"),
        ("id", "{}", "5.00"),
    ],
)
def test_the_bulk_parser_keeps_what_a_spelling_says(monkeypatch, name, usual, last):
    cells = [usual.format(i * 7919 % 1000 + 1) for i in range(450)] + [last]
    content = written([["v", name], *([f"{i}.5", cell] for i, cell in enumerate(cells))]).encode()
    expected = read(content)
    monkeypatch.setattr(text, "BULK_BYTES", 0)
    table = read(content)
    assert table.measured == expected.measured == (("v", name) if name == "Invoice" else ("v",))
    assert table.ids.values.tolist() == expected.ids.values.tolist()


def test_a_large_clean_file_is_converted_in_bulk(monkeypatch):
    monkeypatch.setattr(text, "BULK_BYTES", 0)
    with mock.patch.object(text, "_parse", wraps=text._parse) as parse:
        assert read(long_file(",", ".", "\n", [])).points.shape == (330, 2)
    assert parse.call_count == 1
