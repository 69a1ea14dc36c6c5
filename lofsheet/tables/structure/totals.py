"""Find the rows that sum up other rows.

Four things speak for a total: other rows add up to it, it lacks the labels that records have, it closes the
table, and its label says so. Each earns points, and it takes three.
"""

import re

import numpy as np

from lofsheet.arrays import Bools, Floats
from lofsheet.tables.cells import kind_of
from lofsheet.tables.columns.parsed import ParsedColumn
from lofsheet.tables.grid import Body, row_text
from lofsheet.tables.structure.sums import BEYOND_CHANCE, EXACT, LONGEST_REPORT, ROUNDED, agreement, subtotals
from lofsheet.tables.vocabulary import Summary, find_summary_words, summary_in

_ENOUGH = 3
_CHARGE = "tax or other charge"
_LAST_ROWS, _MOST_LEVELS, _MOST_JUDGED, _MOST_CHARGES = 12, 200, 2000, 5
_WORD_POINTS = {"full marks": 4, "subtotal": 3, "total": 2, "mean": 2, "with total": 1, "all": 1}


class Totals:
    """Judges the rows that hold numbers from top to bottom, keeping the sums of those that are data."""

    def __init__(
        self, body: Body, columns: list[ParsedColumn], amounts: dict[int, Floats], rows: Bools
    ) -> None:
        self.body, self.columns, self.rows, self.amounts = body, columns, rows, list(amounts.values())
        self.at = np.flatnonzero(rows)
        self.first, self.last_rows = self.at[:1].tolist(), self.at[-_LAST_ROWS:].tolist()
        self.ends = {*self.at[:2].tolist(), *self.last_rows}
        self.words: dict[int, tuple[int, Summary]] = {}
        """For each row with a word such as "Total", its column and its kind."""
        for j, cells in enumerate(body.columns):
            if cells.dtype == object:
                texts = np.flatnonzero(rows & ~columns[j].numbers.found)
                for row in {*texts[find_summary_words(cells[texts])].tolist(), *self.ends}:
                    if row not in self.words and (word := summary_in(str(cells[row]))):
                        self.words[row] = j, word
        filled = {j: column.filled[rows] for j, column in enumerate(columns) if j not in amounts}
        self.labels = [j for j, given in filled.items() if given.sum() > 0.6 * len(given)]
        """The columns, other than amounts, that most records fill. Those in `always` no record leaves blank."""
        plain = ~np.isin(self.at, list(self.words))
        self.always = {j for j in self.labels if filled[j][plain].all()}
        self.lacking = np.sum([~filled[j] for j in self.labels], axis=0, dtype=np.int16)
        self.found: dict[int, str] = {}
        self.doubted: list[int] = []
        """The closing rows that fall one point short, and that stand by a summary or would top the list."""
        # For each column, the sum of the data so far and how many numbers are in it; and the same at each total.
        self.reached, self.tally = 0, np.zeros((2, len(amounts)))
        self.starts = [self.tally]

    def find(self) -> dict[int, str]:
        """The positions of the totals, each with the reason to give."""
        bare = self.at[2 * self.lacking >= len(self.labels)] if self.labels else self.at[:0]
        if len(bare) > _MOST_JUDGED:
            bare = self.at[self.lacking == len(self.labels)]
        grand_total = None
        for row in sorted({*self.words, *bare.tolist(), *self.ends}):
            self.tally, self.reached = self.tally + self._tally(slice(self.reached, row)), row
            points = self._points(row)
            if points >= _ENOUGH:
                is_sum = "total" in (self._word(row) or "total")
                self.found[row], self.reached = "total" if is_sum else "summary", row + 1
                self.starts = [self.starts[0], *self.starts[1:][-_MOST_LEVELS:], self.tally]
                if self._agrees(self._values(row), self.tally[0], EXACT):
                    grand_total = grand_total or row
                elif self._agrees(self._values(row), self.tally[0] - self.starts[-2][0], EXACT):
                    grand_total = None  # It was only the first section's.
            elif row in self.last_rows and self._is_percentage(row):
                self.found[row] = _CHARGE
            elif points == _ENOUGH - 1 and self._closes(row) and self.body.is_file:
                self.doubted.append(row)
        if grand_total:
            self._drop_charges(grand_total)
        if len(self.at) <= LONGEST_REPORT:
            self._drop_subtotals()
        self.doubted = [row for row in self.doubted if row + 1 in self.found or self._is_largest(row)]
        return self.found

    def _is_percentage(self, row: int) -> bool:
        """Whether a row is the share of the sum above that its label gives, as "VAT 20%" is."""
        rate = re.search(r"(\d+(?:[.,]\d+)?) ?%", row_text(self.body.row(row)))
        shares = self.tally[0] * float(rate[1].replace(",", ".")) / 100 if rate else 0 * self.tally[0]
        return agreement(np.abs(self._values(row)), np.abs(shares)) > 2

    def _drop_charges(self, total: int) -> None:
        """A few lines between a total of all the records and a closing total are tax, postage or discounts."""
        after = self.at[self.at > total].tolist()
        ends = [row for row in after if self.found.get(row) == "total" or "total" in self._word(row)]
        end = max(ends, default=total)
        lines = [row for row in after if row <= end and self.found.get(row, _CHARGE) == _CHARGE]
        if len(lines) <= min(_MOST_CHARGES, (len(self.at) - len(after)) / 2):
            self.found |= {row: "total" if row in self.words else _CHARGE for row in lines}

    def _drop_subtotals(self) -> None:
        """If the rest add up to a total twice or more over, some of them are its subtotals."""
        totals = [row for row, reason in self.found.items() if reason == "total"]
        for total in dict.fromkeys(totals[:1] + totals[-1:] + self.first + self.last_rows[-1:]):
            if total in totals or self.body.is_file:
                rows = self.at[~np.isin(self.at, [total, *self.found])]
                found = subtotals(self.amounts, rows, total).tolist()
                digits = agreement(self._values(total), self._values(total))
                if found and (total in totals or (len(found) > 1 and digits >= BEYOND_CHANCE)):
                    self.found |= dict.fromkeys([*found, total], "total")
                    return

    def _points(self, row: int) -> int:
        column, word = self.words.get(row, (None, None))
        has = {
            j: kind_of(self.body.columns[j][row]) not in ("blank", "missing")
            for j in self.labels
            if j != column
        }
        is_misplaced = column is not None and self.columns[column].kind != "text"
        if word == "statistic":  # Max is also a name, so it needs the company of another summary.
            is_complete = bool(has) and all(has.values())
            is_next = self._word(row + 1) in ("mean", "statistic") and not is_complete
            return _ENOUGH * (is_misplaced or (self._closes(row) and (row - 1 in self.found or is_next)))
        if word is None:
            shape = int(bool(has) and 2 * sum(has.values()) <= len(has))
        elif is_misplaced or not (any(has.values()) or self.always.isdisjoint(has)):
            shape = 1 + is_misplaced
        else:  # A payee may be called Total.
            shape = -int(bool(has) and all(has.values()) and word != "subtotal")
        closes = self._closes(row) and bool(word or shape)
        arithmetic = self._arithmetic(row, word, any(has.values()))
        return _WORD_POINTS.get(self._word(row), 0) + shape + closes + arithmetic

    def _arithmetic(self, row: int, word: Summary | None, is_labelled: bool) -> int:
        """Points for being the sum of the data since an earlier total, or of all the data below."""
        values, (sums, counts) = self._values(row), self.tally
        if word in ("mean", "all") and counts.max() > 2 and self._agrees(values, sums / counts.clip(1), 0.05):
            return 2
        tallies = self.tally - np.array(self.starts)
        if not counts.any() and (word or (self.labels and row in self.first)):
            tallies = self._tally(slice(row + 1, None))[None]
        points = [0]
        is_near = np.abs(tallies[:, 0] - values) <= ROUNDED * np.abs(values)
        for sums, counts in tallies[(is_near & (values != 0)).any(axis=1)]:
            is_exact, most = self._agrees(values, sums, EXACT), counts.max()
            if word and self._agrees(values, sums, ROUNDED):
                is_one_enough = word == "total" or (is_exact and bool(self.found))
                points.append(2 + is_exact if most > 1 else 2 * is_one_enough)
            elif is_exact and most > 1:  # 3 follows 1 and 2 by chance.
                is_likely = not is_labelled and (most > 2 or len(self.labels) > 1)
                points.append(2 * (bool(self.labels) and (is_likely or agreement(values, sums) > 2)))
            if row in self.ends and self.body.is_file:
                points.append(_ENOUGH * self._is_beyond_chance(row, sums, counts))
        return max(points)

    def _is_beyond_chance(self, row: int, sums: Floats, counts: Floats) -> bool:
        """In one column, a few rows may add up by design: to a repayment, or in a series that doubles."""
        values = self._values(row)
        sums = np.where((counts >= 4) & (values != 2 * self._values(row - 1)), sums, 0)
        is_by_design = self.labels and counts.max() < 5 and np.isclose(values, sums, ROUNDED, 0).sum() < 2
        return not is_by_design and agreement(values, sums) >= BEYOND_CHANCE

    def _is_largest(self, row: int) -> bool:
        is_top = [values[row] >= np.fmax.reduce(values[self.at]) for values in self.amounts]
        return bool(np.mean(is_top) >= 0.5)

    def _word(self, row: int) -> str:
        return self.words[row][1] if row in self.words else ""

    def _closes(self, row: int) -> bool:
        return row in self.last_rows and all(later in self.words for later in self.last_rows if later > row)

    def _values(self, row: int) -> Floats:
        return np.array([values[row] for values in self.amounts])

    def _tally(self, span: slice) -> Floats:
        parts = (values[span][self.rows[span]] for values in self.amounts)
        return np.array([(np.nansum(part), np.count_nonzero(np.abs(part) > 0)) for part in parts]).T

    @staticmethod
    def _agrees(values: Floats, sums: Floats, tolerance: float) -> bool:
        """Whether half of a row's numbers are these sums."""
        given = np.abs(values) > 0
        agrees = np.abs(sums - values) <= tolerance * np.abs(values)
        return bool(given.any() and 2 * (agrees & given).sum() >= given.sum())
