"""Which libraries and which device made a result."""

import json
import subprocess
import sys
from collections.abc import Mapping
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from platform import python_version
from typing import Any

_PACKAGES = {name: name for name in ("numpy", "scipy", "jax", "equinox", "optax", "pygam", "lingam")}
_PACKAGES |= {
    "tactic": "tactic-scl",
    "sklearn": "scikit-learn",
    "causallearn": "causal-learn",
    "castle": "gcastle",
}


def provenance() -> dict[str, Any]:
    """Give the `versions` of the numerical libraries that this process has used, and its `device`."""
    versions = {"python": python_version()}
    for module, package in _PACKAGES.items():
        if module in sys.modules:
            try:
                versions[package] = version(package)
            except PackageNotFoundError:
                versions[package] = "not installed as a package"
    jax = sys.modules.get("jax")
    return {"versions": versions, "device": jax.devices()[0].device_kind if jax else "cpu"}


def commits(study: Path) -> dict[str, str]:
    """Find the git commit of the folder `study`, and of TACTIC itself, where each has one."""
    checkout = Path(__file__).resolve().parents[2]
    found = {"commit": _commit(study), "tactic_commit": (checkout / ".git").exists() and _commit(checkout)}
    return {name: commit for name, commit in found.items() if commit}


def _commit(folder: Path) -> str:
    command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    try:
        return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False).stdout.strip()
    except OSError:
        return ""


def as_json_data(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Return settings as data that JSON can hold. It has no infinity, and a setting may be infinite."""
    return json.loads(json.dumps(dict(settings), default=str), parse_constant=lambda word: str(float(word)))
