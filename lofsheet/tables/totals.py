"""Find the rows that sum up other rows. A word alone is seldom enough, and nor is arithmetic alone."""

import re

import numpy as np

from lofsheet.arrays import Array, Bools, Floats
from lofsheet.tables.cells import kind_of
from lofsheet.tables.grid import Body
from lofsheet.tables.names import fold
from lofsheet.tables.outline import subtotals_in_outline
from lofsheet.tables.profile import Profile

_SUMS = (
    "total|totaal|totalt|totale|totales|totaux|totals|sum|sums|summe|summa|suma|somme|soma|gesamt|gesamtsumme"
    "|gesamtergebnis|gesamtbetrag|insgesamt|zusammen|ergebnis|razem|celkem|toplam|yhteensä|összesen|i alt"
    "|итого|всего|合計|合计|总计|総計|합계"
)
_SUBTOTALS = "sub-? ?totals?|subtotaal|sous-total|zwischensumme|小計|小计"
_AVERAGES = "mean|average|avg|median|mittelwert|durchschnitt|moyenne|promedio"
_STATISTICS = (
    r"min|max|minimum|maximum|highest|lowest|count|mode|range|variance|std|sd|std?\.? ?dev(iation)?"
    "|standard (deviation|error)|all"
)
# A quick search for these finds every word for a total or an average.
_STEMS = (
    f"tota|sum|som|samt|zusammen|ergebnis|razem|celkem|toplam|yhteens|sszesen|i alt|итого|всего|計|计|합계|{_AVERAGES}"
).split("|")
_ONLY_TOTAL = re.compile(
    rf"\W*((grand|overall|gran) )?({_SUMS}|{_SUBTOTALS})( g[eé]n[eé]ral| geral)?\W*(\(.*\))?\W*"
)
_WITH_TOTAL = re.compile(rf"\b({_SUMS}|{_SUBTOTALS})\b|^all ")
_WITH_SUBTOTAL = re.compile(rf"\b({_SUBTOTALS}|grand total)\b")
_ONLY_AVERAGE = re.compile(
    rf"(((overall|weighted|grand|class|group|sample|national) )?({_AVERAGES})( (score|mark|grade|value))?"
    r"|overall)\W*"
)
_ONLY_STATISTIC = re.compile(rf"({_STATISTICS})\W*")
_FULL_MARKS = re.compile(r"(points possible|possible points|(max\.?|maximum|full) (points|marks?)|out of)\W*")
_LABELS = (_WITH_TOTAL.search, _ONLY_AVERAGE.fullmatch, _ONLY_STATISTIC.fullmatch, _FULL_MARKS.fullmatch)

_EXACT, _ROUNDED = 1e-9, 5e-3
_LAST_ROWS = 12
_MOST_LEVELS = 200


