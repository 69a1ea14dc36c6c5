"""The one error that lofsheet raises on purpose, and one that it must recognize."""


class InputError(ValueError):
    """The input or a setting cannot be used. The message names the cause and the remedy.

    >>> import lofsheet
    >>> try:
    ...     lofsheet.lof([1, 2, 3, 9], k=4)
    ... except lofsheet.InputError as error:
    ...     print(error)
    k = 4 is not possible with 4 distinct rows. Choose k from 1 to 3.
    """


def is_panic(error: BaseException) -> bool:
    """A library written in Rust fails with a `BaseException` of a class that cannot be imported."""
    return type(error).__name__ == "PanicException"
