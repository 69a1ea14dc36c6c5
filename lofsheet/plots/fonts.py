"""Users' text in a picture: short, taken literally, and in a font that has its letters."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from matplotlib import font_manager, get_data_path

BUNDLED_FONT = "DejaVu Sans"


def drawable(text: str, substitute: str, most: int = 40) -> tuple[str, dict[str, Any]]:
    """The text and the properties to draw it with. `substitute` stands in if it is blank or no font has it."""
    text = " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())
    if len(text) > most:
        text = f"{text[: most // 2]}…{text[1 - most // 2 :]}"  # Long ids tend to differ at the end.
    families = [family_with(letter) for letter in text]
    if not text or None in families:
        text, families = substitute, []
    fonts = list(dict.fromkeys([BUNDLED_FONT, *families]))
    return text, {"fontfamily": fonts, "parse_math": False, "usetex": False}


@cache
def family_with(letter: str) -> str | None:
    return next((family for family in families() if ord(letter) in letters_of(family)), None)


def families() -> Iterator[str]:
    """Matplotlib's other bundled fonts hold mathematical signs and placeholders, so they are passed over."""
    yield BUNDLED_FONT
    yield from sorted(
        {
            font.name
            for font in font_manager.fontManager.ttflist
            if (font.style, font.weight) == ("normal", 400) and not font.fname.startswith(get_data_path())
        }
    )


@cache
def letters_of(family: str) -> frozenset[int]:
    path = font_manager.findfont(font_manager.FontProperties(family=[family]))
    return frozenset(font_manager.get_font(path).get_charmap())
