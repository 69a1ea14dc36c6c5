"""A made-up ledger with text, dates and money."""

import datetime as dt

import numpy as np
import openpyxl

HEADINGS = ["Ref", "Date", "Amount", "Merchant", "Items", "Kind"]
MONEY, DATE = '"£"#,##0.00', "dd/mm/yyyy"
ODD = "P0007"


def payments(rows=60, seed=0):
    rng = np.random.default_rng(seed)
    records = [
        [
            f"P{row:04d}",
            dt.datetime(2026, 1, 1) + dt.timedelta(int(rng.integers(90))),
            round(rng.uniform(20, 30) * (1 + 5 * (row % 2)), 2),
            f"Café {rng.integers(9)}",
            round(rng.uniform(2, 4), 1),
            ["meal", "hotel"][row % 2],
        ]
        for row in range(rows)
    ]
    records[7][2] = 4800.5
    return records


def save_payments(path, records):
    book = openpyxl.Workbook()
    for row in [HEADINGS, *records]:
        book.active.append(row)
    for _, date, amount, *_ in book.active.iter_rows(min_row=2):
        date.number_format, amount.number_format = DATE, MONEY
    book.save(path)
    return path


def table_on(sheet, first_heading):
    """A sheet's table as one dictionary of cells for each row, from the row that has this heading."""
    rows = list(sheet.iter_rows())
    top = next(at for at, row in enumerate(rows) if first_heading in [cell.value for cell in row])
    headings = [cell.value for cell in rows[top]]
    return [dict(reversed([*zip(headings, row, strict=True)])) for row in rows[top + 1 :]]
