"""The core behind scikit-learn's estimator interface."""

from contextlib import AbstractContextManager, nullcontext
from numbers import Real
from typing import Any, Self

import numpy as np
from joblib import parallel_config
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OutlierMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, validate_data

from lofsheet.arrays import Floats, Ints
from lofsheet.core.fit import fit
from lofsheet.core.metrics import METRICS
from lofsheet.core.ranking import flagged
from lofsheet.errors import InputError
from lofsheet.settings import DEFAULT_THRESHOLD, Rule

_ALIASES = {"l1": "manhattan", "cityblock": "manhattan", "l2": "euclidean", "infinity": "chebyshev"}


def _scores_new_rows(estimator: "LocalOutlierFactor") -> bool:
    if not estimator.novelty:
        raise AttributeError(
            "Scoring new rows needs novelty=True. To label the table itself, use fit_predict."
        )
    return True


def _labels_own_rows(estimator: "LocalOutlierFactor") -> bool:
    if estimator.novelty:
        raise AttributeError("fit_predict needs novelty=False. To label new rows, use fit and then predict.")
    return True


class LocalOutlierFactor(OutlierMixin, BaseEstimator):  # type: ignore[misc]
    """The textbook Local Outlier Factor, with the names and signs of `sklearn.neighbors.LocalOutlierFactor`.

    Parameters
    ----------
    n_neighbors : int, optional
        k. The default is 20, or less with fewer than 60 distinct rows. One that is too large is refused.
    algorithm, leaf_size
        Accepted and ignored: the search is chosen from the data.
    metric : {"minkowski", "euclidean", "manhattan", "chebyshev", "precomputed"}, default "minkowski"
        The distance between two rows. "l2", "l1", "cityblock" and "infinity" are understood too.
    p : {1, 2, inf}, default 2
        The power of the Minkowski metric. The other metrics ignore it.
    metric_params : None
        Any parameters are refused. For another distance, use "precomputed".
    contamination : "auto" or float in (0, 0.5], default "auto"
        The share of rows to flag. "auto" flags a LOF above 1.5.
    novelty : bool, default False
        False gives `fit_predict`. True gives `predict`, `decision_function` and `score_samples` for new rows.
    n_jobs : int, optional
        How many workers to use. The default is every core, or what `joblib.parallel_config` says.
    rule : {"distinct", "ties", "first"}, default "distinct"
        Who is a neighbor where rows tie or repeat: see `lofsheet.analyze`. "first" is closest to scikit-learn.

    Attributes
    ----------
    negative_outlier_factor_ : (n,) array
        Minus the LOF of each fitted row.
    offset_ : float
        The value of `negative_outlier_factor_` below which a row is an outlier.
    n_neighbors_, n_samples_fit_, n_features_in_ : int
        The k that was used, and the numbers of fitted rows and columns.
    feature_names_in_ : (d,) array
        The columns' names, after fitting a data frame whose names are all text.
    effective_metric_, effective_metric_params_ : str, dict
        The metric that was used, such as "euclidean", and an empty dict.

    Examples
    --------
    >>> from lofsheet import LocalOutlierFactor
    >>> LocalOutlierFactor(n_neighbors=2).fit_predict([[1], [2], [3], [9]]).tolist()
    [1, 1, 1, -1]
    """

    def __init__(
        self,
        n_neighbors: int | None = None,
        *,
        algorithm: str = "auto",
        leaf_size: int = 30,
        metric: str = "minkowski",
        p: float = 2,
        metric_params: None = None,
        contamination: float | str = "auto",
        novelty: bool = False,
        n_jobs: int | None = None,
        rule: Rule = "distinct",
    ) -> None:
        self.n_neighbors = n_neighbors
        self.algorithm = algorithm
        self.leaf_size = leaf_size
        self.metric = metric
        self.p = p
        self.metric_params = metric_params
        self.contamination = contamination
        self.novelty = novelty
        self.n_jobs = n_jobs
        self.rule = rule

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Score the rows of `X` against each other, and return the estimator. `y` is ignored.

        `X` is (n, d), or the (n, n) distances with `metric="precomputed"`.

        >>> model = LocalOutlierFactor(n_neighbors=2).fit([[1], [2], [3], [9]])
        >>> model.negative_outlier_factor_.round(4).tolist()
        [-0.875, -1.3333, -0.875, -3.7917]
        """
        share, metric = self._share(), self._metric()
        points = validate_data(self, X, ensure_min_samples=2)
        with self._workers():
            self._table = fit(points, self.n_neighbors, self.rule, metric)
        self.negative_outlier_factor_ = -self._table.scores
        self.offset_ = -DEFAULT_THRESHOLD
        if share:
            finite = np.nan_to_num(self.negative_outlier_factor_)  # A quantile cannot interpolate infinity.
            self.offset_ = float(np.quantile(finite, share))
        self.n_neighbors_ = self._table.ks[-1]
        self.n_samples_fit_ = len(points)
        self.effective_metric_ = metric
        self.effective_metric_params_: dict[str, object] = {}
        return self

    @available_if(_labels_own_rows)  # type: ignore[untyped-decorator]
    def fit_predict(self, X: ArrayLike, y: object = None) -> Ints:
        """(n,) A label for each row of `X`: -1 for an outlier and 1 for the rest. It needs `novelty=False`.

        `X` and `y` are as for `fit`, which this calls.

        >>> LocalOutlierFactor(n_neighbors=2, contamination=0.5).fit_predict([[1], [2], [3], [9]]).tolist()
        [1, -1, 1, -1]
        """
        return np.where(self.fit(X)._margin(self.negative_outlier_factor_) < 0, -1, 1)

    @available_if(_scores_new_rows)  # type: ignore[untyped-decorator]
    def score_samples(self, X: ArrayLike) -> Floats:
        """(m,) Minus the LOF of each new row against the fitted table: lower is odder. It needs `novelty=True`.

        `X` is (m, d), or the (m, n) distances to the fitted rows with `metric="precomputed"`.

        >>> model = LocalOutlierFactor(n_neighbors=2, novelty=True).fit([[1], [2], [3], [9]])
        >>> model.score_samples([[8]]).round(4).tolist()
        [-2.4615]
        """
        check_is_fitted(self)
        with self._workers():
            return -self._table.score_new(validate_data(self, X, reset=False))

    @available_if(_scores_new_rows)  # type: ignore[untyped-decorator]
    def decision_function(self, X: ArrayLike) -> Floats:
        """(m,) `score_samples(X) - offset_` for the new rows `X`: negative for outliers. It needs `novelty=True`.

        A row that is below the offset only by rounding gets 0.

        >>> model = LocalOutlierFactor(n_neighbors=2, novelty=True).fit([[1], [2], [3], [9]])
        >>> model.decision_function([[8]]).round(4).tolist()
        [-0.9615]
        """
        return self._margin(self.score_samples(X))

    @available_if(_scores_new_rows)  # type: ignore[untyped-decorator]
    def predict(self, X: ArrayLike) -> Ints:
        """(m,) A label for each new row: -1 for an outlier and 1 for the rest. It needs `novelty=True`.

        `X` is as for `score_samples`.

        >>> model = LocalOutlierFactor(n_neighbors=2, novelty=True).fit([[1], [2], [3], [9]])
        >>> model.predict([[2.5], [40]]).tolist()
        [1, -1]
        """
        return np.where(self.decision_function(X) < 0, -1, 1)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.positive_only = self.metric == "precomputed"
        return tags

    def _margin(self, negated: Floats) -> Floats:
        """How far inside the offset each row is. One that is outside only by rounding gets 0."""
        margin = negated - self.offset_
        return np.where(flagged(-negated, -self.offset_), margin, np.maximum(margin, 0.0))

    def _share(self) -> float | None:
        if self.contamination == "auto":
            return None
        if not isinstance(self.contamination, Real) or not 0 < float(self.contamination) <= 0.5:
            raise InputError(f"contamination must be 'auto' or in (0, 0.5], not {self.contamination!r}.")
        return float(self.contamination)

    def _metric(self) -> Any:
        if self.metric_params:
            raise InputError("metric_params is not supported. Use p, or pass precomputed distances.")
        if self.metric != "minkowski":
            return _ALIASES.get(self.metric, self.metric)
        for name, metric in METRICS.items():
            if metric.power == self.p:
                return name
        raise InputError(
            f"p must be 1, 2 or infinity, not {self.p!r}. For others, pass precomputed distances."
        )

    def _workers(self) -> AbstractContextManager[object]:
        return nullcontext() if self.n_jobs is None else parallel_config(n_jobs=self.n_jobs)
