import pytest

from lofsheet.errors import InputError
from tests.tables.reading import read, reasons, values


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("Report / For 2024 /  / who,v / p,1 / q,5", ["v"], [5, 6]),
        ("Sales for March / v / 1 / 5", ["v"], [3, 4]),
        ("Sales /  / v / 1 / 5", ["v"], [4, 5]),
        ("# made by hand, 2024 / who,v / p,1 / q,5", ["v"], [3, 4]),
        ("Account,12345 / Period,2024 / who,v,w / p,1,2 / q,5,3", ["v", "w"], [4, 5]),
        ("Account:,12345 / who,v / p,1 / q,5", ["v"], [3, 4]),
        ("Account,12345 /  / who,v / p,1 / q,5 / r,2", ["v"], [4, 5, 6]),
        ("Account,12345 / Payee,Amount / p,1 / q,5 / r,2", ["Amount"], [3, 4, 5]),
        ("Report,Sales / Name,v / p,1 / q,5", ["v"], [3, 4]),
        ("who,v,w / ,kg,cm / p,1,2 / q,5,3", ["v", "w"], [3, 4]),
        ("v,w / [kg],[kg] / 1,2 / 5,3", ["v", "w"], [3, 4]),
        ("date,v / ,- / 1/2/24,1 / 2/2/24,5", ["v"], [3, 4]),
        ("Rent,1200 / Food,300 / Fuel,80", ["Column B"], [1, 2, 3]),
        ("Ann,1990,2001 / Bo,1700,2200 / Cy,2500,1500", ["Column B", "Column C"], [1, 2, 3]),
        ("who,1,2,3 / p,1.5,2.5,0.1 / q,4.2,5.5,1.1", ["1", "2", "3"], [2, 3]),
        (",v / p,pending / q,5 / r,2", ["v"], [2, 3, 4]),
        ("who,v / p,(pending) / q,5 / r,2", ["v"], [2, 3, 4]),
        ("who,v / p,1 / Lee, Ann,5 / q,2 / r,3 / s,9", ["v"], [2, 3, 4, 5, 6]),
        ("who,v / p,1 / q,not yet, sorry / r,2 / s,3 / t,9", ["v"], [2, 3, 4, 5, 6]),
        ("who,v / p,1 /  / q,pending / r,2 / s,3 / t,9", ["v"], [2, 4, 5, 6, 7]),
        ("Report,Sales / Rows,3 /  / Name,v / p,1 / q,5 / r,2", ["v"], [5, 6, 7]),
        ("Title / v,w / 1,2 / Title / v,w / 5,3", ["v", "w"], [3, 6]),
        ("v / kg / 1 / 5", ["v"], [3, 4]),
        (
            "who,Size,,Load, / ,w,h,w,h / p,1,2,3,4 / q,5,3,1,1",
            ["Size w", "Size h", "Load w", "Load h"],
            [3, 4],
        ),
        (",Size, / who,w,h / p,1,2 / q,5,3", ["w", "h"], [3, 4]),
        ("Country,2019,2020 / p,1,2 / q,5,3", ["2019", "2020"], [2, 3]),
        ("Country,2019,2020,All years / p,1,2,3 / q,5,3,8", ["2019", "2020", "All years"], [2, 3]),
        (",Sales, / Country,2019,2020 / p,1,2 / q,5,3", ["2019", "2020"], [3, 4]),
        ("Sample,400,410 / p,1,2 / q,5,3", ["400", "410"], [2, 3]),
        ("0,1 / 0.5,2.5 / 1.5,3.5", ["0", "1"], [2, 3]),
        (",0 / 0,2.5 / 1,3.5", ["0"], [2, 3]),
        ('"v" "w" / "a" 1.5 2 / "b" 5 3', ["v", "w"], [2, 3]),
        ('"v","w" / "1",1.5,2 / "2",5,3', ["v", "w"], [2, 3]),
        ("|who|v| / |---|--:| / |p|1| / |q|5|", ["v"], [3, 4]),
        ("# run 12 / # v w / 1.5 2 / 5 3", ["v", "w"], [3, 4]),
        ("Plate / Filter,450 /  / ,1,2,3 / A,0.5,0.2,0.1 / B,0.4,0.3,0.9", ["1", "2", "3"], [5, 6]),
        (",v,v / ,mean,max / who,, / p,1.5,2 / q,5,7", ["mean", "max"], [4, 5]),
        ("p,1 / q,5 / r,2", ["Column B"], [1, 2, 3]),
        ("Title / p,1 / q,5 / r,2", ["Column B"], [2, 3, 4]),
        ("p,N/A / q,5 / r,2", ["Column B"], [1, 2, 3]),
        ("2024-01-01,pending / 2024-01-02,5 / 2024-01-03,2", ["Column B"], [1, 2, 3]),
        ("0,1 / 4,5 / 2,2", ["Column A", "Column B"], [1, 2, 3]),
        ("who,v / p,pending / q,5 / r,2", ["v"], [2, 3, 4]),
        ("who,v,w / p,pending,late / q,5,1 / r,2,3", ["v", "w"], [2, 3, 4]),
        ("who,v / p, / q,5 / r,2", ["v"], [2, 3, 4]),
        ("v,w / 1990,2000 / 5,3 / 2,4", ["v", "w"], [2, 3, 4]),
    ],
)
def test_the_header_and_the_first_data_row(text, names, rows):
    table = read(text)
    assert (list(table.measured), table.rows.tolist()) == (names, rows)


