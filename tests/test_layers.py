"""Imports point up the list of layers, and no files import each other in a circle, even inside functions."""

import ast
from pathlib import Path

import networkx as nx
import pytest

ROOT = Path(__file__).parents[1]
LAYERS = ["graphs", "tables", "reading", "datasets", "fitting", "search", "networks", "training", "methods"]
LAYERS += ["evaluation", "effects", "outputs", "harness", "studies", "api", "cli"]
ENTRANCES = ("tactic", "tactic.parts", "tactic.__main__")
OF_THE_HARNESS = ("hydra", "omegaconf", "wandb")


def sources():
    found = {}
    for path in sorted((ROOT / "tactic").rglob("*.py")):
        name = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        found[name] = path.read_text(encoding="utf-8")
    return found


def import_graph(texts):
    """Join each module to all that it imports, at any depth of its code."""
    graph = nx.DiGraph()
    for module, text in texts.items():
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Import):
                graph.add_edges_from((module, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 0, f"{module} has a relative import"
                members = (f"{node.module}.{alias.name}" for alias in node.names)
                graph.add_edges_from((module, name if name in texts else node.module) for name in members)
    return graph


def height(module):
    """Single files, such as errors.py, lie above every layer. The package's entrances lie with api/."""
    if module in ENTRANCES:
        return LAYERS.index("cli" if module == "tactic.__main__" else "api")
    package, _, rest = module.partition(".")
    if package in OF_THE_HARNESS:
        return LAYERS.index("harness")
    layer = rest.partition(".")[0]
    return LAYERS.index(layer) if package == "tactic" and layer in LAYERS else -1


def faults(texts):
    graph = import_graph(texts)
    downward = [(module, other) for module, other in graph.edges if height(other) > height(module)]
    return downward + [sorted(group) for group in nx.strongly_connected_components(graph) if len(group) > 1]


def test_every_folder_is_a_layer():
    assert {path.parent.name for path in (ROOT / "tactic").glob("*/__init__.py")} == set(LAYERS)


def test_imports_point_up_and_form_no_circle():
    assert faults(sources()) == []


@pytest.mark.parametrize(
    "texts",
    [
        {"tactic.graphs.a": "def f():\n    from tactic.tables import b", "tactic.tables.b": ""},
        {"tactic.cli.a": "import tactic.cli.b", "tactic.cli.b": "def f():\n    from tactic.cli.a import g"},
        {"tactic.methods.a": "from omegaconf import OmegaConf"},
        {"tactic.files": "from tactic.parts import Table"},
    ],
)
def test_each_kind_of_fault_is_found(texts):
    assert len(faults(texts)) == 1
