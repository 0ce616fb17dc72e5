"""What can be known of a checkpoint without JAX: where the shipped ones lie, and a file's header."""

import json
from pathlib import Path
from typing import Any

import safetensors

from tactic.errors import InputError
from tactic.networks.pair.statistics import catalogue, search_catalogue

FORMAT_VERSION = 2
SHIPPED = Path(__file__).parents[1] / "weights"


def read_header(path: Path) -> dict[str, Any]:
    """Return a checkpoint's header, and refuse a file that is none or has a later format."""
    try:
        with safetensors.safe_open(path, "numpy") as file:
            header: dict[str, Any] = json.loads(file.metadata()["tactic"])
        version = header["format_version"]
    except FileNotFoundError:
        raise InputError(f"there is no checkpoint at {path}") from None
    except (OSError, safetensors.SafetensorError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path} is not a TACTIC checkpoint") from error
    if version not in (1, FORMAT_VERSION):
        raise InputError(f"{path} has checkpoint format {version}: upgrade TACTIC to read it")
    return _with_named_inputs(header) if version == 1 else header


def _with_named_inputs(header: dict[str, Any]) -> dict[str, Any]:
    """Migrate format 1, in which the networks of TACTIC+ read their inputs by position."""
    name, settings = header.get("backbone"), header.get("settings")
    if name not in ("Prior", "Combiner") or not isinstance(settings, dict):
        return header
    statistics, answers = [*catalogue.PLAIN, *catalogue.FURTHER], 2
    if name == "Combiner":
        inputs = [
            "prior.edge",
            *search_catalogue.REGRESSIONS,
            *statistics,
            *search_catalogue.COUNTS,
            "prior.hidden",
        ]
        statistics, answers = inputs[: settings.pop("inputs", 1)], 1 + settings.pop("hidden_causes", False)
    return header | {"settings": settings | {"statistics": statistics, "answers": answers}}
