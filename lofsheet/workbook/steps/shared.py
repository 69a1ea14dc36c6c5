"""The steps that `matrix` and `neighbors` both draw on."""

from lofsheet.workbook.steps import (
    explain,
    infinite,
    inputs,
    labels,
    lof,
    plotted,
    prepared,
    ranking,
    scaling,
    status,
)

SHARED = (inputs, labels, scaling, lof, infinite, status, ranking, plotted, explain, prepared)
