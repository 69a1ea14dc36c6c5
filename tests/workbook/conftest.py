import shutil

import numpy as np
import pandas as pd
import pytest

import lofsheet

POINTS = np.array(
    [[2, 3], [3, 4], [4, 2], [5, 5], [3, 3], [4, 4], [6, 2], [5, 3], [7, 4], [30, 9]], dtype=float
)
CLAIMS = pd.DataFrame(
    {
        "claim": [f"C{number}" for number in range(14)],
        "kind": ["meal", "hotel"] * 6 + ["taxi", "meal"],
        "amount": [10, 100, 10, 101, 13, 103, 14, 104, 101, 110, 10, 112, 30, np.nan],
        "payee": list("abcdefghijklmn"),
    }
)


@pytest.fixture(scope="session")
def originals(tmp_path_factory):
    """A small workbook of each kind, by name."""
    folder = tmp_path_factory.mktemp("originals")
    plain = lofsheet.lof(pd.DataFrame(POINTS, columns=["x", "y"], index=list("ABCDEFGHIJ")), k=3)
    grouped = lofsheet.analyze(CLAIMS, group_by="kind", missing="skip")
    return {"one-column": lofsheet.lof([1, 2, 3, 7, 8, 12]).to_excel(folder / "one-column.xlsx")} | {
        f"{prefix}{layout}": result.to_excel(folder / f"{prefix}{layout}.xlsx", layout=layout)
        for prefix, result in (("", plain), ("grouped-", grouped))
        for layout in ("matrix", "neighbors", "values")
    }


@pytest.fixture
def book(originals, tmp_path):
    """A copy of one of them, free to edit."""
    return lambda kind="matrix": shutil.copy(originals[kind], tmp_path / f"{kind}.xlsx")


KINDS = [f"{prefix}{layout}" for prefix in ("", "grouped-") for layout in ("matrix", "neighbors", "values")]
