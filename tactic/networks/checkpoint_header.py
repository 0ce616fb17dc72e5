"""What can be known of a checkpoint without JAX: where the shipped ones lie, and a file's header."""

import json
from pathlib import Path
from typing import Any

import safetensors

from tactic.errors import InputError

FORMAT_VERSION = 1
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
    if version != FORMAT_VERSION:
        raise InputError(f"{path} has checkpoint format {version}: upgrade TACTIC to read it")
    return header
