"""The last steps of LOF where more than k identical rows may make a density infinite, which is shown as a word."""

from lofsheet.workbook.steps import lof


def density(mean_reach: str, noise: str) -> str:
    return f'IF({mean_reach}<={noise},"infinite",1/{mean_reach})'


def density_ratio(theirs: str, own: str) -> str:
    return f'IF({own}="infinite",1,IF({theirs}="infinite","infinite",{theirs}/{own}))'


def unless_infinite(cells: str, mean: str, *, among: str = "") -> str:
    """`mean`, unless one of `cells` is infinite. With `among`, only those that it marks with a 1 count."""
    marked = f"--({among}=1)," if among else ""
    return f'IF(SUMPRODUCT({marked}--({cells}="infinite"))>0,"infinite",{mean})'


LRD = lof.LRD.written(density("{mean_reach}", "{noise}"), "mean_reach")
LOF = lof.LOF.written(density_ratio("{neighbor_lrd}", "{lrd}"), "lrd")