class Totals:
    """Judges the rows that hold numbers from top to bottom, keeping the sums of those that are data."""

    def __init__(self, body: Body, profiles: list[Profile], amounts: list[int], rows: Bools) -> None:
        self.body, self.profiles, self.rows = body, profiles, rows
        self.amounts = [numbers.values for j in amounts if (numbers := profiles[j].numbers)]
        self.first_rows = np.flatnonzero(rows)[:2].tolist()
        self.last_rows = np.flatnonzero(rows)[-_LAST_ROWS:].tolist()
        self.ends = {*self.first_rows, *self.last_rows}
        # The labels that a data row nearly always has, and that a total therefore stands out by lacking.
        count = int(rows.sum())
        self.steady = [
            j
            for j, profile in enumerate(profiles)
            if j not in amounts and (profile.filled & rows).sum() > 0.6 * count
        ]
        self.labels = self._labels()
        plain = rows.copy()
        plain[list(self.labels)] = False
        self.always = {j for j in self.steady if profiles[j].filled[plain].all()}
        self.found: dict[int, str] = {}
        self.reached, self.count, self.sum = 0, 0, np.zeros(len(self.amounts))
        self.starts = [(0, self.sum)]

    def find(self) -> dict[int, str]:
        """The positions of the totals, each with the reason to give."""
        unlabelled = self.rows & bool(self.steady)
        for j in self.steady:
            unlabelled &= ~self.profiles[j].filled
        for row in sorted({*self.labels, *np.flatnonzero(unlabelled).tolist(), *self.ends}):
            self._add_rows_before(row)
            if reason := self._judge(row):
                self.found[row] = reason
                self.reached = row + 1
                self.starts = [self.starts[0], *self.starts[1:][-_MOST_LEVELS:], (self.count, self.sum)]
        return self.found | dict.fromkeys(self._outline_totals(), "total")

    def _outline_totals(self) -> list[int]:
        """The subtotals that only the grand total gives away."""
        if not self.last_rows or list(self.found) != self.last_rows[-1:]:
            return []
        rows, total = np.flatnonzero(self.rows)[:-1], self.last_rows[-1]
        found = (subtotals_in_outline(np.nan_to_num(values[rows]), values[total]) for values in self.amounts)
        return list(rows[next(filter(None, found), [])].tolist())

    def _labels(self) -> dict[int, tuple[int, str]]:
        """The rows with a word for a total or an average, each with the column and the text."""
        labels: dict[int, tuple[int, str]] = {}
        for j, (cells, profile) in enumerate(zip(self.body.columns, self.profiles, strict=True)):
            if cells.dtype != object:
                continue
            rows = np.flatnonzero(self.rows & ~profile.numbers.found if profile.numbers else self.rows)
            for row in {*rows[_containing_stem(cells[rows])].tolist(), *self.ends}:
                text = fold(str(cells[row]))
                if any(matches(text) for matches in _LABELS):
                    labels.setdefault(row, (j, text))
        return labels

    def _add_rows_before(self, row: int) -> None:
        span = slice(self.reached, row)
        self.sum = self.sum + [np.nansum(values[span][self.rows[span]]) for values in self.amounts]
        self.count += int(self.rows[span].sum())
        self.reached = row

    def _judge(self, row: int) -> str | None:
        if row not in self.labels:
            return "total" if self._is_unlabelled_total(row) else None
        column, text = self.labels[row]
        if _FULL_MARKS.fullmatch(text):
            return "summary"
        others = {j: self._has_label(row, j) for j in self.steady if j != column}
        is_complete = bool(others) and all(others.values())
        is_misplaced = self.profiles[column].kind != "text"
        stands_out = is_misplaced or (not any(others.values()) and not self.always.isdisjoint(others))
        if _WITH_TOTAL.search(text):
            return "total" if self._is_total(row, text, is_complete, stands_out, is_misplaced) else None
        is_last = self._only_summaries_below(row) and not is_complete
        if _ONLY_AVERAGE.fullmatch(text):
            return "summary" if stands_out or is_last or self._is_mean(row) else None
        if (
            text == "all"
        ):  # The margin of a pivot table holds sums or means. An answer in a survey has a count.
            is_margin = self._adds_up(row, _EXACT, 2) or (is_last and (self._values(row) % 1 > 0).any())
            return "summary" if is_margin or is_misplaced else None
        # Max is also a name, so it needs the company of another summary.
        follows_one = row - 1 in self.found and self._only_summaries_below(row)
        return "summary" if is_misplaced or follows_one or (is_last and self._is_statistic(row + 1)) else None

    def _is_total(self, row: int, text: str, is_complete: bool, stands_out: bool, is_misplaced: bool) -> bool:
        if _WITH_SUBTOTAL.search(text) and not is_complete:
            return True
        if is_complete and not is_misplaced:  # As full as any data row: a payee may be called Total.
            return self._adds_up(row, _EXACT, 2) or bool(_WITH_SUBTOTAL.fullmatch(text))
        is_last = self._only_summaries_below(row)
        if _ONLY_TOTAL.fullmatch(text):
            return stands_out or is_last or self._adds_up(row, _ROUNDED, 1)
        if is_misplaced or (stands_out and is_last) or self._adds_up(row, _ROUNDED, 2):
            return True
        return (stands_out or bool(self.found)) and self._adds_up(row, _EXACT, 1)

    def _is_mean(self, row: int) -> bool:
        return self.count > 2 and bool(
            np.isclose(self._values(row), self.sum / self.count, rtol=_ROUNDED).all()
        )

    def _has_label(self, row: int, column: int) -> bool:
        return kind_of(self.body.columns[column][row]) not in ("blank", "missing")

    def _is_statistic(self, row: int) -> bool:
        return row in self.labels and not _WITH_TOTAL.search(self.labels[row][1])

    def _only_summaries_below(self, row: int) -> bool:
        return row in self.last_rows and all(later in self.labels for later in self.last_rows if later > row)

    def _is_unlabelled_total(self, row: int) -> bool:
        if self.steady and not any(self._has_label(row, j) for j in self.steady):
            by_chance = len(self.steady) == 1 and _digits(self._values(row)) < 3  # As 3 follows 1 and 2.
            return self._adds_up(row, _EXACT, 3 if by_chance else 2)
        if self.body.left is None or len(self.last_rows) < 5:
            return False
        if row == self.last_rows[-1] and self.count >= 4:
            return self._is_sum_beyond_chance(row, self.sum, self.last_rows[-2])
        is_named_first = row == self.first_rows[0] and bool(self.steady)
        return is_named_first and self._is_sum_beyond_chance(row, self._sum_below(row), self.first_rows[1])

    def _is_sum_beyond_chance(self, row: int, sums: Floats, beside: int) -> bool:
        """In one column, agreement may also be by design: a repayment of all, or a series that doubles."""
        values = self._values(row)
        agrees = np.isclose(values, sums, rtol=_EXACT, atol=0) & (values != 0)
        agrees &= values != 2 * self._values(beside)
        most = max(bool(self.steady), np.isfinite(values).sum() / 2)
        return bool(agrees.sum() > most and _digits(np.unique(values[agrees])) >= 4)

    def _sum_below(self, row: int) -> Floats:
        return np.array([np.nansum(values[row + 1 :][self.rows[row + 1 :]]) for values in self.amounts])

    def _values(self, row: int) -> Floats:
        return np.array([values[row] for values in self.amounts])

    def _adds_up(self, row: int, tolerance: float, fewest: int) -> bool:
        """Whether most of a row's numbers sum the data since an earlier total, or all that follows."""
        values = self._values(row)
        sums = [self.sum - start for count, start in self.starts if self.count - count >= fewest]
        if not self.count:
            sums = [self._sum_below(row)]
        given = np.isfinite(values) & (values != 0)
        if not sums or not given.any():
            return False
        agrees = np.abs(np.array(sums) - values) <= tolerance * np.abs(values)
        return bool(2 * (agrees & given).sum(axis=1).max() >= given.sum())


def _digits(values: Floats) -> int:
    """How many significant digits the values have between them."""
    return sum(len(f"{abs(value):.12g}".replace(".", "").strip("0")) for value in values[np.isfinite(values)])


def _containing_stem(cells: Array) -> list[int]:
    """The positions of the cells that may have a word for a total, found by searching them all at once."""
    texts = cells.tolist()
    try:
        joined = "\0".join(texts).lower()
    except TypeError:
        joined = "\0".join([cell if type(cell) is str else "" for cell in texts]).lower()
    hits = sorted(match.start() for stem in _STEMS if stem in joined for match in re.finditer(stem, joined))
    rows, row, reached = [], 0, 0
    for hit in hits:
        row += joined.count("\0", reached, hit)
        reached = hit
        rows.append(row)
    return rows


def is_word_for_total(text: str) -> bool:
    """Whether a label says "Total", in any language, and nothing else."""
    return _ONLY_TOTAL.fullmatch(fold(text)) is not None
