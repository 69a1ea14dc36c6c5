"""Pictures. Each function returns a Matplotlib figure and touches no global state."""

from lofsheet.plots.scores import plot_scores

__all__ = ["plot_scores"]
