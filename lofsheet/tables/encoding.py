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
_SAMPLE_BYTES = 100_000


def to_utf8(data: bytes, name: str) -> bytes:
    """A text file's content in UTF-8, with no byte-order mark."""
    what = next((what for start, what in _NOT_TABLES.items() if re.match(start, data[:1000])), None)
    if not what and (not data.isascii() or b"\0" in data):
        import chardet

        encoding = chardet.detect(
            _telling_words(data),
            encoding_era=chardet.EncodingEra.MODERN_WEB,
            prefer_superset=True,
            empty_input_encoding="cp1252",
        )["encoding"]
        data = data.decode(encoding or "ascii", "replace").removeprefix("\ufeff").encode()
        what = None if encoding else "a binary file"
    if what:
        raise InputError(f"{name} is {what}, not a table that can be read. Save the table as CSV or .xlsx.")
    if b"\0" in data:
        raise InputError(f"{name} is damaged or is not a text file. Save the table again as CSV or .xlsx.")
    return data


def _telling_words(data: bytes) -> bytes:
    """The accented words, since a table's digits and lone currency signs mislead a model of prose."""
    if b"\0" in data[:_SAMPLE_BYTES]:  # UTF-16 or UTF-32, which must be seen whole.
        return data[:_SAMPLE_BYTES]
    first = re.search(rb"[\x80-\xff]", data)
    start = max(0, first.start() - 100) if first else 0
    pieces = re.split(rb"[\x00-\x1f!-@]+", data[start : start + _SAMPLE_BYTES])
    words = dict.fromkeys(map(bytes.strip, pieces))
    return b" ".join(word for word in words if len(word) > 1 and not word.isascii())
