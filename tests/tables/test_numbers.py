import pytest

from lofsheet.errors import InputError
from tests.tables.reading import column, left_out, read, values


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,200.50", "3.25", "1,000"], [1200.5, 3.25, 1000]),
        (["1.200,50", "3,25", "1.000"], [1200.5, 3.25, 1000]),
        (["1 200,50", "1\xa0300", "2\u202f000,1"], [1200.5, 1300, 2000.1]),
        (["1'200.50", "1\u2019300", "7"], [1200.5, 1300, 7]),
        (["12,34,567.5", "1,00,000", "7"], [1234567.5, 100000, 7]),
        (["1.234.567", "1.234", "12"], [1234567, 1234, 12]),
        (["0.125", "1.234", "12"], [0.125, 1.234, 12]),
        (["1234,567", "1,234", "12"], [1234.567, 1.234, 12]),
        (["$1,200", "-$5", "$-6", "($7)", "$ (8)", "9"], [1200, -5, -6, -7, -8, 9]),
        (["12,50 €", "-3,00 €", "1.200,00 €"], [12.5, -3, 1200]),
        (["$ -", "$ 5.00", "$-"], [0, 5, 0]),
        (["- €", "5,00 €", "-2,00 €"], [0, 5, -2]),
        (["USD 12", "USD 1.50", "USD -3"], [12, 1.5, -3]),
        (["R$ 1,50", "R$ 20,00"], [1.5, 20]),
        (["12,5 kr", "3 kr"], [12.5, 3]),
        (["5-", "\u22126", "+7", "8.50 CR", "9.50 DR"], [-5, -6, 7, -8.5, 9.5]),
        (["12.3%", "7 %", "-0.7%", "(1%)"], [0.123, 0.07, -0.007, -0.01]),
        (["12 kg", "3.5 kg", "4kg"], [12, 3.5, 4]),
        (["12 km/h", "3 km/h"], [12, 3]),
        (["1e3", "1.5E-2", ".5", "5.", "'7"], [1000, 0.015, 0.5, 5, 7]),
        (["\uff11\uff12", "\uff13\uff0e\uff15"], [12, 3.5]),
        (
            ["0.30000000000000004", "5e-324", "1.7976931348623157e308"],
            [0.1 + 0.2, 5e-324, 1.7976931348623157e308],
        ),
    ],
)
def test_spellings(cells, expected):
    table = column(cells)
    assert values(table) == expected
    assert not table.gaps


@pytest.mark.parametrize(
    "cell",
    [
        "N/A",
        "-",
        "nan",
        "inf",
        "-Infinity",
        "1e999",
        "#DIV/0!",
        "pending",
        "<5",
        "5k",
        "12²",
        "1_000",
        "1-2",
        "--5",
    ],
)
def test_anything_else_is_a_gap_with_its_cell_named(cell):
    table = column(["1.5", cell, "3", "4"])
    assert values(table) == [1.5, None, 3, 4]
    assert table.gaps == {1: f'amount is "{cell}", not a number (B3)'}


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["$1", "€2", "$3"], "the column is in $"),
        (["1 kg", "200 g", "3 kg"], "the column is in kg"),
        (["1%", "2", "3%"], "the column is in %"),
        (["1", "2%", "3"], "the column has no unit"),
        (["1.5", "2,5", "3.5"], "the column has a decimal point"),
    ],
)
def test_a_number_in_another_convention_is_a_gap(cells, cause):
    table = column(cells)
    assert values(table)[1] is None
    assert cause in table.gaps[1]


@pytest.mark.parametrize(
    ("text", "point", "comma"),
    [
        ("a;v / p;1.234 / q;2.500", [1.234, 2.5], [1234, 2500]),
        ("a;v / p;1,234 / q;950", [1234, 950], [1.234, 950]),
        ("a\tv / p\t1,234 / q\t2,500", [1234, 2500], [1.234, 2.5]),
        ("v / 1.234 / 950", [1.234, 950], [1234, 950]),
    ],
)
def test_a_doubtful_mark_stops_the_reading_until_it_is_settled(text, point, comma):
    with pytest.raises(InputError, match=r'v is "1.234" \([AB]2\).*--decimal point'):
        read(text)
    assert values(read(text, decimal="point")) == point
    assert values(read(text, decimal="comma")) == comma


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a,v / p,1.234 / q,2.500", [1.234, 2.5]),
        ('a,v / p,"1,234" / q,950', [1234, 950]),
        ("v / 1.234 / 2.500", [1.234, 2.5]),
        ("a;v / p;1,234 / q;2,500", [1.234, 2.5]),
        ("v;w / 1.234;0,5 / 2.500;1,5", [1234, 2500]),
        ("v;w / 1.234;0.5 / 2.500;1.5", [1.234, 2.5]),
        ('v,w / "1,234","0,5" / "2,500","1,5"', [1.234, 2.5]),
        ("v;w / 1.5;0,5 / 2.5;1,5", [1.5, 2.5]),
    ],
)
def test_the_rest_of_the_file_settles_a_mark(text, expected):
    assert values(read(text)) == expected


def test_doubt_in_a_column_that_is_not_measured_stops_nothing():
    table = read("v;w / 1.234;5 / 2.500;9", exclude=("v",))
    assert table.others[0].values.tolist() == ["1.234", "2.500"]


def test_mostly_empty_and_mostly_text_columns_are_left_out():
    table = read("v,rare,mixed,none / 1.5,,1, / 2,7,a, / 3,,b, / 9,,c,")
    assert left_out(table) == {"rare": "mostly empty", "mixed": "mostly text", "none": "empty"}
    assert not table.gaps


def test_a_chosen_column_is_measured_even_if_mostly_text():
    assert values(read("v,mixed / 1.5,1 / 2,a / 3,b / 9,c", columns=("mixed",))) == [1, None, None, None]


def test_gaps_that_are_to_be_filled_are_named():
    table = column(["1", "", "3", "oops", "10"], missing="median")
    assert not table.gaps
    assert table.filled == {1: "amount is blank (B3)", 3: 'amount is "oops", not a number (B5)'}


def test_many_gaps_in_one_row_are_counted():
    table = read("n,a,b,c,d,e / p,1,2,3,4,5 / q,,,,, / r,3,1,2,5,4")
    assert table.gaps == {1: "a is blank (B3); b is blank (C3); c is blank (D3); and 2 more"}


def test_rounding_noise_is_merged():
    assert values(column(["0.30000000000000004", "0.3", "1"])) == [0.3, 0.3, 1]
