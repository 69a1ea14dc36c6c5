import os

import pytest

from lofsheet.verification.engines import find_libreoffice


@pytest.fixture(scope="session")
def libreoffice():
    """LibreOffice's program. Without it a test is skipped, except in CI, where that would hide a fault."""
    program = find_libreoffice()
    if program is None and os.environ.get("CI") == "true":
        pytest.fail("LibreOffice is required when CI=true")
    if program is None:
        pytest.skip("LibreOffice is not installed")
    return program


@pytest.fixture(params=["ironcalc", "libreoffice"])
def engine(request):
    if request.param == "libreoffice":
        request.getfixturevalue("libreoffice")
    return request.param
