"""What Excel, Google Sheets or ONLYOFFICE would reject or misread, and our engines would let pass."""

import re

import openpyxl
from openpyxl.formula import Tokenizer
from openpyxl.formula.tokenizer import Token
from openpyxl.utils.cell import range_boundaries
from openpyxl.utils.formulas import FORMULAE as EXCEL_2007
from openpyxl.worksheet.formula import ArrayFormula

VOLATILE = {"INDIRECT", "OFFSET", "NOW", "TODAY", "RAND", "RANDBETWEEN", "CELL", "INFO"}
# ONLYOFFICE lets these read stale cells after an edit.
BY_CRITERION = {"AVERAGEIF", "AVERAGEIFS", "COUNTIF", "COUNTIFS", "SUMIF", "SUMIFS"}
TAKE_RANGES = {"SUM", "SUMPRODUCT", "SUMXMY2", "MIN", "MAX", "SMALL", "COUNT", "AVERAGE"}
TAKE_RANGES |= {"COUNTA", "MEDIAN", "SUMSQ", "ROW", "RANK", "MATCH", "INDEX", "ROWS", "COLUMNS"}
LOOKS_LIKE_A_CELL = re.compile(r"[A-Z]{1,3}\d+|[RC]|R\d*C\d*|[RC]\d+|TRUE|FALSE", re.IGNORECASE)
CELL = re.compile(r"\$?[A-Z]{1,3}\$?\d+(:\$?[A-Z]{1,3}\$?\d+)?")


def name_faults(name):
    """A single letter may be the word for a row or a column in some language of Excel."""
    if not re.fullmatch(r"[A-Za-z_][\w.]{1,254}", name) or LOOKS_LIKE_A_CELL.fullmatch(name):
        yield f"illegal name {name}"


def is_many_cells(address):
    left, top, right, bottom = range_boundaries(address.rpartition("!")[2])
    return (left, top) != (right, bottom)


def formula_faults(formula, *, array, names, sheets):
    """`names` maps each defined name to its address."""
    if len(formula) > 8192:
        yield "longer than 8,192 characters"
    tokens, calls = Tokenizer(formula).items, []
    for index, token in enumerate(tokens):
        if token.type == Token.FUNC and token.subtype == Token.OPEN:
            calls.append(token.value[:-1])
            if calls[-1] not in EXCEL_2007 or calls[-1] in VOLATILE | BY_CRITERION:
                yield f"function {calls[-1]}"
            if len(calls) > 64:
                yield "nested too deeply"
        elif token.type == Token.FUNC:
            calls.pop()
        elif token.subtype == Token.TEXT and len(token.value) > 257:
            yield "text longer than 255 characters"
        elif token.subtype == Token.RANGE:
            address = names.get(token.value, token.value)
            sheet, _, cells = address.rpartition("!")
            if not CELL.fullmatch(cells) or (sheet and sheet.strip("'") not in sheets):
                yield f"unknown reference {token.value}"
            elif is_many_cells(address) and not array and not is_safe_range(tokens, index, calls):
                yield f"{token.value} needs an array formula"


def is_safe_range(tokens, index, calls):
    """Outside an array formula, Excel cuts a range down to one cell unless a function takes it whole."""
    operated_on = any(
        tokens[index + side].type == Token.OP_IN for side in (-1, 1) if index + side < len(tokens)
    )
    in_sumproduct = calls[-1:] == ["SUMPRODUCT"] or calls[-2:] == ["SUMPRODUCT", "LARGE"]
    return in_sumproduct or (bool(calls) and calls[-1] in TAKE_RANGES and not operated_on)


def sheets_read(rule, names):
    ranges = [token.value for token in Tokenizer(f"={rule}").items if token.subtype == Token.RANGE]
    addresses = [names.get(each, each) for each in ranges]
    return {address.rpartition("!")[0].strip("'") for address in addresses if "!" in address}


def workbook_faults(path):
    book = openpyxl.load_workbook(path)
    names = {name: defined.value for name, defined in book.defined_names.items()}
    context = {"names": names, "sheets": book.sheetnames}
    for sheet in book:
        faults = [fault for name in [*names, *sheet.defined_names] for fault in name_faults(name)]
        rules = [
            text for each in sheet.conditional_formatting for rule in each.rules for text in rule.formula
        ]
        faults += [
            f"a conditional format reads another sheet: {rule}"
            for rule in rules
            if sheets_read(rule, names) - {sheet.title}
        ]
        for rule in rules:
            faults += formula_faults(f"={rule}", array=False, **context)
        for cell in (cell for row in sheet.iter_rows() for cell in row if cell.data_type == "f"):
            array = isinstance(cell.value, ArrayFormula)
            found = [*formula_faults(cell.value.text if array else cell.value, array=array, **context)]
            if array and cell.coordinate in sheet.merged_cells:
                found.append("an array formula in merged cells")
            faults += [f"{cell.coordinate}: {fault}" for fault in found]
        yield from (f"{sheet.title}: {fault}" for fault in faults)
