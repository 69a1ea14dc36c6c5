"""The words that label a total, an average or a balance, in over a dozen languages."""

import re
from itertools import accumulate, pairwise
from typing import Literal

from lofsheet.arrays import Array
from lofsheet.tables.names import fold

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
