"""Seeded tables that look like real ones."""

import numpy as np
import pandas as pd


def people(rows=400, seed=0):
    """Height and weight rise together, and income is lopsided."""
    rng = np.random.default_rng(seed)
    height = rng.normal(170, 9, rows)
    weight = height - 100 + rng.normal(0, 3, rows)
    income = rng.lognormal(10.5, 0.5, rows)
    return pd.DataFrame({"Height": height, "Weight": weight, "Income": income}).round(1)


def claims(rows=300, seed=0):
    """Meals cost about 20 and have no nights. Hotels cost about 150 a night."""
    rng = np.random.default_rng(seed)
    is_meal = np.arange(rows) % 3 == 0
    nights = np.where(is_meal, 0, rng.integers(1, 4, rows))
    amount = np.where(is_meal, 20, 150 * nights) * rng.normal(1, 0.08, rows)
    return pd.DataFrame(
        {"Kind": np.where(is_meal, "meal", "hotel"), "Nights": nights, "Amount": amount.round(2)}
    )


def sales(days=420, seed=0):
    """About 1,000 on a weekday and 200 at the weekend, from Monday 2 January 2023."""
    takings = np.where(np.arange(days) % 7 > 4, 200, 1000) + np.random.default_rng(seed).normal(0, 30, days)
    return pd.DataFrame({"Date": pd.date_range("2023-01-02", periods=days), "Sales": takings.round(2)})


def flagged(result):
    return np.flatnonzero(result.outliers).tolist()


def reason(result, row):
    return result.to_frame()["reason"].iloc[row]
