"""The choices a user can make. Nothing heavy is imported here, so `--help` can list them at once."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from lofsheet.errors import InputError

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


@dataclass(frozen=True, kw_only=True)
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


def parse_k(text: str) -> int | range | None:
    """20, a range such as 10:50 or 10:50:5, or auto."""
    if text.strip().lower() == "auto":
        return None
    match = re.fullmatch(r"\s*(-?\d{1,18})\s*(?::\s*(\d{1,18})\s*(?::([1-9]\d{0,17}))?)?", text)
    if not match or (match[2] and int(match[2]) < int(match[1])):
        raise InputError(
            f"-k takes a whole number such as 20, or a rising range such as 10:50, not {text!r}."
        )
    return range(int(match[1]), int(match[2]) + 1, int(match[3] or 1)) if match[2] else int(match[1])


def settings_from(asked: Mapping[str, Any], saved: Mapping[str, str]) -> Settings:
    """What was asked for. Where that is None, what a workbook had saved, and failing that the default."""
    chosen: dict[str, Any] = {**saved, **{name: value for name, value in asked.items() if value is not None}}
    k = chosen.pop("k", None)
    return Settings(parse_k(k) if isinstance(k, str) else k, **chosen)
