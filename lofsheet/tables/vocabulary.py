"""What the words in a column's name or a row's label say about it. They break ties, where values could be either."""

import re
import unicodedata
from itertools import accumulate, pairwise
from typing import Literal

from lofsheet.arrays import Array
from lofsheet.tables.names import fold
from lofsheet.tables.spelling import is_unit


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_PHONES = _words("phone telephone tel telefon telefono mobile fax")
# A name that ends in one of these labels its rows: "Claim no", "customer_id", "Post code".
_IDENTIFIER_ENDINGS = _PHONES | _words(
    "id ids identifier uuid guid key pk code codes no nr nbr # ref reference zip "
    "zipcode postcode postalcode plz cep fips sku ean upc gtin isbn ssn iban serial barcode codigo pid uid "
    "hhid rowid sno acct blz bsb mcc routing"
)
_IDENTIFIER_BEGINNINGS = _words("id code codigo cod zip postal код номер")
# These may also count: "Platelet number".
_NUMBERS = _words("num number numero nummer")
# These label their rows only when they are the whole name: "Account" does, "Account balance" does not.
_ENTITIES = _words(
    "name index idx row record obs observation case subject participant patient respondent student employee "
    "customer client user member account konto invoice order ticket claim transaction store branch vendor "
    "supplier product item sample station card version document department dept plant site section roll bib "
    "county district tract batch lot trial replicate device location emp cust acc acct part"
)
_IDENTIFIER_COMPOUND = re.compile(
    r".*(\w{3}(nummer|nr|konto)|postleitzahl|kostenstelle|cost cent(re|er)|コード|番号|编号|代码)"
    rf"|(.* )?({'|'.join(_ENTITIES | _IDENTIFIER_ENDINGS)}) ?(id|no|num|number|code|key)"
)
_CATEGORIES = _words(
    "class label target category type group cluster status species sex gender treatment region"
)
_DATES = _words("date datum fecha timestamp datetime dob yyyymmdd")
_YEARS = _words("year years yr fy jahr annee ano anno jaar")
_PERIODS = (_YEARS - {"years"}) | _words("month week weekday day doy quarter period hour monat mois mes")
_TIMES = _words("time ts at on zeit when dt epoch millis created updated modified posted due")
_MEASUREMENTS = _words(
    "x y z amount amt value price cost total sum balance salary income revenue sales profit spend fee rent "
    "qty quantity count age weight height length width size area volume distance duration score rating rate "
    "temperature temp pressure population units bytes dose debit credit betrag preis menge wert anzahl "
    "montant prix importe gdp pop odometer mileage"
)
_COUNTERS = _words("n i seq sequence line rank position pos counter step trial run")
_COUNTING = _words("of per total mean average")
_OF_A_DATE = _PERIODS | _words("fiscal calendar financial tax birth model order posting start end report iso")

# The labels of rows that are not records, in over a dozen languages.
Summary = Literal["full marks", "subtotal", "total", "mean", "with total", "all", "statistic"]
_SUMS = (
    "total|totaal|totalt|totale|totales|totaux|totals|sum|sums|summe|summa|suma|somme|soma|gesamt|gesamtsumme"
    "|gesamtergebnis|gesamtbetrag|insgesamt|zusammen|ergebnis|razem|celkem|toplam|yhteensä|összesen|i alt"
    "|итого|всего|合計|合计|总计|総計|합계"
)
_SUBTOTALS = "sub-? ?totals?|subtotaal|sous-total|zwischensumme|小計|小计"
_AVERAGES = "mean|average|avg|median|mittelwert|durchschnitt|moyenne|promedio"
# A quick search for these finds every word for a total or an average.
_STEMS = (
    f"tota|sum|som|samt|zusammen|ergebnis|razem|celkem|toplam|yhteens|sszesen|i alt|итого|всего|計|计|합계|{_AVERAGES}"
).split("|")
_LABELS: dict[Summary, str] = {
    "full marks": r"points possible|possible points|(max\.?|maximum|full) (points|marks?)|out of",
    "subtotal": rf".*\b({_SUBTOTALS}|grand total)\b.*",
    "total": rf"\W*((overall|gran) )?({_SUMS})( g[eé]n[eé]ral| geral)?\W*(\(.*\))?",
    "with total": rf".*\b({_SUMS})\b.*|all .*",
    "mean": rf"((overall|weighted|grand|class|group|sample|national) )?({_AVERAGES})( (score|mark|grade|value))?"
    "|overall",
    "all": "all",
    "statistic": r"min|max|minimum|maximum|highest|lowest|count|mode|range|variance|std|sd|std?\.? ?dev(iation)?"
    "|standard (deviation|error)",
}
_BALANCE = re.compile(
    r"((opening|closing|beginning|starting|ending|previous) balance|(balance )?((brought|carried) forward|[bc]/f)"
    r"|balance forward|(anfangs|end|begin|eind)saldo|saldovortrag|(alter|neuer) (saldo|kontostand)"
    r"|saldo (inicial|iniziale|anterior|finale?)|solde (initial|final|précédent)|(ancien|nouveau) solde)"
    r"( (as )?(at|of|on|am|au))?[\W\d]*"
)
_LONGEST_LABEL = 200


