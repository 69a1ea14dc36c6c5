from decimal import Decimal, localcontext

import numpy as np
import pytest

import lofsheet
from lofsheet.analysis.groups import Recipe, score_groups
from lofsheet.core import ties
from lofsheet.core.metrics import METRICS
from lofsheet.core.scaling import Scaling, robust_deviation
from lofsheet.features.decorrelation import Decorrelation
from lofsheet.features.floor import fit_floor
from lofsheet.features.logarithm import Logarithm
from lofsheet.features.preparation import Preparation, fit_preparation
from tests.analysis.tables import people
from tests.core.oracle import distances


@pytest.mark.parametrize(
    ("values", "spread"),
    [
        ([1, 2, 3, 9], 1.5),
        ([1, 2, 3, 9e99], 1.5),
        ([0, 1, 2, 3, 4, 5, 6, 70, 80], 4),
        ([5] * 15 + [13], 8 / 4),
        ([5, 5], 0),
    ],
)
def test_the_robust_deviation(values, spread):
    assert robust_deviation(np.array(values, dtype=float)) == pytest.approx(spread / 1.15)


def test_the_robust_deviation_of_normal_values_is_their_standard_deviation():
    assert robust_deviation(np.random.default_rng(0).normal(7, 3, 20_000)) == pytest.approx(3, rel=0.03)


def test_only_lopsided_or_long_tailed_columns_get_a_logarithm():
    rng = np.random.default_rng(0)
    amounts, signs = rng.lognormal(size=500), rng.choice([-1, 1], 500)
    logged = [amounts, amounts.round(), -amounts, signs * amounts**2]
    plain = [
        rng.normal(size=500),
        rng.uniform(size=500),
        amounts + 1e9,
        np.where(np.arange(500) < 40, -999, amounts),
    ]
    assert (
        fit_preparation(np.column_stack(logged + plain)).logarithm.applies.tolist()
        == [True] * 4 + [False] * 4
    )


def test_decorrelation_survives_wild_rows():
    points = people().to_numpy(copy=True)
    points[:10, 0] *= 100
    prepared = fit_preparation(points).apply(points)[10:]
    assert np.corrcoef(points[10:, :2].T)[0, 1] > 0.9
    assert abs(np.corrcoef(prepared[:, :2].T)[0, 1]) < 0.5


@pytest.mark.parametrize("columns", [2, 7, 33])
def test_a_row_gets_the_same_coordinates_wherever_it_stands(columns):
    points = np.random.default_rng(0).lognormal(size=(203, columns))
    preparation = fit_preparation(points)
    alone = np.concatenate([preparation.apply(row[None]) for row in points])
    assert np.array_equal(preparation.apply(np.asfortranarray(points)), alone)


def exact_coordinates(row, preparation):
    def asinh(x):
        return (abs(x) + (x * x + 1).sqrt()).ln().copy_sign(x)

    scaling, scaled = preparation.scaling, []
    for x, unit, origin, spread in zip(
        row, preparation.logarithm.unit, scaling.origin, scaling.spread, strict=True
    ):
        x = Decimal(str(x))
        z = ((asinh(x / Decimal(unit)) if unit else x) - Decimal(origin)) / Decimal(spread)
        scaled.append(max(min(z, Decimal(10**6)), Decimal(-(10**6))))
    return [
        sum(z * Decimal(w) for z, w in zip(scaled, column, strict=True))
        for column in preparation.decorrelation.matrix.T
    ]


def test_the_size_bounds_the_rounding():
    points = (people(80).to_numpy() + np.array([1e7, 0, 0])).round(1)
    points[0, 1], points[1, 2], points[2, 2] = 9.9e37, 0.1, -999
    preparation = fit_preparation(points)
    assert preparation.logarithm.applies[2]
    with localcontext(prec=60):
        errors = [
            np.linalg.norm(
                [
                    float(Decimal(y) - exact)
                    for y, exact in zip(found, exact_coordinates(row, preparation), strict=True)
                ]
            )
            for row, found in zip(points, preparation.apply(points), strict=True)
        ]
    # A tie compares two distances, each between two rounded rows.
    assert (4 * np.array(errors) <= ties.OF_NORM * preparation.norm(points)).all()


def test_the_score_is_plain_lof_on_the_stored_constants():
    points = people(120).to_numpy()
    result = lofsheet.analyze(points)
    ((k, fitted, _),) = [vars(recipe).values() for recipe in result.choices.recipes.values()]
    unit, matrix, scaling = fitted.logarithm.unit, fitted.decorrelation.matrix, fitted.scaling
    logged = np.where(unit > 0, np.arcsinh(points / np.where(unit > 0, unit, 1)), points)
    prepared = (logged - scaling.origin) / scaling.spread @ matrix
    distance = distances(prepared, prepared, "euclidean")
    near = np.argsort(distance, axis=1)[:, 1 : k + 1]
    to_near = np.take_along_axis(distance, near, axis=1)

    def plain_lof(floor):
        lrd = 1 / np.maximum(np.maximum(to_near, to_near[:, -1][near]), floor).mean(axis=1)
        return lrd[near].mean(axis=1) / lrd

    assert result.scores == pytest.approx(plain_lof(result.groups[0].floor), rel=1e-12)
    rebuilt = Preparation(
        Scaling("robust", scaling.origin, scaling.spread, np.ones(3, bool)),
        Logarithm(unit),
        1e6,
        Decorrelation(matrix),
    )
    (group,), _ = score_groups(
        points, {None: np.arange(120)}, {None: Recipe(k, rebuilt, 1.6)}, "distinct", "euclidean"
    )
    assert group.fit.scores == pytest.approx(plain_lof(1.6), rel=1e-12)
    assert group.fit.scores != pytest.approx(result.scores)


@pytest.mark.parametrize(
    ("values", "floor"),
    [
        (np.arange(100.0), 0.4),
        (np.arange(100) / 1000, 3 * 0.002),
        (np.repeat([0, 0.7, 9], [50, 40, 1]), 0.7),
        (np.repeat([0, 9], [50, 1]), 0.4),
    ],
)
def test_the_floor(values, floor):
    assert fit_floor(values.astype(float)[:, None], 4, METRICS["euclidean"]) == pytest.approx(floor)
