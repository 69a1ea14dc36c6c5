"""Turn a text file's bytes into UTF-8, or say what the file is instead."""

import re

from lofsheet.errors import InputError

_NOT_TABLES = {
    rb"%PDF": "a PDF",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf": "a compressed file",
    rb"PAR1\x15|ARROW1|SQLite format|\x93NUMPY|\x89PNG|\xff\xd8\xff": "a binary file",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|table|\?xml|head|meta)": "a web page or XML",
    rb'(\xef\xbb\xbf)?\s*(\[\s*)?(\{\s*"[^"]*"\s*:|\[\s*[-\d][^\]]*\]\s*,\s*\[)': "JSON",
}
# A code page of one byte a letter cannot swallow a digit or a separator, so no number depends on the guess.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254"),
)


def to_utf8(data: bytes, name: str, encoding: str | None) -> tuple[bytes, str]:
    """A text file's content in UTF-8 with no byte-order mark, and a remark if its code page was guessed."""
    for start, what in _NOT_TABLES.items():
        if re.match(start, data[:1000]):
            raise InputError(
                f"{name} is {what}, not a table that can be read. Save the table as CSV or .xlsx."
            )
    if data.isascii() and b"\0" not in data and not encoding:  # It is UTF-8 as it stands.
        return data, ""
    import chardet

    used = encoding or chardet.detect(data, max_bytes=len(data), include_encodings=_ENCODINGS)["encoding"]
    try:
        text = data.decode(used, "replace").removeprefix("\ufeff") if used else "\0"
    except LookupError as error:
        raise InputError(f"There is no encoding {encoding!r}. Try a name such as utf-8 or cp1252.") from error
    if "\0" in text:
        raise InputError(f"{name} is damaged or is not a text file. Save the table again as CSV or .xlsx.")
    guessed = not encoding and not str(used).lower().startswith("utf")
    return text.encode(), f"The text was read as {used}. If letters look wrong, use --encoding." * guessed
