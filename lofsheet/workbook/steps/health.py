"""Whether the results can be trusted: enough rows for k, no stale parts, and the status that says so."""

import numpy as np

from lofsheet.arrays import Array, Floats
from lofsheet.workbook.model import AUTO_K, Model
from lofsheet.workbook.step import Choice, Shape, Step, live_only
from lofsheet.workbook.steps import inputs, lesson
from lofsheet.workbook.steps.checks import BAD_THRESHOLD, NO_DATA, first_of

OK = "OK"
SMALL_GROUPS = "OK, but some groups are too small for k and are not scored. The Groups sheet shows which."
STALE_LISTS = (
    "STALE: after an edit, the neighbor lists may be wrong. Undo it, or run lofsheet build on this file."
)
STALE_SCORES = (
    "STALE: these scores are stored, and do not follow edits. Undo it, or run lofsheet build on this file."
)


def per_group(m: Model, values: Array) -> Floats:
    return np.bincount(m.group_of, np.nan_to_num(values), len(m.group_lines)).astype(float)


def group_sizes(m: Model) -> Floats:
    sizes = per_group(m, m.used)
    return np.where(sizes > 0, sizes, np.nan)


def group_ks(m: Model) -> Floats:
    scored = {group.name: m.steps(group).k for group in m.groups}
    # A group is too small for the default k only when that is at its least.
    return np.where(group_sizes(m) > 0, [scored.get(name, m.k or 2) for name in m.group_names], np.nan)


def fingerprint(points: Floats) -> dict[str, float]:
    values = np.count_nonzero(~np.isnan(points)), np.nansum(points), 1e-11 * np.nansum(np.abs(points))
    return {step.name: float(value) for step, value in zip(inputs.FINGERPRINT, values, strict=True)}


def data_edited(m: Model) -> bool:
    if m.layout == "values":
        count, total, _ = fingerprint(m.points).values()
        return bool(
            count != m.given["original_count"] or abs(total - m.given["original_sum"]) > m.given["sum_noise"]
        )
    regrouped = m.grouped and not np.array_equal(m.given["group"], m.given["original_group"])
    spilled = m.given.get(inputs.DATA_AREA, 0) > np.count_nonzero(~np.isnan(m.points))
    return bool(
        regrouped
        or spilled
        or m.given.get("displaced")
        or not np.array_equal(m.points, m.given["original"], equal_nan=True)
    )


def settings_edited(m: Model) -> bool:
    return any(m.given[each.name] != m.given[f"original_{each.name}"] for each in inputs.SCORING_SETTINGS)


def is_stale(m: Model) -> bool:
    return m.layout != "matrix" and (data_edited(m) or settings_edited(m))


def status(m: Model) -> str:
    if is_stale(m):
        return STALE_SCORES if m.layout == "values" else STALE_LISTS
    if not m.features.any():
        return NO_DATA
    return SMALL_GROUPS if (m.used & ~m.scored).any() else OK


GROUP_SIZE = Step(
    "group_size",
    "Rows used",
    Shape.GROUP,
    live_only('IF(SUM({used:group})=0,"",SUM({used:group}))'),
    group_sizes,
)
LARGEST_K = Step(
    "largest_k",
    "Largest possible k",
    Shape.GROUP,
    "SUM({counts:group})-1",
    lambda m: per_group(m, lesson.counted_rows(m)) - 1 + 0 * group_sizes(m),
    needs=("group_size",),
)
GROUP_K = Step(
    "group_k",
    "k",
    Shape.GROUP,
    live_only(f'IF({{k}}&""="{AUTO_K}",MIN(20,MAX(2,INT(SUM({{new_place:group}})/3))),{{k}})'),
    group_ks,
    needs=("group_size",),
)
READY = Step(
    "ready",
    "Can be scored?",
    Shape.GROUP,
    'IF(ISNUMBER({group_k}),IF(AND({group_k}>=1,{group_k}<={largest_k},{group_k}=INT({group_k})),"yes",""),"")',
    lambda m: np.where(per_group(m, m.scored) > 0, "yes", ""),
    needs=("group_size",),
)

_BAD_K = (
    'IF(MAX({largest_k:all})<1,"LOF needs at least two different rows. Add more on the Data sheet.",'
    '"k must be a whole number from 1 to "&MAX({largest_k:all})&" for this data.")'
)
STATUS = Step(
    "status",
    "Status",
    Shape.ONE,
    Choice(
        "layout",
        {
            "matrix": first_of(
                {
                    '{problem}<>""': "{problem}",
                    'COUNTIF({ready:all},"yes")=0': _BAD_K,
                    'COUNTIF({ready:all},"yes")<COUNT({group_size:all})': f'"{SMALL_GROUPS}"',
                },
                f'"{OK}"',
            ),
            **{
                layout: first_of(
                    {"{data_edited}+{settings_edited}>0": f'"{stale}"', **BAD_THRESHOLD}, f'"{OK}"'
                )
                for layout, stale in (("neighbors", STALE_LISTS), ("values", STALE_SCORES))
            },
        },
    ),
    status,
    style="status",
)
BANNER = Step(
    "banner",
    "Status",
    Shape.ONE,
    f'IF({{status}}="{OK}","",{{status}})',
    lambda m: "" if status(m) == OK else status(m),
    style="banner",
)

_CHANGED = (
    f"SUMPRODUCT(--({{value:all}}<>{{original:all}}))+ABS(COUNT({inputs.DATA_AREA})-COUNT({{original:all}}))"
)
_REGROUPED = "SUMPRODUCT(--({group:all}<>{original_group:all}))"
_EDITED = Choice(
    "groups",
    {
        groups: f"IFERROR(IF({changes}+{{displaced}}>0,1,0),1)"
        for groups, changes in (("one", _CHANGED), ("many", f"{_CHANGED}+{_REGROUPED}"))
    },
)
_SUM_MOVED = "OR(COUNT({points:all})<>{original_count},ABS(SUM({points:all})-{original_sum})>{sum_noise})"
DATA_EDITED = Step(
    "data_edited",
    "Data edited since it was written?",
    Shape.ONE,
    Choice("layout", {"matrix": _EDITED, "neighbors": _EDITED, "values": f"IFERROR(IF({_SUM_MOVED},1,0),1)"}),
    data_edited,
)
_SAME_SETTINGS = ",".join(f"{{{each.name}}}={{original_{each.name}}}" for each in inputs.SCORING_SETTINGS)
SETTINGS_EDITED = Step(
    "settings_edited",
    "Settings edited since it was written?",
    Shape.ONE,
    f"IFERROR(IF(AND({_SAME_SETTINGS}),0,1),1)",
    settings_edited,
)
