"""How cells and charts look."""

from collections.abc import Iterable
from typing import Any

from lofsheet.colors import BLUE, GREY, NAVY, ORANGE, PALE_BLUE, PALE_GREY, PALE_RED, PALE_YELLOW, RED, RULE
from lofsheet.xlsx.cells import FORMATTED
from lofsheet.xlsx.number_formats import as_option

# Fixed decimals line up, but would show 0.000 or #### in extreme units. A format has room for one extreme.
DISTANCE = "[=0]0;[<0.01]0.00E+00;0.000"
LONG_DISTANCE = "[=0]0;[<100000]0.000;0.000E+00"
DENSITY = "[<0.0001]0.000E+00;[<10000]0.000000;0.000E+00"
SCORE = "[<100000]0.0000;0.000E+00"

_INPUT = {"bg_color": PALE_YELLOW, "font_color": "#0000C0", "border": 1, "border_color": RULE}
_HEADER = {"bold": True, "font_color": "white", "bg_color": NAVY, "text_wrap": True, "valign": "vcenter"}
_SOFT = {"bold": True, "valign": "vcenter", "font_color": NAVY, "bg_color": PALE_GREY}
_RIGHT = {"align": "right"}
_WORKED = {"bg_color": PALE_BLUE, "border": 1, "border_color": RULE}
_PROSE = {"text_wrap": True}

CELLS: dict[str, dict[str, Any]] = {
    "title": {"bold": True, "font_size": 16, "font_color": NAVY},
    "caption": {**_PROSE, "font_color": GREY},
    "heading": {"bold": True, "font_size": 12, "font_color": NAVY},
    "conclusion": {**_PROSE, "bold": True, "font_color": NAVY},
    "banner": {"bold": True, "font_color": RED},
    "status": {**_PROSE, "bold": True, "font_color": RED},
    "header": {**_HEADER, **_RIGHT},
    "header_left": {**_HEADER, "align": "left", "indent": 1},
    "header_input": {**_INPUT, **_RIGHT, "bold": True, "num_format": "@", **_PROSE, "valign": "vcenter"},
    "strip_title": {**_RIGHT, "italic": True, "font_color": GREY},
    "note": {"font_color": GREY, "align": "left", "indent": 1},
    "side_note": {**_PROSE, "font_color": GREY, "align": "left", "indent": 1},
    "text": {"align": "left"},
    "label": {"align": "left", "indent": 1},
    "label_bold": {"align": "left", "indent": 1, "bold": True},
    "prose": {**_PROSE, "align": "left", "indent": 1},
    "cell": {},
    "link": {"align": "left", "indent": 1, "font_color": BLUE, "underline": 1},
    "input_prose": {**_INPUT, **_PROSE, "align": "left", "indent": 1, "num_format": "@"},
    "short_score": {**_RIGHT, "num_format": "[<100000]0.00;0.0E+00", "bold": True},
    "count": {**_RIGHT, "num_format": "#,##0"},
    "number": _RIGHT,
    "index": {**_RIGHT, "font_color": GREY},
    "distance": {**_RIGHT, "num_format": DISTANCE},
    "distance_result": {**_RIGHT, "num_format": DISTANCE, "bold": True},
    "density": {**_RIGHT, "num_format": DENSITY},
    "density_result": {**_RIGHT, "num_format": DENSITY, "bold": True},
    "score": {**_RIGHT, "num_format": SCORE},
    "score_result": {**_RIGHT, "num_format": SCORE, "bold": True},
    "percent": {**_RIGHT, "num_format": "0%"},
    "date": {**_RIGHT, "num_format": "yyyy-mm-dd"},
    "datetime": {**_RIGHT, "num_format": "yyyy-mm-dd hh:mm:ss"},
    "input": {**_INPUT, **_RIGHT},
    "input_text": {**_INPUT, "align": "left", "indent": 1, "num_format": "@"},
    "input_choice": {**_INPUT, **_RIGHT, "num_format": "@", "shrink": True},
    "input_answer": {**_INPUT, **_RIGHT, "num_format": "0.000"},
    "worked": {**_RIGHT, **_WORKED},
    "worked_answer": {**_RIGHT, **_WORKED, "num_format": "0.000"},
    "answer": {**_RIGHT, "num_format": "0.000"},
    "answer_wrong": {**_RIGHT, "num_format": "0.000", "bg_color": PALE_RED, "bold": True, "border": 1},
    "answer_followed": {**_RIGHT, "num_format": "0.000", "bg_color": PALE_YELLOW, "italic": True},
    "working": {**_PROSE, "bg_color": PALE_BLUE},
    "instruction": _PROSE,
    "formula": {"font_name": "Consolas", "font_size": 10, "font_color": NAVY},
    "formula_aside": {"font_name": "Consolas", "font_size": 10, "font_color": GREY},
    "signed": {**_RIGHT, "num_format": "0.000"},
    "signed_soft": {**_RIGHT, **_SOFT, "num_format": "0.000"},
    "formula_lines": {"font_name": "Consolas", "font_size": 10, "font_color": NAVY, **_PROSE},
    "header_soft": {**_RIGHT, **_SOFT},
    "label_soft": {"align": "left", "indent": 1, **_SOFT},
    "verdict": {"align": "center", "bold": True},
    "header_filtered": {**_HEADER, **_RIGHT, "indent": 2},  # clear of the filter's button
    "header_verdict": {**_HEADER, "align": "center", "bg_color": GREY},
}