def words_in(name: str) -> list[str]:
    """The words of a name such as "customerID" or "Claim no. (old)", less accents and bracketed text."""
    name = re.sub(r"[(\[].*?[)\]]", " ", name).replace("\xb0", "o")
    plain = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name)))
    return re.findall(r"[^\W\d_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", plain).lower())


def _is_numbered(name: str) -> bool:
    """Whether a name is one of a series, as "Week 1" and "Item 2" are, with measurements under each."""
    return re.match(r"[^(\[]*\d", name) is not None


def names_identifier(name: str, is_first: bool = True) -> bool:
    """Whether a column of whole numbers with this name labels its rows."""
    words = words_in(name)
    if not words or _COUNTING.intersection(words) or re.match(r"NO\d", name):  # NO2 is a gas.
        return False
    if name.lower() == "no":  # Further on it is an answer, as in "Yes, No, Unsure".
        return is_first
    if len(words) == 1 and words[0] in _ENTITIES:
        return not _is_numbered(name)
    compound = _IDENTIFIER_COMPOUND.fullmatch(" ".join(words)) is not None
    return compound or words[-1] in _IDENTIFIER_ENDINGS or words[0] in _IDENTIFIER_BEGINNINGS


def hints_at_identifier(name: str) -> bool:
    """Whether a name ends as "policyid" and "Docket number" do, but also "Aphid" and "Platelet number"."""
    words = words_in(name)
    is_numbered = any(word.endswith(("id", *_NUMBERS)) for word in words[-1:]) or words[:1] == ["numero"]
    return is_numbered and _COUNTING.isdisjoint(words)


def names_phone(name: str) -> bool:
    """Whether a name could be that of phone numbers. It could as well be that of a bill or of visits."""
    return not _PHONES.isdisjoint(words_in(name)[-1:])


def names_category(name: str) -> bool:
    """Whether small whole numbers with this name stand for kinds: "class", but not "Class size"."""
    return " ".join(words_in(name)) in _CATEGORIES and not _is_numbered(name)


def names_date(name: str) -> bool:
    """Whether a column with this name holds dates, however they are written."""
    words = words_in(name)
    if not words or names_measurement(name) or {"to", "since", "days"}.intersection(words):
        return False
    return words[-1] in _DATES or words[-1].endswith("datum") or words[0] in ("date", "fecha")


def names_period(name: str) -> bool:
    """Whether a name is that of a year, a month or the like: "Fiscal year", but not "Visits per day"."""
    words = words_in(name)
    if not words or names_measurement(name) or _is_numbered(name) or "/" in name or "per" in words:
        return False
    return words[-1] in _PERIODS and (len(words) == 1 or words[0] in _OF_A_DATE) and "over" not in words


def names_year(name: str) -> bool:
    """Whether a name could be that of a year: "Year built", but also "Year-end stock"."""
    has_year = any(word.endswith(tuple(_YEARS)) for word in words_in(name)) and not re.search("/| per ", name)
    return names_period(name) or (has_year and not (names_measurement(name) or _is_numbered(name)))


def names_counter(name: str) -> bool:
    """Whether a name is one that running numbers often have. It could as well be that of a count."""
    return not _COUNTERS.isdisjoint(words_in(name))


def names_time(name: str) -> bool:
    """Whether a name could be that of a moment. It could as well be that of a duration."""
    return not _TIMES.isdisjoint(words_in(name)[-1:]) and not names_measurement(name)


def names_measurement(name: str) -> bool:
    """Whether a name says that its numbers are quantities, even if they happen to count 1, 2, 3."""
    return not _MEASUREMENTS.isdisjoint(words_in(name))


def hints_at_measurement(name: str) -> bool:
    """Whether a name has a unit, as "Depth (m)" does, or is a plural, as "Rooms" is."""
    unit = re.search(r"[(\[](.+)[)\]]$", name)
    is_plural = any(re.fullmatch("[a-z]{2,}[^aiosu]s", word) for word in words_in(name)[:1])
    return is_plural or (unit is not None and is_unit(unit[1]))


def is_usual_heading(name: str) -> bool:
    """Whether a cell says what many headers say."""
    return len(words_in(name)) <= 3 and (
        names_identifier(name) or name.lower() in _NUMBERS or names_date(name) or names_measurement(name)
    )


def summary_in(label: str) -> Summary | None:
    """What kind of summary a label could name."""
    text = fold(label[:_LONGEST_LABEL])
    return next((kind for kind, words in _LABELS.items() if re.fullmatch(rf"({words})\W*", text)), None)


def names_balance(label: str) -> bool:
    """Whether a label says no more than "Opening balance" or the like, with perhaps a date."""
    return _BALANCE.fullmatch(fold(label[:_LONGEST_LABEL])) is not None


def find_summary_words(cells: Array) -> list[int]:
    """The positions of the cells that may have a word for a total, found by searching them all at once."""
    written = cells.tolist()
    repeats = len(set(written[:10_000])) < 9_000
    texts = [cell for cell in (set(written) if repeats else written) if type(cell) is str]
    joined = "\0".join(texts).lower()
    hits = sorted(match.start() for stem in _STEMS if stem in joined for match in re.finditer(stem, joined))
    found = {texts[at] for at in accumulate(joined.count("\0", *span) for span in pairwise([0, *hits]))}
    return [row for row, cell in enumerate(written) if cell in found] if found else []
