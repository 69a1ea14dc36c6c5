"""The one error that lofsheet raises on purpose, and one that it must recognize."""


class InputError(ValueError):
    """The input or a setting cannot be used. The message names the cause and the remedy."""


def is_panic(error: BaseException) -> bool:
    """A library written in Rust fails with a `BaseException` of a class that cannot be imported."""
    return type(error).__name__ == "PanicException"
