import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "tactic"
LAYERS = ["graphs", "tables", "reading", "datasets", "fitting", "search", "networks", "training", "methods"]
LAYERS += ["evaluation", "effects", "outputs", "harness", "studies", "api", "cli"]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module


@pytest.mark.parametrize("layer", LAYERS[:-1])
def test_a_layer_imports_none_below_it(layer):
    below = [f"tactic.{name}" for name in LAYERS[LAYERS.index(layer) + 1 :]]
    if "tactic.harness" in below:
        below += ["hydra", "omegaconf", "wandb"]
    paths = sorted((PACKAGE / layer).rglob("*.py"))
    assert paths
    assert [
        (path.name, name) for path in paths for name in imports(path) if name.startswith(tuple(below))
    ] == []
