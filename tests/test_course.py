"""nbval runs the notebooks. These tests check that it has something to compare, and that it would notice."""

import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

ROOT = Path(__file__).parents[1]
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
SLIDER_TAGS = ["nbval-ignore-output", "skip-execution"]

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def cells(path, kind):
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == kind]


def is_slider(cell):
    return "interact(" in cell.source


def compared_cells(path):
    return [cell for cell in cells(path, "code") if not is_slider(cell)]


def test_the_seven_notebooks_are_listed_in_the_index_and_the_manual():
    assert [path.name[:3] for path in NOTEBOOKS] == [f"0{number}-" for number in range(1, 8)]
    for page in ("notebooks/README.md", "docs/course.md"):
        links = re.findall(r"[\w-]+\.ipynb", (ROOT / page).read_text("utf-8"))
        assert links == [path.name for path in NOTEBOOKS]


@each_notebook
def test_outputs_are_saved_from_one_clean_run(path):
    code = compared_cells(path)
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    outputs = [output for cell in code for output in cell.outputs]
    assert any("image/png" in output.get("data", {}) for output in outputs)
    assert not [
        output for output in outputs if output.output_type == "error" or output.get("name") == "stderr"
    ]
    assert all(cell.outputs for cell in code if "print(" in cell.source)


@each_notebook
def test_only_sliders_are_excused_from_comparison(path):
    for cell in cells(path, "code"):
        assert "nbval" not in cell.source.lower()
        assert "PYTEST_VALIDATE" not in cell.source
        assert cell.metadata.get("tags", []) == (SLIDER_TAGS if is_slider(cell) else [])


@each_notebook
def test_no_numpy_trick_is_used_before_it_is_explained(path):
    earlier = [each for each in NOTEBOOKS if each <= path]
    prose = " ".join(cell.source for each in earlier for cell in cells(each, "markdown"))
    text = " ".join(cell.source for cell in nbformat.read(path, 4).cells)
    for use, lesson in {r"None[\],]": "**Broadcasting.**", "take_along_axis": "`take_along_axis`"}.items():
        assert lesson in prose or not re.search(use, text)


@each_notebook
def test_a_recalculated_workbook_is_compared_with_numpy(path):
    (cell,) = [cell for cell in compared_cells(path) if "lofsheet.verify(" in cell.source]
    assert "assert check.ok" in cell.source
    assert "check.values[" in cell.source
    assert "assert_allclose" in cell.source


@each_notebook
def test_the_folded_solutions_are_right(path, tmp_path, monkeypatch):
    prose = "\n".join(cell.source for cell in cells(path, "markdown"))
    solutions = re.findall(r"<details>.*?```python\n(.*?)```\s*</details>", prose, re.DOTALL)
    assert len(solutions) == prose.count("<details>") >= 3
    assert all("assert " in solution for solution in solutions)

    monkeypatch.chdir(tmp_path)
    namespace = {}
    for source in [cell.source for cell in compared_cells(path)] + solutions:
        exec(source, namespace)
    assert not list(tmp_path.iterdir())


def test_a_changed_number_fails_under_the_projects_settings(tmp_path):
    notebook = nbformat.read(NOTEBOOKS[0], 4)
    changed = 0
    for output in (output for cell in notebook.cells for output in cell.get("outputs", [])):
        if "9 has k-distance 7 and" in output.get("text", ""):
            output.text = output.text.replace("k-distance 7", "k-distance 8")
            changed += 1
        elif "3.7917" in output.get("data", {}).get("text/html", ""):
            output.data = {kind: text.replace("3.7917", "3.7918") for kind, text in output.data.items()}
            changed += 1
    assert changed == 2
    nbformat.write(notebook, tmp_path / "changed.ipynb")

    command = [sys.executable, "-m", "pytest", "-c", ROOT / "pyproject.toml", "--rootdir", tmp_path, tmp_path]
    run = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=False)
    assert run.returncode == pytest.ExitCode.TESTS_FAILED
    assert re.search(r"\b2 failed\b.*\d+ passed", run.stdout)
    assert "3.7918" in run.stdout
