"""The one error that lofsheet raises on purpose."""


class InputError(ValueError):
    """The input or a setting cannot be used. The message names the cause and the remedy."""
