"""The ways in which people write one number: signs, marks, currencies and units."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal, NamedTuple

Mark = Literal["point", "comma"]

_LOOKALIKES = str.maketrans(
    {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
    | dict.fromkeys("\xa0\u2007\u2009\u202f\u3000\u200b\u200e\u200f\ufeff", " ")
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | {"\u2019": "'", "\uffe5": "\xa5", "\uffe1": "\xa3"}
    # The signs that stand beside numbers, as a wrongly guessed code page shows them.
    | {
        bytes([byte]).decode(page, "replace"): sign
        for page in ("cp932", "cp1250", "cp1251")
        for byte, sign in zip(b"\x80\xa0\xa3\xa5\xb0\xb5", "€ £¥°\xb5", strict=True)
    }
)
# Excel's accounting format writes zero as a dash beside the currency sign. A dash alone is a missing value.
_ACCOUNTING_ZERO = re.compile(r"([$£€]) *-(?![^\0])|(?<![^\0])- *([$£€])(?![^\0])")
_ALL_NINES = str.maketrans("012345678", "9" * 9)
_LONGEST_NUMBER = 80

# These patterns see shapes, in which every digit is a 9.
_PARTS = re.compile(r"([^9]*?)([.,]?9(?:[9.,' ]*9)?\.?(?:[eE][-+]?9{1,3})?)([^9]*|\s*[ck]?m9)")
_DIGITS: dict[Mark, re.Pattern[str]] = {
    "point": re.compile(r"(9*|9{1,3}([,' ])999((?:\2)999)*|99?(,99)+,999)(\.9*)?([eE].*)?"),
    "comma": re.compile(r"(9*|9{1,3}([.' ])999((?:\2)999)*)(,9+)?([eE].*)?"),
}
# Statistical offices mark a value as provisional, estimated and so on. A k or an m would multiply it.
_FOOTNOTE = re.compile(r" ([a-jln-z]|[bdepu]{2,3})| ?([*†‡]{1,3}|\([A-Za-z]\)|\[[A-Za-z]\])")
_CURRENCY_WORDS = re.compile(r"(kr|kč|zł|lei|rs|rp|rm|fr|sfr|r|euros?|円|元|руб)\.?")  # noqa: RUF001
_UNITS = re.compile(
    r"%|‰|° ?[cf]?|[\xb5\u03bcnmck]?(m[9²³]?|g|l|s|w|wh|v|hz|pa|j|cal|mol)|[kmgt]b|[mg](wh?|hz|pa)"
    r"|hpa|m?bar|psi|mmhg|db|ppm|ppb|rpm|bpm|mph|kph|mpg|ma|t|oz|lbs?|in|ft|yd|mi|gal|ha|sq ?ft|px"
    r"|h|hrs?|hours?|mins?|minutes?|secs?|seconds?|days?|weeks?|months?|yrs?|years?|pcs|units?|items?|pts"
)


class Spelling(NamedTuple):
    """How to get the number out of any text with one shape."""

    digits: slice
    marks: frozenset[Mark]
    """The decimal marks under which the digits are a number."""
    has_mark: bool
    """Whether the digits hold a point or a comma."""
    negative: bool
    unit: str
    is_money: bool
    is_bare: bool
    """Whether the text is nothing but a sign and digits with at most one mark."""
    has_plus: bool
    has_cents: bool
    has_footnote: bool


def plain_characters(text: str) -> str:
    """Text with ASCII for typographic spaces, dashes and wide digits, and a 0 for the zero of accountants."""
    text = text if text.isascii() else text.translate(_LOOKALIKES)
    return _ACCOUNTING_ZERO.sub(r"\1\g<2>0", text) if "-" in text and re.search("[$£€]", text) else text


def shape_of(text: str) -> str:
    """Text with each digit as 9. A long column has few shapes, so each is worked out only once."""
    return text.translate(_ALL_NINES)


@lru_cache(maxsize=4096)
def spelling_of(shape: str) -> Spelling | None:
    """How a number with this shape is spelled, or None if it is no number."""
    match = _PARTS.fullmatch(shape) if len(shape) <= _LONGEST_NUMBER else None
    if not match:
        return None
    before, digits, after = match.groups()
    marks = frozenset(mark for mark, pattern in _DIGITS.items() if pattern.fullmatch(digits))
    has_footnote = bool(_FOOTNOTE.fullmatch(after)) and not is_unit(after.strip())
    signed = _take_sign(before, "" if has_footnote else after)
    if not marks or not signed:
        return None
    negative, prefix, suffix = signed
    has_mark = "." in digits or "," in digits
    # Letters that touch whole digits, as in R12 or PEN100, make a code.
    if (prefix and suffix) or (before[-1:].isalpha() and not has_mark):
        return None
    unit = prefix or suffix
    is_money = bool(unit) and not is_unit(suffix)
    if is_money and not _is_currency(unit):
        return None
    is_bare = before in ("", "-", "+") and not after and sum(map(digits.count, ".,' ")) == has_mark
    has_cents = digits.endswith((".99", ",99"))
    span = slice(*match.span(2))
    return Spelling(
        span, marks, has_mark, negative, unit, is_money, is_bare, before == "+", has_cents, has_footnote
    )


def spelling_in(text: str) -> Spelling | None:
    """How the number in one cell is spelled, or None if it is no number."""
    return spelling_of(shape_of(plain_characters(text)))


def known_unit(text: str) -> str:
    """The currency or unit that text after a number would be, or ""."""
    spelling = spelling_in(f"9 {text}")
    return spelling.unit if spelling else ""


def is_money(unit: str) -> bool:
    """Whether a unit is a currency."""
    spelling = spelling_of(f"9 {unit}")
    return spelling is not None and spelling.is_money


def _take_sign(before: str, after: str) -> tuple[bool, str, str] | None:
    """Whether the text around the digits makes them negative, and what is left of it on each side."""
    before, after = before.lstrip("'"), after.strip()
    if before.startswith('="') and after.endswith('"'):  # How exports stop Excel from dropping zeros.
        before, after = before[2:], after[:-1]
    signs = []
    if "(" in before and ")" in after:
        before, after = before.replace("(", "", 1), after.replace(")", "", 1)
        signs.append("-")
    if after.upper().endswith(("CR", "DR")) and not after[-3:-2].isalpha():
        signs.append("-" if after[-2] in "Cc" else "+")
        after = after[:-2]
    if before.rstrip().endswith("-") and before.rstrip()[:-1].isalpha():  # A code, such as PEN-100.
        return None
    signs += re.findall("[-+]", before) + re.findall("-", after)
    if len(signs) > 1:
        return None
    return signs == ["-"], before.strip(" -+"), after.strip(" -")


def is_unit(text: str) -> bool:
    """Whether text is a unit of measurement, such as kg or m/s."""
    return all(_UNITS.fullmatch(part) for part in text.lower().split("/"))


def _is_currency(text: str) -> bool:
    if unicodedata.category(text[-1]) == "Sc":
        return re.fullmatch("[A-Z]{0,3}", text[:-1]) is not None
    if re.fullmatch("[A-Z]{3}", text):
        from babel.numbers import is_currency

        return is_currency(text)
    return _CURRENCY_WORDS.fullmatch(text.lower()) is not None