def formatted(style: str, number_format: str) -> str:
    """A style with the number format that the user's column came with."""
    return f"{style}{FORMATTED}{number_format}" if number_format else style


def cell_styles(used: Iterable[str] = (), *, far_apart: bool = False) -> dict[str, dict[str, Any]]:
    """`far_apart` makes room for long distances, at the cost of tiny ones."""
    longer = {"num_format": LONG_DISTANCE} if far_apart else {}
    styles = {
        name: {"valign": "top", **look, **(longer if look.get("num_format") == DISTANCE else {})}
        for name, look in CELLS.items()
    }
    own = {name: name.split(FORMATTED, 1) for name in used if FORMATTED in name}
    return styles | {
        name: {**styles[style], "num_format": as_option(code)} for name, (style, code) in own.items()
    }


HIGHLIGHTS: dict[str, dict[str, Any]] = {
    "neighbor": {"bg_color": PALE_BLUE},
    "raised": {"bg_color": "#FCD994", "bold": True},
    "faint": {"font_color": "#A9B1B8"},
    "odd_cell": {"bg_color": "#FCD994", "bold": True},
    "unseen": {"font_color": "white"},
    "outlier": {"bg_color": PALE_RED, "font_color": "#A82200", "bold": True},
    "fine": {"font_color": "#00694D"},
    "right": {"bg_color": "#D5F0E3", "font_color": "#00694D"},
    "wrong": {"bg_color": PALE_RED, "font_color": "#A82200", "font_strikeout": True},
    "alert": {"font_color": "#A82200", "bold": True},
}


def _marker(shape: str, color: str, size: int, *, filled: bool = True) -> dict[str, Any]:
    fill = {"color": color} if filled else {"none": True}
    return {"marker": {"type": shape, "size": size, "fill": fill, "border": {"color": color, "width": 2}}}


SERIES: dict[str, dict[str, Any]] = {
    "ordinary": _marker("circle", BLUE, 5),
    # Excel draws a filled cross as a square, and LibreOffice draws an unfilled one in the series' color.
    "outlier": {**_marker("x", RED, 10, filled=False), "fill": {"color": RED}},
    "threshold": {"marker": {"type": "none"}, "line": {"color": GREY, "width": 1.25, "dash_type": "dash"}},
    "k_distance": _marker("square", ORANGE, 8),
    "isolation": _marker("triangle", BLUE, 6),
}

LABELLED_POINT = {
    **_marker("circle", BLUE, 6),
    "data_labels": {
        "series_name": True,
        "value": False,
        "position": "above",
        "font": {"size": 9, "color": NAVY},
    },
}

CHART_AREA = {"border": {"color": RULE}}
CHART_WIDTH = 480
CHART_TITLE = {"size": 11, "bold": True, "color": NAVY}
AXIS = {
    "name_font": {"size": 9, "bold": False, "color": GREY},
    "num_font": {"size": 9, "color": GREY},
    "num_format": "General",
    "label_position": "low",
    "line": {"color": RULE},
    "major_gridlines": {"visible": True, "line": {"color": PALE_GREY}},
}
