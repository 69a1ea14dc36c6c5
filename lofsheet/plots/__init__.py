"""Pictures. Each function returns a Matplotlib figure and touches no global state.

`plot_scores` is the picture of any result. The others illustrate the course: they draw numbers that they are
given, or that a result already holds.
"""

from lofsheet.plots.charts import plot_bars, plot_curves, plot_points
from lofsheet.plots.neighborhoods import plot_floor, plot_radii, plot_reach
from lofsheet.plots.scores import plot_scores

__all__ = ["plot_bars", "plot_curves", "plot_floor", "plot_points", "plot_radii", "plot_reach", "plot_scores"]
