"""How a file spells a LAMBDA: Excel hides a prefix on each newer function and on each parameter."""

import re

NEWER_FUNCTIONS = ("BYCOL", "BYROW", "CHOOSECOLS", "LAMBDA", "LET", "MUNIT", "REDUCE", "SEQUENCE", "XMATCH")
_TOKEN = re.compile(r'"[^"]*"|\s+|[A-Za-z_]\w*')


def as_stored(formula: str) -> str:
    """From a formula as it is typed, with its functions in capitals and its parameters in lower case."""

    def spelled(match: re.Match[str]) -> str:
        token = match[0]
        if token in NEWER_FUNCTIONS:
            return f"_xlfn.{token}"
        return f"_xlpm.{token}" if token[0].islower() else token.strip()

    return _TOKEN.sub(spelled, formula)
