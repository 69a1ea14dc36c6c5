import pytest

from lofsheet.analysis.scoring import analyze_table
from lofsheet.errors import InputError
from lofsheet.settings import Settings
from lofsheet.tables.names import find_name
from tests.tables.reading import left_out, read, values

AMOUNTS = [4.5, 8.25, 1.5, 9.75, 3.5, 7.25, 2.5, 6.5, 5.5, 0.25, 4.75, 3.25]
SCATTERED = [731, 12, 4409, 85, 260, 5123]


def beside_amounts(name, cells, **options):
    rows = [f"{cell},{amount}" for cell, amount in zip(cells, AMOUNTS, strict=False)]
    return read("\n".join([f"{name},amount", *rows]), **options)


@pytest.mark.parametrize(
    "name",
    [
        *("id", "ID", "customer_id", "customerID", "OrderId", "Claim no.", "Invoice #", "Account Number"),
        *(
            "ZIP",
            "Postal code",
            "SKU",
            "Kundennummer",
            "Beleg-Nr.",
            "N°",
            "Account",
            "ref",
            "id_user",
        ),
        *("Dept", "Document", "Auftragskonto", "店舗コード"),
        *("EMPNO", "locationid", "userid", "acct"),
        *("Invoice", "Cost centre", "Unnamed: 0", ""),
    ],
)
def test_identifiers_by_name(name):
    table = beside_amounts(name, SCATTERED)
    assert table.measured == ("amount",)
    assert table.ids.values.tolist() == SCATTERED


@pytest.mark.parametrize(
    "name",
    [
        *("Number of rooms", "No. of items", "num_children", "paid", "valid", "NO2", "Account balance"),
        *("phone calls", "Visits per day", "days", "Years", "Response time", "Sales to date", "Price index"),
        *("unpaid", "invalid", "liquid", "hybrid", "steroid"),
        *("Week 1", "Item2", "Trial 3", "FY2024", "Year 7 pupils", "Year-end stock", "Tickets created"),
        *("Phone", "Mobile", "Covid", "Target", "Treatment"),
        *("Lines of code", "visits/month", "Year total", "Items", "Orders"),
    ],
)
def test_measurements_with_names_like_labels(name):
    assert beside_amounts(name, SCATTERED).measured == (name, "amount")


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("a", ["417", "00418", "902"], "codes with leading zeros"),
        ("a", ['="007"', '="012"', '="450"'], "codes with leading zeros"),
        ("a", range(1, 7), "a running number"),
        ("n", range(3), "a running number"),
        ("a", [3, 1, 2, 10, 9, 4, 8, 5, 7, 6], "a running number"),
        ("a", [101, 102, 104, 105, 106, 109, 110, 111, 112, 114], "a running number"),
        ("a", [4006381333931, 5012345678900, 9780201379624], "long codes"),
        ("a", ["+4915112345678", "+447911123456", "+12025550143"], "long codes"),
        ("a", ["12345678901234567891", "2345678901234567892", "345678901234567893"], "long codes"),
        ("a", [500123, 500871, 502210, 501345, 500007], "identifiers"),
        ("a", [20240131, 20231201, 20240229], "dates or times"),
        ("a", [202401, 202312, 202402], "dates or times"),
        ("a", [31012024, 15122023, 29022024, 1032024], "dates or times"),
        ("a", [20240131120000, 20231201083000, 20240229235959], "dates or times"),
        ("a", [1700000001, 1700003600, 1710000007], "dates or times"),
        ("a", [2019, 2019, 2020, 2021], "dates or times"),
        ("Year", [1850, 1900, 1975], "dates or times"),
        ("Year built", [1850, 1900, 1975], "dates or times"),
        ("Years", [2019, 2020, 2021], "dates or times"),
        ("Quarter", [2024.1, 2024.2, 2024.3], "dates or times"),
        ("Due", [46030, 46032, 46090], "dates or times"),
        ("Phone", [5550100, 5550143, 7770199], "identifiers"),
        ("class", [0, 1, 0, 2], "category codes"),
        ("Month", [1, 12, 7], "dates or times"),
        ("Posting date", [45292, 45300.5, 45310], "dates or times"),
        ("created_at", [1700000000.25, 1700000100.5, 1700000200], "dates or times"),
        ("time", [0.5, 1.0, 1.5, 2.0, 2.5], "dates or times"),
        ("a", ["2024-01-31", "2024-02-01"], "dates or times"),
        ("a", ["31.01.2024", "1.2.24"], "dates or times"),
        ("a", ["31 Jan 2024", "1-Feb-24", "March 2024"], "dates or times"),
        ("a", ["01.02", "15.03", "07.11"], "dates or times"),
        ("a", ["12:30", "9:05:10"], "dates or times"),
        ("a", ["2024Q1", "2024-W05"], "dates or times"),
        ("a", ["A12", "B7", "12C", "R12"], "text"),
        ("a", ["PEN-100", "PEN-205", "INV 3"], "text"),
        ("a", ["555-0100", "(202) 555-0143", "10.0.0.1"], "text"),
        ("a", ["TRUE", "FALSE", "TRUE"], "text"),
    ],
)
def test_labels_by_their_values(name, cells, reason):
    assert left_out(beside_amounts(name, cells)) == {name: reason}


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("x", range(1, 11)),
        ("Age", range(20, 30)),
        ("Rooms", range(1, 7)),
        ("Depth (m)", range(1, 7)),
        ("Calories", [1980, 2000, 2010, 1995]),
        ("a", [1, 2, 3, 9]),
        ("a", [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 50]),
        ("Rent", [1980, 2000, 2010, 1995]),
        ("Amount due", ["000120", "000045"]),
        ("a", ["007.50", "012.25"]),
        ("Revenue", [123456789, 234567891, 345678912]),
        ("Refractive index", [1.51, 1.52]),
        ("Invoice", ["$12", "$90"]),
        ("Invoice", ["12.00", "90.00"]),
        ("time", [12.5, 11.25, 14, 10.5, 13]),
    ],
)
def test_measurements_with_values_like_labels(name, cells):
    assert beside_amounts(name, cells).measured == (name, "amount")


