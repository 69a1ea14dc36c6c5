"""The examples in the manual and in docstrings are run, and its links are followed."""

import doctest
import importlib
import pkgutil
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import lofsheet

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
OPTIONS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page, *kinds):
    found = re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)
    return [(kind, text) for kind, text in found if kind in kinds]


def run_console(text):
    for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
        ran = subprocess.run(
            [sys.executable, "-m", *shlex.split(command, comments=True)],
            capture_output=True,
            encoding="utf-8",
        )
        assert ran.returncode == 0, ran.stderr
        shown = ran.stderr + ran.stdout
        assert not expected or doctest.OutputChecker().check_output(expected, shown, OPTIONS), shown


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python", "pycon", "console")], ids=lambda page: page.name
)
def test_the_examples_on_a_page(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copyfile(ROOT / "docs" / "claims.csv", "claims.csv")
    namespace = {}
    for kind, text in blocks(page, "python", "pycon", "console"):
        if kind == "console":
            run_console(text)
        elif kind == "python":
            exec(text, namespace)
        else:
            test = doctest.DocTestParser().get_doctest(text, namespace, page.name, None, 0)
            assert not doctest.DocTestRunner(optionflags=OPTIONS).run(test, clear_globs=False).failed
            namespace = test.globs


def test_the_examples_in_docstrings():
    modules = [
        importlib.import_module(each.name) for each in pkgutil.walk_packages(lofsheet.__path__, "lofsheet.")
    ]
    results = [doctest.testmod(module, optionflags=OPTIONS) for module in modules]
    assert sum(result.attempted for result in results) > 0
    assert sum(result.failed for result in results) == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_worked_metric_can_be_added_as_written(tmp_path):
    shutil.copytree(ROOT / "lofsheet", tmp_path / "lofsheet")
    for _, text in blocks(ROOT / "docs" / "architecture.md", "diff"):
        name, *lines = text.splitlines()
        path = tmp_path / name.removeprefix("--- ")
        old, new = ("\n".join(line[1:] for line in lines if line[0] != sign) for sign in "+-")
        assert old in path.read_text("utf-8")
        path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    check = """if True:
        import numpy as np, lofsheet
        from scipy.spatial.distance import cdist
        for rows, columns in (2000, 3), (2000, 20), (12, 3):
            X = np.random.default_rng(0).normal(size=(rows, columns))
            result = lofsheet.lof(X, metric="cubic")
            assert np.allclose(result.scores, lofsheet.lof(cdist(X, X, "minkowski", p=3), metric="precomputed").scores)
        assert lofsheet.verify(result.to_excel("cubic.xlsx"))
    """
    subprocess.run([sys.executable, "-c", check], cwd=tmp_path, check=True)
