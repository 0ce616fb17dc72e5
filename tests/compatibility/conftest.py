"""The two promises to users of the first release (8ddc50e): their files open, and their calls work."""

import shutil
from pathlib import Path

import pytest

FIXTURES = Path(__file__).parent / "first_release"


@pytest.fixture(autouse=True)
def in_a_copy_of_the_fixtures(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FIXTURES, tmp_path / "user"))
    monkeypatch.syspath_prepend(FIXTURES / "plugin")
