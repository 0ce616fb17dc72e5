import os
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    ("name", "expected"),
    [("tour", "('growth', 'harvest')"), ("ablation", "lambda 0 against 1: ")],
)
def test_a_notebook_runs_and_draws(name, expected, tmp_path, monkeypatch):
    (tmp_path / "results").symlink_to(ROOT / "results")
    (folder := tmp_path / "notebooks").mkdir()
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    notebook = nbformat.read(ROOT / "notebooks" / f"{name}.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": folder}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    texts = [output.get("text") or output.get("data", {}).get("text/plain", "") for output in outputs]
    assert any(expected in text for text in texts)
    assert any("image/png" in output.get("data", {}) for output in outputs)
