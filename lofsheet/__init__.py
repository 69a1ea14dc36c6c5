"""The Local Outlier Factor, with workbooks in which every step is a live formula.

lof                 Textbook LOF on an array. It returns a `Result`, which holds every step.
analyze             The same for a file or data frame with ids, text, gaps and groups.
compare             k-distance, LOF and Isolation Forest side by side.
verify              Recalculate a workbook and compare it with NumPy.
LocalOutlierFactor  A scikit-learn estimator.
plots               The course's pictures. Import it as `lofsheet.plots`.

>>> import lofsheet
>>> lofsheet.lof([1, 2, 3, 9], k=2)
<LOF with k = 2: 1 of 4 rows flagged (LOF above 1.5)>
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lofsheet.errors import InputError
from lofsheet.version import __version__

if TYPE_CHECKING:
    from lofsheet.analysis.result import Result
    from lofsheet.api import analyze, compare, lof
    from lofsheet.core.fit import InfiniteScoreWarning
    from lofsheet.estimator import LocalOutlierFactor
    from lofsheet.verification.verify import Verification, verify

__all__ = [
    "InfiniteScoreWarning",
    "InputError",
    "LocalOutlierFactor",
    "Result",
    "Verification",
    "__version__",
    "analyze",
    "compare",
    "lof",
    "verify",
]

# Loaded on first use, so that the command line starts without NumPy and `lof` without scikit-learn.
_HOMES = {
    "InfiniteScoreWarning": "core.fit",
    "LocalOutlierFactor": "estimator",
    "Result": "analysis.result",
    "Verification": "verification.verify",
    "analyze": "api",
    "compare": "api",
    "lof": "api",
    "verify": "verification.verify",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
