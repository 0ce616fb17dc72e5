"""Find the causal graph behind a table: `tactic.discover(table)`.

The names below are the whole public API. Each is imported on first use, so `import tactic` is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tactic.errors import InputError

if TYPE_CHECKING:
    from tactic.api.checking import Check, check
    from tactic.api.comparing import compare
    from tactic.api.discover import discover
    from tactic.api.effect import Effect
    from tactic.api.result import Result
    from tactic.api.results_table import load_results

__all__ = ["Check", "Effect", "InputError", "Result", "check", "compare", "discover", "load_results"]

_HOMES = {
    "Check": "checking",
    "Effect": "effect",
    "Result": "result",
    "check": "checking",
    "compare": "comparing",
    "discover": "discover",
    "load_results": "results_table",
}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("tactic-scl")
    if name not in _HOMES:
        raise AttributeError(f"module 'tactic' has no attribute {name!r}")
    return getattr(import_module(f"tactic.api.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
