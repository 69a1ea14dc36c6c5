"""The steps that `matrix` and `neighbors` both draw on."""

from lofsheet.workbook.steps import (
    explain,
    health,
    infinite,
    inputs,
    labels,
    lof,
    plotted,
    prepared,
    ranking,
    scaling,
)

SHARED = (inputs, labels, scaling, lof, infinite, health, ranking, plotted, explain, prepared)
