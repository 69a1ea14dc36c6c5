"""What kind of thing one cell holds."""

import datetime
import re
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from numbers import Real
from typing import Literal

from lofsheet.tables.spelling import plain_characters, shape_of, spelling_of

Kind = Literal["blank", "missing", "number", "date", "text"]

NO_STORED_VALUE = "#formula with no stored value"
"""Stands in for a formula that no spreadsheet program has calculated yet."""

_MISSING = re.compile(
    r"[-.?*_/\u2026]{1,3}|:( [a-z]{1,2})?|n\.? ?/?[adv]\.?|k\.? ?a\.?|[-+]?(nan|inf|infinity|\u221e)|nat|null|none|nil"
    r"|missing|unknown|not (available|applicable)|tb[acd]|<na>|\\n|#n/a|#nv|#[a-z/9]+[!?]|#{2,}|err:999|"
    + NO_STORED_VALUE
)
_MONTH = r"(jan|f[eé][bv]|m[aä][ryi]|a[pvb]r|ju[nli]|a[ugo][gûo]|se[pt]|o[ck]t|nov|d[eié][cz]|ene)\w{0,6}\.?"
_DATE = re.compile(
    r"(\w{2,9}\.?,? )?(9{1,4}([-/.]) ?99?\3 ?9{1,4}|9999[-/]99?(?!9)|99?/9999|9+:99|9+ days?,? 99?:99|9{8}t9999|9999年"
    rf"|99?(st|nd|rd|th|\.)?[-/ ]?{_MONTH}[-/ ,]+99|99?[-/ ]?{_MONTH}$|{_MONTH}[-/ ]99"
    r"|9999[- ]?[qw]9|q9[- ]?99).{0,30}"
)
_DATE_TYPES = (datetime.date, datetime.time, datetime.timedelta)
_LONGEST_SHAPE = 100


def is_number_type(cell_type: type) -> bool:
    """Whether cells of this type are numbers as they stand."""
    return cell_type is not bool and issubclass(cell_type, Real | Decimal)


def kind_of(cell: object) -> Kind:
    """What a cell holds. "missing" is a stand-in for a value, such as N/A or an error."""
    if isinstance(cell, str):
        return _kind_of_shape(shape_of(plain_characters(cell[:_LONGEST_SHAPE])))
    if isinstance(cell, _DATE_TYPES):
        return "date"
    if is_number_type(type(cell)):
        return "number" if cell == cell else "blank"
    return "text"


@lru_cache(maxsize=4096)
def _kind_of_shape(shape: str) -> Kind:
    if not shape.strip():
        return "blank"
    if spelling_of(shape):
        return "number"
    if _MISSING.fullmatch(shape.lower()):
        return "missing"
    return "date" if _DATE.fullmatch(shape.lower()) else "text"


def usual_kind(cells: Iterable[object]) -> Kind:
    """The commonest of number, date and text, in that order if they tie; "blank" if there is none."""
    kinds = list(map(kind_of, cells))
    candidates: tuple[Kind, ...] = ("number", "date", "text")
    usual = max(candidates, key=kinds.count)
    return usual if usual in kinds else "blank"
