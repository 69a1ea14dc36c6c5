"""A third engine, where it is installed."""

import shutil
import subprocess

import pytest

from lofsheet.verification.verify import judge
from lofsheet.workbook.examples import BLANK, EXAMPLES
from lofsheet.workbook.versions import read_names
from lofsheet.xlsx.values import SavedValues
from tests.spreadsheets import Editor, poison
from tests.workbook.conftest import KINDS
from tests.workbook.test_templates import TEMPLATES

pytestmark = pytest.mark.skipif(not shutil.which("ssconvert"), reason="Gnumeric is not installed")


def assert_gnumeric_agrees(path):
    saved = path.with_name("saved.xlsx")
    subprocess.run(["ssconvert", "--recalc", poison(path), saved], check=True, capture_output=True)
    outcome = judge(read_names(path), SavedValues(saved), "Gnumeric")
    assert outcome.ok, outcome.message


@pytest.mark.parametrize("name", [*EXAMPLES, BLANK])
def test_the_templates(name, tmp_path):
    assert_gnumeric_agrees(shutil.copyfile(TEMPLATES / f"{name}.xlsx", tmp_path / "a.xlsx"))


@pytest.mark.parametrize("kind", KINDS)
def test_each_layout(book, kind):
    assert_gnumeric_agrees(book(kind))


@pytest.mark.parametrize(
    ("metric", "scaling", "rule"), [("manhattan", "z-score", "ties"), ("chebyshev", "min-max", "first")]
)
def test_other_settings(book, metric, scaling, rule):
    assert_gnumeric_agrees(Editor(book()).set(metric=metric, scaling=scaling, rule=rule).save())
