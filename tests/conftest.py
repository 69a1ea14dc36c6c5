import json
import os
import subprocess
from pathlib import Path

import pytest

from lofsheet.verification.engines import find_libreoffice

DRIVER = Path(__file__).parent / "workbook" / "drive_libreoffice.py"


@pytest.fixture(scope="session")
def libreoffice():
    """LibreOffice's program. Without it a test is skipped, except in CI, where that would hide a fault."""
    program = find_libreoffice()
    if program is None and os.environ.get("CI") == "true":
        pytest.fail("LibreOffice is required when CI=true")
    if program is None:
        pytest.skip("LibreOffice is not installed")
    return program


@pytest.fixture(scope="session")
def edit_in_libreoffice(libreoffice, tmp_path_factory):
    """A function that takes jobs of (workbook, edits, where to save it) and does them in an open LibreOffice."""
    python = "/usr/bin/python3"
    if (
        not Path(python).exists()
        or subprocess.run([python, "-c", "import uno"], capture_output=True).returncode
    ):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(
            "Debian's python3-uno is not installed"
        )
    command = [python, DRIVER, libreoffice, tmp_path_factory.mktemp("profile").as_uri()]

    def edit(jobs):
        listed = [[source.as_uri(), edits, target.as_uri()] for source, edits, target in jobs]
        subprocess.run(command, input=json.dumps(listed), text=True, check=True, timeout=600)

    return edit


@pytest.fixture(params=["ironcalc", "libreoffice"])
def engine(request):
    if request.param == "libreoffice":
        request.getfixturevalue("libreoffice")
    return request.param
