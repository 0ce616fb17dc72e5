import os
from pathlib import Path

import pytest

from tactic.cli.main import main

PLUGINS = str(Path(__file__).parent / "plugins")


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(PLUGINS)
    monkeypatch.setenv("PYTHONPATH", PLUGINS, prepend=os.pathsep)
    for name in ("CACHE", "CONFIG", "DATA"):
        monkeypatch.setenv(f"WANDB_{name}_DIR", str(tmp_path / "wandb-home"))


@pytest.fixture
def toy():
    """The overrides that choose the toy method."""
    return ["method=empty", "method._target_=toy_methods.Toy", "wandb.mode=disabled"]


@pytest.fixture
def run(toy):
    return lambda *arguments: main(["run", *toy, *arguments])


@pytest.fixture
def journal(tmp_path):
    def lines(kind="job"):
        text = (tmp_path / "journal").read_text() if (tmp_path / "journal").exists() else ""
        return [line.split() for line in text.splitlines() if line.startswith(kind)]

    return lines
