"""`help()` covers the public API. `test_docs.py` runs the examples."""

import doctest
import inspect
import re
from functools import cached_property

import pytest

import lofsheet
from lofsheet import plots
from lofsheet.analysis.explanation import Explanation
from lofsheet.verification.compare import Mismatch

EXPORTED = [getattr(module, name) for module in (lofsheet, plots) for name in module.__all__]
PUBLIC = [*filter(callable, EXPORTED), Explanation, Mismatch]
MEMBERS = [
    getattr(owner, name)
    for owner in filter(inspect.isclass, PUBLIC)
    for name in vars(owner)
    if not name.startswith("_")
]
CALLABLES = [*PUBLIC, *filter(inspect.isfunction, MEMBERS)]


def parameters(function):
    if inspect.isclass(function) and issubclass(function, Exception):
        return set()
    if function is lofsheet.Result:  # Users get one from a call, and never make one.
        return set()
    return set(inspect.signature(function).parameters) - {"self"}


def named_in(docstring):
    """The heads of entries such as `k : int`, or names in backticks if there is no list. Prose does not count."""
    lists = re.findall(r"^(?:Parameters|Attributes)\n-+\n(.*?)(?:\n\n|\Z)", docstring, re.M | re.S)
    if not lists:
        return set(re.findall(r"`(\w+)`", docstring))
    heads = re.findall(r"^[^\s:][^:\n]*", "\n".join(lists), re.M)
    return set(re.findall(r"\w+", " ".join(heads)))


@pytest.mark.parametrize("function", CALLABLES, ids=lambda function: function.__qualname__)
def test_a_docstring_names_every_parameter(function):
    assert parameters(function) - named_in(inspect.cleandoc(function.__doc__)) == set()


def test_every_callable_has_an_example_that_doctest_finds():
    modules = {inspect.getmodule(function) for function in CALLABLES}
    found = {
        test.name for module in modules for test in doctest.DocTestFinder().find(module) if test.examples
    }
    wanted = [function for function in CALLABLES if function is not lofsheet.InfiniteScoreWarning]
    assert {f"{function.__module__}.{function.__qualname__}" for function in wanted} - found == set()


def test_every_property_has_a_docstring():
    properties = [each for each in MEMBERS if isinstance(each, property | cached_property)]
    assert len(properties) > 15
    assert [each for each in properties if not each.__doc__] == []
