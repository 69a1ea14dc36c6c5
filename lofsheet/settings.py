"""The choices a user can make. Nothing heavy is imported here, so `--help` can list them at once."""

from dataclasses import dataclass
from typing import Literal

Rule = Literal["distinct", "ties", "first"]
Metric = Literal["euclidean", "manhattan", "chebyshev"]
Scale = Literal["none", "z-score", "min-max"]
TableScale = Literal["auto", Scale]
Missing = Literal["skip", "median"]
LayoutName = Literal["auto", "lesson", "matrix", "neighbors", "values"]
EngineName = Literal["ironcalc", "libreoffice"]

DEFAULT_THRESHOLD = 1.5


@dataclass(frozen=True)
class Settings:
    """How a table is scored. Without a `k`, each group gets the default for its size."""

    k: int | range | None = None
    metric: Metric = "euclidean"
    scale: TableScale = "auto"
    rule: Rule = "distinct"
    threshold: float = DEFAULT_THRESHOLD


@dataclass(frozen=True)
class ReadOptions:
    """How a table is read. Whatever is left unset is worked out from the table."""

    columns: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    id: str | None = None
    group_by: str | None = None
    sheet: str | None = None
    range: str | None = None
    missing: Missing = "skip"
    decimal: Literal["point", "comma"] | None = None
    header: bool | None = None
    encoding: str | None = None
