"""Standard output and error that outlast their reader."""

import errno
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

CLOSED = errno.EPIPE, errno.EBADF, errno.EINVAL  # The last is a closed pipe on Windows.


class Stream:
    """Drops what nobody reads any more, so that a command still writes its file and gives its verdict."""

    def __init__(self, stream: TextIO | None) -> None:
        self.stream = stream or io.StringIO()
        if isinstance(stream, io.TextIOWrapper):
            # Redirected results must lose no character, whatever the console's code page.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)

    def write(self, text: str) -> int:
        with self._unless_closed():
            self.stream.write(text)
        return len(text)

    def flush(self) -> None:
        with self._unless_closed():
            self.stream.flush()

    @contextmanager
    def _unless_closed(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            # Python flushes again on exit, which would fail the same way.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.stream.fileno())
            if error.errno not in CLOSED:
                raise
