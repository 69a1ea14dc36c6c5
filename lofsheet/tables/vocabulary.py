"""What the words in a column's name say about it, in the languages that exports usually come in."""

import re
import unicodedata


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# A name that ends in one of these labels its rows: "Claim no", "customer_id", "Post code".
_IDENTIFIER_ENDINGS = _words(
    "id ids identifier uuid guid key pk code codes no nr num nbr number numero nummer # ref reference zip "
    "zipcode postcode postalcode plz cep fips phone telephone tel telefon telefono mobile fax sku ean upc "
    "gtin isbn ssn iban serial barcode codigo pid uid sno acct blz bsb mcc routing"
)
_IDENTIFIER_BEGINNINGS = _words("id code codigo cod zip postal")
_IDENTIFIER_COMPOUND = re.compile(
    r".*(\w{3}(nummer|nr)|postleitzahl|kostenstelle|cost cent(re|er))"
    r"|\w{3,}(?<![aou])(?<!val|hyb|.br|.gr|.ac|lip|sol|hum|rap)id"
    r"|(emp|cust|dept|acc|acct|account|order|invoice|item|part|product|store)(no|num|number|code|key)"
)
# These label their rows only when they are the whole name: "Account" does, "Account balance" does not.
_ENTITIES = _words(
    "name index idx row record obs observation case subject participant patient respondent student employee "
    "customer client user member account konto invoice order ticket claim transaction store branch vendor "
    "supplier product item sample station card version"
)
_DATES = _words("date datum fecha timestamp datetime dt epoch created updated modified posted dob yyyymmdd")
_PERIODS = _words(
    "year yr fy month week weekday day quarter period hour jahr monat annee mois ano mes anno jaar"
)
_TIMES = _words("time ts at on zeit when")
_MEASUREMENTS = _words(
    "x y z amount amt value price cost total sum balance salary income revenue sales profit spend fee rent "
    "qty quantity count age weight height length width size area volume distance duration score rating rate "
    "temperature temp pressure population units bytes dose debit credit betrag preis menge wert anzahl "
    "montant prix importe"
)
_COUNTERS = _words("n i seq sequence line rank position pos counter step trial run")
_COUNTING = _words("of per total mean average")
_OF_A_DATE = _PERIODS | _words("fiscal calendar financial tax birth model order posting start end report iso")


def words_in(name: str) -> list[str]:
    """The words of a name such as "customerID" or "Claim no. (old)", less accents and bracketed text."""
    name = re.sub(r"[(\[].*?[)\]]", " ", name).replace("\xb0", "o")
    plain = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return re.findall(r"[^\W\d_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", plain).lower())


def names_identifier(name: str) -> bool:
    """Whether a column of whole numbers with this name labels its rows."""
    words = words_in(name)
    if not words or _COUNTING.intersection(words) or re.match(r"NO\d", name):  # NO2 is a gas.
        return False
    if len(words) == 1 and words[0] in _ENTITIES:
        return True
    compound = _IDENTIFIER_COMPOUND.fullmatch(" ".join(words)) is not None
    return compound or words[-1] in _IDENTIFIER_ENDINGS or words[0] in _IDENTIFIER_BEGINNINGS


def names_date(name: str) -> bool:
    """Whether a column with this name holds dates, however they are written."""
    words = words_in(name)
    if not words or names_measurement(name) or {"to", "since", "days"}.intersection(words):
        return False
    return words[-1] in _DATES or words[-1].endswith("datum") or words[0] in ("date", "fecha")


def names_period(name: str) -> bool:
    """Whether a name is that of a year, a month or the like: "Fiscal year", but not "Visits per day"."""
    words = words_in(name)
    if not words or names_measurement(name) or "/" in name or "per" in words:
        return False
    return words[0] in ("year", "jahr") or (
        words[-1] in _PERIODS and (len(words) == 1 or words[0] in _OF_A_DATE)
    )


def names_counter(name: str) -> bool:
    """Whether a name is one that running numbers often have. It could as well be that of a count."""
    return not _COUNTERS.isdisjoint(words_in(name))


def names_time(name: str) -> bool:
    """Whether a name could be that of a moment. It could as well be that of a duration."""
    return not _TIMES.isdisjoint(words_in(name)[-1:])


def names_measurement(name: str) -> bool:
    """Whether a name says that its numbers are quantities, even if they happen to count 1, 2, 3."""
    return not _MEASUREMENTS.isdisjoint(words_in(name))


def is_usual_heading(name: str) -> bool:
    """Whether a cell says what many headers say."""
    return len(words_in(name)) <= 3 and (
        names_identifier(name) or names_date(name) or names_measurement(name)
    )
