"""The description of one step: its name, title, formula and values, with no address in it.

A formula names other steps in braces, and the plan turns each name into an address:

    {x}            x for this point, column or pair
    {x:2}          x for this point, in the third column of its block
    {x:row}        this point's whole row of x
    {x:group}      x for every point of this point's group
    {x:above}      x from the first line down to this one
    {x:other}      x for the other point of this pair
    {x:other_row}  the other point's whole row of x
    {x:own...}     the rows that `Model.rows_for` gives
    {x:all}        all of x, by its defined name if it has one
    {x:cells}      all of x, by its address
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from types import ModuleType
from typing import Any, Generic, Self

from typing_extensions import TypeVar

from lofsheet.arrays import Array
from lofsheet.workbook.model import Model, pick
from lofsheet.workbook.shapes import Shape

M = TypeVar("M", bound=Model, default=Model, contravariant=True)
"""The kind of model that a step takes its values from."""
Template = str | Callable[[M], str | None] | None
"""None where the values are stored. A function where the formula depends on the workbook's inputs."""


@dataclass(frozen=True, eq=False)
class Step(Generic[M]):
    name: str
    title: str
    shape: Shape
    formula: Template[M]
    values: Callable[[M], Any]
    """The true values from NumPy: an array that broadcasts to the step's shape, or a function of `Positions`
    where that would be huge. NaN, None and "" are blank."""
    _: KW_ONLY
    caption: str = ""
    """A sentence to stand beside it."""
    needs: tuple[str, ...] = ()
    """Steps that are blank where there is nothing to compute, such as on a spare row. This one then is too."""
    array: bool = False
    """Whether Excel needs it stored as an array formula."""
    spills: bool = False
    """Whether one formula, in the first cell, fills the whole block."""
    is_input: bool = False
    """An input, or something that Python stored beside one. `verify` reads it, and does not judge it."""
    style: str = "number"
    width: float = 13
    blank: str = ""
    """What its formula gives for a blank. A chart plots "" as 0, for one, but skips #N/A."""
    slack: Callable[[M], Any] | None = None
    """Absolute rounding error to allow, for values that can be noise around zero. Shaped like `values`."""

    def template(self, m: M) -> str | None:
        """The formula, with names in braces."""
        return self.formula(m) if callable(self.formula) else self.formula

    def written(self, formula: Template[M], *needs: str, array: bool = False) -> Self:
        """The same step as one layout writes it."""
        return replace(self, formula=formula, needs=needs, array=array)


AnyStep = Step[Any]


def given(
    name: str, title: str, shape: Shape, values: Callable[[M], Any], style: str = "text", **more: Any
) -> Step[M]:
    """An input. `more` is for other fields of a step."""
    return Step(name, title, shape, None, values, is_input=True, style=style, **more)


def across(step: Step[M], title: str, style: str | None = None) -> Step[M]:
    """A column of values laid along a row, where each pair's formula can reach the other point's."""
    name, formula = f"{step.name}_across", f"{{{step.name}:other}}"
    return Step(name, title, Shape.ACROSS, formula, step.values, style=style or step.style, slack=step.slack)


def selected(prefix: str, step: AnyStep, shape: Shape, numbers: Callable[[M], Array | float]) -> Step[M]:
    """A step's values on the lines with these 1-based `numbers`. They are stored, unless it is `written` again."""

    def values(m: M) -> Array:
        return pick(step.values(m), numbers(m))

    return Step(f"{prefix}_{step.name}", step.title, shape, None, values, style=step.style, width=step.width)


def first_of(cases: Mapping[str, str], otherwise: str) -> str:
    """Nested IFs that give the result of the first condition that holds."""
    tests = "".join(f"IF({condition},{result}," for condition, result in cases.items())
    return tests + otherwise + ")" * len(cases)


def catalog(*sources: ModuleType | tuple[AnyStep, ...]) -> dict[str, AnyStep]:
    """The steps in some modules and tuples, by name. A later version replaces an earlier one.

    So a step can be in use though no code names its constant: formulas name it, as `{k_distance}`.
    """

    def steps_in(things: Iterable[object]) -> Iterator[AnyStep]:
        for thing in things:
            if isinstance(thing, Step):
                yield thing
            elif isinstance(thing, tuple):
                yield from steps_in(thing)

    # A step that a later module only mentions again keeps its first place.
    things = (each if isinstance(each, tuple) else tuple(vars(each).values()) for each in sources)
    steps = dict.fromkeys(steps_in(things))
    return {step.name: step for step in steps}