def test_no_is_an_answer_unless_it_comes_first():
    assert read("Question,Yes,No / p,12,30 / q,25,17").measured == ("Yes", "No")
    assert read("No,Yes / 12,30 / 25,17").measured == ("Yes",)


def test_one_cell_with_decimals_does_not_make_an_identifier_an_amount():
    assert beside_amounts("id", [731, "12.00", 4409]).measured == ("amount",)


def test_a_lone_counting_column_is_measured():
    assert values(read("who,a / p,1 / q,2 / r,3 / s,4 / t,5 / u,6 / v,7 / w,8")) == list(range(1, 9))


def test_a_lone_identifier_is_not_measured():
    with pytest.raises(
        InputError, match=r"no numeric column.*who \(text\) and id \(identifiers\).*--columns"
    ):
        read("who,id / p,1 / q,2 / r,3")


def test_codes_are_carried_as_written():
    table = read(
        "card,phone,amount / 12345678901234567891,+447911123456,1 / 12345678901234567892,+12025550143,5"
    )
    assert table.ids.values.tolist() == ["12345678901234567891", "12345678901234567892"]
    assert table.others[0].values.tolist() == ["+447911123456", "+12025550143"]


def test_a_name_is_a_better_id_than_a_saved_index():
    table = read(",who,amount / 0,p,5 / 1,q,3 / 2,r,9")
    assert (table.ids.name, table.measured) == ("who", ("amount",))


def test_options_match_names_loosely_and_split_on_commas():
    text = 'id,"Size, cm",Net  Weight,b,c / 1,5,6,7,1 / 2,3,4,9,8'
    assert read(text, columns=("size, CM", " net weight,ID")).measured == ("Size, cm", "Net Weight", "id")
    assert left_out(read(text, exclude=("b,c",))) == {"id": "identifiers", "b": "excluded", "c": "excluded"}
    table = read(text, id="B")
    assert (table.ids.values.tolist(), "b" in table.measured) == ([7, 9], False)


@pytest.mark.parametrize("option", [{"columns": ("amont",)}, {"exclude": ("amont",)}, {"id": "amont"}])
def test_an_unknown_column_gets_the_nearest_name(option):
    with pytest.raises(InputError, match=r'no column named "amont". Did you mean "Amount"'):
        read("Payee,Amount / p,1 / q,2", **option)


def test_an_exact_name_comes_before_a_loose_one():
    assert find_name("a", ["A", "a"], "sheet") == 1


def test_a_chosen_column_of_words_is_a_category():
    table = read("Kind,Amount / p,1 / q,2 / P,3 / ,4", columns=("kind", "amount"))
    assert table.measured == ("Kind = p", "Kind = q", "Kind = (blank)", "Amount")
    assert table.points.tolist() == [[1, 0, 0, 1], [0, 1, 0, 2], [1, 0, 0, 3], [0, 0, 1, 4]]


def test_a_chosen_column_of_many_words_or_none_is_refused():
    lines = " / ".join(f"payee {chr(97 + i // 26)}{chr(97 + i % 26)},,{i * i}" for i in range(60))
    with pytest.raises(InputError, match=r'"Payee" has 60 different texts.*--group-by'):
        read(f"Payee,Note,Amount / {lines}", columns=("payee",))
    with pytest.raises(InputError, match='"Note" has blanks'):
        analyze_table(read(f"Payee,Note,Amount / {lines}", columns=("note",)), Settings())


def test_an_amount_with_a_side_in_another_currency_is_not_filled_in():
    table = read(
        "Debit,Credit,Items / $1,,3 / ,$7,5 / $0,€2,1 / $4,,9 / ,$3,2", columns=("Credit - Debit", "Items")
    )
    assert (list(table.gaps), table.filled) == ([2], {})


def test_groups():
    table = read("kind,amount / Meal,1 / meal ,2 / ,3 / Day  trip,4 / day trip,", group_by="KIND")
    assert table.groups.values.tolist() == ["Meal", "Meal", None, "Day trip", "Day trip"]
    assert table.gaps == {2: "kind is blank (A4)", 4: "amount is blank (B6)"}


def test_a_numeric_group_column_is_not_measured():
    table = read("size,amount / 1,5 / 2,6 / 1,7", group_by="size")
    assert (table.measured, table.groups.values.tolist()) == (("amount",), ["1", "2", "1"])


def test_repeated_names_are_made_unique():
    assert read("v,V,v (2) / 5,2,3 / 1,5,6").measured == ("v", "V (3)", "v (2)")
