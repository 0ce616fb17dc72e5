"""Settings that hold either the name of a built-in part or a part of the user's own."""

from collections.abc import Mapping
from typing import TypeVar

from tactic.errors import InputError

Part = TypeVar("Part")


def named_part(setting: str, value: str | Part, built_in: Mapping[str, Part]) -> Part:
    """Return the built-in part that `value` names, or `value` if it is a part itself."""
    if isinstance(value, str) and value in built_in:
        return built_in[value]
    if isinstance(value, str) or not callable(value):
        choices = ", ".join(built_in)
        raise InputError(f"{setting} must be one of {choices}, or a part with a _target_, not {value!r}")
    return value
