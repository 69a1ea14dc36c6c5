"""Tell a body's data rows from its blank rows, repeated headers, totals, headings and footnotes."""

from dataclasses import replace
from difflib import SequenceMatcher

import numpy as np

from lofsheet.errors import InputError
from lofsheet.tables import vocabulary
from lofsheet.tables.cells import kind_of
from lofsheet.tables.columns.parsed import ParsedColumn
from lofsheet.tables.grid import Body, Row, cell_text, row_note, row_text
from lofsheet.tables.names import fold
from lofsheet.tables.structure.footnotes import UsualRecord, reads_as_note
from lofsheet.tables.structure.sums import balance_rows, running_balance
from lofsheet.tables.structure.totals import Totals
from lofsheet.tables.table import RowNote

_LONGEST_MARGIN = 12


class DataRows:
    """Strikes out the rows of a body that are not data. Whatever is in a frame is data, apart from its totals."""

    def __init__(self, body: Body, columns: list[ParsedColumn]) -> None:
        self.body, self.columns = body, columns
        numeric = [column for column in columns if column.kind == "number"]
        measures = [column for column in numeric if not self._is_label(column)] or numeric
        self.amounts = {column.position: column.numbers.values for column in measures}
        self.filled = sum((column.filled for column in columns), np.zeros(len(body.lines), dtype=np.int16))
        """How many cells each row fills."""
        self.has_amount = np.zeros(len(body.lines), dtype=bool)
        for column in measures:
            self.has_amount |= column.numbers.found
        self.usual_width = (
            float(np.median(self.filled[self.has_amount][:1000])) if self.has_amount.any() else 0
        )
        self.is_data = (self.filled > 0) | (not body.is_file)
        self.is_blank = ~self.is_data
        self.reasons: dict[int, str] = {}
        self.warnings: list[str] = []
        self.balance: int | None = None
        """The column that holds a running balance."""
        if body.is_file:
            self.drop_repeated_headers()
            self.drop_second_table()
            self.drop_margins()
            self.drop_balances()
        if self.amounts:
            self.drop_totals()
        if body.is_file:
            self.drop_rows_of_words()

    def _is_label(self, column: ParsedColumn) -> bool:
        tests = (vocabulary.names_identifier, vocabulary.names_date, vocabulary.names_period)
        return column.position == self.body.index or any(test(column.heading) for test in tests)

    def drop(self, reasons: dict[int, str]) -> None:
        self.reasons |= reasons
        self.is_data[list(reasons)] = False

    def drop_repeated_headers(self) -> None:
        for header in self.body.header:
            wanted = _folded(header)
            rows = np.flatnonzero(~self.has_amount & (self.filled == len(wanted) - wanted.count(""))).tolist()
            for row in rows:
                if (found := _folded(self.body.row(row))) == wanted:
                    self.drop({row: "repeated header"})
                elif sorted(found) == sorted(wanted) and len(set(wanted) - {""}) > 1:
                    raise InputError(
                        f"Row {self.body.lines[row]} repeats the header with the columns in another order. "
                        "Put them in one order, or read one part with --range."
                    )
        # A header of years comes again under the name of each section.
        names = {j: cell_text(cell) for header in self.body.header[:1] for j, cell in enumerate(header)}
        matches = [
            numbers.values == float(name)
            for j, name in names.items()
            if name.isdecimal() and (numbers := self.columns[j].numbers).found.any()
        ]
        # Data can be 0, 1, 2 by chance, but hardly 2019, 2020.
        if len(matches) > 1 and all(len(name) > 2 for name in names.values() if name.isdecimal()):
            self.drop(dict.fromkeys(np.flatnonzero(np.all(matches, axis=0)).tolist(), "repeated header"))

    def drop_second_table(self) -> None:
        """Stop at a new header that follows a blank row: what is under it means something else."""
        after_blank = np.flatnonzero(self.is_blank[:-2] & ~self.is_blank[2:]) + 1
        if not self.body.header or not self.has_amount.any():
            return
        for start in after_blank[~self.has_amount[after_blank] & self.is_data[after_blank]].tolist():
            row = start + (self.filled[start] == 1)  # It may have a title.
            if start > self.has_amount.argmax() and self.is_data[row] and self._is_new_header(row):
                later = start + np.flatnonzero(self.is_data[start:])
                self.drop(dict.fromkeys(later.tolist(), "another table; use --range to read it"))
                return

    def _is_new_header(self, row: int) -> bool:
        cells = self.body.row(row)
        kinds = [kind_of(cell) for cell in cells]
        words = sum(kinds[j] == "text" for j in self.amounts)
        if not words or self.filled[row] < 2 or not set(kinds) <= {"text", "blank"}:
            return False
        is_usual = any(
            vocabulary.is_usual_heading(cells[j]) or cells[j] in self.body.names for j in self.amounts
        )
        return bool(self.has_amount[row + 1 : row + 2].any()) and (
            is_usual or len({*cells} - {""}) > 2 <= words
        )

    def drop_margins(self) -> None:
        """Strike out details under the header and closing lines, such as "Rows exported:,500"."""
        at = np.flatnonzero(self.is_data & self.has_amount)
        if not len(at):
            return
        usual = self.body.row(at[len(at) // 2])
        for edge in (at[:_LONGEST_MARGIN], at[::-1][:_LONGEST_MARGIN]):
            for row in edge.tolist():
                if not self._is_margin(row, usual):
                    break
                self.drop({row: "note"})
        if self.reasons.get(at[0]) == "note":  # So is whatever stands among those details.
            first = int((self.is_data & self.has_amount).argmax())
            self.drop(dict.fromkeys(np.flatnonzero(self.is_data[:first]).tolist(), "note"))

    def _is_margin(self, row: int, usual: Row) -> bool:
        """Whether a row has a caption for a label, or words for a date and few of a record's other labels."""
        cells = self.body.row(row)
        label = _first_text(cells)
        if vocabulary.summary_in(label):
            return False
        is_apart = self.filled[row] < self.usual_width and self.is_blank[max(0, row - 3) : row].any()
        if (label.endswith(":") and not _first_text(usual).endswith(":")) or (
            is_apart and reads_as_note(label)
        ):
            return True
        labels = [j for j, cell in enumerate(usual) if cell != "" and j not in self.amounts]
        keys = [j for j in labels if self.columns[j].kind in ("date", "number")]
        worded = [j for j in keys if kind_of(cells[j]) == "text" and not any(map(str.isdigit, str(cells[j])))]
        others = [cells[j] != "" for j in labels if j not in worded]
        return bool(worded) and 2 * sum(others) < max(1, len(others))

    def drop_balances(self) -> None:
        """Strike out an account's opening and closing balances, and the turnover that stands with them."""
        at = np.flatnonzero(self.is_data & self.has_amount)
        if any(column.kind == "text" for column in self.columns):  # A level and its change have no payees.
            self.balance = running_balance(self.amounts, at)
        amounts = {j: values for j, values in self.amounts.items() if j != self.balance}
        if self.balance is not None:
            balances, ends = self.amounts[self.balance][at], np.isin(at, at[[0, -1]])
            has_none = np.all([~self.columns[j].filled[at] for j in amounts], axis=0)
            is_copy = np.any([values[at] == balances for values in amounts.values()], axis=0)
            is_copy &= np.abs(balances) >= 100  # Small numbers are equal by chance.
            is_unmoved = (balances == np.roll(balances, 1)) | (balances == np.roll(balances, -1))
            is_balance = (ends & (has_none | is_copy)) | (has_none & is_unmoved)
            self.drop(dict.fromkeys(at[is_balance].tolist(), "balance"))
        for pair, rows in balance_rows(amounts, at[self.is_data[at]]):
            # A record and a total also differ by the sum of the rest. Two balances are named alike.
            if self._are_named_alike([*pair, *at[~np.isin(at, rows)][:200]]):
                self.drop(dict.fromkeys(rows, "total") | dict.fromkeys(pair, "balance"))
                return
        for row in [
            *at[:2].tolist(),
            *at[-2:].tolist(),
        ]:  # A lone balance has only its label to give it away.
            if any(vocabulary.names_balance(str(cell)) for cell in self.body.row(row)):
                self.drop({row: "balance"})

    def _are_named_alike(self, rows: list[int]) -> bool:
        """Whether the first two rows' labels share a word that the others lack."""
        texts = ((str(cell) for cell in self.body.row(row) if kind_of(cell) == "text") for row in rows)
        first, second, *rest = (fold(" ".join(cells)) for cells in texts)
        if vocabulary.summary_in(first) or vocabulary.summary_in(second):
            return False
        matches = SequenceMatcher(None, first, second).get_matching_blocks()
        shared = [first[start : start + size].strip() for start, _, size in matches]
        return any(len(word.encode()) > 4 and not any(word in label for label in rest) for word in shared)

    def drop_totals(self) -> None:
        """Strike out the totals, and warn of a row that may be one too."""
        totals = Totals(self.body, self.columns, self.amounts, self.has_amount & self.is_data)
        self.drop(totals.find())
        for row in [row for row in totals.doubted if self.is_data[row]][:1]:
            line = self.body.lines[row]
            self.warnings.append(
                f"Warning: row {line} ({row_text(self.body.row(row))}) was kept, but may be a summary of the "
                f"others. If it is, use --range 1:{line - 1}."
            )

    def drop_rows_of_words(self) -> None:
        """Judge each row without a measurement. If it could be a record, it stays as a row with gaps."""
        measured = np.flatnonzero(self.has_amount & self.is_data)
        if not len(measured):
            return
        last = int(measured[-1])
        totals = sorted(row for row, reason in self.reasons.items() if reason in ("total", "summary"))
        ends = [*np.flatnonzero(self.is_blank[last:])[:1] + last, *totals[-1:]]
        end = min((row for row in ends if row > last), default=len(self.is_data))
        usual = UsualRecord(
            kinds=[column.kind for column in self.columns],
            amounts=list(self.amounts),
            example=self.body.row(last),
            width=self.usual_width,
            titles={note.text for note in self.body.notes if note.reason == "title"},
            has_sections=bool(totals) and totals[0] < last,
        )
        for row in np.flatnonzero(self.is_data & ~self.has_amount).tolist():
            if reason := usual.why_not(self.body.row(row), is_below=row > last, is_apart=row > end):
                self.drop({row: reason})

    def notes(self) -> tuple[RowNote, ...]:
        """A note on every row of the source that is not data, with neighbors that say the same thing joined."""
        lines = self.body.lines
        notes = [row_note(lines, row, why, self.body.row(row)) for row, why in self.reasons.items()]
        edges = np.flatnonzero(np.diff(self.is_blank, prepend=False, append=False)).reshape(-1, 2)
        notes += [RowNote(int(lines[first]), int(lines[after - 1]), "blank") for first, after in edges]
        merged: list[RowNote] = []
        for note in sorted([*self.body.notes, *notes], key=lambda note: note.first):
            if merged and replace(merged[-1], first=merged[-1].last + 1, last=note.last) == note:
                merged[-1] = replace(merged[-1], last=note.last)
            else:
                merged.append(note)
        return tuple(merged)


def _folded(row: Row) -> list[str]:
    return [fold(cell_text(cell).lstrip("\ufeff")) for cell in row]


def _first_text(row: Row) -> str:
    return next(cell_text(cell) for cell in row if cell != "")
