"""The two promises: what users stored with any release opens, and the calls of the last one's docs work."""

import shutil
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def in_a_copy_of_the_fixtures(request, tmp_path, monkeypatch):
    """A test module names its folder of fixtures as RELEASE."""
    fixtures = Path(__file__).parent / request.module.RELEASE
    monkeypatch.chdir(shutil.copytree(fixtures, tmp_path / "user"))
    if request.module.RELEASE == "first_release":
        monkeypatch.syspath_prepend(fixtures / "plugin")