def test_the_header_option():
    assert read("10,20 / 1,5 / 2,3", header=True).measured == ("10", "20")
    assert read("Country,2019,2020 / p,1,2", header=False).rows.tolist() == [1, 2]
    assert values(read("oops / 1 / 2", header=False)) == [None, 1, 2]


@pytest.mark.parametrize(
    "label",
    [
        "Total",
        "TOTAL:",
        "Grand Total",
        "Summe",
        "Insgesamt",
        "Total général",
        "Итого",
        "合計",
        "Total (USD)",
        "Mean",
    ],
)
def test_a_last_row_that_says_total_need_not_add_up(label):
    assert read(f"who,v / p,1 / q,5 / r,2 / {label},9").rows.tolist() == [2, 3, 4]


@pytest.mark.parametrize(
    ("text", "totals"),
    [
        ("who,v / p,1 / q,5 / Total expenses,6", [4]),
        ("who,v / Total,8 / p,1 / q,5 / r,2", [2]),
        ("who,v / p,1 / q,5 / North total,6 / r,2 / South total,2 / Total,8", [4, 6, 7]),
        ("who,v / p,1 / q,5 / Subtotal,7 / r,2 / s,3", [4]),
        ("who,v / p,1.25 / q,5 / ,6.25 / r,2 / s,3 / t,4 / ,9", [4, 8]),
        ("id,v / 7,1 / 9,5 / 4,2 / Total,8", [5]),
        ("v,w / 1,2 / 5,3 / 2,4 / Total,9", [5]),
        ("date,who,v / 1/2/24,p,1 / 2/2/24,q,5 / ,Total for February,7", [4]),
        ("who,v / p,1 / q,5 / r,3 / Average,3 / Min,1 / Max,5", [5, 6, 7]),
        ("v / 12.25 / 80.5 / 3.1 / 44 / 139.85", [6]),
        ("who,v,w / p,12,31 / q,5,7 / r,20,2 / s,9,14 / World,46,54", [6]),
        ("who,v / p,1 / q,5 / Total,", [4]),
        ("who,v,w / World,46,54 / p,12,31 / q,5,7 / r,20,2 / s,9,14", [2]),
        ("who,code,v,w / p,P,12,31 / q,Q,5,7 / r,R,20,2 / s,S,9,14 / World,W,46,54", [6]),
        ("who,v / All ages,600 / young,100 / grown,400 / old,100", [2]),
        ("who,v / p,100 / q,500 / All regions,601", [4]),
        ("who,v / p,1.5 / q,5.5 / r,2.5 / All,3.25", [5]),
        ("who,v / p,1 / q,5 / r,3 / Class average,3 / Std dev,2 / Highest,5 / Lowest,1", [5, 6, 7, 8]),
        ("who,v / p,1 / q,5 / r,3 / Average,3 / s,9", [5]),
        ("who,v,term / p,1,a / q,5,a / r,3,a / Mean,3,a / Std dev,2,a / Count,3,a", [5, 6, 7]),
        ("who,v / Points Possible,10 / p,1 / q,5", [2]),
        ("who,v / East,6 / p,1 / q,5 / West,9 / r,2 / s,7 / t,0 / Grand Total,15", [2, 5, 9]),
        (
            "who,v / A,10 / x,3 / p,1 / q,2 / y,7 / r,7 / B,9 / z,9 / s,4 / t,5 / Total,19",
            [2, 3, 6, 8, 9, 12],
        ),
    ],
)
def test_totals(text, totals):
    found = reasons(read(text))
    assert [line for line, reason in found.items() if reason in ("total", "summary")] == totals
    assert len(found) == len(totals) + 1


