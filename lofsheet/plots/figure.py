"""The figure and the axes that every picture is drawn on."""

import io
import math
from collections.abc import Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import MaxNLocator

from lofsheet.arrays import Floats
from lofsheet.colors import GREY, NAVY, RULE

SMALL, LARGE = 9, 12
"""Font sizes, in points."""


class TitledFigure(Figure):
    """A figure that Jupyter shows by itself. A plain one needs pyplot to have been started."""

    def __init__(self, title: str, width: float, height: float) -> None:
        layout = ConstrainedLayoutEngine(w_pad=0.08, h_pad=0.06, wspace=0.06)
        super().__init__(figsize=(width, height), dpi=100, layout=layout, facecolor="white")
        FigureCanvasAgg(self)
        self.suptitle(title, x=0.01, ha="left", size=LARGE, color=NAVY, weight="bold")

    def add_panels(self, count: int, across: int | None = None) -> list[Axes]:
        """`count` axes in reading order, in one row or `across` to a row."""
        across = across or count
        down = math.ceil(count / across)
        return [plain(self.add_subplot(down, across, place + 1)) for place in range(count)]

    def add_legend(self, handles: Sequence[Artist], **spacing: Any) -> None:
        style = {"frameon": False, "fontsize": SMALL, "labelcolor": GREY}
        self.legend(handles=handles, loc="outside right center", **style, **spacing)

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png", metadata={"Software": None})
        return image.getvalue()

    def __repr__(self) -> str:
        titles = [self.get_suptitle(), *(axes.get_title("left") for axes in self.axes)]
        return f"<Figure: {' | '.join(filter(None, titles))}>"


def plain(axes: Axes) -> Axes:
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set_color(RULE)
    axes.tick_params(color=RULE, labelcolor=GREY, labelsize=SMALL)
    axes.ticklabel_format(scilimits=(-4, 8))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))
        axis.label.set(color=GREY, size=SMALL + 1)
    return axes


def scatter(axes: Axes, points: Floats, **style: Any) -> None:
    axes.scatter(points[:, 0], points[:, 1], **style)


def name_panel(axes: Axes, name: str, **style: Any) -> None:
    axes.set_title(name, loc="left", size=SMALL + 1, color=NAVY, **style)


def without_height(axes: Axes) -> None:
    """Remove the upright axis, where there is nothing to read from it."""
    axes.spines["left"].set_visible(False)
    axes.set_yticks([])
