import subprocess
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from lofsheet.errors import InputError
from lofsheet.settings import ReadOptions
from lofsheet.tables.read import read_table
from tests.tables.reading import left_out, reasons, values


def test_a_frame_of_many_types():
    frame = pd.DataFrame(
        {
            "order_id": [11, 17, 12],
            "when": pd.to_datetime(["2024-01-01", None, "2024-03-01"]),
            "month": pd.period_range("2024-01", periods=3, freq="M"),
            "kind": pd.Categorical(["a", "b", None]),
            "paid": [True, False, True],
            "lists": [[1], [2, 3], []],
            "nullable": pd.array([1, None, 3], dtype="Int64"),
            "exact": [Decimal("1.5"), Decimal(2), Decimal(9)],
            "text": ["$1.50", "$2.00", "$7.25"],
            "float": [0.5, np.inf, 2],
        }
    )
    before = frame.copy()
    table = read_table(frame)
    assert table.measured == ("nullable", "exact", "text", "float")
    np.testing.assert_array_equal(table.points, [[1, 1.5, 1.5, 0.5], [np.nan, 2, 2, np.nan], [3, 9, 7.25, 2]])
    assert (table.ids.name, table.ids.values.tolist(), table.rows.tolist()) == (
        "order_id",
        [11, 17, 12],
        [1, 2, 3],
    )
    assert table.filled == {1: 'nullable is blank (row 2); float is "inf", not a number (row 2)'}
    assert left_out(table)["when"] == left_out(table)["month"] == "dates or times"
    assert {column.name: column.values[2] for column in table.others}["kind"] is None
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize(
    "index",
    [
        ["p", "q", "r"],
        ["1", "2", "3"],
        [7, 3, 3],
        [0.5, 1.0, 2.0],
        pd.date_range("2024", periods=3),
        pd.RangeIndex(3),
    ],
)
def test_the_index_carries_through(index):
    table = read_table(pd.DataFrame({"v": [1.0, 5, 2]}, index=index))
    assert (table.ids.values.tolist(), table.measured) == (list(index), ("v",))


def test_a_named_id_comes_before_the_index():
    frame = pd.DataFrame({"code": ["a", "b"], "v": [1.0, 5]}, index=pd.Index([4, 9], name="key"))
    assert read_table(frame).ids.name == "key"
    table = read_table(frame, ReadOptions(id="code"))
    assert (table.ids.name, table.measured, table.others[0].name) == ("code", ("v",), "key")


def test_several_levels():
    levels = pd.MultiIndex.from_tuples([("a", 1), ("a", 2)])
    table = read_table(pd.DataFrame([[1.5, 2], [7, 4]], index=levels, columns=levels))
    assert (table.measured, table.ids.values.tolist()) == (("a 1", "a 2"), ["a 1", "a 2"])


def test_a_blank_row_stays_and_a_total_does_not():
    frame = pd.DataFrame({"v": [1, np.nan, 5, 6]}, index=["p", "q", "r", "Total"])
    table = read_table(frame)
    assert (values(table), reasons(table)) == ([1, None, 5], {4: "total"})


def test_every_column_of_an_array_is_measured():
    points = np.column_stack([np.arange(2001, 2013), np.arange(12), np.arange(12) + 10**9])
    table = read_table(points)
    np.testing.assert_array_equal(table.points, points)
    assert (table.measured, table.ids.values.tolist()) == (("x1", "x2", "x3"), list(range(12)))


@pytest.mark.parametrize(
    "data",
    [
        [1, None, 9],
        (1, np.nan, 9),
        np.ma.array([1, 2, 9], mask=[0, 1, 0]),
        pd.Series([1, None, 9]),
        {"v": [1, None, 9]},
    ],
)
def test_one_dimension(data):
    assert values(read_table(data)) == [1, None, 9]


def test_a_frame_of_another_library():
    class Frame:
        columns = ("who", "v")

        def __getitem__(self, name):
            return {"who": ["p", "q"], "v": [1.5, 4]}[name]

    table = read_table(Frame())
    assert (table.ids.values.tolist(), values(table)) == (["p", "q"], [1.5, 4])


@pytest.mark.parametrize(
    "data",
    [None, 5, b"v\n1", np.zeros((2, 2, 2)), [], pd.DataFrame({"v": []}), pd.DataFrame(index=[1]), [1j, 2j]],
)
def test_things_that_are_not_tables(data):
    with pytest.raises(InputError):
        read_table(data)


def test_numbered_categories_are_not_measured():
    frame = pd.DataFrame({"shift": pd.Categorical([10, 20, 30, 10]), "v": [1.5, 2, 3, 9]})
    assert read_table(frame).measured == ("v",)


def test_a_small_plain_file_needs_no_heavy_library(tmp_path):
    (tmp_path / "a.csv").write_text("who,v\np,1\nq,5\n")
    code = "import sys; from lofsheet.tables.read import read_table; read_table('a.csv'); print(*sys.modules)"
    run = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert not {"pandas", "chardet", "clevercsv", "babel", "python_calamine"} & set(run.stdout.split())
