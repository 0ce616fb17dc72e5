"""Which libraries and which device made a result."""

import sys
from importlib.metadata import PackageNotFoundError, version
from platform import python_version
from typing import Any

_PACKAGES = {name: name for name in ("numpy", "scipy", "numba", "jax", "equinox", "optax", "pygam", "lingam")}
_PACKAGES |= {
    "tactic": "tactic-scl",
    "sklearn": "scikit-learn",
    "causallearn": "causal-learn",
    "castle": "gcastle",
}


def provenance() -> dict[str, Any]:
    """The `versions` of the numerical libraries that this process has used, and its `device`."""
    versions = {"python": python_version()}
    for module, package in _PACKAGES.items():
        if module in sys.modules:
            try:
                versions[package] = version(package)
            except PackageNotFoundError:
                versions[package] = "not installed as a package"
    jax = sys.modules.get("jax")
    return {"versions": versions, "device": jax.devices()[0].device_kind if jax else "cpu"}