@pytest.mark.parametrize(
    "text",
    [
        "v / 1 / 2 / 3",
        "who,v / p,1 / q,2 / ,3 / r,4",
        "who,v / p,1 / q,2 / r,3 / s,4 / t,10",
        "v / " + " / ".join(str(2**i) for i in [0, *range(12)]),
        "who,v / p,12.25 / q,80.5 / r,3.1 / s,44 / Repayment,139.85",
        "who,v / p,1 / Total Fitness,40 / q,5 / Total Wine,30",
        "who,memo,v / p,a,1 / q,b,4 / Total Fitness,,40 / r,c,5 / s,,2 / t,d,3 / u,e,3",
        "date,who,v / 1/2/24,p,1 / 2/2/24,q,5 / 3/2/24,Total,70",
        "who,v / Shell,10 / Total,7 / BP,12",
        "who,v / Ann,1 / Bob,4 / Max,4",
        "who,team,v / Ann,a,1 / Bob,b,4 / Cy,b,4 / Max,,9",
        "who,v,w / A,2,3 / B,3,4 / C,4,2 / D,5,5 / E,14,14",
        "answer,v / None,5 / Some,9 / Most,4 / All,7",
        "who,v / All Blacks,12 / Lions,5 / Pumas,4 / All other,8",
        "who,v / p,1 / q,5 / Average Joe,3",
        "who,v / p,1 / Summer,3 / Dim sum,9",
        "who,v / p,1 / q, / r,2 / s,",
        "who,v / p,1 / q / r,2 / s",
        "who,v / p,1 / Acme Tools and Dies Ltd., / r,2",
        "who,v / p,1 / Report binder,4 / Note pads,2",
        "who,v / p,1 / q,- / -,- / r,2",
        "v / 1 / oops / 2 / N/A",
        "date,who,v / 1/2/24,p,1 / 2/2/24,, / 3/2/24,q,5",
        "date,who,v / 1/2/24,p,1 / 3/2/24,q,5 / ,r,",
        "id,who,v / A1,p,1 / A2,, / A3,q,5",
    ],
)
def test_every_row_here_is_data(text):
    assert read(text).rows.tolist() == list(range(2, text.count(" / ") + 2))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("who,v / p,1 / q,5 / Source: our books", {4: "note"}),
        ("who,v / p,1 / q,5 /  / Confidential", {4: "blank", 5: "note"}),
        ("who,v / p,1 / q,5 / Prices exclude tax, as agreed.", {4: "note"}),
        ("who,v / p,1 / q,5 / Rows exported:,2", {4: "note"}),
        ("who,v / p,1 / q,5 / (2 rows)", {4: "note"}),
        ("v / 1 / 5 / * provisional figures", {4: "note"}),
        ("date,v / 1/2/24,1 / 2/2/24,5 /  / Generated,3/2/24", {4: "blank", 5: "note"}),
        ("who,v / p,1 / WHO, V / q,5", {3: "repeated header"}),
        ("who,2019,2020 / p,1,2 / who,2019,2020 / q,5,1", {3: "repeated header"}),
        ("Income,2019,2020 / p,1,2 / Costs,2019,2020 / q,5,1", {3: "repeated header"}),
        ("v / 1 / 5 / ```", {4: "divider"}),
        ("who,v / p,1 / ----,---- / q,5", {3: "divider"}),
        ("date,who,v / 1/2/24,p,1 / March,, / 1/3/24,q,5", {3: "heading"}),
        ("who,v / p,1 / , /    / q,5", {3: "blank", 4: "blank"}),
    ],
)
def test_rows_that_are_not_data(text, expected):
    table = read(text)
    assert reasons(table) == {1: "header"} | expected
    assert values(table) == [1, 5]


def test_a_second_table_is_not_joined_to_the_first():
    table = read("who,v / p,1 / q,5 /  / Town,Population / Ely,20000")
    assert table.rows.tolist() == [2, 3]
    assert "--range" in reasons(table)[6]


def test_a_row_split_by_an_unquoted_comma_is_a_gap():
    table = read("who,v,memo / p,5.50,a / q,1,200.50,b / r,7.25,c, and d")
    assert values(table) == [5.5, None, 7.25]
    assert "line 3 has more cells than the header" in table.gaps[1]


def test_decimal_commas_without_quotes_are_refused():
    with pytest.raises(InputError, match="more cells than the header"):
        read("who,v / p,1,5 / q,2,25")


def test_a_header_that_comes_again_in_another_order_is_refused():
    with pytest.raises(InputError, match="Row 4 repeats the header"):
        read("who,v,w / p,1,10 / q,5,20 / who,w,v / r,30,4")


def test_a_range():
    table = read("x / ,who,v,w / ,p,1,7 / ,q,5,8 / ,r,6,9", range="b2:c4")
    assert (table.measured, table.rows.tolist()) == (("v",), [3, 4])
    assert reasons(table) == {1: "outside the range", 2: "header", 5: "outside the range"}
    assert read("who,v,w / p,1,7 / q,,8 / r,3,1", range="B:C").filled == {1: "v is blank (B3)"}


@pytest.mark.parametrize("area", ["", "nonsense here", "C5:A1", "A0", "Z9:Z20"])
def test_a_bad_range(area):
    with pytest.raises(InputError, match="--range"):
        read("who,v / p,1 / q,5", range=area)
