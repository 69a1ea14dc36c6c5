"""The choices a user can make. Nothing heavy is imported here, so `--help` can list them at once."""

from dataclasses import dataclass
from typing import Literal

Rule = Literal["distinct", "ties", "first"]
TableRule = Literal["auto", Rule]
Metric = Literal["euclidean", "manhattan", "chebyshev"]
Scale = Literal["none", "z-score", "min-max", "robust"]
TableScale = Literal["auto", Scale]
Missing = Literal["auto", "skip", "median"]
LayoutName = Literal["auto", "lesson", "matrix", "neighbors", "values"]
EngineName = Literal["ironcalc", "libreoffice"]

DEFAULT_THRESHOLD = 1.5
SMALL_TABLE = 50
"""With fewer rows than this, the automatic settings stay close to the textbook."""


@dataclass(frozen=True)
class Settings:
    """How a table is scored, as it was asked for. Without a `k`, each group gets the default for its size."""

    k: int | range | None = None
    metric: Metric = "euclidean"
    scale: TableScale = "auto"
    rule: TableRule = "auto"
    threshold: float | str = "auto"
    """A score, a share of the rows such as "2%", or "auto"."""
    is_textbook: bool = False
    """Whether the default k is the textbook's, which stops at 20."""


@dataclass(frozen=True)
class ReadOptions:
    """How a table is read. Whatever is left unset is worked out from the table."""

    columns: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    id: str | None = None
    group_by: str | tuple[str, ...] | None = None
    sheet: str | None = None
    range: str | None = None
    missing: Missing | None = None
    decimal: Literal["point", "comma"] | None = None
    header: bool | None = None
    encoding: str | None = None
