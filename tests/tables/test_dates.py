import datetime

import numpy as np
import pytest

from lofsheet import InputError
from lofsheet.tables.columns.dates import date_parts, day_numbers
from lofsheet.tables.grid import objects

MARCH_31 = 45382  # 2024, as a spreadsheet counts


@pytest.mark.parametrize(
    ("cell", "days"),
    [
        *((text, 0) for text in ("2024-03-31", "31/03/2024", "3/31/24", "31.03.2024", "31-Mar-24")),
        *((text, 0) for text in ("March 31, 2024", "Sun, 31 March 2024", "2024年3月31日")),
        *((text, 0.75) for text in ("2024-03-31T18:00:00Z", "3/31/2024 6:00 PM", "31 Mar 2024 18:00")),
        *((text, -30) for text in ("2024-03", "Mar 2024", "03/2024")),
        (datetime.date(2024, 3, 31), 0),
        (datetime.datetime(2024, 3, 31, 6), 0.25),
    ],
)
def test_a_date_is_its_day_number(cell, days):
    assert day_numbers("d", objects([cell])).tolist() == [MARCH_31 + days]


@pytest.mark.parametrize(
    "cell", ["", "soon", "2024-02-30", "2024-Q1", "Q1 2024", "12:30", 7, datetime.time(6)]
)
def test_anything_else_is_a_gap(cell):
    assert np.isnan(day_numbers("d", objects(["2024-03-31", cell]))).tolist() == [False, True]


def test_one_cell_settles_the_order_for_the_column():
    assert date_parts(day_numbers("d", objects(["01/02/2024", "13/02/2024"])), "month")[0] == "February"
    assert date_parts(day_numbers("d", objects(["01/02/2024", "02/13/2024"])), "month")[0] == "January"
    with pytest.raises(InputError, match='"01/02/2024", and none says'):
        day_numbers("d", objects(["01/01/2024", "01/02/2024"]))
